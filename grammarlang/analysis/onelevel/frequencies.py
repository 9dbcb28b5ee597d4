"""The shapes of a lexicon's words, and how its segments are spread over their positions."""

from string import ascii_uppercase

import numpy as np

from grammarlang.analysis.onelevel.counts import occurring
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.reports import Frequencies
from grammarlang.tables import Row, Table, count


def shapes(report: Frequencies, data: Data, inventory: Inventory) -> Table:
    """Which segments of a word are the same: ABB, ABAB. A placeholder is never the same as anything."""
    found: dict[str, Row] = {}
    for matrix, frequencies in occurring(data):
        if report.lengths and matrix.shape[1] not in report.lengths:
            continue
        for form, frequency in zip(matrix.tolist(), frequencies.tolist(), strict=True):
            letters: dict[int, int] = {}
            keys = (~at if segment in report.placeholders else segment for at, segment in enumerate(form))
            shape = "".join(_letter(letters.setdefault(key, len(letters))) for key in keys) or "∅"
            if shape not in found:
                about = {"data": data.name, "shape": shape, "length": len(form), "words": 0, "share": 0}
                found[shape] = about | {"example": inventory.spell([form])[0]}
            found[shape]["words"] += frequency
    total = sum(row["words"] for row in found.values())
    rows = sorted(found.values(), key=lambda row: (-row["words"], row["shape"]))
    return Table.of("shapes", (row | {"words": count(row["words"]), "share": row["words"] / total} for row in rows))


def frequencies(report: Frequencies, data: Data, inventory: Inventory) -> Table:
    """Each segment's count at each position in the words of each length, with Colavin's three OES ratios."""
    rows, segments = [], len(inventory.segments)
    for matrix, weights in occurring(data):
        length, words = matrix.shape[1], float(weights.sum())
        if report.lengths and length not in report.lengths:
            continue
        counts = np.zeros((segments, length))
        np.add.at(counts, (matrix, np.arange(length)), weights[:, None])
        for segment, own in zip(inventory.segments, counts.tolist(), strict=True):
            rows += [
                {
                    "data": data.name,
                    "length": length,
                    "words": count(words),
                    "segment": segment,
                    "position": position,
                    "count": count(here),
                    "total": count(total := sum(own)),
                    "oes_word": total / (words * length / segments),
                    "oes_location": here / (words / segments),
                    "oes_relative": here / (total / length) if total else None,
                }
                for position, here in enumerate(own, 1)
            ]
    return Table.of("frequencies", rows)


def _letter(number: int) -> str:
    return ascii_uppercase[number % 26] + "′" * (number // 26)
