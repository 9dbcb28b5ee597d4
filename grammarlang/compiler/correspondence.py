"""Constraints on correspondence, as automata over the columns of an alignment.

A mark belongs to the column that violates, yet a right context comes later. So the automaton guesses at each such
column, and checks its guess as it reads on; just one series of guesses survives to the end of the word.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from grammarlang.compiler.automata import MOST_STATES, compile_pattern
from grammarlang.compiler.columns import Column
from grammarlang.compiler.machines import explore
from grammarlang.compiler.tables import hopeful
from grammarlang.engine.arrays import Integers
from grammarlang.errors import GrammarError, Place, error
from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, WORD_EDGE, Form
from grammarlang.phonology.links import Correspondence
from grammarlang.phonology.patterns import Binding, Choice, Pattern, Repeat, Slot, Term, Terms

PLAIN, FIRST_SWAPPED, SECOND_SWAPPED, FIRST_MERGED, SECOND_MERGED = range(5)


class Cell(NamedTuple):
    """One step along the form that holds the context: a symbol of it or a gap in it, and what corresponds."""

    upper: Form
    lower: Form
    role: int = PLAIN
    straddles: bool = False  # a merger across a morpheme edge


class Guesses(NamedTuple):
    inside: bool  # in a morpheme that the constraint is about
    search: int
    must_match: frozenset[int] = frozenset()
    must_fail: frozenset[int] = frozenset()


def compile_correspondence(
    body: Correspondence, columns: Sequence[Column], within: int | None, place: Place
) -> Integers:
    """Rows of source, column, marks and target. `within` is the tag of the morphemes in which violations count."""
    steps = [_cells(column, body.in_upper) for column in columns]
    cells = list(dict.fromkeys(cell for step in steps for cell in step if cell.upper != (WORD_EDGE,)))
    # Every cell comes twice in the pattern's alphabet; its second copy stands for the one being asked about.
    too_large = error(place, "this constraint's context has to remember too much", "narrow its classes, or drop `…`")
    try:
        automaton = compile_pattern(_Translation(body, cells, within is not None).pattern(), 2 * len(cells), place)
    except GrammarError:
        raise too_large from None
    targets, marks = automaton.targets.tolist(), automaton.marks.tolist()
    live = hopeful(automaton, range(len(cells))).tolist()
    behaviours: dict[tuple[bytes, int], int] = {}
    alike = {Cell((WORD_EDGE,), (WORD_EDGE,)): WORD_EDGE}
    for n, cell in enumerate(cells):
        behaviour = b"".join(table[:, [n, n + len(cells)]].tobytes() for table in (automaton.targets, automaton.marks))
        alike[cell] = behaviours.setdefault((behaviour, min((*cell.upper, 0))), n)

    def advance(state: Guesses, cell: int) -> Iterator[tuple[int, Guesses]]:
        ending, opening = cell == WORD_EDGE and state.search != 0, cells[cell].upper if cell >= 0 else ()
        if any(marks[q][cell] for q in state.must_fail):
            return
        pending = frozenset(targets[q][cell] for q in state.must_match if not marks[q][cell])
        if not all(live[q] and not ending for q in pending):
            return
        failing = frozenset(onward for q in state.must_fail if live[onward := targets[q][cell]] and not ending)
        tagged = within is not None and opening and opening[0] < MORPHEME_EDGE
        inside = within is None or (opening[0] == within if tagged else state.inside and not ending)
        after = Guesses(inside, targets[state.search][cell], pending, failing)
        asked = cell + len(cells)
        if cell == WORD_EDGE or not inside or marks[state.search][asked] or not live[targets[state.search][asked]]:
            yield int(cell != WORD_EDGE and inside and marks[state.search][asked]), after
            return
        thread = targets[state.search][asked]
        yield 1, after._replace(must_match=pending | {thread})
        yield 0, after._replace(must_fail=failing | {thread})

    @cache
    def read(state: Guesses, step: tuple[int, ...]) -> list[tuple[int, Guesses]]:
        if not step:
            return [(0, state)] if state.must_match.isdisjoint(state.must_fail) else []
        return [(mark + more, end) for mark, after in advance(state, step[0]) for more, end in read(after, step[1:])]

    kinds = [tuple(alike[cell] for cell in step) for step in steps]
    arcs = []
    for arc in explore(
        Guesses(within is None, 0), lambda s: ((n, *way) for n, k in enumerate(kinds) for way in read(s, k))
    ):
        if arc[0] > MOST_STATES // 30:
            raise too_large
        arcs.append(arc)
    return np.array(arcs)


def _cells(column: Column, in_upper: bool) -> list[Cell]:
    upper, lower = column
    if len(upper) < 2:
        return [Cell(upper, lower)]
    gap = [Cell((edge,), (edge,) if edge in lower else ()) for edge in upper[1:-1]]
    gap += [Cell((), (edge,)) for edge in lower if edge < 0 and edge not in upper]
    x, y, last = upper[:1], upper[-1:], lower[-1:]
    if sum(symbol >= 0 for symbol in lower) == 1:
        return (
            [Cell(x, last, FIRST_MERGED), *gap, Cell(y, last, SECOND_MERGED)]
            if in_upper
            else [*gap, Cell(x + y, last, PLAIN, MORPHEME_EDGE in upper)]
        )
    one, two = ((x, last), (y, lower[:1])) if in_upper else ((y, lower[:1]), (x, last))
    return [Cell(*one, FIRST_SWAPPED), *gap, Cell(*two, SECOND_SWAPPED)]


class _Translation:
    """A correspondence as an ordinary pattern, whose segments are cells."""

    def __init__(self, body: Correspondence, cells: list[Cell], confined: bool) -> None:
        """If `confined`, a focus of several segments lies within one morpheme."""
        self.body, self.cells, self.confined = body, cells, confined
        self.own = [cell.upper if body.in_upper else cell.lower for cell in cells]
        context = Pattern(body.left + body.right)
        unseen = [bool(own) and (own[0] < MORPHEME_EDGE or not context.sees(own[0])) for own in self.own]
        passable = (SYLLABLE_EDGE,) if confined else range(-len(cells) - 3, 0)
        edges = [all(symbol in passable for symbol in cell.upper + cell.lower) for cell in cells]
        self.skip = Repeat("", (self._slot(lambda n: unseen[n] or not self.own[n]),))
        self.gap = Repeat("", (self._slot(edges.__getitem__),))

    def pattern(self) -> Pattern:
        body = self.body
        options = []
        for option in self._focus():
            last = replace(option[-1], symbols=frozenset(n + len(self.cells) for n in option[-1].symbols))
            options.append((*(term for slot in option[:-1] for term in (slot, self.gap)), last))
        focus = Choice("this correspondence", tuple(options))
        return Pattern((*self._context(body.left, True), focus, *self._context(body.right, False)), body.conditions)

    def _focus(self) -> Iterator[list[Slot]]:
        upper, lower = self.body.upper, self.body.lower
        if len(upper) > len(lower):
            merged = self._pair(upper, lower[0], PLAIN)
            straddling = self._slot(lambda n: self.confined and self.cells[n].straddles)
            yield [replace(merged, symbols=merged.symbols - straddling.symbols)]
            yield [self._pair(upper[:1], lower[0], FIRST_MERGED), self._pair(upper[1:], lower[0], SECOND_MERGED)]
            return
        if len(upper) == 1:
            yield [self._pair(upper, lower[0], None)]
            if upper[0] and not self.body.in_upper:
                anything = Slot("", frozenset(s for cell in self.cells for s in cell.upper))
                yield from ([self._pair(two, lower[0], None)] for two in ((upper[0], anything), (anything, upper[0])))
            return
        if len(upper) == 2 and all((*upper, *lower)):
            first, second = (0, 1) if self.body.in_upper else (1, 0)
            yield [
                self._pair((upper[first],), lower[second], FIRST_SWAPPED),
                self._pair((upper[second],), lower[first], SECOND_SWAPPED),
            ]
        if not self.body.crossed:
            yield [self._pair((above,), below, PLAIN) for above, below in zip(upper, lower, strict=True)]

    def _pair(self, upper: Sequence[Slot | None], lower: Slot | None, role: int | None) -> Slot:
        """The cells with these segments above and below."""
        above, below = [slot for slot in upper if slot], [lower] if lower else []

        def fits(n: int) -> bool:
            cell = self.cells[n]
            shaped = (len(cell.upper), len(cell.lower)) == (len(above), len(below)) and role in (None, cell.role)
            return shaped and all(
                s in slot.symbols for s, slot in zip(cell.upper + cell.lower, above + below, strict=True)
            )

        slot = self._slot(fits)
        symbols = [cell.upper + cell.lower for cell in self.cells]
        bindings = [b for at, own in enumerate(above + below) for b in self._bindings(own, slot, symbols, at)]
        return replace(slot, bindings=tuple(bindings))

    def _context(self, terms: Terms, left: bool) -> Terms:
        def translated(term: Term) -> Terms:
            match term:
                case Choice():
                    return (Choice("", tuple(self._context(option, left) for option in term.options)),)
                case Repeat():
                    return (Repeat("", self._context(term.terms, left)),)
            slot = self._slot(lambda n: bool(self.own[n]) and self.own[n][0] in term.symbols)
            slot = Slot("", slot.symbols | (term.symbols & {WORD_EDGE}), self._bindings(term, slot, self.own, 0))
            return (slot, self.skip) if left else (self.skip, slot)

        return tuple(part for term in terms for part in translated(term))

    def _slot(self, admits: Callable[[int], bool]) -> Slot:
        return Slot("", frozenset(filter(admits, range(len(self.cells)))))

    def _bindings(self, original: Slot, slot: Slot, symbols: Sequence[Form], at: int) -> tuple[Binding, ...]:
        return tuple(
            replace(
                b, values=2 * tuple(b.values[symbols[n][at]] if n in slot.symbols else 0 for n in range(len(symbols)))
            )
            for b in original.bindings
        )
