"""Counting segments and their sequences. Syllable edges are passed over."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grammarlang.engine.arrays import Floats, Integers, Words
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import SYLLABLE_EDGE


def by_length(words: Words) -> Iterator[tuple[Integers, Integers]]:
    """For each length, the rows that have it, and their segments as a matrix."""
    symbols = words.symbols[words.symbols != SYLLABLE_EDGE].astype(np.int64)
    starts = words.lengths.cumsum() - words.lengths
    for length in np.flatnonzero(np.bincount(words.lengths)).tolist():
        rows = np.flatnonzero(words.lengths == length)
        yield rows, symbols[starts[rows, None] + np.arange(length)]


def occurring(data: Data) -> Iterator[tuple[Integers, Floats]]:
    """For each length, the segments of the words that occur, and their frequencies."""
    frequencies = np.array(data.frequencies, np.float64)
    for rows, matrix in by_length(Words.pack(data.forms)):
        if (occurs := frequencies[rows] > 0).any():
            yield matrix[occurs], frequencies[rows][occurs]


def grams(matrix: Integers, order: int, base: int) -> Integers:
    """Each run of `order` symbols in each row, as one number."""
    runs = max(matrix.shape[1] - order + 1, 0)
    codes = np.zeros((len(matrix), runs), np.int64)
    for offset in range(order):
        codes = codes * base + matrix[:, offset : offset + runs]
    return codes


def edged_grams(matrix: Integers, order: int, segments: int) -> Integers:
    """The n-gram that ends at each segment and at the final edge. The edge counts as one more segment."""
    return grams(np.pad(matrix, ((0, 0), (order - 1, 1)), constant_values=segments), order, segments + 1)


def ngram_counts(data: Data, order: int, segments: int) -> Floats:
    """An array with an axis for each place in the n-gram."""
    counts = np.zeros((segments + 1) ** order)
    for matrix, frequencies in occurring(data):
        np.add.at(counts, edged_grams(matrix, order, segments), frequencies[:, None])
    return counts.reshape((segments + 1,) * order)


def positional_shares(lexicon: Data, order: int, segments: int, words: Words) -> Iterator[tuple[Integers, Floats]]:
    """For the words of each length, how many of the lexicon's n-grams at each position, from the left, are theirs."""
    counts = np.zeros((words.lengths.max(), segments**order))
    for matrix, frequencies in occurring(lexicon):
        codes = grams(matrix, order, segments)[:, : len(counts)]
        np.add.at(counts, (np.arange(codes.shape[1]), codes), frequencies[:, None])
    table = shares(counts)
    for rows, matrix in by_length(words):
        codes = grams(matrix, order, segments)
        yield rows, table[np.arange(codes.shape[1]), codes]


def shares(counts: Floats) -> Floats:
    """Each count over the total along the last axis, or 0 where there is nothing to share."""
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(totals > 0, totals, 1)


def log(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def cells(values: Floats) -> list[Any]:
    """For a table: what is infinite or undefined is missing."""
    return np.where(np.isfinite(values), values.astype(object), np.array(None)).tolist()
