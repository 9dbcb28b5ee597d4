"""Error-driven learners: what each one hears, in what order, and what becomes of its grammar."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grammarlang.compiler.spaces import Space
from grammarlang.engine import online
from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.chooser import CANDIDATE, VALUE, lay_out, state_of
from grammarlang.engine.lattices import offsets
from grammarlang.engine.online import UNUSED, Evidence, Rule
from grammarlang.engine.theories import Comparison
from grammarlang.errors import error
from grammarlang.learning.contests import Contests
from grammarlang.phonology.multilevel import Course, Stage

UPDATES = {"gla": online.GLA, "magri": online.MAGRI, "edcd": online.EDCD}
PARSES = {"rip": online.RIP, "rrip": online.RRIP, "eip": online.EIP}
POINTS = 20  # on a learning curve, after its start
LARGEST_EPOCH = 100_000_000
SECONDS_A_CALL = 0.05  # Ctrl-C waits for a compiled call to return


@dataclass(frozen=True)
class Life:
    """One learner: its values at each point of the curve, its errors, and the share of the data that it gets right."""

    curve: Floats
    errors: int
    accuracy: float


@dataclass(frozen=True)
class Pool:
    """The rows of one data set. A row with a spread is several, in a run that shares its frequency."""

    rows: Integers
    frequencies: Floats
    runs: Integers  # where each written row starts

    @property
    def counts(self) -> Floats:
        return np.add.reduceat(self.frequencies, self.runs)

    def draws(self, n: int, random: np.random.Generator) -> Integers:
        drawn = np.repeat(self.rows, random.multinomial(n, self.frequencies / self.frequencies.sum()))
        random.shuffle(drawn)
        return drawn

    def passes(self, n: int, shuffled: bool, random: np.random.Generator) -> Integers:
        written = np.tile(np.repeat(np.arange(len(self.runs)), np.rint(self.counts).astype(np.int64)), (n, 1))
        written = (random.permuted(written, axis=1) if shuffled else written).ravel()
        if len(self.runs) == len(self.rows):
            return self.rows[written]
        below = np.append(0, self.frequencies.cumsum())
        points = below[self.runs[written]] + random.random(len(written)) * self.counts[written]
        return self.rows[np.minimum(np.searchsorted(below, points, side="right") - 1, len(self.rows) - 1)]


class School:
    """A course made ready for any number of learners."""

    def __init__(self, course: Course, space: Space, contests: Contests, rows: Mapping[str, range]) -> None:
        self.course, self.theory = course, Comparison.of(course.theory)
        self.pools = {name: _pool(contests, numbers) for name, numbers in rows.items()}
        self.layout, self.source = lay_out(
            contests.lattices, self.theory.probabilistic, list(contests.rivals_of_parses)
        )
        self.evidence = self._evidence(space, contests)
        self.whole = len(space.system.levels) > 2 or any(c.input is None for c in space.system.typed[:1])
        place = {number: n for n, number in enumerate(course.constraints)}
        self.fixed = np.array([[place[higher], place[lower]] for higher, lower in course.fixed], np.int64).reshape(
            -1, 2
        )
        self.start = np.array([course.start[number] for number in course.constraints])
        self.plasticities = np.array([space.system.constraints[number].plasticity for number in course.constraints])
        lengths = [self._length(stage) for stage in course.stages]
        self.steps = sorted({round(sum(lengths) * point / POINTS) for point in range(POINTS + 1)})
        work = np.where(self.layout.lattices[:, 1] > 0, self.layout.lattices[:, 1], 5 * contests.lattices.sizes)
        self.seconds_a_datum = 1e-7 + 3e-9 * np.append(work, [0, 0])[contests.table].sum(axis=1).mean()

    def educate(self, learners: range, progress: Callable[[float], None]) -> list[Life]:
        return [
            self._live(learner, lambda share, n=n: progress((n + share) / len(learners)))  # type: ignore[misc]
            for n, learner in enumerate(learners)
        ]

    def _live(self, learner: int, progress: Callable[[float], None]) -> Life:
        course = self.course
        random = np.random.Generator(np.random.SFC64([course.seed, learner]))
        state, errors = state_of(self.start, self.plasticities), np.zeros(len(self.evidence.lattices), np.int64)
        room = np.full(len(state), np.inf), np.empty(len(state), np.int64)
        curve, heard, number = [self.start], 0, 0.0
        for stage in course.stages:
            rule = Rule(
                UPDATES[course.learner],
                PARSES[course.parse],
                self.whole,
                *map(float, (stage.plasticity, stage.noise, stage.spread, course.leak)),
            )
            for order in self._presentations(stage, random):
                while len(order):
                    now = min(self.steps[len(curve)] - heard, int(SECONDS_A_CALL / self.seconds_a_datum) + 1)
                    number = online.learn(
                        self.layout, self.source, self.evidence, self.theory, rule, self.fixed, order[:now], state,
                        number, *room, errors, random,
                    )  # fmt: skip
                    heard, order = heard + len(order[:now]), order[now:]
                    if heard == self.steps[len(curve)]:
                        # Only ratios of exponential weights matter, and the GLA keeps their values centred.
                        centred = course.theory.name == "exponential-hg" and course.learner == "gla" and errors.any()
                        curve.append(state[:, VALUE] - (state[:, VALUE].mean() if centred else 0))
                    progress(heard / self.steps[-1])
        return Life(np.array(curve), int(errors.sum()), self._accuracy(state, number, room, random))

    def _accuracy(
        self, state: Floats, number: float, room: tuple[Floats, Integers], random: np.random.Generator
    ) -> float:
        """Without noise, and in production if that is trained. Ties are broken anew in each of several passes."""
        pool, table = self.pools[self.course.data_sets[-1]], self.evidence.lattices.copy()
        table[:, 2] = UNUSED if self.course.production else table[:, 2]
        passes = int(np.clip(0.003 / (self.seconds_a_datum * len(pool.rows)), 1, 30))
        errors, rule = np.zeros(len(table), np.int64), Rule(online.GLA, online.RIP, False, 0.0, 0.0, 0.0, 0.0)
        theory, evidence = self.theory._replace(probabilistic=False), self.evidence._replace(lattices=table)
        order = np.tile(pool.rows, passes)
        online.learn(
            self.layout, self.source, evidence, theory, rule, self.fixed, order, state, number, *room, errors, random
        )
        return 1 - float(errors[pool.rows] @ pool.frequencies / passes / pool.frequencies.sum())

    def _length(self, stage: Stage) -> int:
        counts = self.pools[stage.data].counts
        whole = np.allclose(counts, np.rint(counts), rtol=0, atol=1e-6) and counts.sum() <= LARGEST_EPOCH
        if (stage.in_epochs or not self.course.shuffled) and not whole:
            cause = f"a pass through `{stage.data}` needs whole frequencies, up to {LARGEST_EPOCH:,} in all"
            raise error(stage.place, cause, "draw the rows by frequency instead: `samples 10000`")
        return stage.amount * round(counts.sum()) if stage.in_epochs else stage.amount

    def _presentations(self, stage: Stage, random: np.random.Generator) -> Iterator[Integers]:
        pool, left, batch = self.pools[stage.data], self._length(stage), 1 << 18
        while left:
            if stage.in_epochs or not self.course.shuffled:
                passes = max(1, min(left, batch) // round(pool.counts.sum()))
                order = pool.passes(passes, self.course.shuffled, random)[:left]
            else:
                order = pool.draws(min(left, batch), random)
            left -= len(order)
            yield order

    def _evidence(self, space: Space, contests: Contests) -> Evidence:
        rivals = np.full(len(self.layout.candidates), UNUSED, np.int32)
        for lattice, own in contests.rivals_of_parses.items():
            rivals[self.layout.lattices[lattice, CANDIDATE] :][: len(own)] = own
        checks = [list(space.checks(datum.own)) for datum in contests.data]
        flat = [check for own in checks for check in own]
        starts = offsets([len(symbols) for _, symbols, _ in flat])
        table = np.column_stack([[tape for tape, _, _ in flat], starts[:-1], starts[1:], [dots for _, _, dots in flat]])
        symbols = np.array([symbol for _, own, _ in flat for symbol in own], np.int32)
        first = offsets([len(own) for own in checks])
        return Evidence(contests.table, rivals, first, table, symbols, np.ascontiguousarray(contests.lattices.labels))


def _pool(contests: Contests, rows: Sequence[int]) -> Pool:
    groups = [contests.data[row].group for row in rows]
    runs = [n for n, group in enumerate(groups) if group is None or n == 0 or group != groups[n - 1]]
    return Pool(np.array(rows, np.int64), contests.frequencies[rows], np.array(runs))
