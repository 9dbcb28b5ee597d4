"""All the results of a run as one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib.resources import files
from itertools import islice

from grammarlang.render.figures import Drawing
from grammarlang.render.grids import Grid
from grammarlang.render.text import printable, written
from grammarlang.render.views import ABOUT, about, condensed, views
from grammarlang.tables import Table

SIGNATURE = "<!doctype html>\n<!-- A report written by grammarlang. -->"
MOST_ROWS = 200
MOST_VIEWS = 60  # of one table
MOST_TABLEAUX = 300
SHORT = 30  # rows of a table that is shown unfolded


def as_html(tables: Mapping[str, Table], drawings: Sequence[Drawing], tableaux: Sequence[Grid]) -> str:
    from jinja2 import Environment, StrictUndefined

    sections = []
    for name in filter(tables.get, dict.fromkeys([*ABOUT, *tables])):
        title, advice, _ = about(tables[name])
        parts = [] if name == "tableau" else list(islice(views(condensed(tables[name]), MOST_ROWS), MOST_VIEWS + 1))
        figures = [drawing for drawing in drawings if drawing.table == name]
        sections.append({"name": name, "title": title, "advice": advice, "figures": figures, "views": parts})
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"written": written, "base64": lambda text: b64encode(text.encode()).decode()}
    folder = files("grammarlang.render")
    page = environment.from_string(folder.joinpath("report.html").read_text("utf-8")).render(
        style=folder.joinpath("report.css").read_text("utf-8"),
        sections=sections,
        tableaux=tableaux,
        most={"rows": MOST_ROWS, "views": MOST_VIEWS, "tableaux": MOST_TABLEAUX, "unfolded": SHORT},
    )
    return f"{SIGNATURE}\n{printable(page)}\n"
