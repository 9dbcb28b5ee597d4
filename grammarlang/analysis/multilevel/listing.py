"""A grammar's candidates as typed tableaux, for tools that cannot compute them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from grammarlang.analysis.multilevel.outcomes import Candidate, Judge
from grammarlang.errors import Place, error
from grammarlang.formats.tableaux import Counted, Tableaux, TypedConstraint, TypedRow
from grammarlang.phonology.levels import Level, given
from grammarlang.phonology.multilevel import Datum, Query, Selection

FEW = 200  # so many candidates are all listed, which keeps MaxEnt's sums exact


def typed(judge: Judge, data: Sequence[Datum], places: Mapping[Query, Place]) -> tuple[Tableaux, list[Counted]]:
    """A tableau for each of these inputs, or with more than two levels one flat list; and the data in its terms."""
    system, model = judge.space.system, judge.model
    flat = len(system.levels) > 2 or any(candidate.input is None for candidate in system.typed)
    if flat and not system.typed:
        places = {**places, **{datum.comprehension: datum.place for datum in data if datum.comprehension}}
    own = {datum.own: datum.place for datum in data if datum.frequency}
    few = np.inf if system.typed else FEW
    found = _candidates(judge, places, few)
    # Outside MaxEnt, a computed parse that another one bounds never matters.
    observed = {query: place for query, place in own.items() if query not in places}
    found |= _candidates(judge, observed, few if system.typed or model.theory.probabilistic else 0)
    rows: dict[Query, list[Candidate]] = {query: found[query] for query in places}
    heard: dict[Query, list[Datum]] = defaultdict(list)
    for datum in (datum for datum in data if datum.frequency and datum.production in rows):
        rows[datum.production or ()] += [c for c in found[datum.own] if c not in rows[datum.production or ()]]
        heard[datum.production or ()].append(datum)
    criteria = [system.constraints[number] for number in model.constraints]
    constraints = [
        TypedConstraint(c.name, c.place, c.alias, v, c.plasticity) for c, v in zip(criteria, model.values, strict=True)
    ]
    place = {number: n for n, number in enumerate(model.constraints)}
    fixed = [(place[a], place[b]) for a, b in system.fixed if a in place and b in place]
    tableaux, pairs = Tableaux(constraints, fixed=fixed, theory=model.theory.name), []

    def row(candidate: Candidate, text: str, query: Query) -> TypedRow:
        return TypedRow(text, tuple(candidate.marks.get(c, 0) for c in range(len(criteria))), places[query])

    if flat:
        unique = {(c.forms, tuple(c.marks.items())): (c, query) for query, listed in rows.items() for c in listed}
        seen = [datum for datum in data if datum.frequency and datum.production and datum.comprehension]
        ends = [[_flat(judge, end) for end in (datum.production or (), datum.comprehension or ())] for datum in seen]
        tableaux.tableaux.append(
            (None, [row(c, _flat(judge, c.forms, whole=True), query) for c, query in unique.values()])
        )
        return tableaux, [Counted(tuple(forms), d.frequency, d.place) for forms, d in zip(ends, seen, strict=True)]
    for query, listed in rows.items():
        lines = [row(candidate, judge.space.text(candidate.forms, query), query) for candidate in listed]
        for datum in heard[query]:
            parses = [n for n, candidate in enumerate(listed) if candidate in found[datum.own]]
            texts = {lines[n].output for n in parses}
            # Where a row has several parses, they all go by its overt form, as hidden structure does in Praat.
            text = texts.pop() if len(texts) == 1 else judge.space.text(datum.own, query)
            for n in parses:
                lines[n] = replace(lines[n], output=text, frequency=lines[n].frequency + datum.frequency)
            tableaux.overt |= len(parses) > 1
            pairs.append(Counted((judge.space.text(query), text), datum.frequency, datum.place))
        tableaux.tableaux.append((judge.space.text(query), lines))
    unplaced = [Counted((judge.space.text(d.own),), d.frequency, d.place) for d in data if d.production is None]
    return tableaux, pairs or unplaced


def _candidates(judge: Judge, places: Mapping[Query, Place], few: float) -> dict[Query, list[Candidate]]:
    """All of them if they are `few`, and else those that no other one bounds."""
    found: list[list[Candidate]] = []
    queries = list(places)
    for contest in judge.contests(queries):
        sizes = np.where(contest.sizes <= few, contest.sizes, 0)
        for n, listed in enumerate(contest.listed(contest.lattices, sizes)):
            query = queries[len(found)]
            if not contest.sizes[n]:
                raise error(places[query], f"`gen` cannot produce {judge.space.text(query)}")
            found.append(listed or contest.unbounded(n, places[query]))
    return dict(zip(queries, found, strict=True))


def _flat(judge: Judge, query: Query, whole: bool = False) -> str:
    """Praat finds a form anywhere in a candidate's text, so each must close its own brackets, and have no edges."""
    if isinstance(query, Selection):
        return query.text
    levels = judge.space.system.levels
    plain = [_closed(levels[n], tuple(s for s in query[n] or () if s >= 0)) for n in given(query)]
    full = [_closed(levels[n], query[n] or ()) for n in given(query)]
    return " ".join(dict.fromkeys([*full, plain[0], plain[-1]]) if whole else plain)


def _closed(level: Level, form: tuple[int, ...]) -> str:
    return f"“{'-'.join(level.symbols[symbol] for symbol in form)}”" if level.symbolic else level.spell(form)
