"""Each file in bad/ ends with what `check` says of it, as `%>` comments. `pytest --accept` rewrites those."""

from pathlib import Path

import pytest

CASES = sorted(Path(__file__).with_name("bad").glob("*.phon"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_fault_gets_its_message(case, desk, monkeypatch, request):
    monkeypatch.chdir(case.parent)
    result = desk("check", case.name)
    said = "".join(f"%> {line}".rstrip() + "\n" for line in result.stderr.replace("\\", "/").splitlines())
    text = case.read_text("utf-8")
    grammar = text.partition("%>")[0]
    if request.config.getoption("--accept"):
        case.write_text(text := grammar + said, "utf-8")
    assert grammar + said == text
    assert said
    assert result.exit_code == (0 if case.stem.startswith("warn") else 2)
