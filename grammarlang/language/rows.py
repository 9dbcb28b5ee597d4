"""Forms as they are written in a row, and what a grammar must be able to make of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from grammarlang.errors import Place, error
from grammarlang.language.settings import reference
from grammarlang.language.syntax import Node
from grammarlang.phonology.multilevel import Datum, Query, Question
from grammarlang.phonology.spelling import QUOTES


@dataclass(frozen=True, slots=True)
class Written:
    """A form's text, in several `parts` if it joins symbols. Its brackets tell its level, unless that is known."""

    parts: tuple[str, ...]
    brackets: str
    place: Place
    level: int | None = None

    @classmethod
    def of(cls, form: Node) -> "Written":
        if plus := [sign for sign in form.all("SIGN") if sign.text != "-"]:
            raise error(plus[0].place, "morphemes are joined with `-`")
        text, place = form.place.text, form.place
        brackets = '""' if text[place.start] in QUOTES else text[place.start] + text[place.end - 1]
        parts = tuple(part.text for part in form.children if part.kind != "SIGN")
        return cls(parts, brackets, place) if parts else cls(("∅",), "", place)

    @property
    def text(self) -> str:
        return "-".join(self.parts)


@dataclass(frozen=True, slots=True)
class Row:
    forms: Sequence[Written]
    frequency: float
    place: Place


def written(chain: Node) -> list[Written]:
    return [Written.of(form) for form in chain.all("form")]


def all_written(row: Node) -> list[Written]:
    """The forms on both sides of a row's arrow, if it has one."""
    return [form for chain in row.all("chain") for form in written(chain)]


def marks_of(row: Node) -> dict[str, float]:
    marks: dict[str, float] = {}
    for mark in row.all("mark"):
        if (name := reference(mark[0]).name) in marks:
            raise error(mark.place, f"this row gives `{name}` its marks twice", "keep one")
        marks[name] = mark[1].number("a number of violations")
    return marks


class Reader(ABC):
    """Turns rows into queries, for generated candidates or for typed ones."""

    columns: Sequence[str]  # the levels' names, as a table may have them
    layered: bool  # whether there are levels between the two ends

    @abstractmethod
    def data(self, rows: Sequence[Row]) -> list[Datum]: ...

    @abstractmethod
    def questions(self, forms: Sequence[Written], place: Place) -> list[Question]:
        """An input starts a new question. One further form is the correct one; several are only to be shown."""

    @abstractmethod
    def mapping(self, start: Sequence[Written], end: Sequence[Written], place: Place) -> tuple[Query, Query]:
        """The candidates for some forms, and those among them that have some others."""

    def query(self, forms: Sequence[Written], place: Place) -> Query:
        return self.datum(forms, place).own

    def datum(self, forms: Sequence[Written], place: Place) -> Datum:
        first, *others = self.data([Row(forms, 1, place)])
        if others:
            raise error(place, "`±` stands only in data")
        return first
