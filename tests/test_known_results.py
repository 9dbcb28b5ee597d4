"""Figures that were published, or computed by other programs."""

from statistics import fmean

import amharic
import colavin
import english
import pytest
from pytest import approx

from grammarlang import load
from grammarlang.api.shipped import shipped

# For each class: weights (left, right, nonadjacent), then O and E of different consonants in 1-2, 2-3 and 1-3.
OCP_PLACE = {
    "Labial": ((1.9883, 2.7505, 0.8485), (6, 34.406), (1, 26.822), (21, 30.824)),
    "Dorsal": ((2.1583, 2.1596, 1.7349), (0, 21.510), (0, 12.723), (0, 15.781)),
    "CoronalStop": ((2.0015, 2.8304, 1.2424), (9, 23.714), (2, 23.653), (23, 27.138)),
    "CoronalFricative": ((2.9360, 2.7050, 2.2532), (0, 13.751), (1, 8.363), (4, 13.092)),
    "CoronalSonorant": ((2.0740, 1.7821, 0.0331), (6, 27.882), (9, 47.869), (18, 24.363)),
}


def test_ocp_place_has_its_known_weights_likelihood_and_counts(desk):
    tables = desk.json("run", amharic.GRAMMAR, "--only", "handwritten", "--set", "induce=0", "--set", "folds=none")
    assert tables["fit"][0]["log_likelihood"] == approx(-18413.883, abs=5e-4)
    weights = {row["constraint"]: row["value"] for row in tables["weights"]}
    counts = {
        (r["class"], r["length"], r["positions"], r["pairs"]): (r["observed"], r["expected"])
        for r in tables["cooccurrence"]
    }
    for name, (known, *pairs) in OCP_PLACE.items():
        assert [weights[f"OCP-Place({name}).{part}"] for part in ("left", "right", "nonadjacent")] == approx(
            known, abs=6e-5
        )
        for positions, pair in zip(("1-2", "2-3", "1-3"), pairs, strict=True):
            different, identical, every = (
                counts[name, 3, positions, kind] for kind in ("different", "identical", "all")
            )
            assert different == approx(pair, abs=5e-4)
            assert every == approx((different[0] + identical[0], different[1] + identical[1]))


def test_amharic_has_178_natural_classes(desk):
    assert len(desk.json("check", amharic.GRAMMAR)["natural_classes"]) == 178


def test_a_hundred_constraints_generalize_to_held_out_roots(desk, tmp_path):
    scores = desk.json("run", amharic.write_split(tmp_path))["scores"]
    assert len(scores) == 339
    assert fmean(row["log_probability"] for row in scores) >= -9.45


def test_the_shipped_grammar_meets_its_expectations_in_two_pages(desk):
    result = desk("run", "amharic.phon")
    assert result.exit_code == 0
    assert "the shipped amharic.phon is used" in result.stderr
    assert "2 of 2 expectations met" in result.stdout
    assert "* [+labial]₁ [+labial]₂ where 1 ≠ 2" in result.stdout
    assert len(result.stdout.splitlines()) <= 132


def test_the_designers_amharic_grammar_runs_as_written(desk, shared):
    tables = desk.json("run", shared / "design/examples/amharic.phon")
    assert [row["holds"] for row in tables["expectations"]] == [True, True]
    assert tables["fit"][0]["log_likelihood"] == approx(-18926.283, abs=5e-4)


def english_onsets(desk, shared):
    text, weights = english.onset_grammar(shared)
    return desk.write("onsets.phon", f"{text}train refit\n"), weights


def test_the_english_onset_grammar_gives_the_published_penalties(desk, shared):
    grammar, _ = english_onsets(desk, shared)
    words = shared / "reference/english-onsets/scholes.tsv"
    scores = desk.json("score", grammar, words, "--form", "onset", "--only", "untrained")["scores"]
    assert len(scores) == 62
    assert [row["penalty"] for row in scores] == approx(
        [float(row["hayes_wilson_penalty"]) for row in scores], abs=2e-3
    )


def test_the_english_onset_grammar_refits_to_the_published_weights(desk, shared):
    grammar, published = english_onsets(desk, shared)
    assert len(published) == 23
    assert [row["value"] for row in desk.json("run", grammar)["weights"]] == approx(published, abs=0.005)


def test_the_english_onset_grammar_correlates_with_ratings_as_published(desk, shared):
    rows = {(row["data"], row["model"]): row for row in desk.run(english.onset_study(shared))["correlation"]}
    scholes, daland = rows["scholes", "untrained"], rows["daland", "untrained"]
    assert (scholes["items"], scholes["pearson"], scholes["spearman"]) == approx((62, 0.946, 0.889), abs=5e-4)
    assert (daland["items"], daland["spearman"]) == approx((96, 0.901), abs=5e-4)
    assert rows["daland", "bigram"]["pearson"] == approx(0.877, abs=5e-4)


@pytest.fixture(scope="module")
def study():
    """With small grammars, for speed."""
    return load(shipped()["amharic-study.phon"], ["induce=150", "folds=none"]).run(jobs=1)


def test_the_study_agrees_with_colavins_metrics(study):
    found = {row["model"]: row["pearson"] for row in study.tables["correlation"]}
    assert found == approx({"neighbours": 0.82, "positional": 0.95, "transitional": 0.89}, abs=0.005)


def test_the_study_agrees_with_colavins_tables(study):
    counts = list(study.tables["cooccurrence"])
    found = {number: colavin.agreement(number, counts) for number in colavin.TABLES}
    assert found == approx(
        {"3.13": 0.65, "3.14": 0.98, "3.15": 0.84, "3.16": 0.9, "3.17": 0.95, "3.18": 0.99}, abs=0.005
    )
    assert [colavin.agreement(n, counts, colavin.SUSPECT) for n in ("3.13", "3.15")] == approx([0.95] * 2, abs=0.005)


def test_the_studys_stimuli_are_new_roots_of_their_conditions(study):
    series = ["b f m", "k kʼ g", "t tʼ d", "s z", "n l r"]
    place = {segment: members for members in series for segment in members.split()}
    spots = {"left": (0, 1), "right": (1, 2), "far": (0, 2)}
    roots = {line.partition("\t")[0] for line in (amharic.GRAMMAR.with_suffix("") / "roots.tsv").open(encoding="utf-8")}
    conditions = study.tables["metrics"].groups("data", "condition")
    assert not roots & {row["form"] for row in study.tables["metrics"]}
    assert [len(conditions["experiment-I", name]) for name in ("ocp", "controls")] == [45, 83]
    for name in ("ocp", "identical"):
        for row in conditions["experiment-I", name]:
            one, other = (row["form"].split()[at] for at in spots[row["location"]])
            assert (place[one], one == other) == (place[other], name == "identical")
            assert len({place[segment] for segment in row["form"].split()}) == 2
    assert all(len({place[s] for s in row["form"].split()}) == 3 for row in conditions["experiment-I", "controls"])
    assert study.passed
