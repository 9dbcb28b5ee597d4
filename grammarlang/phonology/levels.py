"""Levels of representation, and the chains of forms across them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import product

from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, Form
from grammarlang.phonology.spelling import quoted

# On every level a form is a row of numbers: of segments, of symbols, or of each cue's place on its scale.
Chain = tuple[Form | None, ...]  # one for each level; None where it is left open


def tag(kind: int) -> int:
    """The silent symbol that opens each morpheme of a kind, such as `root`."""
    return MORPHEME_EDGE - 1 - kind


@dataclass(frozen=True)
class Cue:
    name: str
    least: Decimal
    step: Decimal
    steps: int

    def value(self, place: int) -> Decimal:
        return self.least + place * self.step

    def text(self, place: int) -> str:
        return f"{self.value(place).normalize():f}"


@dataclass(frozen=True, eq=False)
class Level:
    name: str
    brackets: tuple[str, str]
    segments: Sequence[str] = ()  # on a level of strings
    cues: tuple[Cue, ...] = ()
    spaced: bool = False  # whether forms must be spaced to be read back
    symbols: list[str] = field(default_factory=list)  # on a level in quotes, all that have come up
    _numbers: dict[str, int] = field(default_factory=dict)

    @cached_property
    def symbolic(self) -> bool:
        return self.brackets[0] == '"'

    @cached_property
    def strings(self) -> bool:
        return not (self.symbolic or self.cues)

    @cached_property
    def _letters(self) -> tuple[str, ...]:
        return (*self.segments, "-", ".", "#")

    def symbol(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.symbols)
            self.symbols.append(text)
        return self._numbers[text]

    def grid(self) -> Iterator[Form]:
        return product(*(range(cue.steps) for cue in self.cues))

    def spell(self, form: Form) -> str:
        """In its brackets, as it would be typed."""
        if self.symbolic:
            return "-".join(quoted(self.symbols[symbol]) for symbol in form) or '"∅"'
        if self.cues:
            text = ", ".join(f"{cue.name} {cue.text(place)}" for cue, place in zip(self.cues, form, strict=False))
        else:
            text = (" " * self.spaced).join(map(self._letters.__getitem__, form))
        return f"{self.brackets[0]}{text or '∅'}{self.brackets[1]}"


def spell_chain(levels: Iterable[Level], chain: Chain) -> str:
    return " ".join(level.spell(form) for level, form in zip(levels, chain, strict=True) if form is not None)


def only(chain: Chain, level: int) -> Chain:
    return tuple(form if n == level else None for n, form in enumerate(chain))


def given(chain: Chain) -> list[int]:
    return [level for level, form in enumerate(chain) if form is not None]


def plain(form: Form, like: Form = ()) -> Form:
    """A form's segments, and those kinds of edge that `like` has. The others are hidden structure."""
    if min(form, default=0) >= 0:
        return form
    return tuple(s for s in form if s >= 0 or (s in (SYLLABLE_EDGE, MORPHEME_EDGE) and s in like))


def agrees(candidate: Chain, observed: Chain) -> bool:
    return all(seen is None or plain(form or (), seen) == seen for form, seen in zip(candidate, observed, strict=True))
