"""Declarations of reports and expectations."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from grammarlang.errors import error
from grammarlang.language.data import column, data_name, read_forms
from grammarlang.language.scope import Scope
from grammarlang.language.settings import by_key, choice, known, reference, referents
from grammarlang.language.syntax import Block, Node
from grammarlang.language.terms import segment_set
from grammarlang.phonology.constraints import Constraint
from grammarlang.phonology.grammar import (
    Claim,
    Cooccurrence,
    Expectation,
    Outweighs,
    Report,
    Scores,
    Weighs,
    Worse,
)
from grammarlang.phonology.phonotactics import Training

REPORTS = {"cooccurrence": ("data", "classes"), "scores": ("data", "models", "by")}


@dataclass(frozen=True)
class Subjects:
    """What reports and expectations can be about."""

    scope: Scope
    constraints: tuple[Constraint, ...]
    data: Collection[str]
    models: Collection[str]
    trainings: Mapping[str, Training]
    untrained: str

    def model(self, name: Node) -> str:
        if name.text == "untrained" and name.text not in self.models:
            return self.untrained
        if name.text not in (*self.models, self.untrained):
            raise self.scope.source.unknown(name, "a model", self.models)
        return name.text


def declare_reports(subjects: Subjects) -> tuple[Report, ...]:
    reports = []
    for block in subjects.scope.source.of_kind("report"):
        with subjects.scope.source.diagnostics.recover():
            if report := _report(block, subjects):
                reports.append(report)
    return tuple(reports)


def _report(block: Block, subjects: Subjects) -> Report | None:
    scope, place = subjects.scope, block.head.place
    diagnostics = scope.source.diagnostics
    kind = choice(block.head[0], "a kind of report", REPORTS)
    settings = known(by_key(block.lines, scope.source), REPORTS[kind], f"`report {kind}`", scope.source)
    models, classes = [], []
    for name in settings["models"].children if "models" in settings else ():
        with diagnostics.recover():
            models.append(subjects.model(name))
    for term in settings["classes"].children if "classes" in settings else ():
        with diagnostics.recover():
            classes.append(segment_set(term, scope))
    if "data" in settings:
        data = data_name(settings["data"].value, scope, subjects.data)
    elif len(subjects.data) == 1:
        (data,) = subjects.data
    elif block.complete:
        raise error(place, "this report has no data", "add a line `data NAME`")
    if not block.complete:
        return None
    if kind == "scores":
        by = tuple(map(column, settings["by"].children)) if "by" in settings else ()
        everyone = subjects.models or [subjects.untrained]
        return Scores(place, data, tuple(dict.fromkeys(models if "models" in settings else everyone)), by)
    if "classes" not in settings:
        raise error(place, "this report has no classes to count", "add a line like `classes Labial, Dorsal`")
    return Cooccurrence(place, data, tuple(dict.fromkeys(classes)))


def declare_expectations(subjects: Subjects) -> tuple[Expectation, ...]:
    expectations = []
    for block in subjects.scope.source.of_kind("expect"):
        for line in block.lines:
            with subjects.scope.source.diagnostics.recover():
                under = line.first("under") or block.head.first("under")
                model = subjects.model(under[0]) if under else subjects.untrained
                expectations.append(Expectation(line[0].written, line.place, model, _claim(line[0], model, subjects)))
    return tuple(expectations)


def _claim(node: Node, model: str, subjects: Subjects) -> Claim:
    if node.kind == "worse":
        return Worse(*(read_forms([form], subjects.scope)[0] for form in node.children))
    training = subjects.trainings.get(model)
    for name in (
        [node[0]] if node.kind == "weighs" else [name for stratum in node.children for name in stratum.children]
    ):
        # Which constraints will be induced is not known yet; their names are their patterns.
        if not (training and training.induces and reference(name).name.startswith("* ")):
            constraints = training.constraints if training else subjects.constraints
            referents(name, constraints, subjects.scope.source, f" in `{model}`" if training else "")
    if node.kind == "weighs":
        return Weighs(reference(node[0]), Decimal(node[1].text))
    return Outweighs(tuple(tuple(map(reference, stratum.children)) for stratum in node.children))
