"""How much a form is like the words of a lexicon: its neighbours, and the probabilities of its segments."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from grammarlang.analysis.onelevel.counts import (
    by_length,
    cells,
    edged_grams,
    log,
    ngram_counts,
    positional_shares,
    shares,
)
from grammarlang.analysis.onelevel.rows import with_labels
from grammarlang.engine.arrays import Floats, Words
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Form, Inventory
from grammarlang.tables import Table

ANY = "\U0010ffff"  # stands for a segment; the segments are the first characters of Unicode


def metrics(data: Data, lexicon: Data, inventory: Inventory) -> Table:
    def values(metric: str) -> Floats:
        return measure(metric, data.forms, lexicon, len(inventory.segments))

    own = {
        "data": [data.name] * len(data),
        "lexicon": [lexicon.name] * len(data),
        "form": inventory.spell(data.forms),
        "neighbours": values("neighbours").astype(int).tolist(),
        "positional": cells(values("positional")),
        "transitional": cells(values("transitional")),
    }
    return with_labels("metrics", own, data)


def measure(metric: str, forms: Sequence[Form], lexicon: Data, segments: int) -> Floats:
    """Probabilities are natural logs, so a count of zero gives −∞."""
    if metric == "neighbours":
        real = (form for form, frequency in zip(lexicon.forms, lexicon.frequencies, strict=True) if frequency)
        return np.array(_neighbours(map(_text, forms), set(map(_text, real))), np.float64)
    words, logs = Words.pack(forms), np.zeros(len(forms))
    if metric == "positional":
        factors = positional_shares(lexicon, 1, segments, words)
    else:
        following = shares(ngram_counts(lexicon, 2, segments)).ravel()
        factors = ((rows, following[edged_grams(matrix, 2, segments)[:, :-1]]) for rows, matrix in by_length(words))
    for rows, probabilities in factors:
        logs[rows] = log(probabilities).sum(axis=1)
    return logs.round(12)  # equal products stay equal, in whatever order they were summed


def _neighbours(words: Iterable[str], lexicon: set[str]) -> list[int]:
    """How many other words lie one substitution, insertion or deletion away."""
    blanked = Counter(blank for word in lexicon for blank in _blanked(word))
    shortened = Counter(shorter for word in lexicon for shorter in _shortened(word))
    return [
        sum(blanked.get(blank, 0) for blank in _blanked(word))
        - len(word) * (word in lexicon)
        + shortened.get(word, 0)
        + len(_shortened(word) & lexicon)
        for word in words
    ]


def _text(form: Form) -> str:
    return "".join([chr(symbol) for symbol in form if symbol >= 0])


def _blanked(word: str) -> list[str]:
    return [word[:at] + ANY + word[at + 1 :] for at in range(len(word))]


def _shortened(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word))}
