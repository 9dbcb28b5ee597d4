"""Models against ratings. The ratings here are made up to test the arithmetic."""

import math
from itertools import combinations
from statistics import StatisticsError, correlation

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from grammarlang.analysis.onelevel.correlation import statistics

GRAMMAR = """
segments p t a
features
  vowel  + a - other
  labial + p - t
structural
  * p weight 1
  * t t weight 2.5
data words
  [ta] 9
  [tata] 4
  [pa] 2
  [at]
data rated from "rated.tsv"
"""
RATINGS = {"ta": [7, 6], "pa": [5, 6, 4], "papa": [4], "tta": [1, 3], "ptta": [2, 3], "at": [5, "NA"], "ap": [""]}
MEANS, PENALTIES = [6.5, 5, 4, 2, 2.5, 5], [0, 1, 2, 2.5, 3.5, 0]
FIGURES = ("pearson", "spearman", "kendall")


def slow(x, y):
    def ranks(values):
        return [sum(v < own for v in values) + values.count(own) / 2 for own in values]

    signs = [((a > b) - (a < b), (c > d) - (c < d)) for (a, c), (b, d) in combinations(zip(x, y, strict=True), 2)]
    try:
        pearson, spearman = correlation(x, y), correlation(ranks(x), ranks(y))
    except StatisticsError:
        return [math.nan] * 3
    untied = math.prod(sum(map(abs, side)) for side in zip(*signs, strict=True))
    return [pearson, spearman, sum(a * b for a, b in signs) / math.sqrt(untied)]


def run(desk, settings, ratings=RATINGS, more=""):
    rows = (f"{form}\t{form[0]}\ts{n}\t{rating}\n" for form, own in ratings.items() for n, rating in enumerate(own))
    desk.write("rated.tsv", "form\tonset\tsubject\tJudged\n" + "".join(rows))
    lines = "".join(f"  {line}\n" for line in settings.split("; "))
    return desk.run(f"{GRAMMAR}{more}report correlation\n  data rated\n  with judged\n{lines}")


def figures(row):
    return [row[name] for name in FIGURES]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=12))
def test_the_three_statistics_equal_their_definitions(pairs):
    x, y = map(list, zip(*pairs, strict=True))
    tenths = np.array([x]) / 10
    assert statistics(tenths, tenths, np.array(y) / 10)[0] == approx(slow(x, y), nan_ok=True, abs=1e-12)


def test_trials_are_averaged_by_form_and_missing_ratings_are_passed_over(desk):
    tables = run(desk, "by onset")
    overall, t, p, a = tables["correlation"]
    assert (overall["condition"], overall["items"]) == (None, 6)
    assert figures(overall) == approx(slow([-penalty for penalty in PENALTIES], MEANS))
    assert (p["condition"], figures(p)) == ("p", approx(slow([-1, -2, -3.5], [5, 4, 2.5])))
    assert (t["items"], a["items"], t["note"], figures(a)) == (2, 1, "fewer than 3 rated items", [None] * 3)
    assert [(row["item"], row["subject"], row["rating"], row["penalty_grammar"]) for row in tables["trials"]][-4:] == [
        (5, "s1", 3, 3.5), (6, "s0", 5, 0), (6, "s1", None, 0), (7, "s0", None, 1)
    ]  # fmt: skip
    by_item = {form: [mean] for form, mean in zip(RATINGS, MEANS, strict=False)}
    assert run(desk, "by onset", by_item)["correlation"] == tables["correlation"]


def test_per_better_and_temperature(desk):
    trials = [(-p, r) for p, own in zip(PENALTIES, RATINGS.values(), strict=False) for r in own if r != "NA"]
    for per in ("row", "subject"):
        assert figures(run(desk, f"per {per}")["correlation"][0]) == approx(slow(*zip(*trials, strict=True)))
    assert figures(run(desk, "better low; temperature 2")["correlation"][0]) == approx(
        slow([math.exp(-penalty / 2) for penalty in PENALTIES], [-mean for mean in MEANS])
    )


@pytest.mark.parametrize(
    ("ratings", "note"),
    [
        ({"ta": [0.1] * 3, "pa": [0.1], "tta": ["0,1"] * 7}, "the ratings are all the same"),
        ({"ta": [1], "at": [2], "a": [3]}, "the predictions are all the same"),
        ({"ta": [""], "at": ["NA"]}, "fewer than 3 rated items"),
    ],
)
def test_a_correlation_that_does_not_exist_is_missing_and_says_why(desk, ratings, note):
    tables = run(desk, "models untrained; metrics neighbours; lexicon words; compare untrained, neighbours", ratings)
    assert (figures(tables["correlation"][0]), tables["correlation"][0]["note"]) == ([None] * 3, note)
    assert {(row["difference"], row["p"]) for row in tables["bootstrap"]} == {(None, None)}
    assert note in desk("run", "grammar.phon", "--out", "out").stdout


def test_impossible_forms_rank_lowest_and_pearson_says_that_it_leaves_them_out(desk):
    more = "train m\n  model ngram\n  data words\n  smoothing none\n"
    (row,) = run(desk, "models m", more=more)["correlation"]
    logs = [13 / 16 * 17 / 18 * 15 / 20, 2 / 16 * 15 / 20, 0, 0, 0, 1 / 16 * 5 / 20 * 1 / 18]
    assert figures(row)[1:] == approx(slow(logs, MEANS)[1:])
    assert row["pearson"] == approx(correlation([math.log(p) for p in logs if p], [6.5, 5, 5]))
    assert row["note"] == "Pearson leaves out 3 items with a score of 0"


def test_every_size_is_correlated_as_a_grammar_of_that_size_would_be(desk):
    train = "train m\n  data words\n  induce {}\n"
    sizes = run(desk, "models m", more=train.format(5))["correlation"]
    assert [row["constraints"] for row in sizes] == [2, 3, 4, 5]
    for row in sizes[1:]:
        (alone,) = run(desk, "sizes last", more=train.format(row["constraints"]))["correlation"]
        assert row["pearson"] == approx(alone["pearson"], abs=0.01)


def test_the_bootstrap_resamples_items(desk):
    tables = run(
        desk,
        "models m, untrained; compare m 3, untrained; resamples 200; seed 5",
        more="train m\n  data words\n  induce 3\n",
    )
    first, second = ([-round(r["penalty"], 9) for r in tables["items"] if r["model"] == m] for m in ("m", "untrained"))

    def gaps(rows):
        one, other = (slow([own[row] for row in rows], [MEANS[row] for row in rows]) for own in (first, second))
        return [round(a - b, 12) for a, b in zip(one, other, strict=True)]

    resampled = np.array([gaps(rows) for rows in np.random.default_rng(5).integers(6, size=(200, 6))])
    for row, actual, own in zip(tables["bootstrap"], gaps(range(6)), resampled.T, strict=True):
        known = own[~np.isnan(own)]
        assert (row["model"], row["rival"], row["resamples"]) == ("m at 3", "untrained", len(known))
        assert [row[h] for h in ("difference", "p", "low", "high")] == approx(
            [actual, (known <= 0).mean(), *np.quantile(known, [0.025, 0.975])]
        )
