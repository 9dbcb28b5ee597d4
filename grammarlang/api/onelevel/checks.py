"""The checks that need automata or derived data, and so follow the reading of a grammar."""

from collections.abc import Mapping
from dataclasses import replace

from grammarlang.api.onelevel.phonotactics import check_training, within_budget
from grammarlang.api.onelevel.reports import check_report
from grammarlang.api.onelevel.rivals import check_rival
from grammarlang.compiler.automata import compile_pattern
from grammarlang.errors import Diagnostics, Place, error
from grammarlang.phonology.constraints import Model
from grammarlang.phonology.data import Data
from grammarlang.phonology.grammar import Grammar
from grammarlang.phonology.patterns import slots


def check(grammar: Grammar, data: Mapping[str, Data], diagnostics: Diagnostics) -> Grammar:
    """Gives the grammar with the lengths of its pooled trainings filled in."""
    segments = len(grammar.inventory.segments)
    for constraint in grammar.constraints:
        with diagnostics.recover():
            if not compile_pattern(constraint.pattern, segments, constraint.place).marks.any():
                empty = [slot.text for slot in slots(constraint.pattern.terms) if not slot.symbols]
                why = f"no segment is `{empty[0]}`" if empty else f"no form contains `{constraint.pattern}`"
                diagnostics.warn(constraint.place, f"nothing can violate `{constraint.name}`", why)
    trainings = {}
    for name, training in grammar.trainings.items():
        with diagnostics.recover():
            trainings[name] = check_training(training, grammar.inventory, data[training.data])
    rivals = {}
    for name, rival in grammar.rivals.items():
        with diagnostics.recover():
            rivals[name] = check_rival(rival, grammar.inventory, data[rival.training.data])
    for report in grammar.reports:
        with diagnostics.recover():
            check_report(report, data, diagnostics)
    uses = [report.place for report in grammar.reports if grammar.untrained in getattr(report, "models", ())]
    uses += [expectation.place for expectation in grammar.expectations if expectation.model == grammar.untrained]
    for place in uses:
        with diagnostics.recover():
            within_budget(untrained(grammar, place).constraints, segments, memory=0)
    return replace(grammar, trainings=trainings, rivals=rivals)


def untrained(grammar: Grammar, used_at: Place) -> Model:
    """The model that the constraints make with the weights written beside them."""
    repair = "give each constraint a `weight N`" + (", or name a trained model" if grammar.models else "")
    if grammar.models and not grammar.constraints:
        raise error(used_at, "this uses the untrained grammar, which has no constraints", "name a trained model")
    for constraint in grammar.constraints:
        if constraint.weight is None:
            cause = f"this uses the untrained grammar, where `{constraint.name}` ({constraint.place}) has no weight"
            raise error(used_at, cause, repair)
    if grammar.normalization.pooled and not grammar.normalization.lengths:
        cause = "this uses the untrained grammar, which has no data to say what lengths are pooled"
        raise error(used_at, cause, "write them: `normalize pooled 1 to 5`")
    return Model(grammar.untrained, grammar.inventory, grammar.constraints, grammar.normalization)
