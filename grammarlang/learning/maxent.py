"""Batch MaxEnt: the weights under which the observed forms are most probable, hidden structure summed out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import LinearConstraint, minimize

from grammarlang.engine.arrays import Floats
from grammarlang.engine.exact import Evaluator
from grammarlang.errors import error
from grammarlang.learning.contests import Contests
from grammarlang.phonology.links import Criterion
from grammarlang.phonology.multilevel import Course

ROUGH, FINE = 1e-4, 1e-9  # limits on the gradient
MOST_ERRORS = 300  # with more constraints, standard errors are left out
RESTART_ARCS = 3_000_000  # by default, restarts × the data's arcs is about this
DECIMALS = 6


@dataclass(frozen=True)
class Estimate:
    weights: Floats
    log_likelihood: float
    errors: Sequence[float | None] = ()
    identified: Sequence[bool | None] = ()
    accuracy: float = 0.0
    held_out: float = 0.0  # summed over the rows that were


@dataclass
class Objective:
    """The log likelihood is Σ amounts × log sums, over own lattices with a plus and rivals with a minus."""

    evaluator: Evaluator
    amounts: Floats
    means: Floats
    precisions: Floats

    def likelihood(self, weights: Floats) -> tuple[float, Floats]:
        logs, marks = self.evaluator.log_sums(weights, self.amounts)
        return (float(self.amounts @ logs), -marks) if np.isfinite(logs).all() else (-np.inf, marks)

    def posterior(self, weights: Floats) -> tuple[float, Floats]:
        value, gradient = self.likelihood(weights)
        pull = self.precisions * (weights - self.means)
        return value - float(pull @ (weights - self.means)) / 2, gradient - pull

    def converges(self, weights: Floats) -> bool:
        return bool(np.isfinite(self.evaluator.log_sums(weights)[0]).all())

    def information(self, weights: Floats) -> Floats:
        """Minus the Hessian of the log likelihood, by differences of its exact gradient."""
        step = 1e-4
        while not self.converges(weights - 100 * step):
            step /= 10
        rows = [self.likelihood(weights - d)[1] - self.likelihood(weights + d)[1] for d in step * np.eye(len(weights))]
        return (np.array(rows) + np.array(rows).T) / (4 * step)


class Fitter:
    def __init__(self, course: Course, contests: Contests, criteria: Sequence[Criterion]) -> None:
        self.course, self.lattices, self.frequencies = course, contests.lattices, contests.frequencies
        self.rows, self.own, self.rivals = np.array(contests.pairs(), np.int64).reshape(-1, 3).T
        priors = [criteria[number].prior for number in course.constraints]
        self.means = np.array([prior.mean if prior else 0.0 for prior in priors])
        self.precisions = np.array([1 / (prior.variance if prior else course.variance) for prior in priors])
        self.floor = np.full(len(priors), -np.inf if course.rewards else 0.0)
        self.order = np.zeros((len(course.fixed), len(priors)))
        for row, pair in zip(self.order, course.fixed, strict=True):
            row[[course.constraints.index(number) for number in pair]] = 1, -1
        # A fold holds out whole inputs: part of an input's variants would misstate their proportions.
        inputs, self.inputs = np.unique(
            contests.table[:, 1:].max(axis=1) if not course.production else contests.table[:, 1], return_inverse=True
        )
        if course.folds > len(inputs):
            raise error(course.place, f"`{course.data}` has {len(inputs):,} inputs, too few for {course.folds} folds")
        nodes = np.diff(self.lattices.graphs.first_node)
        hidden = bool((self.lattices.sizes[self.own] >= nodes[self.own]).any())
        arcs = len(self.lattices.graphs.kinds)
        self.restarts = (
            int(np.clip(RESTART_ARCS / arcs, 3, 200)) * hidden if course.restarts is None else course.restarts
        )
        self.seconds = 3e-6 * arcs * (1 + min(self.restarts, 5))

    def estimate(self, fold: int | None, progress: Callable[[float], None]) -> Estimate:
        random = np.random.default_rng([self.course.seed, 0 if fold is None else fold + 1])
        dealt = np.random.default_rng(self.course.seed).permutation(self.inputs.max() + 1) % max(self.course.folds, 1)
        held = dealt[self.inputs] == fold
        evaluator = Evaluator(self.lattices, sums=True)
        objective = Objective(evaluator, self._amounts(~held), self.means, self.precisions)
        ideal = self._ideal(~held)
        best, height = self.means, -np.inf
        for restart in range(self.restarts + 1):
            start = random.exponential(random.choice([1, 3, 10]), len(best)) if restart else np.ones(len(best))
            weights = self._climb(objective, start, ROUGH)
            if (value := objective.posterior(weights)[0]) > height + 1e-6:
                best, height = weights, value
            progress((restart + 1) / (self.restarts + 2))
            if objective.likelihood(best)[0] > ideal - 0.01:  # the data's own proportions: nothing fits better
                break
        best = self._climb(objective, best, FINE)
        information = objective.information(best) if len(best) <= MOST_ERRORS and fold is None else None
        if information is not None and not len(self.order):
            best = self._polish(objective, best, information)
        best = best.round(DECIMALS) + 0.0
        value = objective.likelihood(best)[0]
        if fold is not None:
            return Estimate(best, value, held_out=float(self._amounts(held) @ evaluator.log_sums(best)[0]))
        return Estimate(best, value, *self._errors(information), self._accuracy(evaluator, best))

    def _amounts(self, kept: NDArray[np.bool_]) -> Floats:
        counts, size = (self.frequencies * kept)[self.rows], len(self.lattices)
        return np.subtract(np.bincount(self.own, counts, size), np.bincount(self.rivals, counts, size), dtype=float)

    def _ideal(self, kept: NDArray[np.bool_]) -> float:
        counts = (self.frequencies * kept)[self.rows]
        shares = counts[counts > 0] / np.bincount(self.rivals, counts)[self.rivals][counts > 0]
        return float(counts[counts > 0] @ np.log(shares))

    def _climb(self, objective: Objective, weights: Floats, tolerance: float) -> Floats:
        """An optimizer must never meet a sum that diverges. Raising a weight keeps a sum finite, so it works in a
        box whose lowest corner converges, and the corner moves for as long as the weights press against it."""
        cyclic = np.flatnonzero(self.lattices.on_cycles)
        weights = np.maximum(weights, self.floor)
        while not objective.converges(weights):
            weights[cyclic] = 2 * np.abs(weights[cyclic]) + 1
        pressing = cyclic
        for _ in range(500):
            corner = self.floor.copy()
            corner[cyclic] = weights[cyclic]
            for group in (pressing, np.setdiff1d(cyclic, pressing)):
                corner = self._lowered(objective, corner, group)
            weights = self._optimize(objective, weights, corner, tolerance)
            slopes = objective.posterior(weights)[1]
            pressing = cyclic[((weights < corner + 1e-9) & (corner > self.floor) & (slopes < -tolerance))[cyclic]]
            if not len(pressing):
                break
        return weights

    def _lowered(self, objective: Objective, corner: Floats, group: NDArray[np.intp]) -> Floats:
        """The corner with these constraints as much lower as is safe."""
        cyclic = self.lattices.on_cycles
        for drop in 16 * 0.5 ** np.arange(40 if len(group) else 0):
            trial = corner.copy()
            trial[group] = np.maximum(corner[group] - drop, self.floor[group])
            if objective.converges(np.where(cyclic, trial, 0)):
                return trial
        return corner

    def _optimize(self, objective: Objective, start: Floats, corner: Floats, tolerance: float) -> Floats:
        size = max(np.abs(objective.amounts).sum() / 2, 1e-300) if len(self.order) else 1.0

        def loss(weights: Floats) -> tuple[float, Floats]:
            value, gradient = objective.posterior(weights)
            return -value / size, -gradient / size

        bounds = [(least, None) for least in corner]
        if len(self.order):
            above = LinearConstraint(self.order, 0, np.inf)
            options = {"ftol": 1e-14, "maxiter": 1000}
            return minimize(loss, start, jac=True, bounds=bounds, constraints=above, method="SLSQP", options=options).x
        options = {"gtol": tolerance, "ftol": 1e-16 if tolerance == FINE else 1e-7, "maxcor": 20}
        return minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", options=options).x

    def _polish(self, objective: Objective, weights: Floats, information: Floats) -> Floats:
        """Newton's steps, which go by the gradient alone, and so see further than the value can on a flat top."""
        curvature = information + np.diag(self.precisions)
        for _ in range(20):
            slopes = objective.posterior(weights)[1]
            free = (weights > self.floor) | (slopes > 0)
            trial = weights.copy()
            trial[free] += np.linalg.pinv(curvature[np.ix_(free, free)], 1e-11, hermitian=True) @ slopes[free]
            trial = np.maximum(trial, self.floor)
            value, after = objective.posterior(trial)
            if (
                abs(trial - weights).max() > 1
                or value == -np.inf
                or not abs(after[free]).sum() < abs(slopes[free]).sum() / 1.2
            ):
                break
            weights = trial
        return weights

    def _errors(self, information: Floats | None) -> tuple[list[float | None], list[bool | None]]:
        """A weight is not identified if it takes part in a direction along which the likelihood is flat."""
        if information is None:
            return [None] * len(self.means), [None] * len(self.means)
        curvatures, directions = np.linalg.eigh(information)
        flat = curvatures < 1e-8 * curvatures.max() + 1e-4 * min(1, self.frequencies.mean())
        identified = (directions[:, flat] ** 2).sum(axis=1) < 1e-4
        steep = directions[:, ~flat] * curvatures[~flat] @ directions[:, ~flat].T
        variances = np.diag(np.linalg.pinv(steep + np.diag(self.precisions), 1e-13, hermitian=True))
        return [
            float(np.sqrt(v)) if known else None for v, known in zip(variances, identified, strict=True)
        ], identified.tolist()

    def _accuracy(self, evaluator: Evaluator, weights: Floats) -> float:
        """The share of the data that the grammar makes more probable than all their rivals together."""
        logs, counts = evaluator.log_sums(weights)[0], self.frequencies[self.rows]
        return float(counts @ (logs[self.own] - logs[self.rivals] > np.log(0.5) + 1e-6) / counts.sum())
