"""A phonotactic grammar: one level, whose forms are scored."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from grammarlang.analysis import description
from grammarlang.analysis.cooccurrence import cooccurrence
from grammarlang.analysis.datasets import Datasets
from grammarlang.api import checks
from grammarlang.api.phonotactics import train
from grammarlang.api.program import Program
from grammarlang.api.results import Results
from grammarlang.api.workers import Progress, Workers
from grammarlang.errors import Diagnostic, Diagnostics, GrammarError, Place, counted
from grammarlang.formats.forms import Alphabet
from grammarlang.formats.text import shown
from grammarlang.formats.wordlist import Layout, read_wordlist
from grammarlang.language.onelevel import read_grammar
from grammarlang.language.source import Source
from grammarlang.phonology.constraints import Model
from grammarlang.phonology.data import Column, Data
from grammarlang.phonology.grammar import Cooccurrence, Grammar
from grammarlang.phonology.phonotactics import Training
from grammarlang.tables import Table


@dataclass(frozen=True)
class OneLevel(Program):
    grammar: Grammar
    data: Mapping[str, Data]

    @classmethod
    def of(cls, source: Source, place: Place, settings: Sequence[str]) -> "OneLevel":
        grammar = read_grammar(source, place, settings)
        data = Datasets(grammar.data, len(grammar.inventory.segments), source.diagnostics)
        grammar = checks.check(grammar, data, source.diagnostics)
        warnings, trained = list(source.diagnostics), tuple(grammar.trainings)
        return cls(place, frozenset(source.files), warnings, trained, grammar.untrained, grammar, data)

    def census(self) -> dict[str, int]:
        segments, constraints = len(self.grammar.inventory.segments), len(self.grammar.constraints)
        return {"segment": segments, "constraint": constraints, "data set": len(self.data), "model": len(self.trained)}

    def explain(self) -> Results:
        inventory = self.grammar.inventory
        results = Results(description.explanation(inventory, self.grammar.constraints, self.data))
        try:
            results.parts.append(description.natural(inventory, self.place))
        except GrammarError as failure:  # too many natural classes are a fault only for induction
            results.notes.append(f"Not listed: {failure.diagnostics[0].cause}.")
        return results

    def run(self, only: Collection[str] = (), jobs: int | None = None, progress: Progress | None = None) -> Results:
        from grammarlang.analysis.expectations import verdict
        from grammarlang.analysis.scores import means, scores

        grammar, names = self.grammar, self.chosen(only)
        results, needed = Results(), [t for t in grammar.trainings.values() if t.name in names]
        trained = self._train(needed, Workers(jobs, progress), results)
        if not grammar.trainings and any(constraint.weight is not None for constraint in grammar.constraints):
            written = Model(grammar.untrained, grammar.inventory, grammar.constraints, grammar.normalization)
            results.parts.append(description.weights(written))
        for report in grammar.reports:
            data = self.data[report.data]
            if isinstance(report, Cooccurrence):
                results.parts.append(cooccurrence(data, report.classes, len(grammar.inventory.segments)))
            elif models := [self._model(name, trained) for name in report.models if name in names]:
                table = scores(models, data)
                results.parts += [table, means(table, data, report.by)] if report.by else [table]
        if tested := [expectation for expectation in grammar.expectations if expectation.model in names]:
            verdicts = [verdict(expectation, self._model(expectation.model, trained)) for expectation in tested]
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
        trained = self._train(needed, Workers(jobs, progress), training := Results())
        return Results([scores([self._model(name, trained) for name in names], words)], notes=training.notes)

    def _model(self, name: str, trained: Mapping[str, Model]) -> Model:
        return trained.get(name) or checks.untrained(self.grammar, self.place)

    def _train(self, trainings: list[Training], workers: Workers, results: Results) -> dict[str, Model]:
        return train(trainings, self.grammar.inventory, self.data, workers, results) if trainings else {}
