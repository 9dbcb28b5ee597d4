"""Several values for a setting, and runs of which a part fails."""

import csv
import json
import os
from functools import partial
from pathlib import Path

import pytest

import grammarlang
from grammarlang.api.sweeps import Grid
from grammarlang.api.workers import Plan, Task, Workers

PHONOTACTICS = """
    segments p t a i
    features
      vowel + a i - other
      high  + i t - other
    data words from "words.tsv"
    train small
      induce 2
      folds  2
    train bigram
      model ngram
    report frequencies
    report scores
      by kind
    report correlation
      with rating
    report lists
    expect
      [ptta] worse than [pata] under bigram
"""
WORDS = "form\tkind\trating\tseed\n" + "".join(
    f"{form}\t{len(form)}\t{n % 4}\tx\n" for n, form in enumerate(["pa", "ta", "pata", "tapa", "pati", "ti", "apa"])
)
DEVOICING = """
    segments t d a
    levels /underlying/ [surface]
    gen underlying -> surface
      change d -> t
    structural
      Final: * d #
    faithfulness
      Faith: * d -> t
    ranking Final >> Faith
    data heard
      /ad/ [at] 7
      /ad/ [ad] 3
    train gradual
      samples  500
      learners 3
    train batch
      theory maxent
    report frequencies
    report tableau
      /ad/
      /ad/ under batch
"""


@pytest.fixture
def grammar(desk):
    desk.write("words.tsv", WORDS)
    return desk.write("grammar.phon", PHONOTACTICS)


@pytest.mark.parametrize(
    ("settings", "values"),
    [
        (["allow=identity, rewards"], ["identity, rewards"]),
        (["allow = identity; identity, rewards"], ["identity", "identity, rewards"]),
        (["induce=1", "induce=2;1"], ["1", "2"]),
        (['constraints="a;b", C;D'], ['"a;b", C', "D"]),
        (["tiers={`;` a};{i}"], ["{`;` a}", "{i}"]),
        ({"allow": [["identity", "rewards"], "identity"]}, ["identity, rewards", "identity"]),
        ({"seed": range(2)}, ["0", "1"]),
        ({"variance": (None, 0.5)}, ["none", "0.5"]),
        ({"prune": [True, False]}, ["yes", "no"]),
    ],
)
def test_the_values_of_a_setting(settings, values):
    assert list(Grid.of(settings).values.values()) == [values]


@pytest.mark.parametrize(
    ("text", "axes"),
    [
        (PHONOTACTICS, {"small.induce": [1, 3], "order": [1, 2]}),
        (DEVOICING, {"gradual.noise": [1, 2.5], "batch.variance": ["1", "none"]}),
    ],
)
def test_each_point_gives_what_a_run_of_its_own_does(desk, grammar, text, axes):
    desk.write(grammar, text)
    options = [f"--set={key}={';'.join(map(str, values))}" for key, values in axes.items()]
    swept = desk.json("run", grammar, *options, "--jobs", 2)
    assert swept == json.loads(grammarlang.load(grammar, axes).run(jobs=1).json())
    expected, ((one, firsts), (other, seconds)) = {}, axes.items()
    for point in ({one: first, other: second} for first in firsts for second in seconds):
        for name, table in grammarlang.load(grammar, point).run().tables.items():
            expected.setdefault(name, []).extend(point | row for row in table)
    assert swept == expected
    assert all(list(rows[0])[:2] == list(axes) for rows in swept.values())


def test_a_model_that_no_setting_touches_is_trained_once(grammar, monkeypatch):
    counts, run = [], Workers._run
    monkeypatch.setattr(Workers, "_run", lambda self, tasks: counts.append(len(tasks)) or run(self, tasks))
    grammarlang.load(grammar, {"order": [1, 2, 3]}).train()
    assert counts == [(1 + 2) + 3]


def test_a_setting_for_one_model_beats_one_for_all(desk, grammar):
    fit = desk.json("run", grammar, "--set=small.folds=3;4", "--set=folds=2")["fit"]
    held_out = {(row["small.folds"], row["model"]): row["held_out"] for row in fit}
    assert held_out[3, "small"] != held_out[4, "small"]
    assert held_out[3, "bigram"] == held_out[4, "bigram"] is not None


def test_a_setting_takes_no_other_columns_name(grammar):
    results = grammarlang.load(grammar, {"seed": [1, 2], "small.constraints": "none", "data": "words"}).run()
    assert {table.settings for table in results.tables.values()} == {("set_seed",)}
    assert set(results["scores"].columns["seed"]) == {"x"}
    fit = grammarlang.loads(DEVOICING, {"learners": [1, 2]}).train("batch")["fit"]
    assert fit.columns["set_learners"] == [1, 2]


