"""Automata made from other automata: kept to some morphemes, read off columns, or turned into filters."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.machines import explore
from grammarlang.engine.arrays import Integers
from grammarlang.engine.automaton import Automaton
from grammarlang.engine.product import product, project
from grammarlang.errors import Place
from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, WORD_EDGE, Form
from grammarlang.phonology.patterns import EDGE, Pattern


def tabulate(arcs: Integers, labels: int) -> Automaton:
    """Rows of source, label, marks and target, just one for each state and label, as a table."""
    targets = np.zeros((len(arcs) // labels, labels), np.uint32)
    marks = np.zeros(targets.shape, np.uint8)
    targets[arcs[:, 0], arcs[:, 1]], marks[arcs[:, 0], arcs[:, 1]] = arcs[:, 3], arcs[:, 2]
    return Automaton(targets, marks)


def hopeful(automaton: Automaton, symbols: Iterable[int]) -> NDArray[np.bool_]:
    """The states from which these symbols and the word's end can still earn a mark."""
    symbols = list(symbols)
    live = np.count_nonzero(automaton.marks[:, [*symbols, WORD_EDGE]], axis=1) > 0
    while (more := live | live[automaton.targets[:, symbols]].any(axis=1)).sum() > live.sum():
        live = more
    return live


def lifted(automaton: Automaton, strings: Sequence[Form]) -> Automaton:
    """With a column for each of these strings. Tags pass unseen."""
    strings = [tuple(symbol for symbol in string if symbol >= MORPHEME_EDGE) for string in strings]
    targets = np.tile(np.arange(len(automaton.targets), dtype=np.uint32)[:, None], len(strings))
    marks = np.zeros(targets.shape, np.uint8)
    for position in range(max(map(len, strings))):
        long = [n for n, string in enumerate(strings) if len(string) > position]
        step = targets[:, long], [strings[n][position] for n in long]
        marks[:, long] += automaton.marks[step]
        targets[:, long] = automaton.targets[step]
    return Automaton(targets, marks)


def within(pattern: Pattern, segments: int, tag: int, symbols: Sequence[int], place: Place) -> Automaton:
    """Over `symbols`, counting only the matches whose segments lie in morphemes with this tag."""
    automaton = compile_pattern(pattern, segments + 1, place)  # one more, which no term matches

    def moves(state: tuple[int, bool]) -> Iterator[tuple[int, int, tuple[int, bool]]]:
        q, inside = state
        for label, symbol in enumerate(symbols):
            if symbol < MORPHEME_EDGE:
                yield label, 0, (q, symbol == tag and q != 0)
            else:
                step = q, symbol if inside or symbol < 0 or not pattern.sees(symbol) else segments
                yield label, automaton.marks[step], (int(automaton.targets[step]), inside and symbol != WORD_EDGE)

    return tabulate(np.array(list(explore((0, False), moves))), len(symbols))


def whole(pattern: Pattern) -> Pattern:
    return replace(pattern, terms=(EDGE, *pattern.terms, EDGE))


def unsyllabifiable(shape: Pattern, segments: int, place: Place) -> Automaton:
    """Marks a form as soon as it is sure not to consist of syllables of this shape."""
    syllable = compile_pattern(whole(shape), segments, place)
    start, complete = syllable.targets[0, WORD_EDGE], syllable.marks[:, WORD_EDGE] > 0
    # One more state starts the word, which alone may end at once.
    targets = np.vstack([syllable.targets, syllable.targets[start]])
    marks = (~hopeful(syllable, range(segments))[targets]).astype(np.uint8)
    targets[:, MORPHEME_EDGE], marks[:, MORPHEME_EDGE] = np.arange(len(targets)), 0
    targets[:, SYLLABLE_EDGE], marks[:, SYLLABLE_EDGE] = start, np.append(~complete, True)
    marks[:, WORD_EDGE] = np.append(~complete, False)
    targets[0, WORD_EDGE], marks[0, WORD_EDGE] = len(targets) - 1, 0
    targets[marks > 0] = 0
    return Automaton(targets, marks)


def one_of(forms: Iterable[Form], segments: int, sees: Sequence[int]) -> Automaton:
    """Marks these forms, at their end. `sees` are the edges that count as part of a form."""
    lost, forms = 1, set(forms)
    prefixes = dict.fromkeys([(), *(form[:n] for form in forms for n in range(len(form) + 1))])
    states = {prefix: number for number, prefix in enumerate(prefixes, 2)}
    targets = np.full((len(states) + 2, segments + 3), lost, np.uint32)
    marks = np.zeros(targets.shape, np.uint8)
    targets[:, [edge for edge in (MORPHEME_EDGE, SYLLABLE_EDGE) if edge not in sees]] = np.arange(len(targets))[:, None]
    for prefix, state in states.items():
        marks[state, WORD_EDGE] = prefix in forms
        if prefix:
            targets[states[prefix[:-1]], prefix[-1]] = state
    targets[:, WORD_EDGE], targets[0, WORD_EDGE] = 0, states[()]
    return Automaton(targets, marks)


def both(one: Automaton, other: Automaton) -> Automaton:
    """Marks where the two mark together."""
    joint = product(one.targets, other.targets, len(one.targets) * len(other.targets))
    return Automaton(joint, one.marks[project(joint, one.targets)] & other.marks[project(joint, other.targets)])
