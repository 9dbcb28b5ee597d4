"""A phonotactic grammar: one level, whose forms are scored."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from grammarlang.analysis import description
from grammarlang.analysis.datasets import Datasets
from grammarlang.analysis.rivals import AnyModel
from grammarlang.api import checks, rivals
from grammarlang.api.phonotactics import train
from grammarlang.api.program import Program
from grammarlang.api.reports import make_report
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
from grammarlang.phonology.grammar import Grammar
from grammarlang.phonology.phonotactics import Training
from grammarlang.phonology.reports import Correlation
from grammarlang.tables import Table


@dataclass(frozen=True)
class OneLevel(Program):
    grammar: Grammar
    data: Datasets

    @classmethod
    def of(cls, source: Source, place: Place, settings: Sequence[str]) -> "OneLevel":
        grammar = read_grammar(source, place, settings)
        data = Datasets(grammar.data, len(grammar.inventory.segments), source.diagnostics)
        grammar = checks.check(grammar, data, source.diagnostics)
        warnings, trained = list(source.diagnostics), grammar.models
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

        grammar, names, results = self.grammar, self.chosen(only), Results()
        trained = self._train(names, Workers(jobs, progress), results, thorough=True)
        if not grammar.models and any(constraint.weight is not None for constraint in grammar.constraints):
            written = Model(grammar.untrained, grammar.inventory, grammar.constraints, grammar.normalization)
            results.parts.append(description.weights(written))
        for report in grammar.reports:
            models = [self._model(name, trained) for name in getattr(report, "models", ()) if name in names]
            results.parts += filter(None, make_report(report, models, grammar, self.data))
        if self.data.shortfalls:
            results.parts.append(Table.of("shortfalls", self.data.shortfalls))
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

        names = self.chosen(only or self.trained)
        trained = self._train(names, Workers(jobs, progress), training := Results(), thorough=False)
        return Results([scores([self._model(name, trained) for name in names], words)], notes=training.notes)

    def model(self, name: str) -> AnyModel:
        return self._model(name, self._train([name], Workers(), Results(), thorough=False))

    def _model(self, name: str, trained: Mapping[str, AnyModel]) -> AnyModel:
        return trained.get(name) or checks.untrained(self.grammar, self.place)

    def _train(self, names: Collection[str], workers: Workers, results: Results, thorough: bool) -> dict[str, AnyModel]:
        """Unless `thorough`, without the folds and the stages that only reports show."""
        grammar, models = self.grammar, dict[str, AnyModel]()
        correlations = [report for report in grammar.reports if isinstance(report, Correlation) and thorough]
        staged = {name for report in correlations if report.every_size for name in report.models}
        staged |= {one.name for report in correlations for one in report.compare if one.size is not None}

        def planned(training: Training) -> Training:
            return replace(training, folds=training.folds * thorough, keeps_stages=training.name in staged)

        if trainings := [planned(training) for name, training in grammar.trainings.items() if name in names]:
            models |= train(trainings, grammar.inventory, self.data, workers, results)
        for name in filter(names.__contains__, grammar.rivals):
            rival = replace(grammar.rivals[name], training=planned(grammar.rivals[name].training))
            models[name] = rivals.train(rival, grammar.inventory, self.data[rival.training.data], results)
        return models
