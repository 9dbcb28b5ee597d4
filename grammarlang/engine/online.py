"""The loop of error-driven learning: hear a datum, evaluate, and move the constraints after an error."""

from typing import NamedTuple

import numpy as np

from grammarlang.engine.arrays import Floats, Integers
from grammarlang.engine.chooser import (
    CANDIDATE,
    CELL,
    COLUMN,
    DRAWN,
    END,
    PLASTICITY,
    START,
    VALUE,
    Layout,
    Source,
    choose,
    drawn,
)
from grammarlang.engine.kernel import inline, inner, lean
from grammarlang.engine.lattices import NOTHING, Sparse
from grammarlang.engine.theories import Comparison
from grammarlang.phonology.inventory import SYLLABLE_EDGE, WORD_EDGE

GLA, MAGRI, EDCD = range(3)
RIP, RRIP, EIP = range(3)
EIP_DRAWS = 1000
MANY, AHEAD = 1000, 32  # the data that outgrow the nearest caches, and how many are fetched at a time

UNUSED, OF_PARSE = -1, -2  # in place of a rival lattice
AMONG = -1  # in place of a tape


class Evidence(NamedTuple):
    """The data. Each has a row of `lattices`: its own candidates, then their rivals in either direction.

    A candidate agrees with datum d if it passes the rows of `checks` from `first_check[d]`. Each names a tape,
    and a run of `symbols` that it must spell, with or without syllable edges; or it says that the candidate's
    one arc must be AMONG those.
    """

    lattices: Integers
    rivals_of_parse: Integers  # by candidate, for data whose input is hidden
    first_check: Integers
    checks: Integers
    symbols: Integers
    labels: Integers


class Rule(NamedTuple):
    update: int
    parse: int
    whole: bool  # whether a difference in hidden structure is an error too
    plasticity: float
    noise: float
    spread: float
    leak: float


@inline
def _agrees(layout: Layout, evidence: Evidence, candidate: int, datum: int) -> bool:
    steps = layout.steps[layout.candidates[candidate, START] : layout.candidates[candidate, END]]
    for check in range(evidence.first_check[datum], evidence.first_check[datum + 1]):
        tape, at, end, syllabified = evidence.checks[check]
        if tape == AMONG:
            while at < end and evidence.symbols[at] != evidence.labels[steps[0], 0]:
                at += 1
            return at < end
        for kind in steps:
            symbol = evidence.labels[kind, tape]
            if symbol != NOTHING and (symbol > WORD_EDGE or (syllabified and symbol == SYLLABLE_EDGE)):
                if at == end or evidence.symbols[at] != symbol:
                    return False
                at += 1
        if at < end:
            return False
    return True


@inline
def _compare(layout: Layout, marks: Sparse, right: int, wrong: int, differences: Floats, moving: Integers) -> int:
    """List in `moving` the constraints that tell two candidates apart, with how much more they mark the wrong one."""
    n = 0
    for candidate, sign in ((right, -1.0), (wrong, 1.0)):
        for kind in layout.steps[layout.candidates[candidate, START] : layout.candidates[candidate, END]]:
            for entry in range(marks.first[kind], marks.first[kind + 1]):
                constraint = marks.columns[entry]
                if differences[constraint] == np.inf:
                    differences[constraint], moving[n] = 0, constraint
                    n += 1
                differences[constraint] += sign * marks.counts[entry]
    kept = 0
    for constraint in moving[:n]:
        if abs(differences[constraint]) > 1e-9:
            moving[kept] = constraint
            kept += 1
        else:
            differences[constraint] = np.inf
    return kept


@inline
def _step(rule: Rule, random: np.random.Generator) -> float:
    return rule.plasticity * (1 + rule.spread * random.standard_normal()) if rule.spread else rule.plasticity


