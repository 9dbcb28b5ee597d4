"""The files of the UCLA Phonotactic Learner and of its successor, maxent2: projections and learned grammars."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grammarlang.errors import Place, error
from grammarlang.formats.numbers import read_number
from grammarlang.formats.sheet import Sheet
from grammarlang.phonology.constraints import Model
from grammarlang.phonology.inventory import WORD_EDGE, Inventory, Symbols, having
from grammarlang.phonology.patterns import Slot
from grammarlang.phonology.spelling import quoted_name, segment_name

BOUNDARY = ("word_boundary", "wb")
PROJECTION = re.compile(r"(\S+)\s+([-+][^:]*):.*")


@dataclass(frozen=True)
class Learned:
    """A constraint in our notation: by features, and by its segments if the file lists those."""

    pattern: str
    tier: str | None
    weight: float
    segments: tuple[tuple[str, ...], ...] = ()
    skipped: tuple[str, ...] = ()


def is_grammar(sheet: Sheet) -> bool:
    return sheet.rows[0][0].startswith("*[") or sheet.rows[0][:2] in (["projection", "constraint"], ["word", "score"])


def read_grammar(sheet: Sheet) -> Iterator[Learned]:
    """From a grammar, or from the head of a file of test results."""
    rows = sheet.rows
    entries: list[tuple[int, str, str, str, str]]
    if rows[0][0] == "word" and len(rows) > 2:
        columns = list(zip(*rows[:3], strict=False))[2:]
        entries = [(2, text, tier, weight, "") for text, tier, weight in columns if text != "annotation"]
    elif rows[0][0] == "projection":
        entries = [(n, r[1], r[0], r[2], r[-1]) if len(r) > 2 else (n, "", "", "", "") for n, r in enumerate(rows) if n]
    else:
        entries = [(n, row[0], row[1] if len(row) > 2 else "", row[-1], "") for n, row in enumerate(rows)]
    for n, text, tier, weight, expression in entries:
        tier, number = tier.removeprefix("(tier=").removesuffix(")"), read_number(weight)
        if number is None or not re.fullmatch(r"\*?(\s*\[[^][]*\])+", text):
            raise error(sheet.place(n), "this is not a constraint with its weight", "it reads like `*[+nasal][-voice]`")
        terms = " ".join(_term(matrix, sheet.place(n)) for matrix in re.findall(r"\[([^]]*)\]", text))
        groups = re.findall(r"\(([^()]*)\)(\*?)", expression)
        listed = tuple(tuple(group.split("|")) for group, star in groups if not star)
        skipped = next((tuple(group.split("|")) for group, star in groups if star), ())
        yield Learned(terms, None if tier in ("", "default") else tier, number, listed, skipped)


def matrix(text: str, place: Place) -> str:
    """`+high,-low`, or `+high-low`, in our notation."""
    values = re.findall(r"([-+])\s*([^-+,]+)", text)
    if not values or re.sub(r"([-+])\s*([^-+,]+)|[\s,]", "", text):
        raise error(place, f"`{text}` is not a list of feature values")
    names = ((sign, "_".join(name.split())) for sign, name in values)
    return f"[{' '.join(sign + quoted_name(name) for sign, name in names if name not in BOUNDARY)}]"


def listed_term(segments: tuple[str, ...]) -> str:
    names = dict.fromkeys("#" if symbol in ("<#", "#>") else segment_name(symbol) for symbol in segments)
    return f"{{{' '.join(names)}}}" if len(names) > 1 else next(iter(names))


def _term(text: str, place: Place) -> str:
    negated, text = text.strip().startswith("^"), text.strip().removeprefix("^")
    if not text:
        return "{[] #}"
    if text.removeprefix("+") in BOUNDARY:
        return "[]" if negated else "#"
    return "[^" + matrix(text, place)[1:] if negated else matrix(text, place)


def chart_rows(inventory: Inventory) -> list[list[str]]:
    rows = [
        [s, *("0+-"[values[n]] for values in inventory.features.values())] for n, s in enumerate(inventory.segments)
    ]
    return [["", *inventory.features], *rows]


def write_grammar(model: Model) -> tuple[list[list[str]], list[str]]:
    """The rows of a grammar, and the lines of its projections."""
    inventory, rows, tiers = model.inventory, [], dict[str, str]()
    for c in model.constraints:
        terms = [
            _described(t.symbols, inventory) if isinstance(t, Slot) and not t.bindings else None
            for t in c.pattern.terms
        ]
        tier = c.pattern.tier and _described(c.pattern.tier.symbols, inventory)
        if None in terms or (c.pattern.tier and (not tier or "^" in tier)):
            cause = f"the UCLA learner cannot state `{c.name}`"
            raise error(c.place, cause, "it has only edges, feature matrices and their complements")
        name = tiers.setdefault(tier, f"Tier{len(tiers) + 1}") if tier else "default"
        rows.append(["*" + "".join(f"[{term}]" for term in terms), f"(tier={name})", repr(c.weight)])
    features = ", ".join([*inventory.features, BOUNDARY[0]])
    return rows, [f"{name} {tier} : {features}  Grams: 3" for tier, name in tiers.items()]


def _described(symbols: Symbols, inventory: Inventory) -> str | None:
    everything = frozenset(range(len(inventory.segments)))
    special = {frozenset([WORD_EDGE]): "+" + BOUNDARY[0], everything: "-" + BOUNDARY[0], everything | {WORD_EDGE}: ""}
    if symbols in special or not symbols <= everything:
        return special.get(symbols)
    values = {
        sign + name: having(own, value)
        for name, own in inventory.features.items()
        for sign, value in (("+", 1), ("-", -1))
    }
    for mark, members in (("", symbols), ("^", everything - symbols)):
        shared = [value for value, own in values.items() if members <= own]
        if everything.intersection(*(values[value] for value in shared)) == members:
            for value in shared[::-1]:
                if everything.intersection(*(values[other] for other in shared if other != value)) == members:
                    shared.remove(value)
            return mark + ",".join(shared)
    return None
