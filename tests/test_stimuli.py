"""Choosing nonce forms, and putting them in order."""

import csv
import random
from itertools import groupby
from pathlib import Path
from statistics import quantiles

import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

from grammarlang.analysis.onelevel.lists import _order

DRAW = random.Random(0)
LEXICON = {"".join(DRAW.choices("ptkbd", [5, 4, 3, 2, 1], k=DRAW.choice([2, 3, 3, 4]))) for _ in range(90)}
POOL = f"""segments p t k b d
data real
{"".join(f"  [{form}]{chr(10)}" for form in sorted(LEXICON))}
data early from all p [] []
data late from all [] [] d
data pool from early, late
  columns place
  except  real
report metrics
  data    pool
  lexicon real
report metrics
  data    real
  lexicon real
"""


@pytest.mark.parametrize("of", ["", "of real", "of place", "of labels"])
def test_within_keeps_the_forms_between_the_quartiles(of):
    step = f"where neighbours, positional within 25 to 75 percent {of} using real"
    program = strategies.loaded(f"{POOL}data chosen from pool\n  {step}\n")
    measured = program.run().tables["metrics"].groups("data")

    def inside(row, metric):
        peers = measured["real" if of == "of real" else "pool",]
        values = [peer[metric] for peer in peers if of in ("", "of real") or peer["place"] == row["place"]]
        low, _, high = quantiles(values, method="inclusive")
        return low - 1e-9 <= row[metric] <= high + 1e-9

    slow = [row["form"] for row in measured["pool",] if inside(row, "neighbours") and inside(row, "positional")]
    assert program.grammar.inventory.spell(program.data["chosen"].forms) == slow
    assert 0 < len(slow) < len(measured["pool",])


def test_a_probability_of_zero_lies_below_all_others():
    text = "segments p t\ndata real\n  [pp] 3\n  [pt]\ndata new from all [] []\n"
    text += "  where transitional within {} percent using real"
    for percents, forms in (("0 to 25", ["t p", "t t"]), ("50 to 100", ["p p", "p t"])):
        program = strategies.loaded(text.format(percents))
        assert program.grammar.inventory.spell(program.data["new"].forms) == forms


def test_take_says_which_conditions_ran_short_even_of_all_their_rows(desk):
    text = """
        segments p t k
        data many from all p []
        data few from all t {t k}
        data none from all k k
        data unwanted from all t p
        data items from many, few, none, unwanted
          where   set ≠ unwanted
          without k k
          take    3 by set
    """
    assert [(row["condition"], row["found"]) for row in desk.run(text)["shortfalls"]] == [("few", 2), ("none", 0)]
    assert "`few` has only 2 rows; `none` has no rows" in desk("check", "grammar.phon").stderr


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.integers(1, 3), st.integers())
def test_an_order_is_found_whenever_there_is_one(sizes, run, seed):
    sizes = [*sizes, max(-(-max(sizes) // run) - 1 - (sum(sizes) - max(sizes)), 0)]  # just enough others
    labels = [label for label, size in enumerate(sizes) for _ in range(size)]
    groups = [[row for row, own in enumerate(labels) if own == label] for label in range(len(sizes))]
    order = _order(groups, run, random.Random(seed))
    assert sorted(order) == list(range(len(labels)))
    assert max(len(list(streak)) for _, streak in groupby(order, labels.__getitem__)) <= run


def test_lists_are_written_as_csv_and_differ_from_each_other(desk):
    desk.write("items.tsv", "form\tkind\tgloss\n" + "".join(f"pa{'t' * n}\t{n % 3 > 0}\t=a,{n}\n" for n in range(12)))
    text = 'segments p t a\ndata items from "items.tsv"\nreport lists\n  by kind\n  blocks 2\n  lists {}\n'
    fewer = desk.run(text.format(2))["lists"]
    assert desk.run(text.format(5), "--out", "out")["lists"][:24] == fewer
    with Path("out/lists-items.csv").open(encoding="utf-8") as file:
        lists = [list(rows) for _, rows in groupby(csv.DictReader(file), lambda row: row["list"])]
    assert len({tuple(row["item"] for row in rows) for rows in lists}) == 5
    for rows in lists:
        assert [(row["block"], row["trial"]) for row in rows] == [(str(1 + n // 6), str(n + 1)) for n in range(12)]
        assert {(row["word"], row["gloss"]) for row in rows} == {("pa" + "t" * n, f"'=a,{n}") for n in range(12)}
        assert max(len(list(streak)) for _, streak in groupby(row["kind"] for row in rows)) <= 2
