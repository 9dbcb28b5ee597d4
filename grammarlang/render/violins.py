"""Scores and ratings by condition, and against each other."""

from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.axes import Axes

from grammarlang.phonology.data import condition
from grammarlang.render.plots import COLOURS, Plot, label, legend, numbers, panels
from grammarlang.tables import Row, Table

MOST_CONDITIONS = 30
MOST_POINTS = 2000  # in a panel; more are drawn as an image
FIGURES = ("model", "data", "forms", "penalty", "log_probability")
KEY = "The bar spans the middle half, and the dot is the median."


def penalties(means: Table, scores: Table) -> Iterator[Plot]:
    """`means` says by which columns each report grouped its scores."""
    reports: dict[tuple[str, tuple[str, ...]], dict[str, None]] = {}
    for row in means:
        by = tuple(heading for heading in row if heading not in FIGURES and row[heading] is not None)
        reports.setdefault((row["data"], by), {})[row["model"]] = None
    scored = scores.groups("data", "model")
    for (data, by), models in reports.items():
        groups = [_conditions(scored[data, model], by, "penalty") for model in models]
        figure, axes = panels(list(models), 3, 0.9 + 0.3 * min(len(groups[0]), MOST_CONDITIONS))
        for number, (panel, own) in enumerate(zip(axes, groups, strict=False)):
            _violins(panel, own, "penalty", named=number % 3 == 0)
        caption = f"Penalties of {data} by {', '.join(by)}; higher is worse. {KEY}{_left_out(groups[0])}"
        yield Plot(f"penalties-{data}", caption, figure)


def ratings(items: Table) -> Iterator[Plot]:
    for (_, data, rating), rows in items.groups("report", "data", "with").items():
        models = Table.of("", rows).groups("model")
        conditions = list(dict.fromkeys(row["condition"] for row in rows))
        coloured = 1 < len(conditions) <= len(COLOURS)
        figure, axes = panels([model for (model,) in models], 3, 3)
        for panel, own in zip(axes, models.values(), strict=False):
            heading = "metric" if any(row.get("metric") is not None for row in own) else "penalty"
            dots = []
            for name in conditions if coloured else [None]:
                some = [row for row in own if row["condition"] == name or not coloured]
                points = numbers(some, heading), numbers(some, "rating")
                dots.append(
                    (panel.plot(*points, "o", ms=3, alpha=0.6, mew=0, rasterized=len(own) > MOST_POINTS)[0], name)
                )
            panel.set(xlabel=heading, ylabel=label(rating))
        if coloured:
            legend(axes[min(len(axes), 3) - 1], dots)
        yield Plot(f"items-{data}-{rating}", f"Each item's {rating} in {data} against what predicts it.", figure)
        if labelled := [row for row in next(iter(models.values())) if row["condition"] is not None]:
            groups = _conditions(labelled, ("condition",), "rating")
            figure, (panel,) = panels([data], 3, 0.9 + 0.3 * min(len(groups), MOST_CONDITIONS))
            _violins(panel, groups, label(rating), named=True)
            yield Plot(
                f"ratings-{data}-{rating}", f"The items' {rating} by condition. {KEY}{_left_out(groups)}", figure
            )


def _conditions(rows: list[Row], by: tuple[str, ...], heading: str) -> dict[str, list[float]]:
    groups: dict[str, list[float]] = {}
    for row in rows:
        values = groups.setdefault(condition([row[column] or "" for column in by]), [])
        values += [row[heading]] * (row[heading] is not None)
    return groups


def _left_out(groups: Mapping[str, object]) -> str:
    return f" Shown are the first {MOST_CONDITIONS} of {len(groups):,} conditions." * (len(groups) > MOST_CONDITIONS)


def _violins(axes: Axes, groups: Mapping[str, list[float]], what: str, named: bool) -> None:
    shown = list(groups.items())[:MOST_CONDITIONS]
    for y, (_, values) in enumerate(shown):
        if not values:
            continue
        if np.ptp(values) > 1e-9:  # one value has no density
            body = axes.violinplot([values], [y], orientation="horizontal", widths=0.85, showextrema=False, points=60)
            body["bodies"][0].set(facecolor=COLOURS[0], alpha=0.35)  # type: ignore[index]
        low, median, high = np.percentile(values, [25, 50, 75])
        axes.plot([low, high], [y, y], "-", color=COLOURS[0], linewidth=2.5)
        axes.plot(median, y, "o", color="white", markeredgecolor="black", ms=4, ls="")
    axes.set_yticks(range(len(shown)), [label(name) if named else "" for name, _ in shown])
    axes.set(xlabel=what, ylim=(len(shown) - 0.4, -0.6))
