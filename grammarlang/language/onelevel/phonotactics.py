"""The settings of MaxEnt phonotactic training."""

import math
from collections.abc import Collection
from dataclasses import replace

from grammarlang.errors import GrammarError, Place, each, error
from grammarlang.language.onelevel.data import data_name
from grammarlang.language.scope import Scope
from grammarlang.language.settings import Settings, by_key, choice, known
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.language.terms import tier
from grammarlang.language.training import Declared, chosen_constraints
from grammarlang.phonology.constraints import Constraint, Normalization
from grammarlang.phonology.data import LONGEST_FORM
from grammarlang.phonology.patterns import Slot
from grammarlang.phonology.phonotactics import NEAR, WIDEST_WINDOW, Training

KEYS = (
    "data", "constraints", "variance", "normalize", "induce", "window", "allow", "select", "folds", "seed",
    "tiers", "prune", "tails", "frequencies", "theory", "learner",
)  # fmt: skip
ALLOWABLE = ("complements", "identity", "agreement", "rewards")
LARGEST_GRAMMAR = 20_000
MOST_FOLDS = 10_000
ACCURACY = (0.001, 0.01, 0.1, 0.2, 0.3)


def defaults(scope: Scope, constraints: tuple[Constraint, ...], data: Collection[str]) -> Training:
    """What every training starts from: the file's own settings, and its data if there is only one set."""
    source = scope.source
    base = Training("", Place(""), next(iter(data)) if len(data) == 1 else "", constraints)
    for line in by_key([block.head for block in source.of_kind("theory", "normalize")], source).values():
        with source.diagnostics.recover():
            base = _apply(base, line, scope, data)
    return base


def maxent_training(declared: Declared, base: Training, scope: Scope, data: Collection[str]) -> Training:
    settings = known(declared.settings, KEYS, "phonotactic training", scope.source)
    training, applied = replace(base, name=declared.name, place=declared.place), 0
    for line in settings.values():
        with scope.source.diagnostics.recover():
            training = _apply(training, line, scope, data)
            applied += 1
    if applied < len(declared.settings) or not declared.complete:
        raise GrammarError
    _check(training, settings, scope.source)
    return _automatic(training, settings) if "induce" in training.open else training


def _automatic(training: Training, settings: Settings) -> Training:
    """What `induce auto` is not told, it leaves open: candidates of every kind compete, except complements."""
    unset = {"allow", "window", "variance"} - settings.keys()
    induction = training.induction
    if induction.accuracy:
        unset -= {"allow", "window"}
    if "allow" in unset:
        induction = replace(induction, identity=True, agreement=True, rewards=True)
    if "window" in unset:
        induction = replace(induction, window=WIDEST_WINDOW)
    induction = replace(induction, prunes=induction.prunes or "prune" not in settings)
    damped = training.damped or "frequencies" not in settings
    if "variance" in unset and "tails" not in settings:
        training, unset = replace(training, heavy_tails=True), unset | {"tails"}
    return replace(training, induction=induction, damped=damped, open=training.open | unset)


