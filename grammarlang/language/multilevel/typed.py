"""Declarations of typed tableaux, and the rows of data that pick out their candidates."""

import re
from bisect import bisect
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

from grammarlang.errors import Place, counted, each, error, suggest
from grammarlang.formats import praat
from grammarlang.formats.otsoft import read_otsoft
from grammarlang.formats.tableaux import Tableaux, TypedConstraint, TypedRow
from grammarlang.language.rows import Reader, Row, Written, marks_of, written
from grammarlang.language.settings import reference
from grammarlang.language.source import Source
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.links import Criterion, Typed
from grammarlang.phonology.multilevel import Datum, Query, Question, Selection, TypedCandidate

# The names by which typed constraints are taken for faithfulness, unless a training lists them.
FAITHFUL = re.compile(r"(max|dep|id|ident|faith|f:|lin|linearity|unif|uniformity|integ|contig|anchor)(?![a-z])", re.I)


class TypedReader(Reader):
    """All the tableaux of a grammar. Constraints with one name are one constraint."""

    columns = ("input", "output")

    def __init__(self, source: Source) -> None:
        self.constraints: dict[str, Criterion] = {}
        self.candidates: list[TypedCandidate] = []
        self.tableaux: dict[str | None, Selection] = {}
        self.sets: dict[str, list[Datum]] = {}
        self.fixed: list[tuple[int, int]] = []
        self.theory: str | None = None
        self.leak = 0.0
        self._outputs: dict[str, list[int]] = {}
        for name, block in source.named("tableaux").items():
            with source.diagnostics.recover():
                self.sets[name] = self._add(_read(block, source), block.head.place)
                continue
            source.file_missing = True
        self.layered = None in self.tableaux
        self._text = "\n".join(candidate.output for candidate in self.candidates)
        self._ends = list(accumulate(len(candidate.output) + 1 for candidate in self.candidates))
        self._containing = cache(self._containing_of)
        # Shared, since thousands of tableaux may each have a candidate called `yes`.
        self._spelt = cache(lambda output: Selection(tuple(self._outputs[output]), output))
        for data in self.sets.values():
            data[:] = [replace(d, comprehension=self._homophones(d.own)) if d.frequency else d for d in data]

    def _add(self, typed: Tableaux, place: Place) -> list[Datum]:
        if self.tableaux and None in (*self.tableaux, typed.tableaux[0][0]):
            raise error(place, "a flat list of candidates cannot stand beside other tableaux")
        names = [constraint.name for constraint in typed.constraints]
        for n, c in enumerate(typed.constraints):
            if c.name in names[:n]:
                raise error(c.place, f"two constraints are called `{c.name}`", "rename one")
            faithful = bool(FAITHFUL.match(c.name))
            self.constraints.setdefault(
                c.name,
                Criterion(c.name, Typed(), 0, c.place, c.value, c.plasticity, faithfulness=faithful, alias=c.alias),
            )
        number_of = {name: number for number, name in enumerate(self.constraints)}
        numbers = [number_of[name] for name in names]
        self.fixed += [(numbers[higher], numbers[lower]) for higher, lower in typed.fixed]
        self.theory, self.leak = self.theory or typed.theory, self.leak or typed.leak
        data: list[Datum] = []
        for name, rows in typed.tableaux:
            marks = [tuple(sorted((c, n) for c, n in zip(numbers, row.marks, strict=True) if n)) for row in rows]
            tableau = self._tableau(name, [(row.output, own) for row, own in zip(rows, marks, strict=True)])
            observed: dict[tuple[int, ...], Datum] = {}
            for number, row in zip(tableau.candidates, rows, strict=True):
                if row.frequency:
                    own = self._among(tableau, row.output) if typed.overt else (number,)
                    observed.setdefault(own, Datum(Selection(own, row.output), tableau, None, row.frequency, row.place))
            data += observed.values() or [Datum(tableau, tableau, None, 0, rows[0].place)]
        return data

    def _tableau(self, name: str | None, rows: list[tuple[str, tuple[tuple[int, float], ...]]]) -> Selection:
        """An input that comes again with other candidates gets a number after its name."""
        unique, again = name, 1
        while known := self.tableaux.get(unique):
            if [(self.candidates[n].output, self.candidates[n].marks) for n in known.candidates] == rows:
                return known
            unique = f"{name} ({(again := again + 1)})"
        first = len(self.candidates)
        for output, marks in rows:
            self._outputs.setdefault(output, []).append(len(self.candidates))
            self.candidates.append(TypedCandidate(unique, output, marks))
        return self.tableaux.setdefault(unique, Selection(tuple(range(first, len(self.candidates))), unique or ""))

    def data(self, rows: Sequence[Row]) -> list[Datum]:
        return each(self._datum, rows)

    def questions(self, forms: Sequence[Written], place: Place) -> list[Question]:
        if self.layered or not self._input(forms[0]):
            return [Question(self.datum(forms, place))]
        rows: list[list[Written]] = []
        for form in forms:
            if not rows or (self._input(form) and not self._exactly(self._tableau_of(rows[-1][0]), form)):
                rows.append([])
            rows[-1].append(form)
        return [
            Question(self.datum(row, place))
            if len(row) < 3
            else Question(self.datum(row[:1], place), tuple(self.query([row[0], form], place) for form in row[1:]))
            for row in rows
        ]

    def mapping(self, start: Sequence[Written], end: Sequence[Written], place: Place) -> tuple[Query, Query]:
        return self.query(start, place), self.query([*start, *end], place)

    def _datum(self, row: Row) -> Datum:
        first, *rest = row.forms
        if len(rest) > 1:
            raise error(rest[1].place, "a row of typed tableaux has at most two forms")
        if self.layered:
            upper = self._partial(first)
            if not rest:
                return Datum(upper, self.tableaux[None], None, row.frequency, row.place)
            lower = self._partial(rest[0])
            if not (own := tuple(sorted({*upper.candidates} & {*lower.candidates}))):
                raise error(row.place, f"no candidate holds both `{upper.text}` and `{lower.text}`")
            return Datum(Selection(own, f"{upper.text} {lower.text}".strip()), upper, lower, row.frequency, row.place)
        if not rest and (first.level == 1 or not self._input(first)):
            heard = self._partial(first)
            inputs = {self.candidates[n].input for n in heard.candidates}
            return Datum(
                heard, self.tableaux[inputs.pop()] if len(inputs) == 1 else None, None, row.frequency, row.place
            )
        tableau = self._tableau_of(first)
        if not rest:
            return Datum(tableau, tableau, None, row.frequency, row.place)
        output = _spellings(rest[0])[0]
        # An overt form in its brackets may be part of a fuller candidate.
        partial = self._containing(output) if len(output) > 2 and not (output[0] + output[-1]).isalnum() else ()
        own = self._exactly(tableau, rest[0]) or tuple(n for n in partial if self.candidates[n].input == tableau.text)
        if not own:
            outputs = [self.candidates[n].output for n in tableau.candidates]
            raise error(rest[0].place, f"`{tableau.text}` has no candidate `{output}`", suggest(output, outputs))
        chosen = Selection(own, output)
        return Datum(chosen, tableau, self._homophones(chosen), row.frequency, row.place)

    def _input(self, form: Written) -> Selection | None:
        return next((self.tableaux[text] for text in _spellings(form) if text in self.tableaux), None)

    def _tableau_of(self, form: Written) -> Selection:
        if tableau := self._input(form):
            return tableau
        text = _spellings(form)[0]
        raise error(form.place, f"there is no tableau for `{text}`", suggest(text, filter(None, self.tableaux)))

    def _among(self, tableau: Selection, output: str) -> tuple[int, ...]:
        alike = self._outputs.get(output, [])
        return tuple(alike[bisect(alike, tableau.candidates[0] - 1) : bisect(alike, tableau.candidates[-1])])

    def _exactly(self, tableau: Selection, form: Written) -> tuple[int, ...]:
        return next(filter(None, (self._among(tableau, text) for text in _spellings(form))), ())

    def _homophones(self, own: Query) -> Selection:
        assert isinstance(own, Selection)
        if all(self.candidates[n].output == own.text for n in own.candidates):
            return self._spelt(own.text)
        return Selection(tuple(sorted({*own.candidates, *self._outputs.get(own.text, ())})), own.text)

    def _partial(self, form: Written) -> Selection:
        for text in _spellings(form):
            if found := self._containing(text):
                return Selection(found, text)
        text = _spellings(form)[0]
        raise error(
            form.place,
            f"no input is `{text}`, and no candidate holds it",
            suggest(text, filter(None, self.tableaux), ""),
        )

    def _containing_of(self, text: str) -> tuple[int, ...]:
        found, at = [], self._text.find(text)
        while at >= 0:
            found.append(bisect(self._ends, at))
            at = self._text.find(text, self._ends[found[-1]])
        return tuple(found)


