"""The slow, obvious way with two levels: list every alignment and syllabification, and count on plain strings."""

import math
from dataclasses import dataclass
from itertools import permutations, product

import oracle
import strategies
from hypothesis import strategies as st


@dataclass
class Gen:
    deletable: set
    deletions: int
    insertable: set
    insertions: int
    changes: set
    swaps: bool
    merges: dict  # two segments → what they may fuse into
    syllable: oracle.Term | None
    never: oracle.Ban | None
    text: str = ""

    def columns(self, upper, deleted=0, inserted=0):
        """Every alignment, as (upper segments, lower segments) in a row."""
        if not upper:
            yield []
        ways = []
        if upper:
            ways += [(upper[:1], (y,), 0, 0) for y in self.results(upper[0])]
        if upper and upper[0] in self.deletable and deleted < self.deletions and not inserted:
            ways += [(upper[:1], (), deleted + 1, 0)]
        if inserted < self.insertions:
            ways += [((), (y,), 0, inserted + 1) for y in self.insertable]
        if self.swaps and len({*upper[:2]}) == 2:
            ways += [(upper[:2], pair, 0, 0) for pair in product(self.results(upper[1]), self.results(upper[0]))]
        ways += [(upper[:2], (y,), 0, 0) for y in {y for z in self.merges.get(upper[:2], ()) for y in self.results(z)}]
        for above, below, *runs in ways:
            for rest in self.columns(upper[len(above) :], *runs):
                yield [(above, below), *rest]

    def results(self, segment):
        return {segment} | {y for x, y in self.changes if x == segment}

    def parses(self, lower):
        if not (self.syllable and lower):
            yield lower
            return
        for end in {end for end, _ in self.syllable.match(lower, 0, [])}:
            for rest in self.parses(lower[end:]):
                yield (*lower[:end], *(".", *rest)[: len(rest) and None])

    def candidates(self, upper):
        for columns in self.columns(upper):
            for lower in self.parses(tuple(y for _, below in columns for y in below)):
                if not (self.never and self.never.violations(lower)):
                    yield Candidate(upper, lower, columns)


