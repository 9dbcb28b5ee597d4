"""From one line to its syntax tree, with Lark."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from grammarlang.errors import Place, error
from grammarlang.language import slips
from grammarlang.language.syntax import Node
from grammarlang.phonology.spelling import LETTER, MINUS, NAME, QUOTES

DEEPEST = 40
LONGEST_LINE = 20_000


class WholeWords(PostLex):
    """Lets a name be read anywhere, so that `windows` is a misspelling and not `window` and `s`."""

    always_accept = ("NAME",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def parser() -> Lark:
    source = files("grammarlang.language").joinpath("phon.lark").read_text("utf-8")
    for placeholder, expression in (("<name>", NAME), ("<letter>", LETTER)):
        source = source.replace(placeholder, expression.replace("/", r"\/"))
    cache = str(Path(__file__).with_name("__pycache__") / f"phon.{sys.implementation.cache_tag}.lark")
    return Lark(
        source, cache=cache, parser="lalr", start=list(slips.LINES), postlex=WholeWords(), propagate_positions=True
    )


@cache
def literals() -> dict[str, str]:
    """The text of each keyword and sign."""
    return {t.name: t.pattern.value for t in parser().terminals if t.pattern.type == "str"}


def parse(line: Place, rule: str) -> Node:
    if len(line.text) > LONGEST_LINE:
        raise error(line, f"this line is longer than {LONGEST_LINE:,} characters")
    try:
        return _node(parser().parse(line.text, start=rule, on_error=_as_name), line, 0)
    except UnexpectedToken as failure:
        expected = failure.accepts or failure.expected
        at = None if failure.token.type == "$END" else failure.token.start_pos
    except UnexpectedCharacters as failure:
        expected, at = failure.allowed, failure.pos_in_stream
    raise slips.explain(line, rule, at, sorted(literals().get(name, name) for name in expected))


def _as_name(failure: UnexpectedInput) -> bool:
    """LALR merges contexts, and so may see a keyword where only a name could be meant."""
    if not isinstance(failure, UnexpectedToken) or failure.token.type == "NAME" or "NAME" not in failure.expected:
        return False
    if not (failure.token.isalpha() and failure.token.type == failure.token.upper()):
        return False
    failure.interactive_parser.feed_token(failure.token.update("NAME"))
    return True


def _node(tree: Tree[Token] | Token, line: Place, depth: int) -> Node:
    if isinstance(tree, Token):
        return Node(tree.type, _meaning(tree.type, tree.value), line.span(tree.start_pos or 0, tree.end_pos or 0))
    if depth > DEEPEST:
        raise error(line, f"terms are nested more than {DEEPEST} deep")
    place = line if tree.meta.empty else line.span(tree.meta.start_pos, tree.meta.end_pos)
    children = tuple(_node(child, line, depth + 1) for child in tree.children)
    if tree.data == "setting":
        return Node(children[0].text, "", place, children[1:])
    return Node(str(tree.data), "", place, children)


def _meaning(kind: str, text: str) -> str:
    if kind == "LABEL":
        text = text[:-1].strip()
    if kind in ("STRING", "LABEL", "VALUE") and len(text) > 1 and text[0] in QUOTES and text[-1] in QUOTES:
        return re.sub(rf"([{QUOTES}])\1", r"\1", text[1:-1])
    if kind in ("SIGN", "NUMBER") and text[0] in MINUS:
        return "-" + text[1:]
    if kind == "SEGMENT":
        return text[1:-1].replace("``", "`")
    return text[1:-1] if kind in ("FORM", "WHOLE") else text
