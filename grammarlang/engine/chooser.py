"""One noisy evaluation: the candidate that a grammar picks from a lattice, in whichever layout is faster."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grammarlang.engine import exact
from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.exact import Columns
from grammarlang.engine.kernel import inline, inner, lean
from grammarlang.engine.lattices import Graphs, Lattices, Sparse, offsets
from grammarlang.engine.paths import Work, count, draw
from grammarlang.engine.theories import Comparison, best_ranked, best_weighted, distribute, excess, optimize, weigh

SLOTS = 3  # paths that can be held at once: a parse, and a winner in each direction
LONGEST_PATH = 20_000
SPARE = 500  # a dense tableau may have this many more candidates than its lattice has arcs

# The columns of a grammar's state, which has a row for each constraint.
VALUE, DRAWN, DRAW, PLASTICITY = range(4)
# The columns of `Layout.lattices` and `Layout.candidates`.
CANDIDATE, CANDIDATES, COLUMN, COLUMNS, CELL = range(5)
START, END = range(2)


class Layout(NamedTuple):
    """Lattices with few candidates as dense tableaux, of only the constraints that tell those apart.

    A candidate is a run of `steps`, and a print that is equal for equal violations. The last candidates
    are slots for paths drawn from the other lattices, whose number of candidates is given as 0.
    """

    lattices: Integers
    candidates: Integers
    prints: Integers
    steps: Integers
    constraints: Integers
    cells: Floats
    values: Floats  # room for one lattice's
    alive: Integers


class Source(NamedTuple):
    """All that is needed to walk a lattice that is not dense."""

    graphs: Graphs
    marks: Sparse
    looping: Integers  # beside `Layout.constraints`
    prints: Integers  # by kind of arc; a path's is their sum
    work: Work


def lay_out(lattices: Lattices, sums: bool, dense: Sequence[int] = ()) -> tuple[Layout, Source]:
    """The lattices `dense`, which have no cycles, become tableaux whatever their size."""
    columns = Columns.of(lattices)
    counts, widths = exact.sizes(lattices), np.diff(columns.first)
    small = (counts <= lattices.sizes + SPARE) & (np.minimum(counts, 1e9) * widths <= 40 * lattices.sizes + 4 * SPARE)
    small[list(dense)] = True
    sizes = np.where(small, counts, 0).astype(np.int64)
    paths, marks = exact.paths(lattices, sizes), Sparse.of(lattices.marks)
    table = np.column_stack([paths.first[:-1], sizes, columns.first[:-1], widths, offsets(sizes * widths)[:-1]])
    cells, constraints = np.zeros(int(sizes @ widths), np.float64), np.append(columns.constraints, np.int32(0))
    _fill(table, Sparse.of(paths.marks(lattices)), constraints, cells, np.empty(lattices.marks.shape[1], np.int64))

    salts = np.random.default_rng(0).integers(2**63, size=lattices.marks.shape[1]) | 1
    sums_so_far = np.append(0, np.cumsum(salts[marks.columns] * np.rint(marks.counts * 1e6).astype(np.int64)))
    prints = np.diff(sums_so_far[marks.first])  # integers wrap round, which a print does not mind
    path_prints = np.diff(np.append(0, np.cumsum(prints[paths.steps]))[paths.starts])
    slots = len(paths.steps) + LONGEST_PATH * np.arange(SLOTS)
    candidates = np.column_stack([np.append(paths.starts[:-1], slots), np.append(paths.starts[1:], slots)])
    steps = np.append(paths.steps, np.zeros(SLOTS * LONGEST_PATH, np.int32))
    room = np.empty(max(widths.max(initial=0), 1)), np.empty(sizes.max(initial=0) + 1, np.int64)
    cells = _shared(table, cells)
    layout = Layout(table.astype(np.int32), candidates, np.append(path_prints, slots), steps, constraints, cells, *room)
    return layout, Source(lattices.graphs, marks, columns.looping, prints, Work.of(lattices, sums))


def _shared(table: Integers, cells: Floats) -> Floats:
    """Tableaux with the same stars share them, which keeps a large lexicon in the processor's cache."""
    starts: dict[bytes, int] = {}
    places, size = [], 0
    for _, candidates, _, columns, cell in table.tolist():
        places.append(starts.setdefault(cells[cell : cell + candidates * columns].tobytes(), size))
        size = max(size, places[-1] + candidates * columns)
    table[:, CELL] = places
    return np.frombuffer(b"".join(starts)).copy()


def state_of(values: Floats, plasticities: Floats | float = 0.0) -> Floats:
    state = np.zeros((len(values), 4))
    state[:, VALUE], state[:, PLASTICITY] = values, plasticities
    return state


