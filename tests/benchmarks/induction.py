"""What `induce auto` and `tiers auto` achieve: python -m tests.benchmarks.induction [--runs N].

Needs GRAMMARLANG_SHARED. CASES may name some of the cases, as in CASES="amharic onsets".
"""

import csv
import json
import os
import tempfile
import time
from pathlib import Path
from statistics import fmean

from scipy import stats

from grammarlang import load
from tests.benchmarks.timing import Bench
from tests.lexicons import lexicon, split, trigram

SHARED = Path(os.environ["GRAMMARLANG_SHARED"])
AUTO = ("induce auto", "tiers auto")
VOWELS = {"IY", "IH", "EY", "EH", "AE", "AA", "AO", "OW", "UH", "UW", "AH", "ER", "AY", "AW", "OY"}


def grammar(folder, sounds, rows, settings, tested=()):
    (folder / "seen.txt").write_text("\n".join(rows), "utf-8")
    text = sounds + '\ndata seen from "seen.txt"\ntrain m\n  data seen\n' + "".join(f"  {line}\n" for line in settings)
    if tested:
        (folder / "tested.txt").write_text("\n".join(tested), "utf-8")
        text += 'data tested from "tested.txt"\nreport scores\n  data tested\n'
    (folder / "case.phon").write_text(text, "utf-8")
    return folder / "case.phon"


def automatic(bench, case, sounds, rows, tested, seed=0):
    """Trains once, and gives the scores of the tested words."""
    program = load(grammar(bench.folder, sounds, rows, (*AUTO, f"seed {seed}"), tested))
    wall, cpu = time.time(), time.process_time()
    tables = program.run(jobs=1).tables
    print(f"| {case} | {time.time() - wall:.0f} s ({time.process_time() - cpu:.0f} s of CPU) | |")
    bench.remark("; ".join(f"{row['setting']} {row['value']}" for row in tables["choices"]))
    return tables["scores"].columns


def held_out(bench, name):
    sounds, rows = lexicon(name, SHARED, bench.folder)
    seen, held = split(rows)
    logs = automatic(bench, f"{name}, four fifths", sounds, seen, held)["log_probability"]
    bench.remark(f"held out: {fmean(logs):.3f}; trigram: {trigram(seen, held):.3f}")


def table(path, **options):
    with (SHARED / "reference" / path).open(encoding="utf-8-sig") as file:
        return list(csv.reader(file, **options))


def correlate(bench, name, scores, ratings):
    tests = {"Pearson": stats.pearsonr, "Spearman": stats.spearmanr, "Kendall": stats.kendalltau}
    bench.remark(f"{name}: " + ", ".join(f"{key} {test(scores, ratings)[0]:.3f}" for key, test in tests.items()))


def amharic(bench):
    sounds, rows = lexicon("amharic", SHARED, bench.folder)
    seen, held = split(rows)
    path = grammar(bench.folder, sounds, seen, AUTO, held)
    tables = json.loads(bench.command("amharic, four fifths", "run", path, "--json"))
    bench.remark("; ".join(f"{row['setting']} {row['value']}" for row in tables["choices"]))
    mean = fmean(row["log_probability"] for row in tables["scores"])
    bench.remark(f"held out: {mean:.3f}; trigram: {trigram(seen, held):.3f}")
    for rank, row in enumerate(tables["weights"][:20], 1):
        if "≠" in row["constraint"] or "place" in row["constraint"]:
            bench.remark(f"constraint {rank}: {row['constraint']}, weight {row['value']:.2f}")


def shona(bench):
    held_out(bench, "shona")


def quechua(bench):
    held_out(bench, "quechua")
    words = table("quechua/TestingData.txt", delimiter="\t")
    scores = automatic(bench, "quechua", *lexicon("quechua", SHARED, bench.folder), [row[0] for row in words])
    for column, sign in (("log_probability", 1), ("penalty", -1)):
        legal, illegal = (
            [sign * score for score, row in zip(scores[column], words, strict=True) if (row[1] == "legal") == side]
            for side in (True, False)
        )
        area = stats.mannwhitneyu(legal, illegal)[0] / len(legal) / len(illegal)
        bench.remark(f"area under the curve, by {column}: {area:.4f}")


def onsets(bench):
    scholes = [(row[0], float(row[1])) for row in table("english-onsets/scholes.tsv", delimiter="\t")[1:]]
    daland = [(row[1], float(row[3])) for row in table("english-onsets/daland.tsv", delimiter="\t")[1:]]
    forms, ratings = zip(*scholes, *daland, strict=True)
    for seed in range(5):
        scores = automatic(bench, f"English onsets, seed {seed}", *lexicon("onsets", SHARED, bench.folder), forms, seed)
        for name, part in (("Scholes", slice(len(scholes))), ("Daland", slice(len(scholes), None))):
            correlate(bench, name, scores["log_probability"][part], ratings[part])


def english(bench):
    held_out(bench, "english")


def verbs(bench):
    """The rated verbs are all monosyllables, so they are also scored by a grammar of monosyllables."""
    rated = [row for row in table("english-words/albright_hayes_2003.csv")[1:] if row[2]]
    forms, ratings = [row[2].replace("F LEH", "F L EH T") for row in rated], [float(row[6]) for row in rated]
    sounds, rows = lexicon("english", SHARED, bench.folder)
    short = [row for row in rows if sum(segment in VOWELS for segment in row.split()) == 1]
    for name, words, seed in (*(("monosyllables", short, seed) for seed in range(3)), ("words", rows, 0)):
        scores = automatic(bench, f"{len(words):,} English {name}, seed {seed}", sounds, words, forms, seed)
        correlate(bench, "Albright and Hayes", scores["log_probability"], ratings)


def speed(bench):
    for name, size, tier in (
        ("shona", 31, "[+syllabic]"),
        ("quechua", 65, "[-sonorant -continuant]"),
        ("cmu", 200, "[+syllabic]"),
    ):
        path = grammar(bench.folder, *lexicon(name, SHARED, bench.folder), (f"induce {size}", f"tiers {tier}"))
        bench.command(f"{name}, {size} constraints with the tier {tier}", "run", path)


def main():
    cases = {case.__name__: case for case in (amharic, onsets, quechua, shona, english, verbs, speed)}
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for name in os.environ.get("CASES", "").split() or cases:
            cases[name](bench)


if __name__ == "__main__":
    main()
