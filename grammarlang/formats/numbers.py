"""Numbers as spreadsheets of any country write them."""

import re
from collections.abc import Iterable, Mapping

from grammarlang.errors import GrammarError, Place, error

PLAIN = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?P<mark>[.,'’\s])[0-9]{3}((?P=mark)[0-9]{3})*((?!(?P=mark))[.,][0-9]+)?")
NUMERIC = re.compile(r"[-−+]?[.,]?[0-9][0-9.,'\s]*(?:[eE][-+]?[0-9]+|%)?")  # meant as a number, if not one
EITHER = re.compile(r"[-+−]?[1-9][0-9]{0,2}([.,])[0-9]{3}")  # its mark could be of thousands or of decimals


def read_number(text: str, decimal: str | None = None) -> float | None:
    """`decimal` is the decimal mark, if that is known. Without it, `1.234` has decimals and `1,234` gives None."""
    text = text.replace("−", "-")
    if either := EITHER.fullmatch(text):
        if either[1] == "," and not decimal:
            return None
        return float(text.replace(either[1], "." if either[1] == (decimal or ".") else ""))
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped["mark"], "")
    return float(text.replace(",", ".")) if PLAIN.fullmatch(text) else None


def read_numbers(cells: Iterable[str], counts: bool = False) -> Mapping[str, float | None]:
    """Cells that stand together, and so settle each other's marks. Among whole `counts`, `1.234` gives None too."""
    numbers = {cell: read_number(cell) for cell in dict.fromkeys(cells)}
    if not (doubtful := [cell for cell in numbers if EITHER.fullmatch(cell)]):
        return numbers
    clear = [cell for cell, number in numbers.items() if number and not EITHER.fullmatch(cell)]
    marks = {mark for cell in clear if (mark := _decimal_mark(cell))}
    if len(marks) == 1:
        return numbers | {cell: read_number(cell, *marks) for cell in doubtful}
    return numbers | dict.fromkeys(doubtful) if counts and clear and not marks else numbers


def unmistakable(number: str) -> str:
    """A number with a decimal point, written so that no reader can take that for a mark of thousands."""
    return number + "0" if EITHER.fullmatch(number) else number


def not_a_number(cell: str, place: Place, cause: str, repair: str = "") -> GrammarError:
    """The error for a cell that gave None: the one given, unless the cell could be two numbers."""
    if either := EITHER.fullmatch(cell):
        cause = f"the {'comma' if either[1] == ',' else 'point'} in `{cell}` could mark thousands or decimals"
        decimals = cell.replace(",", ".")
        repair = f"write {cell.replace(either[1], '')} or {decimals[:-1] if cell[-1] == '0' else decimals + '0'}"
    return error(place, cause, repair)


def _decimal_mark(number: str) -> str | None:
    if grouped := GROUPED.fullmatch(number.replace("−", "-")):
        number = number.replace(grouped["mark"], "") + {".": ",", ",": "."}.get(grouped["mark"], "")
    return next((mark for mark in number if mark in ".,"), None)
