"""From constraints to the lattice of the candidates that they judge."""

from collections.abc import Hashable, Sequence

from grammarlang.compiler.automata import compile_pattern
from grammarlang.engine.automaton import MOST_ARCS
from grammarlang.engine.stepped import Stepped
from grammarlang.errors import error
from grammarlang.phonology.constraints import Constraint
from grammarlang.phonology.patterns import Pattern
from grammarlang.phonology.phonotactics import NEAR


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
    for constraint, automaton in zip(constraints, automata, strict=True):
        lattice.add(automaton, layer(constraint.pattern))
    return lattice


def layer(pattern: Pattern) -> Hashable:
    """Equal for patterns that look at the same symbols; None for those that look only at near neighbours."""
    return pattern.tier.symbols if pattern.tier else len(pattern.terms) > NEAR or None
