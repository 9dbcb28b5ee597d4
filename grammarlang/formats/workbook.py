"""Excel workbooks."""

import io
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from datetime import date, time
from itertools import islice
from pathlib import Path

import openpyxl

from grammarlang.errors import GrammarError, Place, error, listing
from grammarlang.formats.numbers import unmistakable
from grammarlang.formats.text import LARGEST_FILE, read_bytes, shown

MOST_CELLS = 20_000_000
MOST_ROWS = 2**20  # Excel's own limit


def read_workbook(path: Path, named_at: Place) -> list[list[str]]:
    """The rows of the one sheet that holds anything."""
    name, content = shown(path), io.BytesIO(read_bytes(path, named_at))
    try:
        if sum(member.file_size for member in zipfile.ZipFile(content).infolist()) > LARGEST_FILE:
            raise error(named_at, f"unpacked, `{name}` is larger than {LARGEST_FILE // 10**6} MB")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which do not matter here
            book = openpyxl.load_workbook(content, read_only=True, data_only=True)
            sheets = {s.title: _rows(s, name) for s in book.worksheets if s.sheet_state == "visible"}
    except GrammarError:
        raise
    except Exception:  # a damaged workbook can fail in any of the libraries under this one
        raise error(named_at, f"`{name}` is not an Excel workbook", "save it again as .xlsx, or as text") from None
    filled = {title: rows for title, rows in sheets.items() if any(map(any, rows))}
    if len(filled) > 1:
        raise error(named_at, f"`{name}` has several sheets: {listing(filled)}", "hide all but one, or save it alone")
    return next(iter(filled.values()), [])


def _rows(sheet: "openpyxl.Worksheet", name: str) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows, cells = [], 0
    for line, values in enumerate(islice(sheet.iter_rows(values_only=True), MOST_ROWS), 1):
        if (cells := cells + len(values)) > MOST_CELLS:
            raise error(Place(name, line), f"the sheet has more than {MOST_CELLS:,} cells")
        rows.append([_text(value) for value in values])
    return rows


def _text(value: object) -> str:
    if isinstance(value, float):
        return unmistakable(f"{value:.15g}")
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else unicodedata.normalize("NFC", str(value))


def write_workbook(rows: Iterable[Sequence[str | float]]) -> bytes:
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()

    def text(value: str) -> object:
        cell = openpyxl.cell.WriteOnlyCell(sheet, openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        cell.data_type = "s"  # never a formula
        return cell

    for values in rows:
        sheet.append([(text(value) if isinstance(value, str) else value) if value else None for value in values])
    book.save(content)
    return content.getvalue()
