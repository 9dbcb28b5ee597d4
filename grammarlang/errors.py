"""Diagnostics: where something is wrong, why, and how to repair it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Place:
    """Characters `start` to `end` of a line of a file. Line 0 is the file as a whole."""

    file: str
    line: int = 0
    text: str = ""
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        if not self.line:
            return self.file
        return f"{self.file}:{self.line}" + (f":{self.start + 1}" if self.end else "")

    def span(self, start: int, end: int) -> "Place":
        return Place(self.file, self.line, self.text, start, end)

    def find(self, part: str) -> "Place":
        """Narrow to where `part` stands, as a whole word if it is one."""
        region = self.text[self.start : self.end or None]
        at = f" {' '.join(region.split(chr(9)))} ".find(f" {part} ")
        at = at if at >= 0 else region.find(part)
        return self.span(self.start + at, self.start + at + len(part)) if at >= 0 else self


@dataclass(frozen=True)
class Diagnostic:
    place: Place
    cause: str
    repair: str = ""
    severity: str = "error"

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.cause}" + (f" ({self.repair})" if self.repair else "")


class GrammarError(Exception):
    """Bad input. Without diagnostics, it only follows from an error that is already recorded."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def error(place: Place, cause: str, repair: str = "") -> GrammarError:
    return GrammarError(Diagnostic(place, cause, repair))


class Diagnostics:
    """Gathers errors and warnings, so that one mistake does not hide the next."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}

    def __iter__(self) -> Iterator[Diagnostic]:
        files = list(dict.fromkeys(found.place.file for found in self._found))
        return iter(sorted(self._found, key=lambda d: (files.index(d.place.file), d.place.line)))

    @property
    def failed(self) -> bool:
        return any(found.severity == "error" for found in self._found)

    def error(self, place: Place, cause: str, repair: str = "") -> None:
        self._found[Diagnostic(place, cause, repair)] = None

    def warn(self, place: Place, cause: str, repair: str = "") -> None:
        self._found[Diagnostic(place, cause, repair, "warning")] = None

    @contextmanager
    def recover(self) -> Iterator[None]:
        """Record a failure of the block, and go on after it."""
        try:
            yield
        except GrammarError as failure:
            self._found.update(dict.fromkeys(failure.diagnostics))

    def stop_on_errors(self) -> None:
        if self.failed:
            raise GrammarError(*self)


def each(resolve: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Like `map`, but the errors of all the items are raised together."""
    results, failures = [], []
    for item in items:
        try:
            results.append(resolve(item))
        except GrammarError as failure:
            failures.append(failure)
    if failures:
        raise GrammarError(*(found for failure in failures for found in failure.diagnostics))
    return results


def suggest(word: str, known: Iterable[str], otherwise: str | None = None) -> str:
    """A repair for a name that is not among `known`: the nearest one, or else the choices."""
    names = {name.casefold(): name for name in known}
    unabridged = [name for name in names if len(word) > 2 and name.startswith(word.casefold())]
    if near := get_close_matches(word.casefold(), names, n=1, cutoff=0.7) or unabridged:
        return f"did you mean `{names[near[0]]}`?"
    if otherwise is not None:
        return otherwise
    return f"choose from {listing(names.values(), 25)}" if names else "none is declared"


def listing(names: Iterable[str], most: int = 15) -> str:
    quoted = [f"`{name}`" for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
