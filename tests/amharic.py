"""The held-out split of the Amharic roots: every fifth root, from the first, is held out."""

from grammarlang.api.shipped import shipped

GRAMMAR = shipped()["amharic.phon"]
SPLIT = """
data seen from "seen.txt"
data held from "held.txt"
train m
  data seen
  induce 100
report scores
  data held
"""


def write_split(folder):
    """Writes the two word lists and split.phon, which learns 100 constraints from one and scores the other."""
    lines = (GRAMMAR.with_suffix("") / "roots.tsv").read_text("utf-8").splitlines()[1:]
    roots = [line.partition("\t")[0] + "\n" for line in lines]
    (folder / "held.txt").write_text("".join(roots[::5]), "utf-8")
    (folder / "seen.txt").write_text("".join(root for row, root in enumerate(roots) if row % 5), "utf-8")
    sounds = GRAMMAR.read_text("utf-8").partition("data roots")[0]
    (folder / "split.phon").write_text(sounds + SPLIT, "utf-8")
    return folder / "split.phon"
