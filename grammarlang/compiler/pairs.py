"""The marks of a pair of whole forms, found by lookup so that a large lexicon costs no more than a small one."""

from collections.abc import Iterable, Mapping
from functools import cache

from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.machines import Marks
from grammarlang.compiler.tables import whole
from grammarlang.engine.arrays import Words
from grammarlang.errors import Place
from grammarlang.phonology.inventory import Form
from grammarlang.phonology.levels import plain
from grammarlang.phonology.links import AnyDifference, Criterion, FormPair, FormSet


def holds(forms: FormSet, form: Form, segments: int, place: Place) -> bool:
    if forms.form is not None:
        return plain(form, forms.form) == forms.form
    if forms.pattern:
        return bool(compile_pattern(whole(forms.pattern), segments, place).violations(Words.pack([form]))[0])
    return bool(form) and all(form[cue] in places for cue, places in forms.cues)


class Side:
    """The sets of forms that constraints name on one level."""

    def __init__(self, sets: Iterable[FormSet], segments: int, place: Place) -> None:
        self.numbers = {forms: number for number, forms in enumerate(dict.fromkeys(sets))}
        self._segments, self._place = segments, place
        self._filed: dict[object, list[tuple[FormSet, int]]] = {}
        for forms, number in self.numbers.items():
            by_cue: list[object] = [("cue", cue, place) for cue, places in forms.cues[:1] for place in places]
            for key in by_cue or [None if forms.form is None else plain(forms.form)]:
                self._filed.setdefault(key, []).append((forms, number))
        self._cues = {cue for forms in self.numbers for cue, _ in forms.cues[:1]}
        self.holding = cache(self._holding)

    def _holding(self, form: Form) -> list[int]:
        keys = [None, plain(form), *(("cue", cue, form[cue]) for cue in self._cues if form)]
        filed = (entry for key in keys for entry in self._filed.get(key, ()))
        return [number for forms, number in filed if holds(forms, form, self._segments, self._place)]


class PairMarks:
    def __init__(self, constraints: Mapping[int, Criterion], segments: int, place: Place) -> None:
        pairs = {number: c.body for number, c in constraints.items() if isinstance(c.body, FormPair)}
        self._upper = Side((pair.upper for pair in pairs.values()), segments, place)
        self._lower = Side((pair.lower for pair in pairs.values()), segments, place)
        self._differences = [number for number, c in constraints.items() if isinstance(c.body, AnyDifference)]
        self._bans: dict[tuple[int, int], list[int]] = {}
        for number, pair in pairs.items():
            self._bans.setdefault((self._upper.numbers[pair.upper], self._lower.numbers[pair.lower]), []).append(number)

    def __call__(self, upper: Form, lower: Form) -> Marks:
        below = self._lower.holding(lower)
        violated = [c for above in self._upper.holding(upper) for n in below for c in self._bans.get((above, n), ())]
        if self._differences and plain(upper) != plain(lower):
            violated += self._differences
        return tuple((number, 1.0) for number in violated)
