"""Everything that a one-level grammar declares, with its names resolved."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from grammarlang.errors import Place
from grammarlang.phonology.constraints import Constraint, Normalization, Reference
from grammarlang.phonology.data import Recipe
from grammarlang.phonology.inventory import Form, Inventory
from grammarlang.phonology.phonotactics import Training
from grammarlang.phonology.reports import Report
from grammarlang.phonology.rivals import Rival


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
    models: tuple[str, ...]  # those of `trainings` and `rivals`, in the order of the file
    trainings: Mapping[str, Training]
    rivals: Mapping[str, Rival]
    reports: tuple[Report, ...]
    expectations: tuple[Expectation, ...]
    untrained: str  # the name of the model that the constraints' own weights make
