"""What data say about a ranking: the strata, the rankings that cannot be otherwise, or why there is none."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from grammarlang.compiler.spaces import Space
from grammarlang.engine import exact
from grammarlang.engine.composition import TooLarge
from grammarlang.engine.contenders import Front, contends
from grammarlang.engine.lattices import Sparse
from grammarlang.engine.online import OF_PARSE
from grammarlang.errors import Diagnostics, counted
from grammarlang.learning import demotion
from grammarlang.learning.contests import MOST_LISTED, Contests
from grammarlang.learning.demotion import Argument, Arguments, Demand, members
from grammarlang.phonology.theories import Theory
from grammarlang.tables import Row, Table

FEW_PARSES = 200


def ranking(space: Space, contests: Contests, name: str) -> list[Table]:
    names, demands = [c.name for c in space.system.constraints], demotion.demands(space, contests)
    given, everything = demotion.fixed_arguments(space.system.fixed, range(len(names))), (1 << len(names)) - 1
    strata = demotion.solve(demands, given, everything)
    if strata is None:
        return [conflict(space, contests, demands, given, range(len(names)), name)]
    necessary = demotion.necessities(demands, given, everything)
    direct = [(a, b) for a, b in sorted(necessary) if not any({(a, c), (c, b)} <= necessary for c in range(len(names)))]
    edges: list[Row] = [{"data": name, "higher": names[a], "lower": names[b]} for a, b in direct]
    edges += [
        {"data": name, "higher": n, "lower": None} for c, n in enumerate(names) if not any(c in pair for pair in direct)
    ]
    levels = (
        {"data": name, "stratum": n, "constraint": names[c]} for n, mask in enumerate(strata, 1) for c in members(mask)
    )
    choices = (
        {"data": name, "higher": " or ".join(names[c] for c in members(winners)), "lower": names[lower]}
        for winners, lower in _alternatives(demands, given, everything, necessary)
    )
    return [Table.of("strata", levels), Table.of("ranking", edges), Table.of("alternatives", choices)]


def _alternatives(
    demands: Sequence[Demand], given: Arguments, everything: int, necessary: set[tuple[int, int]]
) -> list[tuple[int, int]]:
    """What a Hasse diagram cannot show: that one of several constraints, none in particular, dominates another."""
    found: list[tuple[int, int]] = []
    sure = {
        (winners, lower)
        for d in demands
        if len(d.parses) == 1
        for winners, losers in d.parses[0]
        for lower in members(losers)
    }
    for winners, lower in sorted(sure, key=lambda argument: (argument[0].bit_count(), argument)):
        if any((c, lower) in necessary for c in members(winners)) or any(
            n == lower and w & winners == w for w, n in found
        ):
            continue
        for c in members(winners):
            if demotion.solve(demands, given | {(1 << lower, winners & ~(1 << c))}, everything) is None:
                winners &= ~(1 << c)
        found += [(winners, lower)] * ((winners, lower) not in found)
    return found


def conflict(
    space: Space, contests: Contests, demands: Sequence[Demand], given: Arguments, constraints: Sequence[int], name: str
) -> Table:
    everything = (1 << len(constraints)) - 1
    needed, smallest = demotion.conflict(demands, given, everything)
    crux, rows = demotion.crux(needed, given, everything), []
    for demand in needed:
        datum = contests.data[demand.row]
        rows.append(
            {
                "data": name,
                "input": space.text(datum.production or datum.own),
                "output": space.text(datum.own, datum.production),
                "ties_with": demand.tie and space.text(demand.tie, datum.production),
                "loses_to": "; ".join(dict.fromkeys(_rivals(space, contests, demand, crux, constraints))),
                "place": f"{datum.place.file}:{datum.place.line}",
                "smallest": smallest,
            }
        )
    return Table.of("conflict", rows)


def _rivals(
    space: Space, contests: Contests, demand: Demand, crux: Collection[Argument], constraints: Sequence[int]
) -> Iterator[str]:
    """The rivals that draw a row into a conflict, each with the ranking that it would take to beat it."""

    def named(mask: int, between: str) -> str:
        return between.join(space.system.constraints[constraints[n]].name for n in members(mask))

    own, rivals = demand.fronts
    for profile in own.profiles:
        arguments = demotion.against(rivals, profile)
        for winners, losers in filter(crux.__contains__, dict.fromkeys(arguments)):
            (path,) = rivals.paths(rivals.profiles[arguments.index((winners, losers))], 1)
            rival = space.text(space.candidate(contests.lattices.labels[path].tolist()), demand.given)
            yield (
                f"{rival}, unless {named(winners, ' or ')} >> {named(losers, ', ')}" if winners else f"{rival}, always"
            )


def warn_of_bounded(space: Space, contests: Contests, theory: Theory, diagnostics: Diagnostics) -> None:
    """Name the rows that no ranking can make optimal, with what beats them."""
    bounded = list(_bounded(space, contests, theory))
    for n, (row, side, beaters) in enumerate(bounded[:MOST_LISTED]):
        datum = contests.data[row]
        cause = f"no {'ranking' if theory.ranked else 'positive weights'} can make {space.text(datum.own)} optimal"
        cause += " in comprehension: " if side else ": "
        cause += (
            f"{beaters[0]} always beats it" if len(beaters) == 1 else f"one of {', '.join(beaters)} always beats it"
        )
        more = f"; the same goes for {counted(len(bounded) - MOST_LISTED, 'later row')}" * (
            n + 1 == MOST_LISTED < len(bounded)
        )
        diagnostics.warn(datum.place, cause + more, "add a constraint that prefers it, or correct the row")


def _bounded(space: Space, contests: Contests, theory: Theory) -> Iterator[tuple[int, int, list[str]]]:
    lattices, table = contests.lattices, contests.table
    rows, sides = np.nonzero((table[:, 1:] >= 0) & (table[:, 1:2] != OF_PARSE))
    own, rivals = table[rows, 0], table[rows, sides + 1]
    # Nearly every row has a parse that can win among its first few, which takes no search to find out.
    parses = lattices.chosen(own)
    found = exact.paths(parses, np.where(parses.graphs.cyclic, 0, FEW_PARSES))
    cases = np.repeat(np.arange(len(own)), np.diff(found.first))
    cleared = np.bincount(cases, contends(lattices, rivals[cases], Sparse.of(found.marks(parses)), cases), len(own)) > 0
    fronts: dict[int, Front] = {}
    for case in np.flatnonzero(~cleared).tolist():
        try:
            fronts |= {n: Front(lattices, n) for n in (own[case], rivals[case]) if n not in fronts}
        except TooLarge:
            continue
        if beaters := _beaters(fronts[own[case]], fronts[rivals[case]], theory):
            paths = (fronts[rivals[case]].paths(fronts[rivals[case]].profiles[n], 1)[0] for n in beaters)
            candidates = (space.candidate(lattices.labels[path].tolist()) for path in paths)
            yield (
                int(rows[case]),
                int(sides[case]),
                list(dict.fromkeys(space.text(c, contests.queries[rivals[case]]) for c in candidates)),
            )


def _beaters(own: Front, rivals: Front, theory: Theory) -> list[int]:
    """Rival profiles of which one beats each parse, whatever the grammar; none if some parse can win."""
    beaters, everything = [], (1 << own.profiles.shape[1]) - 1
    for profile in own.profiles:
        arguments = demotion.against(rivals, profile)
        needed = [n for n, (winners, losers) in enumerate(arguments) if losers and not winners][:1]
        if not needed:
            needed = [n for n, (_, losers) in enumerate(arguments) if losers]
            if not theory.ranked or demotion.demote([arguments[n] for n in needed], everything) is not None:
                return []
            for n in needed.copy():
                if demotion.demote([arguments[other] for other in needed if other != n], everything) is None:
                    needed.remove(n)
        beaters += needed
    return beaters
