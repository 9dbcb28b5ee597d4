"""Figures with lines: against grammar size, against data seen, and along a cue."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from grammarlang.render.plots import COLOURS, Plot, label, legend, numbers, panels
from grammarlang.tables import Row, Table

MOST_LINES = 16
FAR = 20  # times less than the furthest move
NOT_CUES = ("model", "input", "output", "probability")


def likelihood(fit: Table) -> Iterator[Plot]:
    for (data,), rows in fit.groups("data").items() if "words" in fit.columns else ():
        rows = [
            row | {"training": row["log_likelihood"] and row["log_likelihood"] / row["words"]}
            for row in rows
            if row["words"]
        ]
        if _grows(rows):
            figure, axes = panels(["training data", "held-out data"], 2, 3.4)
            legend(axes[1], _by_size(axes[0], rows, "training"))
            _by_size(axes[1], rows, "held_out")
            axes[0].set_ylabel("log likelihood a word")
            caption = f"Likelihood of {data} against grammar size. A dot marks each model's best size."
            yield Plot(f"likelihood-{data}", caption, figure)


def correlation(table: Table) -> Iterator[Plot]:
    for (_, data, rating, condition), rows in table.groups("report", "data", "with", "condition").items():
        if condition is None and _grows(rows):
            figure, axes = panels(statistics := ["Pearson", "Spearman", "Kendall"], 3, 3.2)
            lines = [_by_size(panel, rows, name.lower()) for panel, name in zip(axes, statistics, strict=True)]
            legend(axes[-1], lines[-1])
            caption = f"Correlation with {rating} in {data} against grammar size. A dot marks each model's best size."
            yield Plot(f"correlation-{data}-{rating}", caption, figure)


def learning(curves: Table) -> Iterator[Plot]:
    """Constraints that move far would flatten the curves of the others, and so have a panel of their own."""
    for (model,), rows in curves.groups("model").items():
        every = Table.of("", rows).groups("constraint").values()
        moves = sorted(((np.ptp(numbers(own, "value")), own) for own in every), key=lambda move: -move[0])
        far = [own for distance, own in moves if distance >= moves[0][0] / FAR]
        near = [own for distance, own in moves[len(far) :] if distance > 0]
        parts = [far[:MOST_LINES], near[:MOST_LINES]] if near else [[own for _, own in moves[:MOST_LINES]]]
        figure, axes = panels([model, "constraints that moved much less"][: len(parts)], 1, 3.6)
        for panel, part in zip(axes, parts, strict=True):
            _courses(panel, part)
        shown = sum(map(len, parts))
        some = f" Shown are {shown} of its {len(moves):,} constraints." * (shown < len(moves))
        yield Plot(f"learning-{model}", f"Learning in {model}: the mean over learners, ± 1 sd.{some}", figure)


def _courses(axes: Axes, constraints: list[list[Row]]) -> None:
    lines, faint = [], min(0.15, 0.5 / len(constraints))
    for rows in sorted(constraints, key=lambda rows: -rows[-1]["value"]):
        steps, values, spread = (np.array(numbers(rows, heading)) for heading in ("step", "value", "sd"))
        (line,) = axes.plot(steps, values)
        axes.fill_between(steps, values - spread, values + spread, color=line.get_color(), alpha=faint, linewidth=0)
        lines.append((line, rows[0]["constraint"]))
    legend(axes, lines)
    axes.set(xlabel="data seen", ylabel="ranking or weight")


def identification(table: Table) -> Iterator[Plot]:
    for (model,), own in table.groups("model").items():
        # Reports along different cues may have been stacked in one table.
        reports: dict[tuple[str, ...], list[Row]] = {}
        for row in own:
            reports.setdefault(tuple(h for h in row if h not in NOT_CUES and row[h] is not None), []).append(row)
        for cues, rows in reports.items():
            if varied := [cue for cue in cues if len({row[cue] for row in rows}) > 1]:
                figure, (axes,) = panels([model], 1, 3.4 if len(varied) == 1 else 5, 7)
                caption = (_along if len(varied) == 1 else _across)(axes, rows, varied)
                yield Plot(f"identification-{model}", f"Identification in {model}: {caption}.", figure)


def _along(axes: Axes, rows: list[Row], cues: Sequence[str]) -> str:
    values, lines = sorted({row[cues[0]] for row in rows}), []
    for (output,), own in Table.of("", rows).groups("output").items():
        chances = {row[cues[0]]: row["probability"] for row in own}
        lines.append((axes.plot(values, [chances.get(value, 0) for value in values])[0], output))
    legend(axes, lines[:MOST_LINES])
    axes.set(xlabel=label(cues[0]), ylabel="probability", ylim=(-0.02, 1.02))
    return f"the probability of each output along {cues[0]}"


def _across(axes: Axes, rows: list[Row], cues: Sequence[str]) -> str:
    xs, ys = (sorted({row[cue] for row in rows}) for cue in cues[:2])
    outputs = list(dict.fromkeys(row["output"] for row in rows))
    chances = np.zeros((len(ys), len(xs), len(outputs)))
    for row in rows:
        chances[ys.index(row[cues[1]]), xs.index(row[cues[0]]), outputs.index(row["output"])] += row["probability"] or 0
    winners = np.where(chances.any(axis=2), chances.argmax(axis=2), np.nan)
    colours = [COLOURS[n % len(COLOURS)] + ("99", "44", "dd")[n // len(COLOURS) % 3] for n in range(len(outputs))]
    axes.pcolormesh(xs, ys, winners, cmap=ListedColormap(colours), vmin=-0.5, vmax=len(outputs) - 0.5, rasterized=True)
    shown = [n for n in range(len(outputs)) if (winners == n).any()]
    for n in shown:
        down, along = np.nonzero(winners == n)
        axes.text(fmean(xs[x] for x in along), fmean(ys[y] for y in down), label(outputs[n]), ha="center", size=12)
    legend(axes, [(Patch(facecolor=colours[n]), outputs[n]) for n in shown[:MOST_LINES]])
    axes.set(xlabel=label(cues[0]), ylabel=label(cues[1]))
    return f"the likeliest output at each {cues[0]} and {cues[1]}" + ", summed over the other cues" * (len(cues) > 2)


def _grows(rows: list[Row]) -> bool:
    return len({(row["model"], row["constraints"]) for row in rows}) > len({row["model"] for row in rows})


def _by_size(axes: Axes, rows: list[Row], heading: str) -> list[tuple[Artist, object]]:
    """A model without constraints is a level line."""
    lines: list[tuple[Artist, object]] = []
    for (model,), own in list(Table.of("", rows).groups("model").items())[:MOST_LINES]:
        sizes, values = numbers(own, "constraints"), numbers(own, heading)
        (line,) = axes.plot(sizes, values)  # even if it is empty, so that a model has one colour in every panel
        if all(map(math.isnan, values)):
            continue
        if math.isnan(sizes[0]):
            line = axes.axhline(values[0], color=line.get_color(), linestyle="--", linewidth=1)
        else:
            axes.plot(sizes[best := int(np.nanargmax(values))], values[best], "o", color=line.get_color(), ls="", ms=4)
        lines.append((line, model))
    axes.set_xlabel("constraints")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    return lines
