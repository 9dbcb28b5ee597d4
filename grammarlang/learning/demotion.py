"""Ranking by argument: Recursive and Biased Constraint Demotion, and what follows from the same reasoning."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from grammarlang.compiler.spaces import Space
from grammarlang.engine.arrays import Floats
from grammarlang.engine.composition import TooLarge
from grammarlang.engine.contenders import MOST_PROFILES, Front
from grammarlang.engine.lattices import Lattices
from grammarlang.errors import Item, Place, error
from grammarlang.learning.contests import Contests
from grammarlang.phonology.multilevel import Query

# Sets of constraints are bit masks. An argument says that one of its first set dominates all of its second.
Argument = tuple[int, int]
Arguments = frozenset[Argument]
IMPOSSIBLE: Argument = (0, -1)

MOST_TIES = 200
MOST_TRIALS = 20_000  # in the search for a smallest conflict


@dataclass(frozen=True)
class Demand:
    """What a row asks of a ranking: the arguments of any one of its parses. `tie` is a rival just like one."""

    row: int
    parses: tuple[Arguments, ...]
    tie: Query | None = None
    fronts: tuple[Front, ...] = ()  # of the row's own candidates, and of their rivals
    given: Query | None = None  # what those rivals have in common

    def met_by(self, strata: list[int]) -> bool:
        return any(satisfies(strata, parse) for parse in self.parses)


def front(lattices: Lattices, lattice: int, place: Place) -> Front:
    if not lattices.sizes[lattice]:
        raise error(place, "`gen` offers no candidate for this form", "check its edits and its pairs")
    try:
        return Front(lattices, lattice)
    except TooLarge:
        cause = f"this form has more than {MOST_PROFILES:,} candidates that no other one bounds"
        raise error(place, cause, "use a shorter form, or fewer constraints") from None


def demands(space: Space, contests: Contests) -> list[Demand]:
    lattices, pairs = contests.lattices, contests.pairs()
    fronts: dict[int, Front] = {}
    observed: dict[int, list[Query]] = {}
    for row, own, rival in pairs:
        observed.setdefault(rival, []).append(contests.data[row].own)
        fronts |= {n: front(lattices, n, contests.data[row].place) for n in (own, rival) if n not in fronts}
    found = []
    for row, own, rival in pairs:
        parses, tie = [], None
        for profile in fronts[own].profiles:
            arguments = {*against(fronts[rival], profile)}
            if (0, 0) in arguments:
                alike = (
                    space.candidate(lattices.labels[path].tolist()) for path in fronts[rival].paths(profile, MOST_TIES)
                )
                if other := next(
                    (c for c in alike if not any(space.agrees(c, seen) for seen in observed[rival])), None
                ):
                    arguments, tie = {IMPOSSIBLE}, other
            parses.append(frozenset(argument for argument in arguments if argument[1]))
        found.append(
            Demand(row, tuple(dict.fromkeys(parses)), tie, (fronts[own], fronts[rival]), contests.queries[rival])
        )
    return found


def against(rivals: Front, profile: Floats) -> list[Argument]:
    """What it takes for a profile to beat each of its rivals."""
    differences = rivals.profiles - profile
    return list(zip(masks(differences > 1e-9), masks(differences < -1e-9), strict=True))


def masks(rows: NDArray[np.bool_]) -> list[int]:
    return [int.from_bytes(row, "little") for row in map(bytes, np.packbits(rows, axis=1, bitorder="little"))]


def members(mask: int) -> list[int]:
    return [n for n in range(mask.bit_length()) if mask >> n & 1]


def demote(arguments: Iterable[Argument], everything: int, faithfulness: int = 0) -> list[int] | None:
    """The strata from the top, or None if no ranking will do. Any `faithfulness` is ranked as low as it can be."""
    strata, open_, left = [], list(arguments), everything
    while left:
        stratum = _free(open_, left)
        if not stratum:
            return None
        if faithfulness:
            stratum = stratum & ~faithfulness or _fewest_faithful(open_, left, stratum, faithfulness)
        strata.append(stratum)
        open_, left = [argument for argument in open_ if not argument[0] & stratum], left & ~stratum
    return strata


def _free(arguments: list[Argument], left: int) -> int:
    for _, losers in arguments:
        left &= ~losers
    return left


def _fewest_faithful(arguments: list[Argument], left: int, free: int, faithfulness: int) -> int:
    """The smallest set that frees some markedness, and of those the one that frees most (Prince and Tesar)."""
    active = [1 << n for n in members(free) if any(winners >> n & 1 for winners, _ in arguments)]

    def cascade(chosen: int) -> int:
        open_, rest, placed = arguments, left, chosen
        while placed:
            open_, rest = [argument for argument in open_ if not argument[0] & placed], rest & ~placed
            placed = _free(open_, rest) & ~faithfulness
        return (left & ~rest & ~faithfulness).bit_count()

    for size in range(1, len(active) + 1 if len(active) < 16 else 4):
        if cascade(best := max(map(sum, combinations(active, size)), key=cascade)):
            return best
    return sum(active) or free


def satisfies(strata: list[int], arguments: Arguments) -> bool:
    for winners, losers in arguments:
        if next(stratum for stratum in strata if stratum & (winners | losers)) & losers:
            return False
    return True


def solve(demands: Sequence[Demand], given: Arguments, everything: int, faithfulness: int = 0) -> list[int] | None:
    """Strata that meet every demand. Where there are several parses, tries each that the rest leave possible."""
    stack = [given.union(*(demand.parses[0] for demand in demands if len(demand.parses) == 1))]
    hidden = sorted((demand for demand in demands if len(demand.parses) > 1), key=lambda demand: len(demand.parses))
    while stack:
        if (strata := demote(arguments := stack.pop(), everything, faithfulness)) is not None:
            unmet = next((d for d in hidden if not d.met_by(strata)), None)
            if unmet is None:
                return strata
            stack += [arguments | parse for parse in reversed(unmet.parses)]
    return None


def conflict(demands: Sequence[Demand], given: Arguments, everything: int) -> tuple[list[Demand], bool]:
    """Demands that no ranking meets together, and whether it is certain that no smaller set of them conflicts."""
    needed = _indispensable(list(demands), lambda some: solve(some, given, everything) is None)
    for trials, smaller in enumerate(_subsets(_suspects(demands, given, everything), len(needed) - 1)):
        if trials > MOST_TRIALS + len(demands):
            return needed, False
        if solve(smaller, given, everything) is None:
            return list(smaller), True
    return needed, True


def crux(demands: Sequence[Demand], given: Arguments, everything: int) -> set[Argument]:
    """Of the arguments of demands that conflict, just enough to make the conflict."""

    def conflicting(some: list[Argument]) -> bool:
        kept = frozenset(some)
        return (
            solve([Demand(d.row, tuple(parse & kept for parse in d.parses)) for d in demands], given, everything)
            is None
        )

    arguments = {argument for demand in demands for parse in demand.parses for argument in parse}
    return set(_indispensable(sorted(arguments, key=lambda a: ((a[0] | a[1]).bit_count(), a)), conflicting))


def _indispensable(items: list[Item], suffice: Callable[[list[Item]], bool]) -> list[Item]:
    """Drops all that can be spared, from the end, many at a time at first."""
    for size in (512, 64, 8, 1):
        for start in reversed(range(0, len(items), size)):
            if suffice(rest := items[:start] + items[start + size :]):
                items = rest
    return items


def _suspects(demands: Sequence[Demand], given: Arguments, everything: int) -> list[Demand]:
    """Those with an argument still open when demotion gets stuck, if it must serve all parses at once."""
    open_, left = [*given, *(argument for d in demands for parse in d.parses for argument in parse)], everything
    while stratum := _free(open_, left):
        open_, left = [argument for argument in open_ if not argument[0] & stratum], left & ~stratum
    stuck = set(open_)
    alike = {d.parses: d for d in reversed(demands) if any(stuck & parse for parse in d.parses)}
    return sorted(alike.values(), key=lambda demand: demand.row)


def _subsets(demands: list[Demand], largest: int) -> Iterator[Sequence[Demand]]:
    for size in range(1, largest + 1):
        yield from combinations(demands, size)


def necessities(demands: Sequence[Demand], given: Arguments, everything: int) -> set[tuple[int, int]]:
    """The pairs (higher, lower) that hold in every ranking that meets the demands."""
    doubtful = {(a, b) for a in members(everything) for b in members(everything) if a != b}
    necessary, telling = set(), list[Demand]()  # most demands follow from a few, so only those that fail are used
    while doubtful:
        higher, lower = doubtful.pop()
        while (strata := solve(telling, given | {(1 << lower, 1 << higher)}, everything)) is not None:
            if not (unmet := list(islice((demand for demand in demands if not demand.met_by(strata)), 50))):
                break
            telling += unmet
        if strata is None:
            necessary.add((higher, lower))
        else:
            depth = {n: level for level, stratum in enumerate(strata) for n in members(stratum)}
            doubtful = {(a, b) for a, b in doubtful if depth[a] < depth[b]}
    return necessary


def fixed_arguments(pairs: Iterable[tuple[int, int]], constraints: Sequence[int]) -> Arguments:
    return frozenset((1 << constraints.index(higher), 1 << constraints.index(lower)) for higher, lower in pairs)
