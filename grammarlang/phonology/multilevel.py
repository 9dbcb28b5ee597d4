"""Everything that a grammar with several levels, or with typed tableaux, declares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from grammarlang.errors import Place
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.levels import Chain, Level
from grammarlang.phonology.links import Criterion, Gen
from grammarlang.phonology.theories import Theory

Pairs = tuple[tuple[int, int], ...]  # constraints by number: a higher one, and a lower


@dataclass(frozen=True)
class TypedCandidate:
    input: str | None  # None in a flat list of candidates
    output: str
    marks: tuple[tuple[int, float], ...]


@dataclass(frozen=True)
class Selection:
    """Typed candidates by number, and the text that picks them out."""

    candidates: tuple[int, ...]
    text: str = field(compare=False)

    def __hash__(self) -> int:
        return hash(self.candidates[:4] + self.candidates[-4:])  # not all, of which there may be thousands


Query = Chain | Selection


@dataclass(frozen=True)
class Datum:
    """The candidates that agree with what was observed, and the rivals that share its upper or its lower form.

    Where that form is hidden, there is no query for them. Rows with one `group` are the possible readings
    of a single row with a spread, and share its frequency.
    """

    own: Query
    production: Query | None
    comprehension: Query | None
    frequency: float
    place: Place
    group: int | None = None


@dataclass(frozen=True)
class Stage:
    data: str
    amount: int
    in_epochs: bool
    plasticity: float
    noise: float
    spread: float
    place: Place


@dataclass(frozen=True)
class Course:
    """How a model is trained. `constraints` are numbers in the grammar; `start` and `fixed` go by those too."""

    name: str
    place: Place
    theory: Theory
    learner: str
    data: str
    constraints: tuple[int, ...]
    start: Mapping[int, float]
    fixed: Pairs
    production: bool
    comprehension: bool
    faithfulness: tuple[int, ...] = ()
    stages: tuple[Stage, ...] = ()
    parse: str = "rip"
    shuffled: bool = True
    leak: float = 0.0
    learners: int = 1
    seed: int = 0
    variance: float = float("inf")
    rewards: bool = False
    restarts: int | None = None
    folds: int = 0

    @property
    def online(self) -> bool:
        return self.learner in ("gla", "magri", "edcd")

    @property
    def data_sets(self) -> list[str]:
        return list(dict.fromkeys([stage.data for stage in self.stages] or [self.data]))


@dataclass(frozen=True)
class Valued:
    """A model: some of the grammar's constraints, with a value each. For a population, these are its means."""

    name: str
    theory: Theory
    constraints: tuple[int, ...]
    values: Sequence[float]
    noise: float = 0.0
    learners: Sequence[Sequence[float]] = ()


@dataclass(frozen=True)
class Question:
    """What a tableau is asked for: the forms that are given, and any candidates that the user wants to see."""

    datum: Datum
    shown: tuple[Query, ...] = ()
    model: str | None = None


@dataclass(frozen=True)
class Inquiry:
    """A report."""

    kind: str
    place: Place
    questions: tuple[Question, ...]
    models: tuple[str, ...]
    data: str | None = None
    theories: tuple[Theory, ...] = ()
    show: str | None = None
    samples: int | None = None
    level: int | None = None


@dataclass(frozen=True)
class Maps:
    """`INPUT -> OUTPUT`."""

    input: Query
    both: Query


@dataclass(frozen=True)
class Often:
    """`INPUT -> OUTPUT PROBABILITY`."""

    mapping: Maps
    probability: Decimal


@dataclass(frozen=True)
class Loses:
    worse: Query
    better: Query


@dataclass(frozen=True)
class HasValue:
    constraints: tuple[int, ...]
    value: Decimal


@dataclass(frozen=True)
class Dominates:
    pairs: Pairs


@dataclass(frozen=True)
class Prediction:
    """An expectation."""

    text: str
    place: Place
    model: str
    claim: Maps | Often | Loses | HasValue | Dominates

    @property
    def queries(self) -> tuple[Query, ...]:
        """The forms that the claim mentions."""
        claim = self.claim.mapping if isinstance(self.claim, Often) else self.claim
        if isinstance(claim, Maps):
            return (claim.both,)
        return (claim.worse, claim.better) if isinstance(claim, Loses) else ()


@dataclass(frozen=True)
class System:
    """The candidates, generated or typed, and the constraints that judge them."""

    inventory: Inventory
    levels: tuple[Level, ...]
    gens: tuple[Gen, ...]
    constraints: tuple[Criterion, ...]
    typed: tuple[TypedCandidate, ...] = ()
    fixed: Pairs = ()


@dataclass(frozen=True)
class Multilevel:
    system: System
    untrained: Valued
    unvalued: tuple[int, ...]  # the constraints that the file gives no value
    data: Mapping[str, Sequence[Datum]]
    courses: Mapping[str, Course]
    inquiries: tuple[Inquiry, ...]
    predictions: tuple[Prediction, ...]
    declarations: tuple[str, ...]  # the text that a saved model repeats
