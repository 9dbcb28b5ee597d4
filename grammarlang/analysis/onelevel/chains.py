"""Models that read a word one move at a time: their sums over all words, and draws from them."""

from dataclasses import dataclass

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.phonology.inventory import SYLLABLE_EDGE, WORD_EDGE, Form

BATCH = 10_000  # words drawn side by side


@dataclass(frozen=True)
class Chain:
    """(state, move) → the next state, and the penalty of the step.

    The moves are the segments, then perhaps the same after a syllable edge, and last the word edge.
    """

    targets: Integers
    costs: Floats
    start: int
    segments: int

    @classmethod
    def of_ngrams(cls, costs: Floats) -> "Chain":
        """From the cost of each n-gram, the edge being the last symbol on every axis."""
        symbols = costs.shape[-1]
        states = costs.size // symbols
        targets = np.arange(costs.size).reshape(states, symbols) % states
        return cls(targets, costs.reshape(states, symbols), states - 1, symbols - 1)

    def log_sums(self, longest: int) -> Floats:
        """For each length, the log of Σ exp(−penalty) over its words."""
        endings, start = self._endings(longest), np.array([self.start])
        opened = (np.logaddexp.reduce(self._onward(start, ending)[0, : self.segments]) for ending in endings[:-1])
        return np.array([endings[0][self.start], *opened])

    def draw(self, length: int, words: int, random: np.random.Generator) -> list[Form]:
        """Exact draws among the words of one length, of which some must be possible."""
        endings, forms = self._endings(length), list[Form]()
        for first in range(0, words, BATCH):
            states = np.full(min(BATCH, words - first), self.start)
            moves = np.empty((len(states), length), np.int64)
            for at in range(length):
                logs = self._onward(states, endings[length - at - 1])[:, : None if at else self.segments]
                moves[:, at] = (logs + random.gumbel(size=logs.shape)).argmax(axis=1)
                states = self.targets[states, moves[:, at]]
            forms += map(self._form, moves.tolist())
        return forms

    def _endings(self, longest: int) -> list[Floats]:
        """For each number of segments still to come and each state, the log sum over the ways to end."""
        endings, states = [-self.costs[:, WORD_EDGE]], np.arange(len(self.targets))
        for _ in range(longest):
            endings.append(np.logaddexp.reduce(self._onward(states, endings[-1]), axis=1))
        return endings

    def _onward(self, states: Integers, ending: Floats) -> Floats:
        return ending[self.targets[states, :WORD_EDGE]] - self.costs[states, :WORD_EDGE]

    def _form(self, moves: list[int]) -> Form:
        edged = ((move,) if move < self.segments else (SYLLABLE_EDGE, move - self.segments) for move in moves)
        return tuple(symbol for symbols in edged for symbol in symbols)
