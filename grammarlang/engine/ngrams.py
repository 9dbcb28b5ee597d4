"""The n-grams of a list of words, as a tier shows them."""

import numpy as np

from grammarlang.engine.arrays import Integers
from grammarlang.engine.kernel import kernel


@kernel
def windows(symbols: Integers, starts: Integers, seen: Integers, width: int) -> tuple[Integers, Integers]:
    """Each stretch of `width` symbols that are `seen`, as a number with a digit for each, and the word it is in.

    `seen` has a last entry for the word edge, which stands at both ends of a word and counts once as a 1-gram.
    """
    base, found = len(seen), 0
    codes, words = (
        np.empty(len(symbols) + 2 * len(starts), np.int64),
        np.empty(len(symbols) + 2 * len(starts), np.int32),
    )
    recent = np.empty(len(symbols) + width + 2, np.int64)
    top = base**width
    for word in range(len(starts) - 1):
        recent[0] = code = base - 1
        length = 1
        for at in range(starts[word], starts[word + 1] + 1):
            symbol = symbols[at] if at < starts[word + 1] else base - 1
            if symbol >= 0 and seen[symbol]:
                recent[length] = symbol
                length += 1
                code = code * base + symbol - (recent[length - width - 1] * top if length > width else 0)
                codes[found], words[found] = code, word
                found += length >= width
    return codes[:found], words[:found]


@kernel
def matches(ngrams: Integers, words: Integers, wanted: Integers, size: int) -> Integers:
    """For each of `size` words, how many of its n-grams are `wanted`."""
    counts = np.zeros(size, np.int64)
    for at in range(len(ngrams)):
        counts[words[at]] += wanted[ngrams[at]]
    return counts
