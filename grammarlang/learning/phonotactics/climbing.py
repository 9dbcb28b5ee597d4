"""Selection by gain among too many candidates to try: climb from promising n-grams, judged on a sample."""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from grammarlang.engine.arrays import Integers
from grammarlang.engine.scan import REWARD, climb
from grammarlang.learning.phonotactics.sample import Ngrams, Sample
from grammarlang.learning.phonotactics.selection import LEAST_GAIN, Proposal
from grammarlang.learning.phonotactics.shapes import Shape, Vocabulary, shapes
from grammarlang.phonology.classes import natural_classes
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.patterns import Slot
from grammarlang.phonology.phonotactics import NEAR, Training

CLEARNESS = 150  # strings drawn for each word, times the gain to be found: so chance in the sample stays far below it
STARTS, FEW_STARTS = 40, 6  # climbs in a search: for plain triples, and for all other shapes
REVISIT = 1.6  # every shape is searched again when the grammar has grown by this factor
REFUSALS = 8  # in a row, after which a shape is given up
MOST_MEMORY = 4000  # sequences of segments that a candidate may have to remember
SLACK = 0.3  # the share of the best merit that earns a place on the short list

Classes = tuple[int, ...]


@dataclass
class Lead:
    """What is known of a shape from its last search."""

    shape: Shape
    merit: float = math.inf
    size: int = 0
    summits: list[Classes] = field(default_factory=list)
    taken: set[Classes] = field(default_factory=set)
    refusals: int = 0


class Climber:
    """Merit is gain over price. Merits mostly fall as a grammar grows, so shapes that had little are seldom tried."""

    def __init__(
        self,
        training: Training,
        inventory: Inventory,
        draw: Callable[[float], Sample],
        size: Callable[[], int],
        random: np.random.Generator,
    ) -> None:
        induction, classes = training.induction, natural_classes(inventory, training.place)
        vocabularies = [Vocabulary(inventory, classes, t, induction.complements) for t in (None, *induction.tiers)]
        self.leads = [Lead(shape) for words in vocabularies for shape in shapes(inventory, words, induction)]
        self.draw, self.size, self.random = draw, size, random
        self.precision, self.rewards = training.precision, induction.rewards
        self._gain = math.inf

    def proposals(self) -> Iterator[Proposal]:
        """Candidates of about the best merit, each judged after the earlier ones have joined the grammar."""
        sample = self.draw(CLEARNESS / self._gain)
        ngrams = cache(sample.ngrams)
        queue, floor = self._short_list(ngrams, sample.positions)
        # An entry is judged anew if the grammar has changed since it last was; at first, all are.
        judged: dict[tuple[int, Classes], int] = {}
        first = self.size()
        while queue and (self.size() == first or -queue[0][0] >= floor):
            _, number, classes = heapq.heappop(queue)
            lead, shape = self.leads[number], self.leads[number].shape
            if lead.refusals >= REFUSALS:
                continue
            counts = ngrams(shape.vocabulary.tier, shape.width)
            banned = shape.bans(classes, counts.symbols)
            marks = sample.marks(counts, banned)
            gain, weight = sample.gain(float(counts.observed @ banned), marks, self.precision, self.rewards)
            merit, size = gain / shape.price_of(classes) / (REWARD if weight < 0 else 1), self.size()
            if gain < LEAST_GAIN:
                continue
            if judged.get((number, classes)) != size and (
                (queue and merit < -queue[0][0]) or (size > first and merit < floor)
            ):
                judged[number, classes] = size
                heapq.heappush(queue, (-merit, number, classes))
                continue
            lead.taken.add(classes)
            yield Proposal(shape.pattern(classes), float(sample.masses @ marks), weight)
            if self.size() > size:
                self._gain, lead.refusals = gain, 0
                sample.penalize(marks, weight)
            else:  # wide links are the slowest to compile, and the least likely to find room
                lead.refusals += REFUSALS if shape.links and shape.width > NEAR else 1

    def _short_list(
        self, ngrams: Callable[[Slot | None, int], Ngrams], positions: float
    ) -> tuple[list[tuple[float, int, Classes]], float]:
        """A heap of (−merit, lead, classes), and the least merit that is worth taking along with the best."""
        found, floor = [], -math.inf
        for number, lead in sorted(enumerate(self.leads), key=lambda numbered: -numbered[1].merit):
            if lead.refusals >= REFUSALS or (lead.merit < floor and self.size() < REVISIT * lead.size + 5):
                continue
            merits = self._search(lead, ngrams(lead.shape.vocabulary.tier, lead.shape.width), positions)
            lead.summits = sorted(merits, key=lambda classes: -merits[classes])
            lead.merit, lead.size = max(merits.values(), default=-math.inf), self.size()
            found += [(-merit, number, classes) for classes, merit in merits.items()]
            floor = max(floor, SLACK * lead.merit)
        return sorted(entry for entry in found if -entry[0] >= floor), floor

    def _search(self, lead: Lead, ngrams: Ngrams, positions: float) -> dict[Classes, float]:
        """The merits of the summits that a few climbs reach."""
        shape, vocabulary = lead.shape, lead.shape.vocabulary
        admitted = np.flatnonzero(shape.admits(ngrams.symbols))
        if not len(admitted):
            return {}
        symbols = ngrams.symbols[shape.free].take(admitted, axis=1)
        o, e = ngrams.observed[admitted], ngrams.expected[admitted]
        number = STARTS if shape.width == NEAR and not shape.links else FEW_STARTS
        surprise = ((o - e) * ((o < e) | self.rewards)) ** 2 / (o + e + 1) + 1e-12
        starts: Integers = vocabulary.narrowest[
            symbols.T[self.random.choice(len(o), number, p=surprise / surprise.sum())]
        ]
        starts[self.random.random(starts.shape) < 0.3] = 0
        starts[0] = 0
        merits = {}
        for classes in np.array([*starts, *lead.summits[: number // 3]], np.int64):
            rule = (vocabulary.prices, shape.price, vocabulary.natural, positions, self.precision, self.rewards)
            merit = climb(symbols, o, e, vocabulary.axis, *rule, classes)
            summit = tuple(classes.tolist())
            if merit and summit not in lead.taken and shape.needs_links(summit) and shape.memory(summit) <= MOST_MEMORY:
                merits[summit] = merit
        return merits
