"""From a pattern to its minimal deterministic automaton, with Pynini."""

from functools import lru_cache

import numpy as np
import pynini

from grammarlang.compiler import matcher
from grammarlang.engine.automaton import Automaton
from grammarlang.errors import Place, error
from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, WORD_EDGE
from grammarlang.phonology.patterns import Pattern, slots

MOST_STATES = 30_000
FREE = pynini.Weight.one("tropical")


def compile_pattern(pattern: Pattern, segments: int, place: Place) -> Automaton:
    """An automaton that gives one mark at each position where a match ends."""
    if automaton := _compile(pattern, segments):
        return automaton
    raise error(
        place,
        f"`{pattern}` needs an automaton of more than {MOST_STATES:,} states",
        "an index must remember a segment for as long as the pattern lasts: narrow its class, or drop `…`",
    )


@lru_cache(maxsize=8192)
def _compile(pattern: Pattern, segments: int) -> Automaton | None:
    symbols, labels = _alphabet(pattern, segments)
    search = _determinize(pattern, symbols)
    if search is None:
        return None
    unseen = {label for label, symbol in enumerate(symbols) if not pattern.sees(symbol)}
    counter = _count_in_words(search, labels[WORD_EDGE], unseen).minimize()
    numbers = {counter.start(): 0}
    for state in counter.states():
        numbers.setdefault(state, len(numbers))
    targets = np.zeros((len(numbers), len(symbols)), np.uint32)
    marks = np.zeros(targets.shape, np.uint8)
    for state, number in numbers.items():
        for arc in counter.arcs(state):
            label, mark = divmod(arc.ilabel - 1, 2)
            targets[number, label], marks[number, label] = numbers[arc.nextstate], mark
    return Automaton(targets[:, labels], marks[:, labels])


def _alphabet(pattern: Pattern, segments: int) -> tuple[list[int], list[int]]:
    """One symbol for each kind that the pattern tells apart, and the kind of every symbol."""
    terms = list(slots(pattern.terms))
    kinds: dict[object, int] = {}
    symbols: list[int] = []
    labels = []
    for symbol in (*range(segments), MORPHEME_EDGE, SYLLABLE_EDGE, WORD_EDGE):
        kind = tuple(symbol in t.symbols and tuple(b.values[symbol] for b in t.bindings) for t in terms)
        labels.append(kinds.setdefault(pattern.sees(symbol) and (min(symbol, 0), kind), len(kinds)))
        if len(kinds) > len(symbols):
            symbols.append(symbol)
    return symbols, labels


def _determinize(pattern: Pattern, symbols: list[int]) -> pynini.Fst | None:
    """The acceptor of all strings that end in a match; None past the budget."""
    acceptor = pynini.Fst()
    acceptor.add_states(2)
    acceptor.set_start(matcher.SEARCHING).set_final(matcher.MATCHED)
    for source, label, target in matcher.arcs(pattern, symbols):
        if target > MOST_STATES:
            return None
        if target == acceptor.num_states():
            acceptor.add_state()
        acceptor.add_arc(source, pynini.Arc(label + 1, label + 1, FREE, target))
    for state in acceptor.states():
        # Bounded determinization drops the states that cannot reach a final one, so all are final, at a cost.
        if state != matcher.MATCHED:
            acceptor.set_final(state, 1)
    search = pynini.determinize(acceptor, nstate=MOST_STATES)
    return search if search.num_states() < MOST_STATES else None


def _count_in_words(search: pynini.Fst, edge: int, unseen: set[int]) -> pynini.Fst:
    """Read `# … #` again and again, with the mark of each step folded into its label."""
    matched = [search.final(state) == FREE for state in search.states()]
    counter = pynini.Fst()
    counter.add_states(len(matched) + 1)
    outside = len(matched)

    def connect(source: int, label: int, mark: bool, target: int) -> None:
        counter.add_arc(source, pynini.Arc(2 * label + mark + 1, 2 * label + mark + 1, FREE, target))

    for state in search.states():
        for arc in search.arcs(state):
            label, target = arc.ilabel - 1, arc.nextstate
            if label in unseen:
                connect(state, label, False, state)
            else:
                connect(state, label, matched[target], outside if label == edge else target)
            if label == edge and state == search.start():
                connect(outside, edge, matched[target], target)
    return counter.set_start(outside).set_final(outside).connect()
