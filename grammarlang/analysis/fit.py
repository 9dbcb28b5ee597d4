"""The outcome of training, as tables."""

from collections.abc import Sequence

from grammarlang.analysis.description import weights
from grammarlang.learning.phonotactics.trials import Trial
from grammarlang.phonology.data import Data
from grammarlang.phonology.phonotactics import Training
from grammarlang.tables import Table, count


def learned(training: Training, trial: Trial) -> Table:
    written = len(training.constraints)
    origins = ["written"] * written + ["induced"] * (len(trial.observed) - written)
    counts: dict[str, Sequence[object]] = {
        "origin": origins,
        "observed": list(map(count, trial.observed)),
        "expected": trial.expected,
    }
    return Table("weights", {**weights(trial.model).columns, **counts} if origins else {})


def fit(data: Data, trial: Trial, folds: Sequence[Trial]) -> Table:
    """A row for each size that was measured. A fold that ran out of candidates stays at its last size."""
    words = sum(data.frequencies)

    def held_out(size: int) -> float | None:
        return sum(fold.curve[min(size, len(fold.observed))] for fold in folds) / words if folds else None

    about = {"model": trial.model.name, "data": data.name, "words": count(words)}
    return Table.of(
        "fit",
        (
            about | {"constraints": size, "log_likelihood": value, "held_out": held_out(size)}
            for size, value in trial.curve.items()
        ),
    )
