"""Where candidates come from: made by `gen` outward from the forms that are given, or typed."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from grammarlang.compiler import tables
from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.links import Link
from grammarlang.compiler.machines import Shape, judging, sparse
from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.automaton import Automaton
from grammarlang.engine.composition import MOST_ARCS, Machine, TooLarge, compose
from grammarlang.engine.exact import Paths
from grammarlang.engine.lattices import NOTHING, Lattices, offsets
from grammarlang.engine.online import AMONG
from grammarlang.errors import GrammarError, Place, error
from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, WORD_EDGE, Form
from grammarlang.phonology.levels import Chain, agrees, given, only, plain, spell_chain, tag
from grammarlang.phonology.multilevel import Query, Selection, System
from grammarlang.phonology.patterns import Pattern

BATCH_ARCS = 400_000


class Space(ABC):
    """A query picks out candidates. One candidate's own forms make a query too."""

    def __init__(self, system: System) -> None:
        self.system = system

    def batches(self, queries: Sequence[Query], constraints: Sequence[int], exact: bool = False) -> Iterator[Lattices]:
        """A lattice for each query, with the marks of these constraints. If `exact`, no syllables are hidden."""
        done, size = 0, 64
        while done < len(queries):
            lattices = self._lattices(queries[done : done + size], exact).judged_by(constraints)
            yield lattices
            done += size
            size = max(1, min(16 * size, size * BATCH_ARCS // (1 + len(lattices.graphs.kinds))))

    def lattices(self, queries: Sequence[Query], constraints: Sequence[int], exact: bool = False) -> Lattices:
        return Lattices.joined(list(self.batches(queries, constraints, exact)))

    def contests(self, queries: Sequence[Query], constraints: Sequence[int]) -> Iterator[Lattices]:
        """Like `batches`, for candidates that are to be compared: none may grow for ever at no cost."""
        for lattices in self.batches(queries, constraints):
            self.refuse_free_edits(lattices)
            yield lattices

    def candidates(self, lattices: Lattices, found: Paths) -> list[Query]:
        labels, starts = lattices.labels[found.steps].tolist(), found.starts.tolist()
        return [self.candidate(labels[start:end]) for start, end in pairwise(starts)]

    def refuse_free_edits(self, lattices: Lattices) -> None:
        if len(kinds := _endless(lattices, np.diff(lattices.marks.indptr) == 0)):
            edit, place = self.fault(lattices, kinds)
            cause = f"{edit} violates no constraint, so it can be repeated without end"
            raise error(place, cause, "add a constraint against it, such as `Dep` or `Max`, or `at most 1`")

    def refuse_cheap_edits(self, lattices: Lattices, weights: Floats, names: Sequence[str]) -> None:
        """The same in HG, where a weight may be 0 or less."""
        for constraint in np.flatnonzero(lattices.on_cycles & (weights < 0)).tolist() if (weights < 0).any() else ():
            marked = lattices.marks[:, [constraint]].toarray()[:, 0] != 0
            kinds = lattices.graphs.kinds[lattices.looping]
            edit, place = self.fault(lattices, kinds[marked[kinds]])
            cause = f"`{names[constraint]}` rewards {edit}, which can be repeated without end"
            raise error(place, cause, "give it a weight above 0, or add `at most 1`")
        if (weights == 0).any() and len(kinds := _endless(lattices, lattices.marks @ weights == 0)):
            edit, place = self.fault(lattices, kinds)
            cause = f"with these weights, {edit} costs nothing, so it can be repeated without end"
            raise error(place, cause, "give a constraint against it a weight above 0, or add `at most 1`")

    def diverges(self, lattices: Lattices, model: str) -> GrammarError:
        edit, place = self.fault(lattices, lattices.graphs.kinds[lattices.looping])
        cause = f"under `{model}`, {edit} costs so little that the sum over all candidates is infinite"
        return error(place, cause, "weigh the constraints against it more heavily, or add `at most 2`")

    def idle(self) -> list[int]:
        """The constraints on correspondence, or on pairs of forms, that no candidate can violate."""
        return []

    def fault(self, lattices: Lattices, kinds: Sequence[int] | np.ndarray) -> tuple[str, Place]:
        """An edit that these arcs, which lie on cycles, stand for; and the line that offers it."""
        raise AssertionError("only edits make cycles")

    @abstractmethod
    def _lattices(self, queries: Sequence[Query], exact: bool) -> Lattices: ...

    @abstractmethod
    def candidate(self, labels: list[list[int]]) -> Query:
        """The candidate whose arcs have these labels."""

    @abstractmethod
    def input(self, candidate: Query) -> Query:
        """The candidates that share its top form."""

    @abstractmethod
    def answer(self, candidate: Query, query: Query) -> Query:
        """The candidates of a query that share this one's form at the far end."""

    @abstractmethod
    def agrees(self, candidate: Query, query: Query) -> bool: ...

    @abstractmethod
    def checks(self, query: Query) -> Iterator[tuple[int, Sequence[int], bool]]:
        """`agrees` as the online loop does it: see `Evidence`."""

    @abstractmethod
    def text(self, query: Query, beside: Query | None = None) -> str:
        """Of two forms, the one that `beside` gives is left out."""


class Typed(Space):
    def __init__(self, system: System) -> None:
        super().__init__(system)
        self._marks = sparse([candidate.marks for candidate in system.typed], len(system.constraints))
        self._labels = np.arange(len(system.typed), dtype=np.int32)[:, None]
        self._tableaux: dict[str | None, list[int]] = {}
        for number, candidate in enumerate(system.typed):
            self._tableaux.setdefault(candidate.input, []).append(number)

    def batches(self, queries: Sequence[Query], constraints: Sequence[int], exact: bool = False) -> Iterator[Lattices]:
        if queries:
            yield self._lattices(queries, exact).judged_by(constraints)

    def _lattices(self, queries: Sequence[Query], exact: bool) -> Lattices:
        return Lattices.parallel([_selection(query).candidates for query in queries], self._labels, self._marks)

    def candidate(self, labels: list[list[int]]) -> Query:
        return Selection((labels[0][0],), self.system.typed[labels[0][0]].output)

    def input(self, candidate: Query) -> Query:
        name = self.system.typed[_selection(candidate).candidates[0]].input
        return Selection(tuple(self._tableaux[name]), name or "")

    def answer(self, candidate: Query, query: Query) -> Query:
        text = _selection(candidate).text
        return Selection(tuple(n for n in _selection(query).candidates if self.system.typed[n].output == text), text)

    def agrees(self, candidate: Query, query: Query) -> bool:
        return _selection(candidate).candidates[0] in _selection(query).candidates

    def checks(self, query: Query) -> Iterator[tuple[int, Sequence[int], bool]]:
        yield AMONG, _selection(query).candidates, False

    def text(self, query: Query, beside: Query | None = None) -> str:
        return _selection(query).text


class Generated(Space):
    def __init__(self, system: System) -> None:
        super().__init__(system)
        self._levels, self._segments = system.levels, len(system.inventory.segments)
        self._shape = Shape(3 * len(system.levels) - 2, len(system.constraints))
        kinds = dict.fromkeys(morpheme.kind for gen in system.gens for morpheme in gen.morphemes)
        self.tags = {kind: tag(n) for n, kind in enumerate(kinds)} if any(c.within for c in system.constraints) else {}
        self.links = [Link(system, level, self._shape, self.tags) for level in range(len(system.gens))]
        self.symbols = range(MORPHEME_EDGE - len(self.tags), self._segments)
        self._structure = cache(self._structure_of)
        # The lowest symbol that a candidate's form shows: morpheme edges only where the morphemes are put together.
        self._visible = [MORPHEME_EDGE, *(MORPHEME_EDGE if gen.morphemes else SYLLABLE_EDGE for gen in system.gens)]

    def _lattices(self, queries: Sequence[Query], exact: bool) -> Lattices:
        alike: dict[tuple[int, ...], list[int]] = {}
        for number, query in enumerate(queries):
            alike.setdefault(tuple(given(_chain(query))), []).append(number)
        parts = [self._grow([_chain(queries[n]) for n in numbers], levels, exact) for levels, numbers in alike.items()]
        order = np.argsort([number for numbers in alike.values() for number in numbers])
        return parts[0] if len(parts) == 1 else Lattices.joined(parts).chosen(order)

    def _grow(self, chains: list[Chain], levels: tuple[int, ...], exact: bool) -> Lattices:
        """Down from the highest given level, and then up from it."""
        top = levels[0]
        lattices = Lattices.parallel([[0]] * len(chains), self._shape.blank(1), sparse([()], self._shape.constraints))
        for level in (*range(top, len(self._levels)), *reversed(range(top))):
            try:
                links = [] if level == top else self.links[level - (level > top)].machines(level < top)
                for machine in links[:1]:
                    lattices = compose(lattices, machine)
                if level in levels:
                    forms = [chain[level] or () for chain in chains]
                    lattices = compose(lattices, *self._given(forms, level, level == top, exact))
                for machine in (*links[1:], *self._structure(level)):
                    lattices = compose(lattices, machine)
            except TooLarge:
                place = self.system.gens[min(max(level - (level > top), 0), len(self.links) - 1)].place
                cause = f"the candidates of one form need a lattice of more than {MOST_ARCS:,} arcs"
                raise error(place, cause, "narrow the edits, or use fewer constraints with `…` or indices") from None
        return lattices

    def _given(self, forms: list[Form], level: int, writes: bool, exact: bool) -> tuple[Machine, np.ndarray]:
        """A machine with a start for each form, which writes that form or lets only it pass."""
        symbols = np.array([s for form in forms for s in (WORD_EDGE, *form, WORD_EDGE)], np.int64)
        first = offsets([len(form) + 2 for form in forms])
        sources = np.arange(1, len(symbols) + 1)
        targets = sources + 1
        targets[first[1:] - 1] = 0
        arcs = [np.column_stack([sources, symbols, targets])]
        hidden = [MORPHEME_EDGE, *self.tags.values(), *[SYLLABLE_EDGE] * (not exact)]
        for edge in hidden if level and self._levels[level].strings else ():
            open_to = np.repeat([edge not in form for form in forms], np.diff(first))
            open_to[first[:-1]] = False
            arcs.append(np.column_stack([sources[open_to], np.full(open_to.sum(), edge), sources[open_to]]))
        table = np.concatenate(arcs)
        distinct, kinds = np.unique(table[:, 1], return_inverse=True)
        labels = self._shape.blank(len(distinct) + 1)
        labels[1:, level] = distinct
        if writes:
            table[:, 1] = NOTHING
        marks = csr_array((len(labels), self._shape.constraints))
        return self._shape.machine(level, len(symbols) + 1, np.column_stack([table, kinds + 1]), labels, marks), first[
            :-1
        ] + 1

    def _structure_of(self, level: int) -> list[Machine]:
        automata = {
            number: self.automaton(c.body, c.within, c.place)
            for number, c in enumerate(self.system.constraints)
            if c.level == level and isinstance(c.body, Pattern)
        }
        return judging(self._shape, level, self.symbols, automata, [])

    def automaton(self, pattern: Pattern, within: str | None, place: Place) -> Automaton:
        """Its columns are `symbols`."""
        if within:
            return tables.within(pattern, self._segments, self.tags[within], self.symbols, place)
        return tables.lifted(compile_pattern(pattern, self._segments, place), [(symbol,) for symbol in self.symbols])

    def idle(self) -> list[int]:
        return [number for link in self.links for number in link.idle()]

    def fault(self, lattices: Lattices, kinds: Sequence[int] | np.ndarray) -> tuple[str, Place]:
        faults = [
            (min(link.offered[column].upper + link.offered[column].lower) < 0, link.fault(column))
            for link in self.links
            for column in np.unique(lattices.labels[kinds, link.edited]).tolist()
            if column != NOTHING and not (link.offered[column].upper and link.offered[column].lower)
        ]
        return (
            min(faults, key=lambda fault: fault[0])[1] if faults else ("adding a morpheme", self.system.gens[0].place)
        )

    def candidate(self, labels: list[list[int]]) -> Query:
        tapes = zip(zip(*labels, strict=True), self._visible, strict=False)
        return tuple([tuple([s for s in tape if s >= least and s != WORD_EDGE]) for tape, least in tapes])

    def input(self, candidate: Query) -> Query:
        return only(_chain(candidate), 0)

    def answer(self, candidate: Query, query: Query) -> Query:
        asked = _chain(query)
        level = len(asked) - 1 if asked[-1] is None else 0
        return tuple(_chain(candidate)[n] if n == level else form for n, form in enumerate(asked))

    def agrees(self, candidate: Query, query: Query) -> bool:
        return agrees(_chain(candidate), _chain(query))

    def checks(self, query: Query) -> Iterator[tuple[int, Sequence[int], bool]]:
        for level, form in enumerate(_chain(query)):
            if form is not None:
                yield level, plain(form, (SYLLABLE_EDGE,)), SYLLABLE_EDGE in form

    def text(self, query: Query, beside: Query | None = None) -> str:
        chain = _chain(query)
        if beside is not None and chain.count(None) == len(chain) - 2 == _chain(beside).count(None) - 1:
            chain = tuple([form if other is None else None for form, other in zip(chain, _chain(beside), strict=True)])
        return spell_chain(self._levels, chain)


def _endless(lattices: Lattices, free: np.ndarray) -> Integers:
    """The kinds of arc on the cycles that have only free kinds."""
    g = lattices.graphs
    if not len(arcs := np.flatnonzero(lattices.looping & free[g.kinds])):
        return arcs
    from scipy.sparse.csgraph import connected_components  # slow to import, and seldom needed

    sources, targets = (g.first_node[lattices.owners[arcs]] + ends[arcs] for ends in (g.sources, g.targets))
    graph = csr_array((np.ones(len(arcs)), (sources, targets)), (len(g.blocks),) * 2)
    _, components = connected_components(graph, connection="strong")
    return g.kinds[arcs[components[sources] == components[targets]]]


def space_of(system: System) -> Space:
    return Typed(system) if system.typed else Generated(system)


def _selection(query: Query) -> Selection:
    assert isinstance(query, Selection)
    return query


def _chain(query: Query) -> Chain:
    assert not isinstance(query, Selection)
    return query
