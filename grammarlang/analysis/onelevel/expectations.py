"""A grammar's own tests."""

from itertools import pairwise
from math import isclose

from grammarlang.analysis.onelevel.rivals import AnyModel
from grammarlang.analysis.onelevel.scores import score
from grammarlang.engine.arrays import Words
from grammarlang.errors import GrammarError
from grammarlang.phonology.constraints import Constraint, Model, rounds_to
from grammarlang.phonology.grammar import Claim, Expectation, Outweighs, Weighs, Worse
from grammarlang.tables import Row


def verdict(expectation: Expectation, model: AnyModel) -> Row:
    try:
        holds, found = _judge(expectation.claim, model)
    except GrammarError as failure:
        if isinstance(expectation.claim, Worse):
            raise
        holds, found = False, failure.diagnostics[0].cause  # it names a constraint that was not induced
    place = f"{expectation.place.file}:{expectation.place.line}"
    return {"model": model.name, "expectation": expectation.text, "holds": holds, "found": found, "place": place}


def _judge(claim: Claim, model: AnyModel) -> tuple[bool, str]:
    """Whether a claim holds, and the figures that show it."""
    constraints = model.constraints if isinstance(model, Model) else ()
    match claim:
        case Worse():
            worse, better = score(model, Words.pack([claim.worse, claim.better]))[0].tolist()
            holds = worse > better and not isclose(worse, better, rel_tol=1e-12, abs_tol=1e-12)
            return holds, f"penalty {worse:.3f} against {better:.3f}"
        case Weighs():
            furthest = max(claim.constraint.among(constraints), key=lambda c: abs(_weight(c) - float(claim.weight)))
            return rounds_to(_weight(furthest), claim.weight), _show(furthest)
        case Outweighs():
            strata = [[c for name in stratum for c in name.among(constraints)] for stratum in claim.strata]
            borders = [(min(higher, key=_weight), max(lower, key=_weight)) for higher, lower in pairwise(strata)]
            high, low = min(borders, key=lambda border: _weight(border[0]) - _weight(border[1]))
            return _weight(high) > _weight(low), f"{_show(high)}, {_show(low)}"


def _weight(constraint: Constraint) -> float:
    return constraint.weight or 0.0


def _show(constraint: Constraint) -> str:
    return f"{constraint.name} = {_weight(constraint):.10g}"
