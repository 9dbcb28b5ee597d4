"""How long after a keystroke the language server answers: python -m tests.benchmarks.editing"""

import random
import statistics
import tempfile
import time
from pathlib import Path

from grammarlang import check
from tests.editor import Editor

GRAMMARS = Path(__file__).parents[2] / "grammars"


def large(folder, rows):
    draw = random.Random(0).choice
    words = ("".join(draw("ptkbdgmnslr") + draw("aeiou") for _ in range(4)) + "\n" for _ in range(rows))
    (folder / "words.txt").write_text("".join(words))
    path = folder / "large.phon"
    path.write_text('segments p t k b d g m n s l r a e i o u\ndata words from "words.txt"\ntrain a\n  induce 10\n')
    return path


def measure(path):
    editor, text = Editor(), path.read_text("utf-8") + "\n"
    warnings = [found.cause for found in check(path)]
    times = {"class": [], "train": [], "hover": []}
    editor.type(path, text + "train extra\n  data missing\n")
    editor.sees(*warnings, "`missing`")
    for n in range(5):
        for kind, line in (("class", f"class K = wrong{n}"), ("train", f"train extra\n  data wrong{n}")):
            start = time.perf_counter()
            editor.type(path, f"{text}class L = []\n{line}\n")
            assert editor.hover(text.count("\n"), 6)
            times["hover"].append(time.perf_counter() - start)
            editor.sees(*warnings, f"`wrong{n}`")
            times[kind].append(time.perf_counter() - start)
    editor.quit()
    return " | ".join(f"{statistics.median(own):.2f} s" for own in times.values())


if __name__ == "__main__":
    print("| Grammar | An error in a class | An error in `train` | Hover |\n|---|--:|--:|--:|")
    for name in ("wheel.phon", "amharic.phon", "amharic-study.phon"):
        print(f"| `{name}` | {measure(GRAMMARS / name)} |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        print(f"| 500,000 words in a file | {measure(large(Path(folder), 500_000))} |")
