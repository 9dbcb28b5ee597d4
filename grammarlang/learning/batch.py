"""The weights that are most probable given the data and a Gaussian prior."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import fmin_l_bfgs_b

from grammarlang.engine.arrays import Floats

# Limits on the gradient, in standard errors of a weight.
ROUGH = 1e-2
FINE = 1e-7


def fit(
    likelihood: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    observed: Floats,
    means: Floats,
    precisions: Floats,
    tolerance: float,
) -> Floats:
    """Maximize a log likelihood, which comes with its gradient, over weights of at least 0."""
    if not len(start):
        return start
    # A weight's curvature is near its count of violations; evening these out saves most of the steps.
    scale = 1 / np.sqrt(observed + precisions + 1)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        value, gradient = likelihood(weights)
        if not np.isfinite(value):
            raise FloatingPointError
        pull = precisions * (weights - means)
        return float(pull @ (weights - means)) / 2 - value, (pull - gradient) * scale

    best, _, _ = fmin_l_bfgs_b(loss, start / scale, bounds=[(0, None)] * len(start), factr=1, pgtol=tolerance)
    return best * scale
