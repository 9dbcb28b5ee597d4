"""A phonotactic grammar: one level, whose forms are scored."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from os import PathLike
from pathlib import Path

from grammarlang.analysis import description
from grammarlang.analysis.onelevel.datasets import Datasets
from grammarlang.analysis.onelevel.rivals import AnyModel
from grammarlang.api.onelevel import checks, phonotactics, rivals
from grammarlang.api.onelevel.reports import make_report
from grammarlang.api.program import Job, Single, Trained, Words, reading
from grammarlang.api.results import Results
from grammarlang.api.workers import Plan, Task
from grammarlang.errors import Diagnostics, GrammarError, Place, counted, error
from grammarlang.formats.forms import Alphabet
from grammarlang.formats.text import shown
from grammarlang.formats.wordlist import Layout, read_wordlist
from grammarlang.language.onelevel.grammar import read_grammar
from grammarlang.language.source import Source
from grammarlang.phonology.constraints import Model
from grammarlang.phonology.data import Column, Data
from grammarlang.phonology.grammar import Grammar
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.phonotactics import Training
from grammarlang.phonology.reports import Correlation
from grammarlang.phonology.rivals import Rival
from grammarlang.tables import Table

SECONDS_A_ROW = 1e-5  # of a rival's training


@dataclass(frozen=True, eq=False, repr=False)
class OneLevel(Single):
    """A phonotactic grammar, which can `score`."""

    grammar: Grammar
    data: Datasets

    @classmethod
    def of(cls, source: Source, place: Place, settings: Sequence[str], like: Single | None = None) -> "OneLevel":
        """`like` is the same source under other settings, whose data are shared."""
        grammar = read_grammar(source, place, settings)
        if isinstance(like, OneLevel):
            grammar, data = replace(grammar, data=like.grammar.data), like.data
        else:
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

    def model(self, name: str) -> AnyModel:
        return self._learned(name) or checks.untrained(self.grammar, self.place)

    def definition(self, name: str) -> object:
        return self.grammar.trainings.get(name) or self.grammar.rivals[name]

    def plans(self, names: Sequence[str], thorough: bool) -> dict[str, Plan[Trained]]:
        """Unless `thorough`, without the folds and the stages that only reports show."""
        grammar, plans = self.grammar, dict[str, Plan[Trained]]()
        correlations = [report for report in grammar.reports if isinstance(report, Correlation) and thorough]
        staged = {name for report in correlations if report.every_size for name in report.models}
        staged |= {one.name for report in correlations for one in report.compare if one.size is not None}

        def planned(training: Training) -> Training:
            return replace(training, folds=training.folds * thorough, keeps_stages=training.name in staged)

        for name in filter(names.__contains__, grammar.trainings):
            training = planned(grammar.trainings[name])
            plans[name] = phonotactics.plan(training, grammar.inventory, self.data[training.data])
        for name in filter(names.__contains__, grammar.rivals):
            rival = replace(grammar.rivals[name], training=planned(grammar.rivals[name].training))
            data = self.data[rival.training.data]
            seconds = SECONDS_A_ROW * len(data) * (1 + rival.training.folds)
            plans[name] = Plan([Task(name, seconds, partial(_rival, rival, grammar.inventory, data))], itemgetter(0))
        return plans

    def to_run(self, names: Sequence[str]) -> Job:
        return Job(self.plans(names, thorough=True), partial(self._report, names))

    def read_words(self, words: Words, column: str | None) -> Data:
        if isinstance(words, Data):
            return words
        if isinstance(words, str) and not (os.path.lexists(words) or Path(words).suffix or os.sep in words):
            raise error(Place(words), f"there is no file `{words}`", f"to score forms, give a list: `[{words!r}]`")
        alphabet = Alphabet(self.grammar.inventory.segments)
        with reading() as diagnostics:
            if isinstance(words, str | PathLike):
                return _read_file(Path(words), column, alphabet, diagnostics)
            return _read_list(words, alphabet, diagnostics)

    def to_score(self, words: Data, names: Sequence[str]) -> Job:
        def conclude(trained: Mapping[str, AnyModel], results: Results) -> None:
            from grammarlang.analysis.onelevel.scores import scores

            if models := self._among(names, trained):
                results.parts.append(scores(models, words))

        return self._using(names, conclude)

    def _report(self, names: Sequence[str], trained: Mapping[str, AnyModel], results: Results) -> None:
        from grammarlang.analysis.onelevel.expectations import verdict

        grammar, names = self.grammar, [name for name in names if name in trained or name == self.untrained]
        if not grammar.models and any(constraint.weight is not None for constraint in grammar.constraints):
            written = Model(grammar.untrained, grammar.inventory, grammar.constraints, grammar.normalization)
            results.parts.append(description.weights(written))
        for report in grammar.reports:
            with results.despite_errors():
                models = self._among([name for name in getattr(report, "models", ()) if name in names], trained)
                results.parts += filter(None, make_report(report, models, grammar, self.data))
        if self.data.shortfalls:
            results.parts.append(Table.of("shortfalls", self.data.shortfalls))
        if tested := [expectation for expectation in grammar.expectations if expectation.model in names]:
            verdicts = [verdict(expectation, *self._among([expectation.model], trained)) for expectation in tested]
            results.parts.append(Table.of("expectations", verdicts))
        if skipped := len(grammar.expectations) - len(tested):
            results.notes.append(f"Not tested: {counted(skipped, 'expectation')} under other models.")

    def _among(self, names: Iterable[str], trained: Mapping[str, AnyModel]) -> list[AnyModel]:
        """The models of these names, but for those whose training failed."""
        return [
            trained[name] if name in trained else checks.untrained(self.grammar, self.place)
            for name in names
            if name in trained or name == self.untrained
        ]


def _rival(rival: Rival, inventory: Inventory, data: Data, progress: Callable[[float], None]) -> Trained:
    return rivals.train(rival, inventory, data, results := Results()), results


def _read_file(path: Path, column: str | None, alphabet: Alphabet, diagnostics: Diagnostics) -> Data:
    form = Column(column, Place("--form", 0, column)) if column else None
    layout = Layout(form, counted=False, how_to_name="name the column of forms: `--form {0}`, in Python `column={0!r}`")
    return read_wordlist(path.stem, path, Place(shown(path)), layout, alphabet, diagnostics)


def _read_list(words: Iterable[object], alphabet: Alphabet, diagnostics: Diagnostics) -> Data:
    """A word's line is its place in the list."""
    if hasattr(words, "columns"):  # a table would give its headings
        raise error(Place("words"), "this is a whole table", 'give its column of forms: `frame["form"]`')
    texts = []
    for line, word in enumerate(words, 1):
        if not isinstance(word, str):
            raise error(Place("words", line, repr(word)), "a form is a string", 'write it as in `"b a d"` or `"bad"`')
        texts.append(unicodedata.normalize("NFC", word))
    if not texts:
        raise error(Place("words"), "there are no forms to score")
    forms = alphabet.read_all(texts, lambda row: Place("words", row + 1, texts[row]), diagnostics)
    return Data("words", forms, [1.0] * len(forms))
