"""Ratings as numbers, and the items that they are averaged over."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.errors import Place
from grammarlang.formats.numbers import not_a_number, read_numbers
from grammarlang.phonology.data import Data, condition
from grammarlang.phonology.reports import Correlation

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", ".", "-", "–", "—", "?")
LARGEST_RATING = 1e15
NO_LABEL = "(none)"


@dataclass(frozen=True)
class Items:
    """The rated items of a condition or, if that is None, of all: a row of each, and its mean rating."""

    condition: str | None
    rows: Integers
    ratings: Floats
    trials: Integers


def read_ratings(report: Correlation, data: Data) -> Floats:
    """NaN where a row has none."""
    name = report.rating.name
    if name.casefold() == "frequency" and name.casefold() not in map(str.casefold, data.columns):
        return np.array(data.frequencies, np.float64)
    texts, numbers = data.columns[data.heading(report.rating)], {}
    for text, read in read_numbers(texts).items():
        number = math.nan if text.casefold() in MISSING else read
        if number is None or abs(number) > LARGEST_RATING:
            place = Place(*data.lines[texts.index(text)]) if data.lines else report.rating.place
            cause = f"`{text}` in the column `{name}` is not a rating"
            raise not_a_number(text, place, cause, "write a number, or leave it empty")
        numbers[text] = number
    return np.array([numbers[text] for text in texts], np.float64)


def item_numbers(report: Correlation, data: Data) -> Integers:
    """Which item each row is a trial of, counting from 0."""
    if report.per is None:
        return np.arange(len(data))
    numbers: dict[object, int] = {}
    keys = zip(data.forms, *(data.columns[data.heading(column)] for column in report.per), strict=True)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def rated_items(report: Correlation, data: Data) -> list[Items]:
    """All the items, and then those of each condition."""
    ratings, numbers = read_ratings(report, data), item_numbers(report, data)

    def items(name: str | None, rows: Sequence[int]) -> Items:
        rated = np.array(rows)[~np.isnan(ratings[rows])]
        _, first, which, trials = np.unique(numbers[rated], return_index=True, return_inverse=True, return_counts=True)
        # Rounded, so that equal means tie and a constant rating stays constant.
        means = [float(f"{mean:.12g}") for mean in np.bincount(which, ratings[rated]) / trials]
        return Items(name, rated[first], np.array(means), trials)

    groups = data.groups(report.by) if report.by else {}
    conditions = [items(condition(labels) or NO_LABEL, rows) for labels, rows in groups.items()]
    return [items(None, list(range(len(data)))), *conditions]
