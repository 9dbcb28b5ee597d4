"""Exact evaluation, fitting and typology: python -m tests.benchmarks.evaluation

The Hungarian and metrical cases need GRAMMARLANG_SHARED.
"""

import json
import os
import random
import tempfile
import time
from pathlib import Path

import pynini

from grammarlang import load
from tests import praat
from tests.benchmarks.timing import Bench

CONSONANTS, VOWELS = (
    ["p", "b", "t", "d", "k", "g", "f", "v", "s", "z", "ʃ", "ʒ", "x", "ɣ", "m", "n", "ŋ", "l", "r", "j", "w", "h"],
    ["i", "e", "a", "o", "u", "ə", "y", "ø"],
)
VOICING = dict(zip(["p", "t", "k", "f", "s", "ʃ", "x"], ["b", "d", "g", "v", "z", "ʒ", "ɣ"], strict=True))
NASALS, GLIDES = ["m", "n", "ŋ"], ["j", "w", "h"]
CLASSES = {"C": CONSONANTS, "V": VOWELS, "T": [*VOICING], "D": [*VOICING.values()], "N": NASALS, "G": GLIDES}

# From the top. Each structural constraint is a sequence of classes.
RANKING = ["C C C", "D #", "N T", "Max(V)", "V V", "D T", "T D", "Max(C)", "G #", "Dep([])", "Ident(voice)", "# V"]
MORE = ["C #", "C C", "D"]


def grammar(constraints):
    lines = [f"segments {' '.join(CONSONANTS + VOWELS)}", "levels /underlying/ [surface]"]
    lines += [f"class {name} = {{{' '.join(members)}}}" for name, members in CLASSES.items()]
    lines += ["features from ipa", "gen underlying -> surface", "  delete []", "  insert ə"]
    lines += [f"  change {a} -> {b}" for pair in VOICING.items() for a, b in (pair, pair[::-1])]
    for n, text in enumerate(constraints):
        lines += (
            ["faithfulness", f"  {text} ranking {-n}"] if "(" in text else ["structural", f"  * {text} ranking {-n}"]
        )
    return "\n".join(lines) + "\n"


def inputs(count, length):
    draw = random.Random(length)
    return [[draw.choice(draw.choice([CONSONANTS, CONSONANTS, VOWELS])) for _ in range(length)] for _ in range(count)]


class Direct:
    """The same grammar as a Pynini script: keep the shortest paths under one constraint after another."""

    def __init__(self):
        segments, voicing = CONSONANTS + VOWELS, VOICING | {b: a for a, b in VOICING.items()}
        self.columns = [*((s, s) for s in segments), *((s, "") for s in segments), *voicing.items(), ("", "ə")]
        self.labels = {segment: n for n, segment in enumerate(segments, 1)} | {"": 0}
        self.gen = self.machine([(0, self.labels[x], n, 0, 0) for n, (x, _) in enumerate(self.columns, 1)], [0])
        self.constraints = [
            self.faithfulness(text) if "(" in text else self.markedness(text.split()) for text in RANKING
        ]

    def machine(self, arcs, finals):
        fst = pynini.Fst()
        fst.add_states(len(finals))
        fst.set_start(0)
        for state, weight in enumerate(finals):
            fst.set_final(state, weight)
        for source, read, written, weight, target in arcs:
            fst.add_arc(source, pynini.Arc(read, written, weight, target))
        return fst.arcsort("ilabel")

    def faithfulness(self, text):
        def marks(x, y):
            return {"Max": not y and x in CLASSES.get(text[4], ()), "Dep": not x, "Ide": x and y and x != y}[text[:3]]

        return self.machine([(0, n, n, int(bool(marks(*column))), 0) for n, column in enumerate(self.columns, 1)], [0])

    def markedness(self, terms):
        def step(state, symbol):
            onward = {n + 1 for n in (0, *state) if symbol in CLASSES.get(terms[n], "#")}
            return frozenset(onward - {len(terms)}), int(len(terms) in onward)

        states, arcs = [step((), "#")[0]], []
        for source, state in enumerate(states):
            for n, (_, y) in enumerate(self.columns, 1):
                target, mark = step(state, y) if y else (state, 0)
                states += [target] * (target not in states)
                arcs.append((source, n, n, mark, states.index(target)))
        return self.machine(arcs, [step(state, "#")[1] for state in states])

    def winners(self, form):
        arcs = [(n, self.labels[s], self.labels[s], 0, n + 1) for n, s in enumerate(form)]
        lattice = (self.machine(arcs, [float("inf")] * len(form) + [0]) @ self.gen).project("output")
        for constraint in self.constraints:
            lattice = pynini.arcmap(pynini.prune(lattice @ constraint, weight=0.5), map_type="rmweight")
        paths, found = lattice.paths(), set()
        while not paths.done():
            found.add("".join(self.columns[n - 1][1] for n in paths.olabels()) or "∅")
            paths.next()
        return found


