"""Tables of forms, with their frequencies and labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grammarlang.errors import Diagnostics, GrammarError, Place, counted, each, error, suggest
from grammarlang.formats.forms import MOST_LISTED, Alphabet, Unreadable
from grammarlang.formats.numbers import NUMERIC, not_a_number, read_numbers
from grammarlang.formats.sheet import Sheet, read_sheet
from grammarlang.phonology.data import Column, Data

LARGEST_FREQUENCY = 1e15
FREQUENCIES = ("count", "counts", "freq", "frequencies", "tokens", "probability")  # other names for that column
LINED_UP = re.compile(r"(\S+|.*\s)\s([0-9.,]+)")


@dataclass(frozen=True)
class Layout:
    """What the user says of a table's columns."""

    form: Column | None = None
    frequency: Column | None = None
    headings: tuple[Column, ...] = ()  # for a table without a header
    counted: bool = True  # whether frequencies matter
    how_to_name: str = "name the column of forms on an indented line, `form {}`"


def read_wordlist(
    name: str, path: Path, named_at: Place, layout: Layout, alphabet: Alphabet, diagnostics: Diagnostics
) -> Data:
    sheet = read_sheet(path, named_at)
    headings, first = _headings(sheet, layout, alphabet)
    if first == len(sheet.rows):
        raise error(sheet.place(first - 1), "there are no rows under this header")
    for row in range(first, len(sheet.rows)):
        if len(sheet.rows[row]) > len(headings):
            raise error(
                sheet.place(row, sheet.rows[row][-1]),
                f"this row has {len(sheet.rows[row])} cells, and the table {counted(len(headings), 'named column')}",
                "name every column, and put a cell that holds the separator in quotes",
            )
    form = _position(headings, layout.form, "form", sheet, first) or 0
    count = _position(headings, layout.frequency, "frequency", sheet, first) if layout.counted else None
    forms, frequencies = None, [1.0] * (len(sheet.rows) - first)
    with diagnostics.recover():
        texts = [_unguarded(cell, alphabet) for cell in sheet.column(form, first)]
        forms = alphabet.read_all(texts, lambda row: sheet.place(first + row), diagnostics)
    if count is not None:
        frequencies = read_frequencies(sheet, count, first, bool(first or layout.headings))
    if forms is None:
        raise GrammarError
    columns: dict[str, list[str]] = {}
    for position, heading in enumerate(headings):
        if position not in (form, count) and (any(cells := sheet.column(position, first)) or heading):
            columns[heading if heading and heading not in columns else f"column{position + 1}"] = cells
    return Data(name, forms, frequencies, columns, [(sheet.file, line) for line in sheet.numbers[first:]])


def _headings(sheet: Sheet, layout: Layout, alphabet: Alphabet) -> tuple[list[str], int]:
    """The name of each column, and the first row of data."""
    if layout.headings:
        return [column.name for column in layout.headings], 0
    if named := [column for column in (layout.form, layout.frequency) if column]:
        wanted = {column.name.casefold() for column in named}
        for row, cells in enumerate(sheet.rows):
            if wanted <= {cell.casefold() for cell in cells}:
                return cells, row + 1
        header = max(range(min(len(sheet.rows), 10)), key=lambda row: len(sheet.rows[row]))
        cells = sheet.rows[header]
        missing = next(c for c in named if c.name.casefold() not in map(str.casefold, cells))
        raise error(missing.place, f"`{sheet.file}` has no column `{missing.name}`", suggest(missing.name, cells))
    top = sheet.rows[0]
    spaced = alphabet.mostly_spaced([row[0] for row in sheet.rows[1:100]])
    if not _is_form(top[0], spaced, alphabet):
        if "form" in map(str.casefold, top):
            return top, 1
        if (
            len(top[0]) > 1
            and all(_is_form(row[0], spaced, alphabet) for row in sheet.rows[1:5])
            and top[0].isidentifier()
        ):
            raise error(
                sheet.place(0, top[0]),
                f"`{top[0]}` is not a form made of declared segments",
                "if this row is a header, " + layout.how_to_name.format(top[0]),
            )
        if len(top) == 1 < min(map(len, sheet.rows[-5:])):
            raise error(
                sheet.place(0), "this row is not a form", "if it is a title, remove it or add a header under it"
            )
    _line_up(sheet, alphabet)
    headings = ["form"] + [""] * (max(map(len, sheet.rows)) - 1)
    for column in range(1, len(headings)) if layout.counted else ():
        cells = [cell for cell in dict.fromkeys(sheet.column(column, 0)) if cell]
        numeric = [cell for cell in cells if NUMERIC.fullmatch(cell)]
        if column == 1 and numeric:
            headings[1] = "frequency"
        elif cells and (len(numeric) == len(cells) or all(_is_form(cell, spaced, alphabet) for cell in cells)):
            names = ", ".join(heading or f"label{n}" for n, heading in enumerate(headings))
            raise error(
                sheet.place(sheet.column(column, 0).index(cells[0]), cells[0]),
                f"column {column + 1} holds {'numbers' if numeric else 'forms'}, and no header says what they are",
                f"keep to one form and one frequency a row, or name the columns: `columns {names}`",
            )
    return headings, 0


