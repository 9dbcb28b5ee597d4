"""Tableaux in a table: input, candidate, frequency, then a column for each constraint.

OTSoft, OT-Help, the MaxEnt Grammar Tool and maxent.ot write these. A column `hidden` may follow the candidate.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from grammarlang.errors import Place, counted, each, error
from grammarlang.formats.numbers import not_a_number, read_number, read_numbers
from grammarlang.formats.sheet import Sheet, read_sheet
from grammarlang.formats.tableaux import Tableaux, TypedConstraint, TypedRow
from grammarlang.tables import count

LARGEST = 1e9


def read_otsoft(path: Path, named_at: Place) -> Tableaux:
    sheet = read_sheet(path, named_at)
    sheet.rows[:] = [[" ".join(cell.split()) for cell in cells[:2]] + cells[2:] for cells in sheet.rows]
    header = next((row for row, cells in enumerate(sheet.rows) if len(cells) > 3), None)
    if header is None or read_number(sheet.rows[header][2]) is not None:
        raise error(
            sheet.place(header or 0),
            "this is not the header of a table of tableaux",
            "it has three cells for input, candidate and frequency, and then the constraints' names",
        )
    overt = sheet.rows[header][2].casefold() == "hidden"
    names, first = sheet.rows[header][3 + overt :], header + 1
    aliases = [""] * len(names)
    if first < len(sheet.rows) and not any(sheet.rows[first][:3]):
        aliases, first = sheet.rows[first][3 + overt :] + aliases, first + 1
    if "" in names:
        raise error(sheet.place(header), f"column {names.index('') + 4 + overt} has no constraint's name")
    constraints = [
        TypedConstraint(" ".join(n.split()), sheet.place(header, n), alias)
        for n, alias in zip(names, aliases, strict=False)
    ]
    # OT-Help ends its tableaux with a line in brackets.
    last = next(
        (n for n, cells in enumerate(sheet.rows) if cells[0].casefold() == "[end of tableaux]"), len(sheet.rows)
    )
    if first >= last:
        raise error(sheet.place(header), "there are no tableaux under this header")
    if not sheet.rows[first][0]:
        raise error(sheet.place(first), "the first candidate has no input")
    blocks: list[tuple[str, list[TypedRow]]] = []
    columns = zip_longest(*(cells[2 + overt :] for cells in sheet.rows[first:last]), fillvalue="")
    numbers = [
        {cell: number if cell.strip("*!") else cell.count("*") for cell, number in read_numbers(cells, not n).items()}
        for n, cells in enumerate(columns)
    ]
    for n, row in enumerate(each(lambda n: _row(sheet, n, len(names), overt, numbers), range(first, last)), first):
        if sheet.rows[n][0] and (not blocks or blocks[-1][0] != sheet.rows[n][0]):
            blocks.append((sheet.rows[n][0], []))
        blocks[-1][1].append(row)
    return Tableaux(constraints, _merged(blocks, overt), overt)


def _row(
    sheet: Sheet, row: int, constraints: int, overt: bool, numbers: Sequence[Mapping[str, float | None]]
) -> TypedRow:
    cells = sheet.rows[row][2 + overt :]
    if len(sheet.rows[row]) < 2 or not sheet.rows[row][1]:
        raise error(sheet.place(row), "this row has no candidate", "write `∅` for the empty one")
    if len(cells) > constraints + 1:
        raise error(sheet.place(row), f"this row has more cells than the {counted(constraints, 'constraint')} need")
    values = [0.0] * (constraints + 1)
    for n, cell in enumerate(cells):
        if (number := numbers[n][cell]) is None or abs(number) > LARGEST:
            raise not_a_number(cell, sheet.place(row, cell), f"`{cell}` is not a number of violations, or a frequency")
        values[n] = number
    frequency, *marks = values
    if frequency < 0:
        raise error(sheet.place(row, cells[0]), "a frequency cannot be negative")
    return TypedRow(sheet.rows[row][1], tuple(marks), sheet.place(row), frequency)


def _merged(blocks: list[tuple[str, list[TypedRow]]], overt: bool) -> list[tuple[str | None, list[TypedRow]]]:
    """An input that comes again is the same tableau, unless a candidate of the two has other violations."""
    tableaux: list[tuple[str, dict[object, TypedRow]]] = []
    by_input: dict[str, list[dict[object, TypedRow]]] = {}
    for name, block in blocks:
        outputs = {row.output for row in block}
        for rows in by_input.setdefault(name, []):
            shared = outputs & {row.output for row in rows.values()}
            new, old = ({(r.output, r.marks) for r in some if r.output in shared} for some in (block, rows.values()))
            if new == old:
                break
        else:
            rows = {}
            tableaux.append((name, rows))
            by_input[name].append(rows)
        for row in block:
            key = (row.output, row.marks, row.place.line if overt else 0)
            rows[key] = replace(rows[key], frequency=rows[key].frequency + row.frequency) if key in rows else row
    return [(name, list(rows.values())) for name, rows in tableaux]


def rows_of(tableaux: Tableaux, headings: Sequence[str]) -> Iterator[list[str | float]]:
    """The cells of a table. Without `headings` it has OTSoft's two rows of names, and each input stands once."""
    names = [constraint.name for constraint in tableaux.constraints]
    yield [*(headings or ["", "", ""]), *names]
    if not headings:
        yield ["", "", "", *(constraint.alias or constraint.name for constraint in tableaux.constraints)]
    for name, rows in tableaux.tableaux:
        for n, row in enumerate(rows):
            forms = [(name or "") * (not n or bool(headings)), row.output]
            hidden = [f"{row.output} ({n + 1})"] * ("hidden" in headings)
            yield [*forms, *hidden, *map(count, (row.frequency, *row.marks))]
