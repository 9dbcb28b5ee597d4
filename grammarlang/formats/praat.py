"""Praat's text files, long and short: a stream of values, which only their order tells apart."""

import re
from bisect import bisect
from itertools import accumulate
from pathlib import Path

from grammarlang.errors import GrammarError, Place, error, listing, suggest
from grammarlang.formats.sheet import is_workbook
from grammarlang.formats.tableaux import Counted, Tableaux, TypedConstraint, TypedRow
from grammarlang.formats.text import read_lines, shown
from grammarlang.phonology.data import Column

STRATEGIES = {
    "OptimalityTheory": "ot",
    "HarmonicGrammar": "hg",
    "LinearOT": "linear-ot",
    "PositiveHG": "positive-hg",
    "ExponentialHG": "exponential-hg",
    "MaximumEntropy": "maxent",
    "ExponentialMaximumEntropy": "exponential-maxent",
}

# A text, a choice, a comment, a number, or a word that only labels what follows.
WORD = re.compile(r'"(?P<text>(?:[^"]|"")*)"|<(?P<choice>\w+)>|!.*|(?P<number>[-+−]?\.?\d\S*)|\S+')
NOUNS = {"text": "text in quotes", "choice": "a decision strategy in angle brackets", "number": "a number"}


def praat_values(path: Path, named_at: Place) -> "Values | None":
    """None if the file is not Praat's."""
    lines = [""] if is_workbook(path) else read_lines(path, named_at)
    return Values(shown(path), lines) if "ooTextFile" in next(filter(str.strip, lines), "") else None


class Values:
    def __init__(self, file: str, lines: list[str]) -> None:
        self._file, self._lines = file, lines
        self._starts = list(accumulate(len(line) + 1 for line in lines))
        self._words = (word for word in WORD.finditer("\n".join(lines)) if word.lastgroup)
        self._span = (0, 0)
        self.text("the kind of file")
        self.kind, _, version = self.text("the class of object").partition(" ")
        self.version = int(version) if version.isdecimal() else 0

    @property
    def place(self) -> Place:
        """Of the last value."""
        line = bisect(self._starts, self._span[0])
        start = self._span[0] - (self._starts[line - 1] if line else 0)
        return Place(self._file, line + 1, self._lines[line], start, start + self._span[1] - self._span[0])

    def text(self, what: str) -> str:
        return " ".join(self._next("text", what).replace('""', '"').split())

    def strategy(self) -> str:
        if (name := self._next("choice", "the decision strategy")) not in STRATEGIES:
            raise error(self.place, f"`{name}` is not a decision strategy", suggest(name, STRATEGIES))
        return STRATEGIES[name]

    def number(self, what: str, least: float = -1e15) -> float:
        above, _, below = self._next("number", what).replace("−", "-").partition("/")
        try:
            number = float(above) / float(below or 1)
        except (ValueError, ZeroDivisionError):
            number = float("nan")
        if not least <= number <= 1e15:
            raise error(self.place, f"this cannot be {what}")
        return number

    def whole(self, what: str, least: int = 0, most: float = 1e9) -> int:
        if not (number := self.number(what, least)).is_integer() or number > most:
            raise error(self.place, f"this cannot be {what}")
        return int(number)

    def finish(self) -> None:
        if word := next(self._words, None):
            self._span = word.span()
            raise error(self.place, "the file goes on past what its counts announce", "correct the count above")

    def wrong_kind(self, wanted: list[str]) -> GrammarError:
        return error(
            self.place, f"this is a Praat file of the class `{self.kind}`", f"here it must be {listing(wanted)}"
        )

    def _next(self, kind: str, what: str) -> str:
        word = next(self._words, None)
        if word is None:
            raise error(self.place, f"the file ends before {what}", "a count above may be too high")
        self._span = word.span()
        if word.lastgroup != kind:
            raise error(self.place, f"expected {what}, as {NOUNS[kind]}", "a count above may be wrong")
        return word[kind]


