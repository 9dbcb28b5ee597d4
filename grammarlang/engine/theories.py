"""Each theory's way of comparing candidates, on a lattice and on a dense tableau."""

import math
from typing import NamedTuple

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.kernel import inline, inner
from grammarlang.engine.lattices import Graphs, Sparse
from grammarlang.engine.paths import TIE, Work, begin, branches, price, relax, tighten, total
from grammarlang.phonology.theories import Theory

LEAST_ON_CYCLE = 1e-6  # so that an edit which can repeat without end never pays


class Comparison(NamedTuple):
    """A theory as compiled code takes it."""

    ranked: bool
    probabilistic: bool
    exponential: bool
    least: float

    @classmethod
    def of(cls, theory: Theory) -> "Comparison":
        return cls(theory.ranked, theory.probabilistic, theory.exponential, float(theory.least))


@inline
def weigh(theory: Comparison, values: Floats, columns: int) -> None:
    """Turn the first so many values into weights."""
    shift = 0.0
    if theory.exponential and not theory.probabilistic:
        # Only ratios matter here, so the largest weight can be put where none overflows.
        shift = -np.inf
        for column in range(columns):
            shift = max(shift, values[column] - 300)
    for column in range(columns):
        value = values[column]
        values[column] = math.exp(min(value - shift, 600)) if theory.exponential else max(value, theory.least)


@inner
def _highest(values: Floats, columns: int) -> float:
    top = -np.inf
    for column in range(columns):
        top = values[column] if values[column] > top else top
    return top


@inner
def optimize(
    g: Graphs, marks: Sparse, lattice: int, ranked: bool, columns: Integers, looping: Integers, values: Floats, w: Work
) -> int:
    """Leave in `w` the arcs of the optimal candidates, and give their number. `values` are used up.

    `columns` are the lattice's constraints; beside them stand their ranking values or weights, and whether
    they mark a cycle. Constraints that are ranked alike pool their marks.
    """
    n = begin(g, lattice, w)
    while branches(g, n, w):
        top = _highest(values, len(columns))
        if top == -np.inf:
            break
        for i in range(len(columns)):
            if ranked:
                w.weights[columns[i]] = values[i] == top
            else:
                w.weights[columns[i]] = max(values[i], LEAST_ON_CYCLE, 1e3 * TIE * top) if looping[i] else values[i]
            if not ranked or values[i] == top:
                values[i] = -np.inf
        if price(g, marks, n, w):
            relax(g, lattice, n, w)
            n = tighten(g, lattice, n, w)
    return n


@inner
def distribute(
    g: Graphs, marks: Sparse, lattice: int, columns: Integers, looping: Integers, weights: Floats, w: Work
) -> int:
    """Leave in `w` the MaxEnt distribution, raising the weights on cycles until their sum converges."""
    n, least = begin(g, lattice, w), LEAST_ON_CYCLE
    while True:
        for i in range(len(columns)):
            w.weights[columns[i]] = max(weights[i], least) if looping[i] else weights[i]
        price(g, marks, n, w)
        if total(g, lattice, n, w) < np.inf or least > 1e6:
            return n
        least = max(2 * least, 0.25)


@inline
def best_ranked(cells: Floats, candidates: int, columns: int, values: Floats, alive: Integers) -> int:
    """Leave the optimal candidates in `alive`, and give their number. `cells` holds one column after another."""
    for candidate in range(candidates):
        alive[candidate] = candidate
    n = candidates
    while n > 1:
        top, highest, tied = -np.inf, 0, False
        for column in range(columns):
            value = values[column]
            tied = value == top or (tied and value < top)
            highest, top = (column, value) if value > top else (highest, top)
        if top == -np.inf:
            break
        fewest, kept = np.inf, 0
        for i in range(n):
            candidate = alive[i]
            marks = cells[highest * candidates + candidate]
            for column in range(highest + 1, columns if tied else 0):
                marks += cells[column * candidates + candidate] * (values[column] == top)
            kept, fewest = (0, marks) if marks < fewest else (kept, fewest)
            alive[kept] = candidate
            kept += marks == fewest
        for column in range(highest, columns if tied else highest + 1):
            values[column] = -np.inf if values[column] == top else values[column]
        n = kept
    return n


@inline
def excess(cells: Floats, candidates: int, columns: int, weights: Floats, one: int, other: int) -> float:
    """How much more one candidate costs than another. Shared marks cancel first, so a tie is exactly 0."""
    more, size = 0.0, 0.0
    for column in range(columns):
        part = weights[column] * (cells[column * candidates + one] - cells[column * candidates + other])
        more, size = more + part, size + abs(part)
    return more if abs(more) > TIE * size else 0.0


@inline
def best_weighted(cells: Floats, candidates: int, columns: int, weights: Floats, alive: Integers) -> int:
    alive[0], n = 0, 1
    for candidate in range(1, candidates):
        more = excess(cells, candidates, columns, weights, candidate, alive[0])
        if more <= 0:
            n = 0 if more < 0 else n
            alive[n] = candidate
            n += 1
    return n
