"""How a MaxEnt phonotactic model is to be trained."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from grammarlang.errors import Place
from grammarlang.phonology.constraints import Constraint, Normalization
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Form
from grammarlang.phonology.patterns import Slot

NEAR = 3  # the widest window that can be searched exhaustively
WIDEST_WINDOW = 5


@dataclass(frozen=True)
class Induction:
    size: int = 0
    window: int = 3
    complements: bool = False
    identity: bool = False
    accuracy: tuple[float, ...] = ()  # rising limits on O/E; without them, selection is by gain
    agreement: bool = False
    rewards: bool = False
    tiers: tuple[Slot, ...] = ()
    prunes: bool = False

    @property
    def exhaustive(self) -> bool:
        """Whether every candidate can be judged, by its exact expected count."""
        return self.window <= NEAR and not (self.tiers or self.agreement or self.rewards)


@dataclass(frozen=True)
class Training:
    name: str
    place: Place
    data: str
    constraints: tuple[Constraint, ...]
    variance: float = 1.0
    heavy_tails: bool = False  # whether the prior is Cauchy, with `variance` the square of its scale
    normalization: Normalization = field(default_factory=Normalization)
    induction: Induction = field(default_factory=Induction)
    folds: int = 0
    seed: int = 0
    keeps_stages: bool = False
    damped: bool = False  # whether a form that occurs n times counts as 1 + ln n
    open: frozenset[str] = frozenset()  # the settings that the learner is to choose, by their keys

    @property
    def induces(self) -> bool:
        return self.induction.size > len(self.constraints)

    @property
    def precision(self) -> float:
        """Of the Gaussian prior that candidates are judged under, which keeps an unviolated one's weight finite.

        Heavy tails let a large weight escape a small scale, so they do not narrow it.
        """
        precision = max(1 / self.variance, 1e-4)
        return min(precision, 1.0) if self.heavy_tails else precision

    @property
    def memory(self) -> int:
        """How many symbols back the lattice must tell apart, for the n-grams of an exhaustive search."""
        return self.induction.window - 1 if self.induces and self.induction.exhaustive else 0

    def counted(self, data: Data) -> Data:
        """The data as they are learned from."""
        if not self.damped:
            return data
        totals: dict[Form, float] = defaultdict(float)
        for form, frequency in zip(data.forms, data.frequencies, strict=True):
            totals[form] += frequency
        return Data(data.name, list(totals), [1 + math.log(n) if n > 1 else n for n in totals.values()])
