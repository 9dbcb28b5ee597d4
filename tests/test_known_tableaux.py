"""Other people's tableaux, and the answers that are known for them."""

import csv

import praat
import pytest
from pytest import approx


@pytest.fixture
def run(desk, shared):
    def run(file, rest):
        return desk.run(f'tableaux typed from "{shared}/reference/tableaux/{file}"\n{rest}')

    return run


def languages(tables, theory="ot"):
    found = {}
    for row in tables["typology"]:
        if row["theory"] == theory:
            found.setdefault(row["language"], []).append(row["winner"])
    return {tuple(winners) for winners in found.values()}


def strata(tables):
    rows = tables["weights"]
    return [
        {row["constraint"] for row in rows if row["stratum"] == n} for n in range(1, tables["fit"][0]["strata"] + 1)
    ]


def test_the_tiny_file_has_two_strata_and_four_languages(run):
    tables = run(
        "tiny/TinyIllustrativeFile.txt", 'train m\n  learner rcd\nreport typology\nexpect\n  "*NoOns" >> Dep under m\n'
    )
    assert strata(tables) == [{"*No Onset", "*Coda"}, {"Max(t)", "Dep(?)"}]
    assert len(languages(tables)) == 4


def test_ilokano_has_otsofts_strata_rankings_and_languages(run):
    tables = run("ilokano/IlokanoHiatusResolution.txt", "train m\n  learner rcd\nreport typology\nreport ranking\n")
    assert strata(tables)[1:] == [{"Dep"}, {"Ident(syllabic)", "Ident(high)"}]
    assert {(row["higher"], row["lower"]) for row in tables["ranking"] if row["lower"]} == {
        *((higher, "Dep") for higher in ("*Nonhigh glide", "Ident(low)", "*VV", "Max")),
        ("Dep", "Ident(syllabic)"),
        ("Dep", "Ident(high)"),
    }
    assert len(languages(tables)) == 12


def test_bcms_has_its_45_languages_in_ot_and_46_in_hg(run, shared):
    tables = run("bcms/lcc.txt", "report typology\n  theory ot, hg\n")
    with (shared / "reference/tableaux/bcms/lcc.csv").open() as file:
        assert languages(tables) == {tuple(row[1:-1]) for row in csv.reader(file) if row[-1] == "OT+HG"}
    assert (len(languages(tables)), len(languages(tables, "hg"))) == (45, 46)


def test_finnish_fits_in_maxent_and_has_no_ranking(run):
    tables = run("finnish/AnttilaFinnishGenitivePlurals.txt", "train m\n  theory maxent\nreport ranking\n")
    assert tables["fit"][0]["log_likelihood"] == approx(-922.914, abs=5e-4)
    assert [bool(row["ties_with"]) for row in tables["conflict"]] == [True]


def test_the_hungarian_grammar_runs_as_written(desk, shared):
    tables = desk.json("run", shared / "design/examples/hungarian.phon")
    known = [3.581, 2.223, 0.950, 1.052, 1.939, 1.037, 0.433, 0.368, 0.688, 0.805]
    assert [row["value"] for row in tables["weights"]] == approx(known, abs=1e-3)
    assert tables["fit"][0]["log_likelihood"] == approx(-695.730, abs=5e-4)


def test_russian_fits_alike_from_otsoft_and_praat_files_and_lies_on_a_ridge(run, shared):
    stem = "russian/russian_preps_linzen_et_al_2013_grammar"
    data = f'data heard from "{shared}/reference/tableaux/{stem}.PairDistribution"\n'
    for tables in (
        run(f"{stem}.txt", "train m\n  theory maxent\n"),
        run(f"{stem}.OTGrammar", f"{data}train m\n  theory maxent\n  data heard\n"),
    ):
        assert tables["fit"][0]["log_likelihood"] == approx(-13.816, abs=5e-4)
        assert not all(row["identified"] for row in tables["weights"])


def test_japanese_has_the_weights_of_the_maxent_grammar_tool(run):
    weights = run("japanese/JapaneseLoanword.txt", "train m\n  theory maxent\n  variance 5000000\n")["weights"]
    assert [row["value"] for row in weights] == approx([36.6516, 18.3258, 18.3258], abs=1e-4)


def test_paters_case_defeats_the_gla_but_not_magris_rule_or_hg(run):
    trainings = "train gla\n  learners 20\n  samples 100000\n"
    trainings += "train magri like gla\n  learner magri\ntrain hg like gla\n  theory hg\n"
    gla, magri, hg = run("pater/pater_example.txt", trainings)["fit"]
    assert (magri["learned"], hg["learned"]) == (20, 20)
    assert gla["errors"] > 20_000 > 100 * max(magri["errors"], hg["errors"])


@pytest.mark.parametrize(
    "file",
    [
        "hidden/manual-hidden.txt",
        "maxent-ot/sample_data_frame_empty_inputs.csv",
        "maxent-ot/sample_data_file_double_aFreq.txt",
    ],
)
def test_other_layouts_of_tableaux_can_be_fitted(run, file):
    assert -3 < run(file, "train m\n  theory maxent\n")["fit"][0]["log_likelihood"] <= 0


def test_batch_maxent_learns_all_124_metrical_languages(desk, shared, tmp_path):
    fits = desk.json("run", praat.metrical_grammar(shared / "reference/metrical", tmp_path, ["theory maxent"]))["fit"]
    assert [row["accuracy"] for row in fits] == [1] * 124


@pytest.mark.parametrize(("parse", "praats"), [("rip", 69), ("rrip", 95), ("eip", 116)])
def test_stochastic_ot_learns_about_as_many_metrical_languages_as_in_praat(desk, shared, tmp_path, parse, praats):
    settings = [f"parse {parse}", "samples 10000", "plasticity 0.25", "start others"]
    fits = desk.json("run", praat.metrical_grammar(shared / "reference/metrical", tmp_path, settings))["fit"]
    assert sum(row["learned"] for row in fits) == approx(praats, abs=8)


def test_the_designers_devoicing_grammar_runs_as_written(desk, shared):
    grammar = shared / "design/examples/devoicing.phon"
    tables = desk.json("run", grammar)
    assert len(languages(tables)) == 22
    assert tables["fit"][1]["log_likelihood"] == approx(-61.124, abs=5e-4)
    winners = {row["candidate"] for row in desk.json("eval", grammar, "/bakt/")["tableau"] if row["optimal"]}
    assert winners == {"[ba.kət]", "[bak.tə]", "[ba.ktə]"}
    best = desk.json("eval", grammar, "/bad/", "--under", "batch")["tableau"][0]
    assert (best["candidate"], best["probability"]) == ("[bat]", approx(0.700, abs=5e-4))


def test_the_designers_type_token_grammar_runs_as_written(desk, shared):
    assert [row["holds"] for row in desk.json("run", shared / "design/examples/type-token.phon")["expectations"]] == [
        True
    ] * 5
