"""What may stand on the next level under a form, and the constraints on such pairs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grammarlang.errors import Place
from grammarlang.phonology.constraints import Prior
from grammarlang.phonology.inventory import Form, Symbols
from grammarlang.phonology.patterns import Condition, Pattern, Slot, Terms


@dataclass(frozen=True)
class Run:
    """Segments that may be deleted, or inserted, so many in a row."""

    segments: Symbols
    most: int | None
    place: Place


@dataclass(frozen=True)
class Morpheme:
    meaning: int
    kind: str
    forms: tuple[Form, ...]


@dataclass(frozen=True)
class Listed:
    """A candidate that the user lists, with its marks on `listed` constraints."""

    form: Form
    marks: Mapping[str, float]


@dataclass
class Gen:
    """The pairs of forms between one level and the next."""

    place: Place
    copies: bool = False
    deletions: list[Run] = field(default_factory=list)
    insertions: list[Run] = field(default_factory=list)
    changes: set[tuple[int, int]] = field(default_factory=set)
    swaps: set[tuple[int, int]] = field(default_factory=set)
    merges: set[tuple[int, int, int]] = field(default_factory=set)
    syllable: Pattern | None = None
    nevers: list[tuple[Pattern, Place]] = field(default_factory=list)
    empty: Place | None = None
    pairs: dict[tuple[Form, Form], None] = field(default_factory=dict)
    candidates: dict[Form, list[Listed]] = field(default_factory=dict)
    morphemes: list[Morpheme] = field(default_factory=list)
    word_shapes: set[tuple[str, ...]] = field(default_factory=set)  # the kinds of morpheme that a listener tries

    @property
    def resizes(self) -> bool:
        return bool(self.deletions or self.insertions or self.merges)

    @property
    def edits(self) -> bool:
        return bool(self.resizes or self.changes or self.swaps or self.syllable)


@dataclass(frozen=True)
class Correspondence:
    """`A -> B / LEFT _ RIGHT in LEVEL`. None is `∅`; the sides are equally long, unless two segments merge."""

    upper: tuple[Slot | None, ...]
    lower: tuple[Slot | None, ...]
    crossed: bool = False  # the two upper segments correspond to the lower ones in reverse
    left: Terms = ()
    right: Terms = ()
    in_upper: bool = False
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class FormSet:
    """The whole forms that one side of a constraint speaks of. With nothing set, all but the empty one."""

    form: Form | None = None
    pattern: Pattern | None = None
    cues: tuple[tuple[int, range], ...] = ()


@dataclass(frozen=True)
class FormPair:
    upper: FormSet
    lower: FormSet


@dataclass(frozen=True)
class AnyDifference:
    pass


@dataclass(frozen=True)
class Typed:
    """Its marks are listed with the candidates."""


Body = Pattern | Correspondence | FormPair | AnyDifference | Typed


@dataclass(frozen=True)
class Criterion:
    """A constraint among several levels. A pattern is on `level`; any other body, between it and the next."""

    name: str
    body: Body
    level: int
    place: Place
    value: float | None = None
    plasticity: float = 1.0
    prior: Prior | None = None
    within: str | None = None  # a kind of morpheme
    faithfulness: bool = False
    alias: str = ""  # the short name that a typed tableau gives it
