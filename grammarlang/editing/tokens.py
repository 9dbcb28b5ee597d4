"""How a .phon file is coloured: the one description behind the Pygments lexer and the TextMate grammar.

Keywords and most expressions come from phon.lark. Each expression must mean the same to Python and to Oniguruma,
and have no capturing group.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from grammarlang.language.parser import literals
from grammarlang.language.source import BODIES, MULTILEVEL_BODIES
from grammarlang.language.vocabulary import expressions, starts_with, vocabulary
from grammarlang.phonology.spelling import LETTER

BRACKETS = "[]{}(),"
INDENT = r"^\s+"
# The start of a line that ends the declaration above it.
UNINDENTED = r"^(?=[^\s%])"


class Colour(NamedTuple):
    pygments: str
    textmate: str


COMMENT = Colour("Comment.Single", "comment.line.percentage")
DECLARATION = Colour("Keyword.Declaration", "storage.type")
KEYWORD = Colour("Keyword", "keyword.control")
LABEL = Colour("Name.Function", "entity.name.function")
STRING = Colour("String.Double", "string.quoted.double")
FORM = Colour("String.Other", "string.quoted.other")
SEGMENT = Colour("String.Backtick", "constant.character")
NUMBER = Colour("Number", "constant.numeric")
VALUE = Colour("Name.Attribute", "entity.other.attribute-name")
OPERATOR = Colour("Operator", "keyword.operator")
PUNCTUATION = Colour("Punctuation", "punctuation")
NAME = Colour("Name", "meta.name")


class Token(NamedTuple):
    expression: str
    colour: Colour


class Line(NamedTuple):
    """A kind of line. At each place after its opening, the first of its tokens that matches is taken."""

    opening: Token
    tokens: tuple[Token, ...]


class Declaration(NamedTuple):
    head: Line
    body: tuple[Line, ...]  # the first whose opening follows the indent applies


REMARK = Token(r"(?<!\S)%.*", COMMENT)


@cache
def declarations() -> list[Declaration]:
    found = []
    for keyword, terminals in vocabulary("declaration").items():
        rules = [bodies[keyword] for bodies in (BODIES, MULTILEVEL_BODIES) if keyword in bodies]
        found.append(Declaration(_line(Token(_words([keyword]), DECLARATION), terminals), tuple(_body(rules))))
    return found


def _body(rules: list[str]) -> Iterator[Line]:
    terminal, openings = expressions(), vocabulary(*rules)
    others = openings.pop("", set())
    if "LABEL" in others:
        yield _line(Token(terminal["LABEL"], LABEL), others)
    for keyword, terminals in openings.items():
        yield _line(Token(_words([keyword]), KEYWORD), terminals)
    if {"data_line", "train_line", "report_line"} & {*rules}:  # there, any word that opens a line is a setting
        yield _line(Token(terminal["NAME"], KEYWORD), {"NAME", "NUMBER", "STRING", "COMMA"})
    if others:
        yield _line(Token("", NAME), others, rows=starts_with("FORM", *rules))


def _line(opening: Token, terminals: set[str], rows: bool = False) -> Line:
    terminal, texts = expressions(), [text for name, text in literals().items() if name in terminals]
    tokens = [REMARK]
    # Where matrices may stand too, what comes before the brackets tells a form from them.
    if "WHOLE" in terminals:
        pair = (
            rf"(?<=[*(])\s*(?:{terminal['WHOLE']}|{terminal['STRING']})\s*(?:{terminal['FORM']}|{terminal['STRING']})"
        )
        tokens += [Token(pair, FORM)]
    if "FORM" in terminals and (rows or "[" not in texts):
        tokens += [Token(rf"(?<![(,^])(?<!, )(?:{terminal['FORM']})", FORM)]
    signs = sorted((text for text in texts if not text.isalpha() and text not in BRACKETS), key=len, reverse=True)
    operators = [terminal[name] for name in ("_ARROW", "_DOMINATES", "UNEQUAL", "SIGN") if name in terminals]
    coloured = {"STRING": STRING, "SEGMENT": SEGMENT, "COUNTS": NUMBER, "NUMBER": NUMBER, "INDEX": NUMBER}
    tokens += [Token(terminal[name], colour) for name, colour in coloured.items() if name in terminals]
    if "[" in texts:
        tokens += [Token(terminal["SIGN"] + terminal["NAME"], VALUE)]
    if keywords := [text for text in texts if text.isalpha()]:
        tokens += [Token(_words(keywords), KEYWORD)]
    if operators or signs:
        tokens += [Token("|".join([*operators, *map(re.escape, signs)]), OPERATOR)]
    return Line(opening, (*tokens, Token(f"[{re.escape(BRACKETS)}]", PUNCTUATION), Token(terminal["NAME"], NAME)))


def _words(words: Iterable[str]) -> str:
    return rf"(?:{'|'.join(sorted(words))})(?!-?{LETTER})"
