"""The probability of words among all strings."""

import numpy as np

from grammarlang.engine.arrays import Floats, Words
from grammarlang.engine.stepped import Stepped
from grammarlang.phonology.constraints import Normalization
from grammarlang.phonology.data import Data


def log_normalizers(log_sums: Floats, normalization: Normalization) -> Floats:
    """For a word of each length, the log of the sum that it is a share of; infinite outside the pool."""
    if not (lengths := normalization.lengths):
        return log_sums
    pooled = np.full(len(log_sums), np.inf)
    pooled[lengths.start : lengths.stop] = np.logaddexp.reduce(log_sums[lengths.start : lengths.stop])
    return pooled


class Likelihood:
    """Data enter only as a flow over the lattice and a count of words by length."""

    def __init__(self, lattice: Stepped, data: Data, normalization: Normalization) -> None:
        self.lattice, self.normalization = lattice, normalization
        self.forms, self.frequencies = Words.pack(data.forms), np.array(data.frequencies, np.float64)
        pool = normalization.lengths.stop if normalization.lengths else 0
        self._words = np.bincount(self.forms.lengths, self.frequencies, pool).astype(np.float64)
        self._lengths = np.flatnonzero(self._words)
        self._observed, self._flow = np.empty(0), np.empty(0)

    @property
    def flow(self) -> Floats:
        if len(self._flow) != len(self.lattice.targets):
            self._flow = self.lattice.flow(self.forms, self.frequencies)
        return self._flow

    @property
    def observed(self) -> Floats:
        if len(self._observed) < self.lattice.constraints:
            self._observed = self.lattice.violations(self.flow)
        return self._observed

    def value(self, weights: Floats) -> float:
        log_sums, _ = self.lattice.expect(weights, len(self._words) - 1)
        return self._value(weights, log_sums)

    def with_flow(self, weights: Floats) -> tuple[float, Floats]:
        """The log likelihood, and the flow that the weights expect of as many words."""
        log_sums, flow = self.lattice.expect(weights, len(self._words) - 1)
        return self._value(weights, log_sums), flow(self._expected_words(log_sums))

    def lengths(self, weights: Floats) -> Floats:
        """How many words of each length the weights expect."""
        if not self.normalization.pooled:
            return self._words
        return self._expected_words(self.lattice.expect(weights, len(self._words) - 1)[0])

    def with_gradient(self, weights: Floats) -> tuple[float, Floats]:
        value, flow = self.with_flow(weights)
        return value, self.lattice.violations(flow) - self.observed

    def _expected_words(self, log_sums: Floats) -> Floats:
        if not self.normalization.pooled:
            return self._words
        with np.errstate(invalid="ignore"):  # the learner refuses weights under which every sum is 0
            return self._words.sum() * np.exp(log_sums - log_normalizers(log_sums, self.normalization))

    def _value(self, weights: Floats, log_sums: Floats) -> float:
        normalizers = log_normalizers(log_sums, self.normalization)[self._lengths]
        return float(-weights @ self.observed - self._words[self._lengths] @ normalizers)
