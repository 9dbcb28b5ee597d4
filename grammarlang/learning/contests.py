"""Data as lattices: for each row its own candidates, and the rivals that they must beat."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grammarlang.compiler.spaces import Space
from grammarlang.engine import exact
from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.lattices import Lattices
from grammarlang.engine.online import OF_PARSE, UNUSED
from grammarlang.errors import Diagnostics, counted, error
from grammarlang.phonology.multilevel import Datum, Query

MOST_PARSES = 10_000  # of a form whose input is hidden
MOST_LISTED = 10


@dataclass(frozen=True)
class Contests:
    """`table` has a row of lattices for each datum: its own, then its rivals in production and in comprehension."""

    data: Sequence[Datum]
    queries: Sequence[Query]
    lattices: Lattices
    table: Integers
    rivals_of_parses: dict[int, list[int]]  # for the lattices of data whose input is hidden

    @classmethod
    def of(
        cls, space: Space, data: Sequence[Datum], constraints: Sequence[int], production: bool, comprehension: bool
    ) -> "Contests":
        numbers: dict[Query, int] = {}

        def number(query: Query | None, wanted: bool = True) -> int:
            return numbers.setdefault(query, len(numbers)) if query is not None and wanted else UNUSED

        def row(datum: Datum) -> tuple[int, int, int]:
            own, forward = number(datum.own), number(datum.production, production)
            return own, OF_PARSE if datum.production is None else forward, number(datum.comprehension, comprehension)

        table = np.array([row(datum) for datum in data], np.int32)
        lattices, known = space.lattices(list(numbers), constraints), len(numbers)
        _refuse_impossible(space, data, np.flatnonzero(lattices.sizes[table[:, 0]] == 0))
        rivals = {}
        for hidden in np.flatnonzero(table[:, 1] == OF_PARSE).tolist():
            own = lattices.chosen([table[hidden, 0]])
            if exact.sizes(own)[0] > MOST_PARSES:
                cause = f"this row has no input, and more than {MOST_PARSES:,} candidates could give it one"
                raise error(data[hidden].place, cause, "write its input, or list the possible ones in a `lexicon`")
            parses = space.candidates(own, exact.paths(own, np.array([MOST_PARSES])))
            rivals[int(table[hidden, 0])] = [number(space.input(parse)) for parse in parses]
        lattices = Lattices.joined([lattices, *space.batches(list(numbers)[known:], constraints)])
        space.refuse_free_edits(lattices)
        return cls(data, list(numbers), lattices, table, rivals)

    @property
    def frequencies(self) -> Floats:
        return np.array([datum.frequency for datum in self.data])

    def pairs(self) -> list[tuple[int, int, int]]:
        """Each datum with its own lattice and a rival one, for learners that need every input to be given."""
        for row in np.flatnonzero(self.table[:, 1] == OF_PARSE).tolist():
            repair = "write its input, or use a learner that parses: `learner gla`"
            raise error(self.data[row].place, "this row does not say which input it belongs to", repair)
        return [
            (row, own, rival)
            for row, (own, *rivals) in enumerate(self.table.tolist())
            for rival in rivals
            if rival >= 0
        ]


def _refuse_impossible(space: Space, data: Sequence[Datum], rows: Integers) -> None:
    diagnostics = Diagnostics()
    for n, row in enumerate(rows[:MOST_LISTED].tolist(), 1):
        more = f", nor {counted(len(rows) - n, 'later row')}" if n == MOST_LISTED < len(rows) else ""
        repair = "add the edit or the pair that it needs to `gen`, or correct the row"
        diagnostics.error(data[row].place, f"`gen` cannot produce {space.text(data[row].own)}{more}", repair)
    diagnostics.stop_on_errors()
