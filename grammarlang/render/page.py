"""All the results of a run as one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from grammarlang.render.figures import Drawing
from grammarlang.render.grids import Grid, grids
from grammarlang.render.text import printable, written
from grammarlang.render.views import ABOUT, View, about, condensed, views
from grammarlang.tables import Table

if TYPE_CHECKING:
    from jinja2 import Environment

SIGNATURE = "<!doctype html>\n<!-- A report written by grammarlang. -->"
MOST_ROWS = 200
MOST_VIEWS = 60  # of one table
MOST_TABLEAUX = 300
SHORT = 30  # rows of a table that is shown unfolded


@dataclass(frozen=True)
class Section:
    """What is shown of one table."""

    name: str
    title: str
    advice: str
    figures: list[Drawing]
    views: list[View]
    tableaux: list[Grid]

    def unfolds(self, view: View) -> bool:
        return view.total <= SHORT and (self.name in ("fit", "correlation") or not self.figures)


def as_html(shown: Sequence[Section]) -> str:
    most = {"rows": MOST_ROWS, "views": MOST_VIEWS, "tableaux": MOST_TABLEAUX}
    page = filled("report.html", sections=shown, most=most)
    return f"{SIGNATURE}\n{page}\n"


def sections(
    tables: Mapping[str, Table], drawings: Sequence[Drawing], rows: int, parts: int, whole: bool = False
) -> list[Section]:
    """Each has one view more than `parts`, if there are more. Unless `whole`, the tables are condensed."""
    found = []
    for name in filter(tables.get, dict.fromkeys([*ABOUT, *tables])):
        table, figures = tables[name], [drawing for drawing in drawings if drawing.table == name]
        if name == "tableau":
            shown, tableaux = [], grids(table)
        else:
            shown, tableaux = list(islice(views(table if whole else condensed(table), rows), parts + 1)), []
        found.append(Section(name, *about(table)[:2], figures, shown, tableaux))
    return found


def filled(template: str, **values: object) -> str:
    return printable(_templates().get_template(template).render(values))


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("grammarlang.render", ".")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters |= {"written": written, "base64": lambda text: b64encode(text.encode()).decode()}
    return templates
