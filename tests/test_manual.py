"""The manual's examples run.

A block headed `phon NAME` or `text NAME` is saved under that name, and every grammar must pass `run`. In a `console`
block, a line with `$` is a command and any other is part of its output.
"""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [page for page in sorted(ROOT.glob("docs/*.md")) if re.search("```(phon|python)", page.read_text("utf-8"))]


def blocks(page):
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_of_a_page_run(page, desk):
    if page.stem != "tutorial":
        desk("examples", "--out", "amharic")
    for kind, name, text in blocks(page):
        if name:
            desk.write(name, text.encode())
        if kind == "phon":
            result = desk("run", name)
            assert (result.exit_code, "warning" in result.stderr) == (0, False), result.output
        elif kind == "python":
            exec(text, {})
        for line in text.splitlines() if kind == "console" else ():
            if line.startswith("$ grammarlang "):
                result = desk(*shlex.split(line)[2:])
                assert result.exit_code == 0, result.output
            else:
                assert " ".join(line.split()) in " ".join(result.output.split())


def test_the_readme_quotes_the_shipped_grammar():
    lines = (ROOT / "grammars/amharic.phon").read_text("utf-8").splitlines()
    excerpt = next(text for _, _, text in blocks(ROOT / "README.md") if text.startswith("data roots"))
    assert set(excerpt.splitlines()) <= {line.partition(" %")[0].rstrip() for line in lines}
