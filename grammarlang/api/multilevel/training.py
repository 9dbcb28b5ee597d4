"""Training with several levels: each learner's tasks, and the model and tables that their outcomes make."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from grammarlang.analysis.multilevel import rankings
from grammarlang.api.workers import Plan, Task
from grammarlang.compiler.spaces import Space
from grammarlang.engine.paths import largest_block
from grammarlang.errors import Diagnostics, error
from grammarlang.language.multilevel.rankings import BETWEEN_STRATA, START
from grammarlang.learning import demotion
from grammarlang.learning.contests import Contests
from grammarlang.learning.online import Life, School
from grammarlang.phonology.multilevel import Course, Datum, Valued
from grammarlang.tables import Row, Table, count

DECIMALS = 9  # of a learned value, so that a saved model is exact
MOST_CURVES = 100
LARGEST_BLOCK = 4000  # states that can all reach each other, where a sum over them is needed

Outcome = tuple[Valued | None, list[Table]]


def plan(course: Course, space: Space, data: Mapping[str, Sequence[Datum]], diagnostics: Diagnostics) -> Plan[Outcome]:
    """Everything that can be wrong with a course's data is found here, before any training."""
    rows: list[Datum] = []
    ranges = {}
    for name in course.data_sets:
        observed = [datum for datum in data[name] if datum.frequency > 0]
        ranges[name], rows = range(len(rows), len(rows) + len(observed)), rows + observed
        if all(datum.own == datum.production for datum in observed):
            raise error(course.place, f"`{name}` has no outputs to learn from", "give rows with an input and an output")
    contests = Contests.of(space, rows, course.constraints, course.production, course.comprehension)
    if not course.theory.probabilistic:
        rankings.warn_of_bounded(space, contests, course.theory, diagnostics)
    elif largest_block(contests.lattices) > LARGEST_BLOCK:
        raise error(
            course.place,
            f"the edits that can repeat run through more than {LARGEST_BLOCK:,} states",
            "bound them: `at most 2`",
        )
    about: Row = {
        "model": course.name,
        "data": ", ".join(course.data_sets),
        "theory": course.theory.name,
        "learner": course.learner,
    }
    about |= {"constraints": len(course.constraints)}
    if course.online:
        return _online(course, space, School(course, space, contests, ranges), about)
    return (_batch if course.learner == "batch" else _demotion)(course, space, contests, about)


def _weights(course: Course, space: Space, values: Sequence[float], **more: Sequence[Any]) -> Table:
    names = [space.system.constraints[number].name for number in course.constraints]
    return Table(
        "weights",
        {"model": [course.name] * len(names), "constraint": names, "value": values, "sd": [0.0] * len(names)} | more,
    )


def _online(course: Course, space: Space, school: School, about: Row) -> Plan[Outcome]:
    seconds = school.seconds_a_datum * school.steps[-1] + 0.002
    shares = np.array_split(
        np.arange(course.learners), int(np.clip(seconds * course.learners / 0.25, 1, min(course.learners, 256)))
    )
    tasks = [
        Task(course.name, seconds * len(own), partial(school.educate, range(own[0], own[-1] + 1))) for own in shares
    ]

    def finish(outcomes: list[list[Life]]) -> Outcome:
        lives = [life for own in outcomes for life in own]
        curves = np.array([life.curve for life in lives])
        if not np.isfinite(curves).all():
            raise error(
                course.place, f"the values of `{course.name}` grow without bound", "lower the plasticity or the leak"
            )
        means = curves.mean(axis=0).round(DECIMALS) + 0.0
        spreads = curves.std(axis=0, ddof=1).round(DECIMALS) if len(lives) > 1 else np.zeros_like(means)
        model = Valued(
            course.name,
            course.theory,
            course.constraints,
            means[-1].tolist(),
            course.stages[-1].noise,
            list(curves[:, -1]),
        )
        fit = about | {
            "log_likelihood": None,
            "held_out": None,
            "learners": len(lives),
            "heard": school.steps[-1],
            "errors": count(sum(life.errors for life in lives) / len(lives)),
            "accuracy": sum(life.accuracy for life in lives) / len(lives),
            "learned": sum(life.accuracy == 1 for life in lives),
        }
        weights = _weights(course, space, model.values, sd=spreads[-1].tolist())
        moved = np.sort(np.argsort(-np.ptp(means, axis=0), kind="stable")[:MOST_CURVES]).tolist()
        points = (
            {
                "model": course.name,
                "constraint": weights.columns["constraint"][c],
                "step": step,
                "value": mean,
                "sd": sd,
            }
            for c in moved
            for step, mean, sd in zip(school.steps, means[:, c].tolist(), spreads[:, c].tolist(), strict=True)
        )
        return model, [Table.of("fit", [fit]), weights, Table.of("curves", points)]

    return Plan(tasks, finish)


