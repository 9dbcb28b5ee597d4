"""A grammar under every combination of several settings' values."""

import math
import pickle
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

from grammarlang.api.program import Job, Names, Program, Single, Trained
from grammarlang.api.results import Results
from grammarlang.api.workers import Plan, Workers
from grammarlang.errors import Diagnostic, Place, error
from grammarlang.phonology.spelling import QUOTES
from grammarlang.tables import Point, spelled, unused

Value = str | float | bool | None
Settings = str | Iterable[str] | Mapping[str, Value | Iterable[Value]]

MOST_POINTS = 1000
LONGEST_IN_NAME = 30  # characters of a value, in the name of a saved model
VALUE = re.compile(rf"(?:[{QUOTES}][^{QUOTES}]*[{QUOTES}]|`[^`]*`|[^;])*")
# Settings that are named like a column of `fit`.
TAKEN = ("model", "data", "constraints", "theory", "learner", "learners", "accuracy")


@dataclass(frozen=True)
class Grid:
    """The values of each setting, as they are written."""

    values: Mapping[str, Sequence[str]]

    @classmethod
    def of(cls, settings: Settings) -> "Grid":
        given: dict[str, dict[str, None]] = {}
        for key, texts in _entries(settings):
            key = key.strip()
            if not (key and texts and all(text.strip() for text in texts)):
                place = Place("--set", 0, f"{key}={';'.join(texts)}".removesuffix("="))
                raise error(
                    place, "a setting is given as KEY=VALUE", "write `induce=50`, or for a sweep `induce=20;50`"
                )
            given.setdefault(key, {}).update(dict.fromkeys(text.strip() for text in texts))
        if math.prod(map(len, given.values())) > MOST_POINTS:
            cause = f"these values make a grid of more than {MOST_POINTS:,} points, the most that a sweep may have"
            raise error(Place("--set"), cause, "give fewer values, or make several runs")
        return cls({key: list(texts) for key, texts in given.items()})

    def combinations(self) -> list[dict[str, str]]:
        """The last setting changes fastest."""
        return [dict(zip(self.values, texts, strict=True)) for texts in product(*self.values.values())]

    def points(self) -> list[Point]:
        """Each combination, with only the settings that vary."""
        swept = {key: _cells(texts) for key, texts in self.values.items() if len(texts) > 1}
        return [dict(zip(swept, cells, strict=True)) for cells in product(*swept.values())]


def overrides(combination: Mapping[str, str]) -> list[str]:
    """What is set for one model comes last, and so beats what is set for all."""
    return [f"{key}={combination[key]}" for key in sorted(combination, key=lambda key: "." in key)]


def advised(found: Diagnostic) -> Diagnostic:
    """`induce=10,20` is more often meant as a sweep than as a number."""
    if found.place.file == "--set" and found.cause.endswith("takes one value"):
        return replace(found, repair="a number has no commas, and a sweep has semicolons: `--set 'induce=20;50'`")
    return found


def located(found: Diagnostic, point: Point) -> Diagnostic:
    return replace(found, cause=f"{found.cause} (with {spelled(point)})") if point else found


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Program):
    """A grammar at every point of a grid. Each table of its results starts with a column for each swept setting."""

    points: Sequence[Point]
    programs: Sequence[Single]  # one for each point

    def at(self, point: Point) -> Program:
        """The grammar at one point, with the models that were trained there: `sweep.at({"induce": 20})`."""

        def meant(some: Point) -> object:  # `None` is `none`, and `1.0` is `1`
            return {key: _cells([_text(value)]) for key, value in some.items()}

        for own, program in zip(self.points, self.programs, strict=True):
            if meant(own) == meant(point):
                return program
        raise error(
            self.place, f"the grid has no point `{spelled(point)}`", f"its first is `{spelled(self.points[0])}`"
        )

    def export(self, tool: str, under: str | None = None, constraints: Sequence[str] = ()) -> dict[str, bytes]:
        raise error(Place("--set"), "a sweep is many grammars, and one is exported", "give each setting one value")

    def census(self) -> dict[str, int]:
        return self._first.census() | {"grid point": len(self.points)}

    def explain(self) -> Results:
        return self._first.explain()  # settings change no declaration

    def saved_names(self, only: Names = ()) -> list[str]:
        names = self._first.saved_names(only)
        return [name + ending for ending in self._endings() for name in names]

    @property
    def _first(self) -> Single:
        return self.programs[0]

    def _results(self, ask: Callable[[Single], Job], workers: Workers) -> Results:
        """A model that is the same at several points is trained once."""
        jobs, plans, needs = list(map(ask, self.programs)), dict[bytes, Plan[Trained]](), []
        for program, job in zip(self.programs, jobs, strict=True):
            needs.append([pickle.dumps(program.definition(name)) for name in job.plans])
            plans |= zip(needs[-1], job.plans.values(), strict=True)
        trained = dict(zip(plans, workers.complete(plans.values()), strict=True))
        return self._gathered(
            [
                program.finish(job, (trained[key] for key in keys))
                for program, job, keys in zip(self.programs, jobs, needs, strict=True)
            ]
        )

    def _gathered(self, each: Sequence[Results]) -> Results:
        taken = {*TAKEN, *(heading for results in each for part in results.parts for heading in part.columns)}
        headings = {key: unused(f"set_{key}", taken) if key in taken else key for key in self.points[0]}
        notes = set.intersection(*(set(results.notes) for results in each))
        errors = set.intersection(*(set(results.errors) for results in each))
        whole = Results(notes=[note for note in each[0].notes if note in notes])
        for point, ending, results in zip(self.points, self._endings(), each, strict=True):
            whole.parts += [part.at({headings[key]: value for key, value in point.items()}) for part in results.parts]
            whole.saved |= {name + ending: text for name, text in results.saved.items()}
            whole.notes += [f"With {spelled(point)}: {note}" for note in results.notes if note not in notes]
            whole.errors += [found if found in errors else located(found, point) for found in results.errors]
        return whole

    def _endings(self) -> list[str]:
        """For the names of saved models. A setting with long values is given by their numbers."""
        columns = []
        for key in self.points[0]:
            texts = [str(point[key]) for point in self.points]
            if max(map(len, texts)) > LONGEST_IN_NAME:
                order = list(dict.fromkeys(texts))
                texts = [str(order.index(text) + 1) for text in texts]
            columns.append([f"_{key}={text}" for text in texts])
        return ["".join(pieces) for pieces in zip(*columns, strict=True)]


def _entries(settings: Settings) -> Iterable[tuple[str, list[str]]]:
    if isinstance(settings, Mapping):
        for key, given in settings.items():
            values = islice(given, MOST_POINTS + 1) if isinstance(given, Iterable) else [given]
            yield key, _split(given) if isinstance(given, str) else list(map(_text, values))
    else:
        for setting in [settings] if isinstance(settings, str) else settings:
            key, _, text = setting.partition("=")
            yield key, _split(text)


def _split(text: str) -> list[str]:
    """At the semicolons outside quotation marks. Commas belong to the lists that some settings take."""
    values, at = [], 0
    while at <= len(text) and (found := VALUE.match(text, at)):
        values.append(found[0])
        at = found.end() + 1
    return values


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    return "none" if value is None else "yes" if value is True else "no" if value is False else str(value)


def _cells(texts: Sequence[str]) -> Sequence[Value]:
    """Numbers, if all are and they stay distinct."""
    try:
        numbers = [int(text) if text.lstrip("-").isdigit() else float(text) for text in texts]
    except ValueError:
        return texts
    return numbers if len(set(numbers)) == len(texts) and all(abs(n) < math.inf for n in numbers) else texts
