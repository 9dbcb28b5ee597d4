"""Checking and running the training of MaxEnt phonotactic models."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from grammarlang.api.results import Results
from grammarlang.api.workers import Plan, Task
from grammarlang.engine.arrays import Words
from grammarlang.engine.automaton import MOST_ARCS
from grammarlang.errors import counted, error
from grammarlang.language.printer import write_model
from grammarlang.phonology.classes import natural_classes
from grammarlang.phonology.constraints import Constraint, Model, Normalization
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import SYLLABLE_EDGE, Inventory
from grammarlang.phonology.patterns import extent
from grammarlang.phonology.phonotactics import NEAR, Training

if TYPE_CHECKING:
    from grammarlang.learning.phonotactics.trials import Trial

ARCS_A_SECOND = 2e8


def plan(training: Training, inventory: Inventory, data: Data) -> Plan[tuple[Model, Results]]:
    from grammarlang.learning.phonotactics.trials import run_trial

    words = training.counted(data)
    seconds, folds = _seconds(training, inventory, words), (None, *range(training.folds))
    tasks = [Task(training.name, seconds, partial(run_trial, training, inventory, words, fold)) for fold in folds]
    return Plan(tasks, partial(_finish, training, words))


def _finish(training: Training, words: Data, trials: Sequence["Trial"]) -> tuple[Model, Results]:
    from grammarlang.analysis.onelevel.fit import choices, fit, learned

    trial, *folds = trials
    results = Results([fit(words, trial, folds), learned(training, trial)], {training.name: write_model(trial.model)})
    if training.open and training.induces:
        results.parts.append(choices(training, trial))
    if trial.grown < trial.training.induction.size:
        why = "is accurate enough" if training.induction.accuracy else "improves the fit"
        results.notes.append(f"`{training.name}` stops at {counted(trial.grown, 'constraint')}: no other {why}.")
    if training.induces and not trial.training.induction.exhaustive:
        crowded = f" Its automaton had no room for {counted(trial.passed_over, 'candidate')}."
        results.notes.append(
            f"`{training.name}` found its constraints by an inexact search; its weights and scores are exact."
            + crowded * bool(trial.passed_over)
        )
    return trial.model, results


def check_training(training: Training, inventory: Inventory, data: Data) -> Training:
    place, segments = training.place, len(inventory.segments)
    if not any(data.frequencies):
        raise error(place, f"every row of `{data.name}` has frequency 0, so there is nothing to learn from")
    if training.folds and training.folds > len(data := training.counted(data)):
        raise error(place, f"`{data.name}` has {counted(len(data), 'row')}, too few for {training.folds} folds")
    syllabic = [constraint for constraint in training.constraints if constraint.pattern.sees_syllables]
    if syllabic and not any(SYLLABLE_EDGE in form for form in data.forms):
        raise error(
            syllabic[0].place,
            f"`{syllabic[0].name}` looks at syllable edges, and the data `{data.name}` mark none",
            "write the forms as in `ba.da`, or use `#` if every word is one syllable",
        )
    memory = min(training.induction.window, NEAR) - 1 if training.induces else 0
    if training.induces:
        natural_classes(inventory, place)
        if _arcs(segments, memory) > MOST_ARCS:
            raise error(place, f"{segments} segments are too many for a window of {memory + 1}", "write `window 2`")
    within_budget(training.constraints, segments, memory)
    if not training.normalization.pooled:
        return training
    lengths = Words.pack(data.forms).lengths
    shortest, longest = int(lengths.min()), int(lengths.max())
    pool = training.normalization.lengths or range(min(shortest, 1), longest + 1)
    if shortest not in pool or longest not in pool:
        raise error(place, f"`{data.name}` has forms of {shortest} to {longest} segments, and not all are in the pool")
    return replace(training, normalization=Normalization(True, pool))


def within_budget(constraints: Sequence[Constraint], segments: int, memory: int) -> None:
    reach = max([memory, *(math.inf if c.pattern.tier else extent(c.pattern.terms)[1] - 1 for c in constraints)])
    if _arcs(segments, min(reach, 20)) * (1 + any(c.pattern.sees_syllables for c in constraints)) > MOST_ARCS:
        # Only then is it worth loading the compiled loops to find out.
        from grammarlang.compiler.lattices import all_strings

        all_strings(constraints, segments, memory)


def _arcs(segments: int, memory: float) -> float:
    """An upper bound for an automaton that looks `memory` symbols back."""
    return float((segments + 2) ** (memory + 1))


def _seconds(training: Training, inventory: Inventory, data: Data) -> float:
    induction = training.induction
    if training.induces and (training.open or not induction.exhaustive):
        return 10.0
    fits = max(induction.size - len(training.constraints), 0) + 3
    arcs = len(inventory.segments) ** (induction.window if training.induces else 2)
    return (
        10 * fits * arcs * max(map(len, data.forms)) * (1 + induction.identity + induction.complements)
    ) / ARCS_A_SECOND
