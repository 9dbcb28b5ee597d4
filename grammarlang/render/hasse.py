"""Rankings as Hasse diagrams: a constraint stands above those that it dominates."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

from matplotlib.figure import Figure

from grammarlang.render.plots import Plot, label
from grammarlang.tables import Table

Node = str | tuple[str, str, int]  # a constraint, or where an edge passes through a level

MOST_CONSTRAINTS = 150
SWEEPS = 4
LETTER, GAP, STEP = 0.078, 0.35, 0.7  # inches: a character's width, the space beside a name, and between levels


def diagrams(ranking: Table) -> Iterator[Plot]:
    for (data,), rows in ranking.groups("data").items():
        above: dict[str, list[str]] = {name: [] for row in rows for name in (row["higher"], row["lower"]) if name}
        for row in rows:
            if row["higher"] and row["lower"]:
                above[row["lower"]].append(row["higher"])
        if 0 < len(above) <= MOST_CONSTRAINTS:
            caption = f"The rankings that {data} requires: a line leads down from a constraint to one it dominates."
            yield Plot(f"ranking-{data}", caption, _draw(*layout(above)))


def layout(above: dict[str, list[str]]) -> tuple[list[list[Node]], list[tuple[Node, Node]]]:
    """The nodes of each level from left to right, and the lines between neighbouring levels."""
    depth: dict[str, int] = {}
    for name in TopologicalSorter(above).static_order():
        depth[name] = max((depth[higher] + 1 for higher in above[name]), default=0)
    levels: list[list[Node]] = [[name for name in above if depth[name] == n] for n in range(max(depth.values()) + 1)]
    lines: list[tuple[Node, Node]] = []
    for lower in above:
        for higher in dict.fromkeys(above[lower]):
            passes = [(higher, lower, level) for level in range(depth[higher] + 1, depth[lower])]
            for node in passes:
                levels[node[2]].append(node)
            lines += pairwise([higher, *passes, lower])
    # Lines cross less when each node is moved to the mean place of its neighbours, above and below in turn.
    for sweep in range(2 * SWEEPS + 1):
        neighbours: dict[Node, list[Node]] = {}
        for line in lines:
            neighbours.setdefault(line[1 - sweep % 2], []).append(line[sweep % 2])
        for fixed, moving in pairwise(levels[::-1] if sweep % 2 else levels):
            places = _places(fixed) | _places(moving)
            moving.sort(key={n: fmean(places[other] for other in neighbours.get(n, [n])) for n in moving}.__getitem__)
    return levels, lines


def _width(node: Node) -> float:
    return GAP + LETTER * len(label(node)) if isinstance(node, str) else GAP / 2


def _places(level: list[Node]) -> dict[Node, float]:
    """The middle of each node, in inches from the middle of the level."""
    places, left = {}, -sum(map(_width, level)) / 2
    for node in level:
        places[node] = left + _width(node) / 2
        left += _width(node)
    return places


def _draw(levels: list[list[Node]], lines: list[tuple[Node, Node]]) -> Figure:
    points = {node: (x, -STEP * n) for n, level in enumerate(levels) for node, x in _places(level).items()}
    width, height = max(sum(map(_width, level)) for level in levels) + GAP, STEP * len(levels)
    figure = Figure((width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-width / 2, width / 2), ylim=(STEP / 2 - height, STEP / 2))
    axes.set_axis_off()
    for higher, lower in lines:
        (x1, y1), (x2, y2) = points[higher], points[lower]
        ends = y1 - 0.11 * isinstance(higher, str), y2 + 0.11 * isinstance(lower, str)
        axes.plot([x1, x2], ends, "-", color="#555555", linewidth=1)
    for node, (x, y) in points.items():
        if isinstance(node, str):
            axes.text(x, y, label(node), ha="center", va="center", size=10)
    return figure
