"""Praat's text files, long and short: a stream of values, which only their order tells apart."""

import re
from bisect import bisect
from itertools import accumulate

from grammarlang.errors import GrammarError, Place, error, listing, suggest
from grammarlang.formats.tableaux import Counted, Tableaux, TypedConstraint, TypedRow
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


def is_praat(lines: list[str]) -> bool:
    return "ooTextFile" in next(line for line in lines if line.strip())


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


def read_distribution(values: Values, column: Column | None) -> list[Counted]:
    rows = []
    if values.kind == "PairDistribution":
        for _ in range(values.whole("the number of pairs", 1)):
            forms, place = (values.text("an input"), values.text("an output")), values.place
            rows.append(Counted(forms, values.number("a frequency", 0), place.span(0, 0)))
    elif values.kind == "Distributions":
        labels = [values.text("a column's label") for _ in range(values.whole("the number of columns", 1))]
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
