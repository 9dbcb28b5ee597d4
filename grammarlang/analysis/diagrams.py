"""An automaton as a linguist would draw it: one arrow for all the arcs that run alike, labelled with classes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from grammarlang.compiler.columns import Column
from grammarlang.compiler.minimal import Arc, Read
from grammarlang.errors import GrammarError, Place
from grammarlang.phonology.classes import complement_classes, natural_classes
from grammarlang.phonology.inventory import Form, Inventory, Symbols
from grammarlang.phonology.patterns import Slot
from grammarlang.phonology.spelling import segment_name

OTHER, SAME = "any other", "unchanged"
LONGEST_LIST = 3  # so few segments are clearer than any description of them


class Arrow(NamedTuple):
    source: int
    target: int
    marks: int
    lines: list[str]


class Labels:
    """Sets of symbols as terms of the language. `tags` are the symbols that open each kind of morpheme."""

    def __init__(self, inventory: Inventory, tags: Mapping[str, int], place: Place) -> None:
        self._everything = frozenset(range(len(inventory.segments)))
        self._symbols = dict(enumerate(map(segment_name, inventory.segments)))
        self._symbols |= {edge: inventory.members(frozenset([edge])) for edge in range(-3, 0)}
        self._symbols |= {tag: f"<{kind}>" for kind, tag in tags.items()}
        self._classes = {members: name for name, members in reversed([*inventory.classes.items()])}
        self._natural: dict[Symbols, str] = {}
        with suppress(GrammarError):  # with too many natural classes, lists will do
            natural = natural_classes(inventory, place)
            self._natural = {slot.symbols: slot.text for slot in (*natural, *complement_classes(natural))}

    def arrows(self, arcs: Sequence[Arc], terms: Iterable[Slot]) -> list[Arrow]:
        """The constraint's own `terms` are the first choice of label. An edge that never matters is left out."""
        own = {term.symbols: term.text for term in terms if term.text and not term.bindings and term.text != "."}
        seen = {arc.read for arc in arcs if arc.marks or arc.source != arc.target}
        states: dict[int, dict[tuple[int, int], list[Read]]] = {}
        for source, read, marks, target in arcs:
            if read in seen or _has_segment(read):
                states.setdefault(source, {}).setdefault((target, marks), []).append(read)
        columns = {arc.read for arc in arcs if isinstance(arc.read, Column) and _has_segment(arc.read)}
        found = []
        for source, ways in states.items():
            lines = {way: list(self._lines(reads, own)) for way, reads in ways.items()}
            usual = max(ways, key=lambda way: (not way[1], len(columns.intersection(ways[way]))))
            rest = columns.difference(*(reads for way, reads in ways.items() if way != usual))
            if rest and rest == columns.intersection(ways[usual]) and not usual[1]:
                lines[usual] = [OTHER, *self._lines([read for read in ways[usual] if read not in columns], own)]
            found += [Arrow(source, *way, lines[way]) for way in ways]
        return found

    def _lines(self, reads: Sequence[Read], own: Mapping[Symbols, str]) -> Iterator[str]:
        if symbols := frozenset(read[0] for read in reads if not isinstance(read, Column)):
            if segments := symbols & self._everything:
                yield self._term(segments, own)
            yield from (self._symbols[edge] for edge in sorted(symbols - segments, reverse=True))
        copies, shapes = set(), dict[tuple[int, int], list[Form]]()
        for upper, lower in (read for read in reads if isinstance(read, Column)):
            if upper != lower or len(upper) > 1:
                shapes.setdefault((len(upper), len(lower)), []).append(upper + lower)
            elif upper[0] < 0:
                yield self._symbols[upper[0]]
            else:
                copies.add(upper[0])
        if copies:
            yield f"{self._term(frozenset(copies), own)} {SAME}"
        for (above, _), forms in shapes.items():
            for sets in _factored(forms):
                terms = [self._term(symbols, own) for symbols in sets]
                yield f"{' '.join(terms[:above]) or '∅'} → {' '.join(terms[above:]) or '∅'}"

    def _term(self, symbols: Symbols, own: Mapping[Symbols, str]) -> str:
        if len(symbols) == 1:
            return self._list(symbols)
        if symbols == self._everything:
            return "[]"
        if name := own.get(symbols) or self._classes.get(symbols):
            return name
        if len(symbols) <= LONGEST_LIST or not symbols < self._everything:
            return self._list(symbols)
        rest = self._everything - symbols
        opposite = own.get(rest) or self._classes.get(rest) or self._list(rest)
        choices = [self._natural.get(symbols), self._list(symbols), f"^{opposite}"]
        return min(filter(None, choices), key=len)

    def _list(self, symbols: Symbols) -> str:
        listed = " ".join(self._symbols[symbol] for symbol in sorted(symbols))
        return listed if len(symbols) == 1 else f"{{{listed}}}"


def _has_segment(read: Read) -> bool:
    return max(read.upper + read.lower if isinstance(read, Column) else read) >= 0


def _factored(forms: Sequence[Form]) -> list[tuple[Symbols, ...]]:
    """Equally long forms as a few products of sets, which hold just those forms."""
    products = [tuple(frozenset([symbol]) for symbol in form) for form in forms]
    for at in reversed(range(len(forms[0]))):
        merged: dict[tuple[Symbols, ...], Symbols] = {}
        for sets in products:
            others = sets[:at] + sets[at + 1 :]
            merged[others] = merged.get(others, frozenset()) | sets[at]
        products = [(*others[:at], symbols, *others[at:]) for others, symbols in merged.items()]
    return products
