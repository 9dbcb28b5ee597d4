"""The checks that need automata or derived data, and so follow the reading of a grammar."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grammarlang.compiler.automata import compile_pattern
from grammarlang.engine.arrays import Words
from grammarlang.engine.automaton import MOST_ARCS
from grammarlang.errors import Diagnostics, Place, counted, error
from grammarlang.phonology.classes import natural_classes
from grammarlang.phonology.constraints import Constraint, Model, Normalization
from grammarlang.phonology.data import Data
from grammarlang.phonology.grammar import Grammar, Scores, Training
from grammarlang.phonology.inventory import SYLLABLE_EDGE, Inventory
from grammarlang.phonology.patterns import extent, slots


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
            trainings[name] = _training(training, grammar.inventory, data[training.data])
    for report in grammar.reports:
        if isinstance(report, Scores):
            for column in report.by:
                with diagnostics.recover():
                    data[report.data].heading(column)
    uses = [report.place for report in grammar.reports if grammar.untrained in getattr(report, "models", ())]
    uses += [expectation.place for expectation in grammar.expectations if expectation.model == grammar.untrained]
    for place in uses:
        with diagnostics.recover():
            _within_budget(untrained(grammar, place).constraints, segments, memory=0)
    return replace(grammar, trainings=trainings)


def untrained(grammar: Grammar, used_at: Place) -> Model:
    """The model that the constraints make with the weights written beside them."""
    repair = "give each constraint a `weight N`" + (", or name a trained model" if grammar.trainings else "")
    if grammar.trainings and not grammar.constraints:
        raise error(used_at, "this uses the untrained grammar, which has no constraints", "name a trained model")
    for constraint in grammar.constraints:
        if constraint.weight is None:
            cause = f"this uses the untrained grammar, where `{constraint.name}` ({constraint.place}) has no weight"
            raise error(used_at, cause, repair)
    if grammar.normalization.pooled and not grammar.normalization.lengths:
        cause = "this uses the untrained grammar, which has no data to say what lengths are pooled"
        raise error(used_at, cause, "write them: `normalize pooled 1 to 5`")
    return Model(grammar.untrained, grammar.inventory, grammar.constraints, grammar.normalization)


def _training(training: Training, inventory: Inventory, data: Data) -> Training:
    place, segments = training.place, len(inventory.segments)
    if not any(data.frequencies):
        raise error(place, f"every row of `{data.name}` has frequency 0, so there is nothing to learn from")
    if training.folds > len(data):
        raise error(place, f"`{data.name}` has {counted(len(data), 'row')}, too few for {training.folds} folds")
    syllabic = [constraint for constraint in training.constraints if constraint.pattern.sees_syllables]
    if syllabic and not any(SYLLABLE_EDGE in form for form in data.forms):
        raise error(
            syllabic[0].place,
            f"`{syllabic[0].name}` looks at syllable edges, and the data `{data.name}` mark none",
            "write the forms as in `ba.da`, or use `#` if every word is one syllable",
        )
    memory = training.induction.window - 1 if training.induces else 0
    if training.induces:
        natural_classes(inventory, place)
        if _arcs(segments, memory) > MOST_ARCS:
            raise error(place, f"{segments} segments are too many for a window of {memory + 1}", "write `window 2`")
    _within_budget(training.constraints, segments, memory)
    if not training.normalization.pooled:
        return training
    lengths = Words.pack(data.forms).lengths
    shortest, longest = int(lengths.min()), int(lengths.max())
    pool = training.normalization.lengths or range(min(shortest, 1), longest + 1)
    if shortest not in pool or longest not in pool:
        raise error(place, f"`{data.name}` has forms of {shortest} to {longest} segments, and not all are in the pool")
    return replace(training, normalization=Normalization(True, pool))


def _within_budget(constraints: Sequence[Constraint], segments: int, memory: int) -> None:
    reach = max([memory, *(extent(constraint.pattern.terms)[1] - 1 for constraint in constraints)])
    if _arcs(segments, min(reach, 20)) * (1 + any(c.pattern.sees_syllables for c in constraints)) > MOST_ARCS:
        # Only then is it worth loading the compiled loops to find out.
        from grammarlang.compiler.lattices import all_strings

        all_strings(constraints, segments, memory)


def _arcs(segments: int, memory: float) -> float:
    """An upper bound for an automaton that looks `memory` symbols back."""
    return float((segments + 2) ** (memory + 1))
