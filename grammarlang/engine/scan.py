"""The inner loops of induction: a `scan` of every triple of classes, and a `climb` through longer sequences."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.kernel import kernel

TIE = 1e-9  # merits this close are equal, so that rounding never picks a constraint
REWARD = 2.0  # how much dearer a reward is than a ban: bans read better, and predict as well
Z = 1.2815515655446004  # the 90% point of the normal distribution


class Axis(NamedTuple):
    """The classes that one term may take, and a plan for summing counts over all of them.

    Row r of the sums is symbol r, and past the symbols the sum of two earlier rows, its `parts`. A class
    is mostly a smaller one and a little more, so this costs about one addition a class.
    """

    members: Floats  # (class, symbol) → 0 or 1
    sizes: Floats
    rows: Integers  # class → its row
    parts: Integers

    @classmethod
    def of(cls, classes: Sequence[frozenset[int]], symbols: int) -> "Axis":
        members = np.zeros((len(classes), symbols))
        for number, segments in enumerate(classes):
            members[number, list(segments)] = 1
        masks = [sum(1 << symbol for symbol in np.flatnonzero(row).tolist()) for row in members]
        rows = {1 << symbol: symbol for symbol in range(symbols)}
        parts: list[tuple[int, int]] = []

        def row(mask: int) -> int:
            if mask not in rows:
                largest = max((part for part in rows if part & mask == part), key=int.bit_count)
                parts.append((rows[largest], row(mask ^ largest)))
                rows[mask] = len(rows)
            return rows[mask]

        for mask in sorted(masks, key=int.bit_count):
            row(mask)
        own_rows = np.array([rows[mask] for mask in masks], np.uint32)
        return cls(members, members.sum(axis=1), own_rows, np.array(parts, np.uint32).reshape(-1, 2))


@kernel
def gain(observed: float, expected: float, precision: float, rewards: bool = False) -> tuple[float, float]:
    """The most that a new constraint can raise the log posterior if its marks are Poisson, and at what weight.

    That is the maximum of E(1 − exp(−w)) − Ow − precision · w²/2, over w ≥ 0 unless there are `rewards`.
    """
    if expected > observed:
        weight = math.log((expected + precision) / (observed + precision))
    elif rewards and expected < observed:
        expected = max(expected, 1e-9)
        weight = -min(math.log(observed / expected), observed / precision)  # from here Newton never overshoots
    else:
        return 0.0, 0.0
    for _ in range(50):
        left = expected * math.exp(-weight)
        step = (left - observed - precision * weight) / (left + precision)
        weight += step
        if abs(step) < 1e-7:
            break
    return -expected * math.expm1(-weight) - observed * weight - precision * weight * weight / 2, weight


@kernel
def upper_limit(observed: float) -> float:
    """The one-sided 90% limit on the mean of a Poisson count, in the Wilson-Hilferty approximation."""
    n = observed + 1
    root = 1 - 1 / (9 * n) + Z / (3 * math.sqrt(n))
    return n * root * root * root


@kernel
def _promise(observed: float, expected: float, precision: float, ceiling: float) -> float:
    """A cheap upper bound on the gain or, given a ceiling on O/E, the room left under it.

    Without a prior both are subadditive: the sum over single symbols bounds every class of them.
    """
    room = (ceiling if ceiling else 1.0) * expected - observed
    room = room if room > 0 else 0.0
    return room if ceiling else room * room / (expected + observed + 2 * precision + 1e-300)


@kernel
def _add_up(sums: Floats, parts: Integers, width: int) -> None:
    first = len(sums) - len(parts)
    for row in range(len(parts)):
        total, one, other = sums[first + row], sums[parts[row, 0]], sums[parts[row, 1]]
        for cell in range(width):
            total[cell] = one[cell] + other[cell]


@kernel
def scan(
    observed: Floats,
    expected: Floats,
    axes: tuple[Axis, Axis, Axis],
    firsts: Integers,
    linked: tuple[int, int],
    pairs: Floats,
    taken: Integers,
    precision: float,
    ceiling: float,
    floor: float,
    slack: float,
    merits: Floats,
    winners: Integers,
) -> None:
    """For each of the first classes `firsts`, enter its best candidate in `merits` and `winners`.

    Without a `ceiling`, merit is gain, and what gains less than `floor`, or than `slack` times the best so
    far, is passed over. With one, merit is the number of sequences covered, among the candidates whose O/E
    is surely under it. Of equals the earliest wins. A candidate is numbered by its place in the cube of
    classes, and is left out if `taken` (sorted) lists it, or if the classes of its `linked` terms have no
    `pairs` of segments that an identity condition admits.
    """
    one, two, three = axes
    _, middle, last = observed.shape
    seconds, thirds = len(two.rows), len(three.rows)
    # Each row holds O, then E: by last symbol in `prefixes`, by hopeful second class in `triples`.
    prefixes = np.empty((middle + len(two.parts), 2 * last))
    triples = np.empty((last + len(three.parts), 2 * seconds))
    hopeful = np.empty(seconds, np.int64)
    for a in firsts:
        bar = upper_limit(0.0) if ceiling else floor
        prefixes[:middle] = 0
        for symbol in range(len(observed)):
            if one.members[a, symbol]:
                for row in range(middle):
                    for cell in range(last):
                        prefixes[row, cell] += observed[symbol, row, cell]
                    for cell in range(last):
                        prefixes[row, last + cell] += expected[symbol, row, cell]
        _add_up(prefixes, two.parts, 2 * last)
        n = 0
        for b in range(seconds):
            o, e = prefixes[two.rows[b], :last], prefixes[two.rows[b], last:]
            bound = 0.0
            for cell in range(last):
                bound += _promise(o[cell], e[cell], 0.0, ceiling)
            if bound >= bar:
                hopeful[n] = b
                n += 1
        if n == 0:
            continue
        for i in range(n):
            row = two.rows[hopeful[i]]
            for cell in range(last):
                triples[cell, i], triples[cell, n + i] = prefixes[row, cell], prefixes[row, last + cell]
        _add_up(triples, three.parts, 2 * n)
        for c in range(thirds):
            o, e = triples[three.rows[c], :n], triples[three.rows[c], n:]
            passing = 0
            for i in range(n):
                passing += _promise(o[i], e[i], precision, ceiling) >= bar
            for i in range(n if passing else 0):
                if _promise(o[i], e[i], precision, ceiling) < bar:
                    continue
                b = hopeful[i]
                classes, sizes = (a, b, c, 0), (one.sizes[a], two.sizes[b], three.sizes[c], 1.0)
                admitted = pairs[classes[linked[0]], classes[linked[1]]]
                if admitted == 0 or (ceiling and upper_limit(o[i]) > ceiling * e[i]):
                    continue
                if ceiling:
                    merit = sizes[0] * sizes[1] * sizes[2] * admitted / (sizes[linked[0]] * sizes[linked[1]])
                else:
                    merit = gain(o[i], e[i], precision)[0]
                number = (a * seconds + b) * thirds + c
                if merit < floor or merit < merits[a] * (1 - TIE if number < winners[a] else 1 + TIE):
                    continue
                at = np.searchsorted(taken, number)
                if at < len(taken) and taken[at] == number:
                    continue
                merits[a], winners[a] = merit, number
                if not ceiling:
                    floor = max(floor, slack * merit * (1 - TIE))
                    bar = max(floor, merit * (1 - TIE))


@kernel
def climb(
    ngrams: Integers,
    observed: Floats,
    expected: Floats,
    axis: Axis,
    prices: Floats,
    base: float,
    natural: int,
    positions: float,
    precision: float,
    rewards: bool,
    classes: Integers,
) -> float:
    """Change one of `classes` at a time, always the best change, while that raises the merit; gives that.

    Merit is gain over price: `base` and the `prices` of the classes. The marks of a broad pattern, which takes many
    of the data's `positions`, vary less than a Poisson count, so its gain is raised to match.
    `ngrams` is (term, n-gram) → symbol. At most one term takes a class past the first `natural`.
    """
    terms, size = ngrams.shape
    symbols = axis.members.shape[1]
    outside, misses = np.zeros((terms, symbols), np.int8), np.zeros(size, np.int8)
    change = np.empty(symbols, np.int8)
    close = np.empty(size + 1, np.uint32)
    sums = np.empty((symbols + len(axis.parts), 2 * terms))  # O and E, were a term changed to this row's class
    best, changed = 0.0, -1
    while True:
        price, complements, found = base, 0, 0
        for term in range(terms):
            price += prices[classes[term]]
            complements += classes[term] >= natural
            if changed in (-1, term):
                for symbol in range(symbols):
                    out = axis.members[classes[term], symbol] == 0
                    change[symbol], outside[term, symbol] = out - outside[term, symbol], out
                for n in range(size):
                    misses[n] += change[ngrams[term, n]]
        for n in range(size):
            close[found] = n
            found += misses[n] <= 1
        sums[:symbols] = 0
        for term in range(terms):
            for n in close[:found]:
                symbol = ngrams[term, n]
                if misses[n] == outside[term, symbol]:
                    sums[symbol, 2 * term] += observed[n]
                    sums[symbol, 2 * term + 1] += expected[n]
        _add_up(sums, axis.parts, 2 * terms)
        changed, choice = -1, 0
        for term in range(terms):
            for c in range(natural if complements > (classes[term] >= natural) else len(prices)):
                o, e = sums[axis.rows[c], 2 * term], sums[axis.rows[c], 2 * term + 1]
                cost = price - prices[classes[term]] + prices[c]
                cost *= max(1 - (o + e) / (2 * positions), 0.1) * (REWARD if o > e else 1)
                if (o - e) * (o - e) > best * cost * (e + min(o, e) + 2 * precision) and (rewards or o < e):
                    merit = gain(o, e, precision, rewards)[0] / cost
                    if merit - TIE * (1 + abs(merit)) > best:
                        best, changed, choice = merit, term, c
        if changed < 0:
            return best
        classes[changed] = choice
