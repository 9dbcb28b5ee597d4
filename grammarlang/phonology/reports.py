"""The reports that a one-level grammar can ask for. Data and models go by their names."""

from dataclasses import dataclass

from grammarlang.errors import Place
from grammarlang.phonology.data import Column
from grammarlang.phonology.inventory import Symbols
from grammarlang.phonology.patterns import Slot


@dataclass(frozen=True)
class Cooccurrence:
    place: Place
    data: str
    classes: tuple[Slot, ...]
    between: bool  # every ordered pair of the classes, and not only each with itself
    lengths: tuple[int, ...]  # none means all
    positions: tuple[int, ...]  # from 1, or from -1 at the end; none means all
    confidence: float


@dataclass(frozen=True)
class Frequencies:
    place: Place
    data: str
    lengths: tuple[int, ...]
    placeholders: Symbols


@dataclass(frozen=True)
class Metrics:
    place: Place
    data: str
    lexicon: str


@dataclass(frozen=True)
class Scores:
    place: Place
    data: str
    models: tuple[str, ...]
    by: tuple[Column, ...]


@dataclass(frozen=True)
class Contender:
    """A model or a metric in a comparison; with `size`, a growing grammar as it was then."""

    name: str
    size: int | None = None

    def __str__(self) -> str:
        return self.name if self.size is None else f"{self.name} at {self.size}"


@dataclass(frozen=True)
class Correlation:
    place: Place
    data: str
    rating: Column
    models: tuple[str, ...]
    metrics: tuple[str, ...]
    lexicon: str
    by: tuple[Column, ...]
    per: tuple[Column, ...] | None  # what tells items apart besides their forms; with None, every row is one
    low_is_better: bool
    temperature: float | None
    every_size: bool
    compare: tuple[Contender, ...]
    resamples: int
    seed: int


@dataclass(frozen=True)
class Lists:
    place: Place
    data: str
    by: tuple[Column, ...]
    lists: int
    blocks: int
    run: int  # the most items of one condition in a row
    seed: int


@dataclass(frozen=True)
class Sample:
    """Words have `length` segments, or are drawn `among` rows, or else have the lengths of the model's data."""

    place: Place
    models: tuple[str, ...]
    words: int
    length: int | None
    among: str | None
    seed: int


Report = Cooccurrence | Frequencies | Metrics | Scores | Correlation | Lists | Sample
