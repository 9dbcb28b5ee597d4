"""A checked grammar, and what can be done with any kind of it.

Numba and SciPy take longer to import than a check takes to run, so the methods that need them import them.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from grammarlang.api.results import Results, Unfinished
from grammarlang.api.workers import Plan, Progress, Workers
from grammarlang.errors import Diagnostic, Diagnostics, GrammarError, Place, counted, error, suggest
from grammarlang.phonology.data import Data
from grammarlang.render import notebook

if TYPE_CHECKING:
    from distributed import Client

Names = str | Iterable[str]
Words = str | PathLike[str] | Iterable[str] | Data
Shown = Literal["closest", "winners", "contenders", "all"]
Trained = tuple[Any, Results]  # a model, or None if no ranking fits; and its tables


@dataclass(frozen=True, eq=False, repr=False)
class Program(ABC):
    """A grammar that has been read and checked. `load` and `loads` make one.

    The methods that train take `only`, the models to use; `jobs`, the number of processes (by default all cores, if
    the work repays starting them); `progress`, a function that hears a model's name and what share of it is trained;
    and `scheduler`, the address of a Dask cluster, or a client of one. Results depend on none of the last three.
    """

    place: Place
    files: frozenset[Path]  # all that were read
    warnings: list[Diagnostic]
    trained: tuple[str, ...]  # the names of the `train` blocks
    untrained: str  # the name of the model that the constraints' own values make

    def run(
        self,
        only: Names = (),
        jobs: int | None = None,
        progress: Progress | None = None,
        scheduler: "str | Client | None" = None,
    ) -> Results:
        """Train, report, and test the expectations; with `only`, leave the other models out of all three."""
        names = self.chosen(only)
        return self._carry_out(lambda one: one.to_run(names), Workers(jobs, progress, scheduler))

    def train(
        self,
        only: Names = (),
        jobs: int | None = None,
        progress: Progress | None = None,
        scheduler: "str | Client | None" = None,
    ) -> Results:
        """Train the models, without the reports and expectations. `score` and `evaluate` then use them."""
        names = self.chosen(only)
        if not set(names) & set(self.trained):
            raise error(self.place, "there is no model to train", "add a `train`")
        return self._carry_out(lambda one: Job(one.plans(names, thorough=True)), Workers(jobs, progress, scheduler))

    def score(
        self,
        words: Words,
        only: Names = (),
        jobs: int | None = None,
        progress: Progress | None = None,
        scheduler: "str | Client | None" = None,
        *,
        column: str | None = None,
    ) -> Results:
        """The table `scores`, under every trained model or, if the grammar trains none, under its own weights.

        `words` is a list of forms, or the path of a file of them, whose header may call them `column`.
        """
        names, data = self.chosen(_listed(only) or self.trained), self._first.read_words(words, column)
        read = [Path(words).absolute()] if isinstance(words, str | PathLike) else []
        return self._carry_out(lambda one: one.to_score(data, names), Workers(jobs, progress, scheduler), read)

    def evaluate(
        self,
        forms: str | Iterable[str],
        only: Names = (),
        show: Shown = "closest",
        jobs: int | None = None,
        progress: Progress | None = None,
        scheduler: "str | Client | None" = None,
    ) -> Results:
        """Tableaux under the models named; by default the untrained one, or the trained if it has no values."""
        texts, only = _listed(forms), _listed(only)
        names = self.chosen(only) if only else []
        return self._carry_out(lambda one: one.to_evaluate(texts, names, show), Workers(jobs, progress, scheduler))

    def export(self, tool: str, under: str | None = None, constraints: Sequence[str] = ()) -> dict[str, bytes]:
        """The files for another tool, by name; with `under`, with that model's values and data."""
        from grammarlang.api.exporting import export_files

        return export_files(self, tool, under, _listed(constraints))

    @abstractmethod
    def census(self) -> dict[str, int]:
        """How many of each thing the grammar declares."""

    @abstractmethod
    def explain(self) -> Results:
        """What the declarations hold."""

    def chosen(self, only: Names) -> list[str]:
        """The models named, or all, in the order of the file."""
        names, only = [*self.trained, self.untrained], _listed(only)
        for name in only:
            if name not in names:
                raise error(Place("--only", 0, name), f"`{name}` is not a model of {self.place}", suggest(name, names))
        return [name for name in names if name in only or not only]

    def saved_names(self, only: Names = ()) -> list[str]:
        """What `Results.saved` will hold."""
        return [name for name in self.chosen(only) if name in self.trained]

    @property
    @abstractmethod
    def _first(self) -> "Single": ...

    @abstractmethod
    def _results(self, ask: Callable[["Single"], "Job"], workers: Workers) -> Results: ...

    def _carry_out(self, ask: Callable[["Single"], "Job"], workers: Workers, read: Iterable[Path] = ()) -> Results:
        with notebook.progress_bars() as bars:
            results = self._results(ask, replace(workers, progress=workers.progress or bars))
        results.files = self.files | {*read}
        if errors := dict.fromkeys(results.errors):
            raise Unfinished(results, *errors) if results.parts else GrammarError(*errors)
        return results

    def __repr__(self) -> str:
        found = ", ".join(counted(number, noun) for noun, number in self.census().items())
        return f"<{type(self).__name__} {self.place}: {found}>"