@inline
def _update(
    rule: Rule, ranked: bool, state: Floats, differences: Floats, moving: Integers, number: float,
    random: np.random.Generator,
) -> None:  # fmt: skip
    step, promoted, demoted, pivot = _step(rule, random), 0, 0, -1
    if rule.update != GLA:
        for constraint in moving:
            height = drawn(state, constraint, number, rule.noise, random)
            if differences[constraint] > 0:
                promoted, pivot = promoted + 1, constraint if pivot < 0 or height > state[pivot, DRAWN] else pivot
        for constraint in moving:
            demoted += promoted > 0 and differences[constraint] < 0 and state[constraint, DRAWN] >= state[pivot, DRAWN]
    for constraint in moving:
        difference, value, size = (
            differences[constraint],
            state[constraint, VALUE],
            step * state[constraint, PLASTICITY],
        )
        move = size * (1.0 if ranked else abs(difference))
        if rule.update == GLA:
            value += move * (1 - rule.leak * value) if difference > 0 else -move * (1 + rule.leak * value)
        elif rule.update == MAGRI and difference > 0:
            value += move * (1 - rule.leak * value) * demoted / (promoted + 1)
        elif rule.update == MAGRI and promoted and state[constraint, DRAWN] >= state[pivot, DRAWN]:
            value -= move * (1 - rule.leak * value)
        elif rule.update == EDCD and promoted and difference < 0 and value >= state[pivot, VALUE]:
            value = state[pivot, VALUE] - size
        state[constraint, VALUE], differences[constraint] = value, np.inf


@inline
def _honour(fixed: Integers, rule: Rule, state: Floats, random: np.random.Generator) -> None:
    """Step each constraint down until it is under those that are fixed above it. `fixed` runs from the top."""
    for higher, lower in fixed:
        while state[higher, VALUE] <= state[lower, VALUE]:
            value = state[lower, VALUE]
            state[lower, VALUE] -= _step(rule, random)
            if state[lower, VALUE] == value:
                break


@inner
def _fetch(layout: Layout, evidence: Evidence, data: Integers) -> int:
    """Read what these data will need. Done all at once, the waits for memory overlap; the result means nothing."""
    total = 0.0
    for datum in data:
        total += evidence.lattices[datum, 0]
    for datum in data:
        own = evidence.lattices[datum, 0]
        total += layout.lattices[own, CANDIDATE] + layout.lattices[max(own, evidence.lattices[datum, 2]), CELL]
    for datum in data:
        for lattice in evidence.lattices[datum]:
            row = layout.lattices[max(lattice, 0)]
            total += layout.prints[row[CANDIDATE]] + layout.constraints[row[COLUMN]]
    return int(total > 0)


@lean
def learn(
    layout: Layout, source: Source, evidence: Evidence, theory: Comparison, rule: Rule, fixed: Integers,
    order: Integers, state: Floats, number: float, differences: Floats, moving: Integers, errors: Integers,
    random: np.random.Generator,
) -> float:  # fmt: skip
    """Hear the data in `order`, counting each one's `errors`; with plasticity 0, only that.

    `number` is that of the last draw of noise, and the new last one is returned. `differences` is infinite.
    """
    noise, sampled = rule.noise, theory.probabilistic
    whole = rule.whole and rule.parse == RIP
    for position, datum in enumerate(order):
        if position % AHEAD == 0 and len(evidence.lattices) > MANY:
            layout.alive[0] = _fetch(layout, evidence, order[position : position + AHEAD])
        own, forward, backward = evidence.lattices[datum]
        number, parse = number + 1, -1
        if whole or forward == OF_PARSE or rule.parse == RRIP:
            parse = choose(layout, source, own, theory, sampled and rule.whole, state, number, noise, 0, random)
            forward = evidence.rivals_of_parse[parse] if forward == OF_PARSE else forward
            number += rule.parse != RIP
        wrong_forward = wrong_backward = -1
        for slot, rivals in ((1, forward), (2, backward)):
            if rivals != UNUSED:
                winner = choose(layout, source, rivals, theory, sampled, state, number, noise, slot, random)
                if whole:
                    wrong = layout.prints[winner] != layout.prints[parse]
                else:
                    wrong = not _agrees(layout, evidence, winner, datum)
                if wrong:
                    wrong_forward, wrong_backward = (winner, -1) if slot == 1 else (wrong_forward, winner)
        if wrong_forward < 0 and wrong_backward < 0:
            continue
        errors[datum] += 1
        if not rule.plasticity:
            continue
        if rule.parse == EIP:
            rivals, parse = forward if forward != UNUSED else backward, -1
            for _ in range(EIP_DRAWS):
                number += 1
                winner = choose(layout, source, rivals, theory, sampled, state, number, noise, 0, random)
                if _agrees(layout, evidence, winner, datum):
                    parse = winner
                    break
        elif parse < 0:
            parse = choose(layout, source, own, theory, False, state, number, noise, 0, random)
        for winner in (wrong_forward, wrong_backward):
            if winner >= 0 and parse >= 0:
                n = _compare(layout, source.marks, parse, winner, differences, moving)
                _update(rule, theory.ranked, state, differences, moving[:n], number, random)
                _honour(fixed, rule, state, random)
    return number
