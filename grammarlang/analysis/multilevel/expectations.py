"""The expectations of a grammar with several levels."""

from collections.abc import Sequence

import numpy as np

from grammarlang.analysis.multilevel.distributions import frequencies
from grammarlang.analysis.multilevel.outcomes import MOST_TIES, Candidate, Judge
from grammarlang.engine import exact
from grammarlang.errors import Place
from grammarlang.phonology.constraints import rounds_to
from grammarlang.phonology.multilevel import (
    Datum,
    Dominates,
    HasValue,
    Loses,
    Maps,
    Often,
    Prediction,
    Query,
    Selection,
)
from grammarlang.tables import Row

Verdict = tuple[bool, str]


def verdicts(judge: Judge, predictions: Sequence[Prediction]) -> list[Row]:
    claims = [prediction.claim for prediction in predictions]
    inputs = [claim.input for claim in claims if isinstance(claim, Maps)]
    compared = [query for claim in claims if isinstance(claim, Loses) for query in (claim.worse, claim.better)]
    winners = dict(zip(queries := list(dict.fromkeys(inputs + compared)), judge.winners(queries), strict=True))
    # The best of the expected candidates is needed only to explain a failure.
    doubtful = [
        claim.both for claim in claims if isinstance(claim, Maps) and not _sure(judge, claim, winners[claim.input])
    ]
    winners |= zip(doubtful, judge.winners(doubtful), strict=True)
    rows = []
    for prediction in predictions:
        match claim := prediction.claim:
            case Maps():
                holds, found = _maps(judge, claim, winners)
            case Often():
                holds, found = _often(judge, claim, prediction.place)
            case Loses():
                holds, found = _loses(judge, claim, winners)
            case HasValue() | Dominates():
                holds, found = _values(judge, claim)
        rows.append(verdict_row(prediction, holds, found))
    return rows


def verdict_row(prediction: Prediction, holds: bool, found: str) -> Row:
    place = f"{prediction.place.file}:{prediction.place.line}"
    return {"model": prediction.model, "expectation": prediction.text, "holds": holds, "found": found, "place": place}


def _sure(judge: Judge, claim: Maps, winners: list[Candidate]) -> bool:
    return 0 < len(winners) < MOST_TIES and all(judge.space.agrees(winner.forms, claim.both) for winner in winners)


def _maps(judge: Judge, claim: Maps, winners: dict[Query, list[Candidate]]) -> Verdict:
    space, best = judge.space, winners[claim.input]
    if _sure(judge, claim, best):
        return True, _output(judge, best[0], claim.input)
    if not winners[claim.both]:
        return False, "`gen` cannot produce it" + (f"; {_output(judge, best[0], claim.input)} wins" if best else "")
    wrong = [winner for winner in best if not space.agrees(winner.forms, claim.both)]
    if not wrong:  # too many ties to list, so they are counted
        all_, own = (exact.counts(next(judge.contests([query])).optimal)[0] for query in (claim.input, claim.both))
        return bool(np.isclose(all_, own, rtol=1e-12)), f"{own:,.0f} of {all_:,.0f} optimal candidates"
    others = ", ".join(list(dict.fromkeys(_output(judge, winner, claim.input) for winner in wrong))[:5])
    reason = _reason(judge, wrong[0], winners[claim.both][0])
    return False, f"{others} wins: {reason}" if reason else f"it ties with {others}"


def _often(judge: Judge, claim: Often, place: Place) -> Verdict:
    datum = Datum(claim.mapping.both, claim.mapping.input, None, 1, place)
    probability = frequencies(judge, [datum], None).columns["probability"][0]
    return rounds_to(probability, claim.probability), f"{probability:.4g}"


def _output(judge: Judge, candidate: Candidate, given: Query) -> str:
    """A candidate's forms, but for those that were given."""
    if isinstance(candidate.forms, Selection) or isinstance(given, Selection):
        return judge.space.text(candidate.forms)
    return judge.space.text(
        tuple(new if old is None else None for new, old in zip(candidate.forms, given, strict=True))
    )


def _loses(judge: Judge, claim: Loses, winners: dict[Query, list[Candidate]]) -> Verdict:
    for query in (claim.worse, claim.better):
        if not winners[query]:
            return False, f"`gen` cannot produce {judge.space.text(query)}"
    worse, better = winners[claim.worse][0], winners[claim.better][0]
    holds = judge.key(worse) > judge.key(better)
    return holds, (_reason(judge, better, worse) if holds else _reason(judge, worse, better)) or "they tie"


def _reason(judge: Judge, winner: Candidate, loser: Candidate) -> str:
    """What decides for one candidate against another; nothing if they tie."""
    if judge.key(winner) == judge.key(loser):
        return ""
    model = judge.model
    more = {c: loser.marks.get(c, 0) - winner.marks.get(c, 0) for c in sorted({*winner.marks, *loser.marks})}
    if judge.theory.ranked:
        top = max(
            model.values[c]
            for c in more
            if sum(n for other, n in more.items() if model.values[other] == model.values[c])
        )
        deciding = [c for c in more if model.values[c] == top and more[c] > 0]
        return f"{' and '.join(judge.names[c] for c in deciding)} decides"
    heaviest = max(more, key=lambda c: more[c] * judge.weights[c])
    return (
        f"harmony {0 - judge.cost(winner):.6g} against {0 - judge.cost(loser):.6g}, mostly by {judge.names[heaviest]}"
    )


def _values(judge: Judge, claim: HasValue | Dominates) -> Verdict:
    values = dict(zip(judge.model.constraints, map(float, judge.model.values), strict=True))

    def shown(number: int) -> str:
        return f"{judge.space.system.constraints[number].name} = {values[number]:.10g}"

    if isinstance(claim, Dominates):
        higher, lower = min(claim.pairs, key=lambda pair: values[pair[0]] - values[pair[1]])
        return values[higher] > values[lower], f"{shown(higher)}, {shown(lower)}"
    furthest = max(claim.constraints, key=lambda number: abs(values[number] - float(claim.value)))
    return rounds_to(values[furthest], claim.value), shown(furthest)
