"""Everything that a .phon file declares, with its names resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from grammarlang.errors import Place
from grammarlang.phonology.constraints import Constraint, Normalization, Reference
from grammarlang.phonology.data import Column, Recipe
from grammarlang.phonology.inventory import Form, Inventory
from grammarlang.phonology.patterns import Slot


@dataclass(frozen=True)
class Induction:
    size: int = 0
    window: int = 3
    complements: bool = False
    identity: bool = False
    accuracy: tuple[float, ...] = ()  # rising limits on O/E; without them, selection is by gain


@dataclass(frozen=True)
class Training:
    name: str
    place: Place
    data: str
    constraints: tuple[Constraint, ...]
    variance: float = 1.0
    normalization: Normalization = field(default_factory=Normalization)
    induction: Induction = field(default_factory=Induction)
    folds: int = 0
    seed: int = 0

    @property
    def induces(self) -> bool:
        return self.induction.size > len(self.constraints)


@dataclass(frozen=True)
class Cooccurrence:
    place: Place
    data: str
    classes: tuple[Slot, ...]


@dataclass(frozen=True)
class Scores:
    place: Place
    data: str
    models: tuple[str, ...]
    by: tuple[Column, ...]


Report = Cooccurrence | Scores


@dataclass(frozen=True)
class Worse:
    worse: Form
    better: Form


@dataclass(frozen=True)
class Weighs:
    constraint: Reference
    weight: Decimal


@dataclass(frozen=True)
class Outweighs:
    strata: tuple[tuple[Reference, ...], ...]


Claim = Worse | Weighs | Outweighs


@dataclass(frozen=True)
class Expectation:
    text: str
    place: Place
    model: str
    claim: Claim


@dataclass(frozen=True)
class Grammar:
    inventory: Inventory
    constraints: tuple[Constraint, ...]
    normalization: Normalization
    data: Mapping[str, Recipe]
    trainings: Mapping[str, Training]
    reports: tuple[Report, ...]
    expectations: tuple[Expectation, ...]
    untrained: str  # the name of the model that the constraints' own weights make
    files: frozenset[Path]  # all that were read
