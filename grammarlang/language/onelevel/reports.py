"""Declarations of reports."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from grammarlang.errors import GrammarError, Place, each, error
from grammarlang.language.onelevel.data import data_name
from grammarlang.language.scope import Scope
from grammarlang.language.settings import Settings, by_key, choice, column, known
from grammarlang.language.syntax import Block, Node
from grammarlang.language.terms import segment, segment_set
from grammarlang.phonology.constraints import Constraint
from grammarlang.phonology.data import LONGEST_FORM, METRICS, Column
from grammarlang.phonology.patterns import Slot
from grammarlang.phonology.phonotactics import Training
from grammarlang.phonology.reports import (
    Contender,
    Cooccurrence,
    Correlation,
    Frequencies,
    Lists,
    Metrics,
    Report,
    Sample,
    Scores,
)
from grammarlang.phonology.rivals import Rival

MOST_DRAWS = 1_000_000


@dataclass(frozen=True)
class Subjects:
    """What reports and expectations can be about."""

    scope: Scope
    constraints: tuple[Constraint, ...]
    data: Collection[str]
    models: Collection[str]
    trainings: Mapping[str, Training]
    rivals: Mapping[str, Rival]
    untrained: str

    def model(self, name: Node) -> str:
        if name.text == "untrained" and name.text not in self.models:
            return self.untrained
        if name.text not in (*self.models, self.untrained):
            raise self.scope.source.unknown(name, "a model", self.models)
        return name.text


@dataclass(frozen=True)
class Lines:
    """The settings of one report, read as what they should be."""

    place: Place
    settings: Settings
    complete: bool
    subjects: Subjects

    def values(self, key: str) -> tuple[Node, ...]:
        return self.settings[key].children if key in self.settings else ()

    def needs(self, key: str, what: str, example: str) -> Node:
        if key not in self.settings:
            if not self.complete:
                raise GrammarError
            raise error(self.place, f"this report has no {what}", f"add a line {example}")
        return self.settings[key]

    def data(self, key: str = "data") -> str:
        if key not in self.settings and len(self.subjects.data) == 1:
            return next(iter(self.subjects.data))
        return data_name(self.needs(key, key, f"`{key} NAME`").value, self.subjects.scope, self.subjects.data)

    def models(self) -> tuple[str, ...]:
        if "models" not in self.settings:
            return tuple(self.subjects.models or [self.subjects.untrained])
        models = []
        for name in self.values("models"):
            with self.subjects.scope.source.diagnostics.recover():
                models.append(self.subjects.model(name))
        return tuple(dict.fromkeys(models))

    def sets(self, key: str) -> list[Slot]:
        return each(lambda term: segment_set(term, self.subjects.scope), self.values(key))

    def columns(self, key: str) -> tuple[Column, ...]:
        return tuple(map(column, self.values(key)))

    def whole(self, key: str, default: int, least: int = 1, most: int = MOST_DRAWS) -> int:
        return self.settings[key].value.whole(f"`{key}`", least, most) if key in self.settings else default

    def number(self, key: str, least: float, most: float) -> float | None:
        return self.settings[key].value.number(f"`{key}`", least, most) if key in self.settings else None

    def choice(self, key: str, *choices: str) -> str:
        """The first is the default."""
        return choice(self.settings[key].value, f"a choice of `{key}`", choices) if key in self.settings else choices[0]

    def lengths(self) -> tuple[int, ...]:
        return tuple(length.whole("a length", 1, LONGEST_FORM) for length in self.values("lengths"))

    def seed(self) -> int:
        return self.whole("seed", 0, 0, 2**53)


def declare_reports(subjects: Subjects) -> tuple[Report, ...]:
    reports: list[Report] = []
    for block in subjects.scope.source.of_kind("report"):
        with subjects.scope.source.diagnostics.recover():
            report = _report(block, subjects)
            if isinstance(report, Lists) and any(isinstance(r, Lists) and r.data == report.data for r in reports):
                raise error(report.place, f"`{report.data}` already has its lists", "for more, write `lists N` there")
            reports += [report] * block.complete
    return tuple(reports)


def _report(block: Block, subjects: Subjects) -> Report:
    source, kind = subjects.scope.source, choice(block.head[0], "a kind of report", REPORTS)
    read, keys = REPORTS[kind]
    settings = known(by_key(block.lines, source), keys.split(), f"`report {kind}`", source)
    return read(Lines(block.head.place, settings, block.complete, subjects))


def _cooccurrence(lines: Lines) -> Cooccurrence:
    lines.needs("classes", "classes to count", "like `classes Labial, Dorsal`")
    classes, pairs = lines.sets("classes"), lines.choice("pairs", "within", "between", "segments")
    if pairs == "segments":
        classes = [segment(member, lines.subjects.scope) for slot in classes for member in sorted(slot.symbols)]
    positions = tuple(at.whole("a position", -LONGEST_FORM, LONGEST_FORM) for at in lines.values("positions"))
    if 0 in positions or len(set(positions)) == 1:
        cause = "`positions` takes two or more, counted from 1, or from -1 at the end"
        raise error(lines.settings["positions"].place, cause, "write, for example, `positions 1, 2`")
    confidence = (lines.number("confidence", 50, 99.999) or 95) / 100
    chosen = tuple(dict.fromkeys(classes))
    return Cooccurrence(lines.place, lines.data(), chosen, pairs != "within", lines.lengths(), positions, confidence)


def _frequencies(lines: Lines) -> Frequencies:
    placeholders = frozenset(symbol for slot in lines.sets("placeholders") for symbol in slot.symbols)
    return Frequencies(lines.place, lines.data(), lines.lengths(), placeholders)


def _metrics(lines: Lines) -> Metrics:
    return Metrics(lines.place, lines.data(), lines.data("lexicon"))


def _scores(lines: Lines) -> Scores:
    models = lines.models()
    return Scores(lines.place, lines.data(), models, lines.columns("by"))


def _correlation(lines: Lines) -> Correlation:
    metrics = tuple(dict.fromkeys(choice(name, "a metric", METRICS) for name in lines.values("metrics")))
    models = () if metrics and "models" not in lines.settings else lines.models()
    if clash := [metric for metric in metrics if metric in models]:
        place = lines.settings["metrics"].place.find(clash[0])
        raise error(place, f"`{clash[0]}` is both a metric and a model", "rename the model")
    if not metrics and (line := lines.settings.get("lexicon")):
        raise error(line.place, "only `metrics` use a lexicon", "add a line like `metrics neighbours`")
    per = lines.columns("per")
    return Correlation(
        lines.place,
        lines.data(),
        column(lines.needs("with", "ratings", "`with COLUMN`").value),
        models,
        metrics,
        lines.data("lexicon") if metrics else "",
        lines.columns("by"),
        None if [own.name for own in per] == ["row"] else tuple(own for own in per if own.name != "form"),
        lines.choice("better", "high", "low") == "low",
        lines.number("temperature", 1e-3, 1e6),
        lines.choice("sizes", "every", "last") == "every",
        _contenders(lines, [*models, *metrics]),
        lines.whole("resamples", 2000, 10),
        lines.seed(),
    )


def _contenders(lines: Lines, correlated: Collection[str]) -> tuple[Contender, ...]:
    contenders: list[Contender] = []
    for word in lines.values("compare"):
        if word.kind != "NUMBER":
            name = word.text if word.text in correlated else lines.subjects.model(word)
            if name not in correlated:
                raise error(word.place, f"`{name}` is not among this report's models", "add it to `models`")
            contenders.append(Contender(name))
            continue
        last = contenders[-1] if contenders and contenders[-1].size is None else Contender("")
        if not (training := lines.subjects.trainings.get(last.name)) or not training.induces:
            raise error(word.place, "a size follows the name of a model that induces constraints")
        size = word.whole(f"a size of `{last.name}`", len(training.constraints), training.induction.size)
        contenders[-1] = replace(last, size=size)
    if len(set(contenders)) == 1:
        raise error(lines.settings["compare"].place, "a comparison takes two or more models", "write `compare A, B`")
    return tuple(dict.fromkeys(contenders))


def _lists(lines: Lines) -> Lists:
    counts = lines.whole("lists", 1), lines.whole("blocks", 1), lines.whole("run", 2)
    return Lists(lines.place, lines.data(), lines.columns("by"), *counts, lines.seed())


def _sample(lines: Lines) -> Sample:
    models, length = lines.models(), lines.whole("length", 0, 1, LONGEST_FORM) or None
    among = lines.data("among") if "among" in lines.settings else None
    if among and length:
        raise error(lines.settings["length"].place, "words drawn `among` rows have the lengths of those rows")
    for name in () if among else models:
        if name in lines.subjects.rivals and not lines.subjects.rivals[name].gives_probabilities:
            cause = f"`{name}` scores words, but gives no probabilities to draw them by"
            raise error(lines.place, cause, "leave it out of `models`, or draw from a data set: `among NAME`")
        if name == lines.subjects.untrained and not length:
            raise error(lines.place, "the untrained grammar has no data to take lengths from", "add a line `length N`")
    return Sample(lines.place, models, lines.whole("words", 20), length, among, lines.seed())


REPORTS: dict[str, tuple[Callable[[Lines], Report], str]] = {
    "cooccurrence": (_cooccurrence, "data classes pairs lengths positions confidence"),
    "frequencies": (_frequencies, "data lengths placeholders"),
    "metrics": (_metrics, "data lexicon"),
    "scores": (_scores, "data models by"),
    "correlation": (
        _correlation,
        "data with models metrics lexicon by per better temperature sizes compare resamples seed",
    ),
    "lists": (_lists, "data by lists blocks run seed"),
    "sample": (_sample, "models words length among seed"),
}
