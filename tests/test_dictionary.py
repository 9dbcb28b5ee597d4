"""Describing a lexicon: shapes, frequencies, co-occurrence, and the metrics of a form."""

import math
from itertools import product
from statistics import fmean

import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import chi2

forms = st.text("ptkx", max_size=4)
lexicons = st.dictionaries(forms, st.integers(0, 4), min_size=1, max_size=15)


def rows(name, counts):
    return f"data {name}\n" + "".join(f"  [{form or '∅'}] {count}\n" for form, count in counts.items())


def tables(lexicon, report):
    return strategies.loaded(f"segments p t k x\n{rows('words', lexicon)}{report}").run().tables


def test_shapes_name_repeats_but_never_those_of_a_placeholder():
    lexicon = {"ptt": 2, "k.pp": 1, "ptpt": 1, "xtx": 3, "ptk": 1, "ppp": 0}
    shapes = tables(lexicon, "report frequencies\n  placeholders x\n")["shapes"]
    assert [(row["shape"], row["words"], row["share"], row["example"]) for row in shapes] == [
        ("ABC", 4, 0.5, "x t x"),
        ("ABB", 3, 0.375, "p t t"),
        ("ABAB", 1, 0.125, "p t p t"),
    ]


def test_the_three_oes_ratios():
    found = tables({"pt": 3, "tp": 1, "pk": 1, "xxx": 9}, "report frequencies\n  lengths 2\n")["frequencies"]
    ratios = {(r["segment"], r["position"]): (r["oes_word"], r["oes_location"], r["oes_relative"]) for r in found}
    assert ratios["p", 1] == approx((5 / (10 / 4), 4 / (5 / 4), 4 / (5 / 2)))
    assert ratios["x", 2] == (0, 0, None)


@settings(max_examples=40)
@given(lexicons, st.sampled_from(["within", "between"]))
def test_cooccurrence_equals_counting_word_by_word(lexicon, pairs):
    report = f"report cooccurrence\n  classes {{p t}}, {{t k}}\n  pairs {pairs}\n  confidence 90\n"
    found = list(tables(lexicon, report).get("cooccurrence", ()))
    assert bool(found) == any(len(form) > 1 and count for form, count in lexicon.items())
    for row in found:
        words = [form for form, count in lexicon.items() if len(form) == row["length"] for _ in range(count)]
        i, j = (int(at) - 1 for at in row["positions"].split("-"))
        sides = [row.get(side, row["class"]).strip("{}").split() for side in ("first", "second")]
        cells = [
            (
                sum(w[i] == a and w[j] == b for w in words),
                sum(w[i] == a for w in words) * sum(w[j] == b for w in words) / len(words),
            )
            for a, b in product(*sides)
            if row["pairs"] in ("all", "identical" if a == b else "different")
        ]
        o, e = map(sum, zip(*cells, strict=True))
        assert (row["observed"], row["expected"]) == approx((o, e))
        if not e:
            assert {row[h] for h in ("ratio", "low", "high", "mean", "mean_low", "mean_high")} == {None}
            continue
        exact = chi2.ppf(0.05, 2 * o) / 2 / e if o else 0, chi2.ppf(0.95, 2 * o + 2) / 2 / e
        assert (row["ratio"], row["low"], row["high"]) == approx((o / e, *exact))
        assert row["mean"] == approx(fmean(o / e for o, e in cells if e))
        assert row["mean_low"] <= row["mean"] < row["mean_high"]


def test_the_interval_of_a_mean_is_the_gamma_interval():
    # pp and tt are seen 3 and 1 times, against 2.4 and 0.4: weights 1 / 4.8 and 1 / 0.8.
    found = tables({"pp": 3, "tt": 1, "pt": 1}, "report cooccurrence\n  classes {p t}\n")["cooccurrence"]
    (row,) = found.groups("pairs")["identical",]
    mean, variance = 3 / 4.8 + 1 / 0.8, 3 / 4.8**2 + 1 / 0.8**2
    higher, wider = mean + 1 / 0.8, variance + 1 / 0.8**2
    low = variance / (2 * mean) * chi2.ppf(0.025, 2 * mean**2 / variance)
    high = wider / (2 * higher) * chi2.ppf(0.975, 2 * higher**2 / wider)
    assert (row["mean"], row["mean_low"], row["mean_high"]) == approx((mean, low, high))


def test_lengths_positions_and_segments_choose_the_cells():
    report = "report cooccurrence\n  classes {p t}\n  pairs segments\n  lengths 3, 4\n  positions 1, -1\n"
    found = tables({"pt": 1, "ptk": 1, "ptkt": 1}, report)["cooccurrence"]
    assert list(found.groups("class", "positions")) == [
        (f"{a} … {b}", positions) for a, b in product("pt", repeat=2) for positions in ("1-3", "1-4")
    ]


@settings(max_examples=60)
@given(lexicons, st.lists(forms, min_size=1, max_size=8, unique=True))
def test_metrics_equal_their_definitions(lexicon, new):
    real = [form for form, count in lexicon.items() for _ in range(count)]

    def log(factors):
        return approx(sum(map(math.log, factors)), abs=1e-9) if all(factors) else None

    def share(word, at):
        there = [other[at] for other in real if len(other) > at]
        return there.count(word[at]) / (len(there) or 1)

    def transition(a, b):
        after = [y for other in real for x, y in zip("#" + other, other + "#", strict=True) if x == a]
        return after.count(b) / (len(after) or 1)

    report = rows("new", dict.fromkeys(new, 1)) + "report metrics\n  data new\n  lexicon words\n"
    for word, row in zip(new, tables(lexicon, report)["metrics"], strict=True):
        edits = {word[:at] + s + word[at + cut :] for at in range(5) for s in [*"ptkx", ""] for cut in (0, 1)}
        assert row["neighbours"] == len(edits & set(real) - {word})
        assert row["positional"] == log([share(word, at) for at in range(len(word))])
        assert row["transitional"] == log([transition(a, b) for a, b in zip("#" + word, word, strict=False)])
