"""Online learning beside Praat's native loop, on one core: python -m tests.benchmarks.learning

A rate is data over the time of `run`, after loading. The metrical grammar needs GRAMMARLANG_SHARED.
"""

import os
import random
import tempfile
import time
from itertools import product
from pathlib import Path

from parselmouth.praat import call

from grammarlang import load
from grammarlang.api.shipped import shipped
from tests import praat
from tests.benchmarks.timing import Bench


def words(count):
    syllables = [c + v for c in "bpdtksf" for v in ("a", "u", "je", "ji")]
    return random.Random(0).sample(
        ["".join(parts) for parts in product("ieau", syllables, syllables, syllables)], count
    )


def rate(samples, learn, runs):
    """The best of several, since other work on the machine can only slow a run."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        learn()
        times.append(time.process_time() - start)
    return samples / min(times)


def compare(bench, case, grammar, samples, praats_samples=0, praats=None):
    program = load(grammar, [f"samples={samples}"])
    ours = rate(samples, lambda: program.run(jobs=1), bench.runs + 1)
    theirs = rate(praats_samples, lambda: praats(praats_samples), bench.runs) if praats else None
    beside = f"Praat {theirs:,.0f} a second: {ours / theirs:,.1f} times" if theirs else ""
    print(f"| {case} | {ours:,.0f} a second | {beside} |", flush=True)


def tongue_root(bench, folder):
    adult = call("Create tongue-root grammar", "Nine", "Wolof")
    call(call(adult, "To PairDistribution", 1000, 2), "Save as text file", str(folder / "adult.txt"))
    call(call("Create tongue-root grammar", "Nine", "Equal"), "Save as text file", str(folder / "child.txt"))
    (folder / "tongue.phon").write_text(
        'tableaux t from "child.txt"\ndata d from "adult.txt"\ntrain m\n  data d\n  spread 0.1\n'
    )

    def praats(samples):
        both = [praat.read(folder / "child.txt"), praat.read(folder / "adult.txt")]
        call(both, "Learn", 2, "Symmetric all", 1, samples, 1, 1, 0.1, True, 1)

    compare(bench, "tongue root, 9 constraints", folder / "tongue.phon", 10_000_000, 1_000_000, praats)


def metrical(bench, folder, source):
    grammar = praat.metrical_grammar(source, folder, ["plasticity 0.25"], [40])
    overt = [f"{praat.quoted(form)} 1" for _, form in praat.metrical_languages(source)[40]]
    (folder / "overt.txt").write_text("\n".join(['"ooTextFile"', '"Distributions"', '1 "n"', str(len(overt)), *overt]))
    theirs = [praat.read(source / "TS2000Grammar_secondary.txt"), praat.read(folder / "overt.txt")]

    def praats(samples):
        both = [call(theirs[0], "Copy", "learner"), theirs[1]]
        call(both, "Learn from partial outputs", 1, 2, "Symmetric all", 0.25, samples, 1, 1, 0, True, 1, 0)

    compare(bench, "metrical, with hidden structure", grammar, 2_000_000, 50_000, praats)


def four_levels(bench, folder, count, praats_samples):
    lexicon = words(count)
    (folder / "words.tsv").write_text(
        "meaning\tauditory\n" + "".join(f"w{n}\t{word}\n" for n, word in enumerate(lexicon))
    )
    (folder / "four.phon").write_text(praat.FOUR_LEVELS + "train m\n", "utf-8")
    if not praats_samples:
        compare(bench, f"four levels, {count:,} words", folder / "four.phon", 10_000_000)
        bench.command("the same as a whole process, 1,000,000 data", "run", "four.phon", "--set=samples=1000000")
        return
    (folder / "multi.txt").write_text(praat.four_levels(lexicon))
    (folder / "pairs.txt").write_text(praat.pairs([(f"'w{n}'", f"[{word}]", 1) for n, word in enumerate(lexicon)]))
    theirs = [praat.read(folder / "multi.txt"), praat.read(folder / "pairs.txt")]

    def praats(samples):
        call(theirs, "Learn", 2, "Symmetric all", "bidirectionally", 1, samples, 1, 1, 0, 0)

    compare(bench, f"four levels, {count:,} words", folder / "four.phon", 10_000_000, praats_samples, praats)


def main():
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(folder := Path(name))
        tongue_root(bench, folder)
        if shared := os.environ.get("GRAMMARLANG_SHARED"):
            metrical(bench, folder, Path(shared, "reference/metrical"))
        for count, samples in ((20, 300_000), (2000, 1500), (20_000, 0)):
            four_levels(bench, folder, count, samples)
        bench.command("type-token.phon", "run", shipped()["type-token.phon"])
        bench.command("the same, the very first time", "run", shipped()["type-token.phon"], cold=True)


if __name__ == "__main__":
    main()
