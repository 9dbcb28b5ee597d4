"""The lattice of all strings: the constraints' joint automaton, stepped once a segment."""

from collections.abc import Callable, Hashable
from functools import cached_property

import numpy as np

from grammarlang.engine import sums
from grammarlang.engine.arrays import Floats, Integers, Words
from grammarlang.engine.automaton import MOST_ARCS, Automaton
from grammarlang.engine.layers import Layer
from grammarlang.engine.product import product, project
from grammarlang.phonology.inventory import SYLLABLE_EDGE, WORD_EDGE


class Stepped:
    """`join` an automaton, which splits the states, then `add` its marks.

    A move is a segment, then (if `syllabic`) a segment after a syllable edge, and last the word edge.
    The states also tell the last `memory` symbols apart, so an automaton that looks no further back
    needs no `join`. A flow is an array that says how often each arc is taken.
    """

    def __init__(self, segments: int, syllabic: bool = False, memory: int = 0) -> None:
        self.segments, self.syllabic, self.memory = segments, syllabic, memory
        self.constraints = 0
        self._segment_of = np.array([*range(segments)] * (1 + syllabic) + [segments])
        self.targets = product(self._histories, self._histories, len(self._histories))
        self._layers: dict[Hashable, Layer] = {}

    def join(self, automaton: Automaton, most_arcs: int = MOST_ARCS) -> bool:
        """Split the states as finely as the automaton needs; False if they would outgrow the budget."""
        most_states = max(most_arcs // self.targets.shape[1], len(self.targets))
        joint = product(self.targets, self._moves(automaton).targets, most_states)
        if len(joint) > len(self.targets):
            for layer in self._layers.values():
                layer.kinds = layer.kinds[project(joint, self.targets)]
            self.targets = joint
        return len(joint) > 0

    def add(self, automaton: Automaton, layer: Hashable = None) -> None:
        """Count the automaton's marks as the next constraint. The choice of `layer` changes only the speed."""
        automaton = self._moves(automaton)
        if layer not in self._layers:
            self._layers[layer] = Layer(*self.targets.shape)
        self._layers[layer].add(self.constraints, automaton.marks, project(self.targets, automaton.targets))
        self.constraints += 1

    def marks(self, automaton: Automaton) -> Integers:
        """The marks that an automaton gives each arc."""
        automaton = self._moves(automaton)
        return automaton.marks[project(self.targets, automaton.targets)]

    def costs(self, weights: Floats) -> Floats:
        costs = np.zeros(self.targets.shape)
        for layer in self._layers.values():
            costs += layer.costs(weights)[layer.kinds]
        return costs

    def violations(self, flow: Floats) -> Floats:
        counts = np.zeros(self.constraints)
        for layer in self._layers.values():
            layer.count(flow, counts)
        return counts

    def expect(self, weights: Floats, longest: int) -> tuple[Floats, Callable[[Floats], Floats]]:
        """For each length, the log of Σ exp(−penalty) over its strings.

        With it comes a function from a number of words of each length to their expected flow.
        """
        factors = self._factors(weights)
        prefixes, scales, endings = sums.forward(self.targets, factors, self.segments, longest)
        with np.errstate(divide="ignore"):
            log_sums = np.log(scales).cumsum() + np.log(endings)
        return log_sums, lambda words: sums.backward(
            self.targets, factors, self.segments, prefixes, scales, endings, words
        )

    def draw(self, weights: Floats, lengths: Integers, random: np.random.Generator) -> Words:
        """Independent strings of the given lengths, each as likely as the weights make it, without syllable edges."""
        factors, starts = self._factors(weights), np.append(0, lengths.cumsum())
        suffixes = sums.completions(self.targets, factors, lengths.max())
        moves = sums.draw(self.targets, factors, self.segments, suffixes, lengths, random.random(starts[-1]))
        return Words(moves % self.segments, starts, lengths)

    def log_sums(self, weights: Floats, longest: int) -> Floats:
        """The sums of `expect`, kept as logs all the way: slower, but right for a weight such as 1,000."""
        harmonies = -self.costs(weights)
        prefixes = np.full(len(self.targets), -np.inf)
        prefixes[self.targets[0, WORD_EDGE]] = harmonies[0, WORD_EDGE]
        log_sums = np.empty(longest + 1)
        for length in range(longest + 1):
            reached = np.flatnonzero(prefixes > -np.inf)
            paths = prefixes[reached, None] + harmonies[reached]
            log_sums[length] = np.logaddexp.reduce(paths[:, WORD_EDGE])
            moves = slice(WORD_EDGE if length else self.segments)
            prefixes = np.full(len(self.targets), -np.inf)
            np.logaddexp.at(prefixes, self.targets[reached, moves].ravel(), paths[:, moves].ravel())
        return log_sums

    def flow(self, words: Words, frequencies: Floats) -> Floats:
        passes = np.repeat(frequencies, words.lengths + 2)
        return _tally(self._walk(words), passes, self.targets.shape)

    def penalties(self, words: Words, weights: Floats) -> Floats:
        word_of = np.repeat(np.arange(len(words.lengths)), words.lengths + 2)
        return _tally(word_of, self.costs(weights).ravel()[self._walk(words)], words.lengths.shape)

    def ngrams(self, flow: Floats) -> list[Floats]:
        """The flow as counts of 1-grams, 2-grams and so on, each axis being the segments and then `#`."""
        symbols = self.segments + 1
        counts = _tally(self._ngram_of, flow.ravel(), (symbols + 1,) * self.memory + (symbols,))
        ngrams = []
        for back in range(self.memory, -1, -1):
            ngrams.append(counts[(slice(1, None),) * back])
            counts = counts.sum(axis=0)
        return ngrams[::-1]

    @cached_property
    def _histories(self) -> Integers:
        """An automaton whose state spells the last symbols in digits: 0 before the word, else symbol + 1."""
        base = self.segments + 2
        states = base ** max(self.memory, 1)
        digits = self._segment_of + 1 if self.memory else np.ones_like(self._segment_of)
        targets = (np.arange(states)[:, None] * base + digits) % states
        targets[1:, WORD_EDGE] = targets[0, :WORD_EDGE] = 0
        return targets.astype(np.uint32)

    @cached_property
    def _ngram_of(self) -> Integers:
        history = project(self.targets, self._histories).astype(np.int64) * (self.memory > 0)
        return np.ravel(history[:, None] * (self.segments + 1) + self._segment_of)

    def _factors(self, weights: Floats) -> Floats:
        factors = np.ones(self.targets.shape)
        with np.errstate(over="ignore"):
            for layer in self._layers.values():
                sums.multiply(factors, np.exp(-layer.costs(weights)), layer.kinds)
        return factors

    def _moves(self, automaton: Automaton) -> Automaton:
        """The automaton with a column for each move."""
        targets, marks = automaton.targets, automaton.marks
        plain, edge = np.s_[:, : self.segments], np.s_[:, WORD_EDGE:]
        columns = [(targets[plain], marks[plain]), (targets[edge], marks[edge])]
        if self.syllabic:
            onset = targets[:, SYLLABLE_EDGE]
            columns.insert(1, (targets[onset][plain], marks[:, SYLLABLE_EDGE, None] + marks[onset][plain]))
        return Automaton(*(np.ascontiguousarray(np.hstack(part)) for part in zip(*columns, strict=True)))

    def _walk(self, words: Words) -> Integers:
        edges = words.symbols == SYLLABLE_EDGE
        moves = words.symbols + np.roll(edges, 1) * np.int32(self.segments * self.syllabic)
        return sums.walk(self.targets, moves[~edges], np.append(0, words.lengths.cumsum()))


def _tally(cells: Integers, amounts: Floats, shape: tuple[int, ...]) -> Floats:
    return np.bincount(cells, amounts, int(np.prod(shape))).astype(np.float64, copy=False).reshape(shape)
