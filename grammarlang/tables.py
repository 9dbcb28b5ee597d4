"""The one kind of result: a named table."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

Row = dict[str, Any]
Point = Mapping[str, Any]  # of a sweep: the value of each setting that varies


@dataclass(frozen=True)
class Table:
    """Columns of equal length, holding text, numbers, truth values, or None where there is no value."""

    name: str
    columns: Mapping[str, Sequence[Any]]
    settings: tuple[str, ...] = ()  # in a sweep, the first columns

    @classmethod
    def of(cls, name: str, rows: Iterable[Row]) -> Self:
        rows = list(rows)
        headings = dict.fromkeys(chain.from_iterable(rows))
        return cls(name, {heading: [row.get(heading) for row in rows] for heading in headings})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __iter__(self) -> Iterator[Row]:
        headings = list(self.columns)
        return (dict(zip(headings, cells, strict=True)) for cells in zip(*self.columns.values(), strict=True))

    def groups(self, *headings: str) -> dict[tuple[Any, ...], list[Row]]:
        """The rows for each combination of values, in order of appearance."""
        groups: dict[tuple[Any, ...], list[Row]] = {}
        for row in self:
            groups.setdefault(tuple(row[heading] for heading in headings), []).append(row)
        return groups

    def at(self, point: Point) -> "Table":
        """With a column for each setting."""
        settings = {key: [value] * len(self) for key, value in point.items()}
        return Table(self.name, {**settings, **self.columns}, tuple(point))

    def points(self) -> list[tuple[Point, "Table"]]:
        """The rows of each point of a sweep, without the settings' columns."""
        if not self.settings:
            return [({}, self)]
        numbers: dict[tuple[Any, ...], list[int]] = {}
        for number, values in enumerate(zip(*(self.columns[key] for key in self.settings), strict=True)):
            numbers.setdefault(values, []).append(number)
        own = {heading: cells for heading, cells in self.columns.items() if heading not in self.settings}
        return [
            (
                dict(zip(self.settings, values, strict=True)),
                Table(self.name, {heading: [cells[n] for n in rows] for heading, cells in own.items()}),
            )
            for values, rows in numbers.items()
        ]

    def labelled(self) -> "Table":
        """For drawing: a model at each point is a model of its own, and what has no model is taken from the first."""
        if not (self and self.settings):
            return self
        if "model" not in self.columns:
            return self.points()[0][1]
        return merge(
            Table(self.name, {**own.columns, "model": [f"{name}, {spelled(point)}" for name in own.columns["model"]]})
            for point, own in self.points()
        )[self.name]


def merge(tables: Iterable[Table]) -> dict[str, Table]:
    """Stack the tables that share a name."""
    parts: dict[str, list[Table]] = {}
    for table in tables:
        parts.setdefault(table.name, []).append(table)
    merged = {}
    for name, stack in parts.items():
        columns: dict[str, list[Any]] = {heading: [] for table in stack for heading in table.columns}
        for table in stack:
            for heading, cells in columns.items():
                cells += table.columns.get(heading) or [None] * len(table)
        merged[name] = Table(name, columns, stack[0].settings)
    return merged


def spelled(point: Point) -> str:
    return " ".join(f"{key}={value}" for key, value in point.items())


def unused(heading: str, taken: Container[str]) -> str:
    """A name for a user's column that leaves the table's own columns alone."""
    while heading in taken:
        heading += "_"
    return heading


def count(amount: float) -> float:
    """A sum of frequencies, without decimals if it has none."""
    return int(amount) if float(amount).is_integer() else float(amount)
