"""Whole lattices under fixed values: their optimal candidates, their sums, and their paths listed."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.kernel import inline, kernel, lean
from grammarlang.engine.lattices import Graphs, Lattices, Sparse, offsets
from grammarlang.engine.paths import Work, add_flow, begin, count, total
from grammarlang.engine.theories import Comparison, optimize, weigh


class Columns(NamedTuple):
    """The constraints that mark each lattice, from `first[lattice]`, and whether they mark a cycle of it."""

    first: Integers
    constraints: Integers
    looping: Integers

    @classmethod
    def of(cls, lattices: Lattices) -> "Columns":
        first = offsets(np.zeros(len(lattices), np.int64))
        marks = Sparse.of(lattices.marks)
        for _ in range(2):  # once to count them
            kinds, places = np.full(len(lattices.labels), -1), np.full(lattices.marks.shape[1], -1)
            found = np.zeros((2, first[-1]), np.int32)
            _columns(lattices.graphs, marks, kinds, places, first, found)
        return cls(first, found[0], found[1])


@lean
def _columns(g: Graphs, marks: Sparse, kinds: Integers, places: Integers, first: Integers, found: Integers) -> None:
    n = 0
    for lattice in range(len(g.cyclic)):
        blocks = g.blocks[g.first_node[lattice] :]
        for arc in range(g.first_arc[lattice], g.first_arc[lattice + 1]):
            kind, loops = g.kinds[arc], blocks[g.sources[arc]] == blocks[g.targets[arc]]
            if kinds[kind] < 2 * lattice + loops:
                kinds[kind] = 2 * lattice + loops
                for constraint in marks.columns[marks.first[kind] : marks.first[kind + 1]]:
                    if places[constraint] < first[lattice]:
                        places[constraint] = n
                        n += 1
                    if found.shape[1]:
                        found[0, places[constraint]] = constraint
                        found[1, places[constraint]] |= loops
        first[lattice + 1] = n


@dataclass(frozen=True)
class Paths:
    """Lattice i has the paths from `first[i]`, and path p the kinds of arc `steps[starts[p] : starts[p + 1]]`."""

    first: Integers
    starts: Integers
    steps: Integers

    def marks(self, lattices: Lattices) -> csr_array:
        shape = len(self.starts) - 1, len(lattices.labels)
        return csr_array((np.ones(len(self.steps)), self.steps, self.starts), shape) @ lattices.marks


class Evaluator:
    """Lattices made ready to be judged under many sets of values."""

    def __init__(self, lattices: Lattices, sums: bool = False) -> None:
        self.lattices, self._marks, self._work = lattices, Sparse.of(lattices.marks), Work.of(lattices, sums)

    @cached_property
    def columns(self) -> Columns:
        return Columns.of(self.lattices)

    @cached_property
    def _matrices(self) -> tuple[Any, Any]:
        """The marks and their transpose, as plain arrays where few cells are empty."""
        marks = self.lattices.marks
        if marks.nnz * 8 > marks.shape[0] * marks.shape[1]:
            return (full := marks.toarray(order="F")), full.T
        return marks, marks.T

    def optimal(self, theory: Comparison, values: Floats, wanted: NDArray[np.bool_] | None = None) -> Lattices:
        """The optimal candidates of the wanted lattices. They have no cycles, though arcs may lead backwards."""
        g, wanted = self.lattices.graphs, np.ones(len(self.lattices), bool) if wanted is None else wanted
        first, arcs = np.zeros_like(g.first_arc), np.empty(len(g.kinds), np.int64)
        _optimal(g, self._marks, self.columns, wanted, theory, values, np.empty(len(values)), self._work, first, arcs)
        arcs = arcs[: first[-1]]
        kept = g._replace(first_arc=first, sources=g.sources[arcs], targets=g.targets[arcs], kinds=g.kinds[arcs])
        return replace(self.lattices, graphs=kept)

    def log_sums(self, weights: Floats, amounts: Floats | None = None) -> tuple[Floats, Floats]:
        """Each lattice's log of Σ exp(−cost), infinite if it diverges; and the marks of `amounts` paths from each."""
        by_kind, by_constraint = self._matrices
        self._work.costs[:] = by_kind @ weights
        logs, flow = np.empty(len(self.lattices)), np.zeros(len(self.lattices.labels))
        _sums(self.lattices.graphs, np.zeros(len(logs)) if amounts is None else amounts, self._work, logs, flow)
        return logs, by_constraint @ flow


