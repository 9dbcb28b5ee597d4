"""The checks of a grammar with several levels that need its automata, and what `check --explain` shows of it."""

from collections.abc import Iterator

from grammarlang.analysis import description
from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.spaces import Space
from grammarlang.errors import Diagnostics, Place, error
from grammarlang.phonology.inventory import SYLLABLE_EDGE, Form
from grammarlang.phonology.links import Correspondence
from grammarlang.phonology.multilevel import Multilevel
from grammarlang.phonology.patterns import Pattern
from grammarlang.tables import Table, count


def check_system(grammar: Multilevel, space: Space, diagnostics: Diagnostics) -> None:
    system = grammar.system
    for c in system.constraints:
        with diagnostics.recover():
            if (
                isinstance(c.body, Pattern)
                and not compile_pattern(c.body, len(system.inventory.segments), c.place).marks.any()
            ):
                diagnostics.warn(c.place, f"nothing can violate `{c.name}`", f"no form contains `{c.body}`")
    diagnostics.stop_on_errors()
    idle = set(space.idle())
    # A family of constraints on pairs of forms is expected to have members that nothing violates.
    busy = {c.place for n, c in enumerate(system.constraints) if n not in idle}
    for c in (system.constraints[number] for number in sorted(idle)):
        if isinstance(c.body, Correspondence):
            diagnostics.warn(c.place, f"nothing can violate `{c.name}`", "`gen` offers no such correspondence")
        elif c.place not in busy:
            diagnostics.warn(c.place, f"nothing can violate `{c.name}`", "`gen` offers no such pair of forms")
            busy.add(c.place)
    dotted = any(gen.syllable for gen in system.gens) or any(SYLLABLE_EDGE in form for form in _forms(grammar))
    for c in () if dotted else system.constraints:
        seen = Pattern(c.body.left + c.body.right) if isinstance(c.body, Correspondence) else c.body
        if isinstance(seen, Pattern) and seen.sees_syllables:
            diagnostics.warn(
                c.place, f"`{c.name}` mentions `.`, and nothing makes syllables", "add `syllables (C) V (C)` to `gen`"
            )
    name = grammar.untrained.name
    uses = [
        inquiry.place
        for inquiry in grammar.inquiries
        if name in {q.model or m for q in inquiry.questions for m in inquiry.models}
        or (inquiry.data and name in inquiry.models)
    ]
    uses += [
        inquiry.place for inquiry in grammar.inquiries if inquiry.kind == "identification" and name in inquiry.models
    ]
    for place in [*uses, *(prediction.place for prediction in grammar.predictions if prediction.model == name)]:
        with diagnostics.recover():
            check_values(grammar, place)


def _forms(grammar: Multilevel) -> Iterator[Form]:
    rows = [
        *(row for data in grammar.data.values() for row in data),
        *(q.datum for i in grammar.inquiries for q in i.questions),
    ]
    queries = [*(row.own for row in rows), *(query for p in grammar.predictions for query in p.queries)]
    return (form for query in queries if isinstance(query, tuple) for form in query if form)


def check_values(grammar: Multilevel, used_at: Place) -> None:
    """A ranking value has a default, but a weight of 100 in MaxEnt, or beside written ones, would hide a mistake."""
    theory, some = grammar.untrained.theory, len(grammar.unvalued) < len(grammar.untrained.constraints)
    if grammar.unvalued and (theory.probabilistic or (some and not theory.ranked)):
        c = grammar.system.constraints[grammar.unvalued[0]]
        cause = f"this uses the untrained grammar, where `{c.name}` ({c.place}) has no weight"
        raise error(
            used_at, cause, "give each constraint a `weight N`" + ", or name a trained model" * bool(grammar.courses)
        )


def explanation(grammar: Multilevel) -> list[Table]:
    system, values = grammar.system, dict(zip(grammar.untrained.constraints, grammar.untrained.values, strict=True))
    names, rows = [level.name for level in system.levels] or ["input", "output"], []
    for number, c in enumerate(system.constraints):
        single = isinstance(c.body, Pattern)
        rows.append(
            {
                "constraint": c.name,
                "on": " -> ".join(names[c.level : c.level + 2 - single]),
                "value": values.get(number),
                "plasticity": c.plasticity,
                "segments": description.coverage(c.body, system.inventory) if isinstance(c.body, Pattern) else "",
            }
        )
    sizes = (
        {"data": name, "rows": len(d), "frequency": count(sum(row.frequency for row in d))}
        for name, d in grammar.data.items()
    )
    return [
        description.explanation(system.inventory, (), {})[0],
        Table.of("constraints", rows),
        Table.of("data", sizes),
    ]
