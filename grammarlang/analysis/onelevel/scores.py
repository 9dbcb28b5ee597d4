"""How good a model finds a form."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from grammarlang.analysis.onelevel.counts import cells
from grammarlang.analysis.onelevel.rivals import AnyModel, RivalModel
from grammarlang.analysis.onelevel.rows import with_labels
from grammarlang.compiler.lattices import all_strings
from grammarlang.engine.arrays import Floats, Words
from grammarlang.learning.phonotactics.likelihood import log_normalizers
from grammarlang.phonology.data import Column, Data
from grammarlang.tables import Row, Table

OWN_COLUMNS = ("model", "data", "form", "penalty", "log_probability")


def score(model: AnyModel, words: Words) -> tuple[Floats, Floats]:
    """Each word's penalty and log probability: −∞ if it is impossible, and NaN if the model gives none."""
    longest = max([words.lengths.max(), *(model.normalization.lengths or ())])
    if isinstance(model, RivalModel):
        penalties = model.penalties(words) + 0.0  # never −0
        log_sums = model.chain.log_sums(longest) if model.chain else np.full(longest + 1, np.nan)
    else:
        lattice = all_strings(model.constraints, len(model.inventory.segments))
        weights = np.array(model.weights, np.float64)
        penalties, log_sums = lattice.penalties(words, weights), lattice.log_sums(weights, longest)
    with np.errstate(invalid="ignore"):
        return penalties, -penalties - log_normalizers(log_sums, model.normalization)[words.lengths]


def scores(models: Sequence[AnyModel], data: Data) -> Table:
    words = Words.pack(data.forms)
    penalties, logs = np.hstack([score(model, words) for model in models])
    own = (
        [model.name for model in models for _ in data.forms],
        [data.name] * len(penalties),
        models[0].inventory.spell(data.forms) * len(models),
        cells(penalties),
        cells(logs),
    )
    return with_labels("scores", dict(zip(OWN_COLUMNS, own, strict=True)), data, ["forms"])


def means(scores: Table, data: Data, by: Sequence[Column]) -> Table:
    """The mean scores of the rows that share their labels."""
    renamed = dict(zip(data.columns, list(scores.columns)[len(OWN_COLUMNS) :], strict=True))
    headings = list(dict.fromkeys(["model", "data", *(renamed[data.heading(column)] for column in by)]))
    return Table.of(
        "means",
        (
            dict(zip(headings, labels, strict=True))
            | {
                "forms": len(group),
                "penalty": _mean(group, "penalty"),
                "log_probability": _mean(group, "log_probability"),
            }
            for labels, group in scores.groups(*headings).items()
        ),
    )


def _mean(rows: list[Row], heading: str) -> float | None:
    values = [row[heading] for row in rows]
    return None if None in values else fmean(values)
