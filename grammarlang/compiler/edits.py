"""The part of a link that works segment by segment: the faithful copy, the edits, and `empty` over any string."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from grammarlang.compiler.columns import EDGES, Column
from grammarlang.compiler.machines import Builder, explore
from grammarlang.engine.lattices import NOTHING
from grammarlang.phonology.inventory import SYLLABLE_EDGE
from grammarlang.phonology.links import Gen, Run


class Progress(NamedTuple):
    """Where an alignment stands. Deletions come before the insertions beside them, so each counts once."""

    inside: bool = True
    fresh: bool = False  # the upper form is empty so far, and `empty` applies
    filling: bool = False  # only `empty` allows what has been inserted
    inserting: bool = False
    run: tuple[int, ...] = ()  # the bounded lines that the present run has drawn on


def add_edits(builder: Builder, gen: Gen, columns: Sequence[Column], numbers: Sequence[int], upward: bool) -> None:
    """The builder writes the other form, then each column's number twice: for the constraints, and for the filters."""
    done = set()  # a column of several steps shares its later ones with others
    for source, label, _, target in explore(Progress(inside=False), lambda state: _moves(state, gen, columns)):
        column, number = columns[label], numbers[label]
        read, written = column[::-1] if upward else column
        state: object = ("edit", source) if source else None
        steps = list(zip_longest(read, written, fillvalue=NOTHING))
        for n, (symbol, other) in enumerate(steps):
            rest = tuple(steps[n + 1 :])
            onward = ("edit", target, rest) if rest else ("edit", target) if target else None
            if n == 0:
                builder.arc(state, symbol, onward, (other, number, number))
            elif state not in done:
                done.add(state)
                builder.arc(state, symbol, onward, (other, NOTHING, NOTHING))
            state = onward


def _moves(state: Progress, gen: Gen, columns: Sequence[Column]) -> Iterator[tuple[int, int, Progress]]:
    for label, column in enumerate(columns):
        if onward := _after(state, gen, column):
            yield label, 0, onward


def _after(state: Progress, gen: Gen, column: Column) -> Progress | None:
    upper, lower = column
    if column == EDGES:
        return Progress(inside=not state.inside, fresh=not state.inside and gen.empty is not None)
    if not state.inside or (upper and state.filling):
        return None
    run = state.run if state.inserting == (not upper) else ()
    if not upper:
        longer = run if lower == (SYLLABLE_EDGE,) else _extended(run, gen.insertions, lower[0])
        if longer is not None and not state.filling:
            return state._replace(inserting=True, run=longer)
        return Progress(fresh=True, filling=True, inserting=True) if state.fresh else None
    if upper[0] >= 0 and lower:
        return Progress()
    # An inner edge of the upper form, like a deletion, comes before any insertion.
    longer = None if state.inserting else run if upper[0] < 0 else _extended(run, gen.deletions, upper[0])
    return None if longer is None else Progress(run=longer)


def _extended(run: tuple[int, ...], lines: Sequence[Run], segment: int) -> tuple[int, ...] | None:
    """The run with one more segment, which counts against the most generous line that has it."""
    bounds = [(line.most or float("inf"), n) for n, line in enumerate(lines) if segment in line.segments]
    if not bounds:
        return None
    most, line = max(bounds)
    if most == float("inf"):
        return run
    return tuple(sorted((*run, line))) if run.count(line) < most else None
