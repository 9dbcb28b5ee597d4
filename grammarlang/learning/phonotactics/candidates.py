"""The space of constraints that induction may propose."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.scan import Axis, scan
from grammarlang.errors import Place
from grammarlang.phonology.classes import complement_classes, natural_classes, on_tier
from grammarlang.phonology.inventory import WORD_EDGE, Inventory
from grammarlang.phonology.patterns import EDGE, Condition, Pattern, Slot, index
from grammarlang.phonology.phonotactics import Induction
from grammarlang.phonology.spelling import subscript

NO_TERM = Axis.of([frozenset([0])], 1)  # pads a short family to the three axes of a scan
UNLINKED = 3
MOST_IN_TRIPLES = 1000  # classes; a search takes time as their cube
BATCH = 50_000_000  # candidates in one compiled call, which Ctrl-C cannot interrupt


@dataclass(frozen=True)
class Identity:
    """Terms `left` and `right` hold the same segment, or different ones."""

    left: int
    right: int
    same: bool


@dataclass
class Family:
    """The candidates of one shape: a list of classes for each term, and at most one identity condition.

    A candidate is known by its number, and counts come as a list of n-gram arrays, one for each n, tier
    after tier; this family's are at `table`.
    """

    classes: list[list[Slot]]
    axes: list[Axis]
    identity: Identity | None
    tier: Slot | None
    table: int
    taken: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._shape = [len(classes) for classes in self.classes]
        self._segments = self.axes[0].members.shape[1] - 1
        self._mask, self._pairs, self._linked = np.ones(()), np.ones((1, 1)), (UNLINKED, UNLINKED)
        if not (identity := self.identity):
            return
        self._linked = (identity.left, identity.right)
        admitted = np.eye(self._segments + 1) if identity.same else 1 - np.eye(self._segments + 1)
        admitted[WORD_EDGE] = admitted[:, WORD_EDGE] = 0
        self._mask = np.expand_dims(admitted, [n for n in range(len(self.axes)) if n not in self._linked])
        left, right = self.axes[identity.left], self.axes[identity.right]
        shared = left.members @ right.members.T
        # Leave out what can be said more simply: "same" over unequal classes, "different" over disjoint ones.
        needed = (
            (shared == left.sizes[:, None]) & (shared == right.sizes) & (shared > 1) if identity.same else shared > 0
        )
        self._pairs = left.members @ admitted @ right.members.T * needed

    def best(
        self,
        observed: list[Floats],
        expected: list[Floats],
        precision: float,
        ceiling: float,
        floor: float,
        slack: float,
    ) -> tuple[Integers, Floats]:
        """For each first class, the best candidate that is not yet taken, and its merit: see `scan`."""
        padding = 3 - len(self.axes)
        one, two, three = self.axes + [NO_TERM] * padding
        o, e = (self._admitted(counts)[(..., *[None] * padding)] for counts in (observed, expected))
        taken = np.array(sorted(self.taken), np.int64)
        merits, winners = np.zeros(len(one.rows)), np.full(len(one.rows), -1)
        for firsts in np.array_split(np.arange(len(one.rows)), 1 + np.prod(self._shape) // BATCH):
            rule = (precision, ceiling, floor, slack)
            scan(o, e, (one, two, three), firsts, self._linked, self._pairs, taken, *rule, merits, winners)
        return winners[winners >= 0], merits[winners >= 0]

    def count(self, ngrams: list[Floats], candidates: Integers) -> Floats:
        first, *rest = (
            axis.members[classes]
            for axis, classes in zip(self.axes, np.unravel_index(candidates, self._shape), strict=True)
        )
        counts = first @ self._admitted(ngrams).reshape(self._segments + 1, -1)
        for members in rest:
            counts = members[:, None] @ counts.reshape(len(candidates), self._segments + 1, -1)
        return np.ravel(counts)

    def pattern(self, candidate: int) -> Pattern:
        terms = [classes[n] for classes, n in zip(self.classes, np.unravel_index(candidate, self._shape), strict=True)]
        if not (identity := self.identity):
            return Pattern(tuple(terms), tier=self.tier)
        for term, variable in ((identity.left, "1"), (identity.right, "1" if identity.same else "2")):
            binding = index(variable, self._segments)
            terms[term] = replace(terms[term], text=terms[term].text + subscript(variable), bindings=(binding,))
        return Pattern(tuple(terms), () if identity.same else (Condition("1", "2", same=False),), self.tier)

    def _admitted(self, ngrams: list[Floats]) -> Floats:
        return ngrams[self.table] * self._mask


def families(inventory: Inventory, induction: Induction, place: Place) -> list[Family]:
    """The simplest shapes first. A candidate has at most one complement class."""
    natural = natural_classes(inventory, place)
    tiers = enumerate((None, *induction.tiers))
    found = (family for n, tier in tiers for family in _on_tier(natural, tier, n, inventory, induction))
    return sorted(found, key=lambda family: len(family.axes))


def _simplest(classes: list[Slot], segments: int) -> list[Slot]:
    """The classes with the fewest features, and those that are or lack a single segment."""
    return [slot for n, slot in enumerate(classes) if n < MOST_IN_TRIPLES or len(slot.symbols) in (1, segments - 1)]


def _on_tier(
    natural: list[Slot], tier: Slot | None, number: int, inventory: Inventory, induction: Induction
) -> Iterator[Family]:
    classes = on_tier(natural + complement_classes(natural) * induction.complements, tier, inventory)
    plain = len(on_tier(natural, tier, inventory))
    kinds = [[*classes[:plain], EDGE]]
    if complements := classes[plain:]:
        kinds.append(complements)
    axes: list[Axis] = []
    for length in range(2 if tier else 1, induction.window + 1):
        if length == 3 and len(kinds[0]) > MOST_IN_TRIPLES:
            kinds, axes = [_simplest(kind, len(inventory.segments)) for kind in kinds], []
        axes = axes or [Axis.of([slot.symbols for slot in kind], len(inventory.segments) + 1) for kind in kinds]
        identities: list[Identity | None] = [None]
        if induction.identity:
            identities += [Identity(*terms, same) for terms in combinations(range(length), 2) for same in (True, False)]
        for identity in identities:
            for complement in range(-1, length if len(kinds) > 1 else 0):
                if identity and identity.same and complement in (identity.left, identity.right):
                    continue
                chosen = [int(term == complement) for term in range(length)]
                table = number * induction.window + length - 1
                yield Family([kinds[kind] for kind in chosen], [axes[kind] for kind in chosen], identity, tier, table)
