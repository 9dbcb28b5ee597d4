"""A stranger's grammar reads only regular files, writes only under --out, and cannot command the terminal."""

import os
import re
from pathlib import Path

import pytest

needs_unix = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and links")
CLEAR = "\x1b[2J\x9b\x07"
TYPED = f"""
tableaux "../t{CLEAR}"
  "in{CLEAR}" "[red]x{CLEAR}" 3 "A{CLEAR}"=1
  "in{CLEAR}" "y" 0 "/B"=1
train "../../m{CLEAR}"
  learner rcd
report tableau
report ranking
report typology
report frequencies
expect
  "in{CLEAR}" -> "y"
"""


@needs_unix
@pytest.mark.parametrize(
    "line", ['import "{}"', 'segments from "{}"', 'segments a\ndata d from "{}"', 'tableaux t from "{}"']
)
@pytest.mark.parametrize("name", ["pipe", "pipe.xlsx", "folder"])
def test_only_regular_files_are_read(desk, line, name):
    Path(name).mkdir() if name == "folder" else os.mkfifo(name)
    assert "is not a regular file" in desk.refuses("check", desk.write("g.phon", line.format(name)))


@pytest.mark.parametrize(
    "command",
    ["run --all", "run --out a/b/out", "check --explain", "export --to otsoft --out a/b/out", "run --set x=1"],
)
def test_names_neither_reach_the_terminal_as_commands_nor_leave_the_folder(desk, command):
    name, *options = command.split()
    result = desk(name, desk.write("g.phon", TYPED), *options)
    assert result.output
    assert not re.search("[\x1b\x9b\x07]", result.output)
    written = {path.parent for path in Path().rglob("*") if path.is_file() and path.name != "g.phon"}
    assert written <= {Path("a/b/out"), Path("a/b/out/figures")}
    assert bool(written) == ("--out" in options)


@needs_unix
@pytest.mark.parametrize("link", ["weights.tsv", "figures"])
def test_a_link_in_the_folder_does_not_lead_results_out_of_it(desk, link):
    mine = desk.write("elsewhere/mine.tsv", "mine")
    Path("out").mkdir()
    Path("out", link).symlink_to((mine if link.endswith("tsv") else mine.parent).absolute())
    desk("run", desk.write("g.phon", TYPED), "--out", "out")
    assert [path.read_text() for path in mine.parent.iterdir()] == ["mine"]
