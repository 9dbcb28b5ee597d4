"""Every command, report and learner on generated input of two sizes: python -m tests.benchmarks.scale [WORD…]

Only the cases with one of these words in their name are run. Needs Linux or macOS.
"""

import random
import tempfile
from itertools import islice, product
from pathlib import Path

from tests.benchmarks.timing import Bench

CONSONANTS = [*"pbtdkgq", "pʰ", "tʰ", "kʰ", *"mnŋfvszʃʒxhlrjw"]
VOWELS = [*"iyueøoa"]
SOUNDS = f"segments {' '.join(CONSONANTS + VOWELS)}\nfeatures from ipa\nclass V = [+syllabic]\nclass C = ^V\n"
WORDS = SOUNDS + 'data words from "words.tsv"\n'
LEXICON = WORDS + 'data lexicon from "lexicon.tsv"\n'
MAPPING = f"""{SOUNDS}levels /underlying/ [surface]
gen underlying -> surface
  delete []
  insert e
  change voice
  syllables (C) V (C)
faithfulness weight 9
  Max
  Dep
  Ident(voice) weight 3
structural weight 6
  Onset: * . V
  Coda: * C . weight 1
  Voice: * [-sonorant +voice] .
data pairs from "pairs.tsv"
"""
TYPED = 'tableaux t from "tableaux.txt"\n'


def word(draw, syllables=None):
    """Syllables of a made-up language whose vowels agree in backness, and whose commoner consonants come first."""
    vowels = draw.choice([["i", "y", "e", "ø"], ["u", "o", "a"]])
    weights = [1 / (rank + 2) for rank in range(len(CONSONANTS))]
    parts = [
        [draw.choices(CONSONANTS, weights)[0], draw.choice(vowels)] for _ in range(syllables or draw.randint(1, 4))
    ]
    return [segment for part in parts for segment in part] + [draw.choice("tdsznl")] * draw.randint(0, 1)


def words(rows, syllables=None):
    draw = random.Random(rows)
    lines = (f"{' '.join(word(draw, syllables))}\t{draw.randint(1, 7)}\t{draw.choice('ABCD')}\n" for _ in range(rows))
    return {"words.tsv": "form\trating\tkind\n" + "".join(lines)}


def rated(rows):
    return words(rows) | {"lexicon.tsv": words(20_000)["words.tsv"]}


def pairs(rows, syllables=None):
    draw = random.Random(0)
    forms = (word(draw, syllables) for _ in range(rows))
    lines = (
        f"{' '.join(form)}\t{' '.join([*form[:-1], {'d': 't', 'z': 's'}.get(form[-1], form[-1])])}\n" for form in forms
    )
    return {"pairs.tsv": "underlying\tsurface\n" + "".join(lines)}


