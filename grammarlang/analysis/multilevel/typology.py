"""Factorial typology, from each input's contenders."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce

import numpy as np

from grammarlang.compiler.machines import explore
from grammarlang.compiler.spaces import Space
from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.product import product, project
from grammarlang.errors import Place, error
from grammarlang.learning.demotion import MOST_TIES, front, masks
from grammarlang.phonology.multilevel import Pairs, Query
from grammarlang.phonology.theories import Theory
from grammarlang.tables import Table

MOST_LANGUAGES = 200_000
MANY = 1000  # languages
MOST_STEPS = 60_000_000  # partial rankings that differ in their effect, times constraints


def typology(space: Space, inputs: Mapping[Query, Place], theory: Theory, place: Place) -> Table:
    """A language is a set of winners for each input, whatever alignments those forms have."""
    constraints, fixed = range(len(space.system.constraints)), space.system.fixed
    batches = [(lattices, n) for lattices in space.contests(list(inputs), constraints) for n in range(len(lattices))]
    fronts = [front(lattices, n, row) for (lattices, n), row in zip(batches, inputs.values(), strict=True)]
    languages = (ranked if theory.ranked else weighted)([own.profiles for own in fronts], fixed, place)
    winners: list[list[tuple[str, ...]]] = []
    for column, (query, own, (lattices, _)) in enumerate(zip(inputs, fronts, batches, strict=True)):
        used, numbers = np.unique(languages[:, column], return_inverse=True)
        paths = (own.paths(own.profiles[profile], MOST_TIES) for profile in used)
        forms = [
            tuple(sorted({space.text(space.candidate(lattices.labels[p].tolist()), query) for p in tied}))
            for tied in paths
        ]
        winners.append(distinct := sorted(set(forms)))
        languages[:, column] = np.array([distinct.index(form) for form in forms])[numbers]
    texts = [space.text(query) for query in inputs]
    rows = [
        (language, text, winner)
        for language, choices in enumerate(np.unique(languages, axis=0).tolist(), 1)
        for text, forms, choice in zip(texts, winners, choices, strict=True)
        for winner in forms[choice]
    ]
    columns = dict(zip(("language", "input", "winner"), zip(*rows, strict=True), strict=True))
    return Table("typology", {"theory": [theory.name] * len(rows), **columns})


def contenders(profiles: Floats, by_ranking: bool, place: Place) -> list[int]:
    """The profiles that some ranking, or some positive weights, make the only best."""
    return sorted((ranked if by_ranking else weighted)([profiles], (), place)[:, 0].tolist())


def ranked(fronts: Sequence[Floats], fixed: Pairs, place: Place) -> Integers:
    """For each OT language, the winning profile of each input.

    An input is an automaton that reads a ranking from the top, and whose state is the contenders still in the race.
    In their product, the beginnings of rankings that have the same effect are one state.
    """
    constraints = fronts[0].shape[1]
    races = [_race(profiles) for profiles in fronts]
    order, allowed = _order(fixed, constraints)

    def joined(joint: Integers, table: Integers) -> Integers:
        if not len(joint := product(joint, table, MOST_STEPS // constraints)):
            raise _too_many(place)
        return joint

    joint = reduce(joined, (table for table, _ in races), order)
    ends = np.flatnonzero(allowed[project(joint, order)])
    for table, winners in races:
        ends = ends[winners[project(joint, table)[ends]] >= 0]
    languages = np.unique(np.column_stack([winners[project(joint, table)[ends]] for table, winners in races]), axis=0)
    if len(languages) > MOST_LANGUAGES:
        raise _too_many(place)
    return languages


def _race(profiles: Floats) -> tuple[Integers, Integers]:
    """The table of such an automaton, and at each state the one contender that is left, or −1."""
    levels = [masks(np.unique(column)[:, None] == column) for column in profiles.T]
    winners = []

    def moves(alive: int) -> Iterator[tuple[int, int, int]]:
        winners.append(alive.bit_length() - 1 if alive.bit_count() == 1 else -1)
        for constraint, own in enumerate(levels):
            yield constraint, 0, next(filter(None, map(alive.__and__, own)))

    return _table((1 << len(profiles)) - 1, moves, len(levels)), np.array(winners)


def _order(fixed: Pairs, constraints: int) -> tuple[Integers, Integers]:
    """An automaton that remembers which dominant constraints it has read, and whether each state keeps to `fixed`."""
    above = [sum({1 << higher for higher, lower in fixed if lower == n}) for n in range(constraints)]
    dominant, allowed = sum({1 << higher for higher, _ in fixed}), []

    def moves(read: int) -> Iterator[tuple[int, int, int]]:
        allowed.append(read >= 0)
        for n in range(constraints):
            yield n, 0, -1 if above[n] & ~read else read | dominant & 1 << n

    return _table(0, moves, constraints), np.array(allowed)


def _table(start: int, moves: Callable[[int], Iterator[tuple[int, int, int]]], constraints: int) -> Integers:
    return np.array([target for _, _, _, target in explore(start, moves)], np.uint32).reshape(-1, constraints)


def weighted(fronts: Sequence[Floats], fixed: Pairs, place: Place) -> Integers:
    """The same for HG, with positive weights: input by input, each contender that the choices so far allow."""
    unit = np.eye(fronts[0].shape[1])
    base = np.vstack([unit, *(unit[higher] - unit[lower] for higher, lower in fixed)])
    options = []
    for profiles in fronts:
        possible = [
            n
            for n, own in enumerate(profiles)
            if _weights(np.vstack([base, np.delete(profiles, n, 0) - own])) is not None
        ]
        options.append([(n, profiles[[other for other in possible if other != n]] - profiles[n]) for n in possible])
    languages: list[tuple[int, ...]] = []
    stack: list[tuple[tuple[int, ...], Floats, Floats | None]] = [((), base, _weights(base))]
    while stack:
        chosen, margins, weights = stack.pop()
        if len(chosen) == len(fronts):
            languages.append(chosen)
            if len(languages) > MOST_LANGUAGES or (len(languages) == MANY and _hopeless(fronts, fixed)):
                raise _too_many(place)
            continue
        for n, more in options[len(chosen)]:
            wider = np.vstack([margins, more])
            found = weights if weights is not None and (more @ weights > 1e-6).all() else _weights(wider)
            if found is not None:
                stack.append(((*chosen, n), wider, found))
    return np.array(languages)


def _hopeless(fronts: Sequence[Floats], fixed: Pairs) -> bool:
    """Whether random weights alone make too many languages, which is far quicker to find than the whole typology."""
    random, seen, found = np.random.default_rng(0), set[bytes](), 0
    while len(seen) <= MOST_LANGUAGES:
        weights = random.exponential(size=(20_000, fronts[0].shape[1]))
        for higher, lower in reversed(fixed):
            weights[:, higher] += weights[:, lower]
        seen.update(map(bytes, np.column_stack([(weights @ own.T).argmin(axis=1).astype(np.int16) for own in fronts])))
        if len(seen) - found < len(weights) / 5:
            return False
        found = len(seen)
    return True


def _weights(margins: Floats) -> Floats | None:
    """Weights with margins @ weights ≥ 1, if there are any: least-distance programming, by way of NNLS."""
    from scipy.optimize import nnls  # slow to import, and most tableaux never come here

    system, goal = np.vstack([margins.T, np.ones(len(margins))]), np.zeros(margins.shape[1] + 1)
    goal[-1] = 1
    mixture, distance = nnls(system, goal, maxiter=30 * len(margins))
    if distance < 1e-7:
        return None
    residual = system @ mixture - goal
    return residual[:-1] / distance**2


def _too_many(place: Place) -> Exception:
    return error(
        place,
        f"this typology is too large: a report holds up to {MOST_LANGUAGES:,} languages",
        "use fewer inputs, or fix some rankings",
    )
