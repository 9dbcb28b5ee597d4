"""The loops over one lattice: its cheapest paths, the sum over its paths, and a path drawn at random."""

import math
from typing import NamedTuple

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.kernel import inner
from grammarlang.engine.lattices import Graphs, Lattices, Sparse

TIE = 1e-13  # costs this close, relative to their size, differ only by rounding


class Work(NamedTuple):
    """Room to work in. The loops look only at the first so many of `arcs`, which stay sorted by source."""

    arcs: Integers
    factors: Floats  # beside `arcs`
    weights: Floats  # by constraint
    costs: Floats  # by kind of arc
    priced: Integers  # by kind, the call of `price` that set its cost; last, the number of calls
    distances: Floats  # by node, the least cost to the end
    suffixes: Floats
    prefixes: Floats
    matrix: Floats  # the equations of one block

    @classmethod
    def of(cls, lattices: Lattices, sums: bool) -> "Work":
        g, kinds = lattices.graphs, len(lattices.labels)
        arcs, nodes = int(lattices.sizes.max(initial=0)), int(np.diff(g.first_node).max(initial=0))
        block = largest_block(lattices) if sums else 1
        by_arc, by_kind = (np.empty(arcs, np.int64), np.empty(arcs)), (np.zeros(kinds), np.zeros(kinds + 1, np.int64))
        by_node = np.empty(nodes), np.empty(nodes), np.empty(nodes)
        return cls(*by_arc, np.zeros(lattices.marks.shape[1]), *by_kind, *by_node, np.empty((block, block)))


def largest_block(lattices: Lattices) -> int:
    g = lattices.graphs
    if not g.cyclic.any():
        return 1
    places = np.arange(len(g.blocks)) - np.repeat(g.first_node[:-1], np.diff(g.first_node))
    return int((places - g.blocks).max()) + 1


@inner
def begin(g: Graphs, lattice: int, w: Work) -> int:
    """Take up all the arcs of a lattice, and give their number."""
    n = g.first_arc[lattice + 1] - g.first_arc[lattice]
    for i in range(n):
        w.arcs[i] = g.first_arc[lattice] + i
    return n


@inner
def price(g: Graphs, marks: Sparse, n: int, w: Work) -> bool:
    """Set the arcs' costs from the weights, and say whether any costs anything."""
    w.priced[-1] += 1
    call, costly = w.priced[-1], False
    for i in range(n):
        kind = g.kinds[w.arcs[i]]
        if w.priced[kind] != call:
            cost = 0.0
            for entry in range(marks.first[kind], marks.first[kind + 1]):
                cost += w.weights[marks.columns[entry]] * marks.counts[entry]
            w.costs[kind], w.priced[kind] = cost, call
            costly |= cost != 0
    return costly


@inner
def relax(g: Graphs, lattice: int, n: int, w: Work) -> bool:
    """Find the distances; False if a cycle pays."""
    nodes = g.first_node[lattice + 1] - g.first_node[lattice]
    for i in range(n):
        w.distances[g.sources[w.arcs[i]]] = np.inf
    w.distances[nodes - 1] = 0
    blocks, end = g.blocks[g.first_node[lattice] :], n
    while end:
        block, start, loops = blocks[g.sources[w.arcs[end - 1]]], end, False
        while start and g.sources[w.arcs[start - 1]] >= block:
            start -= 1
            loops |= g.targets[w.arcs[start]] <= g.sources[w.arcs[start]]
        changed, rounds = True, 0
        while changed:
            changed, rounds = False, rounds + 1
            if rounds > end - start + 2:
                return False
            for i in range(end - 1, start - 1, -1):
                arc = w.arcs[i]
                distance = w.costs[g.kinds[arc]] + w.distances[g.targets[arc]]
                if distance < w.distances[g.sources[arc]]:
                    w.distances[g.sources[arc]], changed = distance, loops
        end = start
    return True


@inner
def tighten(g: Graphs, lattice: int, n: int, w: Work) -> int:
    """After `relax`, keep only the arcs of the cheapest paths, and give their number."""
    reached, kept = w.prefixes, 0
    for i in range(n):
        arc = w.arcs[i]
        cost, onward = w.costs[g.kinds[arc]], w.distances[g.targets[arc]]
        if cost + onward - w.distances[g.sources[arc]] <= TIE * (abs(cost) + abs(onward)):
            w.arcs[kept], reached[g.sources[arc]], reached[g.targets[arc]] = arc, 0, 0
            kept += 1
    reached[0], again = 1, True
    while again:
        again = False
        for i in range(kept):
            source, target = g.sources[w.arcs[i]], g.targets[w.arcs[i]]
            if reached[source] and not reached[target]:
                reached[target], again = 1, again or target < source
    n = 0
    for i in range(kept):
        if reached[g.sources[w.arcs[i]]]:
            w.arcs[n] = w.arcs[i]
            n += 1
    return n


@inner
def branches(g: Graphs, n: int, w: Work) -> bool:
    for i in range(1, n):  # noqa: SIM110
        if g.sources[w.arcs[i]] == g.sources[w.arcs[i - 1]]:
            return True
    return False


