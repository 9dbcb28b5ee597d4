"""The outcome of training, as tables."""

from collections.abc import Sequence

from grammarlang.analysis.description import weights
from grammarlang.learning.phonotactics.trials import Trial
from grammarlang.phonology.data import Data
from grammarlang.phonology.patterns import slots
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


def choices(training: Training, trial: Trial) -> Table:
    """The settings that the learner chose. Of the kinds of candidates that competed, it lists those that won."""
    induction, induced = trial.training.induction, trial.model.constraints[len(training.constraints) :]
    terms = [term for constraint in induced for term in slots(constraint.pattern.terms)]
    variables = [binding.variable for term in terms for binding in term.bindings]
    kinds = {
        "complements": any("^" in term.text for term in terms),
        "identity": any(variable.isdigit() for variable in variables),
        "agreement": not all(variable.isdigit() for variable in variables),
        "rewards": any(weight < 0 for weight in trial.model.weights),
    }
    values = {
        "induce": f"{trial.grown}" + f", pruned to {len(trial.observed)}" * induction.prunes,
        "variance": f"{trial.training.variance:g}",
        "tails": "heavy" if trial.training.heavy_tails else "light",
        "window": f"{max((len(constraint.pattern.terms) for constraint in induced), default=1)}",
        "allow": ", ".join(kind for kind, used in kinds.items() if used) or "nothing",
        "tiers": ", ".join(tier.text for tier in induction.tiers) or "none",
    }
    chosen = ({"model": training.name, "setting": key, "value": values[key]} for key in values if key in training.open)
    return Table.of("choices", chosen)
