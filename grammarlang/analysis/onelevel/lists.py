"""Orders in which to present the items of an experiment."""

import random
from collections.abc import Sequence

from grammarlang.analysis.onelevel.rows import with_labels
from grammarlang.errors import error
from grammarlang.phonology.data import Data, condition
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.reports import Lists
from grammarlang.tables import Table

MOST_TRIALS = 1_000_000


def conditions(report: Lists, data: Data) -> list[list[int]]:
    """The rows of each condition, provided that they can be put in order. Without `by`, each row is one."""
    if report.lists * len(data) > MOST_TRIALS:
        raise error(
            report.place, f"this would make {report.lists * len(data):,} trials, and {MOST_TRIALS:,} is the most"
        )
    if report.blocks > len(data):
        raise error(report.place, f"`{data.name}` has too few rows for {report.blocks:,} blocks")
    if not report.by:
        return [[row] for row in range(len(data))]
    groups = data.groups(report.by)
    for labels, rows in groups.items():
        if len(rows) > report.run * (len(data) - len(rows) + 1):
            share = f"{len(rows):,} of the {len(data):,} items are `{condition(labels)}`"
            repair = "add items of other conditions, or allow a longer `run`"
            raise error(report.place, f"{share}, so more than {report.run} must come in a row", repair)
    return list(groups.values())


def lists(report: Lists, data: Data, inventory: Inventory) -> Table:
    groups, size = conditions(report, data), len(data)
    numbers = range(1, report.lists + 1)
    order = [row for n in numbers for row in _order(groups, report.run, random.Random(f"{report.seed} {n}"))]
    items = data.rows(order)
    forms = inventory.spell(items.forms)
    own: dict[str, Sequence[object]] = {
        "data": [data.name] * len(order),
        "list": [number for number in numbers for _ in range(size)],
        "block": [trial * report.blocks // size + 1 for trial in range(size)] * report.lists,
        "trial": [*range(1, size + 1)] * report.lists,
        "item": [row + 1 for row in order],
        "form": forms,
        "word": [form.replace(" ", "") for form in forms],
    }
    return with_labels("lists", own, items)


def _order(groups: Sequence[Sequence[int]], run: int, chance: random.Random) -> list[int]:
    """Draws any item that breaks no run, unless one condition has so many left that it cannot wait."""
    pile = [(group, row) for group, rows in enumerate(groups) for row in rows]
    left, largest = [len(rows) for rows in groups], max(map(len, groups))
    order, last, streak = list[int](), -1, 0
    while pile:
        if largest > run * (len(pile) - largest):  # until then, an upper bound will do
            largest = max(left)
        urgent = left.index(largest) if largest > run * (len(pile) - largest) else None
        while True:
            group, row = pile[at := chance.randrange(len(pile))]
            if group == urgent or (urgent is None and (group != last or streak < run)):
                break
        pile[at] = pile[-1]
        pile.pop()
        left[group] -= 1
        order.append(row)
        last, streak = group, streak + 1 if group == last else 1
    return order
