"""Cutting written forms into segments."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from grammarlang.errors import Diagnostics, GrammarError, Place, counted, listing
from grammarlang.phonology.data import LONGEST_FORM
from grammarlang.phonology.inventory import MORPHEME_EDGE, SYLLABLE_EDGE, Form
from grammarlang.phonology.spelling import INVISIBLE

LOOK_ALIKES = str.maketrans("ɡʼ’‘′ː꞉", "g''''::")
UNTIED = str.maketrans("", "", "\u0361\u035c")
RESERVED = "-+=()ˈˌσμ"
SPACE = re.compile(r"\S\s+\S")
MOST_LISTED = 20


class Unreadable(Exception):
    """A form cannot be read because of `part`."""

    def __init__(self, part: str, cause: str, repair: str) -> None:
        self.part, self.cause, self.repair = part, cause, repair


class Alphabet:
    """The declared segments, as people write them."""

    def __init__(self, segments: Sequence[str], morphemes: bool = False) -> None:
        self.segments = tuple(segments)
        self.numbers = {symbol: number for number, symbol in enumerate(segments)}
        self._alike: dict[str, list[int]] = {}
        for number, symbol in enumerate(segments):
            self._alike.setdefault(_look(symbol), []).append(number)
        # Cutting works on decomposed text, where a tone mark can be a segment of its own.
        edges = {".": SYLLABLE_EDGE} | ({"-": MORPHEME_EDGE} if morphemes else {})
        self._edges = {mark: edge for mark, edge in edges.items() if mark not in self.numbers}
        self._pieces = self._edges | {_decomposed(symbol): n for symbol, n in self.numbers.items()}
        self._cutter = _longest_of(self._pieces)

    def find(self, symbol: str) -> int | None:
        """The segment, or the only one that looks like it."""
        alike = self._alike.get(_look(symbol), [])
        return self.numbers.get(symbol, alike[0] if len(alike) == 1 else None)

    def read_all(self, texts: Sequence[str], place: Callable[[int], Place], diagnostics: Diagnostics) -> list[Form]:
        """Forms that stand together. Like faults are reported once, with a count."""
        spaced = self.mostly_spaced(texts)
        forms: list[Form] = []
        faults: dict[str, tuple[Unreadable, list[int]]] = {}
        for row, text in enumerate(texts):
            try:
                forms.append(self.read(text, spaced))
            except Unreadable as fault:
                faults.setdefault(fault.cause, (fault, []))[1].append(row)
        for first, rows in list(faults.values())[:MOST_LISTED]:
            lines = ", ".join(str(place(row).line) for row in rows[:4]) + (", …" if len(rows) > 4 else "")
            often = f" (in {len(rows):,} forms: lines {lines})" if len(rows) > 1 else ""
            diagnostics.error(place(rows[0]).find(first.part), first.cause + often, first.repair)
        if rest := list(faults.values())[MOST_LISTED:]:
            parts = listing(fault.part for fault, _ in rest)
            diagnostics.error(place(rest[0][1][0]), f"from here on, these cannot be read either: {parts}")
        if faults:
            raise GrammarError
        if not spaced and self.splittable:
            self._warn_of_other_cuts(texts, forms, place, diagnostics)
        return forms

    def mostly_spaced(self, texts: Sequence[str]) -> bool:
        """If so, a form without spaces is one segment. Otherwise it is cut into segments."""
        spaced = sum(map(bool, map(SPACE.search, texts)))
        return spaced > 0 and 2 * spaced > sum(text.strip() not in self.numbers for text in texts)

    def read(self, text: str, spaced: bool) -> Form:
        try:
            if spaced:
                form = tuple(map(self.numbers.__getitem__, text.split()))
            else:
                form = tuple(map(self._pieces.__getitem__, self._cutter.findall(_decomposed(text.strip()))))
        except KeyError:
            form = self._read_slowly(text.strip(), spaced)
        if not text.strip():
            raise Unreadable("", "the form is missing", "write `∅` for the empty form")
        if len(form) > LONGEST_FORM:
            raise Unreadable("", f"a form has more than {LONGEST_FORM} segments", "put each word on its own line")
        return _inner_edges(form) if SYLLABLE_EDGE in form else form

    def _read_slowly(self, text: str, spaced: bool) -> Form:
        if text in ("∅", "null"):
            return ()
        if text[0] + text[-1] == "[]" and "[" not in self.numbers:
            return self.read(text[1:-1], spaced)
        if not spaced and SPACE.search(text):
            if all(symbol in self._edges or self.find(symbol) is not None for symbol in text.split()):
                return self.read(text, spaced=True)
            for word in text.split():
                self.read(word, spaced=False)
            repair = "remove it, or put each word on its own line"
            raise Unreadable(text, "there is a space in this form, and the other forms have none", repair)
        if not spaced:
            # The longest match may lead to a dead end.
            cuts = self._cuts(text) if len(text) <= LONGEST_FORM else []
            if len(cuts) > 1:
                cause = f"`{text}` could be `{_composed(cuts[0])}` or `{_composed(cuts[1])}`"
                raise Unreadable(text, cause, "put spaces between the segments to settle it")
            if not cuts:
                raise self._stuck(text)
            return tuple(map(self._pieces.__getitem__, cuts[0].split()))
        form = []
        for symbol in text.translate({ord(mark): f" {mark} " for mark in self._edges}).split():
            segment = self._edges.get(symbol, self.find(symbol))
            if segment is None:
                raise self._unknown(symbol)
            form.append(segment)
        return tuple(form)

    def _stuck(self, text: str) -> Unreadable:
        """Why longest match fails on an unspaced form."""
        text = _decomposed(text)
        at = next(piece.start() for piece in self._cutter.finditer(text) if piece[0] not in self._pieces)
        for piece in _longest_of(map(_decomposed, self._alike)).finditer(text.translate(LOOK_ALIKES)):
            written = _composed(text[piece.start() : piece.end()])
            if piece.start() <= at < piece.end() and (segment := self.find(written)) is not None:
                declared = self.segments[segment]
                if declared != written:
                    return Unreadable(
                        written,
                        f"`{written}` ({_code_points(written)}) only looks like the segment `{declared}`",
                        f"write `{declared}` ({_code_points(declared)}), or put spaces between the segments",
                    )
        start, end = at, at + 1
        while start and unicodedata.combining(text[start]):
            start -= 1
        while end < len(text) and unicodedata.combining(text[end]):
            end += 1
        return self._unknown(_composed(text[start:end]))

    def _unknown(self, symbol: str) -> Unreadable:
        if hidden := re.search(f"[{INVISIBLE}]", symbol):
            return Unreadable(hidden[0], f"there is an invisible character, {_code_points(hidden[0])}", "delete it")
        if symbol in RESERVED:
            repair = "it is reserved for morphemes and prosody: remove it, or declare it as a segment"
        elif symbol == "#":
            repair = "a form has its edges without `#`"
        elif symbol.isdigit():
            repair = "a frequency stands apart from its form: in a table after a tab, else after the brackets"
        elif cased := [segment for segment in self.segments if segment.casefold() == symbol.casefold()]:
            repair = f"letter case counts: did you mean `{cased[0]}`?"
        elif all(piece in self._pieces for piece in self._cutter.findall(_decomposed(symbol))):
            repair = "the other forms are spaced, so put spaces between these segments too"
        else:
            repair = "correct it, or add it to `segments`"
        return Unreadable(symbol, f"`{symbol}` is not a declared segment", repair)

    @cached_property
    def splittable(self) -> frozenset[int]:
        """The segments at whose start another cut could begin."""
        return frozenset(
            number
            for piece, number in self._pieces.items()
            for cut in range(1, len(piece))
            if piece[:cut] in self._pieces
            and any(other.startswith(piece[cut:]) or piece.startswith(other, cut) for other in self._pieces)
        )

    def _warn_of_other_cuts(
        self, texts: Sequence[str], forms: list[Form], place: Callable[[int], Place], diagnostics: Diagnostics
    ) -> None:
        rows = [row for row, form in enumerate(forms) if not self.splittable.isdisjoint(form)]
        if ambiguous := [(row, cuts) for row in rows if len(cuts := self._cuts(texts[row].strip("[] "))) > 1]:
            row, (read, other) = ambiguous[0]
            more = listing(texts[row] for row, _ in ambiguous[1:])
            diagnostics.warn(
                place(row).find(texts[row]),
                f"`{texts[row]}` is read as `{_composed(read)}`, but could be `{_composed(other)}`"
                + (f"; likewise {counted(len(ambiguous) - 1, 'other form')}: {more}" if more else ""),
                "put spaces between the segments to settle it",
            )

    def _cuts(self, text: str) -> list[str]:
        """Up to two ways of cutting a text, longest match first."""
        text, widest = _decomposed(text), max(map(len, self._pieces))
        cuts = {len(text): [""]}
        for start in reversed(range(len(text))):
            ends = [end for end in range(min(start + widest, len(text)), start, -1) if text[start:end] in self._pieces]
            cuts[start] = [f"{text[start:end]} {rest}".strip() for end in ends for rest in cuts[end]][:2]
        return cuts[0]


def _inner_edges(form: Form) -> Form:
    """A word edge is a syllable edge already."""
    form = form[form[0] == SYLLABLE_EDGE : len(form) - (form[-1] == SYLLABLE_EDGE)]
    edged = (SYLLABLE_EDGE, *form, SYLLABLE_EDGE)
    if (SYLLABLE_EDGE, SYLLABLE_EDGE) in pairwise(edged):
        raise Unreadable(".", "a syllable is empty", "remove one `.`")
    return form


def _longest_of(pieces: Iterable[str]) -> re.Pattern[str]:
    """Matches the longest piece, or else any one character."""
    return re.compile("|".join([*map(re.escape, sorted(pieces, key=len, reverse=True)), "(?s:.)"]))


def _look(symbol: str) -> str:
    return symbol.translate(LOOK_ALIKES).translate(UNTIED)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _code_points(text: str) -> str:
    return " ".join(f"U+{ord(character):04X}" for character in text)
