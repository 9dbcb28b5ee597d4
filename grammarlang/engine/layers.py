"""The marks of a lattice's arcs, kept once for all the states that share them."""

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.kernel import kernel


class Layer:
    """The marks of some constraints. States that they all mark alike are of one kind.

    A lattice with tiers has many states, but the constraints of one tier sort them into few kinds. Each `add`
    is recorded as steps (constraint, row of marks, old kind, new kind), and costs come from replaying those.
    """

    def __init__(self, states: int, moves: int) -> None:
        self.kinds: Integers = np.zeros(states, np.int64)
        self._size = 1
        self._rows = np.zeros((0, moves))
        self._steps = np.zeros((0, 4), np.uint32)

    def add(self, constraint: int, marks: Integers, states: Integers) -> None:
        """`states` gives the row of `marks` for each state of the lattice."""
        marked = np.flatnonzero(marks.any(axis=1))
        rows = {bytes(marks[0].nbytes): 0}
        row_of = np.zeros(len(marks), np.int64)
        row_of[marked] = [rows.setdefault(row.tobytes(), len(rows)) for row in marks[marked]]
        pairs, pair_at = np.unique(self.kinds * len(rows) + row_of[states], return_inverse=True)
        old, row = np.divmod(pairs, len(rows))
        split = np.diff(old, prepend=-1) == 0  # the first part of a kind keeps its number
        new = np.where(split, self._size + split.cumsum() - 1, old)
        steps = np.column_stack([np.full(len(old), constraint), len(self._rows) + row, old, new])[row > 0]
        # In reverse, so that a kind is copied before it is changed.
        self._steps = np.concatenate([self._steps, steps[::-1].astype(np.uint32)])
        self._rows = np.concatenate([self._rows, np.frombuffer(b"".join(rows), marks.dtype).reshape(len(rows), -1)])
        self.kinds, self._size = new[pair_at], self._size + int(split.sum())

    def costs(self, weights: Floats) -> Floats:
        """(kind, move) → the weighted marks."""
        costs = np.zeros((self._size, self._rows.shape[1]))
        _spread(costs, weights, self._rows, self._steps)
        return costs

    def count(self, flow: Floats, counts: Floats) -> None:
        """Add to each constraint's count the flow over the arcs that it marks."""
        _gather(counts, flow, self.kinds, np.zeros((self._size, flow.shape[1])), self._rows, self._steps)


@kernel
def _spread(costs: Floats, weights: Floats, rows: Floats, steps: Integers) -> None:
    for step in range(len(steps)):
        weight, row, old, new = weights[steps[step, 0]], steps[step, 1], steps[step, 2], steps[step, 3]
        for move in range(rows.shape[1] if old != new else 0):
            costs[new, move] = costs[old, move]
        for move in range(rows.shape[1]):
            costs[new, move] += weight * rows[row, move]


@kernel
def _gather(counts: Floats, flow: Floats, kinds: Integers, passing: Floats, rows: Floats, steps: Integers) -> None:
    for state in range(len(kinds)):
        kind = kinds[state]
        for move in range(rows.shape[1]):
            passing[kind, move] += flow[state, move]
    for step in range(len(steps) - 1, -1, -1):
        total, row, old, new = 0.0, steps[step, 1], steps[step, 2], steps[step, 3]
        for move in range(rows.shape[1]):
            total += passing[new, move] * rows[row, move]
        counts[steps[step, 0]] += total
        for move in range(rows.shape[1] if old != new else 0):
            passing[old, move] += passing[new, move]
