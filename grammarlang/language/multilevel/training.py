"""The training of a grammar with several levels."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grammarlang.errors import GrammarError, each, error
from grammarlang.language.multilevel.data import only_set
from grammarlang.language.multilevel.rankings import START, Constraints
from grammarlang.language.settings import Settings, choice, known
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.language.training import Declared
from grammarlang.phonology.multilevel import Course, Datum, Pairs, Stage
from grammarlang.phonology.theories import MAXENT, THEORIES, Theory

COMMON = ("theory", "learner", "data", "constraints", "fixed", "direction", "seed")
AMOUNTS = ("samples", "epochs", "stage")
ONLINE = (*AMOUNTS, "start", "plasticity", "noise", "spread", "leak", "parse", "order", "learners")
KEYS = {
    **dict.fromkeys(["gla", "magri", "edcd"], ONLINE),
    "batch": ("variance", "allow", "restarts", "folds"),
    "rcd": (),
    "bcd": ("faithfulness",),
}
ALL_KEYS = tuple(dict.fromkeys([*COMMON, *(key for keys in KEYS.values() for key in keys)]))
SAMPLES = 100_000
SETTLING = (0.1, 0.01, 0.001)  # without smaller steps, values that fit variable data would wander
MOST_DATA = 10**12
MOST_LEARNERS = 100_000


@dataclass(frozen=True)
class Courses:
    source: Source
    constraints: Constraints
    data: Mapping[str, Sequence[Datum]]
    theory: Theory
    fixed: Pairs
    layered: bool
    leak: float

    def course(self, declared: Declared) -> Course:
        settings = known(declared.settings, ALL_KEYS, "training with several levels", self.source)
        theory = theory_named(settings["theory"].value) if "theory" in settings else self.theory
        learner = self._learner(settings, theory)
        for key in sorted(key for key in declared.own & settings.keys() if not takes(learner, key)):
            self.source.diagnostics.warn(settings[key].place, f"`{key}` does nothing for the learner `{learner}`")
        settings = {key: line for key, line in settings.items() if takes(learner, key)}
        criteria = self.constraints.criteria
        course = Course(
            declared.name,
            declared.place,
            theory,
            learner,
            only_set(self.data),
            tuple(range(len(criteria))),
            {n: START if c.value is None else c.value for n, c in enumerate(criteria)},
            self.fixed,
            production=True,
            comprehension=self.layered and learner not in ("rcd", "bcd"),
            faithfulness=tuple(n for n, c in enumerate(criteria) if c.faithfulness),
            leak=self.leak,
        )
        sound = declared.complete and declared.settings.keys() <= {*ALL_KEYS}
        for line in sorted(settings.values(), key=lambda line: line.kind != "constraints"):
            with self.source.diagnostics.recover():
                course = self._apply(course, line)
                continue
            sound = False
        if course.online:
            course = replace(course, stages=self._stages(course, settings, declared))
        if not sound:
            raise GrammarError
        if not all(course.data_sets):
            raise error(course.place, f"`{course.name}` does not say what data to learn from", "add a line `data NAME`")
        if not course.constraints:
            raise error(course.place, f"`{course.name}` has no constraints")
        return replace(course, fixed=tuple(pair for pair in course.fixed if {*pair} <= {*course.constraints}))

    def _learner(self, settings: Settings, theory: Theory) -> str:
        if "learner" not in settings:
            return "batch" if theory == MAXENT else "gla"
        learner = choice(name := settings["learner"].value, "a learner", KEYS)
        needs = {"batch": "maxent", "rcd": "ot", "bcd": "ot"}.get(learner, theory.name)
        if theory.name != needs:
            raise error(name.place, f"`{learner}` cannot learn `{theory.name}` grammars", f"add `theory {needs}`")
        return learner

    def _apply(self, course: Course, line: Node) -> Course:
        off = line[0].written == "none"
        match line.kind:
            case "data":
                return replace(course, data=self._data(line.value))
            case "constraints" if not (len(line.children) == 1 and line[0].written == "all"):
                return replace(course, constraints=() if off else tuple(sorted(self.constraints.all_of(line.children))))
            case "faithfulness":
                names = [name for stratum in line.children for name in stratum.children]
                return replace(course, faithfulness=tuple(self.constraints.all_of(names)))
            case "start" if line[0].kind == "NUMBER":
                return replace(course, start=dict.fromkeys(course.constraints, line[0].number("a starting value")))
            case "start":
                return replace(course, start=self.constraints.ranked(line[0], course.constraints))
            case "fixed":
                pairs = [pair for pairs in each(self.constraints.pairs, line.children) for pair in pairs]
                return replace(course, fixed=self.constraints.from_the_top([*course.fixed, *pairs], line.place))
            case "direction":
                direction = choice(line.value, "a direction", ["production", "comprehension", "both"])
                return replace(course, production=direction != "comprehension", comprehension=direction != "production")
            case "parse":
                return replace(course, parse=choice(line.value, "a way to parse", ["rip", "rrip", "eip"]))
            case "order":
                return replace(course, shuffled=choice(line.value, "an order", ["shuffled", "listed"]) == "shuffled")
            case "leak":
                return replace(course, leak=line.value.number("the leak", 0, 1))
            case "learners":
                return replace(course, learners=line.value.whole("the number of learners", 1, MOST_LEARNERS))
            case "seed":
                return replace(course, seed=line.value.whole("the seed", 0, 2**53))
            case "variance":
                return replace(
                    course, variance=math.inf if off else line.value.number("the variance, unless `none`,", 1e-9)
                )
            case "allow":
                return replace(
                    course, rewards=choice(line.value, "something to allow", ["rewards", "nothing"]) == "rewards"
                )
            case "restarts":
                return replace(course, restarts=0 if off else line.value.whole("`restarts`", 0, 100_000))
            case "folds":
                none = off or line.value.text == "0"
                return replace(course, folds=0 if none else line.value.whole("`folds`, unless `none`,", 2, 10_000))
        return course

    def _data(self, name: Node) -> str:
        if name.text not in self.data:
            raise self.source.unknown(name, "a data set", self.data)
        return name.text

    def _stages(self, course: Course, settings: Settings, declared: Declared) -> tuple[Stage, ...]:
        base = Stage(course.data, SAMPLES, False, 1.0, 0.0 if course.theory.probabilistic else 2.0, 0.0, course.place)
        for key in ("plasticity", "noise", "spread"):
            if key in settings:
                base = self._staged(base, key, settings[key].value)
        if len(own := sorted(declared.own & {*AMOUNTS})) > 1:
            raise error(
                settings[own[1]].place,
                f"`{own[0]}` already says how long to train",
                "keep one, or use only `stage` lines",
            )
        # Of those that are inherited or set, the most recent counts.
        amounts = sorted(
            (line for key, line in settings.items() if key in AMOUNTS),
            key=lambda line: (not line.place.line, line.kind in own),
        )
        if not amounts:
            settles = "plasticity" not in settings and course.learner != "edcd"
            return base, *(replace(base, amount=SAMPLES // 2, plasticity=step) for step in SETTLING * settles)
        line = amounts[-1]
        if line.kind != "stage":
            return (self._amount(base, line.value, line.kind),)
        stages: list[Stage] = []
        words = iter(line.children)
        for word in words:
            if (value := next(words, None)) is None or (not stages and word.kind != "NUMBER"):
                raise error(
                    word.place, "this is not a stage", "write it like `stage 7000 samples plasticity 2 noise 10`"
                )
            if word.kind == "NUMBER":
                stages.append(self._amount(base, word, choice(value, "a kind of stage", ["samples", "epochs"])))
            else:
                key = choice(word, "a setting of a stage", ["plasticity", "noise", "spread", "data"])
                stages[-1] = self._staged(stages[-1], key, value)
        return tuple(stages)

    def _amount(self, stage: Stage, number: Node, kind: str) -> Stage:
        return replace(
            stage, amount=number.whole(f"`{kind}`", 0, MOST_DATA), in_epochs=kind == "epochs", place=number.place
        )

    def _staged(self, stage: Stage, key: str, value: Node) -> Stage:
        return replace(stage, **{key: self._data(value) if key == "data" else value.number(f"the {key}", 0, 1e9)})  # type: ignore[arg-type]


def takes(learner: str, key: str) -> bool:
    return key in COMMON or key in KEYS[learner]


def theory_named(name: Node) -> Theory:
    return THEORIES[choice(name, "a theory", THEORIES)]
