"""The terminal's view of a sweep: one table for all points, with the settings as its first columns."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.console import Console

from grammarlang.render import tableaux
from grammarlang.render.grids import distinct
from grammarlang.render.terminal import draw, figure
from grammarlang.render.views import as_set
from grammarlang.tables import Row, Table, merge

FEWEST_CONSTRAINTS = 3  # at each point
MERITS = ("log_likelihood", "held_out", "errors", "accuracy", "learned", "strata")


def stacked(parts: Sequence[Table]) -> list[Table]:
    """Each part with its fellows at the other points. One that no model affects is given once, without settings."""
    if not any(part.settings for part in parts):
        return list(parts)
    stacks: dict[object, list[Table]] = {}
    for part in parts:
        subjects = [frozenset(part.columns.get(heading, ())) for heading in ("model", "data", "report")]
        if part.name == "expectations" or (part.name == "fit" and "words" in part.columns):
            kind: object = part.name
        elif part.name in ("scores", "means"):
            kind = (part.name, *subjects, *part.columns)
        else:
            kind = (part.name, subjects[0])
        stacks.setdefault(kind, []).append(part)
    found, points = [], {tuple(part.columns[key][0] for key in part.settings) for part in parts}
    for stack in sorted(stacks.values(), key=lambda stack: stack[0].name == "expectations"):
        (whole,) = merge(stack).values()
        (first, own), *others = whole.points()
        if "model" not in whole.columns and 0 < sum(other == own for _, other in others) == len(points) - 1:
            found += [plain for part in stack for point, plain in part.points() if point == first]
        else:
            found.append(whole)
    return found


def fit(screen: Console, table: Table) -> None:
    """Of one model with several levels. What no setting changes goes into the title, or is left out."""
    same = {heading for heading, cells in table.columns.items() if len(set(cells)) == 1} - {*table.settings}
    first = next(iter(table))
    facts = [
        f"{word}{first[key]}" for word, key in (("", "theory"), ("by ", "learner"), ("on ", "data")) if key in same
    ]
    headings = [h for h in table.columns if h not in same or (h in MERITS and first[h] is not None)]
    rows = ([as_set(table, heading, row[heading]) for heading in headings] for row in table)
    title = f"Model {first['model']}" + f" ({', '.join(facts)})" * bool(facts)
    draw(screen, title, [h if h in table.settings else h.replace("_", " ") for h in headings], rows)


def weights(screen: Console, table: Table, room: int | None, telling: Callable[[list[Row], int], list[Row]]) -> bool:
    """A row for each point if the constraints fit side by side, else the `telling` ones of each. True if cut."""
    points, title = table.groups(*table.settings).values(), f"Constraints of {table.columns['model'][0]}"
    names = list(dict.fromkeys(table.columns["constraint"]))

    def settings(row: Row) -> list[object]:
        return [as_set(table, key, row[key]) for key in table.settings]

    if room is not None and sum(max(cell_len(name), 7) + 2 for name in (*table.settings, *names)) <= screen.width:
        values = [{row["constraint"]: row["value"] for row in own} for own in points]
        rows = (
            [*settings(own[0]), *(figure(found.get(name), 2) for name in names)]
            for own, found in zip(points, values, strict=True)
        )
        draw(screen, title, [*table.settings, *names], rows)
        return any(table.columns["sd"])
    each = len(table) if room is None else max(room // len(points), FEWEST_CONSTRAINTS)
    shown = [row for own in points for row in (telling if "segments" in own[0] else _extremes)(own, each)]
    headings = ["constraint", "value"]
    headings += [
        h for h in ("stratum", "sd", "standard_error", "observed", "expected") if any(table.columns.get(h, ()))
    ]
    if len(shown) < len(table):
        which = "the most telling" if "segments" in table.columns else "the highest and lowest"
        title += f": {len(shown):,} of {len(table):,} rows, {which} of each setting"
    draw(screen, title, [*table.settings, *headings], ([*settings(row), *map(row.get, headings)] for row in shown))
    return len(shown) < len(table)


def _extremes(rows: list[Row], room: int) -> list[Row]:
    ranked = sorted(rows, key=lambda row: -row["value"])
    return ranked if len(rows) <= room else ranked[: room - room // 2] + ranked[-(room // 2) :]


def tableaux_by_point(screen: Console, table: Table, everything: bool) -> bool:
    """A tableau has no room for more columns, so its title has the settings. True if some are left out."""
    rows = (row | {"tableau": number} for number, own in enumerate(distinct(table)) for row in own)
    return tableaux.show(screen, Table.of("tableau", rows), everything)
