"""Feature charts: a row for each segment, and a column of + - 0 for each feature."""

import re
from itertools import chain, repeat
from pathlib import Path

from grammarlang.errors import Diagnostics, Place, error
from grammarlang.formats.sheet import Sheet, read_sheet
from grammarlang.phonology.spelling import INVISIBLE, MINUS

VALUES = {"+": 1, "0": 0} | dict.fromkeys(MINUS, -1)

Chart = dict[str, dict[str, int]]  # segment → feature → value


def read_chart(path: Path, named_at: Place, diagnostics: Diagnostics) -> Chart:
    sheet = read_sheet(path, named_at)
    first = next((row for row, cells in enumerate(sheet.rows) if cells[1:] and VALUES.keys() & cells), 0)
    if not first:
        raise error(
            sheet.place(0),
            "this is not a feature chart",
            "a chart has a header of feature names, then for each segment a row of `+`, `-` and `0`",
        )
    segments, features = _columns(sheet, first, diagnostics)
    chart: Chart = {}
    for offset, segment in enumerate(segments):
        place = sheet.place(first + offset, segment)
        if len(segment.split()) != 1 or re.search(f"[{INVISIBLE}]", segment):
            diagnostics.error(place, "a row must name one segment, without spaces or invisible characters")
            continue
        if segment in chart:
            diagnostics.error(place, f"`{segment}` has two rows in the chart")
        row = {feature: cells[offset] for feature, cells in features.items()}
        for feature, cell in [(feature, cell) for feature, cell in row.items() if cell not in VALUES][:1]:
            cause = f"`{segment}` has {f'`{cell}`' if cell else 'no value'} for `{feature}`"
            diagnostics.error(sheet.place(first + offset, cell), cause, "write `+`, `-`, or `0` for unspecified")
        chart[segment] = {feature: VALUES.get(cell, 0) for feature, cell in row.items()}
    return chart


def _columns(sheet: Sheet, first: int, diagnostics: Diagnostics) -> tuple[list[str], dict[str, list[str]]]:
    """The segments, which are the first column that is mostly not values, and each feature's cells."""
    names = sheet.rows[first - 1]
    if all(names) and all(len(row) == len(names) + 1 for row in sheet.rows[first:]):
        names = ["", *names]  # R writes no cell above the segments
    columns = [sheet.column(n, first) for n in range(max(map(len, sheet.rows[first - 1 :])))]
    segments = next((cells for cells in columns if 2 * sum(c not in ("", *VALUES) for c in cells) > len(cells)), None)
    if segments is None:
        raise error(sheet.place(first), "this chart has no column of segments")
    features: dict[str, list[str]] = {}
    for number, (name, cells) in enumerate(zip(chain(names, repeat("")), columns, strict=False), 1):
        place, feature = sheet.place(first - 1, name), "_".join(name.split())
        if cells is segments or not (name or any(cells)):
            continue
        if VALUES.keys().isdisjoint(cells):
            diagnostics.warn(place, f"column {number} holds no `+`, `-` or `0`, so it is not read as a feature")
        elif not feature:
            raise error(place, f"column {number} of the chart has no name")
        elif features.setdefault(feature, cells) is not cells:
            raise error(place, f"the feature `{feature}` has two columns")
    return segments, features