@inner
def count(g: Graphs, lattice: int, n: int, w: Work) -> None:
    """Make the suffixes the numbers of paths to the end, over arcs that form no cycle."""
    for i in range(n):
        w.suffixes[g.sources[w.arcs[i]]], w.factors[i] = 0, 1
    w.suffixes[g.first_node[lattice + 1] - g.first_node[lattice] - 1] = 1
    for _ in range(n if g.cyclic[lattice] else 1):
        changed, total = False, 0.0
        for i in range(n - 1, -1, -1):
            source = g.sources[w.arcs[i]]
            total += w.suffixes[g.targets[w.arcs[i]]]
            if i == 0 or g.sources[w.arcs[i - 1]] != source:
                changed |= total != w.suffixes[source]
                w.suffixes[source], total = total, 0.0
        if not changed:
            break


@inner
def _solve(g: Graphs, start: int, end: int, block: int, sums: Floats, forward: bool, w: Work) -> bool:
    """Add to the sums of a block, whose arcs are `start` to `end`, all the ways round its cycles.

    That solves (I − A) x = b. The series converges just if elimination meets only positive pivots.
    """
    size, matrix = g.sources[w.arcs[end - 1]] + 1 - block, w.matrix
    for row in range(size):
        for column in range(size):
            matrix[row, column] = row == column
    for i in range(start, end):
        source, target = g.sources[w.arcs[i]] - block, g.targets[w.arcs[i]] - block
        if target < size:
            matrix[target if forward else source, source if forward else target] -= w.factors[i]
    for pivot in range(size):
        if not matrix[pivot, pivot] > 1e-12:
            return False
        for row in range(pivot + 1, size):
            if matrix[row, pivot] != 0:
                ratio = matrix[row, pivot] / matrix[pivot, pivot]
                sums[block + row] -= ratio * sums[block + pivot]
                for column in range(pivot + 1, size):
                    matrix[row, column] -= ratio * matrix[pivot, column]
    for row in range(size - 1, -1, -1):
        for column in range(row + 1, size):
            sums[block + row] -= matrix[row, column] * sums[block + column]
        sums[block + row] /= matrix[row, row]
    return True


@inner
def total(g: Graphs, lattice: int, n: int, w: Work) -> float:
    """The log of Σ exp(−cost) over all paths, or infinity if that diverges. Sets the factors and suffixes.

    Costs are taken relative to the cheapest way on from each node, so no weight is too large.
    """
    if not relax(g, lattice, n, w):
        return np.inf
    for i in range(n):
        arc = w.arcs[i]
        excess = w.costs[g.kinds[arc]] + w.distances[g.targets[arc]] - w.distances[g.sources[arc]]
        w.factors[i], w.suffixes[g.sources[arc]] = math.exp(-excess) if excess < 700 else 0.0, 0
    w.suffixes[g.first_node[lattice + 1] - g.first_node[lattice] - 1] = 1
    blocks, end = g.blocks[g.first_node[lattice] :], n
    while end:
        last = g.sources[w.arcs[end - 1]]
        block, start, loops = blocks[last], end, False
        while start and g.sources[w.arcs[start - 1]] >= block:
            start -= 1
            source, target = g.sources[w.arcs[start]], g.targets[w.arcs[start]]
            if target > last:
                w.suffixes[source] += w.factors[start] * w.suffixes[target]
            else:
                loops = True
        if loops and not _solve(g, start, end, block, w.suffixes, False, w):
            return np.inf
        end = start
    return math.log(w.suffixes[0]) - w.distances[0]


@inner
def add_flow(g: Graphs, lattice: int, n: int, amount: float, flow: Floats, w: Work) -> None:
    """After `total`, add to each kind's flow how often `amount` random paths take it."""
    for node in range(g.first_node[lattice + 1] - g.first_node[lattice]):
        w.prefixes[node] = 0
    w.prefixes[0] = amount / w.suffixes[0]
    blocks, start = g.blocks[g.first_node[lattice] :], 0
    while start < n:
        block, end, loops = g.sources[w.arcs[start]], start, False
        while end < n and blocks[g.sources[w.arcs[end]]] == block:
            loops |= blocks[g.targets[w.arcs[end]]] == block
            end += 1
        if loops:
            _solve(g, start, end, block, w.prefixes, True, w)
        for i in range(start, end):
            arc = w.arcs[i]
            passing = w.prefixes[g.sources[arc]] * w.factors[i]
            flow[g.kinds[arc]] += passing * w.suffixes[g.targets[arc]]
            if blocks[g.targets[arc]] != block:
                w.prefixes[g.targets[arc]] += passing
        start = end


@inner
def draw(g: Graphs, n: int, w: Work, steps: Integers, random: np.random.Generator) -> int:
    """After `count` or `total`, write the kinds of a random path into `steps`, and give its length."""
    node, length = 0, 0
    while length < len(steps):
        i, high = 0, n
        while i < high:
            middle = (i + high) // 2
            if g.sources[w.arcs[middle]] < node:
                i = middle + 1
            else:
                high = middle
        if i == n:
            break
        left = random.random() * w.suffixes[node]
        while i + 1 < n and g.sources[w.arcs[i + 1]] == node:
            left -= w.factors[i] * w.suffixes[g.targets[w.arcs[i]]]
            if left < 0:
                break
            i += 1
        steps[length], node = g.kinds[w.arcs[i]], g.targets[w.arcs[i]]
        length += 1
    return length
