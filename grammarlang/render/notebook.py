"""Results as pieces of HTML for a notebook, and its progress bars."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

from grammarlang.render.figures import Drawing, drawings
from grammarlang.render.page import Section, filled, sections
from grammarlang.tables import Table

MOST_ROWS = 40
MOST_VIEWS = 12  # of one table; also of tableaux
MOST_FIGURES = 3  # of one table
PAUSE = 0.5  # seconds before the bars are first drawn, and between drawings


def results(tables: Mapping[str, Table], notes: Sequence[str]) -> str:
    return _html(sections(tables, drawings(tables, MOST_FIGURES), MOST_ROWS, MOST_VIEWS), notes=notes)


def table(own: Table) -> str:
    return _html(sections({own.name: own}, [], MOST_ROWS, MOST_VIEWS, whole=True))


def figure(drawing: Drawing) -> str:
    return _html([], figures=[drawing])


def _html(shown: Sequence[Section], figures: Sequence[Drawing] = (), notes: Sequence[str] = ()) -> str:
    most = {"rows": MOST_ROWS, "views": MOST_VIEWS}
    return filled("notebook.html", sections=shown, figures=figures, notes=notes, most=most)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None] | None]:
    """A function that sets how far the named model has come; None outside a notebook."""
    ipython = sys.modules.get("IPython")
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        yield None
        return
    shares, drawn = dict[str, float](), time.monotonic()
    bars: Any = None

    def advance(name: str, share: float) -> None:
        nonlocal bars, drawn
        shares[name] = share
        if time.monotonic() > drawn + PAUSE:
            lines = (f'<progress value="{done:.2f}"></progress> Training {escape(own)}' for own, done in shares.items())
            page = {"text/html": f'<div class="tex2jax_ignore mathjax_ignore">{"<br>".join(lines)}</div>'}
            if bars:
                bars.update(page, raw=True)
            else:
                bars = ipython.display.display(page, raw=True, display_id=True)
            drawn = time.monotonic()

    try:
        yield advance
    finally:
        if bars:
            bars.update({"text/html": ""}, raw=True)
