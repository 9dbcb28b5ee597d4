"""One run of a learner, on all the rows or with one fold held out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from grammarlang.learning.phonotactics.choices import settle
from grammarlang.learning.phonotactics.learner import Learner
from grammarlang.learning.phonotactics.likelihood import Likelihood
from grammarlang.learning.phonotactics.pruning import pruned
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
    training: Training  # with the learner's choices filled in
    grown: int  # the size before pruning
    passed_over: int


def split(data: Data, folds: int, seed: int, fold: int) -> tuple[Data, Data]:
    """The rows to train on, and those held out. Every row is held out in one fold."""
    held = np.random.default_rng(seed).permutation(len(data)) % folds == fold
    return data.rows(np.flatnonzero(~held).tolist()), data.rows(np.flatnonzero(held).tolist())


def run_trial(
    training: Training, inventory: Inventory, data: Data, fold: int | None, progress: Callable[[float], None]
) -> Trial:
    """`progress` hears what share of its size the grammar has reached."""
    seen, held_out = (data, None) if fold is None else split(data, training.folds, training.seed, fold)
    head = 0.7 * ("induce" in training.open)  # the share of the work that goes into choosing
    training = settle(training, inventory, seen, lambda share: progress(head * share))
    learner, size = Learner(training, inventory, seen), max(training.induction.size, len(training.constraints))

    def report() -> None:
        progress(head + (1 - head) * len(learner.constraints) / (size + 1))

    growth, grown = learner.grow(), 0
    if training.induction.prunes and training.induces:
        for _ in growth:
            report()
        # What remains is then added afresh, so that each size is the start of the final grammar.
        grown, kept, learner = len(learner.constraints), pruned(learner), learner.with_only([])
        growth = map(learner.add, kept)
    judge = Likelihood(learner.lattice, held_out, training.normalization) if held_out else learner.likelihood
    curve, stages = {}, []
    for _ in chain([None], growth):
        if training.folds:
            curve[len(learner.constraints)] = judge.value(learner.fitted())
        if training.keeps_stages and fold is None:
            stages.append(tuple(learner.fitted().tolist()))
        if not grown:
            report()
    model = learner.finish()
    if stages:
        model = replace(model, stages=(*stages[:-1], tuple(model.weights)))
    curve[len(model.constraints)] = judge.value(learner.weights)
    observed, grown = learner.likelihood.observed.tolist(), grown or len(model.constraints)
    return Trial(model, observed, learner.expected, curve, training, grown, learner.passed_over)
