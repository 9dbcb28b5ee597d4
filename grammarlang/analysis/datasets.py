"""Deriving data sets: joining, spelling out, filtering and rewriting."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from grammarlang.compiler.automata import compile_pattern
from grammarlang.engine.arrays import Words
from grammarlang.errors import Diagnostics, GrammarError, Place, counted, error, suggest
from grammarlang.phonology.data import (
    Containing,
    CountTypes,
    Data,
    Except,
    Join,
    Labelled,
    Matches,
    Recipe,
    Replace,
    Step,
    Take,
)
from grammarlang.phonology.inventory import SYLLABLE_EDGE, WORD_EDGE, Form
from grammarlang.phonology.patterns import ANY_EDGE, EDGE, Pattern, extent
from grammarlang.tables import unused

MOST_ROWS = 5_000_000


class Datasets(dict[str, Data]):
    """The data sets of a grammar, by name."""

    def __init__(self, recipes: Mapping[str, Recipe], segments: int, diagnostics: Diagnostics) -> None:
        self._segments, self._diagnostics = segments, diagnostics
        try:
            order = list(TopologicalSorter({name: _needs(r) for name, r in recipes.items()}).static_order())
        except CycleError as cycle:
            names = cycle.args[1][::-1]
            diagnostics.error(recipes[names[0]].place, f"`{names[0]}` is derived from itself: {' → '.join(names)}")
            return
        for name in filter(recipes.__contains__, order):
            with diagnostics.recover():
                self[name] = self._derive(recipes[name])

    def __missing__(self, name: str) -> Data:
        raise GrammarError  # its declaration has an error

    def _derive(self, recipe: Recipe) -> Data:
        match recipe.source:
            case Join(names):
                data = _join([self[name] for name in names], recipe.place)
            case Matches(pattern):
                forms = _spell_out(pattern, self._segments, recipe.place)
                data = Data("", forms, [1.0] * len(forms))
            case rows:
                data = rows
        data = replace(data, name=recipe.name)
        if not data:
            raise error(recipe.place, f"`{recipe.name}` has no rows: no form matches its pattern")
        for step, place in recipe.steps:
            if not (data := self._apply(step, data, place)):
                raise error(place, f"this step leaves `{recipe.name}` without rows")
        return data

    def _apply(self, step: Step, data: Data, place: Place) -> Data:
        match step:
            case Containing(pattern, wanted):
                marks = compile_pattern(pattern, self._segments, place).violations(Words.pack(data.forms))
                return data.rows(np.flatnonzero((marks > 0) == wanted).tolist())
            case Labelled(column, value, wanted):
                cells = data.columns[data.heading(column)]
                if value not in cells:
                    raise error(
                        place.find(value), f"no row has `{value}` as its `{column.name}`", suggest(value, cells)
                    )
                return data.rows([row for row, cell in enumerate(cells) if (cell == value) == wanted])
            case Except(name):
                others = set(self[name].forms)
                return data.rows([row for row, form in enumerate(data.forms) if form not in others])
            case Replace():
                return replace(data, forms=[_rewrite(form, step) for form in data.forms])
            case CountTypes():
                firsts: dict[Form, int] = {}
                for row, form in enumerate(data.forms):
                    if data.frequencies[row]:
                        firsts.setdefault(form, row)
                return replace(data.rows(list(firsts.values())), frequencies=[1.0] * len(firsts))
            case Take():
                return self._take(step, data, place)

    def _take(self, step: Take, data: Data, place: Place) -> Data:
        """A random draw that is the same on every run, in the rows' own order."""
        labels = [data.columns[data.heading(column)] for column in step.by]
        groups: dict[tuple[str, ...], list[int]] = {}
        for row in np.random.default_rng(0).permutation(len(data)).tolist():
            groups.setdefault(tuple(cells[row] for cells in labels), []).append(row)
        for label, rows in sorted(groups.items()):
            if len(rows) < step.number:
                self._diagnostics.warn(place, f"`{', '.join(label) or data.name}` has only {counted(len(rows), 'row')}")
        return data.rows(sorted(row for rows in groups.values() for row in rows[: step.number]))


def _needs(recipe: Recipe) -> list[str]:
    joined = recipe.source.names if isinstance(recipe.source, Join) else ()
    return [*joined, *(step.name for step, _ in recipe.steps if isinstance(step, Except))]


def _join(parts: list[Data], place: Place) -> Data:
    if len(parts) == 1:
        return parts[0]
    _check_size(sum(map(len, parts)), place)
    columns = {"set": [part.name for part in parts for _ in part.forms]}
    for heading in dict.fromkeys(heading for part in parts for heading in part.columns):
        cells = [cell for part in parts for cell in part.columns.get(heading) or [""] * len(part)]
        columns[unused(heading, columns)] = cells
    forms = [form for part in parts for form in part.forms]
    return Data("", forms, [frequency for part in parts for frequency in part.frequencies], columns)


def _spell_out(pattern: Pattern, segments: int, place: Place) -> list[Form]:
    first, last = (int(pattern.terms[end] in (EDGE, ANY_EDGE)) for end in (0, -1))
    inner = pattern.terms[first : len(pattern.terms) - last]
    whole = replace(pattern, terms=(EDGE, *inner, EDGE))
    automaton = compile_pattern(whole, segments, place)
    symbols = np.array([*range(segments), *[SYLLABLE_EDGE] * whole.sees_syllables])
    targets, start = automaton.targets[:, symbols], automaton.targets[0, WORD_EDGE]
    # ways[n][state]: in how many ways n more symbols complete a match
    ways = [automaton.marks[:, WORD_EDGE].astype(np.float64)]
    for _ in range(int(extent(inner)[1])):
        ways.append(ways[-1][targets].sum(axis=1))
    _check_size(sum(way[start] for way in ways), place)
    forms: list[Form] = []
    for length in range(len(ways)):
        prefixes, states = np.empty((1, 0), np.int16), np.array([start])
        for left in reversed(range(length)):
            rows, moves = np.nonzero((ways[left] > 0)[targets[states]])
            prefixes, states = np.column_stack([prefixes[rows], symbols[moves]]), targets[states[rows], moves]
        edges = np.pad(prefixes == SYLLABLE_EDGE, ((0, 0), (1, 1)), constant_values=length > 0)
        no_empty_syllable = ~(edges[:, 1:] & edges[:, :-1]).any(axis=1)
        forms += map(tuple, prefixes[(ways[0][states] > 0) & no_empty_syllable].tolist())
    return forms


def _rewrite(form: Form, step: Replace) -> Form:
    def replaced(at: int, symbol: int) -> bool:
        return symbol in (form[:at] if step.segments is None else step.segments) and symbol != SYLLABLE_EDGE

    return tuple(step.replacement if replaced(at, symbol) else symbol for at, symbol in enumerate(form))


def _check_size(rows: float, place: Place) -> None:
    if rows > MOST_ROWS:
        raise error(place, f"this would make {rows:,.0f} rows, and a derived set may have {MOST_ROWS:,}")
