"""How often two segments share a word, against how often chance would have it."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from grammarlang.analysis.onelevel.counts import cells, occurring
from grammarlang.engine.arrays import Floats
from grammarlang.phonology.data import Data
from grammarlang.phonology.patterns import Slot
from grammarlang.phonology.reports import Cooccurrence
from grammarlang.tables import Row, Table, count


def cooccurrence(report: Cooccurrence, data: Data, segments: int) -> Table:
    """O/E for each class, word length and pair of positions: pooled, and as the mean over pairs of segments."""
    counts = list(_counts(report, data, segments))
    rows, pooled, averaged = [], [], []
    for first, second in class_pairs(report):
        name = f"{first.text} … {second.text}" if report.between else first.text
        named = {"class": name} | ({"first": first.text, "second": second.text} if report.between else {})
        left, right = np.meshgrid(np.array([*first.symbols], int), np.array([*second.symbols], int))
        same = left == right
        kinds = {"different": ~same, "identical": same, "all": same | ~same}
        if report.between and (same.all() or not same.any()):
            kinds = {"all": kinds["all"]}
        chosen = {pairs: (left[mask], right[mask]) for pairs, mask in kinds.items()}
        for (where, observed, expected), (pairs, among) in product(counts, chosen.items()):
            o, e = observed[among], expected[among]
            total, possible = float(e.sum()), e > 0
            sums = {"pairs": pairs, "observed": count(o.sum()), "expected": total}
            rows.append({"data": data.name} | named | where | sums)
            pooled.append(_moments(o[possible], np.full(possible.sum(), total)))
            averaged.append(_moments(o[possible], e[possible] * possible.sum()))
    columns = dict(Table.of("", rows).columns)
    for headings, moments in ((("ratio", "low", "high"), pooled), (("mean", "mean_low", "mean_high"), averaged)):
        if moments:
            columns |= zip(headings, map(cells, _interval(np.array(moments), report.confidence)), strict=True)
    return Table("cooccurrence", columns)


def class_pairs(report: Cooccurrence) -> list[tuple[Slot, Slot]]:
    return list((product if report.between else zip)(report.classes, report.classes))


def position_pairs(report: Cooccurrence, length: int) -> list[tuple[int, int]]:
    """Counted from 0."""
    if report.lengths and length not in report.lengths:
        return []
    wanted = {at - 1 if at > 0 else length + at for at in report.positions}
    return list(combinations([at for at in range(length) if at in wanted or not wanted], 2))


def _counts(report: Cooccurrence, data: Data, segments: int) -> Iterator[tuple[Row, Floats, Floats]]:
    for matrix, frequencies in occurring(data):
        length, words = matrix.shape[1], frequencies.sum()
        for i, j in position_pairs(report, length):
            observed = np.zeros((segments, segments))
            np.add.at(observed, (matrix[:, i], matrix[:, j]), frequencies)
            expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / words
            yield {"length": length, "words": count(words), "positions": f"{i + 1}-{j + 1}"}, observed, expected


def _moments(counts: Floats, divisors: Floats) -> tuple[float, float, float]:
    """Σ count / divisor, its variance if the counts are Poisson, and the most that one more word could add."""
    if not len(counts):
        return np.nan, np.nan, np.nan
    return (counts / divisors).sum(), (counts / divisors**2).sum(), 1 / divisors.min()


def _interval(moments: Floats, confidence: float) -> tuple[Floats, Floats, Floats]:
    """Each sum with its gamma interval, which is the exact Poisson interval when all divisors are equal."""
    from scipy.special import gammaincinv

    def quantile(mean: Floats, variance: Floats, share: float) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.where(mean == 0, 0, gammaincinv(mean**2 / variance, share) * variance / mean)

    (sums, variances, steps), tail = moments.T, (1 - confidence) / 2
    return sums, quantile(sums, variances, tail), quantile(sums + steps, variances + steps**2, 1 - tail)
