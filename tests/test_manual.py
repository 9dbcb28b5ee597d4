"""Every example in the manual works, and every link leads somewhere.

Each page runs from the top, in an empty folder. The words after a block's opening fence say what it is.

    phon NAME       a grammar: it is saved, and must pass `run` without a warning
    phon            an excerpt: it must parse
    console         commands after `$ `, each with lines of its output, in order; `…` stands for anything
    sh              commands alone
    python, pycon   code, or a doctest session; a page's blocks share their variables
    KIND NAME       any other file: it is saved

A command that should fail ends in `# exits with N`.
An indented block is a formula if it has a `=` or `≥`, and otherwise an excerpt.
"""

import doctest
import io
import json
import re
import shlex
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
from markdown_it import MarkdownIt

from grammarlang.cli import main
from grammarlang.errors import GrammarError, Place
from grammarlang.language.parser import parse
from grammarlang.language.source import BODIES, MULTILEVEL_BODIES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

# Installation, tests, benchmarks and servers, which `.ci/run` and other tests try.
ELSEWHERE = re.compile(r"\b(pip|pipx|uv|venv|conda|pytest|tests\.benchmarks|dask|scheduler|grammarlang lsp)\b")
# A command that trains one of these takes minutes, so it is only checked.
SLOW = {"amharic-study.phon"}
# Code for programs that the tests do not install.
FOREIGN = {"r", "lua", "vim", "elisp", "latex"}
READERS = {"json": json.loads, "toml": tomllib.loads}


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def inline(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = []
    for opening, heading in zip(tokens(page), tokens(page)[1:], strict=False):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            found.append(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-"))
    return {f"{name}-{found[:n].count(name)}".removesuffix("-0") for n, name in enumerate(found)}


def plain(text):
    """The lines of some output, apart from their spacing and the rules of tables."""
    return [" ".join(line.split()) for line in text.splitlines() if line.strip(" \t─┼")]


def shows(output, shown):
    """Whether each line shown is a run of whole words in a line of the output, in this order."""
    rest = iter(plain(output))
    patterns = (".*".join(map(re.escape, re.split(" ?… ?", line))) for line in plain(shown) if line != "…")
    return all(any(re.search(rf"(?<!\S){pattern}(?!\S)", line) for line in rest) for pattern in patterns)


def parse_excerpt(text):
    """It may come from a grammar with one level or with several."""
    lines = [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("%")]

    def parse_with(bodies):
        for line in lines:
            if not line[0].isspace():
                rule, body = "declaration", bodies.get(line.split()[0])
            else:
                rule = body
            parse(Place("excerpt", 1, line), rule)

    try:
        parse_with(BODIES)
    except GrammarError:
        parse_with(MULTILEVEL_BODIES)


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Reader:
    """Tries a page's examples in turn."""

    def __init__(self, desk, page):
        self.desk, self.variables = desk, {}
        self.faulty = re.findall(r"(\S+\.phon).*# exits with", page.read_text("utf-8"))

    def follow(self, block):
        kind, _, name = block.info.partition(" ")
        text = block.content
        if name:
            self.desk.write(name, text.encode())
        if block.type == "code_block":
            if not re.search("[=≥]", text):
                parse_excerpt(text)
        elif kind == "phon" and not name:
            parse_excerpt(text)
        elif kind == "phon":
            if name not in self.faulty:
                output = self.command(f"grammarlang run {name}")
                assert "warning:" not in output, output
        elif kind == "sh":
            for line in text.replace("\\\n", "").splitlines():
                self.command(line)
        elif kind == "console":
            before, *steps = re.split(r"^\$ ", text, flags=re.MULTILINE)
            assert not before, "output needs the command that makes it"
            for line, _, shown in (step.partition("\n") for step in steps):
                output = self.command(line)
                assert shows(output, shown), f"`{line}` prints:\n{output}"
        elif kind == "python":
            exec(text, self.variables)
        elif kind == "pycon":
            session = doctest.DocTestParser().get_doctest(text, self.variables, "session", None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(session, clear_globs=False).failed
            self.variables = session.globs
        elif kind in READERS:
            READERS[kind](text)
        else:
            assert name or kind in FOREIGN, "nothing tests this block: see the top of this file"

    def command(self, line):
        words = shlex.split(line, comments=True)
        if not words or ELSEWHERE.search(line):
            return ""
        assert words[0] == "grammarlang", f"nothing tests `{line}`"
        target = words.pop() if words[-2:-1] == [">"] else None
        arguments = words[1 : -1 if target else None]
        if arguments[0] == "run" and (slow := [word for word in arguments if Path(word).name in SLOW]):
            main.commands["run"].make_context("run", arguments[1:])
            arguments = ["check", *slow]
        screen = Terminal()
        out = io.StringIO() if target else screen
        with redirect_stdout(out), redirect_stderr(screen), pytest.raises(SystemExit) as stop:
            main(arguments, "grammarlang")
        if target:
            self.desk.write(target, out.getvalue().encode())
        status = re.search(r"# exits with (\d+)", line)
        assert stop.value.code == (int(status[1]) if status else 0), f"`{line}` prints:\n{screen.getvalue()}"
        return screen.getvalue()


@pytest.fixture(autouse=True)
def without_colours(monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "0")


@each_page
def test_the_examples_of_a_page_work(page, desk):
    reader = Reader(desk, page)
    for block in tokens(page):
        if block.type in ("fence", "code_block"):
            try:
                reader.follow(block)
            except Exception as failure:
                failure.add_note(f"in the block at {page.name}:{block.map[0] + 1}")
                raise


@each_page
def test_commands_and_options_in_the_text_exist(page):
    for code in inline(page, "code_inline"):
        if found := re.match(r"grammarlang ([a-z]+)", code.content):
            known = {name for option in main.commands[found[1]].params for name in option.opts}
            assert set(re.findall(r"(?<!\S)--[\w-]+", code.content)) <= {"--help", *known}, code.content


@each_page
def test_links_lead_somewhere(page):
    links = [link.attrs["href"] for link in inline(page, "link_open")] + [i.attrs["src"] for i in inline(page, "image")]

    def leads(link):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links if "://" not in link and not leads(link)] == []


def test_the_readme_links_to_every_page():
    links = {link.attrs["href"].partition("#")[0] for link in inline(PAGES[0], "link_open")}
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= links


@each_page
def test_an_excerpt_under_a_link_to_a_grammar_quotes_it(page):
    for paragraph, block in zip(tokens(page), tokens(page)[2:], strict=False):
        if block.info == "phon" and (link := re.search(r"\]\((\S+\.phon)\)", paragraph.content)):
            grammar = (page.parent / link[1]).read_text("utf-8")
            assert shows(re.sub("%.*", "", grammar), re.sub("%.*", "", block.content))


@pytest.mark.parametrize(
    "example",
    [
        "```\nunlabelled\n```",
        "```text\noutput of no command\n```",
        "```phon\ntrain a like\n```",
        "    train a like",
        "```phon a.phon\nsegments a\nstructural\n  A: * a weight 1\nexpect\n  A = 2\n```",
        "```console\n$ grammarlang examples\nnot printed\n```",
        "```sh\ngrammarlang run missing.phon\n```",
        "```sh\ngrammarlang run amharic-study.phon --wrong\n```",
        "```console\n$ grammarlang examples\ndevoicing.phon\namharic.phon\n```",
        "```sh\nls\n```",
        "```pycon\n>>> 1\n2\n```",
    ],
)
def test_a_wrong_example_is_noticed(example, desk):
    page = desk.write("page.md", example.encode()).absolute()
    with pytest.raises((AssertionError, GrammarError, click.UsageError)):
        test_the_examples_of_a_page_work(page, desk)
