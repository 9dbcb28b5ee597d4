"""The onset-rime model: a word is as probable as the onsets and rimes of its best parse."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from grammarlang.engine.arrays import Floats, Words
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import SYLLABLE_EDGE, Form
from grammarlang.phonology.rivals import OnsetRime

Role = tuple[str, bool, bool, bool]  # onset or rime, and whether its syllable is initial, final and stressed
Parse = list[tuple[Role, Form]]


class Constituents:
    """Where the lexicon marks no syllable edge, an onset is the longest that some word begins with."""

    def __init__(self, design: OnsetRime, lexicon: Data) -> None:
        self._design = design
        self._counts: dict[Role, dict[Form, float]] = defaultdict(lambda: defaultdict(float))
        words = [list(self._stretches(form)) for form in lexicon.forms]
        initial = {(), *(stretches[0][0][0][1] for stretches in words)}
        for stretches, frequency in zip(words, lexicon.frequencies, strict=True):
            for parses in stretches:
                for role, part in next((parse for parse in parses if parse[-1][1] in initial), parses[0]):
                    self._counts[role][part] += frequency
        self._totals = {role: sum(counts.values()) for role, counts in self._counts.items()}
        self._words = sum(lexicon.frequencies)
        self._unseen = min(1, *lexicon.frequencies) / 2

    def penalties(self, words: Words) -> Floats:
        symbols = words.symbols.tolist()
        forms = (tuple(symbols[start:end]) for start, end in pairwise(words.starts.tolist()))
        return np.array([sum(min(map(self._cost, parses)) for parses in self._stretches(form)) for form in forms])

    def _cost(self, parse: Parse) -> float:
        return -sum(
            math.log(self._counts[role].get(part, self._unseen) / self._totals.get(role, self._words))
            for role, part in parse
        )

    def _stretches(self, form: Form) -> Iterator[list[Parse]]:
        """The ways to parse the first onset, each stretch from a vowel to the next, and the last rime.

        Longer onsets come first. A word without a vowel is all onset.
        """
        vowels = [at for at, symbol in enumerate(form) if symbol in self._design.vowels] or [len(form)]

        def part(kind: str, syllable: int, start: int, end: int) -> tuple[Role, Form]:
            stressed = not self._design.stressed.isdisjoint(form[vowels[syllable] :][:1])
            role = kind, syllable == 0, syllable == len(vowels) - 1, stressed
            return role, tuple(symbol for symbol in form[start:end] if symbol != SYLLABLE_EDGE)

        yield [[part("onset", 0, 0, vowels[0])]]
        for n, (vowel, following) in enumerate(pairwise(vowels)):
            cuts = range(vowel + 1, following + 1)
            marked = [cut for cut in cuts if form[cut] == SYLLABLE_EDGE]
            yield [[part("rime", n, vowel, cut), part("onset", n + 1, cut, following)] for cut in marked or cuts]
        yield [[part("rime", len(vowels) - 1, vowels[-1], len(form))]]
