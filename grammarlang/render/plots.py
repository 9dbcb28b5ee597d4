"""What all figures share: their look, their panels, and their SVG."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from grammarlang.render.text import printable

# The colours of Okabe and Ito, which readers with any colour vision can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"]
STYLE = {
    "svg.fonttype": "none",  # text stays text, so the viewer's fonts supply IPA and Ethiopic
    "svg.hashsalt": "grammarlang",  # the same tables give the same bytes
    "text.parse_math": False,  # `$` is a segment in some transcriptions
    "font.size": 9,
    "savefig.dpi": 200,  # of the parts with too many shapes to be drawn one by one
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(linestyle=["-", "--", ":"]) * cycler(color=COLOURS),
    "legend.frameon": False,
    "lines.linewidth": 1.4,
}
WIDTH = 9.5  # inches
MOST_PANELS = 12
LONGEST_LABEL = 40


@dataclass(frozen=True)
class Plot:
    name: str  # for its file
    caption: str
    figure: Figure

    def svg(self) -> str:
        self.figure.savefig(out := io.StringIO(), format="svg", metadata={"Date": None, "Creator": None})
        return out.getvalue()


@contextmanager
def styled() -> Iterator[None]:
    """Figures are made and saved in here, whatever the user's own Matplotlib settings."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # Matplotlib's fonts only measure the text, and a crowded figure is still drawn.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support|constrained_layout")
        yield


def label(value: object) -> str:
    text = " ".join(printable(str(value)).split())
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"


def panels(titles: Sequence[Any], across: int, height: float, width: float = WIDTH) -> tuple[Figure, list[Axes]]:
    """A panel for each title, up to MOST_PANELS, in rows of `across`; a full row is `width` wide."""
    shown = titles[:MOST_PANELS]
    columns, rows = min(across, len(shown)), math.ceil(len(shown) / across)
    figure = Figure((max(width * columns / across, min(width, 6)), height * rows), layout="constrained")
    if len(shown) < len(titles):
        figure.suptitle(f"The first {len(shown)} of {len(titles):,}")
    return figure, [figure.add_subplot(rows, columns, n, title=label(title)) for n, title in enumerate(shown, 1)]


def legend(axes: Axes, entries: Sequence[tuple[Artist, object]]) -> None:
    # The space keeps Matplotlib from hiding a name that starts with `_`.
    names = [f" {label(name)}" for _, name in entries]
    axes.legend([artist for artist, _ in entries], names, loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)


def numbers(rows: Sequence[dict[str, Any]], heading: str) -> list[float]:
    """What is missing leaves a gap."""
    return [math.nan if row.get(heading) is None else row[heading] for row in rows]
