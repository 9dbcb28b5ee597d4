"""A grammar with several levels, or with typed tableaux: one that maps forms to forms."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby
from typing import TYPE_CHECKING

from grammarlang.api.program import Program
from grammarlang.api.results import Results
from grammarlang.api.workers import Progress, Workers
from grammarlang.errors import GrammarError, Place, counted, each, error
from grammarlang.language.multilevel import read_multilevel
from grammarlang.language.parser import parse
from grammarlang.language.rows import Reader, Written, written
from grammarlang.language.saving import write_valued
from grammarlang.language.source import Source
from grammarlang.phonology.multilevel import Datum, Inquiry, Multilevel, Question, Valued
from grammarlang.tables import Row, Table

if TYPE_CHECKING:
    from grammarlang.api.courses import Plan
    from grammarlang.compiler.spaces import Space


@dataclass(frozen=True)
class Mappings(Program):
    grammar: Multilevel
    reader: Reader
    space: "Space"
    plans: Mapping[str, "Plan"]

    @classmethod
    def of(cls, source: Source, place: Place, settings: Sequence[str]) -> "Mappings":
        grammar, reader = read_multilevel(source, place, settings)
        diagnostics = source.diagnostics
        diagnostics.stop_on_errors()  # with part of a grammar missing, its candidates would only mislead
        from grammarlang.api.checking import check_system
        from grammarlang.api.courses import plan
        from grammarlang.compiler.spaces import space_of

        space, plans = space_of(grammar.system), {}
        check_system(grammar, space, diagnostics)
        for name, course in grammar.courses.items():
            with diagnostics.recover():
                plans[name] = plan(course, space, grammar.data, diagnostics)
        files, trained = frozenset(source.files), tuple(grammar.courses)
        return cls(place, files, list(diagnostics), trained, grammar.untrained.name, grammar, reader, space, plans)

    def census(self) -> dict[str, int]:
        system = self.grammar.system
        size = {"typed candidate": len(system.typed)} if system.typed else {"level": len(system.levels)}
        return size | {
            "constraint": len(system.constraints),
            "data set": len(self.grammar.data),
            "model": len(self.trained),
        }

    def explain(self) -> Results:
        from grammarlang.api.checking import explanation

        return Results(explanation(self.grammar))

    def run(self, only: Collection[str] = (), jobs: int | None = None, progress: Progress | None = None) -> Results:
        from grammarlang.analysis.outcomes import Judge
        from grammarlang.analysis.predictions import verdict_row, verdicts

        grammar, names, results = self.grammar, self.chosen(only), Results()
        models = self.train(names, Workers(jobs, progress), results)
        if (
            not self.trained
            and len(grammar.unvalued) < len(grammar.system.constraints)
            and not (grammar.inquiries or grammar.predictions)
        ):
            untrained, criteria = grammar.untrained, grammar.system.constraints
            values = zip(untrained.constraints, untrained.values, strict=True)
            rows = (
                {"model": untrained.name, "constraint": criteria[n].name, "value": value, "sd": 0.0}
                for n, value in values
            )
            results.parts.append(Table.of("weights", rows))
        numbers = count(1)
        for inquiry in grammar.inquiries:
            results.parts += self._report(inquiry, models, results, numbers)
        failed = [name for name in names if name not in models]
        rows_of: list[Row] = [
            {
                "model": name,
                "expectation": "some ranking fits the data",
                "holds": False,
                "found": "none does",
                "place": f"{p.file}:{p.line}",
            }
            for name in failed
            for p in [grammar.courses[name].place]
        ]
        for name, run in groupby((p for p in grammar.predictions if p.model in names), key=lambda p: p.model):
            if name in models:
                rows_of += verdicts(Judge(self.space, models[name]), list(run))
            else:
                rows_of += [verdict_row(prediction, False, "the model could not be learned") for prediction in run]
        results.parts += [Table.of("expectations", rows_of)] * bool(rows_of)
        if skipped := sum(prediction.model not in names for prediction in grammar.predictions):
            results.notes.append(f"Not tested: {counted(skipped, 'expectation')} under other models.")
        return results

    def evaluate(
        self,
        forms: Sequence[str],
        only: Collection[str] = (),
        show: str = "closest",
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Results:
        """Tableaux under the models named; by default the untrained one, or the trained if it has no values."""
        from grammarlang.api.checking import check_values

        place = Place("the command line", 0, " ".join(forms))
        questions = self.reader.questions([form for found in each(written_argument, forms) for form in found], place)
        blank = len(self.grammar.unvalued) == len(self.grammar.system.constraints)
        names = self.chosen(only or (self.trained if blank and self.trained else [self.untrained]))
        if self.untrained in names:
            check_values(self.grammar, place)
        models = self.train(names, Workers(jobs, progress), training := Results())
        if lost := [name for name in names if name not in models]:
            raise error(
                self.grammar.courses[lost[0]].place, f"no ranking fits the data of `{lost[0]}`", "`run` shows why"
            )
        inquiry = Inquiry("tableau", place, tuple(questions), tuple(names), show=show)
        return Results(self._report(inquiry, models, training, count(1)), notes=training.notes)

    def train(self, names: Collection[str], workers: Workers, results: Results) -> dict[str, Valued]:
        plans = {name: plan for name, plan in self.plans.items() if name in names}
        outcomes = iter(workers.run([task for plan in plans.values() for task in plan.tasks]))
        models = {self.untrained: self.grammar.untrained} if self.untrained in names else {}
        for name, plan in plans.items():
            model, tables = plan.finish([next(outcomes) for _ in plan.tasks])
            results.parts += tables
            if model:
                models[name], results.saved[name] = model, write_valued(self.grammar, model)
        return models

    def _report(
        self, inquiry: Inquiry, models: Mapping[str, Valued], results: Results, numbers: Iterator[int]
    ) -> list[Table]:
        from grammarlang.analysis import distributions
        from grammarlang.analysis.outcomes import Judge
        from grammarlang.analysis.tableaux import tableaux

        space, grammar = self.space, self.grammar
        data = list(grammar.data[inquiry.data]) if inquiry.data else []
        questions = [*inquiry.questions, *self._questions(data)]
        rows = [*(question.datum for question in inquiry.questions), *data]
        chosen = [models[name] for name in inquiry.models if name in models]
        match inquiry.kind:
            case "tableau":
                asked = [(name, question) for name in inquiry.models for question in questions if not question.model]
                asked += [(question.model, question) for question in questions if question.model]
                found: list[Row] = []
                for name, run in groupby((entry for entry in asked if entry[0] in models), key=lambda entry: entry[0]):
                    course = grammar.courses.get(name)
                    both = self.reader.layered or (course is not None and course.comprehension)
                    own = [question for _, question in run]
                    for tableau in tableaux(
                        Judge(space, models[name]), own, both, inquiry.show or "closest", inquiry.samples
                    ):
                        number = {"tableau": next(numbers)}
                        found += [number | row for row in tableau]
                return [Table.of("tableau", found)] if found else []
            case "frequencies":
                return [distributions.frequencies(Judge(space, model), rows, inquiry.samples) for model in chosen]
            case "identification":
                return [
                    distributions.identification(Judge(space, m), inquiry.level or 0, inquiry.samples) for m in chosen
                ]
            case "comparison":
                from grammarlang.api.courses import comparison

                fits = {row["model"]: row for part in results.parts if part.name == "fit" for row in part}
                return [comparison([grammar.courses[model.name] for model in chosen], fits)]
            case "ranking":
                from grammarlang.analysis.rankings import ranking
                from grammarlang.learning.contests import Contests

                if not (observed := [datum for datum in rows if datum.frequency and datum.own != datum.production]):
                    raise error(
                        inquiry.place,
                        "these data have no outputs to argue from",
                        "give rows with an input and an output",
                    )
                contests = Contests.of(space, observed, range(len(grammar.system.constraints)), True, False)
                return ranking(space, contests, inquiry.data or "listed")
        from grammarlang.analysis.typology import typology

        inputs = {datum.production or datum.own: datum.place for datum in rows}
        return [typology(space, inputs, theory, inquiry.place) for theory in inquiry.theories]

    def _questions(self, data: Sequence[Datum]) -> Iterator[Question]:
        """One tableau for an input, unless its rows are each put to comprehension too."""
        by_input: dict[object, list[Datum]] = {}
        for datum in data:
            by_input.setdefault(datum if self.reader.layered else datum.production or datum.own, []).append(datum)
        for first, *others in by_input.values():
            if others and first.production is not None:
                yield Question(replace(first, own=first.production), tuple(datum.own for datum in (first, *others)))
            else:
                yield Question(first)


def written_argument(text: str) -> list[Written]:
    """A shell strips quotes, so a form without brackets is on the top level."""
    text = unicodedata.normalize("NFC", text.strip())
    place = Place("the command line", 0, text, 0, len(text))
    if text[:1] and text[0] in '"“„[/|<⟨⟦«{':
        try:
            return written(parse(place, "chain"))
        except GrammarError:
            pass
    return [Written((text,), "", place, 0)]
