"""How a MaxEnt phonotactic model is to be trained."""

from dataclasses import dataclass, field

from grammarlang.errors import Place
from grammarlang.phonology.constraints import Constraint, Normalization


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
    keeps_stages: bool = False

    @property
    def induces(self) -> bool:
        return self.induction.size > len(self.constraints)
