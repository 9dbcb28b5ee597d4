"""Tables of cells: in a workbook, or separated by tabs, semicolons or commas."""

import csv
from dataclasses import dataclass
from pathlib import Path

from grammarlang.errors import Place, error
from grammarlang.formats.text import read_lines, shown


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty, without padding or trailing empty cells, and the line of each."""

    file: str
    lines: list[str]
    rows: list[list[str]]
    numbers: list[int]

    def add(self, cells: list[str], line: int) -> None:
        row = [cell.strip() for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            self.rows.append(row)
            self.numbers.append(line)

    def place(self, row: int, part: str = "") -> Place:
        place = Place(self.file, self.numbers[row], self.lines[self.numbers[row] - 1])
        return place.find(part) if part else place

    def column(self, column: int, first: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows[first:]]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def read_sheet(path: Path, named_at: Place) -> Sheet:
    sheet = (_read_workbook if is_workbook(path) else _read_separated)(path, named_at)
    if not sheet.rows:
        raise error(named_at, f"`{sheet.file}` is empty")
    return sheet


def _read_workbook(path: Path, named_at: Place) -> Sheet:
    from grammarlang.formats.workbook import read_workbook  # its library is slow to import

    sheet = Sheet(shown(path), [], [], [])
    for line, cells in enumerate(read_workbook(path, named_at), 1):
        sheet.lines.append("\t".join(cells).rstrip())
        sheet.add(cells, line)
    return sheet


def _read_separated(path: Path, named_at: Place) -> Sheet:
    sheet = Sheet(shown(path), read_lines(path, named_at), [], [])
    sample = [line for line in sheet.lines[:1000] if line.strip()]
    # A comma or semicolon separates cells only if most lines have one: a stray one is a typing error.
    delimiter = max("\t;,", key=lambda mark: max(sum(mark in line for line in sample), len(sample) / 2))
    reader = csv.reader((line + "\n" for line in sheet.lines), delimiter=delimiter, strict=True, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and any(delimiter in cell.partition("\n")[2] for cell in cells):
                raise csv.Error  # the quotes have swallowed whole rows
            sheet.add(cells, line)
            line = reader.line_num + 1
    except csv.Error:
        place = Place(sheet.file, line, sheet.lines[line - 1])
        if '"' not in place.text:
            raise error(place, f"a cell has more than {csv.field_size_limit():,} characters") from None
        raise error(
            place.find('"'),
            "this quotation mark opens a cell, and none closes it at the cell's end",
            'put the whole cell in quotes and double those inside it: `"""a"` reads as `"a`',
        ) from None
    return sheet