@dataclass
class Candidate:
    upper: tuple
    lower: tuple
    columns: list

    def links(self):
        """Each correspondence as two spans, of the upper and of the lower form; an empty span is a gap."""
        places = [n for n, symbol in enumerate(self.lower) if symbol != "."]
        i = j = 0
        for above, below in self.columns:
            gap = places[j - 1] + 1 if j else 0
            ups = [(i + n, i + n + 1) for n in range(len(above))] or [(i, i)]
            downs = [(places[j + n], places[j + n] + 1) for n in range(len(below))] or [(gap, gap)]
            yield from zip(ups, downs[::-1] * (len(ups) // len(downs)), strict=True)
            i, j = i + len(above), j + len(below)


@dataclass
class Faithfulness:
    """A side is a term or None. Variables hold across the sides and the context."""

    above: oracle.Term | None
    below: oracle.Term | None
    left: oracle.Term
    right: oracle.Term
    level: str | None

    @property
    def text(self):
        focus = " -> ".join(side.text if side else "∅" for side in (self.above, self.below))
        return f"* {focus}" + (f" / {self.left.text} _ {self.right.text} in {self.level}" if self.level else "")

    def violations(self, candidate):
        marked = set()
        for number, (up, down) in enumerate(candidate.links()):
            form, (start, end) = (candidate.upper, up) if self.level == "underlying" else (candidate.lower, down)
            sees = "." in (self.left.text + self.right.text).replace("...", "")
            before, after = (
                [s for s in part if s != "." or sees] for part in (("#", *form[:start]), (*form[end:], "#"))
            )
            choices = (
                self.side(self.above, candidate.upper[slice(*up)]),
                self.side(self.below, candidate.lower[slice(*down)]),
                [
                    b
                    for at in range(len(before) + 1)
                    for stop, b in self.left.match(before, at, [])
                    if stop == len(before)
                ],
                [b for _, b in self.right.match(after, 0, [])],
            )
            if any(oracle.Ban(None).agrees([b for part in bound for b in part]) for bound in product(*choices)):
                marked.add(number if self.level == "underlying" or down[0] == down[1] else down)
        return len(marked)

    def side(self, term, segments):
        return [bound for _, bound in term.match(segments, 0, [])] if term else [[]] * (not segments)


@dataclass
class Simple:
    text: str
    violations: object


def structural(ban):
    return Simple(f"{ban.text}{'' if ban.tier else ' on surface'}", lambda candidate: ban.violations(candidate.lower))


def shaped(name, shape):
    return Simple(name, lambda candidate: sum((len(above), len(below)) == shape for above, below in candidate.columns))


def terms_of(drawn):
    return oracle.one(drawn[0], drawn[1].__contains__)


@st.composite
def gens(draw, sounds):
    def some():
        return draw(strategies.classes(sounds))

    (deleted, deletable), (inserted, insertable) = some(), draw(st.sampled_from([(s, {s}) for s in sounds.segments]))
    gen = Gen(
        deletable,
        draw(st.integers(0, 2)),
        insertable,
        draw(st.sampled_from([0, 1, 1, 2])),
        set(),
        draw(st.booleans()),
        {},
        None,
        None,
    )
    lines = [f"delete {deleted} at most {gen.deletions}"] * bool(gen.deletions) + ["swap"] * gen.swaps
    lines += [f"insert {inserted} at most {gen.insertions}"] * bool(gen.insertions)
    bundles = {s: [sounds.values[feature][s] for feature in strategies.FEATURES] for s in sounds.segments}
    if draw(st.booleans()):
        lines += ["change voice"]
        gen.changes |= {
            (x, y)
            for x, y in product(bundles, repeat=2)
            if bundles[x][1:] == bundles[y][1:] and bundles[x] != bundles[y]
        }
    if draw(st.booleans()):
        (one, sources), (other, targets) = some(), draw(st.sampled_from([(s, {s}) for s in sounds.segments]))
        lines += [f"change {one} -> {other}"]
        gen.changes |= set(product(sources, targets))
    if draw(st.integers(0, 2)) == 0:
        (one, firsts), (other, seconds) = some(), some()
        lines += [f"merge {one} {other}"]
        for x, y in product(firsts, seconds):
            gen.merges[x, y] = {
                z
                for z in bundles
                if all(v in pair for v, *pair in zip(bundles[z], bundles[x], bundles[y], strict=True))
            }
    if draw(st.booleans()):
        gen.syllable = oracle.sequence(
            [oracle.optional(terms_of(some())), terms_of(some()), oracle.optional(terms_of(some()))]
        )
        lines += [f"syllables {gen.syllable.text}"]
    if draw(st.integers(0, 3)) == 0:
        gen.never = oracle.Ban(oracle.sequence([terms_of(some()), terms_of(some())]))
        lines += [f"never {gen.never.text[2:]}"]
    gen.text = "levels /underlying/ [surface]\ngen underlying -> surface\n" + "".join(f"  {line}\n" for line in lines)
    return gen


@st.composite
def faithfulness(draw, sounds):
    one, other = (terms_of(draw(strategies.classes(sounds))) for _ in range(2))
    (first, second), different = draw(strategies.linked(sounds))
    level = draw(st.sampled_from([None, "underlying", "surface"]))
    context = st.lists(strategies.terms(sounds, level == "surface"), max_size=2 * bool(level))
    left, right = draw(context), draw(context)
    above, below = draw(st.sampled_from([(one, None), (None, one), (one, other), *[(first, second)] * (not different)]))
    if level and not different and above is not first and draw(st.booleans()):
        above, below = (first, below) if above else (above, first)
        draw(st.sampled_from([left, right])).append(second)
    return Faithfulness(above, below, oracle.sequence(left), oracle.sequence(right), level)


@dataclass
class Grammar:
    sounds: strategies.Sounds
    gen: Gen
    constraints: list
    inputs: list

    def text(self, values, more=""):
        lines = [
            f"{'structural' if 'on ' in c.text else 'faithfulness'}\n  C{n}: {c.text} weight {value}\n"
            for n, (c, value) in enumerate(zip(self.constraints, values, strict=True))
        ]
        return self.sounds.text + self.gen.text + "".join(lines) + more

    def tableau(self, upper):
        """Every candidate, as its form and its violations."""
        return [
            ("".join(c.lower) or "∅", tuple(own.violations(c) for own in self.constraints))
            for c in self.gen.candidates(upper)
        ]


@st.composite
def grammars(draw, fewest=1, most=5, longest=3):
    sounds = draw(strategies.sounds())
    gen = draw(gens(sounds))
    special = [
        shaped("Linearity", (2, 2)),
        shaped("Uniformity", (2, 1)),
        shaped("Max([])", (1, 0)),
        shaped("Dep([])", (0, 1)),
    ]
    kinds = st.one_of(faithfulness(sounds), strategies.bans(sounds, True).map(structural), st.sampled_from(special))
    inputs = draw(
        st.lists(
            strategies.forms(sounds, shortest=0, longest=longest - gen.insertions // 2),
            min_size=1,
            max_size=3,
            unique=True,
        )
    )
    return Grammar(sounds, gen, draw(st.lists(kinds, min_size=fewest, max_size=most)), inputs)


def winners(tableau, cost):
    best = min(cost(marks) for _, marks in tableau)
    return [(form, marks) for form, marks in tableau if cost(marks) == best]


def by_ranking(values):
    strata = sorted(set(values), reverse=True)
    return lambda marks: [
        sum(n for n, value in zip(marks, values, strict=True) if value == stratum) for stratum in strata
    ]


def probabilities(tableau, weights):
    masses = {}
    for form, marks in tableau:
        masses[form] = masses.get(form, 0) + math.exp(-oracle.dot(weights, marks))
    return {form: mass / sum(masses.values()) for form, mass in masses.items()}


def languages(tableaux, constraints, fixed=()):
    """By trying every ranking."""
    return {
        tuple(frozenset(form for form, _ in winners(tableau, by_ranking(values))) for tableau in tableaux)
        for values in permutations(range(constraints))
        if all(values[higher] > values[lower] for higher, lower in fixed)
    }
