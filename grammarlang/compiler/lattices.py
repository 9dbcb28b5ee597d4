"""From constraints to the lattice of the candidates that they judge."""

from collections.abc import Sequence

from grammarlang.compiler.automata import compile_pattern
from grammarlang.engine.automaton import MOST_ARCS
from grammarlang.engine.stepped import Stepped
from grammarlang.errors import error
from grammarlang.phonology.constraints import Constraint


def all_strings(constraints: Sequence[Constraint], segments: int, memory: int = 0) -> Stepped:
    """Every string of segments; if a constraint mentions `.`, in every syllabification."""
    lattice = Stepped(segments, any(c.pattern.sees_syllables for c in constraints), memory)
    automata = [compile_pattern(c.pattern, segments, c.place) for c in constraints]
    for constraint, automaton in zip(constraints, automata, strict=True):
        if not lattice.join(automaton):
            raise error(
                constraint.place,
                f"with `{constraint.name}`, the constraints together need more than {MOST_ARCS:,} arcs",
                "each constraint with `…` can double the number: use fewer, or state them over classes",
            )
    for automaton in automata:
        lattice.add(automaton)
    return lattice
