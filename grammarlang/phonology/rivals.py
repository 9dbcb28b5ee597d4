"""The models of acceptability that MaxEnt is compared with, and how they are to be trained."""

from dataclasses import dataclass

from grammarlang.phonology.inventory import Symbols
from grammarlang.phonology.phonotactics import Training


@dataclass(frozen=True)
class Ngram:
    order: int = 2
    added: float | None = None  # to every count; with None, the orders are interpolated


@dataclass(frozen=True)
class Positional:
    """The calculator of Vitevitch and Luce (2004)."""

    order: int = 1


@dataclass(frozen=True)
class OnsetRime:
    """Coleman and Pierrehumbert (1997)."""

    vowels: Symbols
    stressed: Symbols = frozenset()


@dataclass(frozen=True)
class Neighbourhood:
    """The Generalized Neighbourhood Model of Bailey and Hahn (2001)."""

    indel: float = 0.7
    sensitivity: float = 5.75


@dataclass(frozen=True)
class Featural:
    """The bigrams over natural classes of Albright (2009)."""


Design = Ngram | Positional | OnsetRime | Neighbourhood | Featural


@dataclass(frozen=True)
class Rival:
    training: Training  # the name, data, normalization and folds; it has no constraints
    design: Design
    weighting: str = "raw"  # what a row counts for: its frequency, the `log` of that, or 1 (`types`)

    @property
    def gives_probabilities(self) -> bool:
        return isinstance(self.design, Ngram | Featural)