def test_the_folder_has_a_model_for_each_point(desk, grammar):
    result = desk("run", grammar, "--set", "induce=1;3", "--out", "out")
    assert result.stdout.count("Segment frequencies") == 1
    assert "induce  model" in result.stdout
    assert sorted(path.stem for path in Path("out").glob("*.phon")) == [
        "bigram_induce=1", "bigram_induce=3", "small_induce=1", "small_induce=3"
    ]  # fmt: skip
    assert {path.read_text().partition("\t")[0] for path in Path("out").glob("*.tsv")} == {"induce"}
    assert ">induce</th>" in Path("out/report.html").read_text("utf-8")
    assert "small, induce=3" in Path("out/figures/likelihood-words.svg").read_text("utf-8")
    with Path("out/lists-words.csv").open() as file:
        assert [row["trial"] for row in csv.DictReader(file)] == list("1234567")
    swept = desk.json("score", grammar, "words.tsv", "--only=small", "--set=induce=1;3")["scores"]
    saved = desk.json("score", "out/small_induce=3.phon", "words.tsv")["scores"]
    assert [row["penalty"] for row in saved] == [row["penalty"] for row in swept if row["induce"] == 3]


def test_a_tableau_is_named_after_its_point_unless_it_is_the_same_at_all(desk):
    file = desk.write("grammar.phon", DEVOICING)
    for shown in (desk("run", file, "--set=variance=0.0001;1", *more).stdout for more in (["--out=out"], ["--all"])):
        titles = [line for line in shown.splitlines() if line.startswith("/ad/ under")]
        assert titles == ["/ad/ under untrained", "/ad/ under batch, variance=0.0001", "/ad/ under batch, variance=1"]
    assert Path("out/report.html").read_text("utf-8").count('class="tableau"') == 3
    assert Path("out/tableaux.tex").read_text("utf-8").count(r"\begin{tabular}") == 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["induce=1,2"], "a sweep has semicolons"),
        (["induce=1;"], "KEY=VALUE"),
        (["folds=2;50"], "too few for 50 folds (with folds=50)"),
        ([f"{key}={';'.join(map(str, range(1, 1000)))}" for key in ("seed", "induce", "variance")], "1,000 points"),
    ],
)
def test_a_bad_grid_is_refused_before_any_training(desk, grammar, settings, message, monkeypatch):
    monkeypatch.setattr(Workers, "complete", None)
    assert message in desk.refuses("run", grammar, *(f"--set={setting}" for setting in settings))


def test_an_endless_range_and_an_export_are_refused(desk, grammar):
    with pytest.raises(grammarlang.GrammarError, match="1,000 points"):
        grammarlang.load(grammar, {"seed": range(10**15)})
    assert "one value" in desk.refuses("export", grammar, "--to=ucla", "--out=out", "--set=induce=1;2")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_point_that_fails_spoils_no_other(desk, jobs):
    options = "--set=gradual.theory=hg", "--set=leak=0;1", "--set=plasticity=1000", f"--jobs={jobs}"
    result = desk("run", desk.write("grammar.phon", DEVOICING), *options, "--json", "--out=out")
    assert result.exit_code == 2
    assert "grow without bound (with leak=1)" in result.stderr
    trained = [(row["leak"], row["model"]) for row in json.loads(result.stdout)["fit"]]
    assert trained == [(0, "gradual"), (0, "batch"), (1, "batch")]
    assert len(list(Path("out").glob("*.phon"))) == 3


def test_a_report_that_fails_keeps_the_training_and_the_other_reports(desk):
    text = DEVOICING.replace("    report frequencies\n", "    report ranking\n      /ad/\n    report frequencies\n")
    result = desk("run", desk.write("grammar.phon", text), "--out=out")
    assert (result.exit_code, "no outputs to argue from" in result.stderr) == (2, True)
    assert "Model gradual" in result.stdout and "Outputs under batch" in result.stdout
    assert Path("out/batch.phon").exists()
    with pytest.raises(grammarlang.Unfinished, match="no outputs") as failure:
        grammarlang.loads(text).run()
    assert list(failure.value.results) == ["fit", "weights", "curves", "distribution", "tableau"]


def test_a_killed_process_is_an_error_and_no_trace():
    def die(progress):
        os._exit(1)

    (outcome,) = Workers(jobs=2).complete([Plan([Task("model", 1, partial(die))] * 2, list)])
    assert "a worker was killed" in str(outcome)
