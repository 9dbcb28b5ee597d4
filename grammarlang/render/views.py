"""Result tables as a reader wants them: split by what they are about, and without their empty columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

from grammarlang.errors import counted
from grammarlang.tables import Row, Table, merge

# For each table that the manual describes: its title, what to know in reading it, and the columns that split it.
ABOUT = {
    "expectations": ("Expectations", "", ""),
    "shapes": ("Word shapes", "A repeated letter is a repeated segment.", "data"),
    "frequencies": ("Segment frequencies", "A ratio of 1 is an even spread.", "data"),
    "cooccurrence": ("Co-occurrence", "The ratio pools a class, and the mean averages its pairs; chance is 1.", "data"),
    "fit": ("Fit", "", ""),
    "curves": ("Learning curves", "", "model"),
    "weights": ("Constraints", "", "model"),
    "choices": ("Chosen settings", "What the learner chose where the grammar left it open.", "model"),
    "comparison": ("Likelihood-ratio tests", "There is a test only if one model has all the other's constraints.", ""),
    "strata": ("Strata", "One ranking that fits the data; stratum 1 is the highest.", "data"),
    "ranking": ("Rankings", "", "data"),
    "alternatives": ("Alternative rankings", "At least one of the higher constraints dominates the lower.", "data"),
    "conflict": ("Conflicting rows", "No ranking fits all of these rows.", "data"),
    "tableau": ("Tableaux", "", ""),
    "distribution": ("Output distributions", "The shares in the data, beside the model's probabilities.", "model"),
    "typology": ("Typology", "A language is a choice of winners.", "theory"),
    "identification": ("Identification", "", "model"),
    "means": ("Scores by condition", "A higher penalty is worse.", "data"),
    "scores": ("Scores", "A higher penalty is worse.", "data model"),
    "correlation": ("Correlations", "A positive correlation is agreement.", "data with report"),
    "bootstrap": (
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
    """The first rows of `total`; in a sweep, the first of each point."""

    title: str
    headings: list[str]
    rows: list[list[Any]]
    total: int
    swept: bool = False

    @property
    def extent(self) -> str:
        if len(self.rows) == self.total:
            return counted(self.total, "row")
        some = f"{len(self.rows):,} of {self.total:,} rows"
        return f"{some}, the first of each setting" if self.swept else f"the first {some}"

    @cached_property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(cell, str) for cell in cells) for cells in zip(*self.rows, strict=True)]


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
            if heading not in keys and (heading in FINDINGS or any(cells[row] not in (None, "") for row in rows))
        ]
        title = ", ".join(str(value) if n == 0 else f"{keys[n]} {value}" for n, value in enumerate(key))
        shown = first_rows(table, rows, most)
        cells = [[as_set(table, h, table.columns[h][row]) for h in headings] for row in shown]
        yield View(title, headings, cells, len(rows), bool(table.settings))


def first_rows(table: Table, rows: Sequence[int], most: int) -> Sequence[int]:
    """In a sweep, every point gets its share of the room, and at least one row."""
    if not table.settings or len(rows) <= most:
        return rows[:most]
    points: dict[tuple[Any, ...], list[int]] = {}
    for row in rows:
        points.setdefault(tuple(table.columns[key][row] for key in table.settings), []).append(row)
    return [row for own in points.values() for row in own[: max(most // len(points), 1)]]


def as_set(table: Table, heading: str, cell: Any) -> Any:
    """A setting is not rounded, or 0.0001 and 0.0002 would look the same."""
    return str(cell) if heading in table.settings and isinstance(cell, float) else cell


def condensed(table: Table) -> Table:
    """The table without what only a program would read."""
    if table and table.settings:
        return merge(condensed(own).at(point) for point, own in table.points())[table.name]
    rows: Iterable[Row]
    match table.name:
        case "fit" if "words" in table.columns:
            rows = (_last_and_best(sizes, "held_out") for sizes in table.groups("model").values())
        case "correlation":
            rows = (_last_and_best(sizes, "pearson") for sizes in table.groups("report", "model", "condition").values())
            rows = (row | {"condition": row["condition"] or "(all)"} for row in rows)
        case "weights" if "pattern" in table.columns:
            rows = (row | {"sd": row["sd"] or None} for row in table)
            rows = (row | {"pattern": ""} if row["pattern"] == row["constraint"] else row for row in rows)
        case "expectations" | "conflict" if "place" in table.columns:
            # A report is passed around, and need not say where its author keeps files.
            rows = (row | {"place": PurePath(row["place"]).name} for row in table)
        case "typology":
            rows = map(_language, table.groups("theory", "language").values())
        case _:
            return table
    return Table.of(table.name, rows)


def _last_and_best(sizes: list[Row], merit: str) -> Row:
    best = max((row for row in sizes if row[merit] is not None), key=lambda row: row[merit], default=None)
    return sizes[-1] | ({"best_size": best["constraints"], f"best_{merit}": best[merit]} if best and sizes[1:] else {})


def _language(rows: list[Row]) -> Row:
    """One row, with a column for each input. The space keeps an input apart from the first two columns."""
    inputs = Table.of("", rows).groups("input")
    winners = {f"{given} ": " ~ ".join(row["winner"] for row in tied) for (given,), tied in inputs.items()}
    return {"theory": rows[0]["theory"], "language": rows[0]["language"]} | winners
