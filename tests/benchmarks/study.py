"""Times whole processes: python -m tests.benchmarks.study [--runs N]. Needs GRAMMARLANG_SHARED.

If `uci-phonotactic-calculator` is on the PATH, it is timed on a shorter list, and its neighbours compared.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from grammarlang import load
from grammarlang.api.shipped import shipped
from tests import english
from tests.benchmarks.timing import Bench

NGRAMS = """
train unigram
  model ngram
  data  words
  order 1
train bigram like unigram
  order 2
train trigram like unigram
  order 3
report scores
  data nonce
report metrics
  data    nonce
  lexicon words
"""
GNM = "train gnm\n  model neighbourhood\n  data words\nreport scores\n  data nonce\n"


def nonce_words(lexicon, number):
    """The start of one real word and the end of another, so that they have real lengths and some neighbours."""
    draw = random.Random(0)
    pairs = (draw.sample(lexicon, 2) for _ in range(number))
    return "".join(" ".join(one[: (len(one) + 1) // 2] + other[len(other) // 2 :]) + "\n" for one, other in pairs)


def main():
    shared = Path(os.environ["GRAMMARLANG_SHARED"]).absolute()
    words = shared / "reference/english-words/english.csv"
    lexicon = [line.split() for line in words.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bench, (sounds, chart) = Bench(folder), english.words(shared)
        (folder / "chart.tsv").write_text(chart)

        def grammar(number, rest):
            (folder / "nonce.csv").write_text(nonce_words(lexicon, number))
            (folder / "g.phon").write_text(f'{sounds}data nonce from "nonce.csv"\n{rest}')
            return folder / "g.phon"

        bench.command("three n-gram models and the metrics, 20,000 words", "run", grammar(20_000, NGRAMS), "--json")
        bench.call("the same from Python", lambda: load(folder / "g.phon").run())
        ours = bench.command("the same, 1,000 words", "run", grammar(1000, NGRAMS), "--json")
        if peer := shutil.which("uci-phonotactic-calculator"):
            start = time.perf_counter()
            process = subprocess.Popen([peer, words, "nonce.csv", "uci.csv"], cwd=folder, stdout=subprocess.DEVNULL)
            peak = os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6
            print(f"| the UCI calculator, 1,000 words, once | {time.perf_counter() - start:.2f} s | {peak:.0f} MB |")
            with (folder / "uci.csv").open() as file:
                theirs = [next(float(row[h]) for h in row if "neighbo" in h) for row in csv.DictReader(file)]
            same = sum(n == row["neighbours"] for n, row in zip(theirs, json.loads(ours)["metrics"], strict=True))
            bench.remark(f"the same number of neighbours for {same:,} of 1,000")
        bench.command("the neighbourhood model, 1,000 words", "run", grammar(1000, GNM), "--json")
        bench.command("the same, the very first time", "run", folder / "g.phon", "--json", cold=True)
        bench.command("the same, 20,000 words", "run", grammar(20_000, GNM), "--json")
        for grammar_name in filter(bench.wanted, ["amharic.phon", "amharic-study.phon"]):
            bench.command(f"{grammar_name} with its report", "run", shipped()[grammar_name], "--out", "out")


if __name__ == "__main__":
    main()
