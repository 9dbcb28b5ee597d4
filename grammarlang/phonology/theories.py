"""The ways in which constraints with values can decide among candidates."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Theory:
    name: str
    ranked: bool = False  # values only order the constraints
    probabilistic: bool = False  # a candidate's probability is in proportion to exp(−cost)
    exponential: bool = False  # a weight is exp(value)
    least: float = -math.inf  # a weight is its value, or this if that is lower

    def weight(self, value: float) -> float:
        return math.exp(min(value, 600)) if self.exponential else max(value, self.least)


THEORIES = {
    theory.name: theory
    for theory in (
        Theory("ot", ranked=True),
        Theory("hg"),
        Theory("maxent", probabilistic=True),
        Theory("linear-ot", least=0),
        Theory("positive-hg", least=1),
        Theory("exponential-hg", exponential=True),
        Theory("exponential-maxent", probabilistic=True, exponential=True),
    )
}
OT, HG, MAXENT = THEORIES["ot"], THEORIES["hg"], THEORIES["maxent"]
