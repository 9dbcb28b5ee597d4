"""A constraint as a deterministic table."""

from dataclasses import dataclass

import numpy as np

from grammarlang.engine.arrays import Integers, Words
from grammarlang.phonology.inventory import WORD_EDGE

MOST_ARCS = 10_000_000  # in the product of a grammar's automata


@dataclass(frozen=True, eq=False)
class Automaton:
    """(state, symbol) → the next state, and the marks that the step earns.

    The columns are the segments, then the morpheme, syllable and word edges. State 0 is outside any word: the
    first `#` leads out of it, and the second back.
    """

    targets: Integers
    marks: Integers

    def violations(self, words: Words) -> Integers:
        """The marks of each word, all words being read side by side."""
        sizes = np.diff(words.starts)
        states = np.full(len(sizes), self.targets[0, WORD_EDGE])
        totals = np.full(len(sizes), self.marks[0, WORD_EDGE], np.int64)
        reading = np.arange(len(sizes))
        for position in range(sizes.max(initial=0)):
            reading = reading[sizes[reading] > position]
            step = states[reading], words.symbols[words.starts[reading] + position]
            totals[reading] += self.marks[step]
            states[reading] = self.targets[step]
        return totals + self.marks[states, WORD_EDGE]
