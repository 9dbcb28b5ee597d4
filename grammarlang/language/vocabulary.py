"""What each kind of line may hold, read off phon.lark."""

from collections.abc import Iterator, Sequence
from functools import cache

from grammarlang.language.parser import literals, parser


@cache
def expressions() -> dict[str, str]:
    """The regular expression of each terminal."""
    return {terminal.name: terminal.pattern.to_regexp() for terminal in parser().terminals}


def vocabulary(*rules: str) -> dict[str, set[str]]:
    """The terminals that may follow each keyword that opens such a line; under "", those of the other lines."""
    found: dict[str, set[str]] = {}
    for keyword, rest in (opening for rule in rules for opening in _openings([rule], ())):
        symbols, pending = found.setdefault(keyword, set()), list(rest)
        while pending:
            if (symbol := pending.pop()) not in symbols:
                symbols.add(symbol)
                pending += [part for expansion in _expansions().get(symbol, ()) for part in expansion]
    return {keyword: symbols & expressions().keys() for keyword, symbols in found.items()}


def starts_with(terminal: str, *rules: str) -> bool:
    return any(not keyword and rest[0] == terminal for rule in rules for keyword, rest in _openings([rule], ()))


def _openings(symbols: Sequence[str], above: tuple[str, ...]) -> Iterator[tuple[str, Sequence[str]]]:
    first, *rest = symbols
    if literals().get(first, "").isalpha():
        yield literals()[first], rest
    elif first in above or first not in _expansions():
        yield "", symbols
    else:
        for expansion in _expansions()[first]:
            yield from _openings([*expansion, *rest], (*above, first))


@cache
def _expansions() -> dict[str, list[list[str]]]:
    expansions: dict[str, list[list[str]]] = {}
    for rule in parser().rules:
        expansions.setdefault(str(rule.origin.name), []).append([str(symbol.name) for symbol in rule.expansion])
    return expansions
