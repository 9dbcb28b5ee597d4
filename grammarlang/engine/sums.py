"""The loops of a stepped lattice. Arrays over arcs are (state, move); the last move is the word edge."""

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.kernel import kernel


@kernel
def multiply(factors: Floats, table: Floats, kinds: Integers) -> None:
    """Multiply each state's factors by the table's row for its kind."""
    for state in range(len(kinds)):
        kind = kinds[state]
        for move in range(table.shape[1]):
            factors[state, move] *= table[kind, move]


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
def completions(targets: Integers, factors: Floats, longest: int) -> Floats:
    """For each number of segments still to come, the sum over the ways to finish from each state, rescaled."""
    edge = targets.shape[1] - 1
    suffixes = np.zeros((longest + 1, len(targets)))
    for left in range(longest + 1):
        largest = 1e-300
        for state in range(1, len(targets)):
            total = 0.0 if left else factors[state, edge]
            for move in range(edge if left else 0):
                total += factors[state, move] * suffixes[left - 1, targets[state, move]]
            suffixes[left, state], largest = total, max(largest, total)
        for state in range(len(targets)):
            suffixes[left, state] /= largest
    return suffixes


@kernel
def draw(
    targets: Integers, factors: Floats, opening: int, suffixes: Floats, lengths: Integers, chances: Floats
) -> Integers:
    """The moves of random strings of the given lengths, end to end. `chances` has a uniform number for each move."""
    edge = targets.shape[1] - 1
    moves, below = np.empty(len(chances), np.int32), np.empty(edge)
    at = 0
    for length in lengths:
        state = targets[0, edge]
        for left in range(length - 1, -1, -1):
            total, choices, taken = 0.0, opening if left == length - 1 else edge, 0
            for move in range(choices):
                total += factors[state, move] * suffixes[left, targets[state, move]]
                below[move] = total
            for move in range(choices - 1):
                taken += below[move] <= chances[at] * total
            moves[at], state = taken, targets[state, taken]
            at += 1
    return moves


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
