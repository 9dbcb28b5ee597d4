"""A model with several levels as a .phon file that needs no other."""

from collections.abc import Iterator, Mapping, Sequence

from grammarlang.language.printer import SIGNATURE, write_sounds
from grammarlang.phonology.levels import Level, spell_chain
from grammarlang.phonology.multilevel import Datum, Multilevel, System, Valued
from grammarlang.phonology.spelling import quoted, quoted_name


def write_valued(grammar: Multilevel, model: Valued) -> str:
    inventory, values = grammar.system.inventory, dict(zip(model.constraints, model.values, strict=True))
    lines = [SIGNATURE, "", *(write_sounds(inventory) if inventory.segments else ()), *grammar.declarations]
    lines += [f"theory {model.theory.name}", f"noise {model.noise!r}", "", "values"]
    for number in sorted(range(len(grammar.system.constraints)), key=lambda n: -values.get(n, -float("inf"))):
        value = repr(float(values[number])) if number in values else "off"
        lines.append(f"  {quoted_name(grammar.system.constraints[number].name)} = {value}")
    return "\n".join(lines) + "\n"


def write_data(data: Mapping[str, Sequence[Datum]], levels: Sequence[Level]) -> Iterator[str]:
    for name, rows in data.items():
        yield f"data {quoted_name(name)}"
        yield from (
            f"  {spell_chain(levels, row.own)} {row.frequency:.12g}" for row in rows if isinstance(row.own, tuple)
        )
        yield ""


def write_tableaux(system: System) -> Iterator[str]:
    names = [quoted_name(constraint.name) for constraint in system.constraints]
    yield "tableaux typed"
    yield from (f"  constraints {name}" for name in names)
    for candidate in system.typed:
        forms = [quoted(form) for form in (candidate.input, candidate.output) if form is not None]
        yield "  " + " ".join([*forms, *(f"{names[number]}={count:.12g}" for number, count in candidate.marks)])
    yield ""
