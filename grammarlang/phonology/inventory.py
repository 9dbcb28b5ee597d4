"""Segments, their features, and the forms that they spell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

# A segment is its number in the inventory. The edges are negative, and so index the last columns of a table.
WORD_EDGE = -1
SYLLABLE_EDGE = -2
MORPHEME_EDGE = -3

Symbols = frozenset[int]
Form = tuple[int, ...]  # segments and inner edges
Values = tuple[int, ...]  # one for each segment; 0 is unspecified


@dataclass(frozen=True)
class Inventory:
    segments: tuple[str, ...]
    features: Mapping[str, Values] = field(default_factory=dict)
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    classes: Mapping[str, Symbols] = field(default_factory=dict)
    tiers: Mapping[str, Symbols] = field(default_factory=dict)

    def spell(self, forms: Iterable[Form]) -> list[str]:
        """Each form, spaced."""
        symbol = (*self.segments, "-", ".", "#").__getitem__
        return [" ".join(map(symbol, form)) or "∅" for form in forms]

    def members(self, symbols: Symbols) -> str:
        return " ".join(self.spell([(symbol,) for symbol in sorted(symbols)]))

    def twins(self) -> list[Symbols]:
        """The sets of segments that have all their features in common."""
        bundles: dict[Values, list[int]] = {}
        for segment, bundle in enumerate(zip(*self.features.values(), strict=True)):
            bundles.setdefault(bundle, []).append(segment)
        return [frozenset(twins) for twins in bundles.values() if len(twins) > 1]


def having(values: Values, value: int) -> Symbols:
    return frozenset(segment for segment, own in enumerate(values) if own == value)
