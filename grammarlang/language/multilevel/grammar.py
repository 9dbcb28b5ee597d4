"""The phases of reading a grammar with several levels or with typed tableaux, in order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grammarlang.errors import Place, error, suggest
from grammarlang.language.multilevel.constraints import Criteria
from grammarlang.language.multilevel.data import declare_observations
from grammarlang.language.multilevel.gens import Gens
from grammarlang.language.multilevel.levels import ChainReader, declare_levels
from grammarlang.language.multilevel.rankings import START, Constraints
from grammarlang.language.multilevel.reports import Inquirer
from grammarlang.language.multilevel.saving import write_data
from grammarlang.language.multilevel.training import Courses, takes, theory_named
from grammarlang.language.multilevel.typed import TypedReader
from grammarlang.language.rows import Reader
from grammarlang.language.settings import by_key, reference
from grammarlang.language.sounds import declare_sounds
from grammarlang.language.source import Source
from grammarlang.language.templates import prior_of
from grammarlang.language.training import declared_trainings, refuse_idle_overrides, untrained_name
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.links import Typed
from grammarlang.phonology.multilevel import Datum, Multilevel, System, Valued
from grammarlang.phonology.theories import OT, THEORIES, Theory

GENERATIVE = ("levels", "scale", "lexicon", "candidates", "gen", "template", "constraints")

Data = Mapping[str, Sequence[Datum]]


def read_multilevel(source: Source, file: Place, overrides: Sequence[str]) -> tuple[Multilevel, Reader]:
    """The grammar without the declarations that have errors, and what reads further forms for it."""
    recover = source.diagnostics.recover
    system, reader, data, declarations = _typed(source) if source.of_kind("tableaux") else _generated(source, file)
    constraints = Constraints(system.constraints, source)
    system, off = _with_values(system, constraints, source)
    constraints.criteria = system.constraints
    typed = reader if isinstance(reader, TypedReader) else None
    theory = THEORIES[typed.theory] if typed and typed.theory else OT
    heads = by_key([block.head for block in source.of_kind("theory", "ranking", "noise", "normalize")], source)
    with recover():
        theory = theory_named(heads["theory"][0]) if "theory" in heads else theory
    if "normalize" in heads:
        source.diagnostics.error(heads["normalize"].place, "`normalize` is for phonotactics, in a grammar of one level")
    fixed = list(system.fixed)
    for block in source.of_kind("fixed"):
        with recover():
            fixed += constraints.pairs(block.head[0])
    with recover():
        place = (source.of_kind("fixed") or source.of_kind("tableaux", "levels"))[0].head.place
        system = replace(system, fixed=constraints.from_the_top(fixed, place))

    declared, trained = declared_trainings(source, overrides)
    untrained = Valued(untrained_name(file, trained), theory, (), ())
    unvalued: tuple[int, ...] = ()
    with recover():
        untrained, unvalued = _untrained(untrained, system, off, constraints, source)
    planner, courses = (
        Courses(source, constraints, data, theory, system.fixed, reader.layered, typed.leak if typed else 0),
        {},
    )
    for block_of_training in declared:
        with recover():
            courses[block_of_training.name] = planner.course(block_of_training)
    used = {
        line.place
        for own in declared
        for key, line in own.settings.items()
        if own.name not in courses or takes(courses[own.name].learner, key)
    }
    refuse_idle_overrides(declared, used, "learner", source.diagnostics)
    inquirer = Inquirer(source, reader, constraints, data, trained, courses, untrained.name, theory)
    inquiries, predictions = inquirer.inquiries(), inquirer.predictions()
    return Multilevel(system, untrained, unvalued, data, courses, inquiries, predictions, declarations), reader


def _typed(source: Source) -> tuple[System, Reader, Data, tuple[str, ...]]:
    for block in source.of_kind(*GENERATIVE):
        cause = "typed tableaux bring their own candidates and constraints"
        source.diagnostics.error(
            block.head.place, cause, "to mix typed and computed marks, use `candidates` and `listed`"
        )
    reader = TypedReader(source)
    system = System(
        Inventory(()), (), (), tuple(reader.constraints.values()), tuple(reader.candidates), tuple(reader.fixed)
    )
    return system, reader, declare_observations(source, reader, reader.sets), ()


def _generated(source: Source, file: Place) -> tuple[System, Reader, Data, tuple[str, ...]]:
    levels = declare_levels(source)
    scope, inventory = declare_sounds(source, file, needed=any(level.strings for level in levels))
    reader = ChainReader(levels, inventory.segments, source)
    maker = Gens(scope, inventory, reader)
    data = declare_observations(source, reader, {"candidates": maker.observed} if maker.observed else {})
    gens = maker.complete(data)
    constraints = Criteria(reader, gens).declare(scope)
    for name, link in maker.typed_marks:
        listed = [c.name for c in constraints if isinstance(c.body, Typed) and c.level == link]
        if (text := reference(name).name) not in listed and not source.diagnostics.failed:
            source.diagnostics.error(
                name.place, f"`{text}` is not a listed constraint", suggest(text, listed, f"declare `{text}: listed`")
            )
    declarations = []
    for block in source.of_kind(*GENERATIVE):
        declarations += [*(node.place.text.rstrip() for node in (block.head, *block.lines)), ""]
    if maker.uses_data and not source.diagnostics.failed:
        declarations += write_data({name: data[name] for name in source.named("data")}, reader.levels)
    return System(inventory, reader.levels, gens, constraints), reader, data, tuple(declarations)


def _with_values(system: System, constraints: Constraints, source: Source) -> tuple[System, set[int]]:
    """The constraints as `values` amends them, and those that it switches off."""
    criteria, off = list(system.constraints), set()
    for line in (line for block in source.of_kind("values") for line in block.lines):
        with source.diagnostics.recover():
            value, plasticity, prior = line.first("NUMBER", "NAME"), line.first("plasticity"), line.first("prior")
            changes: dict[str, Any] = {"plasticity": plasticity[0].number("a plasticity", 0)} if plasticity else {}
            changes |= {"prior": prior_of(prior)} if prior else {}
            if value and value.text != "off":
                changes["value"] = value.number("a value, unless `off`,")
            if len(line.children) == 1:
                raise error(line.place, "this constraint has no value", "write it like `Onset = 101.5`")
            for number in constraints.find(line[0]):
                criteria[number] = replace(criteria[number], **changes)
                off |= {number} if value and value.text == "off" else set()
    return replace(system, constraints=tuple(criteria)), off


def _untrained(
    model: Valued, system: System, off: set[int], constraints: Constraints, source: Source
) -> tuple[Valued, tuple[int, ...]]:
    """`ranking` makes it an OT grammar; otherwise the constraints' own values are its numbers."""
    values = {n: c.value for n, c in enumerate(system.constraints) if n not in off}
    theory: Theory = model.theory
    for block in source.of_kind("ranking")[:1]:
        ranked = constraints.ranked(block.head[0], values)
        values, theory = {n: ranked[n] for n in values}, OT
        for higher, lower in system.fixed:
            if higher in values and lower in values and ranked[higher] <= ranked[lower]:
                names = " >> ".join(system.constraints[n].name for n in (higher, lower))
                raise error(block.head.place, f"this goes against the fixed ranking {names}")
    noise = [block.head[0].number("the noise", 0, 1e9) for block in source.of_kind("noise")]
    numbers = [START if values[n] is None else values[n] or 0.0 for n in sorted(values)]
    model = replace(
        model, theory=theory, constraints=tuple(sorted(values)), values=numbers, noise=noise[0] if noise else 0
    )
    return model, tuple(n for n, value in values.items() if value is None)
