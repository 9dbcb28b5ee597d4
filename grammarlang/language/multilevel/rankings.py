"""Constraints by name and by stratum, and the values that the file gives them."""

from collections.abc import Collection, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product

from grammarlang.errors import GrammarError, Place, each, error, listing
from grammarlang.language.settings import reference
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.phonology.constraints import Names
from grammarlang.phonology.links import Criterion
from grammarlang.phonology.multilevel import Pairs

START = 100.0
BETWEEN_STRATA = 10.0


class Constraints:
    def __init__(self, criteria: Sequence[Criterion], source: Source) -> None:
        self.criteria, self._source = criteria, source
        self._names = Names([c.name for c in criteria], [c.alias for c in criteria])

    def find(self, node: Node) -> list[int]:
        try:
            return self._names.find(reference(node))
        except GrammarError:
            if self._source.file_missing or node[0].text in self._source.doubtful:
                raise GrammarError from None
            raise

    def all_of(self, nodes: Sequence[Node]) -> list[int]:
        return list(dict.fromkeys(number for found in each(self.find, nodes) for number in found))

    def strata(self, node: Node) -> list[list[int]]:
        """`others` stands for all that are not named. One that is named in full leaves its family's stratum."""
        names = [(n, name) for n, stratum in enumerate(node.children) for name in stratum.children]
        others = [n for n, name in names if name.written == "others"]
        named = [(n, name) for n, name in names if name.written != "others"]
        found = each(lambda entry: self.find(entry[1]), named)
        placed: dict[int, tuple[int, int]] = {}
        for (stratum, name), numbers in sorted(zip(named, found, strict=True), key=lambda entry: len(entry[1])):
            for number in numbers:
                earlier, family = placed.setdefault(number, (stratum, len(numbers)))
                if earlier != stratum and family == len(numbers):
                    raise error(name.place, f"`{self.criteria[number].name}` is ranked twice")
        stratum_of = [placed[n][0] if n in placed else others[0] if others else None for n in range(len(self.criteria))]
        return [[number for number, own in enumerate(stratum_of) if own == n] for n in range(len(node.children))]

    def ranked(self, node: Node, needed: Collection[int]) -> dict[int, float]:
        strata = self.strata(node)
        values = {
            n: START + BETWEEN_STRATA * height for height, stratum in enumerate(reversed(strata)) for n in stratum
        }
        if missing := [self.criteria[n].name for n in needed if n not in values]:
            raise error(
                node.place, f"this leaves {listing(missing)} unranked", "place them, or write `others` in a stratum"
            )
        return values

    def pairs(self, node: Node) -> list[tuple[int, int]]:
        if len(node.children) < 2:
            raise error(node.place, "this ranks nothing", "write `A >> B`")
        return [pair for higher, lower in pairwise(filter(None, self.strata(node))) for pair in product(higher, lower)]

    def from_the_top(self, pairs: Sequence[tuple[int, int]], place: Place) -> Pairs:
        """So ordered that a constraint is put in its place before those under it."""
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for higher, lower in pairs:
            sorter.add(lower, higher)
        try:
            height = {number: n for n, number in enumerate(sorter.static_order())}
        except CycleError as cycle:
            circle = " >> ".join(self.criteria[number].name for number in cycle.args[1])
            raise error(place, f"the fixed rankings go round in a circle: {circle}") from None
        return tuple(sorted(set(pairs), key=lambda pair: (height[pair[1]], height[pair[0]])))