def evaluation(bench, folder):
    (folder / "edits.phon").write_text(grammar(RANKING), "utf-8")
    program, direct = load(folder / "edits.phon"), Direct()
    for count, length in ((10_000, 8), (1000, 16), (1000, 32)):
        forms = inputs(count, length)
        texts = [f"/{''.join(form)}/" for form in forms]
        seconds = bench.seconds(lambda texts=texts: program.evaluate(texts, show="winners"))
        ours = program.evaluate(texts[:300], show="winners").tables["tableau"].groups("tableau")
        start = time.perf_counter()
        theirs = [direct.winners(form) for form in forms[:300]]
        beside = (time.perf_counter() - start) / 300
        assert all(
            {row["candidate"][1:-1] for row in rows} <= own for rows, own in zip(ours.values(), theirs, strict=True)
        )
        ties = sum(map(len, ours.values())) / len(ours)
        case = f"winners of {count:,} inputs of {length} segments, {ties:.1f} each"
        print(f"| {case} | {1e3 * seconds / count:.2f} ms each | Pynini {1e3 * beside:.2f} ms |")
    (folder / "inputs.tsv").write_text(
        "underlying\n" + "".join("".join(form) + "\n" for form in inputs(10_000, 8)), "utf-8"
    )
    (folder / "many.phon").write_text('import "edits.phon"\ndata d from "inputs.tsv"\nreport tableau\n  show winners\n')
    bench.command("the 10,000 winners as a whole process", "run", "many.phon", "--json")
    (folder / "many.phon").write_text('import "edits.phon"\ndata d from "inputs.tsv"\nreport tableau\n')
    bench.command("the same with the closest contenders", "run", "many.phon", "--json")


def typology(bench, folder):
    for theory, count, length in (("ot", 30, 3), ("hg", 5, 3)):
        rows = "".join(f"  /{''.join(form)}/\n" for form in inputs(count, length))
        (folder / "typology.phon").write_text(
            f"{grammar(RANKING + MORE)}report typology\n  theory {theory}\n{rows}", "utf-8"
        )
        output = bench.command(
            f"{theory.upper()} typology, 15 constraints, {count} inputs", "run", "typology.phon", "--json"
        )
        bench.remark(f"{json.loads(output)['typology'][-1]['language']:,} languages")


def main():
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(folder := Path(name))
        evaluation(bench, folder)
        typology(bench, folder)
        if shared := os.environ.get("GRAMMARLANG_SHARED"):
            bench.command("the Hungarian fit", "run", Path(shared, "design/examples/hungarian.phon"))
            metrical = praat.metrical_grammar(Path(shared, "reference/metrical"), folder, ["theory maxent"])
            fits = json.loads(bench.command("124 metrical languages, batch MaxEnt", "run", metrical, "--json"))["fit"]
            bench.remark(f"{sum(fit['accuracy'] == 1 for fit in fits)} learned")


if __name__ == "__main__":
    main()
