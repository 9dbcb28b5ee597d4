"""Tableaux as they were typed for another tool."""

from dataclasses import dataclass, field

from grammarlang.errors import Place


@dataclass(frozen=True)
class TypedConstraint:
    name: str
    place: Place
    alias: str = ""
    value: float | None = None
    plasticity: float = 1.0


@dataclass(frozen=True)
class TypedRow:
    output: str
    marks: tuple[float, ...]
    place: Place
    frequency: float = 0.0


@dataclass
class Tableaux:
    """Each tableau is an input and its rows. A flat list of candidates is one tableau without an input."""

    constraints: list[TypedConstraint]
    tableaux: list[tuple[str | None, list[TypedRow]]] = field(default_factory=list)
    overt: bool = False  # whether a frequency belongs to every row with that output
    fixed: list[tuple[int, int]] = field(default_factory=list)
    theory: str | None = None
    leak: float = 0.0


@dataclass(frozen=True)
class Counted:
    """One or two forms from a file of distributions."""

    forms: tuple[str, ...]
    frequency: float
    place: Place
