"""Dropping the constraints that later ones made useless, and merging those that say one thing in two halves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from grammarlang.learning.phonotactics.learner import Learner
from grammarlang.learning.phonotactics.selection import Proposal
from grammarlang.phonology.classes import natural_classes, on_tier
from grammarlang.phonology.patterns import Pattern, Slot

TOLERATED = 1.0  # the loss in log posterior that one constraint fewer is worth, as in Akaike's criterion


def pruned(learner: Learner) -> list[Proposal]:
    """The induced constraints that remain, with estimates of their weights.

    Either change ties the weights: one to 0, or two to each other. The curvature foretells what that loses once
    the other weights have made up for it, and the cheapest change is tried first. It is then checked exactly,
    since the curvature says little about a constraint that is never violated.
    """
    weights, kept = learner.weights, dict(enumerate(learner.induced, len(learner.training.constraints)))
    covariance = np.linalg.inv(learner.curvature(learner.training.variance))
    # Which constraint goes, and which one takes over its marks under what pattern.
    changes: list[tuple[int, int, Pattern | None]] = [(n, n, None) for n in kept]
    changes += _unions(learner, kept)
    value = learner.posterior(weights)
    while changes:
        goes, stays = np.array([change[:2] for change in changes]).T
        merges = goes != stays
        spreads = covariance[goes, goes] + merges * (covariance[stays, stays] - 2 * covariance[goes, stays])
        losses = (weights[goes] - merges * weights[stays]) ** 2 / spreads / 2
        if losses.min() > TOLERATED:
            break
        gone, heir, union = changes.pop(losses.argmin())
        tie = np.zeros(len(weights))
        tie[heir], tie[gone] = -1, 1
        shift = covariance @ tie
        trial = np.maximum(weights - shift * (tie @ weights) / (tie @ shift), learner.least)
        if not value - TOLERATED <= (lower := learner.posterior(trial)) < np.inf:
            continue
        weights, value, covariance = trial, lower, covariance - np.outer(shift, shift / (tie @ shift))
        if union:
            kept[heir] = Proposal(union, kept[heir].expected + kept[gone].expected, 0.0)
        del kept[gone]
        changes = [change for change in changes if not {gone, heir} & {*change[:2]}]
    return [replace(proposal, weight=weights[number]) for number, proposal in kept.items()]


def _unions(learner: Learner, proposals: dict[int, Proposal]) -> Iterator[tuple[int, int, Pattern]]:
    """A constraint, an earlier one that differs from it in one term, and their union if it has a natural class."""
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
                    yield b, a, union