def counts(lattices: Lattices) -> Floats:
    """The number of candidates in each lattice, of which none may have a cycle."""
    numbers = np.zeros(len(lattices))
    _counts(lattices.graphs, Work.of(lattices, sums=False), numbers)
    return numbers


def sizes(lattices: Lattices) -> Floats:
    """The same, or infinity for a lattice with a cycle."""
    numbers, acyclic = np.full(len(lattices), np.inf), np.flatnonzero(~lattices.graphs.cyclic)
    numbers[acyclic] = counts(lattices.chosen(acyclic))
    return numbers


def paths(lattices: Lattices, most: Integers) -> Paths:
    """Up to `most[i]` candidates of each lattice i; where that is not 0, the lattice may have no cycle."""
    return Paths(*_paths(lattices.graphs, most.astype(np.int64)))


@lean
def _optimal(
    g: Graphs, marks: Sparse, columns: Columns, wanted: NDArray[np.bool_], theory: Comparison, values: Floats,
    own: Floats, w: Work, first: Integers, arcs: Integers,
) -> None:  # fmt: skip
    for lattice in range(len(g.cyclic)):
        start, end = columns.first[lattice], columns.first[lattice + 1]
        first[lattice + 1] = first[lattice]
        if not wanted[lattice]:
            continue
        for i in range(end - start):
            own[i] = values[columns.constraints[start + i]]
        weigh(theory, own, end - start)
        n = optimize(
            g, marks, lattice, theory.ranked, columns.constraints[start:end], columns.looping[start:end], own, w
        )
        for i in range(n):
            arcs[first[lattice] + i] = w.arcs[i]
        first[lattice + 1] += n


@inline
def _sum_side_by_side(kinds: Integers, amount: float, costs: Floats, factors: Floats, flow: Floats) -> float:
    """The same for a typed tableau, whose every arc is a candidate."""
    least, mass = np.inf, 0.0
    for kind in kinds:
        least = costs[kind] if costs[kind] < least else least
    for i, kind in enumerate(kinds):
        factors[i] = math.exp(least - costs[kind]) if costs[kind] - least < 50 else 0.0
        mass += factors[i]
    for i, kind in enumerate(kinds):
        flow[kind] += factors[i] * (amount / mass)
    return math.log(mass) - least


@lean
def _sums(g: Graphs, amounts: Floats, w: Work, logs: Floats, flow: Floats) -> None:
    for lattice in range(len(g.cyclic)):
        if g.first_node[lattice + 1] - g.first_node[lattice] == 2:
            kinds = g.kinds[g.first_arc[lattice] : g.first_arc[lattice + 1]]
            logs[lattice] = _sum_side_by_side(kinds, amounts[lattice], w.costs, w.factors, flow)
            continue
        n = begin(g, lattice, w)
        logs[lattice] = total(g, lattice, n, w) if n else -np.inf
        if amounts[lattice] and abs(logs[lattice]) < np.inf:
            add_flow(g, lattice, n, amounts[lattice], flow, w)


@lean
def _counts(g: Graphs, w: Work, numbers: Floats) -> None:
    for lattice in range(len(g.cyclic)):
        n = begin(g, lattice, w)
        if n:
            count(g, lattice, n, w)
            numbers[lattice] = w.suffixes[0]


@kernel
def _paths(g: Graphs, most: Integers) -> tuple[Integers, Integers, Integers]:
    first, starts, steps = np.zeros(len(most) + 1, np.int64), [0], [np.int32(n) for n in range(0)]
    for lattice in range(len(most)):
        begins, ends = g.first_arc[lattice], g.first_arc[lattice + 1]
        sources, trail = g.sources[begins:ends], [begins] if ends > begins and most[lattice] else [begins][:0]
        while trail and len(starts) - 1 - first[lattice] < most[lattice]:
            onward = begins + np.searchsorted(sources, g.targets[trail[-1]])
            if onward < ends:
                trail.append(onward)
                continue
            for arc in trail:
                steps.append(g.kinds[arc])
            starts.append(len(steps))
            while trail and (trail[-1] + 1 == ends or g.sources[trail[-1] + 1] != g.sources[trail[-1]]):
                trail.pop()
            if trail:
                trail[-1] += 1
        first[lattice + 1] = len(starts) - 1
    return first, np.array(starts), np.array(steps)
