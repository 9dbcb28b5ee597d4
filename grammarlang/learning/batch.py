"""The weights that are most probable given the data and their priors."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import fmin_l_bfgs_b

from grammarlang.engine.arrays import Floats, Integers

# Limits on the gradient, in standard errors of a weight.
ROUGH = 1e-2
FINE = 1e-7

LONGEST_STEP = 2.0  # of one weight
HALVINGS = 12


@dataclass(frozen=True)
class Priors:
    """A Gaussian for each weight or, where it is `heavy`, a Cauchy distribution whose scale is √variance."""

    means: Floats
    variances: Floats
    heavy: Integers

    def precisions(self, weights: Floats) -> Floats:
        """Of the Gaussians that would pull as hard on these weights."""
        spreads = np.where(self.heavy, (self.variances + (weights - self.means) ** 2) / 2, self.variances)
        return 1 / spreads

    def loss(self, weights: Floats, value: float = 0.0, gradient: Floats | float = 0.0) -> tuple[float, Floats]:
        """The negative log posterior and its gradient, given those of the log likelihood."""
        offsets = weights - self.means
        squares = offsets**2 / self.variances
        cost = np.where(self.heavy, np.log1p(squares), squares / 2).sum()
        return float(cost) - value, self.precisions(weights) * offsets - gradient


def fit(
    likelihood: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    observed: Floats,
    priors: Priors,
    tolerance: float,
    least: float = 0.0,
) -> Floats:
    """Maximize a log likelihood, which comes with its gradient, over weights of at least `least`."""
    if not len(start):
        return start
    # A weight's curvature is near its count of violations; evening these out saves most of the steps.
    scale = 1 / np.sqrt(observed + priors.precisions(start) + 1)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        value, slope = priors.loss(weights, *likelihood(weights))
        if not np.isfinite(value):
            raise FloatingPointError
        return value, slope * scale

    best, _, _ = fmin_l_bfgs_b(loss, start / scale, bounds=[(least / s, None) for s in scale], factr=1, pgtol=tolerance)
    return best * scale


def approach(
    likelihood: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    curvature: Floats,
    priors: Priors,
    shortfall: float,
    least: float = 0.0,
) -> Floats:
    """Come within about `shortfall` of the maximum that `fit` finds, in far fewer steps.

    That takes an estimate of the log posterior's `curvature`, which projected BFGS then corrects.
    """
    weights, (value, slope) = start, priors.loss(start, *likelihood(start))
    if not np.isfinite(value):
        raise FloatingPointError
    while (free := np.flatnonzero((weights > least) | (slope < 0))).size:
        step = np.zeros(len(weights))
        step[free] = -cho_solve(cho_factor(curvature[np.ix_(free, free)]), slope[free])
        if -slope @ step / 2 < shortfall:
            break
        step *= min(1, LONGEST_STEP / np.abs(step).max())
        for _ in range(HALVINGS):
            trial = np.maximum(weights + step, least)
            lower, new_slope = priors.loss(trial, *likelihood(trial))
            if -np.inf < lower < value:
                break
            step /= 2
        else:
            break
        moved, bent = trial - weights, new_slope - slope
        if (actual := moved @ bent) > 0:
            foreseen = curvature @ moved
            curvature = curvature + np.outer(bent, bent / actual) - np.outer(foreseen, foreseen / (moved @ foreseen))
        weights, value, slope = trial, lower, new_slope
    return weights
