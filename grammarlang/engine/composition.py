"""Growing lattices by one machine: a link to the next level, a set of constraints, or a form that is given."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from grammarlang.engine.arrays import Integers
from grammarlang.engine.kernel import inline, inner, kernel
from grammarlang.engine.lattices import NOTHING, Graphs, Lattices

Array = TypeVar("Array", bound=Integers)

MOST_ARCS = 5_000_000  # in one lattice
SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Arcs(NamedTuple):
    """The arcs from state q begin at `first[q]`, sorted by the label that they read."""

    first: Integers
    reads: Integers
    targets: Integers
    kinds: Integers


@dataclass(frozen=True, eq=False)
class Machine:
    """Reads one tape, and accepts in state 0. Kind 0 has no labels and no marks.

    It must accept each of its mappings in only one way, since every way becomes a candidate.
    """

    tape: int
    arcs: Arcs
    labels: Integers
    marks: csr_array


class TooLarge(Exception):
    """A lattice has outgrown the budget."""


def compose(lattices: Lattices, machine: Machine, starts: Integers | None = None) -> Lattices:
    """The paths that the machine accepts, from state 0 or each lattice's own start, with what it adds to them."""
    starts = np.zeros(len(lattices), np.int64) if starts is None else starts
    reading, width = np.ascontiguousarray(lattices.labels[:, machine.tape]), len(machine.labels)
    complete, first_arc, first_node, arcs, pairs, blocks, cyclic = _compose(
        lattices.graphs, reading, machine.arcs, starts, width
    )
    if not complete:
        raise TooLarge
    kinds, distinct = _number(pairs, min(len(pairs), (len(reading) + 1) * width))
    left, right = np.divmod(distinct, width)
    moved = left > 0  # the lattice moves too, and not the machine alone
    labels = machine.labels[right]
    labels[moved] = np.maximum(labels[moved], lattices.labels[left[moved] - 1])
    picks = csr_array((np.ones(moved.sum()), left[moved] - 1, np.append(0, moved.cumsum())), (len(left), len(reading)))
    graphs = Graphs(first_arc, first_node, arcs[0], arcs[1], kinds, blocks, cyclic)
    return Lattices(graphs, labels, picks @ lattices.marks + machine.marks[right])


@inline
def _slot(table: Integers, keys: Integers, key: int) -> int:
    """Where in an open hash table the number of `key` is, or belongs. Numbers index `keys`."""
    at = np.int64((np.uint64(key) * SCATTER) >> np.uint64(34)) & (len(table) - 1)
    while table[at] >= 0 and keys[table[at]] != key:
        at = (at + 1) & (len(table) - 1)
    return at  # type: ignore[return-value]


@kernel
def _number(keys: Integers, most: int) -> tuple[Integers, Integers]:
    """A number for each key, and the key of each number."""
    size = 4
    while size < 2 * most:
        size *= 2
    table, distinct, numbers = np.full(size, -1, np.int32), np.empty(most, np.int64), np.empty(len(keys), np.int32)
    found = 0
    for n in range(len(keys)):
        at = _slot(table, distinct, keys[n])
        if table[at] < 0:
            table[at], distinct[found] = found, keys[n]
            found += 1
        numbers[n] = table[at]
    return numbers, distinct[:found]


@inline
def _find(machine: Arcs, state: int, label: int) -> int:
    """The first of a state's arcs that reads this label or a later one."""
    low, high = machine.first[state], machine.first[state + 1]
    if low < high:
        guess = low + label - machine.reads[low]  # right wherever a state reads every label once
        if low < guess < high and machine.reads[guess] == label and machine.reads[guess - 1] < label:
            return guess
    while low < high:
        middle = (low + high) // 2
        if machine.reads[middle] < label:
            low = middle + 1
        else:
            high = middle
    return low


@inner
def _explore(
    g: Graphs, lattice: int, reading: Integers, machine: Arcs, start: int, width: int, nodes: Integers,
    table: Integers, keys: Integers, ends: Integers, pairs: Integers,
) -> tuple[int, int]:  # fmt: skip
    """Search the pairs of a node and a state. Gives their number, or −1 without room, and the accepting one.

    Steps that only one side takes could interleave in many ways, so the lattice's go first: a third part of
    the key says that it has passed up its turn.
    """
    first, slots, own = nodes[0], nodes[1], nodes[2]
    size, states = g.first_node[lattice + 1] - g.first_node[lattice], len(machine.first)
    for arc in range(g.first_arc[lattice + 1] - 1, g.first_arc[lattice] - 1, -1):
        own[g.sources[arc]] = arc - g.first_arc[lattice]
    own[size - 1] = own[size] = g.first_arc[lattice + 1] - g.first_arc[lattice]
    keys[0] = 2 * start
    slots[0] = _slot(table, keys, keys[0])
    table[slots[0]] = 0
    node, found, arcs, accepting = 0, 1, 0, -1
    while node < found:
        (left, state), passed = divmod(keys[node] >> 1, states), keys[node] & 1
        first[node], silent = arcs, 0
        if left == size - 1 and state == 0:
            accepting = node
        # One turn for each arc of the lattice, and a last one for the machine alone.
        for turn in range(own[left], own[left + 1] + 1):
            alone, arc = turn == own[left + 1], g.first_arc[lattice] + turn
            kind, onward = (-1, left) if alone else (g.kinds[arc], g.targets[arc])
            label = NOTHING if alone else reading[kind]
            waits = label == NOTHING and not alone
            silent |= waits
            move = machine.first[state] if label == NOTHING else _find(machine, state, label)
            while (not passed) if waits else move < machine.first[state + 1] and machine.reads[move] == label:
                if found == len(keys) - 1 or arcs == len(ends):
                    return -1, -1
                key = 2 * (onward * states + (state if waits else machine.targets[move])) + (alone and silent)
                at = _slot(table, keys, key)
                if table[at] < 0:
                    table[at], keys[found], slots[found] = found, key, at
                    found += 1
                ends[arcs], pairs[arcs] = table[at], (kind + 1) * width + (0 if waits else machine.kinds[move])
                arcs, move = arcs + 1, move + 1
                if waits:
                    break
        node += 1
    first[found] = arcs
    for node in range(found):
        table[slots[node]] = -1
    return found, accepting


