"""A link between two levels as machines: one that offers its pairs in either direction, and those that judge them."""

from collections.abc import Hashable, Iterator
from functools import cache, cached_property

import numpy as np

from grammarlang.compiler import tables
from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.columns import EDGES, align, offered
from grammarlang.compiler.correspondence import compile_correspondence
from grammarlang.compiler.edits import add_edits
from grammarlang.compiler.machines import Builder, Marks, Shape, judging, sparse
from grammarlang.compiler.pairs import PairMarks, holds
from grammarlang.engine.arrays import Words
from grammarlang.engine.automaton import Automaton
from grammarlang.engine.composition import Machine
from grammarlang.engine.lattices import NOTHING
from grammarlang.errors import Place
from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, WORD_EDGE, Form
from grammarlang.phonology.levels import plain
from grammarlang.phonology.links import AnyDifference, Correspondence, FormPair, FormSet
from grammarlang.phonology.multilevel import System
from grammarlang.phonology.patterns import Pattern, Slot, stretch


class Link:
    """Besides its levels' tapes it has two of columns: of every pair, and of those made segment by segment."""

    def __init__(self, system: System, level: int, shape: Shape, tags: dict[str, int]) -> None:
        self.system, self.level, self.shape, self.tags = system, level, shape, tags
        self.gen, self.segments = system.gens[level], len(system.inventory.segments)
        self.aligned, self.edited = len(system.levels) + 2 * level, len(system.levels) + 2 * level + 1
        self.constraints = {
            n: c for n, c in enumerate(system.constraints) if c.level == level and not isinstance(c.body, Pattern)
        }
        self.correspondences = {n: c.body for n, c in self.constraints.items() if isinstance(c.body, Correspondence)}
        self.streams = self.gen.copies or (self.gen.empty is not None and system.levels[level + 1].strings)
        self.offered = offered(self.gen, self.segments, list(tags.values()), True) if self.streams else [EDGES]
        self.columns = {column: number for number, column in enumerate(self.offered)}
        self.pair_marks = PairMarks(self.constraints, self.segments, self.gen.place)
        # Under a lexicon, forms carry edges and tags that a listed form does not spell out.
        under_lexicon = any(gen.morphemes for gen in system.gens[:level]) and system.levels[level].strings
        self.silent = [MORPHEME_EDGE, *tags.values()] if under_lexicon else []
        self.listed = list(self._listed())
        self.machines = cache(self._machines)

    def fault(self, column: int) -> tuple[str, Place]:
        """The edit that a column stands for, and the line that offers it."""
        upper, lower = self.offered[column]
        symbol, runs = (upper[0], self.gen.deletions) if upper else (lower[0], self.gen.insertions)
        segment = self.system.inventory.members(frozenset([symbol]))
        if place := next((run.place for run in runs if symbol in run.segments), None):
            return f"{'deleting' if upper else 'inserting'} `{segment}`", place
        return f"adding `{segment}` to a form under `∅`", self.gen.empty or self.gen.place

    def idle(self) -> list[int]:
        marking = {number for machine in self.judges for number in machine.marks.indices.tolist()}
        marking |= {number for _, _, marks, _ in self.listed for number, _ in marks}
        entries = (((morpheme.meaning,), form) for morpheme in self.gen.morphemes for form in morpheme.forms)
        marking |= {number for entry in entries for number, _ in self.pair_marks(*entry)}
        return [
            n for n, c in self.constraints.items() if isinstance(c.body, Correspondence | FormPair) and n not in marking
        ]

    def _machines(self, upward: bool) -> list[Machine]:
        known, other = (self.level + 1, self.level) if upward else (self.level, self.level + 1)
        builder = Builder(self.shape, known, [other, self.aligned, self.edited])
        if self.streams:
            # Nothing says where the edges of an open top level would go.
            columns = offered(self.gen, self.segments, [], False) if upward and not self.level else self.offered
            add_edits(builder, self.gen, columns, [self.columns[column] for column in columns], upward)
        if self.listed:
            self._add_listed(builder, upward)
        if self.gen.morphemes:
            self._add_lexicon(builder, upward)
        return [builder.machine(), *self.judges]

    def _listed(self) -> Iterator[tuple[Form, Form, Marks, tuple[int, ...]]]:
        """Each listed pair with its marks as a whole, and its columns if any constraint looks at those."""
        gen, names = self.gen, {c.name: n for n, c in self.constraints.items()}
        swaps = any(body.crossed for body in self.correspondences.values())
        pairs: list[tuple[Form, Form, Marks]] = [
            (u, lower, ()) for u, lower in self._pairs() if u not in gen.candidates
        ]
        for upper, rows in gen.candidates.items():
            pairs += [(upper, row.form, tuple((names[name], n) for name, n in row.marks.items())) for row in rows]
        for upper, lower, typed in pairs:
            columns = align(upper, lower, self.system.inventory, swaps) if self.correspondences or gen.edits else []
            if (
                gen.edits
                and upper not in gen.candidates
                and all(self.columns.get(c, -1) in range(len(self.offered)) for c in columns)
            ):
                continue  # the edits offer this very candidate
            numbers = tuple(self.columns.setdefault(column, len(self.columns)) for column in columns)
            yield upper, lower, typed + self.pair_marks(upper, lower), numbers

    def _pairs(self) -> list[tuple[Form, Form]]:
        pairs = [(upper, lower) for upper, lower in self.gen.pairs if upper or not (self.gen.empty and self.streams)]
        for pattern, place in self.gen.nevers if pairs else ():
            marks = compile_pattern(pattern, self.segments, place).violations(Words.pack([lower for _, lower in pairs]))
            pairs = [pair for pair, marked in zip(pairs, marks, strict=True) if not marked]
        return pairs

    def _add_listed(self, builder: Builder, upward: bool) -> None:
        """A tree that reads the known form, and from its nodes chains that write the columns and the other form."""
        nothing = NOTHING, NOTHING, NOTHING

        def reading(form: Form) -> Hashable:
            """The state after this much of the known form."""
            start = len(form)
            while start >= 0 and ("read", form[:start]) not in builder.states:
                start -= 1
            for n in range(start + 1, len(form) + 1):
                state = "read", form[:n]
                if n:
                    builder.arc(("read", form[: n - 1]), form[n - 1], state, nothing)
                else:
                    builder.arc(None, WORD_EDGE, state, (WORD_EDGE, self.columns[EDGES], NOTHING))
                for symbol in () if upward else self.silent:
                    builder.arc(state, symbol, state, nothing)
            return "read", form

        def writing(columns: tuple[int, ...], form: Form) -> Hashable:
            """The state from which these are still to be written."""
            first = columns, form
            while (state := (columns, form)) not in written:
                written.add(state)
                for symbol in self.silent if upward and not columns else ():
                    builder.arc(state, NOTHING, state, (symbol, NOTHING, NOTHING))
                if columns:
                    builder.arc(state, NOTHING, (columns[1:], form), (NOTHING, columns[0], NOTHING))
                elif form:
                    builder.arc(state, NOTHING, ((), form[1:]), (form[0], NOTHING, NOTHING))
                else:
                    builder.arc(state, WORD_EDGE, None, (WORD_EDGE, self.columns[EDGES], NOTHING))
                columns, form = columns[1:], form if columns else form[1:]
            return first

        written: set[Hashable] = set()
        for upper, lower, marks, columns in self.listed:
            upper = tuple(symbol for symbol in upper if symbol not in self.silent) if self.silent else upper
            known, other = (lower, upper) if upward else (upper, lower)
            builder.arc(reading(known), NOTHING, writing(columns, other), nothing, marks)

    def _add_lexicon(self, builder: Builder, upward: bool) -> None:
        """A speaker may join any morphemes; a listener tries only the shapes of word that the grammar knows."""
        gen = self.gen

        def arc(source: Hashable, above: int, below: int, target: Hashable, marks: Marks = ()) -> None:
            read, written = (below, above) if upward else (above, below)
            builder.arc(source, read, target, (written, NOTHING, NOTHING), marks)

        shapes = {shape[:n] for shape in gen.word_shapes for n in range(1, len(shape) + 1)} if upward else {("any",)}
        arc(None, WORD_EDGE, WORD_EDGE, ("before", ()))
        for shape in sorted(shapes):
            if shape in gen.word_shapes or not upward:
                arc(("after", shape), WORD_EDGE, WORD_EDGE, None)
            arc(("after", shape), NOTHING, MORPHEME_EDGE, ("before", shape if upward else ()))
            for morpheme in gen.morphemes:
                for form in morpheme.forms if morpheme.kind == shape[-1] or not upward else ():
                    symbols = (self.tags[morpheme.kind], *form) if self.tags else form
                    state: Hashable = shape, morpheme.meaning, form, 0
                    arc(
                        ("before", shape[:-1]),
                        morpheme.meaning,
                        NOTHING,
                        state,
                        self.pair_marks((morpheme.meaning,), form),
                    )
                    for n, symbol in enumerate(symbols, 1):
                        arc(state, NOTHING, symbol, state := (shape, morpheme.meaning, form, n))
                    arc(state, NOTHING, NOTHING, ("after", shape))

    @cached_property
    def judges(self) -> list[Machine]:
        columns, machines, counters = list(self.columns), [], {}
        for number, body in self.correspondences.items():
            c = self.constraints[number]
            arcs = compile_correspondence(body, columns, self.tags[c.within] if c.within else None, c.place)
            states = arcs[:, [0, 3]].max() + 1
            if len(np.unique(arcs[:, 0] * len(columns) + arcs[:, 1])) == len(arcs) == states * len(columns):
                counters[number] = tables.tabulate(arcs, len(columns))
                continue
            marks = sparse([(), *(((number, n),) for n in range(1, 4))], self.shape.constraints)
            machines.append(self.shape.machine(self.aligned, states, arcs[:, [0, 1, 3, 2]], self.shape.blank(4), marks))
        filters, wholes = (list(self._filters()), dict(self._wholes())) if self.streams else ([], {})
        if not self.listed:  # then the two tapes are alike, and one machine can serve
            return [*judging(self.shape, self.edited, range(len(columns)), wholes | counters, filters), *machines]
        machines += judging(self.shape, self.aligned, range(len(columns)), counters, [])
        return [*judging(self.shape, self.edited, range(len(self.offered)), wholes, filters), *machines]

    def _read(self, automaton: Automaton, upper: bool) -> Automaton:
        return tables.lifted(automaton, [column.upper if upper else column.lower for column in self.offered])

    def _filters(self) -> Iterator[Automaton]:
        gen = self.gen
        if gen.syllable:
            yield self._read(tables.unsyllabifiable(gen.syllable, self.segments, gen.place), upper=False)
        for pattern, place in gen.nevers:
            yield self._read(compile_pattern(pattern, self.segments, place), upper=False)
        copied = [upper for upper, lower in self._pairs() if upper == lower] if gen.copies and not gen.edits else []
        if (
            taken := [*gen.candidates, *copied]
            if self.system.levels[self.level].strings
            else [f for f in gen.candidates if not f]
        ):
            sees = [edge for edge in (SYLLABLE_EDGE, MORPHEME_EDGE) if edge not in self.silent]
            taken = [tuple(symbol for symbol in form if symbol not in self.silent) for form in taken]
            yield self._read(tables.one_of(taken, self.segments, sees), upper=True)

    def _wholes(self) -> Iterator[tuple[int, Automaton]]:
        """The constraints on whole forms, for the pairs that are made segment by segment."""
        for number, c in self.constraints.items():
            if isinstance(c.body, AnyDifference):
                # States: outside the word, alike so far, and different.
                kinds = np.array([0 if column == EDGES else 1 if column.faithful else 2 for column in self.offered])
                targets, marks = np.array([[1, 0, 0], [0, 1, 2], [0, 2, 2]], np.uint32), np.zeros((3, 3), np.uint8)
                marks[1, 2] = 1
                yield number, Automaton(targets[:, kinds], marks[:, kinds])
            elif isinstance(c.body, FormPair) and self._may_stream(c.body, c.place):
                upper = c.body.upper if self.gen.copies else FormSet(form=())
                above, below = self._recognizer(upper, c.place), self._recognizer(c.body.lower, c.place)
                yield number, tables.both(self._read(above, upper=True), self._read(below, upper=False))

    def _may_stream(self, pair: FormPair, place: Place) -> bool:
        upper, lower = pair.upper.form, pair.lower.form
        if not self.gen.copies:
            return holds(pair.upper, (), self.segments, place)
        if upper and lower is not None and not self.gen.edits:
            return plain(upper) == plain(lower) and (upper, lower) not in self.gen.pairs
        return upper not in self.gen.candidates

    def _recognizer(self, forms: FormSet, place: Place) -> Automaton:
        if forms.form is not None:
            return tables.one_of([forms.form], self.segments, [symbol for symbol in forms.form if symbol < 0])
        something = Pattern((Slot("[]", frozenset(range(self.segments))), stretch(self.segments)))
        return compile_pattern(tables.whole(forms.pattern or something), self.segments, place)
