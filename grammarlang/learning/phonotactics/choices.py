"""What `induce auto` and `tiers auto` leave open, settled from the training data alone."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from grammarlang.engine.arrays import Integers
from grammarlang.learning.phonotactics.learner import Learner
from grammarlang.learning.phonotactics.likelihood import Likelihood
from grammarlang.learning.phonotactics.tiers import find_tiers
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.phonotactics import Training

PARTS = 5
ENOUGH = 800  # held-out words, after which no further part is held out
STRIDE = 1.25  # from one size that is tried to the next
PATIENCE = 2  # sizes in a row that may bring no progress
PROGRESS = 0.002  # the share of the held-out log likelihood that each stride must win
VARIANCES = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0)


def settle(training: Training, inventory: Inventory, data: Data, progress: Callable[[float], None]) -> Training:
    if "tiers" in training.open and training.induces:
        training = replace(training, induction=replace(training.induction, tiers=find_tiers(training, inventory, data)))
    if "induce" not in training.open:
        return training
    folds = [(Learner(training, inventory, seen), held) for seen, held in _folds(data, training.seed)]
    size = _best_size(folds, training, progress)
    training = replace(training, induction=replace(training.induction, size=size))
    if "variance" not in training.open or not folds:
        return training
    scores = np.zeros(len(VARIANCES))
    for grown, held in folds:
        learner = grown.with_only(grown.induced[: size - len(training.constraints)])
        judge = Likelihood(learner.lattice, held, training.normalization)
        for number, variance in enumerate(VARIANCES):
            learner.weights = learner.fit(variance)
            scores[number] += judge.value(learner.weights)
    return replace(training, variance=VARIANCES[scores.argmax()])


def _best_size(folds: list[tuple[Learner, Data]], training: Training, progress: Callable[[float], None]) -> int:
    judges = [(learner, Likelihood(learner.lattice, held, training.normalization)) for learner, held in folds]

    def score(size: int) -> float:
        for learner, _ in judges:
            learner.advance(size)
        return sum(judge.value(learner.weights) for learner, judge in judges)

    size = best_size = len(training.constraints)
    best, idle = score(size), 0
    while idle < PATIENCE and size < training.induction.size:
        size = min(max(size + 5, math.ceil(size * STRIDE)), training.induction.size)
        idle += 1
        if (value := score(size)) > best + idle * PROGRESS * abs(best):
            best, best_size, idle = value, size, 0
        progress(size / (size + 100))
    return best_size


def _folds(data: Data, seed: int) -> Iterator[tuple[Data, Data]]:
    """The words to learn from, and those held out. The occurrences of one form can fall on both sides."""
    frequencies = np.array(data.frequencies, np.float64)
    occurrences = np.clip(frequencies, 1, 1e9).astype(np.int64)
    dealt = np.random.default_rng(seed).multinomial(occurrences, [1 / PARTS] * PARTS).T

    def part(counts: Integers) -> Data:
        shares = frequencies * counts / occurrences
        rows = np.flatnonzero(shares).tolist()
        return Data(data.name, [data.forms[row] for row in rows], shares[rows].tolist())

    for held in dealt[: math.ceil(ENOUGH * PARTS / frequencies.sum())]:
        if all(fold := (part(occurrences - held), part(held))):
            yield fold