@inner
def _sort(found: int, accepting: int, nodes: Integers, ends: Integers) -> int:
    """Tarjan's algorithm, keeping the blocks that reach the accepting node. Gives how many nodes they hold.

    `ranked` lists those from the last to the first, `rank` is each one's place there (−1 if it is dropped),
    and `low` ends as the rank of the first node of its block.
    """
    first, trail, cursor, index, low, waiting, rank, ranked = (
        nodes[0],
        nodes[1],
        nodes[2],
        nodes[3],
        nodes[4],
        nodes[5],
        nodes[6],
        nodes[7],
    )
    unsettled, useful = -3, -2
    for node in range(found):
        index[node], rank[node], cursor[node] = -1, unsettled, first[node]
    rank[accepting] = useful
    trail[0] = index[0] = low[0] = waiting[0] = 0
    depth, visited, waiters, kept = 0, 1, 1, 0
    while depth >= 0:
        node = trail[depth]
        if cursor[node] < first[node + 1]:
            end = ends[cursor[node]]
            if index[end] < 0:
                index[end] = low[end] = visited
                trail[depth + 1] = waiting[waiters] = end
                depth, visited, waiters = depth + 1, visited + 1, waiters + 1
                continue
            cursor[node] += 1
            if rank[end] <= useful:
                low[node] = min(low[node], low[end])
            if rank[end] >= 0 or rank[end] == useful:
                rank[node] = useful
            continue
        depth -= 1
        if low[node] == index[node]:
            bottom, keep = waiters - 1, rank[node] == useful
            while waiting[bottom] != node:
                bottom -= 1
            for n in range(waiters - 1, bottom - 1, -1):
                member = waiting[n]
                rank[member], low[member] = kept if keep else -1, kept + n - bottom
                if keep:
                    ranked[kept] = member
                    kept += 1
            waiters = bottom
    return kept


@kernel
def _roomy(array: Array, size: int) -> Array:
    if size <= len(array):
        return array
    grown: Any = np.empty(2 * size, array.dtype)
    for n in range(len(array)):
        grown[n] = array[n]
    return grown


@inner
def _copy(
    kept: int, nodes: Integers, ends: Integers, pairs: Integers, sources: Integers, targets: Integers,
    kinds: Integers, blocks: Integers,
) -> tuple[int, bool]:  # fmt: skip
    """Write out the nodes that `_sort` kept. Gives the number of their arcs, and whether any is on a cycle."""
    first, low, rank, ranked = nodes[0], nodes[4], nodes[6], nodes[7]
    arcs, cyclic = 0, False
    for source in range(kept):
        node = ranked[kept - 1 - source]
        blocks[source] = kept - 1 - low[node]
        for arc in range(first[node], first[node + 1]):
            if rank[ends[arc]] >= 0:
                sources[arcs], targets[arcs], kinds[arcs] = source, kept - 1 - rank[ends[arc]], pairs[arc]
                cyclic |= targets[arcs] <= source
                arcs += 1
    return arcs, cyclic


@kernel
def _compose(g: Graphs, reading: Integers, machine: Arcs, starts: Integers, width: int):  # type: ignore[no-untyped-def]
    count = len(g.cyclic)
    first_arc, first_node, cyclic = (
        np.zeros(count + 1, np.int64),
        np.zeros(count + 1, np.int64),
        np.zeros(count, np.bool_),
    )
    sources, targets, blocks, kinds = (
        np.empty(0, np.int32),
        np.empty(0, np.int32),
        np.empty(0, np.int32),
        np.empty(0, np.int64),
    )
    lattice, room = 0, 256
    while lattice < count and room < MOST_ARCS:
        room *= 4
        nodes, table, keys = (
            np.empty((8, room // 2), np.int32),
            np.full(room, -1, np.int32),
            np.empty(room // 2, np.int64),
        )
        ends, pairs = np.empty(min(2 * room, MOST_ARCS), np.int32), np.empty(2 * room, np.int64)
        while lattice < count:
            size, arc, node = g.first_node[lattice + 1] - g.first_node[lattice], first_arc[lattice], first_node[lattice]
            found, accepting = (-1, -1) if size else (0, -1)
            if 0 < size < len(keys):
                found, accepting = _explore(
                    g, lattice, reading, machine, starts[lattice], width, nodes, table, keys, ends, pairs
                )
            if found < 0:
                break
            if accepting >= 0:
                most = arc + nodes[0, found]
                sources, targets, kinds = _roomy(sources, most), _roomy(targets, most), _roomy(kinds, most)
                blocks = _roomy(blocks, node + found)
                kept = _sort(found, accepting, nodes, ends)
                arcs, cyclic[lattice] = _copy(
                    kept, nodes, ends, pairs, sources[arc:], targets[arc:], kinds[arc:], blocks[node:]
                )
                arc, node = arc + arcs, node + kept
            lattice += 1
            first_arc[lattice], first_node[lattice] = arc, node
    arc, node = first_arc[lattice], first_node[lattice]
    return lattice == count, first_arc, first_node, (sources[:arc], targets[:arc]), kinds[:arc], blocks[:node], cyclic
