"""Result tables as a reader wants them: split by what they are about, and without their empty columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from grammarlang.tables import Table

# For each table that the manual describes: its title, what to know in reading it, and the columns that split it.
ABOUT = {
    "expectations": ("Expectations", "", ""),
    "shapes": ("Word shapes", "A repeated letter is a repeated segment.", "data"),
    "frequencies": ("Segment frequencies", "A ratio of 1 is an even spread.", "data"),
    "cooccurrence": ("Co-occurrence", "The ratio pools a class, and the mean averages its pairs; chance is 1.", "data"),
    "fit": ("Fit", "", ""),
    "curves": ("Learning curves", "", "model"),
    "weights": ("Constraints", "", "model"),
    "ranking": ("Rankings", "", "data"),
    "tableau": ("Tableaux", "", ""),
    "typology": ("Typology", "A language is a choice of winners.", "theory"),
    "identification": ("Identification", "", "model"),
    "means": ("Scores by condition", "A higher penalty is worse.", "data"),
    "scores": ("Scores", "A higher penalty is worse.", "data model"),
    "correlation": ("Correlations", "A positive correlation is agreement.", "data with report"),
    "comparison": (
        "Model comparisons",
        "p is the share of resamples in which the model is no better.",
        "data with report",
    ),
    "items": ("Rated items", "", "data with report"),
    "trials": ("Trials", "", "data with report"),
    "metrics": ("Metrics", "Probabilities are natural logs; that of 0 is missing.", "data lexicon"),
    "shortfalls": ("Shortfalls", "These conditions had fewer rows than `take` asked for.", "data"),
    "lists": ("Presentation lists", "", "data"),
    "sample": ("Samples", "", "model"),
}
FINDINGS = ("pearson", "spearman", "kendall", "ratio", "difference")  # shown even if all are missing


@dataclass(frozen=True)
class View:
    """The first rows of `total`."""

    title: str
    headings: list[str]
    rows: list[list[Any]]
    total: int


def about(table: Table) -> tuple[str, str, list[str]]:
    title, advice, keys = ABOUT.get(table.name, (table.name.replace("_", " ").capitalize(), "", ""))
    return title, advice, [key for key in keys.split() if key in table.columns]


def views(table: Table, most: int) -> Iterator[View]:
    keys, parts = about(table)[2], dict[tuple[Any, ...], list[int]]()
    for row, key in enumerate(zip(*(table.columns[key] for key in keys), strict=True) if keys else [()] * len(table)):
        parts.setdefault(key, []).append(row)
    for key, rows in parts.items():
        headings = [
            heading
            for heading, cells in table.columns.items()
            if heading not in keys and (heading in FINDINGS or any(cells[row] is not None for row in rows))
        ]
        title = ", ".join(str(value) if n == 0 else f"{keys[n]} {value}" for n, value in enumerate(key))
        yield View(title, headings, [[table.columns[h][row] for h in headings] for row in rows[:most]], len(rows))


def condensed(table: Table) -> Table:
    """A growing grammar keeps its last size and its best; a typology has a row for each language."""
    if table.name == "typology":
        rows = []
        for (theory, language), own in table.groups("theory", "language").items():
            winners = Table.of("", own).groups("input").items()
            choices = {f"{given} ": " ~ ".join(row["winner"] for row in tied) for (given,), tied in winners}
            rows.append({"theory": theory, "language": language} | choices)
        return Table.of(table.name, rows)
    if table.name == "expectations":  # a report is passed around, and need not say where its author keeps files
        return Table.of(table.name, (row | {"place": PurePath(row["place"]).name} for row in table))
    if table.name == "correlation":
        keys, merit = ["report", "model", "condition"], "pearson"
    elif table.name == "fit" and "words" in table.columns:
        keys, merit = ["model"], "held_out"
    else:
        return table
    rows = []
    for sizes in table.groups(*keys).values():
        best = max((row for row in sizes if row[merit] is not None), key=lambda row: row[merit], default=None)
        peak = {"best_size": best["constraints"], f"best_{merit}": best[merit]} if best and len(sizes) > 1 else {}
        rows.append(sizes[-1] | peak)
    return Table.of(table.name, rows)
