"""The rows of `tableau` as the tableaux of a paper, ready for HTML or LaTeX."""

from dataclasses import dataclass

from grammarlang.tables import Row, Table

MOST_STARS = 8  # more are given as a number
WIDEST_HEADER, TALLEST_HEADER = 80, 40  # characters


@dataclass(frozen=True)
class Cell:
    text: str
    shaded: bool = False  # the candidate had already lost


@dataclass(frozen=True)
class Line:
    mark: str
    candidate: str
    optimal: bool
    cells: list[Cell]


@dataclass(frozen=True)
class Grid:
    """`columns` are the constraints and then any totals, each with its value, if it has one."""

    title: str
    input: str
    columns: list[tuple[str, str]]
    lines: list[Line]

    @property
    def upright(self) -> bool:
        """Whether the names are better set on end, because side by side they are too wide."""
        sizes = [len(name) for name, _ in self.columns]
        return sum(sizes) > WIDEST_HEADER and max(sizes) <= TALLEST_HEADER


def grids(table: Table) -> list[Grid]:
    return list(map(_grid, distinct(table)))


def distinct(table: Table) -> list[list[Row]]:
    """The rows of each tableau. In a sweep it is named after its point, unless it is the same at all."""
    points, found = table.points(), list[list[Row]]()
    every = [own.groups("tableau", "model") for _, own in points]
    same = {key for key, rows in every[0].items() if every[1:] and all(own.get(key) == rows for own in every)}
    for (point, _), own in zip(points, every, strict=True):
        for key, rows in own.items():
            if key not in same:
                found.append(list(Table.of("", rows).at(point).labelled()) if point else rows)
            elif own is every[0]:
                found.append(rows)
    return found


def _grid(rows: list[Row]) -> Grid:
    first = rows[0]
    values = first["values"] or dict.fromkeys(name for row in rows for name in row["violations"])
    totals = [heading for heading in ("harmony", "probability") if any(row[heading] is not None for row in rows)]
    lines = []
    for row in rows:
        cells, lost = [], False
        for name in values:
            cells.append(Cell(_marks(row, name, weighted="harmony" in totals), lost))
            lost |= name == row["fatal"]
        cells += [Cell("" if row[heading] is None else _number(row[heading])) for heading in totals]
        lines.append(Line(row["mark"] or "", row["candidate"], bool(row["optimal"]), cells))
    columns = [(name, "" if value is None else _number(value)) for name, value in values.items()]
    return Grid(f"{first['model']} ({first['theory']})", first["input"], columns + [(t, "") for t in totals], lines)


def _marks(row: Row, name: str, weighted: bool) -> str:
    marks, fatal = row["violations"].get(name, 0), "!" * (name == row["fatal"])
    if weighted or not 0 <= marks <= MOST_STARS or marks % 1:
        text = (_number(marks) if marks else "") + fatal
    else:
        before = int(marks if not fatal or row["fatal_mark"] is None else row["fatal_mark"])
        text = "*" * before + fatal + "*" * (int(marks) - before)
    move = (row["moves"] or {}).get(name, "")
    return f"{move} {text}".strip() if move == "←" else f"{text} {move}".strip()


def _number(value: float) -> str:
    return f"{value:z.3f}".rstrip("0").rstrip(".").replace("-", "−")
