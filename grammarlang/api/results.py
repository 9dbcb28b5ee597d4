"""What a run produces. Each of these draws itself in a notebook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from grammarlang import tables
from grammarlang.errors import Diagnostic, GrammarError, counted, suggest
from grammarlang.render import notebook, text
from grammarlang.render.figures import Drawing, drawings
from grammarlang.render.grids import grids

if TYPE_CHECKING:
    from pandas import DataFrame


class Table(tables.Table):
    """A table of results. It iterates over its rows, as dictionaries; `columns` holds it the other way round."""

    def frame(self) -> "DataFrame":
        """As a pandas frame. In that of `tableau`, each constraint has a column."""
        try:
            from pandas import DataFrame
        except ImportError:
            raise ImportError("Frames need pandas: install the extra `notebook`, or `pip install pandas`.") from None
        columns = text.flat(self)
        blank = [heading for heading, cells in columns.items() if all(cell is None for cell in cells)]
        return DataFrame(dict(columns)).astype(dict.fromkeys(blank, float))

    def tsv(self) -> str:
        """As the file that `Results.save` writes."""
        return text.as_tsv(self)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {counted(len(self), 'row')} of {', '.join(self.columns)}>"

    def __str__(self) -> str:
        from grammarlang.render.summary import table_as_text

        return table_as_text(self)

    def _repr_html_(self) -> str:
        return notebook.table(self)


class Tableau(Table):
    """The rows of one tableau."""

    @property
    def input(self) -> str:
        return self.columns["input"][0]

    @property
    def winners(self) -> list[str]:
        return [row["candidate"] for row in self if row["optimal"]]

    def latex(self) -> str:
        """A document for XeLaTeX or LuaLaTeX."""
        from grammarlang.render.latex import as_latex

        return as_latex(grids(self))

    def __repr__(self) -> str:
        return f"<Tableau {self.input} -> {' ~ '.join(self.winners)}>"


class Figure(Drawing):
    """A figure: `svg` is its text, and `table` names the table that it shows."""

    def __repr__(self) -> str:
        return f"<Figure {self.file}>"

    def _repr_html_(self) -> str:
        return notebook.figure(self)


@dataclass(repr=False)
class Results:
    """Tables by name, as in `results["weights"]`, and the models that were trained."""

    parts: list[tables.Table] = field(default_factory=list)  # as each training and report made them
    saved: dict[str, str] = field(default_factory=dict)  # each trained model as the text of a .phon file
    notes: list[str] = field(default_factory=list)
    errors: list[Diagnostic] = field(default_factory=list)  # only in the results of an `Unfinished`
    files: frozenset[Path] = field(default=frozenset(), compare=False)  # those read, which `save` never replaces

    @property
    def tables(self) -> dict[str, Table]:
        return {name: Table(**vars(table)) for name, table in tables.merge(self.parts).items()}

    @property
    def tableaux(self) -> list[Tableau]:
        every = (
            (point, rows)
            for part in self.parts
            if part.name == "tableau"
            for point, plain in part.points()
            for rows in plain.groups("tableau").values()
        )
        return [Tableau(**vars(tables.Table.of("tableau", rows).at(point))) for point, rows in every]

    @property
    def passed(self) -> bool:
        """Whether every expectation that was tested holds."""
        return all(row["holds"] for part in self.parts if part.name == "expectations" for row in part)

    def figures(self) -> list[Figure]:
        """Draws the figures of the report."""
        return [Figure(**vars(drawing)) for drawing in drawings(self.tables)]

    def frame(self, name: str | None = None) -> "DataFrame":
        """A table as a pandas frame. It needs no name if it is the only one."""
        if name is None and len(names := list(self)) != 1:
            raise KeyError(f"name one of the tables: {', '.join(names)}")
        return self[next(iter(self)) if name is None else name].frame()

    def frames(self) -> dict[str, "DataFrame"]:
        return {name: table.frame() for name, table in self.tables.items()}

    def json(self) -> str:
        """What `--json` prints."""
        return text.as_json(self.tables)

    def save(self, folder: str | PathLike[str]) -> list[Path]:
        """Writes what `--out` does: report.html, the tables, the figures and the models. Gives their paths."""
        from grammarlang.render.folder import Folder

        return [Path(folder, name) for name in Folder(Path(folder), self.files).save(self.tables, self.saved)]

    @contextmanager
    def despite_errors(self) -> Iterator[None]:
        """Record a failure of the block, and go on after it."""
        try:
            yield
        except GrammarError as failure:
            if not failure.diagnostics:
                raise
            self.errors += failure.diagnostics

    def __getitem__(self, name: str) -> Table:
        if not (parts := [part for part in self.parts if part.name == name]):
            raise KeyError(f"there is no table `{name}`; {suggest(str(name), self)}")
        return Table(**vars(tables.merge(parts)[name]))

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(part.name for part in self.parts))

    def __repr__(self) -> str:
        return f"<Results: {', '.join(self) or 'no tables'}>"

    def __str__(self) -> str:
        """The summary that `grammarlang run` prints."""
        from grammarlang.render.summary import as_text

        return as_text(self.parts, self.notes)

    def _repr_html_(self) -> str:
        return notebook.results(self.tables, self.notes)


class Unfinished(GrammarError):
    """A model or a report failed while the grammar ran. `results` holds all the rest."""

    def __init__(self, results: Results, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.results, self.args = results, (results, *diagnostics)
