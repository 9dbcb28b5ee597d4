"""The terminal's view of a grammar with several levels. Each view says whether it left anything out."""

from collections.abc import Callable, Sequence
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from grammarlang.errors import counted
from grammarlang.render.terminal import draw, figure, say
from grammarlang.tables import Row, Table

ROWS = 40
FEW = 16
TABLEAUX = 12
MOST_STARS = 6


def show(screen: Console, table: Table, everything: bool) -> bool:
    return VIEWS.get(table.name, _plain)(screen, table, 10**9 if everything else ROWS)


def _cut(
    screen: Console, title: str, headings: Sequence[str], rows: Sequence[Sequence[Any]], room: int, caption: str = ""
) -> bool:
    if len(rows) > room:
        title += f"{': the' if title else 'The'} first {room} of {len(rows):,}"
    draw(screen, title, [heading.replace("_", " ") for heading in headings], rows[:room], caption)
    return len(rows) > room


def _plain(screen: Console, table: Table, room: int) -> bool:
    headings = [heading for heading, cells in table.columns.items() if any(cell is not None for cell in cells)]
    return _cut(screen, table.name.capitalize(), headings, [[row[h] for h in headings] for row in table], room)


def _fit(screen: Console, table: Table, room: int) -> bool:
    for row in table:
        facts = [f"{row['theory']}, by {row['learner']}, on {row['data']}"]
        if "heard" in row:
            facts += [
                f"{counted(row['learners'], 'learner')} heard {row['heard']:,} data",
                f"{row['errors']:,.0f} errors",
            ]
            facts += [
                f"{row['accuracy']:.1%} correct without noise"
                + f" (all correct: {row['learned']:,})" * (row["learners"] > 1)
            ]
        elif "aic" in row:
            facts += [f"log likelihood {row['log_likelihood']:z,.3f}, AIC {row['aic']:,.2f}, BIC {row['bic']:,.2f}"]
            facts += [f"held out {row['held_out']:z.3f} a token"] if row["held_out"] is not None else []
        screen.print(
            Text.assemble((figure(f"Model {row['model']}").plain, "bold"), figure(f" ({facts[0]})")), soft_wrap=True
        )
        if facts[1:]:
            say(screen, "; ".join(facts[1:]) + ".")
    return False


def _weights(screen: Console, table: Table, room: int) -> bool:
    """Highest first. In a summary, the members of a family that have the same figures share a row."""
    rows = sorted(table, key=lambda row: -row["value"])
    headings = [h for h in ("stratum", "value", "sd", "standard_error") if h == "value" or any(r.get(h) for r in rows)]
    alike: dict[tuple[Any, ...], list[str]] = {}
    for row in rows:
        name = row["constraint"]
        family = name if room > ROWS or len(rows) <= FEW else "*" if name.startswith("* ") else name.partition("(")[0]
        alike.setdefault((family, row.get("identified") is False, *map(row.get, headings)), []).append(name)
    cells = [[_family(names), *figures, "not identified" * vague] for (_, vague, *figures), names in alike.items()]
    hidden = len(cells) - FEW if len(cells) > room else 0
    if hidden:
        cells[FEW // 2 : -FEW // 2] = [[f"… {hidden:,} more", *[""] * (len(headings) + 1)]]
    draw(screen, "", ["constraint", *(heading.replace("_", " ") for heading in headings), ""], cells)
    return bool(hidden) or any(len(names) > 4 for names in alike.values())


def _family(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:2])} and {len(names) - 2:,} more"


def _tableau(screen: Console, table: Table, room: int) -> bool:
    tableaux = list(table.groups("tableau").values())
    for rows in tableaux[: TABLEAUX if room == ROWS else room]:
        _one_tableau(screen, rows)
    return len(tableaux) > TABLEAUX and room == ROWS


def _one_tableau(screen: Console, rows: list[Row]) -> None:
    first = rows[0]
    values, ranked = first["values"], first["harmony"] is None
    varied = any(row["probability"] not in (None, 0, 1) for row in rows)
    extras = ["harmony"] * (not ranked) + ["probability"] * varied
    names = list(values)
    widths = {name: max(cell_len(name), 6) + 2 for name in names}
    room = screen.width - max(cell_len(row["candidate"]) for row in rows) - 8 - 12 * len(extras)
    if sum(widths.values()) > room:  # first drop the constraints without marks, then go on in further blocks
        names = [name for name in names if any(row["violations"][name] for row in rows)]
    blocks: list[list[str]] = [[]]
    for name in names:
        if blocks[-1] and sum(widths[n] for n in (*blocks[-1], name)) > room:
            blocks.append([])
        blocks[-1].append(name)
    marks = {mark for row in rows for mark in row["mark"].split()}
    legend = {"✓": "✓ correct", "☞": "☞ produced", "☜": "☜ understood"}
    caption = (
        ", ".join(legend[mark] for mark in legend if mark in marks)
        + "; arrows: how a learner would move the constraints."
    )
    for block in blocks:
        last = extras if block is blocks[-1] else []
        headings = ["", first["input"], *(f"{values[name]:z.6g}\n{name}" for name in block), *last]
        cells = (
            [
                row["mark"],
                Text(figure(row["candidate"]).plain, "bold" * row["optimal"]),
                *(_marks(row, name, ranked) for name in block),
                *(row[h] for h in last),
            ]
            for row in rows
        )
        title = f"{first['input']} under {first['model']}" if block is blocks[0] else "continued"
        draw(
            screen,
            title,
            headings,
            cells,
            caption * (block is blocks[-1] and any(row["moves"] for row in rows)),
            ruled=True,
        )


