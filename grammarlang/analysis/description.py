"""What a grammar's classes and constraints hold, segment by segment."""

from collections.abc import Mapping, Sequence

from grammarlang.errors import Place
from grammarlang.phonology.classes import natural_classes
from grammarlang.phonology.constraints import Constraint, Model
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import SYLLABLE_EDGE, WORD_EDGE, Inventory, Symbols
from grammarlang.phonology.patterns import Choice, Pattern, Repeat, Slot, Term
from grammarlang.phonology.spelling import subscript
from grammarlang.tables import Table, count

LONG_LIST = 12


def weights(model: Model) -> Table:
    return Table.of(
        "weights",
        (
            {"model": model.name, "constraint": c.name, "value": c.weight, "sd": 0.0} | _described(c, model.inventory)
            for c in model.constraints
        ),
    )


def explanation(inventory: Inventory, constraints: Sequence[Constraint], data: Mapping[str, Data]) -> list[Table]:
    classes = (
        {"class": name, "size": len(members), "segments": inventory.members(members)}
        for name, members in inventory.classes.items()
    )
    sizes = ({"data": name, "rows": len(d), "frequency": count(sum(d.frequencies))} for name, d in data.items())
    return [
        Table.of("classes", classes),
        Table.of("constraints", ({"constraint": c.name} | _described(c, inventory) for c in constraints)),
        Table.of("data", sizes),
    ]


def natural(inventory: Inventory, place: Place) -> Table:
    return Table.of(
        "natural_classes",
        (
            {"class": slot.text, "size": len(slot.symbols), "segments": inventory.members(slot.symbols)}
            for slot in natural_classes(inventory, place)
        ),
    )


def coverage(pattern: Pattern, inventory: Inventory) -> str:
    """The pattern with the segments of each term listed or, where that is far shorter, those it lacks."""
    everything = frozenset(range(len(inventory.segments)))

    def listed(symbols: Symbols) -> str:
        return inventory.members(symbols) if len(symbols) == 1 else f"{{{inventory.members(symbols)}}}"

    def spelt(term: Term) -> str:
        match term:
            case Slot():
                indices = "".join(subscript(b.variable) for b in term.bindings if b.variable.isdigit())
                symbols = frozenset(filter(pattern.sees, term.symbols))
                if symbols == everything:
                    return "[]" + indices
                if term.symbols == {WORD_EDGE, SYLLABLE_EDGE}:
                    return "."
                if symbols < everything and len(symbols) > max(LONG_LIST, 2 * len(everything) / 3):
                    return f"^{listed(everything - symbols)}{indices}"
                return listed(symbols) + indices
            case Choice(options=(terms, ())):
                return f"({' '.join(map(spelt, terms))})"
            case Choice():
                return f"{{{' '.join(spelt(option[0]) for option in term.options)}}}"
            case Repeat():
                return term.text if term.text == "…" else spelt(term.terms[0]) + "₀"

    return " ".join(map(spelt, pattern.terms))


def _described(constraint: Constraint, inventory: Inventory) -> dict[str, str]:
    return {"pattern": f"* {constraint.pattern}", "segments": coverage(constraint.pattern, inventory)}
