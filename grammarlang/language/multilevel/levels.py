"""The levels of a grammar, and the rows of forms that are written on them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, count, pairwise, product

from grammarlang.errors import GrammarError, Place, each, error, listing
from grammarlang.formats.forms import Alphabet
from grammarlang.language.multilevel import scales
from grammarlang.language.rows import Reader, Row, Written, written
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.phonology.inventory import MORPHEME_EDGE, Form
from grammarlang.phonology.levels import Chain, Level, given, only
from grammarlang.phonology.multilevel import Datum, Query, Question

MOST_LEVELS = 12

Readings = list[tuple[Form, float]]


def declare_levels(source: Source) -> list[Level]:
    """They have no segments yet."""
    if not source.of_kind("levels"):
        raise GrammarError
    first, *others = source.of_kind("levels")
    for block in others:
        source.diagnostics.error(block.head.place, f"`levels` is given twice, first at {first.head.place}", "keep one")
    levels: list[Level] = []
    for form in written(first.head):
        if not form.brackets or len(form.text.split()) != 1 or form.text.strip() in [level.name for level in levels]:
            raise error(
                form.place, "a level needs a name of its own, in its brackets", "write, for example, `/surface/`"
            )
        levels.append(Level(form.text.strip(), (form.brackets[0], form.brackets[1])))
    if len(levels) < 2:
        raise GrammarError  # it is another `levels` that has several
    if len(levels) > MOST_LEVELS:
        raise error(first.head.place, f"there are more than {MOST_LEVELS} levels")
    for head in (block.head for block in source.of_kind("scale")):
        n = level_named(head[0], levels, source)
        if levels[n].symbolic or head[1].text in [cue.name for cue in levels[n].cues]:
            raise error(head.place, "each cue is declared once, on a level that is not in quotes")
        levels[n] = replace(levels[n], cues=(*levels[n].cues, scales.cue(head)))
        if math.prod(cue.steps for cue in levels[n].cues) > scales.MOST_POINTS:
            raise error(
                head.place, f"together, the cues have more than {scales.MOST_POINTS:,} values", "take larger steps"
            )
    return levels


def level_named(name: Node, levels: Sequence[Level], source: Source) -> int:
    names = [level.name for level in levels]
    if name.text not in names:
        raise source.unknown(name, "a level", names)
    return names.index(name.text)


def link_named(upper: Node, lower: Node, levels: Sequence[Level], source: Source) -> int:
    above, below = each(lambda name: level_named(name, levels, source), (upper, lower))
    if below != above + 1:
        links = listing(f"{one.name} -> {other.name}" for one, other in pairwise(levels))
        raise error(lower.place, f"`{lower.text}` is not the level just under `{upper.text}`", f"the links are {links}")
    return above


class ChainReader(Reader):
    def __init__(self, levels: Sequence[Level], segments: Sequence[str], source: Source) -> None:
        self.alphabet, self.source = Alphabet(segments, morphemes=True), source
        self.levels = tuple(
            replace(level, segments=segments, spaced=bool(self.alphabet.splittable)) for level in levels
        )
        self.columns, self.layered = [level.name for level in levels], len(levels) > 2
        self.morphemes: dict[int, set[str]] = {}  # by level, if a lexicon lists them
        self._groups = count()
        self._placings = cache(self._placings_of)

    def data(self, rows: Sequence[Row]) -> list[Datum]:
        placings = each(lambda row: self.placing(row.forms), rows)
        by_level: dict[int, list[Written]] = {}
        for row, placing in zip(rows, placings, strict=True):
            for form, level in zip(row.forms, placing, strict=True):
                by_level.setdefault(level, []).append(form)
        readings = dict(each(lambda level: (level, iter(self.read(level, by_level[level]))), by_level))
        data = []
        for row, placing in zip(rows, placings, strict=True):
            choices = list(product(*(next(readings[level]) for level in placing)))
            group = next(self._groups) if len(choices) > 1 else None
            for choice in choices:
                forms, share = (
                    dict(zip(placing, (form for form, _ in choice), strict=True)),
                    math.prod(s for _, s in choice),
                )
                data.append(
                    datum(tuple(map(forms.get, range(len(self.levels)))), row.frequency * share, row.place, group)
                )
        return data

    def questions(self, forms: Sequence[Written], place: Place) -> list[Question]:
        rows: list[list[tuple[Written, int]]] = []
        for form, level in self._in_turn(forms):
            if not rows or level == rows[-1][0][1]:
                rows.append([])
            rows[-1].append((replace(form, level=level), level))
        questions = []
        for row in rows:
            (start, _), *rest = row
            if len({level for _, level in row}) == len(row):
                questions.append(Question(self.datum([form for form, _ in row], place)))
            else:
                shown = tuple(self.query([start, form], place) for form, _ in rest)
                questions.append(Question(self.datum([start], place), shown))
        return questions

    def mapping(self, start: Sequence[Written], end: Sequence[Written], place: Place) -> tuple[Query, Query]:
        forms = [replace(form, level=level) for form, level in self._in_turn([*start, *end])]
        if len({form.level for form in forms}) < len(forms):
            raise error(end[0].place, "the two sides of `->` must be on different levels")
        return self.query(forms[: len(start)], place), self.query(forms, place)

    def placing(self, forms: Sequence[Written]) -> tuple[int, ...]:
        """The level of each form. Where levels share their brackets, the forms go from the top down."""
        placings = self._placings(tuple((form.brackets, form.level) for form in forms))
        if len(placings) == 1:
            return placings[0]
        for form in forms:
            if not self._fitting(form.brackets, form.level):
                choices = listing(level.name.join(level.brackets) for level in self.levels)
                raise error(form.place, "no level has these brackets", f"the levels are {choices}")
        if placings:
            raise error(
                forms[0].place, "these forms fit more than one level", "give a form for each level that is alike"
            )
        raise error(forms[-1].place, "this row has two forms on one level")

    def read(self, level: int, forms: Sequence[Written]) -> list[Readings]:
        own = self.levels[level]
        if own.strings:
            if self.source.file_missing:
                raise GrammarError
            strings = self.alphabet.read_all(
                [form.text for form in forms], lambda n: forms[n].place, self.source.diagnostics
            )
            # Further down, morphemes are hidden structure.
            shown = level == 0 or level - 1 in self.morphemes
            return [[(form if shown else tuple(s for s in form if s != MORPHEME_EDGE), 1.0)] for form in strings]
        return each(lambda form: self._read(level, form), forms)

    def form(self, level: int, form: Written) -> Form:
        (first, _), *others = self.read(level, [form])[0]
        if others:
            raise error(form.place, "`±` stands only in data")
        return first

    def _read(self, level: int, form: Written) -> Readings:
        own, known = self.levels[level], self.morphemes.get(level)
        if form.text.strip() == "∅" or (own.cues and form.text.strip() == "null"):
            return [((), 1.0)]
        if own.cues:
            return scales.readings(own, form.text, form.place)
        parts = [piece for part in form.parts for piece in ([part] if not known or part in known else part.split("-"))]
        for part in parts if known else ():
            if part not in (known or ()):
                raise self.source.unknown(
                    Node("STRING", part, form.place), "a morpheme of the lexicon", sorted(known or ())
                )
        return [(tuple(map(own.symbol, parts)), 1.0)]

    def _in_turn(self, forms: Sequence[Written]) -> Iterator[tuple[Written, int]]:
        placings = self._placings(tuple((form.brackets, form.level) for form in forms))
        if len(placings) == 1:
            return zip(forms, placings[0], strict=True)
        return ((form, self.placing([form])[0]) for form in forms)

    def _fitting(self, brackets: str, level: int | None) -> list[int]:
        if level is not None:
            return [level]
        return [n for n, own in enumerate(self.levels) if brackets in ("", "".join(own.brackets))]

    def _placings_of(self, forms: tuple[tuple[str, int | None], ...]) -> list[tuple[int, ...]]:
        fitting = [self._fitting(*form) for form in forms]
        if all(len(levels) == 1 for levels in fitting):
            return [placing] if len(set(placing := tuple(levels[0] for levels in fitting))) == len(forms) else []
        placings = combinations(range(len(self.levels)), len(forms))
        return [p for p in placings if all(level in levels for level, levels in zip(p, fitting, strict=True))]


def datum(chain: Chain, frequency: float, place: Place, group: int | None = None) -> Datum:
    top, bottom = (levels := given(chain))[0], levels[-1]
    if top == bottom:
        return Datum(chain, None if top else chain, None, frequency, place, group)
    return Datum(chain, only(chain, top), only(chain, bottom), frequency, place, group)
