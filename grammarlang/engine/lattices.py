"""Lattices of candidates, many at a time, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from grammarlang.engine.arrays import Floats, Integers

NOTHING = -1_000_000  # the label of an arc that writes nothing on a tape


class Graphs(NamedTuple):
    """Lattice i has the arcs from `first_arc[i]` and the nodes from `first_node[i]`, which it numbers from 0.

    Arcs are sorted by source. Every node lies on a path from the first to the last, and arcs lead backwards
    only within a block, a run of nodes that can all reach each other.
    """

    first_arc: Integers
    first_node: Integers
    sources: Integers
    targets: Integers
    kinds: Integers
    blocks: Integers  # node → the first node of its block
    cyclic: NDArray[np.bool_]


class Sparse(NamedTuple):
    """A sparse matrix as compiled code takes it."""

    first: Integers
    columns: Integers
    counts: Floats

    @classmethod
    def of(cls, matrix: csr_array) -> "Sparse":
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float64))


@dataclass(frozen=True, eq=False)
class Lattices:
    """A path is a candidate. An arc's kind gives its label on each tape, and its marks by constraint."""

    graphs: Graphs
    labels: Integers
    marks: csr_array

    def __len__(self) -> int:
        return len(self.graphs.cyclic)

    @classmethod
    def parallel(cls, kinds: Sequence[Sequence[int]], labels: Integers, marks: csr_array) -> "Lattices":
        """Lattices whose candidates are single arcs."""
        sizes = np.array([len(arcs) for arcs in kinds], np.int64)
        arcs = np.concatenate([np.empty(0), *kinds]).astype(np.int32)
        blocks = np.tile(np.arange(2, dtype=np.int32), np.count_nonzero(sizes))
        nodes, ends = np.zeros_like(arcs), np.ones_like(arcs)
        graphs = Graphs(offsets(sizes), offsets(2 * (sizes > 0)), nodes, ends, arcs, blocks, np.zeros(len(sizes), bool))
        return cls(graphs, labels, marks)

    @classmethod
    def joined(cls, parts: Sequence["Lattices"]) -> "Lattices":
        if len(parts) == 1:
            return parts[0]
        shifts = offsets([len(part.labels) for part in parts]).astype(np.int32)
        shifted = [part.graphs._replace(kinds=part.graphs.kinds + shifts[n]) for n, part in enumerate(parts)]
        first_arcs, first_nodes, *rest = zip(*shifted, strict=True)
        arcs, nodes = (offsets(np.concatenate([*map(np.diff, firsts)])) for firsts in (first_arcs, first_nodes))
        labels, marks = np.concatenate([p.labels for p in parts]), vstack([p.marks for p in parts], "csr")
        return cls(Graphs(arcs, nodes, *map(np.concatenate, rest)), labels, marks)

    def chosen(self, numbers: Sequence[int] | Integers) -> "Lattices":
        g, numbers = self.graphs, np.asarray(numbers, np.int64)
        (first_arc, arcs), (first_node, nodes) = entries_of(g.first_arc, numbers), entries_of(g.first_node, numbers)
        kept = g.sources[arcs], g.targets[arcs], g.kinds[arcs], g.blocks[nodes], g.cyclic[numbers]
        return replace(self, graphs=Graphs(first_arc, first_node, *kept))

    def judged_by(self, constraints: Sequence[int]) -> "Lattices":
        """With the marks of only these constraints, which are in order."""
        return (
            self if len(constraints) == self.marks.shape[1] else replace(self, marks=self.marks[:, list(constraints)])
        )

    @cached_property
    def sizes(self) -> Integers:
        """In arcs; 0 for a lattice without candidates."""
        return np.diff(self.graphs.first_arc)

    @cached_property
    def owners(self) -> Integers:
        """The lattice of each arc."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @cached_property
    def looping(self) -> NDArray[np.bool_]:
        """Whether each arc lies on a cycle."""
        g = self.graphs
        if not g.cyclic.any():
            return np.zeros(len(g.kinds), bool)
        first = g.first_node[self.owners]
        return g.blocks[first + g.sources] == g.blocks[first + g.targets]

    @cached_property
    def on_cycles(self) -> NDArray[np.bool_]:
        """Whether each constraint marks some cycle."""
        return (np.bincount(self.graphs.kinds[self.looping], minlength=len(self.labels)) @ abs(self.marks)) > 0


def offsets(sizes: Sequence[int] | Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)]).astype(np.int64)


def entries_of(first: Integers, numbers: Integers) -> tuple[Integers, Integers]:
    """The chosen runs of an array laid end to end: where each starts now, and where each item was."""
    sizes = first[numbers + 1] - first[numbers]
    starts = offsets(sizes)
    return starts, np.arange(starts[-1]) + np.repeat(first[numbers] - starts[:-1], sizes)
