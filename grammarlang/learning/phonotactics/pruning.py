"""Dropping the constraints that later ones made useless, and merging those that say one thing in two halves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from grammarlang.learning.phonotactics.learner import Learner
from grammarlang.learning.phonotactics.selection import Proposal
from grammarlang.phonology.classes import natural_classes, on_tier
from grammarlang.phonology.patterns import Pattern, Slot

TOLERATED = 2.0  # the loss in log posterior that one constraint fewer is worth


def pruned(learner: Learner) -> list[Proposal]:
    """The induced constraints that remain, with estimates of their weights.

    Either change ties the weights: one to 0, or two to each other. The curvature foretells what that loses once
    the other weights have made up for it, and the cheapest change goes first.
    """
    written, weights = len(learner.training.constraints), learner.weights.copy()
    kept = dict(enumerate(learner.induced, written))
    covariance = np.linalg.inv(learner.curvature(learner.training.variance))
    unions = list(_unions(learner, kept))
    while kept:
        numbers = list(kept)
        drops = weights[numbers] ** 2 / covariance[numbers, numbers]
        losses = [(drops.min() / 2, numbers[drops.argmin()], -1, None)] + [
            ((weights[a] - weights[b]) ** 2 / (covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]) / 2, b, a, p)
            for a, b, p in unions
        ]
        loss, gone, stays, union = min(losses, key=lambda entry: entry[0])
        if loss > TOLERATED:
            break
        tie, proposal = np.zeros(len(weights)), kept.pop(gone)
        tie[gone] = 1
        if union:
            tie[stays] = -1
            kept[stays] = Proposal(union, kept[stays].expected + proposal.expected, 0.0)
        shift = covariance @ tie
        weights -= shift * (tie @ weights) / (tie @ shift)
        covariance -= np.outer(shift, shift / (tie @ shift))
        unions = [(a, b, pattern) for a, b, pattern in unions if not {a, b} & {gone, stays}]
    return [replace(proposal, weight=max(weights[number], learner.least)) for number, proposal in kept.items()]


def _unions(learner: Learner, proposals: dict[int, Proposal]) -> Iterator[tuple[int, int, Pattern]]:
    """Two constraints that differ in one term, where together they make a natural class; and the one that is both."""
    natural = natural_classes(learner.inventory, learner.training.place)
    classes = {
        tier: {slot.symbols: slot for slot in on_tier(natural, tier, learner.inventory)}
        for tier in {proposal.pattern.tier for proposal in proposals.values()}
    }
    frames: dict[tuple[Pattern, int], list[tuple[int, Slot]]] = {}
    for number, proposal in proposals.items():
        pattern = proposal.pattern
        for at, term in enumerate(pattern.terms):
            if isinstance(term, Slot) and not term.bindings:
                frame = replace(pattern, terms=pattern.terms[:at] + pattern.terms[at + 1 :])
                frames.setdefault((frame, at), []).append((number, term))
    present = {proposal.pattern for proposal in proposals.values()}
    for (frame, at), fillers in frames.items():
        for (a, one), (b, other) in combinations(fillers, 2):
            if not one.symbols & other.symbols and (both := classes[frame.tier].get(one.symbols | other.symbols)):
                union = replace(frame, terms=(*frame.terms[:at], both, *frame.terms[at:]))
                if union not in present:
                    present.add(union)
                    yield a, b, union
