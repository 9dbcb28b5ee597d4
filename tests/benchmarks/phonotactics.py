"""Times whole processes: python -m tests.benchmarks.phonotactics [--runs N]. Needs Linux or macOS."""

import json
import random
import tempfile
from pathlib import Path
from statistics import fmean

from grammarlang import load
from tests import amharic
from tests.benchmarks.timing import Bench


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bench, split = Bench(folder), amharic.write_split(folder)
        segments, draw = load(split).grammar.inventory.segments, random.Random(0)
        words = (" ".join(draw.choices(segments, k=draw.randint(3, 6))) + "\n" for _ in range(100_000))
        (folder / "words.txt").write_text("".join(words), "utf-8")

        for size in (45, 100, 1000):
            output = bench.command(
                f"{size:,} constraints on 1,354 roots", "run", split, "--json", f"--set=induce={size}"
            )
            bench.remark(
                f"held out: {fmean(row['log_probability'] for row in json.loads(output)['scores']):.3f} a root"
            )
        bench.command("all of amharic.phon", "run", amharic.GRAMMAR, "--out", "models")
        bench.command("the same on one core", "run", amharic.GRAMMAR, "--jobs=1")
        bench.command("the same, the very first time", "run", amharic.GRAMMAR, cold=True)
        bench.command("check amharic.phon", "check", amharic.GRAMMAR)
        bench.command("score 100,000 words, saved model", "score", "models/automatic.phon", "words.txt")
        bench.command("the same as JSON", "score", "models/automatic.phon", "words.txt", "--json")
        bench.command("the same, training the model first", "score", amharic.GRAMMAR, "words.txt", "--only=automatic")
        bench.call("45 constraints, from Python", lambda: load(split, ["induce=45"]).run())


if __name__ == "__main__":
    main()
