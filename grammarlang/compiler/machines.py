"""Putting machines together from arcs, and from the tables of constraints."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from grammarlang.engine.arrays import Integers
from grammarlang.engine.automaton import Automaton
from grammarlang.engine.composition import Arcs, Machine
from grammarlang.engine.lattices import NOTHING
from grammarlang.engine.product import product, project

State = TypeVar("State", bound=Hashable)
Marks = tuple[tuple[int, float], ...]  # constraints by number, with their counts

GROUP_ARCS = 500_000  # constraints run as one machine until it would be larger


@dataclass(frozen=True)
class Shape:
    """How many tapes and constraints a grammar's lattices have."""

    tapes: int
    constraints: int

    def machine(self, tape: int, states: int, arcs: Integers, labels: Integers, marks: csr_array) -> Machine:
        """`arcs` has a row for each: its source, what it reads, its target and its kind."""
        sources, *rest = arcs[np.lexsort((arcs[:, 1], arcs[:, 0]))].T
        first = np.searchsorted(sources, np.arange(states + 1)).astype(np.int64)
        return Machine(tape, Arcs(first, *(np.ascontiguousarray(part, np.int32) for part in rest)), labels, marks)

    def blank(self, kinds: int) -> Integers:
        return np.full((kinds, self.tapes), NOTHING, np.int32)


def sparse(rows: Sequence[Marks], constraints: int) -> csr_array:
    entries = np.array([entry for row in rows for entry in row], np.float64).reshape(-1, 2)
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    matrix = csr_array((entries[:, 1], (owners, entries[:, 0].astype(np.int64))), (len(rows), constraints))
    matrix.eliminate_zeros()
    return matrix


class Builder:
    """A machine that reads one tape and writes on some others. States are any keys; None accepts."""

    def __init__(self, shape: Shape, reads: int, writes: Sequence[int]) -> None:
        self._shape, self._reads, self._writes = shape, reads, list(writes)
        self.states: dict[Hashable, int] = {None: 0}
        self._kinds: dict[tuple[tuple[int, ...], Marks], int] = {((NOTHING,) * len(writes), ()): 0}
        self._arcs: list[int] = []

    def arc(self, source: Hashable, read: int, target: Hashable, written: tuple[int, ...], marks: Marks = ()) -> None:
        states, kinds = self.states, self._kinds
        ends = states.setdefault(source, len(states)), states.setdefault(target, len(states))
        self._arcs += ends[0], read, ends[1], kinds.setdefault((written, marks), len(kinds))

    def machine(self) -> Machine:
        labels = self._shape.blank(len(self._kinds))
        labels[:, self._writes] = [written for written, _ in self._kinds]
        marks = sparse([marks for _, marks in self._kinds], self._shape.constraints)
        return self._shape.machine(
            self._reads, len(self.states), np.reshape(self._arcs, (-1, 4)).astype(np.int64), labels, marks
        )


def explore(
    start: State, moves: Callable[[State], Iterable[tuple[int, int, State]]]
) -> Iterator[tuple[int, int, int, int]]:
    """Source, label, mark and target of every arc that can be reached. The start is state 0."""
    states, numbers = [start], {start: 0}
    for source, state in enumerate(states):
        for label, mark, target in moves(state):
            if numbers.setdefault(target, len(states)) == len(states):
                states.append(target)
            yield source, label, mark, numbers[target]


def judging(
    shape: Shape, tape: int, labels: Sequence[int], constraints: Mapping[int, Automaton], filters: Sequence[Automaton]
) -> list[Machine]:
    """Machines that count the constraints' marks, and drop whatever a filter marks. Their columns are `labels`."""
    groups: list[tuple[Integers, list[tuple[int, Automaton]]]] = []
    for number, automaton in [*((-1, automaton) for automaton in filters), *constraints.items()]:
        table = np.ascontiguousarray(automaton.targets, np.uint32)
        joint = product(groups[-1][0], table, GROUP_ARCS // len(labels)) if groups else table[:0]
        if len(joint):
            groups[-1] = joint, [*groups[-1][1], (number, automaton)]
        else:
            groups.append((product(table, table, len(table)), [(number, automaton)]))
    return [_judge(shape, tape, labels, *group) for group in groups]


def _judge(
    shape: Shape, tape: int, labels: Sequence[int], joint: Integers, members: list[tuple[int, Automaton]]
) -> Machine:
    # Arcs with the same marks share a kind. Each constraint in turn splits the kinds so far.
    allowed, kinds = np.ones(joint.size, bool), np.zeros(joint.size, np.int64)
    profiles: list[Marks] = [()]
    for number, automaton in members:
        marks = automaton.marks[project(joint, np.ascontiguousarray(automaton.targets, np.uint32))].ravel()
        if number < 0:
            allowed &= marks == 0
            continue
        marked = np.flatnonzero(marks)
        splits, split_of = np.unique(kinds[marked] * 256 + marks[marked], return_inverse=True)
        kinds[marked] = len(profiles) + split_of
        profiles += [(*profiles[split // 256], (number, split % 256)) for split in splits.tolist()]
    sources, reads = np.repeat(np.arange(len(joint)), len(labels)), np.tile(labels, len(joint))
    arcs = np.column_stack([sources, reads, joint.ravel(), kinds])[allowed]
    return shape.machine(tape, len(joint), arcs, shape.blank(len(profiles)), sparse(profiles, shape.constraints))
