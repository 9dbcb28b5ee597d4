"""The columns of an alignment between two strings: those that a link offers, and those of a listed pair."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, WORD_EDGE, Form, Inventory
from grammarlang.phonology.links import Gen


class Column(NamedTuple):
    """Two segments on both sides are a swap, and two over one a merger; edges may stand between the two."""

    upper: Form
    lower: Form

    @property
    def faithful(self) -> bool:
        return [s for s in self.upper if s >= 0] == [s for s in self.lower if s >= 0] and len(self.upper) < 2


EDGES = Column((WORD_EDGE,), (WORD_EDGE,))


def offered(gen: Gen, segments: int, tags: Sequence[int], under_edges: bool) -> list[Column]:
    """`under_edges` says whether the upper form may have edges inside it."""
    results = {x: [x, *sorted(y for source, y in gen.changes if source == x)] for x in range(segments) if gen.copies}
    inserted = range(segments) if gen.empty else sorted({y for run in gen.insertions for y in run.segments})
    columns = [EDGES, *(Column((x,), (y,)) for x in results for y in results[x]), *(Column((), (y,)) for y in inserted)]
    columns += [Column((x,), ()) for x in sorted({x for run in gen.deletions for x in run.segments})]
    columns += [Column((), (SYLLABLE_EDGE,))] * bool(gen.syllable)
    gaps = [Column((), ())]
    if gen.copies and under_edges:
        # Syllables pass down only while they are sure to stay whole.
        syllable = Column((SYLLABLE_EDGE,), () if gen.syllable or gen.resizes else (SYLLABLE_EDGE,))
        columns += [syllable, *(Column((edge,), (edge,)) for edge in (MORPHEME_EDGE, *tags))]
        gaps += [syllable, Column((MORPHEME_EDGE,), (MORPHEME_EDGE,))]
        gaps += [Column((MORPHEME_EDGE, tag), (MORPHEME_EDGE, tag)) for tag in tags]
    for above, below in gaps:
        for (x, y), inner in product(sorted(gen.swaps), [below, *[(*below, SYLLABLE_EDGE)] * bool(gen.syllable)]):
            columns += [Column((x, *above, y), (one, *inner, two)) for one in results[y] for two in results[x]]
        for x, y, fused in sorted(gen.merges):
            columns += [Column((x, *above, y), (*below, result)) for result in results[fused]]
    return list(dict.fromkeys(columns))


def align(upper: Form, lower: Form, inventory: Inventory, swaps: bool) -> list[Column]:
    """The alignment with the fewest edits, changes being cheaper the fewer features they touch."""
    if upper == lower:
        return [Column((symbol,), (symbol,)) for symbol in upper]
    features = list(inventory.features.values())

    def moves(i: int, j: int) -> Iterator[tuple[float, Column]]:
        x, y = upper[i : i + 1], lower[j : j + 1]
        if x and x == y:
            yield 0, Column(x, y)
        elif x and y and min(x + y) >= 0:
            yield 1 + sum(values[x[0]] != values[y[0]] for values in features) / (2 * len(features) + 1), Column(x, y)
            if swaps and len(pair := upper[i : i + 2]) == 2 and min(pair) >= 0 and pair[::-1] == lower[j : j + 2]:
                yield 1.5, Column(pair, pair[::-1])
        if x:
            yield x[0] >= 0, Column(x, ())
        if y:
            yield y[0] >= 0, Column((), y)

    best: dict[tuple[int, int], tuple[float, list[Column]]] = {(len(upper), len(lower)): (0, [])}
    for i in range(len(upper), -1, -1):
        for j in range(len(lower), -1, -1):
            for cost, column in moves(i, j):
                further, rest = best[i + len(column.upper), j + len(column.lower)]
                if (i, j) not in best or cost + further < best[i, j][0] - 1e-9:
                    best[i, j] = cost + further, [column, *rest]
    return best[0, 0][1]
