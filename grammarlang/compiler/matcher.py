"""A pattern as a nondeterministic matcher: a state is the terms still to match and the values bound so far."""

from collections.abc import Iterator, Sequence

from grammarlang.phonology.patterns import Choice, Condition, Pattern, Repeat, Slot, Terms, extent

Bound = frozenset[tuple[str, int, bool]]  # variable, value, and whether that is what it is not

SEARCHING, MATCHED = 0, 1


def arcs(pattern: Pattern, symbols: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """(source, place in `symbols`, target): paths from SEARCHING to MATCHED are the strings that end in a match."""
    for label in range(len(symbols)):
        yield SEARCHING, label, SEARCHING
    unseen = {symbol for symbol in symbols if not pattern.sees(symbol)}
    states: list[tuple[Terms, Bound]] = [(pattern.terms, frozenset()), ((), frozenset())]
    numbers: dict[Terms, dict[Bound, int]] = {}
    for source, (terms, bound) in enumerate(states):
        for slot, rest in _openings(terms):
            complete, known = extent(rest)[0] == 0, numbers.setdefault(rest, {})
            for label, symbol in enumerate(symbols):
                if symbol not in slot.symbols or symbol in unseen:
                    continue
                after = bound.union((b.variable, b.values[symbol], b.negated) for b in slot.bindings)
                if slot.bindings and not _consistent(after, pattern.conditions):
                    continue
                if complete:
                    yield source, label, MATCHED
                if rest:
                    if after not in known:
                        known[after] = len(states)
                        states.append((rest, after))
                    yield source, label, known[after]


def _openings(terms: Terms) -> Iterator[tuple[Slot, Terms]]:
    """Each slot that a match can start with, and what remains after it."""
    for position, term in enumerate(terms):
        rest = terms[position + 1 :]
        match term:
            case Slot():
                yield term, rest
            case Choice():
                yield from ((slot, more + rest) for option in term.options for slot, more in _openings(option))
            case Repeat():
                yield from ((slot, (*more, term, *rest)) for slot, more in _openings(term.terms))
        if extent((term,))[0]:
            return


def _consistent(bound: Bound, conditions: tuple[Condition, ...]) -> bool:
    values: dict[str, int] = {}
    for variable, value, negated in bound:
        if not negated and (values.setdefault(variable, value) != value or (variable, value, True) in bound):
            return False
    return all(
        (values[c.left] == values[c.right]) == c.same for c in conditions if c.left in values and c.right in values
    )
