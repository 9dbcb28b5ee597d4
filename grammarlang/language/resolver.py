"""The phases of reading a grammar, in order."""

from collections.abc import Sequence
from pathlib import Path

from grammarlang.errors import Diagnostics, Place
from grammarlang.formats.text import shown
from grammarlang.language.constraints import declare_constraints
from grammarlang.language.data import declare_data
from grammarlang.language.reports import Subjects, declare_expectations, declare_reports
from grammarlang.language.sounds import declare_sounds
from grammarlang.language.source import Source
from grammarlang.language.training import declare_trainings
from grammarlang.phonology.grammar import Grammar


def read_grammar(path: Path, overrides: Sequence[str], diagnostics: Diagnostics) -> Grammar:
    """The grammar without the declarations that have errors, which go to `diagnostics`."""
    source = Source(diagnostics)
    source.add_file(path, Place(shown(path)))
    scope, inventory = declare_sounds(source, Place(shown(path), 1))
    constraints = declare_constraints(scope)
    recipes, data = declare_data(scope)
    trainings, models, normalization = declare_trainings(scope, constraints, data, overrides)
    # A saved model is a grammar that trains nothing, and keeps its name.
    untrained = "untrained" if models else path.stem
    if untrained in models:
        diagnostics.error(
            source.named("train")[untrained].head[0].place,
            "`untrained` is the name of the grammar before training",
            "choose another",
        )
    subjects = Subjects(scope, constraints, data, models, trainings, untrained)
    reports, expectations = declare_reports(subjects), declare_expectations(subjects)
    return Grammar(
        inventory,
        constraints,
        normalization,
        recipes,
        trainings,
        reports,
        expectations,
        untrained,
        frozenset(source.files),
    )
