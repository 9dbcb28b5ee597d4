"""A text cut into coloured parts, a line at a time, just as a TextMate grammar cuts it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from grammarlang.editing.tokens import INDENT, REMARK, UNINDENTED, Colour, Line, Token, declarations

Part = tuple[str, Colour | None]


def scan(text: str) -> Iterator[Part]:
    """The parts add up to the text, whatever it is."""
    body: Sequence[Line] = ()
    for line, ending in re.findall(r"(.*)(\n?)", text):
        if re.match(UNINDENTED, line):
            own = next((d for d in declarations() if re.match(d.head.opening.expression, line)), None)
            body = own.body if own else ()
            yield from _line(line, 0, [own.head] if own else [])
        elif indent := re.match(INDENT, line):
            yield indent[0], None
            yield from _line(line, indent.end(), body)
        else:
            yield from _line(line, 0, [])
        yield ending, None


def _line(line: str, done: int, kinds: Sequence[Line]) -> Iterator[Part]:
    tokens: tuple[Token, ...] = (REMARK,)
    for kind in kinds:
        if opening := _any_of((kind.opening,)).match(line, done):
            yield opening[0], kind.opening.colour
            tokens, done = kind.tokens, opening.end()
            break
    for found in _any_of(tokens).finditer(line, done):
        yield line[done : found.start()], None
        yield found[0], tokens[(found.lastindex or 1) - 1].colour
        done = found.end()
    yield line[done:], None


@cache
def _any_of(tokens: tuple[Token, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"({token.expression})" for token in tokens))
