"""Ratios of observed to expected, as coloured grids."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from grammarlang.render.plots import WIDTH, Plot, label, panels
from grammarlang.tables import Row, Table

Cells = dict[tuple[str, str], tuple[float | None, bool]]  # (row, column) → the ratio, and whether it is firm

STRONGEST = 3  # doublings or halvings, at the ends of the colour scale
MOST_LENGTHS = 3
MOST_POSITIONS = 15
MOST_NUMBERS, WIDEST = 450, 45  # cells and columns of a grid; a larger one has only colours
KEY = f"Blue is rarer than chance and red commoner, darkest at {2**STRONGEST} times; grey has nothing expected."
FIRM = "The confidence interval of a bold figure excludes 1."


def cooccurrence(table: Table) -> Iterator[Plot]:
    for (data,), own in table.groups("data").items():
        within = [row for row in own if row.get("first") is None]
        for rows in _commonest_lengths(within):
            kept = list(dict.fromkeys(row["positions"] for row in rows))[:MOST_POSITIONS]
            grids = _cells([row for row in rows if row["positions"] in kept], "{pairs} pairs", "class", "positions")
            caption = f"O/E of two members of a class, by their positions, in {_words(rows)}. {KEY} {FIRM}"
            yield Plot(f"cooccurrence-{data}-{rows[0]['length']}", caption, _grids(grids))
        between = [row for row in own if row.get("first") is not None and row["pairs"] == "all"]
        for rows in _commonest_lengths(between):
            caption = f"O/E of a first segment (row) and a second (column) in {_words(rows)}. {KEY} {FIRM}"
            grids = _cells(rows, "positions {positions}", "first", "second")
            yield Plot(f"pairs-{data}-{rows[0]['length']}", caption, _grids(grids))


def frequencies(table: Table) -> Iterator[Plot]:
    for (data,), own in table.groups("data").items() if "oes_word" in table.columns else ():
        rows = _commonest_lengths(own, 1)[0]
        grids = {
            title: {(str(row["position"]), row["segment"]): (row[heading], False) for row in rows}
            for heading, title in (
                ("oes_location", "against other segments"),
                ("oes_relative", "against other positions"),
            )
        }
        caption = f"OES of each segment at each position of {_words(rows)}. {KEY}"
        yield Plot(f"frequencies-{data}", caption, _grids(grids))


def _cells(rows: list[Row], title: str, down: str, across: str) -> dict[str, Cells]:
    grids: dict[str, Cells] = {}
    for row in rows:
        firm = row["ratio"] is not None and not row["low"] <= 1 <= row["high"]
        grids.setdefault(title.format_map(row), {})[row[down], row[across]] = row["ratio"], firm
    return grids


def _words(rows: list[Row]) -> str:
    return f"the {rows[0]['words']:,} words of {rows[0]['length']} segments in {rows[0]['data']}"


def _commonest_lengths(rows: list[Row], most: int = MOST_LENGTHS) -> list[list[Row]]:
    lengths = Table.of("", rows).groups("length").values()
    return sorted(sorted(lengths, key=lambda own: -own[0]["words"])[:most], key=lambda own: own[0]["length"])


def _grids(grids: Mapping[str, Cells]) -> Figure:
    rows, columns = (list(dict.fromkeys(key[side] for cells in grids.values() for key in cells)) for side in (0, 1))
    across = 3 if len(columns) <= 6 else 2 if len(columns) <= 12 else 1
    figure, axes = panels(list(grids), across, 0.7 + min(0.28 * len(rows), max(0.16 * len(rows), WIDTH / 2)))
    for number, (panel, cells) in enumerate(zip(axes, grids.values(), strict=False)):
        _grid(panel, rows, columns, cells)
        panel.set_yticks(np.arange(len(rows)) + 0.5, [label(row) if number % across == 0 else "" for row in rows])
    return figure


def _grid(axes: Axes, rows: list[str], columns: list[str], cells: Cells) -> None:
    grid = [[cells.get((row, column), (None, False)) for column in columns] for row in rows]
    ratios = np.array([[math.nan if ratio is None else ratio for ratio, _ in row] for row in grid])
    shades = np.log2(ratios.clip(2.0**-STRONGEST, 2.0**STRONGEST)) / STRONGEST
    colours = colormaps["RdBu_r"].with_extremes(bad="#cccccc")
    numbered = ratios.size <= MOST_NUMBERS and len(columns) <= WIDEST
    if numbered:
        axes.pcolormesh(shades, cmap=colours, vmin=-1.25, vmax=1.25, edgecolors="white", linewidth=0.5)
    else:
        extent = 0, len(columns), 0, len(rows)
        axes.imshow(
            shades, colours, vmin=-1.25, vmax=1.25, origin="lower", extent=extent, aspect="auto", interpolation="none"
        )
    for y, x in np.ndindex(ratios.shape) if numbered else ():
        ratio, firm = grid[y][x]
        digits = 3 if len(columns) <= 30 else 2
        text = "–" if ratio is None else f"{ratio:.{max(digits - len(str(int(ratio))), 0)}f}"
        ink, weight = "white" if abs(shades[y, x]) > 0.7 else "black", "bold" if firm else "normal"
        axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", size=7.5, color=ink, weight=weight, in_layout=False)
    slanted = max(map(len, columns)) > 5
    axes.set_xticks(np.arange(len(columns)) + 0.5, map(label, columns), rotation=60 * slanted)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