@lean
def _fill(table: Integers, marks: Sparse, constraints: Integers, cells: Floats, places: Integers) -> None:
    for first, candidates, column, columns, cell in table:
        own = cells[cell:]
        for i in range(columns):
            places[constraints[column + i]] = i
        for candidate in range(candidates):
            for entry in range(marks.first[first + candidate], marks.first[first + candidate + 1]):
                own[places[marks.columns[entry]] * candidates + candidate] = marks.counts[entry]
    for row in table:
        candidates, own, kept = row[CANDIDATES], cells[row[CELL] :], 0
        for i in range(row[COLUMNS] if candidates else 0):
            varies = False
            for candidate in range(candidates):
                varies |= own[i * candidates + candidate] != own[i * candidates]
                own[kept * candidates + candidate] = own[i * candidates + candidate]
            constraints[row[COLUMN] + kept] = constraints[row[COLUMN] + i]
            kept += varies
        if candidates:
            row[COLUMNS] = kept


@inline
def drawn(state: Floats, constraint: int, number: float, noise: float, random: np.random.Generator) -> float:
    """A constraint's value in the draw of this number. Noise is drawn only for those that are asked about."""
    if state[constraint, DRAW] != number:
        state[constraint, DRAW] = number
        state[constraint, DRAWN] = state[constraint, VALUE] + (noise * random.standard_normal() if noise else 0.0)
    return state[constraint, DRAWN]


@inner
def _walk(
    layout: Layout, source: Source, lattice: int, ranked: bool, sampled: bool, slot: int, random: np.random.Generator
) -> int:
    g, w, start = source.graphs, source.work, layout.lattices[lattice, COLUMN]
    end = start + layout.lattices[lattice, COLUMNS]
    columns, looping = layout.constraints[start:end], source.looping[start:end]
    if sampled:
        n = distribute(g, source.marks, lattice, columns, looping, layout.values, w)
    else:
        n = optimize(g, source.marks, lattice, ranked, columns, looping, layout.values, w)
        count(g, lattice, n, w)
    candidate = len(layout.candidates) - 1 - slot
    start = layout.candidates[candidate, START]
    end = start + draw(g, n, w, layout.steps[start : start + LONGEST_PATH], random)
    layout.candidates[candidate, END], layout.prints[candidate] = end, 0
    for kind in layout.steps[start:end]:
        layout.prints[candidate] += source.prints[kind]
    return candidate


@inner
def _pick(cells: Floats, candidates: int, columns: int, weights: Floats, best: int, random: np.random.Generator) -> int:
    """A candidate with its MaxEnt probability, in one pass."""
    total, chosen = 0.0, best
    for candidate in range(candidates):
        more = excess(cells, candidates, columns, weights, candidate, best)
        if more < 40:
            mass = math.exp(-more)
            total += mass
            chosen = candidate if random.random() * total < mass else chosen
    return chosen


@inline
def choose(
    layout: Layout, source: Source, lattice: int, theory: Comparison, sampled: bool, state: Floats, number: float,
    noise: float, slot: int, random: np.random.Generator,
) -> int:  # fmt: skip
    """An optimal candidate, ties being equally likely; or, if `sampled`, one drawn by its probability."""
    row, values, alive = layout.lattices[lattice], layout.values, layout.alive
    candidates, columns = row[CANDIDATES], row[COLUMNS]
    if candidates == 1:
        return row[CANDIDATE]
    for i in range(columns):
        values[i] = drawn(state, layout.constraints[row[COLUMN] + i], number, noise, random)
    if not theory.ranked:
        weigh(theory, values, columns)
    if candidates == 0:
        return _walk(layout, source, lattice, theory.ranked, sampled, slot, random)
    cells = layout.cells[row[CELL] :]
    if theory.ranked:
        n = best_ranked(cells, candidates, columns, values, alive)
    else:
        n = best_weighted(cells, candidates, columns, values, alive)
    if sampled:
        return row[CANDIDATE] + _pick(cells, candidates, columns, values, alive[0], random)
    return row[CANDIDATE] + alive[int(random.random() * n) if n > 1 else 0]


@lean
def simulate(
    layout: Layout, source: Source, lattice: int, theory: Comparison, state: Floats, noise: float, draws: int,
    tally: Integers, walked: Integers, random: np.random.Generator,
) -> tuple[int, int]:  # fmt: skip
    """Evaluate a lattice again and again: count the dense winners in `tally`, and write others into `walked`.

    There each path ends with −1. Stops early when it is full, and gives the draws made and the room used.
    """
    used = 0
    for constraint in layout.constraints[layout.lattices[lattice, COLUMN] :][: layout.lattices[lattice, COLUMNS]]:
        state[constraint, DRAW] = -1
    for number in range(draws):
        if used + LONGEST_PATH >= len(walked):
            return number, used
        winner = choose(layout, source, lattice, theory, theory.probabilistic, state, float(number), noise, 0, random)
        if layout.lattices[lattice, CANDIDATES]:
            tally[winner - layout.lattices[lattice, CANDIDATE]] += 1
            continue
        for kind in layout.steps[layout.candidates[winner, START] : layout.candidates[winner, END]]:
            walked[used] = kind
            used += 1
        walked[used] = -1
        used += 1
    return draws, used
