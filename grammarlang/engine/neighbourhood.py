"""How much words resemble a whole lexicon, by weighted edit distance."""

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.kernel import kernel

LANES = 64  # words aligned side by side, so that the loops vectorize


@kernel
def resemblance(
    words: Integers, symbols: Integers, starts: Integers, counts: Floats, swaps: Floats, gap: float
) -> Floats:
    """For each row of `words`, the sum over the lexicon of count × the best alignment's product of factors.

    Aligning two segments has the factor in `swaps`, and skipping one has `gap`. An entry of the lexicon
    reuses the alignments of the prefix that it shares with the one before, so they should be sorted.
    """
    length, totals = words.shape[1], np.zeros(len(words))
    longest = (starts[1:] - starts[:-1]).max()
    best = np.empty((longest + 1, length + 1, LANES))
    for depth in range(longest + 1):
        for at in range(length + 1):
            best[depth, at] = gap ** (depth + at)
    factors = np.zeros((len(swaps), length, LANES))
    for first in range(0, len(words), LANES):
        lanes = min(LANES, len(words) - first)
        for segment in range(len(swaps)):
            for at in range(length):
                for lane in range(lanes):
                    factors[segment, at, lane] = swaps[segment, words[first + lane, at]]
        previous = 0
        for entry in range(len(counts)):
            start, size, shared = starts[entry], starts[entry + 1] - starts[entry], 0
            while shared < min(size, previous) and symbols[start + shared] == symbols[start - previous + shared]:
                shared += 1
            for depth in range(shared, size):
                segment = symbols[start + depth]
                for at in range(length):
                    for lane in range(lanes):
                        skipped = max(best[depth, at + 1, lane], best[depth + 1, at, lane]) * gap
                        best[depth + 1, at + 1, lane] = max(skipped, best[depth, at, lane] * factors[segment, at, lane])
            for lane in range(lanes):
                totals[first + lane] += counts[entry] * best[size, length, lane]
            previous = size
    return totals
