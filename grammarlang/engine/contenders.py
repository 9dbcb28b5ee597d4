"""The candidates that no single other one bounds, and whether some ranking makes a candidate optimal."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.composition import TooLarge
from grammarlang.engine.exact import Columns
from grammarlang.engine.kernel import inline, inner, kernel, lean
from grammarlang.engine.lattices import Graphs, Lattices, Sparse, entries_of
from grammarlang.engine.paths import Work, begin, price, relax, tighten

MOST_PROFILES = 20_000  # from one node


class Front:
    """The Pareto-minimal violation profiles of one lattice. There are finitely many, even with cycles."""

    def __init__(self, lattices: Lattices, lattice: int) -> None:
        g = lattices.graphs
        arcs = slice(*g.first_arc[lattice : lattice + 2])
        self._kinds, self._targets = g.kinds[arcs], g.targets[arcs]
        self._blocks = g.blocks[slice(*g.first_node[lattice : lattice + 2])]
        self._first = np.searchsorted(g.sources[arcs], np.arange(len(self._blocks) + 1))
        # SciPy's own indexing takes longer than the search.
        starts, entries = entries_of(lattices.marks.indptr, self._kinds)
        self.columns, places = np.unique(lattices.marks.indices[entries], return_inverse=True)
        self._marks = np.zeros((len(self._kinds), len(self.columns)))
        rows = np.repeat(np.arange(len(self._kinds)), np.diff(starts))
        np.add.at(self._marks, (rows, places), lattices.marks.data[entries])
        self._pool, self._runs = _front(self._first, self._targets, self._marks, self._blocks)
        if not len(self._runs):
            raise TooLarge
        self.profiles = np.zeros((self._runs[0, 1] - self._runs[0, 0], lattices.marks.shape[1]))
        self.profiles[:, self.columns] = self._at(0)

    def paths(self, profile: Floats, most: int) -> list[list[int]]:
        """Candidates with one of these profiles, as kinds of arc."""
        return list(islice(self._paths(profile[self.columns]), most))

    def _paths(self, profile: Floats) -> Iterator[list[int]]:
        stack: list[tuple[int, Floats, list[int]]] = [(0, profile, [])]
        while stack:
            node, left, steps = stack.pop()
            if node == len(self._blocks) - 1:
                yield steps
            arcs = _onward(
                self._first[node], self._first[node + 1], self._targets, self._marks, left, self._pool, self._runs
            )
            stack += [(self._targets[a], left - self._marks[a], [*steps, int(self._kinds[a])]) for a in arcs[::-1]]

    def _at(self, node: int) -> Floats:
        return self._pool[slice(*self._runs[node])]


@inline
def _bounds(one: Floats, other: Floats) -> bool:
    for column in range(len(one)):  # noqa: SIM110
        if one[column] > other[column] + 1e-9:
            return False
    return True


@kernel
def _onward(
    start: int, end: int, targets: Integers, marks: Floats, left: Floats, pool: Floats, runs: Integers
) -> list[int]:
    """The arcs after which the rest of a minimal profile can still be had."""
    arcs, rest = [start][:0], np.empty(len(left))
    for arc in range(start, end):
        for column in range(len(left)):
            rest[column] = left[column] - marks[arc, column]
        for row in range(runs[targets[arc], 0], runs[targets[arc], 1]):
            if _bounds(pool[row], rest):
                arcs.append(arc)
                break
    return arcs


@inner
def _admit(front: Floats, n: int) -> int:
    """Let row `n` join the `n` before it, if none bounds it. Gives their new number, or −1 if it stays out."""
    for row in range(n):
        if _bounds(front[row], front[n]):
            for column in range(front.shape[1] if row else 0):  # one that bounds once often does so again
                front[row, column], front[row // 2, column] = front[row // 2, column], front[row, column]
            return -1
    kept = 0
    for row in range(n + 1):
        if row == n or not _bounds(front[n], front[row]):
            for column in range(front.shape[1] if kept < row else 0):
                front[kept, column] = front[row, column]
            kept += 1
    return kept


@kernel
def _front(first: Integers, targets: Integers, marks: Floats, blocks: Integers) -> tuple[Floats, Integers]:
    """The minimal profiles from each node to the end, as runs of rows in a pool; no runs past the budget."""
    nodes, columns = len(blocks), marks.shape[1]
    pool, front = np.zeros((64, columns)), np.empty((MOST_PROFILES + 1, columns))
    runs, changed, visited = np.zeros((nodes, 2), np.int64), np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    runs[-1, 1] = used = clock = 1
    end = nodes - 1
    while end:
        again = True
        while again:
            again = False
            for node in range(end - 1, blocks[end - 1] - 1, -1):
                n, grown, since = runs[node, 1] - runs[node, 0], False, visited[node]
                for row in range(n):
                    for column in range(columns):
                        front[row, column] = pool[runs[node, 0] + row, column]
                visited[node] = clock = clock + 1
                for arc in range(first[node], first[node + 1]):
                    target = targets[arc]
                    for row in range(runs[target, 0], runs[target, 1] if changed[target] >= since else 0):
                        for column in range(columns):
                            front[n, column] = marks[arc, column] + pool[row, column]
                        admitted = _admit(front, n)
                        if admitted == MOST_PROFILES:
                            return pool, runs[:0]
                        if admitted >= 0:
                            n, grown = admitted, True
                if grown:
                    if used + n > len(pool):
                        pool = np.concatenate((pool, np.empty((used + n, columns))))
                    for row in range(n):
                        for column in range(columns):
                            pool[used + row, column] = front[row, column]
                    runs[node, 0], runs[node, 1], changed[node] = used, used + n, clock
                    used, again = used + n, blocks[end - 1] < end - 1
        end = blocks[end - 1]
    return pool, runs


def contends(lattices: Lattices, which: Integers, profiles: Sparse, runs: Integers) -> Integers:
    """Whether some ranking lets each profile do as well as any candidate of its lattice.

    Once one of a run does, so the rest are said to.
    """
    verdicts, own = np.zeros(len(which), np.int64), np.zeros((2, lattices.marks.shape[1]))
    work = Work.of(lattices, sums=False)
    _contends(
        lattices.graphs, Sparse.of(lattices.marks), Columns.of(lattices), which, profiles, runs, own, work, verdicts
    )
    return verdicts


@lean
def _contends(
    g: Graphs,
    marks: Sparse,
    columns: Columns,
    which: Integers,
    profiles: Sparse,
    runs: Integers,
    own: Floats,
    w: Work,
    verdicts: Integers,
) -> None:
    """Constraint demotion on the lattice itself: rank next any constraint on which the profile is among the best."""
    profile, ranked = own[0], own[1]
    for case in range(len(which)):
        if case and runs[case] == runs[case - 1] and verdicts[case - 1]:
            verdicts[case] = 1
            continue
        lattice, entries = which[case], range(profiles.first[case], profiles.first[case + 1])
        constraints = columns.constraints[columns.first[lattice] : columns.first[lattice + 1]]
        for entry in entries:
            profile[profiles.columns[entry]] = profiles.counts[entry]
        for constraint in constraints:
            ranked[constraint] = w.weights[constraint] = 0
        n, left, progress = begin(g, lattice, w), len(constraints), True
        while left and progress:
            progress = False
            for constraint in constraints:
                if not ranked[constraint]:
                    w.weights[constraint] = 1
                    price(g, marks, n, w)
                    relax(g, lattice, n, w)
                    w.weights[constraint] = 0
                    if profile[constraint] <= w.distances[0] + 1e-9:
                        n, ranked[constraint], left, progress = tighten(g, lattice, n, w), 1, left - 1, True
        verdicts[case] = left == 0
        for entry in entries:
            profile[profiles.columns[entry]] = 0
