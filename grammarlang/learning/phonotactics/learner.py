"""The phonotactic learner of Hayes and Wilson (2008), with exact expectations in place of samples."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from hashlib import blake2b

import numpy as np

from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.lattices import all_strings, layer
from grammarlang.engine.arrays import Floats
from grammarlang.engine.automaton import MOST_ARCS, Automaton
from grammarlang.engine.product import product, project
from grammarlang.engine.stepped import Stepped
from grammarlang.errors import GrammarError, error
from grammarlang.learning import batch
from grammarlang.learning.phonotactics.climbing import Climber
from grammarlang.learning.phonotactics.curvature import Curvature
from grammarlang.learning.phonotactics.likelihood import Likelihood
from grammarlang.learning.phonotactics.sample import Sample
from grammarlang.learning.phonotactics.selection import Proposal, Selector
from grammarlang.phonology.constraints import Constraint, Model, Prior
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.patterns import Pattern
from grammarlang.phonology.phonotactics import NEAR, Training

GROWTH = 25  # between two refits, a grammar grows by one constraint and a 25th of its size
CLIMBING_GROWTH = 6
FAR_ARCS = 1_000_000  # that induced constraints on tiers or in wide windows may bring the lattice to
ROOM = 0.125  # the share of the arcs left that one of them may take, past the first half
ACCURACY_RATIO = 20  # strings drawn for each word, to judge accuracy on tiers
SHORTFALL = 0.1  # of the log posterior, in a rough fit
DECIMALS = 6  # of a final weight, so that a saved model is both readable and exact


class Learner:
    """A grammar in training. `expected` holds each constraint's expected violations just before it came in."""

    def __init__(self, training: Training, inventory: Inventory, data: Data) -> None:
        self.training, self.inventory = training, inventory
        self.constraints = list(training.constraints)
        self.lattice = all_strings(self.constraints, len(inventory.segments), training.memory)
        self.likelihood = Likelihood(self.lattice, data, training.normalization)
        self.random = np.random.default_rng(training.seed)
        self.passed_over = 0  # candidates that the lattice had no room for
        self._exhausted = False
        self.induced: list[Proposal] = []
        self.least = -np.inf if training.induction.rewards else 0.0
        self._data, self._automata = data, [self._compile(constraint.pattern) for constraint in self.constraints]
        self.weights = np.zeros(len(self.constraints))
        self.expected = self.lattice.violations(self.likelihood.with_flow(self.weights)[1]).tolist()
        self._fitted = self.weights = self.fit(training.variance)

    def fitted(self) -> Floats:
        """The best weights for the present constraints. Asking for them does not change what is learned."""
        if len(self._fitted) < len(self.constraints):
            self._fitted = self.fit(self.training.variance)
        return self._fitted

    def grow(self) -> Iterator[None]:
        """Add constraints up to the size asked for or until no candidate is left, pausing after each."""
        size = self.training.induction.size
        while len(self.constraints) < size and not self._exhausted:
            yield from self._round(size)

    def advance(self, size: int) -> None:
        """Grow to this size, if there are candidates enough."""
        while len(self.constraints) < size and not self._exhausted:
            list(self._round(size))

    def with_only(self, induced: Iterable[Proposal]) -> "Learner":
        """A learner of the same data that has induced just these."""
        learner = Learner(self.training, self.inventory, self._data)
        learner.passed_over = self.passed_over
        for proposal in induced:
            learner.add(proposal)
        return learner

    def add(self, proposal: Proposal) -> None:
        automaton = self._compile(proposal.pattern)
        if not self.training.memory:
            self.lattice.join(automaton)
        self.lattice.add(automaton, layer(proposal.pattern))
        self._automata.append(automaton)
        self.constraints.append(Constraint(f"* {proposal.pattern}", proposal.pattern, self.training.place))
        self.weights = np.append(self.weights, proposal.weight)
        self.expected.append(proposal.expected)
        self.induced.append(proposal)

    def sample(self, ratio: float) -> Sample:
        return Sample(self.likelihood, self.weights, ratio, self.random)

    def posterior(self, weights: Floats) -> float:
        return self.likelihood.value(weights) - self._priors(self.training.variance).loss(weights)[0]

    def curvature(self, variance: float) -> Floats:
        """An estimate of the log posterior's."""
        precisions = np.maximum(self._priors(variance).precisions(self.weights), 1e-2)
        # At the optimum a constraint is expected to be violated precision × weight times more than it is.
        return self._curvature.of(self._automata) + np.diag(precisions * (1 + np.abs(self.weights)))

    def fit(self, variance: float, fine: bool = False) -> Floats:
        """The best weights under a prior of this variance, for the constraints that have none of their own."""
        likelihood, weights, priors, least = self.likelihood, self.weights, self._priors(variance), self.least
        try:
            if self.training.induction.exhaustive:
                tolerance = batch.FINE if fine else batch.ROUGH
                return batch.fit(likelihood.with_gradient, weights, likelihood.observed, priors, tolerance, least)
            shortfall = 1e-10 if fine else SHORTFALL
            return batch.approach(likelihood.with_gradient, weights, self.curvature(variance), priors, shortfall, least)
        except FloatingPointError:
            raise error(
                self.training.place,
                f"the weights of `{self.training.name}` grow until all strings of some length have probability 0",
                "give the priors smaller means, or a smaller variance",
            ) from None

    def finish(self) -> Model:
        self.weights = self.fit(self.training.variance, fine=True).round(DECIMALS)
        weighted = zip(self.constraints, self.weights.tolist(), strict=True)
        constraints = tuple(replace(constraint, weight=weight, prior=None) for constraint, weight in weighted)
        return Model(self.training.name, self.inventory, constraints, self.training.normalization)

    def _round(self, limit: int) -> Iterator[None]:
        """One search and one refit."""
        size, self._exhausted = len(self.constraints), True
        if isinstance(self._selector, Climber):
            goal, proposals = min(size + 1 + size // CLIMBING_GROWTH, limit), self._selector.proposals()
        else:
            goal, proposals = min(size + 1 + size // GROWTH, limit), self._selector.proposals(several=size >= GROWTH)
        for proposal in proposals:
            self._exhausted = False
            if self._admit(proposal.pattern):
                self.add(proposal)
                yield
            if len(self.constraints) == goal:
                break
        self.weights = self.fitted()

    def _admit(self, pattern: Pattern) -> bool:
        """Whether a candidate is new, and there is room for it."""
        try:
            automaton = self._compile(pattern)
        except GrammarError:  # too many states
            self.passed_over += 1
            return False
        if (fingerprint := _fingerprint(automaton)) in self._known:
            return False
        self._known.add(fingerprint)
        if layer(pattern) is None:
            return True
        lattice, most_arcs = self._reserve
        arcs = lattice.targets.size
        fits = lattice.join(automaton, max(most_arcs // 2, arcs + int(ROOM * (most_arcs - arcs))))
        self.passed_over += not fits
        return fits

    @cached_property
    def _reserve(self) -> tuple[Stepped, int]:
        """The lattice with every state that near constraints could ever ask for, and the arcs that it may have."""
        memory = min(self.training.induction.window, NEAR) - 1
        lattice = all_strings(self.training.constraints, len(self.inventory.segments), memory)
        return lattice, min(max(FAR_ARCS, 4 * lattice.targets.size), MOST_ARCS)

    @cached_property
    def _selector(self) -> Selector | Climber:
        training, inventory = self.training, self.inventory
        if training.induction.exhaustive:
            return Selector(training, inventory, self.lattice.ngrams(self.likelihood.flow), self._expect)
        if training.induction.accuracy:
            return Selector(training, inventory, self._estimate(0), lambda: self._estimate(1))
        return Climber(training, inventory, self.sample, lambda: len(self.constraints), self.random)

    @cached_property
    def _known(self) -> set[bytes]:
        return set(map(_fingerprint, self._automata))

    @cached_property
    def _curvature(self) -> Curvature:
        return Curvature(self._data, self.training.normalization.pooled)

    def _expect(self) -> list[Floats]:
        return self.lattice.ngrams(self.likelihood.with_flow(self.weights)[1])

    def _estimate(self, side: int) -> list[Floats]:
        """For each tier and width, the n-grams of the data (side 0) or of a sample (side 1)."""
        induction, sample = self.training.induction, self.sample(ACCURACY_RATIO * side)
        return [sample.tables(tier, n + 1)[side] for tier in (None, *induction.tiers) for n in range(induction.window)]

    def _priors(self, variance: float) -> batch.Priors:
        priors = [constraint.prior or Prior(0, variance) for constraint in self.constraints]
        means, variances = np.array([(p.mean, p.variance) for p in priors], np.float64).reshape(-1, 2).T
        heavy = [self.training.heavy_tails and not constraint.prior for constraint in self.constraints]
        return batch.Priors(means, variances, np.array(heavy, bool))

    def _compile(self, pattern: Pattern) -> Automaton:
        return compile_pattern(pattern, len(self.inventory.segments), self.training.place)


def _fingerprint(automaton: Automaton) -> bytes:
    """Equal for constraints that give the same marks, however they are written: a minimal automaton is unique."""
    targets = np.ascontiguousarray(automaton.targets)
    canonical = product(targets, targets, len(targets))
    return blake2b(canonical.tobytes() + automaton.marks[project(canonical, targets)].tobytes()).digest()