def _line_up(sheet: Sheet, alphabet: Alphabet) -> None:
    """People line up the frequencies in a list with spaces, or with several tabs."""
    if all(len(row) == 1 for row in sheet.rows):
        # After a spaced form and one space, a number may be a tone that was not declared.
        split = [LINED_UP.fullmatch(row[0]) if row[0][-1].isdigit() else None for row in sheet.rows]
        if any(split) and not any(NUMERIC.fullmatch(segment) for segment in alphabet.segments):
            sheet.rows[:] = [
                [own[1].strip(), own[2]] if own else row for row, own in zip(sheet.rows, split, strict=True)
            ]
    elif all(len(row) < 3 or (not any(row[1:-1]) and NUMERIC.fullmatch(row[-1])) for row in sheet.rows):
        sheet.rows[:] = [row[:1] + row[1:][-1:] for row in sheet.rows]


def _unguarded(cell: str, alphabet: Alphabet) -> str:
    """In our own tables, an apostrophe keeps a spreadsheet from running a form as a formula."""
    guarded = cell.startswith(("'=", "'+", "'-", "'@")) and not any(segment[0] == "'" for segment in alphabet.segments)
    return cell[1:] if guarded else cell


def _is_form(text: str, spaced: bool, alphabet: Alphabet) -> bool:
    try:
        alphabet.read(_unguarded(text, alphabet), spaced)
    except Unreadable:
        return False
    return True


def _position(headings: Sequence[str], column: Column | None, default: str, sheet: Sheet, first: int) -> int | None:
    """Where a column stands: the one that the user names, or else the one called `default`."""
    name = column.name if column else default
    exact = [n for n, heading in enumerate(headings) if heading == name]
    found = exact or [n for n, heading in enumerate(headings) if heading.casefold() == name.casefold()]
    if len(found) > 1:
        raise error(sheet.place(max(first - 1, 0)), f"two columns are called `{name}`", "rename one")
    if column and not found:
        raise error(column.place, f"`columns` names no column `{name}`", suggest(name, headings))
    return found[0] if found else None


def read_frequencies(sheet: Sheet, column: int, first: int, headed: bool) -> list[float]:
    """Without a header, a row that has no frequency counts once."""
    cells = sheet.column(column, first)
    numbers = {**read_numbers(cells, counts=True), "": None if headed else 1.0}
    good = {cell: n for cell, n in numbers.items() if n is not None and 0 <= n <= LARGEST_FREQUENCY}

    def refuse(cell: str) -> None:
        cause = f"`{cell}` is not a frequency, a number from 0 to 10¹⁵" if cell else "the frequency is missing"
        labels = "" if headed else "if this column holds labels, name it: `columns form, label`"
        raise not_a_number(cell, sheet.place(first + cells.index(cell), cell), cause, labels)

    each(refuse, [cell for cell in dict.fromkeys(cells) if cell not in good][:MOST_LISTED])
    return [good[cell] for cell in cells]
