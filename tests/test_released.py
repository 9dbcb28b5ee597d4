"""The models that each release saved still give what they gave then."""

import json
from pathlib import Path

import pytest
from pytest import approx

CASES = [
    (listing.parent, case)
    for listing in sorted(Path(__file__).with_name("released").glob("*/results.json"))
    for case in json.loads(listing.read_text("utf-8"))
]


@pytest.mark.parametrize(("folder", "case"), CASES, ids=[f"{folder.name} {case['file']}" for folder, case in CASES])
def test_a_released_file_keeps_its_meaning(desk, folder, case):
    (rows,) = desk.json(case["command"], folder / case["file"], *case["forms"]).values()
    assert {row[case["key"]]: row[case["column"]] for row in rows} == approx(case["values"])