def _spellings(form: Written) -> list[str]:
    """Brackets may be part of a typed form, or only stand round it."""
    text = " ".join(form.text.split())
    return [text] if form.brackets in ("", '""') else [text.join(form.brackets), text]


def _read(block: Block, source: Source) -> Tableaux:
    file = block.head.first("file")
    if not file:
        return _inline(block)
    if block.lines:
        raise error(block.lines[0].place, f"these tableaux come `{file.written}`, and take no rows here")
    values = praat.praat_values(path := source.path(file[0]), file[0].place)
    return praat.read_grammar(values) if values else read_otsoft(path, file[0].place)


def _inline(block: Block) -> Tableaux:
    rows = [line for line in block.lines if line.kind == "row"]
    if not rows:
        raise error(block.head.place, "these tableaux have no rows", 'indent them, or add `from "tableaux.txt"`')
    named = [name for line in block.lines if line.kind == "constraints" for name in line[0].children]
    used = [mark[0] for row in rows for mark in row.all("mark")]
    places = {reference(name).name: name.place for name in named or used}
    for name in used:
        if reference(name).name not in places:
            raise error(
                name.place,
                f"`constraints` does not list `{reference(name).name}`",
                suggest(reference(name).name, places),
            )
    if not places:
        raise error(block.head.place, "these tableaux have no constraints", "give marks: `Max=1`")
    tableaux: dict[str | None, list[TypedRow]] = {}
    for row in rows:
        *given, output = (_spellings(form)[0] for form in written(row))
        if len(given) > 1 or len(given) != len(written(rows[0])) - 1:
            raise error(row.place, "every row has an input and a candidate, or every row only a candidate")
        frequency = number.number("a frequency", 0) if (number := row.first("NUMBER")) else 0
        typed = TypedRow(output, _marks(row, places), row.place, frequency)
        tableaux.setdefault(given[0] if given else None, []).append(typed)
    return Tableaux([TypedConstraint(*named) for named in places.items()], list(tableaux.items()))


def _marks(row: Node, names: Collection[str]) -> tuple[float, ...]:
    if counts := row.first("COUNTS"):
        if len(marks := tuple(map(float, counts.text[1:].split()))) != len(names):
            raise error(counts.place, f"there are {len(marks)} numbers here, for {counted(len(names), 'constraint')}")
        return marks
    named = marks_of(row)
    return tuple(named.get(name, 0) for name in names)
