"""Constraints, and the weighted sets of them that score forms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from grammarlang.errors import Place, error, suggest
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.patterns import Pattern

SPACE_BESIDE_PUNCTUATION = re.compile(r" (?=[][(){},*])|(?<=[][(){},*]) ")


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
        return [constraints[n] for n in Names([c.name for c in constraints]).find(self, whose)]


class Names:
    """Finds constraints by name. A name in `aliases` stands for the one at the same place in `names`."""

    def __init__(self, names: Sequence[str], aliases: Sequence[str] = ()) -> None:
        self._names, self._tight = names, [_tight(name) for name in names]
        self._exact = {_tight(name): n for n, name in enumerate(aliases)} | {t: n for n, t in enumerate(self._tight)}

    def find(self, reference: Reference, whose: str = "") -> list[int]:
        if (wanted := _tight(reference.name)) in self._exact:
            return [self._exact[wanted]]
        instances = () if wanted.startswith("*") and " " in reference.name else (wanted + "(", wanted + ".")
        if found := [n for n, name in enumerate(self._tight) if name.startswith(instances)]:
            return found
        known = [part for name in self._names for part in (name.partition("(")[0], name)]
        raise error(
            reference.place, f"there is no constraint `{reference.name}`{whose}", suggest(reference.name, known)
        )


def rounds_to(value: float, written: Decimal) -> bool:
    """At the decimals that are written, and at least one."""
    decimals = max(1, -int(written.as_tuple().exponent))
    return abs(Decimal(repr(float(value))) - written) <= Decimal("0.5").scaleb(-decimals)


def _tight(name: str) -> str:
    """`[labial]` is `[+labial]`, in a name too."""
    return SPACE_BESIDE_PUNCTUATION.sub("", re.sub(r"(?<=[\[ ])\+(?=\w[^][]*\])", "", " ".join(name.split())))
