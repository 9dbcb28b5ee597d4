"""The phonotactic learner of Hayes and Wilson (2008), with exact expectations in place of samples."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b

import numpy as np

from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.lattices import all_strings
from grammarlang.engine.arrays import Floats
from grammarlang.engine.automaton import Automaton
from grammarlang.errors import error
from grammarlang.learning import batch
from grammarlang.learning.phonotactics.likelihood import Likelihood
from grammarlang.learning.phonotactics.selection import Proposal, Selector
from grammarlang.phonology.constraints import Constraint, Model, Prior
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.patterns import Pattern
from grammarlang.phonology.phonotactics import Training

GROWTH = 25  # between two refits, a grammar grows by one constraint and a 25th of its size
DECIMALS = 6  # of a final weight, so that a saved model is both readable and exact


class Learner:
    """A grammar in training. `expected` holds each constraint's expected violations just before it came in."""

    def __init__(self, training: Training, inventory: Inventory, data: Data) -> None:
        self.training, self.inventory = training, inventory
        self.constraints = list(training.constraints)
        memory = training.induction.window - 1 if training.induces else 0
        self.lattice = all_strings(self.constraints, len(inventory.segments), memory)
        self.likelihood = Likelihood(self.lattice, data, training.normalization)
        self.weights = np.zeros(len(self.constraints))
        self.expected = self.lattice.violations(self.likelihood.with_flow(self.weights)[1]).tolist()
        self._fitted = self.weights = self._fit(batch.ROUGH)

    def fitted(self) -> Floats:
        """The best weights for the present constraints. Asking for them does not change what is learned."""
        if len(self._fitted) < len(self.constraints):
            self._fitted = self._fit(batch.ROUGH)
        return self._fitted

    def grow(self) -> Iterator[None]:
        """Add constraints up to the size asked for or until no candidate is left, pausing after each."""
        if not self.training.induces:
            return
        induction = self.training.induction
        selector = Selector(self.training, self.inventory, self.lattice.ngrams(self.likelihood.flow), self._expect)
        known = {self._fingerprint(constraint.pattern) for constraint in self.constraints}
        while (size := len(self.constraints)) < induction.size:
            goal, exhausted = min(size + 1 + size // GROWTH, induction.size), True
            for proposal in selector.proposals(several=size >= GROWTH):
                exhausted = False
                if (fingerprint := self._fingerprint(proposal.pattern)) not in known:
                    known.add(fingerprint)
                    self._add(proposal)
                    yield
                if len(self.constraints) == goal:
                    break
            if exhausted:
                return
            self.weights = self.fitted()

    def finish(self) -> Model:
        self.weights = self._fit(batch.FINE).round(DECIMALS)
        weighted = zip(self.constraints, self.weights.tolist(), strict=True)
        constraints = tuple(replace(constraint, weight=weight, prior=None) for constraint, weight in weighted)
        return Model(self.training.name, self.inventory, constraints, self.training.normalization)

    def _add(self, proposal: Proposal) -> None:
        self.constraints.append(Constraint(f"* {proposal.pattern}", proposal.pattern, self.training.place))
        self.lattice.add(self._compile(proposal.pattern))
        self.weights = np.append(self.weights, proposal.weight)
        self.expected.append(proposal.expected)

    def _expect(self) -> list[Floats]:
        return self.lattice.ngrams(self.likelihood.with_flow(self.weights)[1])

    def _fit(self, tolerance: float) -> Floats:
        default = Prior(0, self.training.variance)
        priors = [constraint.prior or default for constraint in self.constraints]
        means, precisions = np.array([p.mean for p in priors]), np.array([1 / p.variance for p in priors])
        likelihood = self.likelihood
        try:
            return batch.fit(likelihood.with_gradient, self.weights, likelihood.observed, means, precisions, tolerance)
        except FloatingPointError:
            raise error(
                self.training.place,
                f"the weights of `{self.training.name}` grow until all strings of some length have probability 0",
                "give the priors smaller means, or a smaller variance",
            ) from None

    def _compile(self, pattern: Pattern) -> Automaton:
        return compile_pattern(pattern, len(self.inventory.segments), self.training.place)

    def _fingerprint(self, pattern: Pattern) -> bytes:
        """Equal for constraints that give the same marks, however they are written."""
        return blake2b(self.lattice.marks(self._compile(pattern)).tobytes()).digest()
