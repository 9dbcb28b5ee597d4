"""How well models and metrics predict ratings. A positive correlation is agreement."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.stats import kendalltau, rankdata

from grammarlang.analysis.onelevel.counts import cells
from grammarlang.analysis.onelevel.metrics import measure
from grammarlang.analysis.onelevel.ratings import Items, item_numbers, rated_items, read_ratings
from grammarlang.analysis.onelevel.rivals import AnyModel
from grammarlang.analysis.onelevel.rows import with_labels
from grammarlang.analysis.onelevel.scores import score
from grammarlang.compiler.automata import compile_pattern
from grammarlang.engine.arrays import Floats, Integers, Words
from grammarlang.errors import counted
from grammarlang.phonology.constraints import Model
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.reports import Contender, Correlation
from grammarlang.tables import Row, Table

STATISTICS = ("pearson", "spearman", "kendall")
FEWEST_ITEMS = 3
BATCH = 1_000_000  # numbers held at once in a bootstrap


@dataclass(frozen=True)
class Predictor:
    """A model's penalties or a metric's values: a row for each of its sizes, and a column for each distinct form."""

    name: str
    sizes: Sequence[int | None]
    values: Floats
    is_metric: bool = False

    def goodness(self, values: Floats, temperature: float | None) -> tuple[Floats, Floats]:
        """For ranking, and for Pearson's correlation."""
        good = values if self.is_metric else -values.round(9)  # rounding keeps ties
        if self.is_metric or not temperature:
            return good, good
        best = np.nan_to_num(good.max(axis=-1, keepdims=True, initial=-np.inf), neginf=0)
        return good, np.exp((good - best) / temperature)


def correlation(
    report: Correlation, number: int, models: Sequence[AnyModel], sets: Mapping[str, Data], inventory: Inventory
) -> list[Table]:
    """`number` tells this report's rows from those of others on the same ratings."""
    data = sets[report.data]
    distinct = {form: at for at, form in enumerate(dict.fromkeys(data.forms))}
    forms, form_of = list(distinct), np.array([distinct[form] for form in data.forms])
    predictors = [_penalties(model, Words.pack(forms)) for model in models]
    for name in report.metrics:
        values = measure(name, forms, sets[report.lexicon], len(inventory.segments))
        predictors.append(Predictor(name, [None], values[None], is_metric=True))
    rated, spelt = rated_items(report, data), inventory.spell(data.forms)
    about = {"report": number, "data": data.name, "with": report.rating.name}
    rows, points = list[Row](), list[Row]()
    for predictor in predictors:
        named, values = {"model": predictor.name} | about, predictor.values[:, form_of]
        rows += (named | row for items in rated for row in _by_size(report, predictor, values[:, items.rows], items))
        points += (named | row for items in rated[1:] or rated for row in _points(predictor, values[-1], items, spelt))
    compared = _comparisons(report, predictors, form_of[rated[0].rows], rated[0].ratings)
    predictions = {p.name if p.is_metric else f"penalty_{p.name}": cells(p.values[-1, form_of]) for p in predictors}
    return [
        Table.of("correlation", rows),
        Table.of("bootstrap", (about | row for row in compared)),
        Table.of("items", points),
        _trials(report, data, about, spelt, predictions),
    ]


def _points(predictor: Predictor, values: Floats, items: Items, spelt: Sequence[str]) -> Iterator[Row]:
    heading = "metric" if predictor.is_metric else "penalty"
    columns = items.rows, items.trials.tolist(), items.ratings.tolist(), cells(values[items.rows])
    for row, trials, rating, value in zip(*columns, strict=True):
        yield {"condition": items.condition, "form": spelt[row], "trials": trials, "rating": rating, heading: value}


def _trials(report: Correlation, data: Data, about: Row, spelt: list[str], predictions: Row) -> Table:
    """The data's own rows with every prediction beside them, as a mixed model needs them."""
    own: Row = {heading: [cell] * len(data) for heading, cell in about.items()}
    own |= {
        "item": (item_numbers(report, data) + 1).tolist(),
        "form": spelt,
        "rating": cells(read_ratings(report, data)),
    }
    labels = {h: texts for h, texts in data.columns.items() if h.casefold() != report.rating.name.casefold()}
    return with_labels("trials", own | predictions, replace(data, columns=labels))


def _penalties(model: AnyModel, words: Words) -> Predictor:
    if not isinstance(model, Model) or not model.stages:
        size = len(model.constraints) if isinstance(model, Model) else None
        return Predictor(model.name, [size], score(model, words)[0][None])
    segments, size = len(model.inventory.segments), len(model.constraints)
    marks = [compile_pattern(c.pattern, segments, c.place).violations(words) for c in model.constraints]
    weights = np.array([[*stage, *[0.0] * (size - len(stage))] for stage in model.stages])
    return Predictor(model.name, list(map(len, model.stages)), weights @ np.reshape(marks, (size, len(words.lengths))))


