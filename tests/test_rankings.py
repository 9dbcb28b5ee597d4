"""Demotion, necessary rankings and conflicts against trying every ranking; batch MaxEnt against its formulas."""

import math
from itertools import combinations, permutations

import numpy as np
import strategies
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

CONSTRAINTS = 4
profiles = st.tuples(*[st.integers(0, 2)] * CONSTRAINTS)
# For each input, its candidates; several may share an output, and the first one's is observed.
tableaux = st.lists(
    st.lists(st.tuples(st.sampled_from("aabc"), profiles), min_size=2, max_size=4), min_size=1, max_size=5
)


def typed(tableaux, rest):
    text = "tableaux typed\n  constraints " + ", ".join(f"C{n}" for n in range(CONSTRAINTS)) + "\n"
    for number, rows in enumerate(tableaux):
        text += "".join(
            f'  "in{number}" "{form}" ' + " ".join(f"C{c}={n}" for c, n in enumerate(marks)) + "\n"
            for form, marks in rows
        )
    text += "data heard\n" + "".join(f'  "in{number}" "{rows[0][0]}"\n' for number, rows in enumerate(tableaux))
    return strategies.loaded(text + rest)


def fits(rows, order):
    best = min([marks[c] for c in order] for _, marks in rows)
    return {form for form, marks in rows if [marks[c] for c in order] == best} == {rows[0][0]}


def rankings(tableaux):
    return [order for order in permutations(range(CONSTRAINTS)) if all(fits(rows, order) for rows in tableaux)]


def informative(tableaux):
    return any(form != rows[0][0] for rows in tableaux for form, _ in rows)


@given(tableaux)
def test_the_report_on_rankings_is_what_trying_all_of_them_shows(tableaux):
    assume(informative(tableaux))
    tables, orders = typed(tableaux, "report ranking\n  data heard\n").run().tables, rankings(tableaux)
    if not orders:
        conflict = [tableaux[int(row["input"][2:])] for row in tables["conflict"]]
        assert not rankings(conflict)
        assert all(rankings(fewer) for fewer in combinations(tableaux, len(conflict) - 1))
        return
    necessary = {(a, b) for a, b in permutations(range(CONSTRAINTS), 2) if all(o.index(a) < o.index(b) for o in orders)}
    direct = {(a, b) for a, b in necessary if not any({(a, c), (c, b)} <= necessary for c in range(CONSTRAINTS))}
    assert {(int(row["higher"][1]), int(row["lower"][1])) for row in tables["ranking"] if row["lower"]} == direct
    for row in tables["alternatives"]:
        higher, lower = [int(name[1]) for name in row["higher"].split(" or ")], int(row["lower"][1])
        assert all(min(map(order.index, higher)) < order.index(lower) for order in orders)


@given(tableaux, st.sampled_from(["rcd", "bcd\n  faithfulness C0, C1"]))
def test_demotion_finds_a_ranking_whenever_there_is_one(tableaux, learner):
    assume(informative(tableaux))
    results = typed(tableaux, f"train m\n  data heard\n  learner {learner}\n").run()
    assert results.passed == bool(rankings(tableaux))
    if results.passed:
        strata = results.tables["weights"].columns["stratum"]
        refinements = [
            order for order in permutations(range(CONSTRAINTS)) if sorted(strata) == [strata[c] for c in order]
        ]
        assert set(refinements) <= set(rankings(tableaux))


@given(tableaux)
def test_a_row_that_no_ranking_can_make_optimal_is_named_before_training(tableaux):
    assume(informative(tableaux))

    def can_win(rows):
        orders = permutations(range(CONSTRAINTS))
        return any(
            min(rows, key=lambda row: ([row[1][c] for c in order], row[0] != rows[0][0]))[0] == rows[0][0]
            for order in orders
        )

    warnings = typed(tableaux, "train m\n  data heard\n").warnings
    assert [warning.place.text.split('"')[1] for warning in warnings] == [
        f"in{n}" for n, rows in enumerate(tableaux) if not can_win(rows)
    ]


