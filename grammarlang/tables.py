"""The one kind of result: a named table."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Table:
    """Columns of equal length, holding text, numbers, truth values, or None where there is no value."""

    name: str
    columns: Mapping[str, Sequence[Any]]

    @classmethod
    def of(cls, name: str, rows: Iterable[Row]) -> "Table":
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
        merged[name] = Table(name, columns)
    return merged


def unused(heading: str, taken: Container[str]) -> str:
    """A name for a user's column that leaves the table's own columns alone."""
    while heading in taken:
        heading += "_"
    return heading


def count(amount: float) -> float:
    """A sum of frequencies, without decimals if it has none."""
    return int(amount) if float(amount).is_integer() else float(amount)
