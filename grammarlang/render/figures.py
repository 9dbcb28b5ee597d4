"""Which figures each table has."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, count, islice

from grammarlang.tables import Table

MOST_FIGURES = 40  # of one table
DRAWN = ("fit", "cooccurrence", "frequencies", "correlation", "means", "items", "curves", "identification", "ranking")


@dataclass(frozen=True)
class Drawing:
    table: str
    file: str
    caption: str
    svg: str


def drawings(tables: Mapping[str, Table], most: int = MOST_FIGURES) -> list[Drawing]:
    if not (names := [name for name in DRAWN if tables.get(name)]):
        return []
    # Matplotlib takes longer to import than 100,000 words take to score.
    from grammarlang.render import curves, hasse, heatmaps, plots, violins

    views = {
        "fit": curves.likelihood,
        "cooccurrence": heatmaps.cooccurrence,
        "frequencies": heatmaps.frequencies,
        "correlation": curves.correlation,
        "means": lambda means: violins.penalties(means, tables["scores"].labelled()),
        "items": violins.ratings,
        "curves": curves.learning,
        "identification": curves.identification,
        "ranking": hasse.diagrams,
    }
    drawn: dict[str, Drawing] = {}
    with plots.styled():
        for name in names:
            for plot in islice(views[name](tables[name].labelled()), most):
                plain = re.sub(r"[^\w-]+", "_", plot.name)[:60]
                stems = chain([plain], (f"{plain}-{number}" for number in count(2)))
                stem = next(stem for stem in stems if stem.casefold() not in drawn)
                drawn[stem.casefold()] = Drawing(name, f"figures/{stem}.svg", plot.caption, plot.svg())
    return list(drawn.values())
