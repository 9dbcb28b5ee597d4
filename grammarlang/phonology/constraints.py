"""Constraints, and the weighted sets of them that score forms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from grammarlang.errors import Place, error, suggest
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.patterns import Pattern


@dataclass(frozen=True)
class Prior:
    mean: float
    variance: float


@dataclass(frozen=True)
class Constraint:
    name: str
    pattern: Pattern
    place: Place
    weight: float | None = None
    prior: Prior | None = None


@dataclass(frozen=True)
class Normalization:
    """What a word competes with: the strings of its own length, or, pooled, all those of `lengths`."""

    pooled: bool = False
    lengths: range | None = None  # None until the data settle it


@dataclass(frozen=True)
class Model:
    """A grammar whose constraints all have their weights."""

    name: str
    inventory: Inventory
    constraints: tuple[Constraint, ...]
    normalization: Normalization
    # If asked for: the weights at each size of a growing grammar, whose constraints are then the first of these.
    stages: tuple[tuple[float, ...], ...] = ()

    @property
    def weights(self) -> list[float]:
        return [constraint.weight or 0.0 for constraint in self.constraints]


@dataclass(frozen=True)
class Reference:
    """A constraint's name; `Glide` also stands for `Glide(i)`, and `OCP(V)` for `OCP(V).left`."""

    name: str
    place: Place

    def among(self, constraints: Iterable[Constraint], whose: str = "") -> list[Constraint]:
        constraints = list(constraints)
        wanted = _tight(self.name)
        instances = () if wanted.startswith("*") and " " in self.name else (wanted + "(", wanted + ".")
        found = [c for c in constraints if (name := _tight(c.name)) == wanted or name.startswith(instances)]
        if not found:
            names = [name for c in constraints for name in (c.name.partition("(")[0], c.name)]
            raise error(self.place, f"there is no constraint `{self.name}`{whose}", suggest(self.name, names))
        return found


def _tight(name: str) -> str:
    return re.sub(r" ?([][(){},*]) ?", r"\1", " ".join(name.split()))
