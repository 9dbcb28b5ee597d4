"""How the constraints' violations vary together in the data: near the optimum, the curvature of the likelihood."""

import numpy as np

from grammarlang.engine.arrays import Floats, Words
from grammarlang.engine.automaton import Automaton
from grammarlang.phonology.data import Data

MOST_ROWS = 20_000


class Curvature:
    def __init__(self, data: Data, pooled: bool) -> None:
        rows = data.rows(np.flatnonzero(data.frequencies)[:: 1 + len(data) // MOST_ROWS].tolist())
        self._words = Words.pack(rows.forms)
        self._masses = np.array(rows.frequencies, np.float64) * sum(data.frequencies) / sum(rows.frequencies)
        self._rivals = np.unique(self._words.lengths * (not pooled), return_inverse=True)[1]
        self._deviations, self._matrix = np.empty((0, len(rows))), np.empty((0, 0))

    def of(self, automata: list[Automaton]) -> Floats:
        """The automata must start with those of the last call."""
        if known := len(automata) - len(self._matrix):
            new = np.array([self._deviation(automaton) for automaton in automata[-known:]])
            across = new @ self._deviations.T
            self._matrix = np.block([[self._matrix, across.T], [across, new @ new.T]])
            self._deviations = np.concatenate([self._deviations, new])
        return self._matrix

    def _deviation(self, automaton: Automaton) -> Floats:
        marks = automaton.violations(self._words)
        means = np.bincount(self._rivals, marks * self._masses) / np.bincount(self._rivals, self._masses)
        return (marks - means[self._rivals]) * np.sqrt(self._masses)