def read_grammar(values: Values) -> Tableaux:
    if values.kind not in ("OTGrammar", "OTMulti"):
        raise values.wrong_kind(["OTGrammar", "OTMulti"])
    grammar = Tableaux([], overt=True, theory=values.strategy() if values.version else "ot")
    grammar.leak = values.number("the leak") if values.version > 1 else 0
    for _ in range(values.whole("the number of constraints", 1)):
        name, place = values.text("a constraint's name"), values.place
        value, _disharmony = values.number("a ranking value"), values.number("a disharmony")
        plasticity = values.number("a plasticity", 0) if values.version > 1 else 1
        grammar.constraints.append(TypedConstraint(name, place, "", value, plasticity))
    constraints = len(grammar.constraints)

    def rows() -> list[TypedRow]:
        found = []
        for _ in range(values.whole("the number of candidates", 1)):
            output, place = values.text("a candidate"), values.place
            found.append(
                TypedRow(output, tuple(values.number("a number of violations") for _ in range(constraints)), place)
            )
        return found

    if values.kind == "OTMulti":
        grammar.tableaux.append((None, rows()))
    else:
        for _ in range(values.whole("the number of fixed rankings")):
            higher, lower = (values.whole("a constraint's number", 1, constraints) - 1 for _ in range(2))
            grammar.fixed.append((higher, lower))
        grammar.tableaux += [
            (values.text("an input"), rows()) for _ in range(values.whole("the number of tableaus", 1))
        ]
    values.finish()
    return grammar


def column_labels(values: Values) -> list[str]:
    return [values.text("a column's label") for _ in range(values.whole("the number of columns", 1))]


def read_distribution(values: Values, column: Column | None) -> list[Counted]:
    rows = []
    if values.kind == "PairDistribution":
        for _ in range(values.whole("the number of pairs", 1)):
            forms, place = (values.text("an input"), values.text("an output")), values.place
            rows.append(Counted(forms, values.number("a frequency", 0), place.span(0, 0)))
    elif values.kind == "Distributions":
        labels = column_labels(values)
        if column and column.name not in labels:
            raise error(column.place, f"the file has no column `{column.name}`", suggest(column.name, labels))
        if not column and len(labels) > 1:
            raise error(values.place, "the file has several distributions", f'choose one: `frequency "{labels[0]}"`')
        for _ in range(values.whole("the number of rows", 1)):
            form, place = values.text("a form"), values.place
            counts = [values.number("a frequency", 0) for _ in labels]
            rows.append(Counted((form,), counts[labels.index(column.name) if column else 0], place))
    else:
        raise values.wrong_kind(["PairDistribution", "Distributions"])
    values.finish()
    return rows


def write_grammar(grammar: Tableaux) -> str:
    flat, strategy = grammar.tableaux[0][0] is None, {theory: name for name, theory in STRATEGIES.items()}
    lines = [*_header("OTMulti 2" if flat else "OTGrammar 2"), f"<{strategy[grammar.theory or 'ot']}>"]
    lines += [f"{grammar.leak!r} ! leak", f"{len(grammar.constraints)} constraints"]
    for n, c in enumerate(grammar.constraints, 1):
        value = 100.0 if c.value is None else c.value
        lines.append(f"constraint [{n}]: {_quoted(c.name)} {value!r} {value!r} {c.plasticity!r}")
    if not flat:
        lines += ["", f"{len(grammar.fixed)} fixed rankings", *(f"   {a + 1} {b + 1}" for a, b in grammar.fixed)]
        lines += ["", f"{len(grammar.tableaux)} tableaus"]
    for number, (name, rows) in enumerate(grammar.tableaux, 1):
        lines.append(f"{len(rows)} candidates" if name is None else f"input [{number}]: {_quoted(name)} {len(rows)}")
        for n, row in enumerate(rows, 1):
            if not all(float(count).is_integer() and abs(count) < 2**15 for count in row.marks):
                raise error(row.place, f"Praat holds only small whole numbers of marks, and `{row.output}` has others")
            lines.append(f"   candidate [{n}]: {_quoted(row.output)} {' '.join(str(int(m)) for m in row.marks)}")
    return "\n".join(lines) + "\n"


def write_distribution(rows: list[Counted]) -> str:
    """The rows have two forms each, or all only one."""
    pairs = len(rows[0].forms) == 2
    lines = _header("PairDistribution" if pairs else "Distributions") + ['1 column "frequency"'] * (not pairs)
    lines += [f"{len(rows)} rows", *(f"{' '.join(map(_quoted, row.forms))} {row.frequency!r}" for row in rows)]
    return "\n".join(lines) + "\n"


def _header(kind: str) -> list[str]:
    return ['File type = "ooTextFile"', f'Object class = "{kind}"', ""]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
