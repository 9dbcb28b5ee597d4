"""The shapes that a climbing search fills with classes: a tier, a number of terms, and links between terms."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from grammarlang.engine.arrays import Integers
from grammarlang.engine.scan import Axis
from grammarlang.phonology.classes import complement_classes, on_tier
from grammarlang.phonology.inventory import Inventory, Values, having
from grammarlang.phonology.patterns import EDGE, Binding, Condition, Pattern, Slot, index
from grammarlang.phonology.phonotactics import NEAR, Induction
from grammarlang.phonology.spelling import quoted_name, subscript

TERM = 2.0  # the price of a term; that of a class or a link is the log of the number that are as simple


class Vocabulary:
    """The classes that a tier tells apart: `[]`, `#`, the other natural ones, and then any complements.

    The more classes are as simple as one, the likelier it is to fit by chance, and the higher is its price.
    """

    def __init__(self, inventory: Inventory, classes: list[Slot], tier: Slot | None, complements: bool) -> None:
        self.tier, self.segments = tier, len(inventory.segments)
        self.natural = len(on_tier(classes, tier, inventory)) + 1
        anything, *others = on_tier(classes + complement_classes(classes) * complements, tier, inventory)
        self.classes = [anything, EDGE, *others]
        self.axis = Axis.of([slot.symbols for slot in self.classes], self.segments + 1)
        lengths = [0, 0, *(len(slot.text.split()) + slot.text.count("^") for slot in others)]
        self.prices = np.log(np.bincount(lengths).cumsum()[lengths])
        # The smallest natural class that holds each symbol.
        self.narrowest = np.where(self.axis.members, self.axis.sizes[:, None], np.inf)[: self.natural].argmin(axis=0)


@dataclass(frozen=True)
class Link:
    """Two terms have the `same` value or different ones: of a feature or group, or else as segments."""

    left: int
    right: int
    same: bool
    values: Values
    feature: str = ""
    group: bool = False

    @property
    def copies(self) -> bool:
        return self.same and not self.feature

    def admits(self, ngrams: Integers) -> Integers:
        values = np.array([*self.values, 0], np.int16)
        left, right = values.take(ngrams[self.left]), values.take(ngrams[self.right])
        return (left != 0) & (right != 0) & ((left == right) == self.same)


@dataclass(frozen=True)
class Shape:
    vocabulary: Vocabulary
    width: int
    links: tuple[Link, ...] = ()
    price: float = 0.0

    @property
    def free(self) -> list[int]:
        """The terms that take a class of their own, and do not repeat an earlier one."""
        return [n for n in range(self.width) if not any(link.copies and link.right == n for link in self.links)]

    def admits(self, ngrams: Integers) -> Integers:
        admitted = np.ones(ngrams.shape[1], bool)
        for link in self.links:
            admitted &= link.admits(ngrams)
        return admitted

    def bans(self, classes: Sequence[int], ngrams: Integers) -> Integers:
        banned = self.admits(ngrams)
        for term, n in zip(self.free, classes, strict=True):
            banned &= (self.vocabulary.axis.members[n] > 0).take(ngrams[term])
        return banned

    def price_of(self, classes: Sequence[int]) -> float:
        return self.price + float(self.vocabulary.prices[list(classes)].sum())

    def needs_links(self, classes: Sequence[int]) -> bool:
        """False if a class leaves its variable only one value, so that a plainer shape says the same."""
        return all(
            len({link.values[s] for s in self.vocabulary.classes[classes[term]].symbols} - {0}) > 1
            for link in self.links
            if link.feature
            for term in (link.left, link.right)
        )

    def memory(self, classes: Sequence[int]) -> float:
        """About how many states an automaton needs for the segments that it must compare later."""
        sizes = self.vocabulary.axis.sizes[list(classes)]
        copies = [link for link in self.links if link.copies]
        return max((sizes[self.free.index(link.left)] ** (link.right - link.left) for link in copies), default=1)

    def pattern(self, classes: Sequence[int]) -> Pattern:
        terms = {term: self.vocabulary.classes[n] for term, n in zip(self.free, classes, strict=True)}
        conditions = []
        for number, link in enumerate(self.links, 1):
            left, right = terms[link.left], terms[link.left if link.copies else link.right]
            if link.feature:
                left, right = _agreeing(left, link, True), _agreeing(right, link, link.same)
            elif link.same:
                left = right = _indexed(left, number, link) if len(left.symbols) > 1 else left
            elif left.symbols & right.symbols:
                left, right = _indexed(left, 1, link), _indexed(right, 2, link)
                conditions.append(Condition("1", "2", same=False))
            terms[link.left], terms[link.right] = left, right
        return Pattern(tuple(terms[n] for n in range(self.width)), tuple(conditions), self.vocabulary.tier)


def shapes(inventory: Inventory, vocabulary: Vocabulary, induction: Induction) -> Iterator[Shape]:
    """On a tier, a window is at most `NEAR` terms wide, and a single term would say nothing new."""
    for width in range(2, min(induction.window, NEAR) + 1) if vocabulary.tier else range(1, induction.window + 1):
        yield Shape(vocabulary, width, (), TERM * width)
        identities = list(_identities(inventory, width)) if induction.identity else []
        agreements = list(_agreements(inventory, vocabulary, width)) if induction.agreement else []
        for kind in (identities, agreements):
            yield from (Shape(vocabulary, width, links, TERM * width + math.log(1 + len(kind))) for links in kind)


def _identities(inventory: Inventory, width: int) -> Iterator[tuple[Link, ...]]:
    """One pair of the same or of different segments or, in a wide window, one or two pairs of the same."""
    values = index("", len(inventory.segments)).values
    copies = [Link(left, right, True, values) for left, right in combinations(range(width), 2)]
    yield from ((link,) for link in copies)
    if width <= NEAR:
        yield from ((replace(link, same=False),) for link in copies)
    yield from ((a, b) for a, b in combinations(copies, 2) if len({a.left, a.right, b.left, b.right}) == 4)


def _agreements(inventory: Inventory, vocabulary: Vocabulary, width: int) -> Iterator[tuple[Link, ...]]:
    """The first and last terms of a near window agree or disagree."""
    named = dict(inventory.features)
    for group, features in inventory.groups.items():
        bundles = list(zip(*(inventory.features[feature] for feature in features), strict=True))
        named[group] = tuple(bundles.index(bundle) + 1 if any(bundle) else 0 for bundle in bundles)
    for name, values in named.items():
        if 1 < width <= NEAR and len({values[segment] for segment in vocabulary.classes[0].symbols} - {0}) > 1:
            yield from ((Link(0, width - 1, same, values, name, name in inventory.groups),) for same in (True, False))


def _indexed(term: Slot, number: int, link: Link) -> Slot:
    return Slot(term.text + subscript(str(number)), term.symbols, (*term.bindings, Binding(str(number), link.values)))


def _agreeing(term: Slot, link: Link, same: bool) -> Slot:
    if link.group:
        binding = Binding("α" + link.feature, link.values, negated=not same)
    else:
        binding = Binding("α", tuple(value if same else -value for value in link.values))
    inside = term.text[1:-1] if term.text.startswith("[") and "^" not in term.text else f"{{{term.text}}}"
    variable = "-" * (not same) + quoted_name("α" + link.feature)
    return Slot(f"[{f'{inside} {variable}'.strip()}]", term.symbols - having(link.values, 0), (binding,))
