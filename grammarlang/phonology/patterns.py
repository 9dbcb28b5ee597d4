"""Patterns over segments and edges. Every term keeps the text that it is written with."""

from collections.abc import Iterator
from dataclasses import dataclass

from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, WORD_EDGE, Symbols, Values


@dataclass(frozen=True)
class Binding:
    """An index or a Greek variable on a slot: the segment there gives the variable its entry of `values`.

    A `negated` binding (`-αplace`) says instead what the variable is not.
    """

    variable: str
    values: Values
    negated: bool = False


@dataclass(frozen=True)
class Slot:
    """One segment or edge out of `symbols`."""

    text: str
    symbols: Symbols
    bindings: tuple[Binding, ...] = ()


@dataclass(frozen=True)
class Choice:
    """One of several sequences; the empty one makes the rest optional."""

    text: str
    options: tuple["Terms", ...]


@dataclass(frozen=True)
class Repeat:
    """A sequence any number of times, or not at all."""

    text: str
    terms: "Terms"


Term = Slot | Choice | Repeat
Terms = tuple[Term, ...]


@dataclass(frozen=True)
class Condition:
    """`where 1 ≠ 2`, or `where 1 = 2`."""

    left: str
    right: str
    same: bool

    def __str__(self) -> str:
        return f"{self.left} {'=' if self.same else '≠'} {self.right}"


@dataclass(frozen=True)
class Pattern:
    terms: Terms
    conditions: tuple[Condition, ...] = ()
    tier: Slot | None = None  # the only segments that the pattern sees

    def __str__(self) -> str:
        text = " ".join(term.text for term in self.terms)
        text += f" where {', '.join(map(str, self.conditions))}" if self.conditions else ""
        return f"{text} on {self.tier.text}" if self.tier else text

    def sees(self, symbol: int) -> bool:
        if symbol == SYLLABLE_EDGE:
            return self.sees_syllables
        if symbol == MORPHEME_EDGE:
            return any(MORPHEME_EDGE in slot.symbols and slot.text for slot in slots(self.terms))
        return symbol == WORD_EDGE or self.tier is None or symbol in self.tier.symbols

    @property
    def sees_syllables(self) -> bool:
        return any(slot.symbols >= ANY_EDGE.symbols for slot in slots(self.terms))


EDGE = Slot("#", frozenset([WORD_EDGE]))
ANY_EDGE = Slot(".", frozenset([WORD_EDGE, SYLLABLE_EDGE]))
MORPHEME = Slot("-", frozenset([MORPHEME_EDGE]))


def stretch(segments: int) -> Repeat:
    """`…`. Its slot has no text, since it passes over edges without mentioning them."""
    return Repeat("…", (Slot("", frozenset([*range(segments), SYLLABLE_EDGE, MORPHEME_EDGE])),))


def index(variable: str, segments: int) -> Binding:
    """The binding of `C₁`: every segment is a value of its own."""
    return Binding(variable, tuple(range(1, segments + 1)))


def slots(terms: Terms) -> Iterator[Slot]:
    for term in terms:
        match term:
            case Slot():
                yield term
            case Choice():
                for option in term.options:
                    yield from slots(option)
            case Repeat():
                yield from slots(term.terms)


def extent(terms: Terms) -> tuple[float, float]:
    """The fewest and the most symbols that a match can take."""
    least = most = 0.0
    for term in terms:
        match term:
            case Slot():
                least, most = least + 1, most + 1
            case Choice():
                shortest, longest = zip(*map(extent, term.options), strict=True)
                least, most = least + min(shortest), most + max(longest)
            case Repeat():
                most = float("inf")
    return least, most
