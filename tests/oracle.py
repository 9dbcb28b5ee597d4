"""The slow, obvious way: match by backtracking, list every string, and sum. It shares no code with the package."""

import math
from dataclasses import dataclass, field
from itertools import product


@dataclass
class Term:
    """`match(symbols, at, bound)` yields (end, bound) for each way that the term matches from `at`."""

    text: str
    match: object = field(repr=False)


def one(text, admits, binds=lambda symbol: []):
    def match(symbols, at, bound):
        if at < len(symbols) and admits(symbols[at]):
            yield at + 1, bound + binds(symbols[at])

    return Term(text, match)


def sequence(terms):
    def match(symbols, at, bound):
        ways = [(at, bound)]
        for term in terms:
            ways = [way for at, bound in ways for way in term.match(symbols, at, bound)]
        return ways

    return Term(" ".join(term.text for term in terms), match)


def union(terms):
    text = "{" + " ".join(term.text for term in terms) + "}"
    return Term(text, lambda *state: [way for term in terms for way in term.match(*state)])


def optional(term):
    return Term(f"({term.text})", lambda symbols, at, bound: [(at, bound), *term.match(symbols, at, bound)])


def repeated(term, text):
    def match(symbols, at, bound):
        yield at, bound
        for end, more in term.match(symbols, at, bound):
            yield from match(symbols, end, more)

    return Term(text, match)


@dataclass
class Ban:
    """Terms bind (variable, value, negated). `different` asks for `where 1 ≠ 2`."""

    term: Term
    different: bool = False
    tier: tuple | None = None  # its text, and its segments

    @property
    def text(self):
        return f"* {self.term.text}" + " where 1 != 2" * self.different + (f" on {self.tier[0]}" if self.tier else "")

    @property
    def syllabic(self):
        return "." in self.term.text.replace("...", "")

    def violations(self, form):
        seen = [s for s in form if (self.syllabic if s == "." else not self.tier or s in self.tier[1])]
        symbols = ["#", *seen, "#"]
        ways = [way for start in range(len(symbols)) for way in self.term.match(symbols, start, [])]
        return len({end for end, bound in ways if self.agrees(bound)})

    def agrees(self, bound):
        for (name, value, negated), (other, its_value, its_negated) in product(bound, repeat=2):
            if name == other and not negated and (value == its_value) == its_negated:
                return False
            if self.different and (name, other) == (1, 2) and value == its_value:
                return False
        return True


def strings(segments, length, syllabic=False):
    gaps = [[(), (".",)] if syllabic and gap else [()] for gap in range(length)]
    for letters, edges in product(product(segments, repeat=length), product(*gaps)):
        yield tuple(symbol for edge, letter in zip(edges, letters, strict=True) for symbol in (*edge, letter))


def length(form):
    return sum(symbol != "." for symbol in form)


class Enumerated:
    def __init__(self, segments, bans, longest):
        self.bans = bans
        syllabic = any(ban.syllabic for ban in bans)
        self.marks = [[self.violations(s) for s in strings(segments, n, syllabic)] for n in range(longest + 1)]

    def violations(self, form):
        return [ban.violations(form) for ban in self.bans]

    def rivals(self, form, pool):
        return [marks for n in pool or [length(form)] for marks in self.marks[n]]

    def log_probability(self, form, weights, pool=None):
        total = sum(math.exp(-dot(weights, marks)) for marks in self.rivals(form, pool))
        return -dot(weights, self.violations(form)) - math.log(total)

    def gradient(self, form, weights, pool=None):
        rivals = self.rivals(form, pool)
        masses = [math.exp(-dot(weights, marks)) for marks in rivals]
        return [
            dot(masses, column) / sum(masses) - own
            for own, column in zip(self.violations(form), zip(*rivals, strict=True), strict=True)
        ]


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))
