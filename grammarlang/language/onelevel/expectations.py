"""Declarations of expectations about a one-level grammar."""

from decimal import Decimal

from grammarlang.errors import error
from grammarlang.language.onelevel.data import read_forms
from grammarlang.language.onelevel.reports import Subjects
from grammarlang.language.settings import reference, referents
from grammarlang.language.syntax import Node
from grammarlang.phonology.grammar import Claim, Expectation, Outweighs, Weighs, Worse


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
    if model in subjects.rivals:
        raise error(node.place, f"`{model}` has no constraints", "compare two forms: `[a] worse than [b]`")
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