def test_biased_demotion_keeps_faithfulness_under_markedness_that_the_data_do_not_contradict():
    text = 'tableaux t\n  "pat" "pat" 1 NoCoda=1\n  "pat" "pa" Max=1\n  "pa" "pa" 1\n  "pa" "ba" Ident=1 NoVoice=1\n'
    results = strategies.loaded(text + "train rcd\n  learner rcd\ntrain bcd\n  learner bcd\n").run()
    strata = {(row["model"], row["constraint"]): row["stratum"] for row in results.tables["weights"]}
    assert [strata["rcd", name] for name in ("NoVoice", "Max", "NoCoda", "Ident")] == [1, 1, 2, 1]
    assert [strata["bcd", name] for name in ("NoVoice", "Max", "NoCoda", "Ident")] == [1, 2, 3, 4]


LOGIT = """
tableaux t
  "a" "yes" 80
  "a" "no"  20 A=1 Twin=1
  "b" "yes" 90
  "b" "no"  10 A=1 Twin=1 B=1
  "c" "yes" 50
  "c" "no"  0  Never=1
theory maxent
train one
  constraints A
train two
  constraints A, B
train all
report comparison
  models one, two
"""


def test_batch_maxent_has_the_estimates_and_tests_of_logistic_regression():
    tables = strategies.loaded(LOGIT).run().tables
    weights = {(row["model"], row["constraint"]): row for row in tables["weights"]}
    assert [weights["two", name]["value"] for name in "AB"] == approx([math.log(4), math.log(9 / 4)], abs=1e-6)
    errors = [math.sqrt(1 / 80 + 1 / 20), math.sqrt(1 / 80 + 1 / 20 + 1 / 90 + 1 / 10)]
    assert [weights["two", name]["standard_error"] for name in "AB"] == approx(errors, rel=1e-5)
    assert [weights["all", name]["identified"] for name in ("A", "Twin", "B", "Never")] == [False, False, True, False]
    one, two, _ = tables["fit"]
    full = 80 * math.log(0.8) + 20 * math.log(0.2) + 90 * math.log(0.9) + 10 * math.log(0.1) + 50 * math.log(0.5)
    assert (two["log_likelihood"], two["aic"], two["bic"]) == approx((full, 4 - 2 * full, 2 * math.log(250) - 2 * full))
    (test,) = tables["comparison"]
    assert (test["df"], test["statistic"]) == (1, approx(2 * (full - one["log_likelihood"])))
    assert test["p"] == approx(math.erfc(math.sqrt(test["statistic"] / 2)))


def test_cross_validation_predicts_each_input_from_the_others():
    text = 'tableaux t\n  "a" "y" 80\n  "a" "n" 20 A=1\n  "b" "y" 90\n  "b" "n" 10 A=1\ntheory maxent\n'
    (fit,) = strategies.loaded(text + "train m\n  folds 2\n").run().tables["fit"]
    assert fit["held_out"] == approx(np.dot([80, 20, 90, 10], np.log([0.9, 0.1, 0.8, 0.2])) / 200, abs=1e-6)


def test_batch_weights_honour_fixed_rankings_priors_and_rewards():
    def weights(settings):
        rows = (
            strategies.loaded(LOGIT.replace("  constraints A, B\n", "  constraints A, B\n" + settings))
            .run(["two"])
            .tables["weights"]
        )
        return rows.columns["value"]

    bound = weights("  fixed B >> A\n")
    assert bound[0] == approx(bound[1], abs=1e-5)
    assert weights("  variance 0.000001\n") == approx([0, 0], abs=1e-3)
    text = 'tableaux t\n  "a" "y" 20\n  "a" "n" 80 A=1\ntheory maxent\ntrain m\ntrain r\n  allow rewards\n'
    assert strategies.loaded(text).run().tables["weights"].columns["value"] == approx([0, -math.log(4)], abs=1e-6)
