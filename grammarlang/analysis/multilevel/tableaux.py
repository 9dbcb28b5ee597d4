"""Tableaux: the candidates worth seeing, which of them win, where the others fail, and how a learner would react."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from grammarlang.analysis.multilevel.outcomes import ENUMERABLE, Candidate, Contest, Judge
from grammarlang.errors import Place, error
from grammarlang.learning.demotion import MOST_TIES
from grammarlang.phonology.multilevel import Query, Question, Selection
from grammarlang.tables import Row, count

FEW, FEW_TYPED = 24, 100  # so many candidates are all shown
CLOSEST = 8
LIKELY = 0.005
ALL_COLUMNS = 60  # with more constraints, a tableau has only those that mark it
CORRECT, PRODUCED, UNDERSTOOD = "✓", "☞", "☜"


@dataclass
class Race:
    """The candidates of one query."""

    winners: list[Candidate]
    others: list[Candidate]
    probabilities: dict[Query, float] = field(default_factory=dict)
    log_sum: float = 0.0
    listed: bool = False  # whether every candidate is there


def tableaux(
    judge: Judge, questions: Sequence[Question], both: bool, show: str, samples: int | None
) -> Iterator[list[Row]]:
    """With `both`, a row of several forms is put to comprehension as well as to production."""
    asked = [_rivals(question, both) for question in questions]
    places = {
        query: question.datum.place for question, own in zip(questions, asked, strict=True) for query in own.values()
    }
    races = dict(zip(places, _races(judge, places, show, samples), strict=True))
    own = [q.datum.own for q, rivals in zip(questions, asked, strict=True) if q.datum.own not in rivals.values()]
    wanted = list(dict.fromkeys([*own, *(query for question in questions for query in question.shown)]))
    best = dict(zip(wanted, judge.winners(wanted), strict=True))
    rows = []
    for question, rivals in zip(questions, asked, strict=True):
        for query in (*rivals.values(), question.datum.own, *question.shown):
            if not (races[query].winners if query in races else best[query]):
                raise error(
                    question.datum.place,
                    f"`gen` cannot produce {judge.space.text(query)}",
                    "check its edits and its pairs",
                )
        correct = [] if question.datum.own in rivals.values() else best[question.datum.own]
        shown = [candidate for query in question.shown for candidate in best[query]]
        rows.append(
            _Tableau(judge, question, {mark: (query, races[query]) for mark, query in rivals.items()}, correct, shown)
        )
    _complete(judge, rows)
    return (tableau.rows() for tableau in rows)


def _rivals(question: Question, both: bool) -> dict[str, Query]:
    datum = question.datum
    if datum.production is None:
        return {PRODUCED: datum.own}
    return {PRODUCED: datum.production} | ({UNDERSTOOD: datum.comprehension} if both and datum.comprehension else {})


def _races(judge: Judge, places: dict[Query, Place], show: str, samples: int | None) -> Iterator[Race]:
    remaining = iter(places.values())
    for contest in judge.contests(list(places)):
        lattices, winners = contest.lattices, contest.winners(MOST_TIES)
        own = [next(remaining) for _ in winners]
        few = {"closest": FEW_TYPED if judge.space.system.typed else FEW, "all": 20 * ENUMERABLE}.get(show, 0)
        listed = contest.sizes <= few if few else np.zeros(len(lattices), bool)
        if show == "all" and not listed.all():
            raise error(
                own[int(np.argmin(listed))],
                "this form has too many candidates to show them all",
                "write `show contenders`",
            )
        others = contest.listed(lattices, listed * few)
        if show == "closest":
            for some, near in zip(others, contest.closest(~listed, winners), strict=True):
                some += list(_first(sorted(near, key=judge.key)).values())[: CLOSEST + 1]
        elif show == "contenders":
            others = [contest.unbounded(n, place, contending=True) if winners[n] else [] for n, place in enumerate(own)]
        certain = judge.exact and (not judge.theory.probabilistic or show != "closest")
        probabilities = [{} for _ in winners] if certain else contest.probabilities(samples)
        logs = contest.log_sums if judge.theory.probabilistic and judge.exact else np.zeros(len(winners))
        for race in map(Race, winners, others, probabilities, logs.tolist(), listed.tolist()):
            if judge.exact and not judge.theory.probabilistic:
                for winner in race.winners:
                    race.probabilities[winner.forms] = race.probabilities.get(winner.forms, 0) + 1 / len(race.winners)
            race.listed |= show != "closest"
            yield race


def _first(candidates: Sequence[Candidate]) -> dict[Query, Candidate]:
    """One row stands for all the candidates with the same forms."""
    first: dict[Query, Candidate] = {}
    for candidate in candidates:
        first.setdefault(candidate.forms, candidate)
    return first


class _Tableau:
    def __init__(
        self,
        judge: Judge,
        question: Question,
        races: dict[str, tuple[Query, Race]],
        correct: list[Candidate],
        shown: list[Candidate],
    ) -> None:
        self.judge, self.question, self.races, self.correct = judge, question, races, correct
        self.query, self.race = races[PRODUCED]
        winners = [winner for _, race in races.values() for winner in race.winners]
        others = sorted([*shown, *(other for _, race in races.values() for other in race.others)], key=judge.key)
        self.candidates = _first([*correct, *winners, *others])
        self.probabilities = dict(self.race.probabilities)

    def rows(self) -> list[Row]:
        judge, space, model = self.judge, self.judge.space, self.judge.model
        candidates = list(self.candidates.values())
        if isinstance(self.query, Selection):
            candidates.sort(key=lambda candidate: candidate.forms.candidates)  # type: ignore[union-attr]
        names, values = judge.names, judge.heading
        if len(names) > ALL_COLUMNS:
            values = judge.columns({c for candidate in candidates for c in candidate.marks})
        winners = {CORRECT: {c.forms for c in self.correct}}
        winners |= {mark: {winner.forms for winner in race.winners} for mark, (_, race) in self.races.items()}
        moves, alone, blank = self._moves(), len(self.races) == 1, dict.fromkeys(values, 0)
        given = self.query if alone else self.question.datum.own
        about: Row = {"model": model.name, "theory": model.theory.name, "input": space.text(given)}
        rows: list[Row] = []
        for candidate in candidates:
            mark = [mark for mark, forms in winners.items() if candidate.forms in forms]
            fatal = self._fatal(candidate) if alone and judge.theory.ranked and PRODUCED not in mark else None
            competes = alone or space.agrees(candidate.forms, self.query)
            rows.append(
                about
                | {
                    "candidate": space.text(candidate.forms, given),
                    "optimal": mark not in ([], [CORRECT]),
                    "mark": " ".join(mark),
                    "harmony": None if judge.theory.ranked else 0.0 - judge.cost(candidate),
                    "probability": self.probabilities.get(candidate.forms, 0.0) if competes else None,
                    "violations": blank | {names[c]: count(n) for c, n in candidate.marks.items()},
                    "fatal": fatal and names[fatal[0]],
                    "fatal_mark": fatal and fatal[1],
                    "values": values,
                    "moves": {names[c]: arrow for c, arrow in moves.get(candidate.forms, {}).items()},
                }
            )
        return rows

    def _fatal(self, candidate: Candidate) -> tuple[int, int] | None:
        """The constraint whose mark puts a candidate out, and which of its marks that is."""
        winner, values = self.race.winners[0], self.judge.model.values
        columns = sorted({*candidate.marks, *winner.marks}, key=lambda c: (-values[c], c))
        for _, stratum in groupby(columns, key=values.__getitem__):
            own: Any = [(c, candidate.marks.get(c, 0), winner.marks.get(c, 0)) for c in stratum]
            if sum(marks - best for _, marks, best in own) > 1e-9:
                spare = sum(best - marks for _, marks, best in own if best > marks)
                for c, marks, best in own:
                    if marks - best > spare:
                        return c, max(int(best + spare) + 1, 1)
                    spare -= max(marks - best, 0)
        return None

    def _moves(self) -> dict[Query, dict[int, str]]:
        """Arrows: what marks a wrong winner more goes up, and what marks the correct candidate more goes down."""
        moves: dict[Query, dict[int, str]] = {}
        for right in self.correct[:1]:
            for _, race in self.races.values():
                for wrong in [w for w in race.winners if w.forms not in [c.forms for c in self.correct]][:1]:
                    for c in {*right.marks, *wrong.marks}:
                        if difference := wrong.marks.get(c, 0) - right.marks.get(c, 0):
                            moves.setdefault((wrong if difference > 0 else right).forms, {})[c] = (
                                "←" if difference > 0 else "→"
                            )
        return moves


def _complete(judge: Judge, tableaux: list[_Tableau]) -> None:
    """Add the likely candidates that are not yet shown, and give each form the probability of all its candidates."""
    missing = [
        (tableau, forms)
        for tableau in tableaux
        if not tableau.race.listed
        for forms, share in sorted(tableau.probabilities.items(), key=lambda entry: -entry[1])[:FEW]
        if share >= LIKELY and forms not in tableau.candidates
    ]
    batches = judge.space.batches([forms for _, forms in missing], judge.model.constraints, exact=True)
    for (tableau, forms), (best,) in zip(
        missing, (own for batch in batches for own in Contest(judge, batch).winners(1)), strict=True
    ):
        tableau.candidates[forms] = best
    if judge.theory.probabilistic and judge.exact:
        unknown = [(t, forms) for t in tableaux for forms in t.candidates if forms not in t.probabilities]
        for (tableau, forms), log in zip(
            unknown, judge.log_sums([forms for _, forms in unknown], exact=True), strict=True
        ):
            tableau.probabilities[forms] = float(np.exp(min(log - tableau.race.log_sum, 0)))
