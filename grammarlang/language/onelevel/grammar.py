"""The phases of reading a one-level grammar, in order."""

from collections.abc import Sequence

from grammarlang.errors import Place
from grammarlang.language.onelevel import phonotactics
from grammarlang.language.onelevel.constraints import declare_constraints
from grammarlang.language.onelevel.data import declare_data
from grammarlang.language.onelevel.expectations import declare_expectations
from grammarlang.language.onelevel.reports import Subjects, declare_reports
from grammarlang.language.onelevel.rivals import rival_training, sort_by_kind
from grammarlang.language.sounds import declare_sounds
from grammarlang.language.source import Source
from grammarlang.language.training import declared_trainings, untrained_name
from grammarlang.phonology.grammar import Grammar


def read_grammar(source: Source, file: Place, overrides: Sequence[str]) -> Grammar:
    """The grammar without the declarations that have errors, which go to the source's diagnostics."""
    scope, inventory = declare_sounds(source, file)
    constraints = declare_constraints(scope)
    recipes, data = declare_data(scope)
    base = phonotactics.defaults(scope, constraints, data)
    declared, models = declared_trainings(source, overrides)
    trainings, rivals = {}, {}
    for kind, block in sort_by_kind(declared, source):
        with source.diagnostics.recover():
            if kind == "maxent":
                trainings[block.name] = phonotactics.maxent_training(block, base, scope, data)
            else:
                rivals[block.name] = rival_training(kind, block, base, scope, data)
    untrained = untrained_name(file, models)
    subjects = Subjects(scope, constraints, data, models, trainings, rivals, untrained)
    reports, expectations = declare_reports(subjects), declare_expectations(subjects)
    return Grammar(
        inventory, constraints, base.normalization, recipes, tuple(models), trainings, rivals, reports, expectations,
        untrained,
    )  # fmt: skip
