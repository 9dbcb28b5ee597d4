"""Which candidate to take next: the one that gains most, or the most general accurate one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from grammarlang.engine.arrays import Floats
from grammarlang.engine.scan import TIE, gain
from grammarlang.learning.phonotactics.candidates import Family, families
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.patterns import Pattern
from grammarlang.phonology.phonotactics import Training

LEAST_GAIN = 1e-3
SLACK = 0.5  # the share of the best gain that earns a place on the short list


@dataclass(frozen=True)
class Proposal:
    pattern: Pattern
    expected: float
    weight: float  # a first estimate


class Selector:
    """Proposes each candidate at most once. `expect` gives the n-gram counts under the grammar as it stands."""

    def __init__(
        self, training: Training, inventory: Inventory, observed: list[Floats], expect: Callable[[], list[Floats]]
    ) -> None:
        self.families = families(inventory, training.induction, training.place)
        self.schedule = training.induction.accuracy
        self.observed, self.expect = observed, expect
        self.precision = training.precision

    def proposals(self, several: bool) -> Iterator[Proposal]:
        """The best candidate, found exactly, and with `several` perhaps more; none if none is left."""
        return self._by_accuracy() if self.schedule else self._by_gain(SLACK if several else 1.0)

    def _by_gain(self, slack: float) -> Iterator[Proposal]:
        """One search yields a short list, which is rescored after each proposal has joined the grammar."""
        expected, floor = self.expect(), LEAST_GAIN
        found = []
        for family in self.families:
            candidates, gains = family.best(self.observed, expected, self.precision, 0.0, floor, slack)
            floor = max(floor, slack * gains.max(initial=0) * (1 - TIE))
            found.append((family, candidates, gains))
        short = [(family, candidates[gains >= floor]) for family, candidates, gains in found if any(gains >= floor)]
        entries = [(family, candidate) for family, candidates in short for candidate in candidates.tolist()]

        def count(ngrams: list[Floats]) -> list[float]:
            return [n for family, candidates in short for n in family.count(ngrams, candidates).tolist()]

        gains, observed = np.concatenate([gains[gains >= floor] for _, _, gains in found]), count(self.observed)
        spent = []
        while gains.max(initial=0) >= floor:
            spent.append(_earliest_best(gains))
            yield self._propose(*entries[spent[-1]], expected)
            expected = self.expect()
            gains = np.array([gain(o, e, self.precision)[0] for o, e in zip(observed, count(expected), strict=True)])
            gains[spent] = 0

    def _by_accuracy(self) -> Iterator[Proposal]:
        """At the lowest limit on O/E that any candidate meets, the shortest and then the most general one."""
        expected = self.expect()
        for ceiling in self.schedule:
            for _, alike in groupby(self.families, key=lambda family: len(family.axes)):
                found = [(family, *family.best(self.observed, expected, 0.0, ceiling, 0.0, 1.0)) for family in alike]
                if entries := [(family, n) for family, candidates, _ in found for n in candidates.tolist()]:
                    generality = np.concatenate([merits for _, _, merits in found])
                    yield self._propose(*entries[_earliest_best(generality)], expected)
                    return

    def _propose(self, family: Family, candidate: int, expected: list[Floats]) -> Proposal:
        family.taken.append(candidate)
        o, e = (family.count(ngrams, np.array([candidate])).item() for ngrams in (self.observed, expected))
        return Proposal(family.pattern(candidate), e, gain(o, e, self.precision)[1])


def _earliest_best(merits: Floats) -> int:
    return int(np.argmax(merits >= merits.max() * (1 - TIE)))
