"""A constraint's automaton at its smallest, for a single word."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pynini

from grammarlang.compiler.automata import FREE
from grammarlang.compiler.columns import Column
from grammarlang.engine.automaton import Automaton
from grammarlang.phonology.inventory import WORD_EDGE

Read = tuple[int] | Column  # a symbol of one form, or a step along two


class Arc(NamedTuple):
    source: int
    read: Read
    marks: int
    target: int


def arcs_of(automaton: Automaton, symbols: Sequence[int]) -> Iterator[Arc]:
    """`symbols` are the table's columns."""
    for source, row in enumerate(zip(automaton.marks.tolist(), automaton.targets.tolist(), strict=True)):
        yield from (Arc(source, (symbol,), marks, target) for symbol, marks, target in zip(symbols, *row, strict=True))


def minimal(arcs: Iterable[Arc]) -> list[Arc]:
    """From arcs whose state 0 is outside any word, those of one `# … #`. It starts at 0 and ends in the last state."""
    acceptor, labels = pynini.Fst(), dict[tuple[Read, int], int]()
    acceptor.add_states(2)
    acceptor.set_start(0).set_final(1)
    for source, read, marks, target in arcs:
        if source or read in ((WORD_EDGE,), Column((WORD_EDGE,), (WORD_EDGE,))):
            acceptor.add_states(max(0, max(source, target) + 2 - acceptor.num_states()))
            label = labels.setdefault((read, marks), len(labels) + 1)
            acceptor.add_arc(source and source + 1, pynini.Arc(label, label, FREE, target + 1))
    smallest, meanings = pynini.determinize(acceptor.connect()).minimize().arcsort(), list(labels)
    order, found = [smallest.start()], []
    seen = set(order)
    for state in order:  # breadth first, so that the numbers grow along the word
        for arc in smallest.arcs(state):
            read, marks = meanings[arc.ilabel - 1]
            found.append(Arc(state, read, marks, arc.nextstate))
            order += {arc.nextstate} - seen
            seen.add(arc.nextstate)
    numbers = {state: n for n, state in enumerate(sorted(order, key=lambda state: not smallest.num_arcs(state)))}
    return [arc._replace(source=numbers[arc.source], target=numbers[arc.target]) for arc in found]
