"""The constraints of a one-level grammar."""

from collections.abc import Iterator
from dataclasses import replace

from grammarlang.errors import error
from grammarlang.language import terms
from grammarlang.language.rows import Written
from grammarlang.language.scope import Scope
from grammarlang.language.source import Source
from grammarlang.language.templates import Instance, expand_blocks
from grammarlang.phonology.constraints import Constraint

NEEDS_LEVELS = ("scale", "gen", "lexicon", "candidates", "ranking", "fixed", "values", "noise")
DECLARE_LEVELS = "declare them: `levels /underlying/ [surface]`"


def declare_constraints(scope: Scope) -> tuple[Constraint, ...]:
    _refuse_levels(scope.source)
    return expand_blocks(scope, _constraint)


def _constraint(instance: Instance) -> Iterator[Constraint]:
    if instance.body.kind != "ban" or instance.block != "structural":
        raise error(instance.place, "this constraint is about two levels, and the grammar has one", DECLARE_LEVELS)
    for kind in ("plasticity", "within"):
        if node := instance.setting(kind):
            raise error(node.place, f"`{node.written}` means nothing in a grammar of one level", DECLARE_LEVELS)
    pattern = terms.pattern(instance.body[0], instance.scope)
    if "on" in instance.settings:
        on, scope = instance.settings["on"]
        if len(on.children) > 1:
            raise error(on.place, "this is about two levels, and the grammar has one", DECLARE_LEVELS)
        if on[0].text != _level(scope.source)[0]:
            pattern = replace(pattern, tier=terms.tier(on[0], scope))
    yield Constraint(instance.name(f"* {pattern}"), pattern, instance.place, instance.weight, instance.prior)


def _level(source: Source) -> tuple[str, str, str]:
    """The name and the brackets of the one level."""
    for block in source.of_kind("levels"):
        form = Written.of(block.head[0])
        return form.text, form.brackets[:1], form.brackets[1:]
    return "surface", "[", "]"


def _refuse_levels(source: Source) -> None:
    for block in source.of_kind(*NEEDS_LEVELS):
        source.diagnostics.error(
            block.head.place, f"`{block.head.kind}` needs a grammar with several levels", DECLARE_LEVELS
        )
    name, left, right = _level(source)
    lines = [line for block in source.of_kind("data", "expect") for line in block.lines]
    for form in (form for line in lines for part in (line, *line.children) for form in part.all("FORM")):
        if form.place.text[form.place.start] != left:
            cause = f"these are not the brackets of the {name} level"
            source.diagnostics.error(form.place, cause, f"write `{left}{form.text}{right}`")
