"""Tables that have no view of their own."""

from rich.console import Console

from grammarlang.render.terminal import draw
from grammarlang.tables import Table

ROWS = 40


def show(screen: Console, table: Table, everything: bool) -> bool:
    """Says whether rows were left out."""
    rows = [list(row.values()) for row in table]
    draw(screen, table.name.capitalize(), list(table.columns), rows if everything else rows[:ROWS])
    return len(rows) > ROWS and not everything
