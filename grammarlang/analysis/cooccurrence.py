"""How often two members of a class share a word, against how often chance would have it."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from grammarlang.engine.arrays import Words
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import SYLLABLE_EDGE
from grammarlang.phonology.patterns import Slot
from grammarlang.tables import Row, Table, count


def cooccurrence(data: Data, classes: Sequence[Slot], segments: int) -> Table:
    """O/E for each class, word length and pair of positions, pooled over the class."""
    order = {slot.text: position for position, slot in enumerate(classes)}
    return Table.of("cooccurrence", sorted(_rows(data, classes, segments), key=lambda row: order[row["class"]]))


def _rows(data: Data, classes: Sequence[Slot], segments: int) -> Iterator[Row]:
    words, frequencies = Words.pack(data.forms), np.array(data.frequencies)
    symbols = words.symbols[words.symbols != SYLLABLE_EDGE]
    starts = words.lengths.cumsum() - words.lengths
    for length in np.unique(words.lengths[frequencies > 0]).tolist():
        at, counts = starts[words.lengths == length], frequencies[words.lengths == length]
        for i, j in combinations(range(length), 2):
            cells = symbols[at + i] * segments + symbols[at + j]
            observed = np.bincount(cells, counts, segments**2).reshape(segments, segments)
            expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / counts.sum()
            for slot in classes:
                members = np.ix_(list(slot.symbols), list(slot.symbols))
                same = np.eye(len(slot.symbols), dtype=bool)
                for pairs, chosen in (("different", ~same), ("identical", same), ("all", same | ~same)):
                    o, e = float(observed[members][chosen].sum()), float(expected[members][chosen].sum())
                    yield {
                        "data": data.name,
                        "class": slot.text,
                        "length": length,
                        "words": count(counts.sum()),
                        "positions": f"{i + 1}-{j + 1}",
                        "pairs": pairs,
                        "observed": count(o),
                        "expected": e,
                        "ratio": o / e if e else None,
                    }
