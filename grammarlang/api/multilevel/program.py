"""A grammar with several levels, or with typed tableaux: one that maps forms to forms."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, groupby
from typing import TYPE_CHECKING, Any, get_args

from grammarlang.api.program import Job, Shown, Single, Trained, reading
from grammarlang.api.results import Results
from grammarlang.api.workers import Plan
from grammarlang.errors import GrammarError, Place, counted, each, error, suggest
from grammarlang.language.multilevel.grammar import read_multilevel
from grammarlang.language.multilevel.saving import write_valued
from grammarlang.language.parser import parse
from grammarlang.language.rows import Reader, Written, written
from grammarlang.language.source import Source
from grammarlang.phonology.multilevel import Datum, Inquiry, Multilevel, Question, Valued
from grammarlang.tables import Row, Table

if TYPE_CHECKING:
    from grammarlang.api.multilevel.training import Outcome
    from grammarlang.compiler.spaces import Space


@dataclass(frozen=True, eq=False, repr=False)
class Mappings(Single):
    """A grammar with several levels or with typed tableaux, which can `evaluate`."""

    grammar: Multilevel
    reader: Reader
    space: "Space"
    _source: Source
    _courses: Mapping[str, Plan["Outcome"]]

    @classmethod
    def of(cls, source: Source, place: Place, settings: Sequence[str], like: Single | None = None) -> "Mappings":
        """`like` is the same source under other settings, whose candidates and data are shared."""
        grammar, reader = read_multilevel(source, place, settings)
        diagnostics = source.diagnostics
        diagnostics.stop_on_errors()  # with part of a grammar missing, its candidates would only mislead
        from grammarlang.api.multilevel.checks import check_system
        from grammarlang.api.multilevel.training import plan
        from grammarlang.compiler.spaces import space_of

        if isinstance(like, Mappings):
            grammar, space = replace(grammar, system=like.grammar.system, data=like.grammar.data), like.space
        else:
            check_system(grammar, space := space_of(grammar.system), diagnostics)
        plans = {}
        for name, course in grammar.courses.items():
            with diagnostics.recover():
                plans[name] = plan(course, space, grammar.data, diagnostics)
        files, trained, untrained = frozenset(source.files), tuple(grammar.courses), grammar.untrained.name
        return cls(place, files, list(diagnostics), trained, untrained, grammar, reader, space, source, plans)

    def census(self) -> dict[str, int]:
        system = self.grammar.system
        size = {"typed candidate": len(system.typed)} if system.typed else {"level": len(system.levels)}
        return size | {
            "constraint": len(system.constraints),
            "data set": len(self.grammar.data),
            "model": len(self.trained),
        }

    def explain(self) -> Results:
        from grammarlang.api.multilevel.checks import explanation

        return Results(explanation(self.grammar))

    def model(self, name: str) -> Valued:
        if model := self.grammar.untrained if name == self.untrained else self._learned(name):
            return model
        raise self._unranked(name)

    def definition(self, name: str) -> object:
        return self.grammar.courses[name]

    def plans(self, names: Sequence[str], thorough: bool) -> dict[str, Plan[Trained]]:
        def finish(name: str, outcomes: list[Any]) -> Trained:
            model, tables = self._courses[name].finish(outcomes)
            return model, Results(tables, {name: write_valued(self.grammar, model)} if model else {})

        return {name: Plan(plan.tasks, partial(finish, name)) for name, plan in self._courses.items() if name in names}

    def to_run(self, names: Sequence[str]) -> Job:
        return Job(self.plans(names, thorough=True), partial(self._conclude, names))

    def _conclude(self, names: Sequence[str], trained: Mapping[str, Valued | None], results: Results) -> None:
        from grammarlang.analysis.multilevel.expectations import verdict_row, verdicts
        from grammarlang.analysis.multilevel.outcomes import Judge

        grammar, models = self.grammar, self._among(names, trained)
        names = [name for name in names if name in trained or name in models]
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
            with results.despite_errors():
                tables = self._report(inquiry, models, results, numbers)
                # A demotion learner may have found the same conflict.
                results.parts += [table for table in tables if table.name != "conflict" or table not in results.parts]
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
                with results.despite_errors():
                    rows_of += verdicts(Judge(self.space, models[name]), list(run))
            else:
                rows_of += [verdict_row(prediction, False, "the model could not be learned") for prediction in run]
        results.parts += [Table.of("expectations", rows_of)] * bool(rows_of)
        if skipped := sum(prediction.model not in names for prediction in grammar.predictions):
            results.notes.append(f"Not tested: {counted(skipped, 'expectation')} under other models.")

    def to_evaluate(self, forms: Sequence[str], names: Sequence[str], show: str) -> Job:
        from grammarlang.api.multilevel.checks import check_values

        if show not in get_args(Shown):
            raise error(Place("show"), f"`{show}` is not a choice of candidates", suggest(show, get_args(Shown)))
        place = Place("the forms", 0, " ".join(forms))
        questions = self._read(forms, place)
        blank = len(self.grammar.unvalued) == len(self.grammar.system.constraints)
        names = names or (self.trained if blank and self.trained else [self.untrained])
        if self.untrained in names:
            check_values(self.grammar, place)
        inquiry = Inquiry("tableau", place, tuple(questions), tuple(names), show=show)

        def conclude(trained: Mapping[str, Valued | None], results: Results) -> None:
            results.parts += self._report(inquiry, self._among(names, trained), results, count(1))
            if lost := [name for name in names if name in trained and not trained[name]]:
                raise self._unranked(lost[0])

        return self._using(names, conclude)

    def _read(self, forms: Sequence[str], place: Place) -> list[Question]:
        if not forms:
            raise error(place, "there is no form to evaluate")
        with reading() as diagnostics:
            self._source.diagnostics = diagnostics  # the reader tells its source of forms that it cannot read
            given = [form for found in each(written_argument, forms) for form in found]
            return self.reader.questions(given, place)

    def _among(self, names: Sequence[str], trained: Mapping[str, Valued | None]) -> dict[str, Valued]:
        """The models of these names, but for those that could not be learned."""
        every = {**trained, self.untrained: self.grammar.untrained}
        return {name: model for name in names if (model := every.get(name))}

    def _unranked(self, name: str) -> GrammarError:
        return error(self.grammar.courses[name].place, f"no ranking fits the data of `{name}`", "`run` shows why")

    def _report(
        self, inquiry: Inquiry, models: Mapping[str, Valued], results: Results, numbers: Iterator[int]
    ) -> list[Table]:
        from grammarlang.analysis.multilevel import distributions
        from grammarlang.analysis.multilevel.outcomes import Judge
        from grammarlang.analysis.multilevel.tableaux import tableaux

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
                from grammarlang.api.multilevel.training import comparison

                fits = {row["model"]: row for part in results.parts if part.name == "fit" for row in part}
                return [comparison([grammar.courses[model.name] for model in chosen], fits)]
            case "ranking":
                from grammarlang.analysis.multilevel.rankings import ranking
                from grammarlang.learning.contests import Contests

                if not (observed := [datum for datum in rows if datum.frequency and datum.own != datum.production]):
                    raise error(
                        inquiry.place,
                        "these data have no outputs to argue from",
                        "give rows with an input and an output",
                    )
                contests = Contests.of(space, observed, range(len(grammar.system.constraints)), True, False)
                return ranking(space, contests, inquiry.data or "listed")
        from grammarlang.analysis.multilevel.typology import typology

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
    place = Place("the forms", 0, text, 0, len(text))
    if text[:1] and text[0] in '"“„[/|<⟨⟦«{':
        try:
            return written(parse(place, "chain"))
        except GrammarError:
            pass
    return [Written((text,), "", place, 0)]
