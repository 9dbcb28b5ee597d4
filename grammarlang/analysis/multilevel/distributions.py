"""How often a model gives each output: beside the data's frequencies, or along a scale."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from grammarlang.analysis.multilevel.outcomes import Judge
from grammarlang.errors import error
from grammarlang.phonology.levels import only
from grammarlang.phonology.multilevel import Datum, Query
from grammarlang.tables import Row, Table, count

RARE = 0.001  # outputs that are neither observed nor this probable are left out


def frequencies(judge: Judge, data: Sequence[Datum], samples: int | None) -> Table:
    """A population's probabilities are the mean of its learners'."""
    space, by_input = judge.space, dict[Query, list[Datum]]()
    for datum in data:
        by_input.setdefault(datum.production or datum.own, []).append(datum)
    found = [
        own for contest in judge.contests(list(by_input)) for own in contest.probabilities(samples, population=True)
    ]
    summed: dict[Query, float] = {}
    if judge.exact and judge.theory.probabilistic and len(judge.model.learners) < 2:
        queries = list(dict.fromkeys([*by_input, *(datum.own for datum in data)]))
        summed = dict(zip(queries, judge.log_sums(queries).tolist(), strict=True))
    rows: list[Row] = []
    for (query, observed), probabilities in zip(by_input.items(), found, strict=True):
        if not probabilities:
            raise error(observed[0].place, f"`gen` cannot produce {space.text(query)}", "check its edits and its pairs")
        counts = defaultdict[Query, float](float)
        for datum in observed:
            counts[datum.own] += datum.frequency
        outputs = {own: 0.0 for own in counts if own != query}
        others = defaultdict[Query, float](float)
        for forms, share in probabilities.items():
            agreeing = [own for own in outputs if space.agrees(forms, own)]
            outputs |= {own: outputs[own] + share for own in agreeing}
            others[space.answer(forms, query)] += 0 if agreeing else share
        outputs |= {own: float(np.exp(summed[own] - summed[query])) for own in outputs if summed}
        total = sum(counts[own] for own in outputs)
        for own, share in [
            *outputs.items(),
            *((own, share) for own, share in sorted(others.items(), key=lambda entry: -entry[1]) if share >= RARE),
        ]:
            rows.append(
                {
                    "model": judge.model.name,
                    "input": space.text(query),
                    "output": space.text(own, query),
                    "frequency": count(counts[own] * (own != query)),
                    "observed": counts[own] * (own != query) / total if total else None,
                    "probability": share,
                }
            )
    return Table.of("distribution", rows)


def identification(judge: Judge, level: int, samples: int | None) -> Table:
    """For every value of the lowest level's scale, how often a listener arrives at each form of `level`."""
    levels = judge.space.system.levels
    scale, points = levels[-1], list(levels[-1].grid())
    queries = [only((point,) * len(levels), len(levels) - 1) for point in points]
    answers = [defaultdict[str, float](float) for _ in points]
    found = (own for contest in judge.contests(queries) for own in contest.probabilities(samples, population=True))
    for own, probabilities in zip(answers, found, strict=True):
        for forms, share in probabilities.items():
            own[levels[level].spell(forms[level] or ())] += share  # type: ignore[index]
    outputs = list(dict.fromkeys(output for own in answers for output in own))
    return Table.of(
        "identification",
        (
            {
                "model": judge.model.name,
                "input": scale.spell(point),
                "output": output,
                "probability": float(own[output]),
            }
            | {cue.name: count(float(cue.value(at))) for cue, at in zip(scale.cues, point, strict=True)}
            for point, own in zip(points, answers, strict=True)
            for output in outputs
        ),
    )