def _batch(course: Course, space: Space, contests: Contests, about: Row) -> Plan[Outcome]:
    from grammarlang.learning.maxent import Estimate, Fitter

    fitter = Fitter(course, contests, space.system.constraints)
    tasks = [Task(course.name, fitter.seconds, partial(fitter.estimate, fold)) for fold in (None, *range(course.folds))]

    def finish(outcomes: list[Estimate]) -> Outcome:
        (best, *folds), size = outcomes, len(course.constraints)
        tokens = float(sum(datum.frequency for datum in contests.data if datum.own != datum.production))
        fit = about | {
            "log_likelihood": best.log_likelihood,
            "held_out": sum(fold.held_out for fold in folds) / tokens if folds else None,
            "tokens": count(tokens),
            "aic": 2 * size - 2 * best.log_likelihood,
            "bic": size * math.log(tokens) - 2 * best.log_likelihood,
            "accuracy": best.accuracy,
        }
        model = Valued(course.name, course.theory, course.constraints, best.weights.tolist())
        weights = _weights(course, space, model.values, standard_error=best.errors, identified=best.identified)
        return model, [Table.of("fit", [fit]), weights]

    return Plan(tasks, finish)


def _demotion(course: Course, space: Space, contests: Contests, about: Row) -> Plan[Outcome]:
    contests.pairs()

    def finish(_: list[Any]) -> Outcome:
        demands, everything = demotion.demands(space, contests), (1 << len(course.constraints)) - 1
        given = demotion.fixed_arguments(course.fixed, course.constraints)
        low = sum(1 << n for n, number in enumerate(course.constraints) if number in course.faithfulness)
        strata = demotion.solve(demands, given, everything, low if course.learner == "bcd" else 0)
        if strata is None:
            return None, [rankings.conflict(space, contests, demands, given, course.constraints, course.data)]
        depths = [
            next(depth for depth, stratum in enumerate(strata, 1) if stratum >> n & 1)
            for n in range(len(course.constraints))
        ]
        model = Valued(
            course.name, course.theory, course.constraints, [START + BETWEEN_STRATA * (len(strata) - d) for d in depths]
        )
        fit = about | {"log_likelihood": None, "held_out": None, "strata": len(strata)}
        return model, [Table.of("fit", [fit]), _weights(course, space, model.values, stratum=depths)]

    return Plan([], finish)


def comparison(courses: Sequence[Course], fits: Mapping[str, Row]) -> Table:
    """A likelihood-ratio test for each pair of which one has all the other's constraints, on the same data."""
    from scipy.special import chdtrc

    rows = []
    for n, one in enumerate(courses):
        for other in courses[n + 1 :]:
            simple, full = sorted((one, other), key=lambda course: len(course.constraints))
            if (simple.data, simple.production, simple.comprehension) != (
                full.data,
                full.production,
                full.comprehension,
            ):
                continue
            less, more = fits[simple.name], fits[full.name]
            freedom = (
                len(full.constraints) - len(simple.constraints) if {*simple.constraints} < {*full.constraints} else None
            )
            statistic = max(2 * (more["log_likelihood"] - less["log_likelihood"]), 0.0)
            rows.append(
                {"simpler": simple.name, "fuller": full.name}
                | {f"{key}_change": more[key] - less[key] for key in ("log_likelihood", "aic", "bic")}
                | {
                    "statistic": freedom and statistic,
                    "df": freedom,
                    "p": freedom and float(chdtrc(freedom, statistic)),
                }
            )
    return Table.of("comparison", rows)
