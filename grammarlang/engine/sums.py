"""The loops of a stepped lattice. Arrays over arcs are (state, move); the last move is the word edge."""

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.kernel import kernel


@kernel
def spread(costs: Floats, weights: Floats, owners: Integers, rows: Floats, starts: Integers, states: Integers) -> None:
    """Add each row of marks, times its constraint's weight, to the costs of the states that have it."""
    for row in range(len(owners)):
        weight = weights[owners[row]]
        if weight != 0:
            for state in states[starts[row] : starts[row + 1]]:
                for move in range(rows.shape[1]):
                    costs[state, move] += weight * rows[row, move]


@kernel
def gather(counts: Floats, flow: Floats, owners: Integers, rows: Floats, starts: Integers, states: Integers) -> None:
    """Add to each constraint's count the flow over the arcs that it marks."""
    passing = np.empty(rows.shape[1])
    for row in range(len(owners)):
        passing[:] = 0
        for state in states[starts[row] : starts[row + 1]]:
            for move in range(rows.shape[1]):
                passing[move] += flow[state, move]
        total = 0.0
        for move in range(rows.shape[1]):
            total += passing[move] * rows[row, move]
        counts[owners[row]] += total


@kernel
def forward(targets: Integers, factors: Floats, opening: int, longest: int) -> tuple[Floats, Floats, Floats]:
    """Sum the prefixes of each length by their state. A word may start with the first `opening` moves.

    Gives those sums, rescaled to 1 at every length; each length's scale; and the share that ends there.
    """
    edge = targets.shape[1] - 1
    prefixes = np.zeros((longest + 1, len(targets)))
    scales, endings = np.zeros(longest + 1), np.zeros(longest + 1)
    prefixes[0, targets[0, edge]] = factors[0, edge]
    for length in range(longest + 1):
        here = prefixes[length]
        for state in range(len(targets)):
            scales[length] += here[state]
        for state in range(len(targets)):
            if here[state] > 0:
                mass = here[state] = here[state] / scales[length]
                endings[length] += mass * factors[state, edge]
                if length < longest:
                    for move in range(edge if length else opening):
                        prefixes[length + 1, targets[state, move]] += mass * factors[state, move]
    return prefixes, scales, endings


@kernel
def backward(
    targets: Integers, factors: Floats, opening: int, prefixes: Floats, scales: Floats, endings: Floats, words: Floats
) -> Floats:
    """How often each arc is taken by `words[n]` strings of each length n: one pass serves all lengths."""
    edge = targets.shape[1] - 1
    flow = np.zeros(factors.shape)
    suffixes, later = np.zeros(len(targets)), np.zeros(len(targets))
    for length in range(len(words) - 1, -1, -1):
        share = words[length] / endings[length] if words[length] else 0.0
        moves = 0 if length == len(words) - 1 else edge if length else opening
        for state in range(len(targets)):
            mass, total = prefixes[length, state], 0.0
            if mass > 0:
                total = share * factors[state, edge]
                flow[state, edge] += mass * total
                for move in range(moves):
                    onward = factors[state, move] * later[targets[state, move]]
                    flow[state, move] += mass * onward
                    total += onward
            suffixes[state] = total / scales[length]
        suffixes, later = later, suffixes
        flow[0, edge] += words[length]
    return flow


@kernel
def walk(targets: Integers, moves: Integers, starts: Integers) -> Integers:
    """The arcs that words take, both edges included, as indices into a flattened array over arcs."""
    width = targets.shape[1]
    arcs = np.empty(len(moves) + 2 * (len(starts) - 1), np.int64)
    taken = 0
    for word in range(len(starts) - 1):
        state = 0
        for position in range(starts[word] - 1, starts[word + 1] + 1):
            move = moves[position] if starts[word] <= position < starts[word + 1] else width - 1
            arcs[taken] = state * width + move
            state = targets[state, move]
            taken += 1
    return arcs
