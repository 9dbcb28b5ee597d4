"""Declarations of training."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from grammarlang.errors import Place, each, error, suggest
from grammarlang.language.data import data_name
from grammarlang.language.parser import parse
from grammarlang.language.scope import Scope
from grammarlang.language.settings import by_key, choice, referents
from grammarlang.language.source import Source
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.constraints import Constraint, Normalization
from grammarlang.phonology.data import LONGEST_FORM
from grammarlang.phonology.grammar import Training

WIDEST_WINDOW = 3
LARGEST_GRAMMAR = 20_000
MOST_FOLDS = 10_000
ACCURACY = (0.001, 0.01, 0.1, 0.2, 0.3)

Settings = dict[str, Node]


def declare_trainings(
    scope: Scope, constraints: tuple[Constraint, ...], data: Collection[str], overrides: Sequence[str]
) -> tuple[dict[str, Training], Collection[str], Normalization]:
    """The trainings that are free of errors, the names of all, and the file's own normalization."""
    source = scope.source
    blocks = source.named("train")
    base = Training("", Place(""), next(iter(data)) if len(data) == 1 else "", constraints)
    for line in by_key([block.head for block in source.of_kind("theory", "normalize")], source).values():
        with source.diagnostics.recover():
            base = _apply(base, line, scope, data)
    own = {name: by_key(block.lines, source) for name, block in blocks.items()}
    for override in overrides:
        with source.diagnostics.recover():
            _override(override, own)
    trainings = {}
    for name, block in blocks.items():
        with source.diagnostics.recover():
            lineage = _lineage(block, blocks, source)
            settings = {key: line for parent in lineage for key, line in own[parent.head[0].text].items()}
            training, sound = (replace(base, name=name, place=block.head[0].place), all(b.complete for b in lineage))
            for line in settings.values():
                with source.diagnostics.recover():
                    training = _apply(training, line, scope, data)
                    continue
                sound = False
            if sound:
                _check(training, settings, source)
                trainings[name] = training
    return trainings, blocks.keys(), base.normalization


def _override(text: str, own: dict[str, Settings]) -> None:
    """`KEY=VALUE` acts as a line in every `train`, and `MODEL.KEY=VALUE` as a line in one."""
    target, equals, value = text.partition("=")
    model, _, key = target.rpartition(".")
    place = Place("--set", 0, text)
    if not (equals and key.strip() and value.strip()):
        raise error(place, "a setting is given as KEY=VALUE", "write, for example, `--set induce=50`")
    if not own:
        raise error(place, "the grammar has no `train` to set this in")
    if model and model not in own:
        raise error(place.find(model), f"`{model}` is not a model", suggest(model, own))
    line = parse(replace(place, text=f"{key} {value}"), "train_line")
    for name in [model] if model else own:
        own[name][line.kind] = line


def _lineage(block: Block, blocks: dict[str, Block], source: Source) -> list[Block]:
    """The blocks that a training takes settings from, itself last."""
    lineage = [block]
    while len(lineage[0].head.children) > 1:
        parent = lineage[0].head[1]
        if parent.text not in blocks:
            raise source.unknown(parent, "a model", blocks)
        if any(blocks[parent.text] is seen for seen in lineage):
            raise error(parent.place, f"`{parent.text}` is, in the end, like itself", "remove one `like`")
        lineage.insert(0, blocks[parent.text])
    return lineage


def _apply(training: Training, line: Node, scope: Scope, data: Collection[str]) -> Training:
    value, induction = line[0], training.induction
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
            return replace(training, constraints=_chosen(line, training.constraints, scope.source))
        case "variance":
            return replace(training, variance=math.inf if off else value.number("the variance, unless `none`,", 1e-9))
        case "normalize":
            return replace(training, normalization=_normalization(line))
        case "folds":
            none = off or value.text == "0"
            return replace(training, folds=0 if none else value.whole("`folds`, unless `none`,", 2, MOST_FOLDS))
        case "seed":
            return replace(training, seed=value.whole("the seed", 0, 2**53))
        case "induce":
            induction = replace(induction, size=0 if off else value.whole("the grammar's size", 0, LARGEST_GRAMMAR))
        case "window":
            induction = replace(induction, window=value.whole("the window", 1, WIDEST_WINDOW))
        case "allow":
            choices = ["complements", "identity", *(["nothing", "none"] if len(line.children) == 1 else [])]
            allowed = [choice(word, "something that induction can allow", choices) for word in line.children]
            induction = replace(induction, complements="complements" in allowed, identity="identity" in allowed)
        case "select":
            induction = replace(induction, accuracy=_schedule(line))
    return replace(training, induction=induction)


def _chosen(line: Node, constraints: tuple[Constraint, ...], source: Source) -> tuple[Constraint, ...]:
    if len(line.children) == 1 and line[0].written in ("all", "none"):
        return constraints if line[0].written == "all" else ()
    named = each(lambda node: referents(node, constraints, source), line.children)
    names = {constraint.name for found in named for constraint in found}
    return tuple(constraint for constraint in constraints if constraint.name in names)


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
        raise error(training.place, f"`{training.name}` has no data to learn from", "add a line `data NAME`")
    if "induce" not in settings:
        for key in settings.keys() & {"window", "allow", "select"}:
            source.diagnostics.warn(settings[key].place, f"`{key}` does nothing without `induce`", "add `induce 50`")
    elif training.induction.size and not training.induces:
        source.diagnostics.warn(
            settings["induce"].place,
            f"`{training.name}` starts with {len(training.constraints):,} constraints, so none will be induced",
            "`induce` gives the size of the whole grammar",
        )
