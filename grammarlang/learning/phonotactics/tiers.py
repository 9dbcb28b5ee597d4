"""Finding tiers: the classes whose members restrict each other across the segments between them."""

from dataclasses import replace

import numpy as np

from grammarlang.engine.arrays import Floats
from grammarlang.engine.scan import climb
from grammarlang.learning.phonotactics.learner import Learner
from grammarlang.learning.phonotactics.sample import Sample
from grammarlang.learning.phonotactics.shapes import TERM, Vocabulary
from grammarlang.phonology.classes import natural_classes
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.patterns import Slot
from grammarlang.phonology.phonotactics import NEAR, Induction, Training

PILOT = 80  # constraints on neighbours
MOST_TIERS = 3
MOST_FEATURES = 2  # in the description of a tier
FINALISTS = 25  # of the first round, which alone may become further tiers
BANS = 4  # by which a tier is judged
LEAST_MERIT = 4.0
LEAST_SHARE = 0.5  # of the first tier's merit


def find_tiers(training: Training, inventory: Inventory, data: Data) -> tuple[Slot, ...]:
    """A pilot grammar learns what neighbours explain. The best tier has the best bans on what it leaves unexplained."""
    induction = Induction(len(training.constraints) + PILOT, min(training.induction.window, NEAR), rewards=True)
    pilot = Learner(replace(training, induction=induction), inventory, data)
    pilot.advance(induction.size)
    sample, classes = pilot.sample(20), natural_classes(inventory, training.place)
    vocabulary = Vocabulary(inventory, classes, None, complements=False)
    candidates = [slot for slot in classes[1:] if len(slot.symbols) > 1 and len(slot.text.split()) <= MOST_FEATURES]
    found: list[Slot] = []
    floor = LEAST_MERIT
    while candidates and len(found) < MOST_TIERS:
        adjacent = np.array(sample.tables(None, 2))
        merits = {tier: _merit(sample, tier, adjacent, vocabulary) for tier in candidates}
        best, *candidates = sorted(candidates, key=lambda tier: -merits[tier])[:FINALISTS]
        if merits[best] < floor:
            break
        found.append(best)
        # A tier much like this one would use up the automaton's room to say the same again.
        candidates = [t for t in candidates if len(t.symbols & best.symbols) <= len(t.symbols ^ best.symbols)]
        floor = max(floor, LEAST_SHARE * merits[best])
        sample.match(best, 2)
    return tuple(found)


def _merit(sample: Sample, tier: Slot, adjacent: Floats, vocabulary: Vocabulary) -> float:
    """The total of the best few bans on two classes that are neighbours only on the tier."""
    members = sorted(tier.symbols)
    pairs = np.array(np.meshgrid(members, members), np.uint16).reshape(2, -1)
    observed, expected = np.maximum(np.array(sample.tables(tier, 2)) - adjacent, 0)[:, pairs[0], pairs[1]].copy()
    rule, total = (vocabulary.prices, 2 * TERM, vocabulary.natural, sample.positions, 1.0, False), 0.0
    for _ in range(BANS):
        rarest = np.argsort(observed - expected, kind="stable")[:3]
        starts = np.array([(0, 0), *vocabulary.narrowest[pairs.T[rarest]]], np.int64)
        merits = [climb(pairs, observed, expected, vocabulary.axis, *rule, classes) for classes in starts]
        first, second = vocabulary.axis.members[starts[np.argmax(merits)]]
        banned = first[pairs[0]] * second[pairs[1]] > 0
        expected[banned] *= (observed[banned].sum() + 1) / (expected[banned].sum() + 1)
        total += max(merits)
    return total
