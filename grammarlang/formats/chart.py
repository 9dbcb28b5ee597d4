"""Feature charts: a row for each segment, and a column of + - 0 for each feature."""

from pathlib import Path

from grammarlang.errors import Diagnostics, Place, counted, error
from grammarlang.formats.sheet import Sheet, read_sheet
from grammarlang.phonology.spelling import MINUS

VALUES = {"+": 1, "0": 0} | dict.fromkeys(MINUS, -1)

Chart = dict[str, dict[str, int]]  # segment → feature → value


def read_chart(path: Path, named_at: Place, diagnostics: Diagnostics) -> Chart:
    sheet = read_sheet(path, named_at)
    first = next((row for row, cells in enumerate(sheet.rows) if not VALUES.keys().isdisjoint(cells[1:])), 0)
    if not first:
        raise error(
            sheet.place(0),
            "this is not a feature chart",
            "a chart has a header of feature names, then for each segment a row of `+`, `-` and `0`",
        )
    features = _features(sheet, first - 1)
    chart: Chart = {}
    for row in range(first, len(sheet.rows)):
        segment, *cells = sheet.rows[row]
        if len(segment.split()) != 1:
            diagnostics.error(sheet.place(row, segment), "a row must start with one segment, without spaces")
            continue
        if segment in chart:
            diagnostics.error(sheet.place(row, segment), f"`{segment}` has two rows in the chart")
        if len(cells) != len(features):
            cause = f"`{segment}` has {counted(len(cells), 'value')} for {counted(len(features), 'feature')}"
            diagnostics.error(sheet.place(row), cause, "write `0` where a feature is unspecified")
        elif odd := [(feature, cell) for feature, cell in zip(features, cells, strict=True) if cell not in VALUES]:
            feature, cell = odd[0]
            cause = f"`{segment}` has {f'`{cell}`' if cell else 'no value'} for `{feature}`"
            diagnostics.error(sheet.place(row, cell), cause, "write `+`, `-`, or `0` for unspecified")
        chart[segment] = dict.fromkeys(features, 0) | {
            f: VALUES.get(c, 0) for f, c in zip(features, cells, strict=False)
        }
    return chart


def _features(sheet: Sheet, header: int) -> list[str]:
    cells = sheet.rows[header]
    # R writes no cell above the segments. Others leave it empty, or name the column.
    cornerless = cells[0] and all(len(row) == len(cells) + 1 for row in sheet.rows[header + 1 :])
    features = ["_".join(cell.split()) for cell in (cells if cornerless else cells[1:])]
    for position, feature in enumerate(features):
        if not feature:
            raise error(sheet.place(header), f"column {position + 2} of the chart has no name")
        if feature in features[:position]:
            raise error(sheet.place(header, feature), f"the feature `{feature}` has two columns")
    return features
