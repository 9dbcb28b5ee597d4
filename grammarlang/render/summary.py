"""The results of a run as a page or two to read. With `everything`, no row is left out."""

import io
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from rich.console import Console
from rich.text import Text

from grammarlang.errors import counted
from grammarlang.render import sweeps, tableaux
from grammarlang.render.terminal import PIPE_WIDTH, draw, figure, say
from grammarlang.render.views import View, about, as_set, condensed, first_rows, views
from grammarlang.tables import Row, Table, merge

ROWS = 40  # of constraints in all, and of any other table
GLIMPSE = 8  # rows of a long table that is meant for a file
FEWEST_CONSTRAINTS = 6
BARS = "▁▂▃▄▅▆▇█"


@dataclass
class Summary:
    screen: Console
    everything: bool = False
    shortened: bool = False

    def show(self, parts: Sequence[Table]) -> None:
        parts = sweeps.stacked([part for part in parts if part])
        if fit := merge(part for part in parts if part.name == "fit" and "words" in part.columns).get("fit"):
            self._fit(fit)
        grammars = [part for part in parts if part.name == "weights" and "segments" in part.columns]
        for part, following in zip(parts, [*(part.name for part in parts[1:]), ""], strict=False):
            match part.name:
                case "fit" if "words" in part.columns:
                    pass
                case "fit" if part.settings:
                    sweeps.fit(self.screen, part)
                case "weights" if part.settings:
                    room = None if self.everything else ROWS // sum(other.name == "weights" for other in parts)
                    self.shortened |= sweeps.weights(self.screen, part, room, _most_telling)
                case "weights" if "segments" in part.columns:
                    self._weights(list(part), max(ROWS // len(grammars), FEWEST_CONSTRAINTS), part is grammars[-1])
                case "cooccurrence":
                    self._cooccurrence(part)
                case "scores" if following == "means" and not self.everything:
                    self.shortened = True
                case "scores" | "means":
                    self._scores(part)
                case "expectations":
                    self._expectations(part)
                case "trials" | "items" if not self.everything:
                    self.shortened = True
                case "correlation" | "bootstrap" | "choices" | "shapes" | "sample" | "shortfalls" | "trials" | "items":
                    self._plain(part, ROWS)
                case "frequencies" | "metrics" | "lists":
                    self._plain(part, ROWS if len(part) <= ROWS else GLIMPSE)
                case "tableau" if part.settings:
                    self.shortened |= sweeps.tableaux_by_point(self.screen, part, self.everything)
                case "curves" if not self.everything:
                    pass
                case _ if part.settings:
                    self._plain(part, ROWS)
                case _:
                    self.shortened |= tableaux.show(self.screen, part, self.everything)

    def _plain(self, table: Table, room: int) -> None:
        (title, advice, _), shown = about(table), table if self.everything else condensed(table)
        for view in views(shown, len(table) if self.everything else room):
            cut = f": {view.extent}" * (len(view.rows) < view.total)
            self.shortened |= bool(cut) or len(shown) < len(table)
            draw(self.screen, title + f" of {view.title}" * bool(view.title) + cut, view.headings, view.rows, advice)

    def _fit(self, fit: Table) -> None:
        rows, validated = [], any(value is not None for value in fit.columns["held_out"])
        for sizes in fit.groups(*fit.settings, "model").values():
            last = sizes[-1]
            row = [as_set(fit, key, last[key]) for key in (*fit.settings, "model", "data", "words", "constraints")]
            row.append(figure(last["log_likelihood"], 1))
            if last["held_out"] is not None:
                best = max(sizes, key=lambda size: size["held_out"])
                row += [last["held_out"], best["constraints"], _sparkline([size["held_out"] for size in sizes])]
            rows.append(row + [None, None, ""] * (validated and last["held_out"] is None))
        headings = [*fit.settings, "model", "data", "words", "size", "log likelihood"]
        headings += ["held out", "best size", "by size"] * validated
        caption = "Held out: cross-validated log likelihood a word; higher is better." * validated
        draw(self.screen, "Models", headings, rows, caption)
        if self.everything and len(fit) > len(rows):
            cells = ([as_set(fit, *entry) for entry in row.items()] for row in fit)
            draw(self.screen, "Models by size", list(fit.columns), cells)

    def _weights(self, rows: list[Row], room: int, last: bool) -> None:
        title, trained = f"Constraints of {rows[0]['model']}", "observed" in rows[0]
        if len(rows) > room and not self.everything:
            self.shortened = True
            title += f": the {room} {'most telling' if trained else 'heaviest'} of {len(rows):,}"
            rows = _most_telling(rows, room)
        cells = [
            [row["constraint"], figure(row["value"], 2)]
            + ([figure(row["observed"], 1), figure(row["expected"], 1)] if trained else [])
            + [figure(row["segments"])]
            for row in rows
        ]
        for row in cells:
            row[-1].stylize("dim")
        caption = "O: violations in the data. E: those expected before the constraint came in." * (trained and last)
        draw(self.screen, title, ["constraint", "weight", *["O", "E"] * trained, "segments"], cells, caption)

    def _cooccurrence(self, table: Table) -> None:
        lengths = list(table.groups("length").values())
        if not self.everything:
            self.shortened = True
            lengths = [max(lengths, key=lambda rows: rows[0]["words"])]
        for rows in lengths:
            title = f"Co-occurrence in {rows[0]['data']}: {rows[0]['words']:,} words of {rows[0]['length']} segments"
            if self.everything:
                headings = ["class", "positions", "pairs", "observed", "expected", "ratio", "low", "high", "mean"]
                draw(self.screen, title, headings, ([row[heading] for heading in headings] for row in rows))
                continue
            # Long words have too many pairs of positions for a page: the first three positions have three.
            first = sorted({int(at) for row in rows for at in row["positions"].split("-")})[:3]
            shown = [
                row
                for row in rows
                if (row["pairs"] == "all") == ("first" in row) and int(row["positions"].partition("-")[2]) in first
            ]
            grid = Table.of("", sorted(shown, key=lambda row: row["pairs"])).groups("class")
            headings = ["O/E", *(f"{row['pairs']}\n{row['positions']}" for row in next(iter(grid.values())))]
            cells = ([name, *(figure(row["ratio"], 2) for row in own)] for (name,), own in grid.items())
            cut = f": the first {ROWS} of {len(grid):,} rows" * (len(grid) > ROWS)
            what = "Two segments" if "first" in rows[0] else "Two members of a class"
            draw(self.screen, title + cut, headings, islice(cells, ROWS), f"{what}, by their positions; chance is 1.")

    def _scores(self, table: Table) -> None:
        """The models stand side by side."""
        models = table.groups("model")
        labels = [h for h in table.columns if h not in ("model", "data", "penalty", "log_probability")]
        title = f"{'Mean penalties' if table.name == 'means' else 'Penalties'} of {table.columns['data'][0]}"
        rows = [
            [*(as_set(table, h, alike[0][h]) for h in labels), *(figure(row["penalty"], 2) for row in alike)]
            for alike in zip(*models.values(), strict=True)
        ]
        if table.name == "means" and not table.settings:
            rows = _grouped(rows, len(labels) - 1)
        if len(rows) > ROWS and not self.everything:
            first = Table(table.name, Table.of("", next(iter(models.values()))).columns, table.settings)
            shown = [rows[number] for number in first_rows(first, range(len(rows)), ROWS)]
            self.shortened |= len(shown) < len(rows)
            title, rows = f"{title}: {View('', [], shown, len(rows), bool(table.settings)).extent}", shown
        draw(self.screen, title, [*labels, *(name for (name,) in models)], rows, "Higher is worse.")

    def _expectations(self, table: Table) -> None:
        rows = [
            [
                Text("✓", "green") if row["holds"] else Text("✗", "bold red"),
                *(as_set(table, key, row[key]) for key in table.settings),
                row["expectation"],
                row["model"],
                row["found"] + ("" if row["holds"] else f" ({row['place']})"),
            ]
            for row in table
        ]
        title = f"{sum(table.columns['holds']):,} of {counted(len(table), 'expectation')} met"
        draw(self.screen, title, ["", *table.settings, "expectation", "under", "found"], rows)


def as_text(parts: Sequence[Table], notes: Sequence[str] = ()) -> str:
    screen = Console(file=(text := io.StringIO()), width=PIPE_WIDTH, color_system=None, force_jupyter=False)
    for note in notes:
        say(screen, note)
    Summary(screen).show(parts)
    return text.getvalue().rstrip()


def table_as_text(table: Table) -> str:
    screen = Console(file=(text := io.StringIO()), width=PIPE_WIDTH, color_system=None, force_jupyter=False)
    if table and table.name == "tableau":
        sweeps.tableaux_by_point(screen, table, everything=False)
    else:
        Summary(screen)._plain(table, ROWS)
    return text.getvalue().rstrip()


def _most_telling(rows: list[Row], room: int) -> list[Row]:
    """In their own order. Written and induced constraints take turns, so that both kinds are seen."""
    kinds: dict[object, list[int]] = {}
    for n in sorted(range(len(rows)), key=lambda n: -_surprise(rows[n])):
        kinds.setdefault(rows[n].get("origin"), []).append(n)
    turns = sorted((rank, n) for ranked in kinds.values() for rank, n in enumerate(ranked))
    return [rows[n] for n in sorted(n for _, n in turns[:room])]


def _surprise(row: Row) -> float:
    """How far violations fell short of expectation, or for a reward passed it, as a Poisson log likelihood ratio.

    Without counts, it is the size of the weight.
    """
    if "observed" not in row:
        return abs(row["value"] or 0)
    o, e = row["observed"], max(row["expected"], sys.float_info.epsilon)
    return float(e - o + (o * math.log(o / e) if o else 0)) if (o > e if row["value"] < 0 else o < e) else 0.0


def _grouped(rows: list[list[object]], labels: int) -> list[list[object]]:
    """Rows that share their first label stand together, in order of appearance."""
    order = list(dict.fromkeys(row[0] for row in rows))
    return sorted(rows, key=lambda row: order.index(row[0])) if labels > 1 else rows


def _sparkline(values: list[float], width: int = 10) -> str:
    if len(values) < 2:
        return ""
    low, span = min(values), max(values) - min(values) or 1
    steps = min(width, len(values))
    picked = (values[round(step * (len(values) - 1) / (steps - 1))] for step in range(steps))
    return "".join(BARS[round((value - low) / span * (len(BARS) - 1))] for value in picked)
