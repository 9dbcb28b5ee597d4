"""Levels whose forms are numbers: their cues, their values, and conditions on those."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import product

from grammarlang.errors import Place, error, suggest
from grammarlang.language.scope import Argument
from grammarlang.language.syntax import Node
from grammarlang.phonology.inventory import Form
from grammarlang.phonology.levels import Cue, Level

MOST_POINTS = 200_000
NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
WORD = r"[^\W\d][^\s,<>=≤≥±]*"
VALUE = re.compile(rf"\s*(?:({WORD})\s*=?\s*)?({NUMBER})(?:\s*(?:±|\+-|\+/-)\s*({NUMBER}))?\s*,?")
CONDITION = re.compile(rf"\s*({WORD})\s*(<=|>=|[<>=≤≥])?\s*({NUMBER}|{WORD})(?:\s+to\s+({NUMBER}|{WORD}))?\s*,?")


def cue(head: Node) -> Cue:
    least, most, step = (Decimal(repr(node.number("this"))) for node in head.all("NUMBER"))
    if step <= 0 or most < least:
        raise error(head.place, "a scale runs upwards, in steps above 0")
    if (most - least) / step >= MOST_POINTS:
        raise error(head.place, f"this scale has more than {MOST_POINTS:,} values", "take larger steps")
    return Cue(head[1].text, least, step, int((most - least) / step) + 1)


def readings(level: Level, text: str, place: Place) -> list[tuple[Form, float]]:
    """The points of the grid that a written value stands for, with their shares: several if it has a spread."""
    names, values = [cue.name for cue in level.cues], {}
    for position, (name, mean, spread) in enumerate(_parts(VALUE, level, text, place)):
        name = name or (names[position] if position < len(names) else "")
        if name not in names or name in values:
            raise _unlike(level, place)
        values[name] = _shares(level.cues[names.index(name)], Decimal(mean), abs(float(spread or 0)), place)
    if len(values) < len(names):
        raise _unlike(level, place)
    points = product(*(values[name] for name in names))
    return [(tuple(at for at, _ in point), math.prod(share for _, share in point)) for point in points]


def conditions(
    level: Level, text: str, place: Place, arguments: Mapping[str, Argument]
) -> tuple[tuple[tuple[int, range], ...], str]:
    """For `F1 > 500, F2 x`: the places on each cue's scale that qualify, and the text with its variables filled in."""
    names, found, texts = [cue.name for cue in level.cues], [], []

    def number(word: str) -> Decimal:
        value = arguments[word].text if word in arguments else word
        if not re.fullmatch(NUMBER, value):
            raise error(place.find(word), f"`{word}` is not a number", f"make it one: `for {word} in {names[0]}`")
        return Decimal(value)

    lone = len(names) == 1 and (text.strip() in arguments or re.fullmatch(NUMBER, text.strip()))
    for name, sign, low, high in _parts(CONDITION, level, f"{names[0]} {text}" if lone else text, place):
        if name not in names:
            raise error(place.find(name), f"`{name}` is not a cue of `{level.name}`", suggest(name, names))
        cue, sign = level.cues[names.index(name)], {"<=": "≤", ">=": "≥", "=": "", None: ""}.get(sign, sign)
        at = (number(low) - cue.least) / cue.step
        if high:
            first, last = math.ceil(at), math.floor((number(high) - cue.least) / cue.step)
        elif sign:
            first = {">": math.floor(at) + 1, "≥": math.ceil(at)}.get(sign, 0)
            last = {"<": math.ceil(at) - 1, "≤": math.floor(at)}.get(sign, cue.steps)
        else:
            first = last = _shares(cue, number(low), 0, place)[0][0]
        found.append((names.index(name), range(max(first, 0), min(last + 1, cue.steps))))
        texts.append(" ".join(filter(None, [name, sign, str(number(low)), high and f"to {number(high)}"])))
    return tuple(found), ", ".join(texts)


def _parts(shape: re.Pattern[str], level: Level, text: str, place: Place) -> list[tuple[str, ...]]:
    text, at, parts = text.replace("−", "-").strip(), 0, []
    while at < len(text) and (part := shape.match(text, at)):
        parts.append(part.groups())
        at = part.end()
    if at < len(text) or not parts:
        raise _unlike(level, place)
    return parts


def _unlike(level: Level, place: Place) -> Exception:
    example = level.spell(tuple(cue.steps // 2 for cue in level.cues))
    return error(place, f"this is not a value of the scale `{level.name}`", f"write it like `{example}`")


def _shares(cue: Cue, mean: Decimal, spread: float, place: Place) -> list[tuple[int, float]]:
    """A normal distribution rounded to the grid; the tails go to the outermost values."""
    centre, width = float((mean - cue.least) / cue.step), spread / float(cue.step)
    if not -0.5 <= centre <= cue.steps - 0.5:
        raise error(place, f"{mean} is off the scale of `{cue.name}`, {cue.text(0)} to {cue.text(cue.steps - 1)}")
    if not width:
        return [(min(math.floor(centre + 0.5), cue.steps - 1), 1.0)]
    places = range(max(math.floor(centre - 4 * width), 0), min(math.ceil(centre + 4 * width) + 1, cue.steps))
    below = [0, *((1 + math.erf((at + 0.5 - centre) / width / math.sqrt(2))) / 2 for at in places[:-1]), 1]
    return [(at, below[n + 1] - below[n]) for n, at in enumerate(places) if below[n + 1] > below[n]]
