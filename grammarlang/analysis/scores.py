"""How good a model finds a form."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from grammarlang.compiler.lattices import all_strings
from grammarlang.engine.arrays import Floats, Words
from grammarlang.learning.phonotactics.likelihood import log_normalizers
from grammarlang.phonology.constraints import Model
from grammarlang.phonology.data import Column, Data
from grammarlang.tables import Table, unused

OWN_COLUMNS = ("model", "data", "form", "penalty", "log_probability")


def score(model: Model, words: Words) -> tuple[Floats, Floats]:
    """Each word's penalty, Σ weight × violations, and its log probability: −∞ if it lies outside the pool."""
    lattice = all_strings(model.constraints, len(model.inventory.segments))
    weights = np.array(model.weights, np.float64)
    longest = max(words.lengths.max(), *(model.normalization.lengths or [0]))
    normalizers = log_normalizers(lattice.log_sums(weights, longest), model.normalization)
    penalties = lattice.penalties(words, weights)
    return penalties, -penalties - normalizers[words.lengths]


def scores(models: Sequence[Model], data: Data) -> Table:
    words = Words.pack(data.forms)
    penalties, logs = np.hstack([score(model, words) for model in models])
    own = (
        [model.name for model in models for _ in data.forms],
        [data.name] * len(penalties),
        models[0].inventory.spell(data.forms) * len(models),
        penalties.tolist(),
        [log if log > -np.inf else None for log in logs.tolist()],
    )
    columns: dict[str, Sequence[Any]] = dict(zip(OWN_COLUMNS, own, strict=True))
    for heading, cells in data.columns.items():
        columns[unused(heading, [*columns, "forms"])] = list(cells) * len(models)
    return Table("scores", columns)


def means(scores: Table, data: Data, by: Sequence[Column]) -> Table:
    """The mean scores of the rows that share their labels."""
    renamed = dict(zip(data.columns, list(scores.columns)[len(OWN_COLUMNS) :], strict=True))
    headings = ["model", "data", *(renamed[data.heading(column)] for column in by)]
    rows = []
    for labels, group in scores.groups(*headings).items():
        logs = [row["log_probability"] for row in group]
        rows.append(
            dict(zip(headings, labels, strict=True))
            | {
                "forms": len(group),
                "penalty": fmean(row["penalty"] for row in group),
                "log_probability": None if None in logs else fmean(logs),
            }
        )
    return Table.of("means", rows)