@dataclass(frozen=True)
class Job:
    """The models to train, and what then to add to the results. By then `models` lacks those that failed."""

    plans: Mapping[str, Plan[Trained]]
    conclude: Callable[[Mapping[str, Any], Results], None] = lambda models, results: None
    shows_training: bool = True


@dataclass(frozen=True, eq=False, repr=False)
class Single(Program):
    """A grammar with one value for each setting."""

    _models: dict[str, Any] = field(default_factory=dict, init=False)  # as last trained

    @abstractmethod
    def plans(self, names: Sequence[str], thorough: bool) -> dict[str, Plan[Trained]]:
        """Unless `thorough`, without what only reports show."""

    @abstractmethod
    def definition(self, name: str) -> object:
        """All that the settings say of a model."""

    @abstractmethod
    def to_run(self, names: Sequence[str]) -> Job: ...

    def read_words(self, words: Words, column: str | None) -> Data:
        raise error(self.place, "only a one-level grammar gives phonotactic scores", "try `eval`, in Python `evaluate`")

    def to_score(self, words: Data, names: Sequence[str]) -> Job:
        raise NotImplementedError  # `read_words` has refused

    def to_evaluate(self, forms: Sequence[str], names: Sequence[str], show: str) -> Job:
        raise error(self.place, "a one-level grammar has no tableaux", "try `score`")

    def finish(self, job: Job, outcomes: Iterable[Trained | GrammarError]) -> Results:
        results, models = Results(), {name: model for name, model in self._models.items() if name not in job.plans}
        for name, outcome in zip(job.plans, outcomes, strict=True):
            if isinstance(outcome, GrammarError):
                results.errors += outcome.diagnostics
                continue
            models[name], own = outcome
            results.notes += own.notes
            if job.shows_training:
                results.parts += own.parts
                results.saved |= own.saved
        self._models.update(models)
        with results.despite_errors():
            job.conclude(models, results)
        return results

    def _using(self, names: Sequence[str], conclude: Callable[[Mapping[str, Any], Results], None]) -> Job:
        """A job that trains only the models that have not been trained yet."""
        missing = [name for name in names if name not in self._models]
        return Job(self.plans(missing, thorough=False), conclude, shows_training=False)

    def _learned(self, name: str) -> Any:
        self._carry_out(lambda one: self._using([name], lambda models, results: None), Workers())
        return self._models.get(name)

    @property
    def _first(self) -> "Single":
        return self

    def _results(self, ask: Callable[["Single"], Job], workers: Workers) -> Results:
        job = ask(self)
        return self.finish(job, workers.complete(job.plans.values()))


@contextmanager
def reading() -> Iterator[Diagnostics]:
    """For a caller's own forms: their errors are raised together, and their warnings logged."""
    with (diagnostics := Diagnostics()).recover():
        yield diagnostics
    diagnostics.stop_on_errors()
    for warning in diagnostics:
        logging.getLogger("grammarlang").warning(warning)


def _listed(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
