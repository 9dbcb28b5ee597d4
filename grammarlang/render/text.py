"""Tables as JSON and as tab-separated text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from grammarlang.formats.text import read_number
from grammarlang.tables import Table

FORMULA = ("=", "+", "-", "@", "\t", "\r")
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def as_json(tables: Mapping[str, Table]) -> str:
    return json.dumps({name: list(table) for name, table in tables.items()}, ensure_ascii=False, allow_nan=False) + "\n"


def as_tsv(table: Table) -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow(_inert(table.columns))
    writer.writerows(zip(*map(_inert, table.columns.values()), strict=True))
    return out.getvalue()


def printable(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return CONTROL.sub("\ufffd", text)


def _inert(cells: Iterable[Any]) -> list[Any]:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return [
        "'" + cell
        if isinstance(cell, str) and cell.startswith(FORMULA) and cell[1:] and read_number(cell) is None
        else cell
        for cell in cells
    ]