def _apply(training: Training, line: Node, scope: Scope, data: Collection[str]) -> Training:
    value = line[0] if line.kind in ("allow", "constraints", "normalize", "select", "tiers") else line.value
    induction = training.induction
    off = value.text == "none"
    match line.kind:
        case "theory":
            if value.text in ("ot", "hg"):
                raise error(
                    value.place, "a one-level grammar is phonotactic, and needs MaxEnt", "write `theory maxent`"
                )
            choice(value, "a theory", ["maxent"])
        case "learner":
            choice(value, "a learner of phonotactics", ["batch"])
        case "data":
            return replace(training, data=data_name(value, scope, data))
        case "constraints":
            return replace(training, constraints=chosen_constraints(line, training.constraints, scope.source))
        case "variance":
            return replace(training, variance=math.inf if off else value.number("the variance, unless `none`,", 1e-9))
        case "tails":
            return replace(training, heavy_tails=choice(value, "a kind of prior", ["light", "heavy"]) == "heavy")
        case "normalize":
            return replace(training, normalization=_normalization(line))
        case "folds":
            none = off or value.text == "0"
            return replace(training, folds=0 if none else value.whole("`folds`, unless `none`,", 2, MOST_FOLDS))
        case "seed":
            return replace(training, seed=value.whole("the seed", 0, 2**53))
        case "frequencies":
            return replace(training, damped=choice(value, "a way to count words", ["raw", "damped"]) == "damped")
        case "induce" if value.kind != "NUMBER" and not off:
            choice(value, "a number of constraints", ["auto", "none"])
            return replace(
                training, induction=replace(induction, size=LARGEST_GRAMMAR), open=training.open | {"induce"}
            )
        case "tiers" if len(line.children) == 1 and value.text in {"auto", "none"} - scope.tiers.keys():
            return training if off else replace(training, open=training.open | {"tiers"})
        case "tiers":
            tiers = {slot.symbols: slot for slot in each(lambda node: _tier(node, scope), line.children)}
            induction = replace(induction, tiers=tuple(tiers.values()))
        case "prune":
            induction = replace(induction, prunes=choice(value, "an answer to `prune`", ["yes", "no"]) == "yes")
        case "induce":
            induction = replace(induction, size=0 if off else value.whole("the grammar's size", 0, LARGEST_GRAMMAR))
        case "window":
            induction = replace(induction, window=value.whole("the window", 1, WIDEST_WINDOW))
        case "allow":
            choices = [*ALLOWABLE, *(["nothing", "none"] if len(line.children) == 1 else [])]
            allowed = [choice(word, "something that induction can allow", choices) for word in line.children]
            complements, identity, agreement, rewards = (word in allowed for word in ALLOWABLE)
            induction = replace(
                induction, complements=complements, identity=identity, agreement=agreement, rewards=rewards
            )
        case "select":
            induction = replace(induction, accuracy=_schedule(line))
    return replace(training, induction=induction)


def _tier(node: Node, scope: Scope) -> Slot:
    if not (slot := tier(node, scope)).symbols:
        raise error(node.place, f"no segment is on the tier `{slot.text}`")
    return slot


def _normalization(line: Node) -> Normalization:
    pooled = choice(line[0], "a way to normalize", ["length", "pooled"]) == "pooled"
    if len(line.children) == 1:
        return Normalization(pooled)
    if not pooled:
        raise error(line[1].place, "only `pooled` takes a range of lengths")
    shortest = line[1].whole("a length", 0, LONGEST_FORM)
    return Normalization(pooled, range(shortest, line[2].whole("the longest length", shortest, LONGEST_FORM) + 1))


def _schedule(line: Node) -> tuple[float, ...]:
    limits = line.all("NUMBER")
    if choice(line[0], "a way to select constraints", ["gain", "accuracy"]) == "gain":
        if limits:
            raise error(limits[0].place, "only `accuracy` takes limits on O/E")
        return ()
    schedule = tuple(limit.number("a limit on O/E", 1e-9, 1) for limit in limits)
    if list(schedule) != sorted(set(schedule)):
        raise error(line.place, "the limits on O/E must rise", "write, for example, `select accuracy .01 .1 .3`")
    return schedule or ACCURACY


def _check(training: Training, settings: Settings, source: Source) -> None:
    if not training.data:
        raise error(training.place, f"`{training.name}` does not say what data to learn from", "add a line `data NAME`")
    induction = training.induction
    if induction.accuracy and (induction.rewards or induction.agreement or induction.window > NEAR):
        raise error(
            settings["select"].place,
            f"selection by accuracy finds only bans of up to {NEAR} terms, without agreement",
            "write `select gain`, or narrow `allow` and `window`",
        )
    if "induce" not in settings:
        # Rewards also free the weights of written constraints.
        for key in settings.keys() & {"window", "select", "tiers", "prune", *["allow"] * (not induction.rewards)}:
            source.diagnostics.warn(settings[key].place, f"`{key}` does nothing without `induce`", "add `induce 50`")
    elif training.induction.size and not training.induces:
        source.diagnostics.warn(
            settings["induce"].place,
            f"`{training.name}` starts with {len(training.constraints):,} constraints, so none will be induced",
            "`induce` gives the size of the whole grammar",
        )
