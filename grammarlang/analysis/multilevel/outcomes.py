"""What a model makes of queries: the winners, their closest rivals, and how probable each candidate is."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from grammarlang.analysis.multilevel.typology import contenders
from grammarlang.compiler.spaces import Space
from grammarlang.engine import chooser, exact
from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.exact import Evaluator, Paths
from grammarlang.engine.lattices import Lattices, offsets
from grammarlang.engine.theories import Comparison
from grammarlang.errors import Place
from grammarlang.learning.demotion import front
from grammarlang.phonology.multilevel import Query, Valued
from grammarlang.phonology.theories import HG

MOST_TIES = 1000  # listed
ENUMERABLE = 5000  # candidates
SECONDS_OF_SAMPLES = 1.0  # decides how many evaluations estimate a probability, unless the user does
FEWEST_SAMPLES, MOST_SAMPLES = 200, 100_000


@dataclass(frozen=True, slots=True)
class Candidate:
    forms: Query
    marks: dict[int, float]  # by the constraint's place in the model


class Judge:
    def __init__(self, space: Space, model: Valued) -> None:
        self.space, self.model, self.theory = space, model, Comparison.of(model.theory)
        self.values = np.array(model.values, np.float64)
        self.weights = np.array([model.theory.weight(value) for value in model.values])
        self._depths: list[int] = np.unique(-self.values, return_inverse=True)[1].tolist()
        self.names = [space.system.constraints[number].name for number in model.constraints]
        self.heading = self.columns(range(len(self.names)))

    def columns(self, constraints: Iterable[int]) -> dict[str, float]:
        """These constraints with their values, from the highest."""
        return {self.names[c]: float(self.values[c]) for c in sorted(constraints, key=lambda c: (self._depths[c], c))}

    @property
    def exact(self) -> bool:
        """Whether probabilities are computed, and not estimated by evaluating with noise."""
        return not self.model.noise

    def cost(self, candidate: Candidate) -> float:
        return float(sum(self.weights[constraint] * count for constraint, count in candidate.marks.items()))

    def key(self, candidate: Candidate) -> Any:
        """Sorts the more harmonic first."""
        if not self.theory.ranked:
            return float(f"{self.cost(candidate):.12g}")
        pooled: dict[int, float] = {}
        for constraint, count in candidate.marks.items():
            pooled[self._depths[constraint]] = pooled.get(self._depths[constraint], 0) + count
        # A stratum with marks is worse than any lower one, and a reward there better.
        marked = [
            (count > 0, -depth if count > 0 else depth, count) for depth, count in sorted(pooled.items()) if count
        ]
        return [*marked, (False, len(self._depths), 0)]

    def contests(self, queries: Sequence[Query]) -> Iterator["Contest"]:
        # A learner's weights are kept above 0 where an edit can repeat. Written ones are taken at their word.
        written = not (self.theory.ranked or self.theory.probabilistic or self.model.noise or self.model.learners)
        for lattices in self.space.contests(queries, self.model.constraints):
            if written:
                self.space.refuse_cheap_edits(lattices, self.weights, self.names)
            yield Contest(self, lattices)

    def winners(self, queries: Sequence[Query], most: int = MOST_TIES) -> list[list[Candidate]]:
        return [winners for contest in self.contests(queries) for winners in contest.winners(most)]

    def log_sums(self, queries: Sequence[Query], exact: bool = False) -> Floats:
        batches = self.space.batches(queries, self.model.constraints, exact)
        return np.concatenate([np.empty(0), *(Contest(self, lattices).log_sums for lattices in batches)])


class Contest:
    """A batch of lattices under a model."""

    def __init__(self, judge: Judge, lattices: Lattices) -> None:
        self.judge, self.lattices = judge, lattices
        self.evaluator = Evaluator(lattices, sums=judge.theory.probabilistic)

    @cached_property
    def sizes(self) -> Floats:
        """The number of candidates in each lattice."""
        return exact.sizes(self.lattices)

    @cached_property
    def optimal(self) -> Lattices:
        return self.evaluator.optimal(self.judge.theory, self.judge.values)

    @cached_property
    def log_sums(self) -> Floats:
        logs, _ = self.evaluator.log_sums(self.judge.weights)
        if (logs == np.inf).any():
            raise self.judge.space.diverges(
                self.lattices.chosen(np.flatnonzero(logs == np.inf)[:1]), self.judge.model.name
            )
        return logs

    def winners(self, most: int = MOST_TIES) -> list[list[Candidate]]:
        return self.listed(self.optimal, np.full(len(self.lattices), most))

    def listed(self, lattices: Lattices, most: Integers) -> list[list[Candidate]]:
        return self.described(exact.paths(lattices, most)) if most.any() else [[] for _ in most]

    def described(self, found: Paths) -> list[list[Candidate]]:
        forms, marks = self.judge.space.candidates(self.lattices, found), found.marks(self.lattices)
        constraints, counts = marks.indices.tolist(), marks.data.tolist()
        candidates = [
            Candidate(own, dict(zip(constraints[start:end], counts[start:end], strict=True)))
            for own, (start, end) in zip(forms, pairwise(marks.indptr.tolist()), strict=True)
        ]
        return [candidates[start:end] for start, end in pairwise(found.first.tolist())]

    def unbounded(self, lattice: int, place: Place, contending: bool = False) -> list[Candidate]:
        """The candidates that no other one bounds; if `contending`, only those that the theory can make win."""
        own = front(self.lattices, lattice, place)
        profiles = (
            own.profiles[contenders(own.profiles, self.judge.theory.ranked, place)] if contending else own.profiles
        )
        paths = [np.array(path, np.int32).tobytes() for profile in profiles for path in own.paths(profile, MOST_TIES)]
        return self.described(_gathered([paths]))[0]

    def closest(self, wanted: np.ndarray, winners: list[list[Candidate]]) -> list[list[Candidate]]:
        """Contenders: what wins if a constraint that the winner violates rises to the top, or any other sinks."""
        judge, found = self.judge, [dict[bytes, None]() for _ in winners]
        theory, base = (judge.theory, judge.values) if judge.theory.ranked else (Comparison.of(HG), judge.weights)
        top, bottom = 1e3 * (abs(base).max(initial=0) + 1), base.min(initial=0) - 1 if judge.theory.ranked else 1e-4
        violated = np.zeros((len(winners), len(base)), bool)
        for row, own in zip(violated, winners, strict=True):
            row[list(own[0].marks) if own else []] = True
        columns = self.evaluator.columns
        present = np.zeros_like(violated)
        present[np.repeat(np.arange(len(winners)), np.diff(columns.first)), columns.constraints] = True
        for constraint in np.flatnonzero(present[wanted].any(axis=0))[:MOST_TIES].tolist():
            for value, among in ((top, violated), (bottom, present & ~violated)):
                if (chosen := wanted & among[:, constraint]).any():
                    values = base.copy()
                    values[constraint] = value
                    paths = exact.paths(self.evaluator.optimal(theory, values, chosen), chosen)
                    for lattice, (start, end) in zip(
                        np.flatnonzero(chosen), pairwise(paths.starts.tolist()), strict=True
                    ):
                        found[lattice][paths.steps[start:end].tobytes()] = None
        return self.described(_gathered(found))

    def probabilities(self, samples: int | None, population: bool = False) -> list[dict[Query, float]]:
        """Of the candidates' forms. Where MaxEnt has too many to list, only of those that samples turn up."""
        judge = self.judge
        grammars = judge.model.learners if population and len(judge.model.learners) > 1 else ()
        if grammars or not judge.exact:
            return self._sampled(grammars or [judge.model.values], samples)
        if not judge.theory.probabilistic:
            return [_shares(Counter(winner.forms for winner in own)) for own in self.winners()]
        few, logs = self.sizes <= ENUMERABLE, self.log_sums
        found: list[dict[Query, float]] = [Counter() for _ in few]  # type: ignore[misc]
        for own, log, candidates in zip(found, logs, self.listed(self.lattices, few * ENUMERABLE), strict=True):
            for candidate in candidates:
                own[candidate.forms] += float(np.exp(-judge.cost(candidate) - log))
        if len(many := np.flatnonzero(~few)):
            drawn = Contest(judge, self.lattices.chosen(many))._sampled([judge.model.values], samples or 2000)
            likely = [
                (n, forms) for n, own in zip(many, drawn, strict=True) for forms, share in own.items() if share > 5e-4
            ]
            for (n, forms), log in zip(likely, judge.log_sums([forms for _, forms in likely], exact=True), strict=True):
                found[n][forms] = float(np.exp(log - logs[n]))
        return found

    def _sampled(self, grammars: Sequence[Sequence[float]], samples: int | None) -> list[dict[Query, float]]:
        judge, lattices = self.judge, self.lattices
        layout, source = chooser.lay_out(lattices, judge.theory.probabilistic)
        dense = layout.lattices[:, chooser.CANDIDATES]
        seconds = (5e-8 + 5e-9 * np.where(dense > 0, dense, 5 * lattices.sizes)).sum()
        draws = -(
            -(samples or int(np.clip(SECONDS_OF_SAMPLES / seconds, FEWEST_SAMPLES, MOST_SAMPLES))) // len(grammars)
        )
        random, noise = np.random.Generator(np.random.SFC64(0)), float(judge.model.noise)
        tallies, walked = np.zeros(len(layout.candidates), np.int64), np.empty(1 << 18, np.int32)
        paths: list[Counter[bytes]] = [Counter() for _ in dense]
        for values in grammars:
            state = chooser.state_of(np.array(values))
            for lattice in np.flatnonzero(lattices.sizes).tolist():
                left, tally = draws, tallies[layout.lattices[lattice, chooser.CANDIDATE] :]
                while left:
                    made, used = chooser.simulate(
                        layout,
                        source,
                        lattice,
                        judge.theory,
                        state,
                        noise,
                        min(left, MOST_SAMPLES),
                        tally,
                        walked,
                        random,
                    )
                    left -= made
                    if used:
                        ends = np.flatnonzero(walked[:used] < 0).tolist()
                        paths[lattice].update(walked[start + 1 : end].tobytes() for start, end in pairwise([-1, *ends]))
        owners = np.repeat(np.arange(len(dense)), dense)
        for candidate in np.flatnonzero(tallies).tolist():
            start, end = layout.candidates[candidate]
            paths[owners[candidate]][layout.steps[start:end].tobytes()] += int(tallies[candidate])
        forms = iter(judge.space.candidates(lattices, _gathered(paths)))
        counts = [Counter[Query]() for _ in paths]
        for own, tally_of in zip(counts, paths, strict=True):
            for times in tally_of.values():
                own[next(forms)] += times
        return [_shares(own) for own in counts]


def _gathered(paths: Sequence[Collection[bytes]]) -> Paths:
    """Each lattice's paths, given as the bytes of their kinds of arc."""
    steps = [path for own in paths for path in own]
    starts = offsets([len(path) // 4 for path in steps])
    return Paths(offsets([len(own) for own in paths]), starts, np.frombuffer(b"".join(steps), np.int32))


def _shares(counts: Counter[Query]) -> dict[Query, float]:
    total = counts.total()
    return {forms: times / total for forms, times in counts.items()}
