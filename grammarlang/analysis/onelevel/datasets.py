"""Deriving data sets: joining, spelling out, filtering and rewriting."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from grammarlang.analysis.onelevel.metrics import measure
from grammarlang.compiler.automata import compile_pattern
from grammarlang.engine.arrays import Words
from grammarlang.errors import Diagnostics, GrammarError, Place, counted, error, suggest
from grammarlang.phonology.data import (
    Column,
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
    Within,
    condition,
)
from grammarlang.phonology.inventory import SYLLABLE_EDGE, WORD_EDGE, Form
from grammarlang.phonology.levels import plain
from grammarlang.phonology.patterns import ANY_EDGE, EDGE, Pattern, extent
from grammarlang.tables import Row, unused

MOST_ROWS = 5_000_000
MOST_LISTED = 30


class Datasets(dict[str, Data]):
    """The data sets of a grammar, by name."""

    def __init__(self, recipes: Mapping[str, Recipe], segments: int, diagnostics: Diagnostics) -> None:
        self._segments, self._diagnostics = segments, diagnostics
        self.shortfalls: list[Row] = []  # the conditions that had fewer rows than `take` asked for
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
            case Join(names, heading):
                data = _join([self[name] for name in names], heading, recipe.place)
            case Matches(pattern):
                forms = _spell_out(pattern, self._segments, recipe.place)
                data = Data("", forms, [1.0] * len(forms))
            case rows:
                data = rows
        data = replace(data, name=recipe.name)
        if not data:
            raise error(recipe.place, f"`{recipe.name}` has no rows: no form matches its pattern")
        intended = data  # holds a row of every condition that was not left out by name
        for step, place in recipe.steps:
            if isinstance(step, Take):
                self._note_shortfalls(step, data, intended, place)
            if not (data := self._apply(step, data, place)):
                raise error(place, f"this step leaves `{recipe.name}` without rows")
            if isinstance(step, Labelled):
                intended = self._apply(step, intended, place)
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
                return data.rows(_absent(data.forms, self[name].forms))
            case Replace():
                return replace(data, forms=[_rewrite(form, step) for form in data.forms])
            case CountTypes():
                firsts: dict[Form, int] = {}
                for row, form in enumerate(data.forms):
                    if data.frequencies[row]:
                        firsts.setdefault(form, row)
                return replace(data.rows(list(firsts.values())), frequencies=[1.0] * len(firsts))
            case Within():
                return self._within(step, data, place)
            case Take(number, by):
                # A random draw that is the same on every run, but not for every set; in the rows' own order.
                turn = np.random.default_rng(list(data.name.encode())).permutation(len(data)).argsort().tolist()
                groups = data.groups(by).values()
                return data.rows(sorted(row for rows in groups for row in sorted(rows, key=turn.__getitem__)[:number]))

    def _within(self, step: Within, data: Data, place: Place) -> Data:
        """Percentiles interpolate as R's do, and all are taken before any row is dropped."""
        other = self[step.of] if isinstance(step.of, str) else None
        if other and other.name in data.columns:
            raise error(place.find(other.name), f"`{other.name}` is both a data set and a column", "rename one of them")
        by = [step.of] if isinstance(step.of, Column) else []
        if by and by[0].name == "labels" and "labels" not in data.columns:
            by = [Column(heading, place) for heading in data.columns]
        elif by and by[0].name.casefold() not in map(str.casefold, data.columns):
            repair = suggest(by[0].name, [*self, *data.columns, "labels"])
            raise error(by[0].place, f"`{by[0].name}` is neither a data set nor a column of `{data.name}`", repair)
        groups, keep = data.groups(by).values(), np.ones(len(data), bool)
        for metric in step.metrics:
            forms = [*data.forms, *(other.forms if other else ())]
            # The log of 0 lies below everything else, but must be finite to be interpolated.
            values = measure(metric, forms, self[step.lexicon], self._segments).clip(-1e300)
            for rows in groups:
                low, high = np.percentile(values[len(data) :] if other else values[rows], step.percents)
                keep[rows] &= (low <= values[rows]) & (values[rows] <= high)
        return data.rows(np.flatnonzero(keep).tolist())

    def _note_shortfalls(self, step: Take, data: Data, intended: Data, place: Place) -> None:
        groups = data.groups(step.by)
        found = {condition(labels): len(groups.get(labels, ())) for labels in intended.groups(step.by)}
        short = {name or data.name: rows for name, rows in found.items() if rows < step.number}
        self.shortfalls += (
            {"data": data.name, "condition": c, "wanted": step.number, "found": n} for c, n in short.items()
        )
        listed = [
            f"`{name}` has " + (f"only {counted(rows, 'row')}" if rows else "no rows") for name, rows in short.items()
        ]
        if len(listed) > MOST_LISTED:
            listed[MOST_LISTED:] = [f"{len(listed) - MOST_LISTED:,} more ran short, as the table `shortfalls` shows"]
        if listed:
            self._diagnostics.warn(place, "; ".join(listed))


def _needs(recipe: Recipe) -> list[str]:
    needs = list(recipe.source.names) if isinstance(recipe.source, Join) else []
    for step, _ in recipe.steps:
        match step:
            case Except(name):
                needs.append(name)
            case Within(of=other, lexicon=lexicon):
                needs += [lexicon, other] if isinstance(other, str) else [lexicon]
    return needs


def _absent(forms: Sequence[Form], others: Sequence[Form]) -> list[int]:
    """The forms that are not among the others. A form without syllable edges is any of its parses."""
    written = set(others)
    parsed = {plain(form) for form in written if SYLLABLE_EDGE in form}
    return [
        row
        for row, form in enumerate(forms)
        if form not in written and not (plain(form) in written if SYLLABLE_EDGE in form else form in parsed)
    ]


def _join(parts: list[Data], source: str | None, place: Place) -> Data:
    if len(parts) == 1 and not source:
        return parts[0]
    _check_size(sum(map(len, parts)), place)
    columns = {source or "set": [part.name for part in parts for _ in part.forms]}
    for heading in dict.fromkeys(heading for part in parts for heading in part.columns):
        cells = [cell for part in parts for cell in part.columns.get(heading) or [""] * len(part)]
        columns[unused(heading, columns)] = cells
    forms = [form for part in parts for form in part.forms]
    lines = [line for part in parts for line in part.lines or [(place.file, place.line)] * len(part)]
    return Data("", forms, [frequency for part in parts for frequency in part.frequencies], columns, lines)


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
