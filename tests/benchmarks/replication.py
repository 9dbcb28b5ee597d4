"""Prints the figures of docs/amharic.md: python -m tests.benchmarks.replication. It runs the whole study."""

import os
import tempfile
from pathlib import Path
from statistics import correlation, fmean

from scipy.stats import poisson

from grammarlang import load
from grammarlang.api.shipped import shipped
from grammarlang.render.views import condensed
from tests import colavin, english


def show(title, headings, rows):
    print(f"\n## {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print("| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")


def show_columns(title, rows, headings):
    show(title, headings.split(), ([row.get(heading) for heading in headings.split()] for row in rows))


def dictionary(tables):
    cooccurrence, shapes = tables["cooccurrence"], tables["shapes"].groups("data")["roots",]
    show_columns("Shapes", shapes, "shape words share")
    agreements = (
        [n, *(colavin.agreement(n, cooccurrence, cells) for cells in ((), colavin.SUSPECT))] for n in colavin.TABLES
    )
    show("O/E", ["table", "r", "without suspect cells"], agreements)
    show_columns("Metrics", tables["correlation"], "with items pearson note")
    cells = {(row["class"], row["positions"]): row for row in cooccurrence if row["data"] == "common-roots"}
    fricatives = [
        {"hers": hers} | cells[pair, positions]
        for pair, own in colavin.FRICATIVES.items()
        for positions, hers in zip(colavin.POSITIONS[3], own, strict=True)
    ]
    show_columns("Fricatives", fricatives, "class positions hers observed expected ratio low high")
    print(f"\nr = {correlation(*([row[h] for row in fricatives] for h in ('hers', 'ratio'))):.3f}")
    restricted = [row for row in fricatives if row["positions"] != "1-3" and row["first"] != "z"]
    o, e = (sum(row[heading] for row in restricted) for heading in ("observed", "expected"))
    print(f"Adjacent, the first voiceless: {o} against {e:.1f}; so few or fewer has p = {poisson.cdf(o, e):.2f}")
    plain = tables["frequencies"].groups("data", "segment")
    ours = {
        s: [(own := plain["plain-roots", s])[0]["oes_word"], *(r["oes_location"] for r in own)] for s in colavin.OES
    }
    show("OES", ["segment", "word", "C1", "C2", "C3"], ([segment, *own] for segment, own in ours.items()))
    print(f"\nr = {correlation(*([x for own in t.values() for x in own] for t in (colavin.OES, ours))):.3f}")


def simulations(tables):
    show_columns("Models", condensed(tables["fit"]), "model constraints held_out best_size best_held_out")
    show_columns("The first constraints", tables["weights"].groups("model")["automatic",][:10], "constraint segments")
    laryngeal = [row for row in tables["weights"] if row["constraint"].startswith("Laryngeal")]
    show_columns("Laryngeal Agreement", laryngeal, "constraint value observed expected")
    items = tables["scores"].groups("data", "model")["items", "reference"]
    groups = {}
    for row in items:
        groups.setdefault((row["experiment"], row["condition"], row["location"]), []).append(row["penalty"])
    show("Her items", ["experiment", "condition", "location", "penalty"], ([*k, fmean(v)] for k, v in groups.items()))
    stimuli = tables["metrics"].groups("data", "condition")
    show("Stimuli", ["data", "condition", "items"], ([*key, len(rows)] for key, rows in stimuli.items()))
    show_columns("Shortfalls", tables["shortfalls"], "data condition found")


def main():
    tables = load(shipped()["amharic-study.phon"]).run().tables
    dictionary(tables)
    simulations(tables)
    if shared := os.environ.get("GRAMMARLANG_SHARED"):
        with tempfile.TemporaryDirectory() as folder:
            (grammar := Path(folder, "onsets.phon")).write_text(english.onset_study(Path(shared).absolute()), "utf-8")
            show_columns(
                "English", load(grammar).run().tables["correlation"], "data model items pearson spearman kendall"
            )


if __name__ == "__main__":
    main()
