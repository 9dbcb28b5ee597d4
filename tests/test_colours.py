"""The Pygments lexer and the TextMate grammar, against what the parser makes of the same lines."""

import json
import re
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from grammarlang.editing import textmate
from grammarlang.editing.lexer import PhonLexer
from grammarlang.errors import Diagnostics, Place
from grammarlang.language.source import Source

ROOT = Path(__file__).parent.parent
GRAMMARS = {path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("gramma*/**/*.phon"))} | {
    f"{page.stem}-{n}": text
    for page in sorted(ROOT.glob("docs/*.md"))
    for n, text in enumerate(re.findall(r"^```phon.*?\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL))
}
WORDS = {"STRING": String, "FORM": String, "WHOLE": String, "SEGMENT": String, "LABEL": Name.Function, "NUMBER": Number}


def coloured(text):
    return [(part, kind) for _, kind, part in PhonLexer().get_tokens_unprocessed(text)]


def leaves(node):
    return [leaf for child in node.children for leaf in leaves(child)] if node.kind.islower() else [node]


@pytest.mark.parametrize("name", GRAMMARS)
def test_words_are_coloured_as_the_parser_reads_them(name, desk):
    text = GRAMMARS[name]
    if re.search("^import", text, re.MULTILINE) and re.search("^(candidates|values|ranking)| -> ", text, re.MULTILINE):
        text += "levels /a/ [b]\n"  # what the missing import would have said
    source, lines = Source(Diagnostics()), text.split("\n")
    source.read(desk.write("own.phon", text.encode()), Place("own.phon"))
    colours = [kind for part, kind in coloured(text) for _ in part]
    nodes = [node for block in source.blocks for node in (block.head, *block.lines) if node.place.file == "own.phon"]
    words = [leaf for node in nodes for leaf in leaves(node)]
    assert words

    def at(line, start, end):
        offset = sum(len(earlier) + 1 for earlier in lines[: line - 1])
        return colours[offset + start : offset + end]

    for word in words:
        own = at(word.place.line, word.place.start, word.place.end)
        if word.kind in WORDS:
            assert all(kind in WORDS[word.kind] for kind in own), word
        elif word.kind == "NAME":
            assert set(own) <= {Name, Name.Attribute}, word
    # The parser's trees leave out just the keywords and the comments.
    for node in nodes:
        line = node.place.line
        rest = list(lines[line - 1])
        for word in (word for word in words if word.place.line == line):
            rest[word.place.start : word.place.end] = " " * (word.place.end - word.place.start)
        for found in re.finditer("%.*|[a-z-]{2,}", "".join(rest)):
            assert all(kind in (Comment if found[0][0] == "%" else Keyword) for kind in at(line, *found.span())), found


@pytest.mark.parametrize(
    ("text", "part", "kind"),
    [
        ("data train from a", "train", Name),
        ("data a\n  where [+voice]", "+voice", Name.Attribute),
        ("data a\n% aside\n\n  [p a] 3", "[p a]", String.Other),
        ("segments a% b", "a", Name),
        ("segments weight `%` % aside", "weight", Name),
        ("segments weight `%` % aside", "% aside", Comment.Single),
        ("structural\n  * weight-bearing weight 2", "weight-bearing", Name),
        ("structural\n  * a: #", "a:", Name),
        ("structural\n  *NC̥: * N C", "*NC̥:", Name.Function),
        ("faithfulness\n  * a -> ∅ / _ b in surface", "/", Operator),
        ("expect\n  OCP([+labial]) >> Max", "+labial", Name.Attribute),
        ('import "half\nclass V = "', "class", Keyword.Declaration),
    ],
)
def test_a_word_is_coloured_by_where_it_stands(text, part, kind):
    assert (part, kind) in coloured(text)


@given(st.lists(st.sampled_from(re.findall(r"\w+|\W", GRAMMARS["wheel.phon"])) | st.text(max_size=2)).map("".join))
def test_any_text_comes_through_whole(text):
    assert "".join(part for part, _ in coloured(text)) == text


def test_pygments_is_told_of_the_lexer():
    (target,) = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"][
        "pygments.lexers"
    ].values()
    assert EntryPoint("phon", target, "pygments.lexers").load() is PhonLexer


def test_the_textmate_grammar_is_up_to_date():
    assert textmate.FILE.read_text("utf-8") == textmate.grammar(), "run: python -m grammarlang.editing.textmate"
    (declared,) = json.loads(textmate.FILE.with_name("package.json").read_text())["contributes"]["grammars"]
    assert json.loads((textmate.FILE.parent / declared["path"]).read_text())["scopeName"] == declared["scopeName"]
