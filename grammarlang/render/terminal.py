"""Tables, diagnostics and progress, drawn with Rich. Users' text goes in as `Text`, never as markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from grammarlang.errors import Diagnostic
from grammarlang.render.text import printable

PIPE_WIDTH = 132
EXCERPT = 60  # characters shown on either side of a fault


class Screen(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit with status 1, which here means a failed expectation.
        raise BrokenPipeError


# While bars are drawn, a message must go through their console to come out above them.
_WITH_BARS: ContextVar[Console | None] = ContextVar("with_bars", default=None)


def console(stderr: bool = False) -> Console:
    if stderr and (busy := _WITH_BARS.get()):
        return busy
    screen = Screen(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not screen.is_terminal:
        screen.width = max(screen.width, PIPE_WIDTH)
    return screen


def say(screen: Console, message: str, style: str = "") -> None:
    screen.print(Text(printable(message), style), soft_wrap=True)


def figure(value: Any, decimals: int = 3) -> Text:
    """A cell: numbers are aligned right."""
    if isinstance(value, Text):
        return value
    if isinstance(value, str):
        return Text(printable(value))
    text = "–" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:z,.{decimals}f}"
    return Text(text, justify="right")


def draw(
    screen: Console,
    title: str,
    headings: Sequence[str],
    rows: Iterable[Sequence[Any]],
    caption: str = "",
    ruled: bool = False,
) -> None:
    cells = [[figure(value) for value in row] for row in rows]
    grid = Grid(
        box=box.MINIMAL if ruled else box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=not ruled,
        header_style="none",
    )
    for position, heading in enumerate(headings):
        numeric = any(row[position].justify == "right" for row in cells)
        grid.add_column(figure(heading), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold")
    for row in cells:
        grid.add_row(*row)
    if title:
        say(screen, title, "bold")
    screen.print(grid)
    if caption:
        screen.print(Text(printable(caption), "dim"))
    screen.print()


def diagnose(screen: Console, diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        place, colour = diagnostic.place, "bold red" if diagnostic.severity == "error" else "bold yellow"
        text = Text.assemble((printable(f"{place}: "), "bold"), (f"{diagnostic.severity}: ", colour))
        text.append(printable(diagnostic.cause))
        if place.text:
            line = printable(place.text).replace("\t", " ").ljust(place.end)
            start, end = (place.start, place.end) if place.end else (len(line) - len(line.lstrip()), len(line.rstrip()))
            end = min(end, start + EXCERPT)
            before = ("…" if start > EXCERPT else "") + line[max(start - EXCERPT, 0) : start]
            after = line[end : end + EXCERPT] + ("…" if len(line) > end + EXCERPT else "")
            number = f"{place.line or '':>5}"
            text.append(f"\n{number} │ ", "dim").append((before + line[start:end] + after).rstrip())
            text.append(f"\n{'':{len(number)}} │ ", "dim")
            text.append(" " * cell_len(before) + "^" * max(cell_len(line[start:end]), 1), colour)
        if diagnostic.repair:
            text.append("\n      help: ", "bold cyan").append(printable(diagnostic.repair))
        screen.print(text, soft_wrap=True)


@contextmanager
def progress_bars(screen: Console, doing: str) -> Iterator[Callable[[str, float], None]]:
    """A function that sets how far the named model has come. Nothing is drawn except on a terminal."""
    if not screen.is_terminal:
        yield lambda name, share: None
        return
    from rich.progress import (
        BarColumn,
        Progress,
        SpinnerColumn,
        TaskID,
        TaskProgressColumn,
        TextColumn,
        TimeElapsedColumn,
    )

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    with Progress(*columns, TimeElapsedColumn(), console=screen, transient=True, refresh_per_second=5) as bars:
        tasks: dict[str, TaskID] = {}
        bars.add_task(printable(doing), total=None)  # for the work whose length is not known

        def advance(name: str, share: float) -> None:
            if name not in tasks:
                tasks[name] = bars.add_task(printable(f"Training {name}"), total=1)
            bars.update(tasks[name], completed=share)

        token = _WITH_BARS.set(screen)
        try:
            yield advance
        finally:
            _WITH_BARS.reset(token)
