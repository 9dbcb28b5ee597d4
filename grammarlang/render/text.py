"""Tables as JSON and as tab-separated text."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from grammarlang.formats.numbers import read_number
from grammarlang.tables import Table, unused

FORMULA = ("=", "+", "-", "@", "\t", "\r")
FORMULAIC = "=(|!"  # without these, text can reach no function, program or other file
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def as_json(tables: Mapping[str, Table]) -> str:
    return json.dumps({name: list(table) for name, table in tables.items()}, ensure_ascii=False, allow_nan=False) + "\n"


def as_tsv(table: Table) -> str:
    return _separated(flat(table), "\t", lambda text: bool(text[1:]) and read_number(text) is None)


def as_stimuli(table: Table) -> str:
    """CSV for a program that shows each cell as it is: `@ b` and `-ed` get no guard."""
    return _separated(table.columns, ",", lambda text: any(mark in text for mark in FORMULAIC) and text != "=")


def flat(table: Table) -> Mapping[str, Sequence[Any]]:
    """The columns, with one value in each cell."""
    return _spread(table) if table.name == "tableau" else table.columns


def written(value: object) -> str:
    """A cell for people to read."""
    match value:
        case None:
            return "–"
        case bool():
            return "✓" if value else "✗"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:z,.3f}"
    return str(value)


def printable(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return CONTROL.sub("\ufffd", text)


def _spread(tableau: Table) -> dict[str, Sequence[Any]]:
    """A column of violations for each constraint, empty in the tableaux that lack it."""
    columns = {h: cells for h, cells in tableau.columns.items() if h not in ("violations", "values", "moves")}
    marks = [dict.fromkeys(row.get("values") or (), 0) | row["violations"] for row in tableau]
    for name in dict.fromkeys(name for own in marks for name in own):
        columns[unused(name, columns)] = [own.get(name) for own in marks]
    return columns


def _separated(columns: Mapping[str, Sequence[Any]], delimiter: str, risky: Callable[[str], bool]) -> str:
    def inert(cells: Iterable[Any]) -> list[Any]:
        """An apostrophe keeps a spreadsheet from running text as a formula."""
        return [
            "'" + cell if isinstance(cell, str) and cell.startswith(FORMULA) and risky(cell) else cell for cell in cells
        ]

    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    writer.writerow(inert(columns))
    writer.writerows(zip(*map(inert, columns.values()), strict=True))
    return out.getvalue()