def _marks(row: Row, name: str, ranked: bool) -> Text:
    n, move = row["violations"][name], row["moves"].get(name, "")
    fatal = row["fatal_mark"] if row["fatal"] == name else None
    if ranked and isinstance(n, int) and 0 <= n <= MOST_STARS:
        text = "*" * n if fatal is None else "*" * fatal + "!" + "*" * (n - fatal)
    else:
        text = f"{n:g}" * bool(n) + "!" * (fatal is not None)
    decided = row["fatal"] is not None and row["values"][name] < row["values"][row["fatal"]]
    return Text(
        move + text if move == "←" else text + move, "bold red" if fatal else "dim" if decided else "", justify="center"
    )


def _typology(screen: Console, table: Table, room: int) -> bool:
    languages: dict[int, dict[str, list[str]]] = {}
    for language, given, winner in zip(*(table.columns[h] for h in ("language", "input", "winner")), strict=True):
        if language <= room:
            languages.setdefault(language, {}).setdefault(given, []).append(winner)
    inputs, total = list(languages[1]), table.columns["language"][-1]
    title = (
        f"Typology in {table.columns['theory'][0].upper()}: {counted(total, 'language')}"
        + f", the first {room}" * (total > room)
    )
    width = max(cell_len(" ~ ".join(forms)) for own in languages.values() for forms in own.values()) + 2
    across = max(1, (screen.width - 8) // max(min(width, 30), max(map(cell_len, inputs)) + 2))
    for start in range(0, len(inputs) if room > ROWS else min(len(inputs), 2 * across), across):
        rows = (
            [number, *(" ~ ".join(own[given]) for given in inputs[start : start + across])]
            for number, own in languages.items()
        )
        draw(screen, "continued" if start else title, ["", *inputs[start : start + across]], rows)
    return total > room or (room == ROWS and len(inputs) > 2 * across)


def _strata(screen: Console, table: Table, room: int) -> bool:
    rows = [
        [stratum, ", ".join(row["constraint"] for row in own)] for (stratum,), own in table.groups("stratum").items()
    ]
    return _cut(screen, f"A ranking for {table.columns['data'][0]}", ["stratum", "constraints"], rows, room)


def _hasse(screen: Console, table: Table, room: int) -> bool:
    """A tree from each undominated constraint. What was drawn once is not drawn again."""
    under: dict[str, list[str]] = {}
    for row in table:
        if row["lower"] is not None:
            under.setdefault(row["higher"], []).append(row["lower"])
    say(screen, "Necessary rankings" + ": none" * (not under), "bold")
    drawn: set[str] = set()
    stack = [(name, "", "") for name in reversed(under) if not any(name in lower for lower in under.values())]
    while stack:
        name, branch, indent = stack.pop()
        say(screen, branch + name + " (as above)" * (name in drawn and name in under))
        lower = [] if name in drawn else under.get(name, [])
        drawn.add(name)
        stack += [
            (n, indent + ("└─ " if n == lower[-1] else "├─ "), indent + ("   " if n == lower[-1] else "│  "))
            for n in reversed(lower)
        ]
    if under and (free := [row["higher"] for row in table if row["lower"] is None]):
        say(screen, f"Not ranked against any one constraint: {', '.join(free)}", "dim")
    screen.print()
    return False


def _alternatives(screen: Console, table: Table, room: int) -> bool:
    return _cut(
        screen,
        "Also necessary",
        ["one of", "", "dominates"],
        [[row["higher"], ">>", row["lower"]] for row in table],
        room,
    )


def _conflict(screen: Console, table: Table, room: int) -> bool:
    rows = [
        [
            row["input"],
            row["output"],
            f"ties with {tie}" if (tie := row["ties_with"]) else f"loses to {row['loses_to']}",
            row["place"],
        ]
        for row in table
    ]
    caption = (
        "No smaller set of rows conflicts."
        if table.columns["smallest"][0]
        else "Each of these is needed for the conflict."
    )
    return _cut(
        screen, f"No ranking fits {table.columns['data'][0]}", ["input", "output", "", "row"], rows, room, caption
    )


def _distribution(screen: Console, table: Table, room: int) -> bool:
    headings = ["input", "output", *["frequency", "observed"] * any(table.columns["frequency"]), "probability"]
    return _cut(
        screen,
        f"Outputs under {table.columns['model'][0]}",
        headings,
        [[row[h] for h in headings] for row in table],
        room,
    )


def _identification(screen: Console, table: Table, room: int) -> bool:
    points = list(table.groups("input").values())
    shown = points[:: -(-len(points) // min(room, 20 if room == ROWS else room))]
    rows = ([own[0]["input"], *(figure(row["probability"], 2) for row in own)] for own in shown)
    draw(screen, f"Identification under {table.columns['model'][0]}", ["", *(row["output"] for row in points[0])], rows)
    return len(shown) < len(points)


VIEWS: dict[str, Callable[[Console, Table, int], bool]] = {
    "fit": _fit,
    "weights": _weights,
    "curves": lambda screen, table, room: _plain(screen, table, room) if room > ROWS else False,
    "tableau": _tableau,
    "typology": _typology,
    "strata": _strata,
    "ranking": _hasse,
    "alternatives": _alternatives,
    "conflict": _conflict,
    "distribution": _distribution,
    "identification": _identification,
}
