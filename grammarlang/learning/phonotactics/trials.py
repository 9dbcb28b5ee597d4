"""One run of a learner, on all the rows or with one fold held out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from threadpoolctl import threadpool_limits

from grammarlang.learning.phonotactics.learner import Learner
from grammarlang.learning.phonotactics.likelihood import Likelihood
from grammarlang.phonology.constraints import Model
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.phonotactics import Training


@dataclass(frozen=True)
class Trial:
    """`curve` is the log likelihood at each size that was measured: of the held-out rows, if there are any."""

    model: Model
    observed: list[float]
    expected: list[float]
    curve: dict[int, float]


def split(data: Data, folds: int, seed: int, fold: int) -> tuple[Data, Data]:
    """The rows to train on, and those held out. Every row is held out in one fold."""
    held = np.random.default_rng(seed).permutation(len(data)) % folds == fold
    return data.rows(np.flatnonzero(~held).tolist()), data.rows(np.flatnonzero(held).tolist())


def run_trial(
    training: Training, inventory: Inventory, data: Data, fold: int | None, progress: Callable[[float], None]
) -> Trial:
    """`progress` hears what share of its size the grammar has reached."""
    # The matrices are too small for threads to pay, and the result must not depend on their number.
    with threadpool_limits(1):
        seen, held_out = (data, None) if fold is None else split(data, training.folds, training.seed, fold)
        learner = Learner(training, inventory, seen)
        judge = Likelihood(learner.lattice, held_out, training.normalization) if held_out else learner.likelihood
        curve, stages = {}, []
        for _ in chain([None], learner.grow()):
            if training.folds:
                curve[len(learner.constraints)] = judge.value(learner.fitted())
            if training.keeps_stages and fold is None:
                stages.append(tuple(learner.fitted().tolist()))
            progress(len(learner.constraints) / (max(training.induction.size, len(learner.constraints)) + 1))
        model = learner.finish()
        if stages:
            model = replace(model, stages=(*stages[:-1], tuple(model.weights)))
        curve[len(model.constraints)] = judge.value(learner.weights)
        return Trial(model, learner.likelihood.observed.tolist(), learner.expected, curve)
