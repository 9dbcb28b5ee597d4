"""A model with several levels as a .phon file that needs no other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from grammarlang.language.printer import SIGNATURE, write_sounds
from grammarlang.phonology.levels import Level, spell_chain
from grammarlang.phonology.multilevel import Datum, Multilevel, Valued
from grammarlang.phonology.spelling import quoted, quoted_name

MOST_NAMED = 300  # rows


def write_valued(grammar: Multilevel, model: Valued) -> str:
    inventory, values = grammar.system.inventory, dict(zip(model.constraints, model.values, strict=True))
    lines = [SIGNATURE, "", *(write_sounds(inventory) if inventory.segments else ()), *grammar.declarations]
    if typed := [(c.input, c.output, 0.0, c.marks) for c in grammar.system.typed]:
        lines += write_tableaux("typed", [constraint.name for constraint in grammar.system.constraints], typed)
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


def write_tableaux(
    name: str, constraints: Sequence[str], rows: Sequence[tuple[str | None, str, float, Iterable[tuple[int, float]]]]
) -> Iterator[str]:
    """A row is an input, an output, a frequency and marks. Long tables give marks by position, which reads faster."""
    names = [quoted_name(constraint) for constraint in constraints]
    yield f"tableaux {quoted_name(name)}"
    yield from (f"  constraints {', '.join(names[n : n + 5])}" for n in range(0, len(names), 5))
    forms = [" ".join(quoted(form) for form in row[:2] if form is not None) for row in rows]
    width = min(max(map(len, forms)), 50)
    for text, (_, _, frequency, marks) in zip(forms, rows, strict=True):
        counts = {number: f"{count:.9f}".rstrip("0").rstrip(".") for number, count in marks if count}
        if len(rows) > MOST_NAMED and len(names) < 100:
            stars = ": " + " ".join(counts.get(number, "0") for number in range(len(names)))
        else:
            stars = " ".join(f"{names[number]}={count}" for number, count in counts.items())
        yield f"  {text:{width}} {f'{frequency:.12g}' if frequency else '':>5}  {stars}".rstrip()
    yield ""
