"""The models that rival MaxEnt. Each gives a word a score, and its penalty is −ln of that."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from grammarlang.analysis.onelevel.chains import Chain
from grammarlang.analysis.onelevel.counts import by_length, edged_grams, log, ngram_counts, positional_shares, shares
from grammarlang.analysis.onelevel.syllables import Constituents
from grammarlang.engine.arrays import Floats, Words
from grammarlang.errors import Place
from grammarlang.phonology.classes import natural_classes
from grammarlang.phonology.constraints import Model, Normalization
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import SYLLABLE_EDGE, Form, Inventory
from grammarlang.phonology.rivals import Neighbourhood, Ngram, OnsetRime, Positional, Rival

ALPHAS = [2 ** (step / 2) for step in range(32, -9, -1)]  # of those that tie, the first smooths most


@dataclass(frozen=True)
class RivalModel:
    name: str
    inventory: Inventory
    normalization: Normalization
    penalties: Callable[[Words], Floats]
    chain: Chain | None  # if the model gives probabilities


AnyModel = Model | RivalModel


def weighted(data: Data, weighting: str) -> Data:
    """Each form once, with what all its rows count for."""
    totals: dict[Form, float] = {}
    for form, frequency in zip(data.forms, data.frequencies, strict=True):
        weight = {"raw": frequency, "types": float(frequency > 0), "log": math.log10(max(frequency, 1))}[weighting]
        if weight:
            totals[form] = totals.get(form, 0) + weight
    return Data(data.name, list(totals), list(totals.values()))


def train_rival(rival: Rival, inventory: Inventory, lexicon: Data) -> RivalModel:
    """The lexicon's frequencies are already `weighted`."""
    training, segments, chain = rival.training, len(inventory.segments), None
    penalties: Callable[[Words], Floats]
    match design := rival.design:
        case Positional(order):
            penalties = partial(_positional, lexicon, order, segments)
        case OnsetRime():
            penalties = Constituents(design, lexicon).penalties
        case Neighbourhood():
            penalties = partial(_neighbourhood, lexicon, design, _similarity(inventory, training.place))
        case _:
            if isinstance(design, Ngram):
                counts = ngram_counts(lexicon, design.order, segments)
                costs = -log(_interpolated(counts)[0] if design.added is None else shares(counts + design.added))
            else:
                costs = -log(_best_classes(ngram_counts(lexicon, 2, segments), _members(inventory, training.place)))
            penalties, chain = partial(_ngram_sums, costs), Chain.of_ngrams(costs)
    return RivalModel(training.name, inventory, training.normalization, penalties, chain)


def _interpolated(counts: Floats) -> tuple[Floats, Floats]:
    """The probability of each symbol after each context; and the same with one occurrence of it left out.

    The next shorter context counts as α more observations, and α is what best predicts those left out.
    """
    even = np.full(len(counts), 1 / len(counts))
    shorter, shorter_without = _interpolated(counts.sum(axis=0)) if counts.ndim > 1 else (even, even)
    totals, one, seen = counts.sum(axis=-1, keepdims=True), np.minimum(counts, 1), counts > 0
    rest, total, prior = np.broadcast_arrays(counts - one, totals - one, shorter_without)
    among_seen = counts[seen], rest[seen], total[seen], prior[seen]

    def fit(alpha: float) -> float:
        counts, rest, total, prior = among_seen
        return round(float(counts @ np.log((rest + alpha * prior) / (total + alpha))), 9)

    alpha = max(ALPHAS, key=fit)
    return (counts + alpha * shorter) / (totals + alpha), (rest + alpha * prior) / (total + alpha)


def _best_classes(bigrams: Floats, members: Floats) -> Floats:
    """For each bigram ab, the highest P(AB) × P(a|A) × P(b|B) over the classes A of a and B of b."""
    classes = np.vstack([np.pad(members, ((0, 0), (0, 1))), np.eye(len(bigrams))])  # each symbol is a class too
    emissions = shares(classes)
    pairs = emissions @ (bigrams / (bigrams.sum() or 1)) @ emissions.T
    holders = classes.T > 0
    firsts = np.array([pairs[holding].max(axis=0) for holding in holders])
    return np.array([firsts[:, holding].max(axis=1) for holding in holders]).T


def _ngram_sums(costs: Floats, words: Words) -> Floats:
    sums, flat = np.zeros(len(words.lengths)), costs.ravel()
    for rows, matrix in by_length(words):
        sums[rows] = flat[edged_grams(matrix, costs.ndim, len(costs) - 1)].sum(axis=1)
    return sums


def _positional(lexicon: Data, order: int, segments: int, words: Words) -> Floats:
    sums = np.zeros(len(words.lengths))
    for rows, own in positional_shares(lexicon, order, segments, words):
        sums[rows] = own.sum(axis=1)
    return -log(sums)


def _neighbourhood(lexicon: Data, design: Neighbourhood, similarity: Floats, words: Words) -> Floats:
    from grammarlang.engine.neighbourhood import resemblance

    plain = (tuple(symbol for symbol in form if symbol != SYLLABLE_EDGE) for form in lexicon.forms)
    forms, counts = zip(*sorted(zip(plain, lexicon.frequencies, strict=True)), strict=True)
    entries, sums = Words.pack(forms), np.zeros(len(words.lengths))
    swaps, gap = np.exp(-design.sensitivity * (1 - similarity)), math.exp(-design.sensitivity * design.indel)
    for rows, matrix in by_length(words):
        distinct, which = np.unique(matrix, axis=0, return_inverse=True)
        totals = resemblance(
            np.ascontiguousarray(distinct), entries.symbols, entries.starts, np.array(counts), swaps, gap
        )
        sums[rows] = totals[which.ravel()]
    return -log(sums)


def _similarity(inventory: Inventory, place: Place) -> Floats:
    """Of two segments: the natural classes that hold both, over those that hold either."""
    members = _members(inventory, place)
    shared = members.T @ members
    return shared / (np.add.outer(shared.diagonal(), shared.diagonal()) - shared)


def _members(inventory: Inventory, place: Place) -> Floats:
    """(natural class, segment) → 1 or 0."""
    segments = range(len(inventory.segments))
    return np.array(
        [[segment in slot.symbols for segment in segments] for slot in natural_classes(inventory, place)], float
    )