def tableaux(rows, constraints=20):
    """Ten candidates an input, of which the ranking in column order picks the winner."""
    draw, lines = random.Random(0), ["\t\t\t" + "\t".join(f"C{n}" for n in range(constraints))]
    for number in range(rows // 10):
        profiles = sorted({tuple(int(draw.random() < 4 / constraints) for _ in range(constraints)) for _ in range(10)})
        lines += [f"in{number}\tout{n}\t{int(not n)}\t" + "\t".join(map(str, p)) for n, p in enumerate(profiles)]
    return {"tableaux.txt": "\n".join(lines)}


def written(constraints):
    trigrams = islice(product(CONSONANTS, VOWELS, CONSONANTS + VOWELS), constraints)
    return words(5000) | {"more.phon": "structural weight 1\n" + "".join(f"  * {' '.join(t)}\n" for t in trigrams)}


def rival(model):
    return LEXICON + f"train m\n  data lexicon\n  model {model}\nreport scores\n  data words"


# The case, its larger size, what makes its files, its grammar, and the command.
CASES = [
    ("check, words", 1_300_000, words, WORDS, "check"),
    ("induce 50, words", 1_300_000, words, WORDS + "train m\n  induce 50", "run"),
    ("score, words", 1_300_000, words, SOUNDS + "structural weight 1\n  * C C\n  Agree(back) on V", "score words.tsv"),
    ("co-occurrence and frequencies, words", 1_300_000, words, WORDS + "report cooccurrence\n  classes C, V\nreport frequencies", "run"),
    ("induce 50, words of 40 segments", 20_000, lambda n: words(n, 20), WORDS + "train m\n  induce 50", "run"),
    ("induce auto and tiers auto, words", 10_000, words, WORDS + "train m\n  induce auto\n  tiers auto", "run"),
    ("induce 50 by accuracy, words", 100_000, words, WORDS + "train m\n  induce 50\n  select accuracy", "run"),
    ("fit, written constraints", 5000, written, WORDS + 'import "more.phon"\ntrain m', "run"),
    *((f"score by {model}, words", 10_000, rated, rival(model), "run") for model in ("ngram", "featural", "positional", "onset-rime", "neighbourhood")),
    ("metrics, words", 100_000, rated, LEXICON + "report metrics\n  data words\n  lexicon lexicon", "run"),
    ("correlation and its report, ratings", 100_000, rated, LEXICON + "train m\n  data lexicon\n  induce 30\nreport correlation\n  data words\n  with rating\n  by kind", "run --out out"),
    ("lists and samples, words", 20_000, words, WORDS + "train m\n  induce 20\nreport lists\n  by kind\n  lists 5\nreport sample\n  words 10000", "run"),
    *((f"{learner}, computed inputs", 5000, pairs, MAPPING + f"train m\n  learner {learner}", "run") for learner in ("gla", "magri", "edcd", "rcd", "bcd")),
    ("batch, computed inputs", 5000, pairs, MAPPING + "train m\n  theory maxent", "run"),
    *((f"report {kind}, computed inputs", 2000, pairs, MAPPING + f"report {kind}", "run") for kind in ("tableau", "frequencies", "ranking", "typology")),
    ("report tableau, syllables in each of 10 inputs", 200, lambda n: pairs(10, n), MAPPING + "report tableau", "run"),
    ("export, computed inputs", 2000, pairs, MAPPING, "export --to praat --out out"),
    *((f"{learner}, typed rows", 100_000, tableaux, TYPED + f"train m\n  learner {learner}", "run") for learner in ("gla", "rcd")),
    ("batch and its report, typed rows", 100_000, tableaux, TYPED + "train m\n  theory maxent\nreport frequencies", "run --out out"),
    ("report ranking, typed rows", 100_000, tableaux, TYPED + "report ranking", "run"),
    ("import, typed rows", 100_000, tableaux, None, "import tableaux.txt"),
    ("export to .xlsx, typed rows", 100_000, tableaux, TYPED, "export --to xlsx --out out"),
    *((f"{learner}, typed constraints", 5000, lambda n: tableaux(2000, n), TYPED + f"train m\n  learner {learner}\n  theory {theory}", "run") for learner, theory in (("gla", "ot"), ("rcd", "ot"), ("batch", "maxent"))),
]  # fmt: skip


def main():
    bench = Bench(None, "| Case | Size | Time | Memory | Ten times the size | Memory |\n|---|--:|--:|--:|--:|--:|")
    for case, largest, files, grammar, command in CASES:
        if bench.wanted(case):
            cells = [timed(bench, files(size), grammar, *command.split()) for size in (largest // 10, largest)]
            print(f"| {case} | {largest // 10:,} | {' | '.join(cells)} |", flush=True)


def timed(bench, files, grammar, command, *options):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (files | {"g.phon": grammar or ""}).items():
            Path(folder, name).write_text(text, "utf-8")
        bench.folder = folder
        seconds, peak, _ = bench.once([command, *["g.phon"] * bool(grammar), *options])
    return f"{seconds:.1f} s | {peak:,.0f} MB"


if __name__ == "__main__":
    main()
