"""A checked grammar, and what can be done with it.

Numba and SciPy take longer to import than a check takes to run, so the methods that need them import them.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from grammarlang.analysis import description
from grammarlang.analysis.cooccurrence import cooccurrence
from grammarlang.analysis.datasets import Datasets
from grammarlang.api import checks
from grammarlang.errors import Diagnostic, Diagnostics, GrammarError, Place, counted, error, suggest
from grammarlang.formats.forms import Alphabet
from grammarlang.formats.text import shown
from grammarlang.formats.wordlist import Layout, read_wordlist
from grammarlang.language.resolver import read_grammar
from grammarlang.phonology.constraints import Model
from grammarlang.phonology.data import Column, Data
from grammarlang.phonology.grammar import Cooccurrence, Grammar, Training
from grammarlang.tables import Table, merge

Progress = Callable[[str, float], None]


@dataclass
class Results:
    parts: list[Table] = field(default_factory=list)  # as each training and report made them
    models: dict[str, Model] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def tables(self) -> dict[str, Table]:
        return merge(self.parts)

    @property
    def passed(self) -> bool:
        return all(row["holds"] for part in self.parts if part.name == "expectations" for row in part)


@dataclass(frozen=True)
class Program:
    place: Place
    grammar: Grammar
    data: Mapping[str, Data]
    warnings: list[Diagnostic]

    @classmethod
    def load(cls, path: str | PathLike[str], settings: Sequence[str]) -> "Program":
        diagnostics = Diagnostics()
        with diagnostics.recover():
            grammar = read_grammar(Path(path), settings, diagnostics)
            data = Datasets(grammar.data, len(grammar.inventory.segments), diagnostics)
            grammar = checks.check(grammar, data, diagnostics)
        diagnostics.stop_on_errors()
        return cls(Place(shown(Path(path))), grammar, data, list(diagnostics))

    def explain(self) -> Results:
        inventory = self.grammar.inventory
        results = Results(description.explanation(inventory, self.grammar.constraints, self.data))
        try:
            results.parts.append(description.natural(inventory, self.place))
        except GrammarError as failure:  # too many natural classes are a fault only for induction
            results.notes.append(f"Not listed: {failure.diagnostics[0].cause}.")
        return results

    def run(self, only: Collection[str] = (), jobs: int | None = None, progress: Progress | None = None) -> Results:
        """Train, report, and test the expectations; with `only`, leave the other models out of all three."""
        from grammarlang.analysis.expectations import verdict
        from grammarlang.analysis.scores import means, scores

        grammar, names = self.grammar, self.chosen(only)
        results = self._train([t for t in grammar.trainings.values() if t.name in names], jobs, progress)
        if not grammar.trainings and any(constraint.weight is not None for constraint in grammar.constraints):
            written = Model(grammar.untrained, grammar.inventory, grammar.constraints, grammar.normalization)
            results.parts.append(description.weights(written))
        for report in grammar.reports:
            data = self.data[report.data]
            if isinstance(report, Cooccurrence):
                results.parts.append(cooccurrence(data, report.classes, len(grammar.inventory.segments)))
            elif models := [self._model(name, results) for name in report.models if name in names]:
                table = scores(models, data)
                results.parts += [table, means(table, data, report.by)] if report.by else [table]
        if tested := [expectation for expectation in grammar.expectations if expectation.model in names]:
            verdicts = [verdict(expectation, self._model(expectation.model, results)) for expectation in tested]
            results.parts.append(Table.of("expectations", verdicts))
        if skipped := len(grammar.expectations) - len(tested):
            results.notes.append(f"Not tested: {counted(skipped, 'expectation')} under other models.")
        return results

    def read_words(self, path: str | PathLike[str], column: str | None = None) -> tuple[Data, list[Diagnostic]]:
        """A file of forms to score, and warnings about it. `column` names the forms' column in its header."""
        path, diagnostics = Path(path), Diagnostics()
        form = Column(column, Place("--form", 0, column)) if column else None
        layout = Layout(form, counted=False, how_to_name="name the column of forms: `--form {}`")
        with diagnostics.recover():
            alphabet = Alphabet(self.grammar.inventory.segments)
            words = read_wordlist(path.stem, path, Place(shown(path)), layout, alphabet, diagnostics)
        diagnostics.stop_on_errors()
        return words, list(diagnostics)

    def score(
        self, words: Data, only: Collection[str] = (), jobs: int | None = None, progress: Progress | None = None
    ) -> Results:
        """Scores under every trained model or, if the grammar trains none, under its own weights."""
        from grammarlang.analysis.scores import scores

        trainings = self.grammar.trainings
        names = self.chosen(only or trainings)
        needed = [replace(training, folds=0) for training in trainings.values() if training.name in names]
        trained = self._train(needed, jobs, progress)
        return Results([scores([self._model(name, trained) for name in names], words)], notes=trained.notes)

    def chosen(self, only: Iterable[str]) -> list[str]:
        """The models named, or all, in the order of the file."""
        names, only = [*self.grammar.trainings, self.grammar.untrained], list(only)
        for name in only:
            if name not in names:
                raise error(Place("--only", 0, name), f"`{name}` is not a model of {self.place}", suggest(name, names))
        return [name for name in names if name in only or not only]

    def _model(self, name: str, results: Results) -> Model:
        return results.models.get(name) or checks.untrained(self.grammar, self.place)

    def _train(self, trainings: list[Training], jobs: int | None, progress: Progress | None) -> Results:
        results = Results()
        if not trainings:
            return results
        from grammarlang.analysis.fit import fit, learned
        from grammarlang.api.workers import run_trials

        trials = run_trials(trainings, self.grammar.inventory, self.data, jobs, progress or (lambda *_: None))
        for training in trainings:
            trial, folds = (trials[training.name, None], [trials[training.name, n] for n in range(training.folds)])
            results.models[training.name] = trial.model
            results.parts += [fit(self.data[training.data], trial, folds), learned(training, trial)]
            if (size := len(trial.model.constraints)) < training.induction.size:
                why = "is accurate enough" if training.induction.accuracy else "improves the fit"
                results.notes.append(f"`{training.name}` stops at {counted(size, 'constraint')}: no other {why}.")
        return results