def _by_size(report: Correlation, predictor: Predictor, values: Floats, items: Items) -> Iterator[Row]:
    shown = slice(0 if report.every_size else -1, None)
    ranked, linear = predictor.goodness(values[shown], report.temperature)
    figures = statistics(ranked, linear, -items.ratings if report.low_is_better else items.ratings)
    for size, own, finite, found in zip(
        predictor.sizes[shown], ranked, np.isfinite(linear), cells(figures), strict=True
    ):
        if len(own) < FEWEST_ITEMS:
            note = f"fewer than {FEWEST_ITEMS} rated items"
        elif (items.ratings == items.ratings[0]).all():
            note = "the ratings are all the same"
        elif (own == own[0]).all():
            note = "the predictions are all the same"
        else:
            note = "" if finite.all() else f"Pearson leaves out {counted((~finite).sum(), 'item')} with a score of 0"
        head = {"condition": items.condition, "constraints": size, "items": len(own)}
        yield head | dict(zip(STATISTICS, found, strict=True)) | {"note": note or None}


def statistics(ranked: Floats, linear: Floats, ratings: Floats) -> Floats:
    """Pearson's r, Spearman's ρ and Kendall's τ-b for each row of predictions; NaN where there is none."""
    figures, ratings = np.full((len(ranked), len(STATISTICS)), np.nan), np.broadcast_to(ratings, ranked.shape)
    if ranked.shape[1] >= FEWEST_ITEMS:
        figures[:, 0] = _pearson(linear, ratings)
        figures[:, 1] = _pearson(rankdata(ranked, axis=1), rankdata(ratings, axis=1))
        for row in np.flatnonzero(np.isfinite(figures[:, 1])):
            figures[row, 2] = kendalltau(ranked[row], ratings[row], method="asymptotic").statistic
    return figures


def _pearson(first: Floats, second: Floats) -> Floats:
    """Row by row, over the places where `first` is finite."""
    used = np.isfinite(first)
    items = used.sum(axis=1, keepdims=True)

    def deviations(values: Floats) -> Floats:
        # Measuring from the least value makes those of a constant exactly 0.
        values = np.where(used, values - values.min(axis=1, keepdims=True, where=used, initial=np.inf), 0)
        return (values - values.sum(axis=1, keepdims=True) / items) * used

    with np.errstate(invalid="ignore", divide="ignore"):
        x, y = deviations(first), deviations(second)
        r = (x * y).sum(axis=1) / np.sqrt((x * x).sum(axis=1) * (y * y).sum(axis=1))
    return np.where(items[:, 0] >= FEWEST_ITEMS, r.clip(-1, 1), np.nan)


def _comparisons(
    report: Correlation, predictors: Sequence[Predictor], forms: Integers, ratings: Floats
) -> Iterator[Row]:
    """Colavin's bootstrap: resample the items, and see how often one model's correlation beats the other's."""
    named, items = {predictor.name: predictor for predictor in predictors}, len(ratings)
    ratings, batch = -ratings if report.low_is_better else ratings, max(BATCH // max(items, 1), 1)

    def resampled(contender: Contender) -> Floats:
        """The first row is for the items as they are. Every contender meets the same resamples."""
        predictor, random = named[contender.name], np.random.default_rng(report.seed)
        stage = predictor.sizes.index(contender.size) if contender.size in predictor.sizes else -1
        ranked, linear = predictor.goodness(predictor.values[stage, forms], report.temperature)
        figures = [statistics(ranked[None], linear[None], ratings)]
        for first in range(0, report.resamples, batch):
            drawn = random.integers(max(items, 1), size=(min(batch, report.resamples - first), items))
            figures.append(statistics(ranked[drawn], linear[drawn], ratings[drawn]))
        return np.vstack(figures)

    figures = {contender: resampled(contender) for contender in report.compare if contender.name in named}
    for one, other in combinations(figures, 2):
        for statistic, (actual, *gaps) in zip(STATISTICS, (figures[one] - figures[other]).T.round(12), strict=True):
            known = np.array(gaps)[np.isfinite(gaps)]
            found = [actual, *np.quantile(known, [0.025, 0.975]), (known <= 0).mean()] if len(known) else [np.nan] * 4
            head = {"model": str(one), "rival": str(other), "statistic": statistic, "resamples": len(known)}
            yield head | dict(zip(("difference", "low", "high", "p"), cells(np.array(found)), strict=True))
