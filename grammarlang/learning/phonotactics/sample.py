"""The data beside strings drawn from the grammar, for judging candidates that its lattice cannot see."""

from dataclasses import dataclass

import numpy as np

from grammarlang.engine.arrays import Floats, Integers, Words
from grammarlang.engine.ngrams import matches, windows
from grammarlang.engine.scan import gain
from grammarlang.learning.phonotactics.likelihood import Likelihood
from grammarlang.phonology.patterns import Slot

FEWEST_SYMBOLS, MOST_SYMBOLS = 30_000, 1_000_000
DENSE = 3_000_000  # possible n-grams; past this, sorting them beats a table of all


@dataclass(frozen=True)
class Ngrams:
    """The distinct n-grams of data and sample: (term, n-gram) → symbol, with the word edge after the segments."""

    symbols: Integers
    observed: Floats
    expected: Floats
    drawn: Integers  # the n-gram at each place in the sample
    words: Integers  # and the string that it is in


class Sample:
    """About `ratio` strings for each word of the data. Their `masses` add up to the number of words."""

    def __init__(self, likelihood: Likelihood, weights: Floats, ratio: float, random: np.random.Generator) -> None:
        words = likelihood.lengths(weights)
        symbols = words @ np.arange(1, len(words) + 1)
        strings = np.ceil(words * np.clip(ratio, FEWEST_SYMBOLS / symbols, MOST_SYMBOLS / symbols)).astype(np.int64)
        lengths = np.repeat(np.arange(len(words)), strings)
        self.likelihood, self.strings = likelihood, likelihood.lattice.draw(weights, lengths, random)
        self.masses = words[lengths] / strings[lengths]
        self.positions = float(self.masses @ (lengths + 2))
        self._rivals = lengths * (not likelihood.normalization.pooled)  # equal for strings that compete
        self._totals = np.bincount(self._rivals, self.masses)

    def ngrams(self, tier: Slot | None, width: int) -> Ngrams:
        base = self.likelihood.lattice.segments + 1
        seen = np.array([not tier or symbol in tier.symbols for symbol in range(base - 1)] + [True], np.uint8)

        def read(words: Words) -> tuple[Integers, Integers]:
            return windows(words.symbols, words.starts, seen, width)

        (real, rows), (drawn, words) = read(self.likelihood.forms), read(self.strings)
        if base**width > DENSE:
            codes, numbers = np.unique(np.concatenate([real, drawn]), return_inverse=True)
            real, drawn = numbers[: len(real)], numbers[len(real) :]
        else:
            present = np.zeros(base**width, bool)
            present[real] = present[drawn] = True
            codes, numbers = np.flatnonzero(present), np.empty(len(present), np.int64)
            numbers[codes] = np.arange(len(codes))
            real, drawn = numbers[real], numbers[drawn]
        observed = np.bincount(real, self.likelihood.frequencies[rows], len(codes)).astype(np.float64)
        expected = np.bincount(drawn, self.masses[words], len(codes)).astype(np.float64)
        return Ngrams(np.array(np.unravel_index(codes, (base,) * width), np.uint16), observed, expected, drawn, words)

    def tables(self, tier: Slot | None, width: int) -> tuple[Floats, Floats]:
        """The observed and the expected counts, with an axis for each term."""
        ngrams, tables = self.ngrams(tier, width), np.zeros((2, *[self.likelihood.lattice.segments + 1] * width))
        tables[(slice(None), *ngrams.symbols)] = ngrams.observed, ngrams.expected
        return tables[0], tables[1]

    def marks(self, ngrams: Ngrams, banned: Integers) -> Integers:
        """Each string's violations of a constraint that bans some n-grams."""
        return matches(ngrams.drawn, ngrams.words, banned, len(self.masses))

    def gain(self, observed: float, marks: Integers, precision: float, rewards: bool) -> tuple[float, float]:
        """What a new constraint gains, and at what weight: here its marks need not be Poisson."""
        counts = np.arange(marks.max() + 2)
        table = np.bincount(self._rivals * len(counts) + marks, self.masses, len(self._totals) * len(counts))
        totals = self._totals[self._totals > 0]
        shares = table.reshape(len(self._totals), -1)[self._totals > 0] / totals[:, None]
        shares[:, 1] += 0.5 / len(self.masses)  # what the sample lacks is rare, not impossible
        shares /= shares.sum(axis=1, keepdims=True)
        weight, best = gain(observed, float(totals @ shares @ counts), precision, rewards)[1], (0.0, 0.0)
        for _ in range(6):
            logs = -weight * counts - max(0, -weight * counts[-1])
            tilted = shares * np.exp(np.maximum(logs, -500))
            sums = tilted.sum(axis=1)
            value = -weight * observed - totals @ (np.log(sums) - logs[0]) - precision * weight**2 / 2
            best = max(best, (float(value), weight))
            means, squares = tilted @ counts / sums, tilted @ counts**2 / sums
            step = (totals @ means - observed - precision * weight) / (totals @ (squares - means**2) + precision)
            weight += min(max(step, -1), 1)
            if abs(step) < 1e-3 or (weight < 0 and not rewards):
                break
        return best

    def penalize(self, marks: Integers, weight: float) -> None:
        """Become a sample of the grammar with one more constraint."""
        self._reweigh(np.exp(np.clip(-weight * np.arange(marks.max() + 1), -50, 50))[marks])

    def match(self, tier: Slot, width: int) -> None:
        """Come to have about the data's n-grams on a tier."""
        for _ in range(6):
            ngrams = self.ngrams(tier, width)
            logs = np.log((ngrams.observed + 1) / (ngrams.expected + 1))
            self._reweigh(np.exp(np.bincount(ngrams.words, logs[ngrams.drawn], len(self.masses)).clip(-50, 50) / 2))

    def _reweigh(self, factors: Floats) -> None:
        self.masses *= factors
        self.masses *= (self._totals / np.maximum(np.bincount(self._rivals, self.masses), 1e-300))[self._rivals]
