"""Tables that carry the data's own columns."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from grammarlang.phonology.data import Data
from grammarlang.tables import Table, unused


def with_labels(name: str, own: Mapping[str, Sequence[Any]], data: Data, reserved: Collection[str] = ()) -> Table:
    """`own` runs through the data's rows, once or several times."""
    columns, times = dict(own), len(own["form"]) // len(data)
    for heading, labels in data.columns.items():
        columns[unused(heading, [*columns, *reserved])] = list(labels) * times
    return Table(name, columns)
