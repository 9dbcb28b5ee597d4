"""The array types of the engine, and forms packed into them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grammarlang.phonology.inventory import SYLLABLE_EDGE, Form

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Words:
    """Forms end to end: form i is `symbols[starts[i]:starts[i + 1]]`, and has `lengths[i]` segments."""

    symbols: Integers
    starts: Integers
    lengths: Integers

    @classmethod
    def pack(cls, forms: Sequence[Form]) -> "Words":
        starts = np.cumsum([0, *map(len, forms)], dtype=np.int64)
        symbols = np.fromiter(chain.from_iterable(forms), np.int32, starts[-1])
        edges_before = np.searchsorted(np.flatnonzero(symbols == SYLLABLE_EDGE), starts)
        return cls(symbols, starts, np.diff(starts - edges_before))
