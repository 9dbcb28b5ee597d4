"""Data sets, and the steps that derive one from another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grammarlang.errors import Place, error, suggest
from grammarlang.phonology.inventory import Form, Symbols
from grammarlang.phonology.patterns import Pattern

LONGEST_FORM = 500
METRICS = ("neighbours", "positional", "transitional")


@dataclass(frozen=True)
class Data:
    """Rows: a form, how often it occurs, and the text of any other columns."""

    name: str
    forms: Sequence[Form]
    frequencies: Sequence[float]
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    lines: Sequence[tuple[str, int]] = field(default=(), compare=False)  # each row's file and line, if it was read

    def __len__(self) -> int:
        return len(self.forms)

    def rows(self, numbers: Sequence[int]) -> "Data":
        return Data(
            self.name,
            [self.forms[row] for row in numbers],
            [self.frequencies[row] for row in numbers],
            {heading: [cells[row] for row in numbers] for heading, cells in self.columns.items()},
            [self.lines[row] for row in numbers] if self.lines else (),
        )

    def groups(self, by: Sequence["Column"]) -> dict[tuple[str, ...], list[int]]:
        """The rows that share their labels, in order of appearance."""
        labels = [self.columns[self.heading(column)] for column in by]
        groups: dict[tuple[str, ...], list[int]] = {}
        for row, label in enumerate(zip(*labels, strict=True) if by else [()] * len(self)):
            groups.setdefault(label, []).append(row)
        return groups

    def heading(self, column: "Column") -> str:
        """The data's own spelling of a column's name."""
        if column.name in self.columns:
            return column.name
        for heading in self.columns:
            if heading.casefold() == column.name.casefold():
                return heading
        repair = suggest(column.name, self.columns) if self.columns else "it holds only forms"
        raise error(column.place, f"the data `{self.name}` have no column `{column.name}`", repair)


def condition(labels: Sequence[str]) -> str:
    return ", ".join(filter(None, labels))


@dataclass(frozen=True)
class Column:
    name: str
    place: Place


@dataclass(frozen=True)
class Join:
    """The rows of other data sets."""

    names: tuple[str, ...]
    heading: str | None = None  # of the column that says where a row came from, if not `set`


@dataclass(frozen=True)
class Matches:
    """Every form that a pattern matches as a whole."""

    pattern: Pattern


@dataclass(frozen=True)
class Containing:
    pattern: Pattern
    wanted: bool


@dataclass(frozen=True)
class Labelled:
    column: Column
    value: str
    wanted: bool


@dataclass(frozen=True)
class Except:
    name: str


@dataclass(frozen=True)
class Replace:
    """Replace `segments`; with None, every later occurrence of a segment in its form."""

    segments: Symbols | None
    replacement: int


@dataclass(frozen=True)
class CountTypes:
    pass


@dataclass(frozen=True)
class Take:
    number: int
    by: tuple[Column, ...]


@dataclass(frozen=True)
class Within:
    """Keep the forms whose metrics lie between two percentiles: of another set, or of the rows with like labels."""

    metrics: tuple[str, ...]
    percents: tuple[float, float]
    of: str | Column | None
    lexicon: str


Step = Containing | Labelled | Except | Replace | CountTypes | Take | Within


@dataclass(frozen=True)
class Recipe:
    """A data set as declared: where its rows come from, and what is then done to them."""

    name: str
    source: Data | Join | Matches
    steps: tuple[tuple[Step, Place], ...]
    place: Place
