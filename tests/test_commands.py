"""The command line: its options, its files and its exit status."""

import csv
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import amharic
import pytest

GRAMMAR = """
    segments p t a i
    features
      vowel + a i - other
      high  + i t - other
    data words from "words.tsv"
      form word
    structural
      [bold]Cluster[/]: * [-vowel] [-vowel]
    train small
      induce 3
      folds 2
    train large like small
      induce 5
    report scores
      by penalty
    expect
      [ptta] worse than [pata] under large
"""
WORDS = "word\tpenalty\n" + "".join(
    f"{form}\t=1+{len(form)}\n" for form in ["pa", "ta", "pata", "tapa", "pati", "api", "ti", "tata", "apa"]
)


@pytest.fixture
def grammar(desk):
    desk.write("words.tsv", WORDS)
    return desk.write("grammar.phon", GRAMMAR)


def test_results_do_not_depend_on_the_number_of_processes(desk, grammar):
    assert desk.json("run", grammar, "--jobs", 1) == desk.json("run", grammar, "--jobs", 2)


def test_only_leaves_the_other_models_out(desk, grammar):
    tables = desk.json("run", grammar, "--only", "small")
    assert {row["model"] for table in tables.values() for row in table} == {"small"}
    assert "did you mean `small`?" in desk.refuses("run", grammar, "--only", "smal")


def test_set_changes_one_training_or_all(desk, grammar):
    def sizes(*settings):
        fit = desk.json("run", grammar, "--set", "folds=none", *settings)["fit"]
        return [row["constraints"] for row in fit]

    assert sizes("--set", "induce=2") == [2, 2]
    assert sizes("--set", "small.induce=2") == [2, 5]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("induec=2", "did you mean `induce`?"),
        ("induce", "KEY=VALUE"),
        ("tiny.induce=2", "not a model"),
        ("window=0", "1 to 5"),
    ],
)
def test_a_bad_setting_is_refused(desk, grammar, setting, message):
    assert message in desk.refuses("run", grammar, "--set", setting)


def test_users_text_stays_text(desk, grammar):
    assert "[bold]Cluster[/]" in desk("run", grammar, "--all", "--out", "out").stdout
    assert desk.json("run", grammar)["scores"][0]["penalty_"] == "=1+2"
    with Path("out/scores.tsv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file, delimiter="\t"))["penalty_"] == "'=1+2"
    desk.write("words.tsv", WORDS.replace("=", "\x1b[2J"))
    assert "\x1b" not in desk("run", grammar).stdout


def test_a_saved_model_stands_alone_and_gives_the_same_scores(desk, grammar):
    tables = desk.json("run", grammar, "--out", "out", "--set", "normalize=pooled")
    assert sorted(os.listdir("out")) == [
        "expectations.tsv", "figures", "fit.tsv", "large.phon", "means.tsv", "report.html", "scores.tsv", "small.phon",
        "weights.tsv",
    ]  # fmt: skip
    grammar.unlink()
    again = desk.json("score", "out/large.phon", "words.tsv", "--form", "word")["scores"]
    assert again == [row for row in tables["scores"] if row["model"] == "large"]
    weights = [(row["constraint"], row["value"]) for row in tables["weights"] if row["model"] == "large"]
    assert [(row["constraint"], row["value"]) for row in desk.json("run", "out/large.phon")["weights"]] == weights


def test_score_trains_first_and_prints_a_table_for_a_pipe(desk, grammar):
    lines = desk("score", grammar, desk.write("new.txt", "ptta\npata\n")).stdout.splitlines()
    assert [line.split("\t")[:3] for line in lines] == [
        ["model", "data", "form"],
        *([model, "new", form] for model in ("small", "large") for form in ("p t t a", "p a t a")),
    ]


def test_score_never_takes_a_row_for_a_header_on_its_own(desk, grammar):
    assert "`--form word`" in desk.refuses("score", grammar, "words.tsv")


def test_out_keeps_to_its_folder_whatever_a_model_is_called(desk, grammar):
    desk.write(grammar, GRAMMAR.replace("large", '"../large"'))
    desk.json("run", grammar, "--out", "out")
    assert Path("out/%2E.%2Flarge.phon").exists()
    assert not Path("large.phon").exists()


def test_out_overwrites_neither_an_input_nor_a_grammar_that_someone_wrote(desk, grammar):
    desk.write("scores.tsv", "pa\n")
    assert "this run reads it" in desk.refuses("score", grammar, "scores.tsv", "--out", ".")
    desk.write("small.phon", "segments p\n")
    assert "not a saved model" in desk.refuses("run", grammar, "--out", ".")
    assert "not a folder" in desk.refuses("run", grammar, "--out", "words.tsv/out")
    assert sorted(os.listdir()) == ["grammar.phon", "scores.tsv", "small.phon", "words.tsv"]
    assert (Path("scores.tsv").read_text(), Path("small.phon").read_text()) == ("pa\n", "segments p\n")


def test_an_interrupted_write_leaves_the_old_results(desk, grammar, monkeypatch):
    desk.json("run", grammar, "--out", "out")
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*")}

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupt)
    assert desk("run", grammar, "--out", "out", "--set", "induce=2").exit_code == 130
    assert {path: path.read_bytes() for path in Path("out").rglob("*.*")} == before


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_ends_the_run_and_its_workers_quietly(desk, jobs):
    command = [
        sys.executable,
        "-m",
        "grammarlang",
        "run",
        "amharic.phon",
        "--set=induce=5000",
        f"--jobs={jobs}",
        "--out=out",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        process.stderr.readline()
        time.sleep(1.5)
        os.killpg(process.pid, signal.SIGINT)
        # The workers hold the pipe open, so this returns only when they are gone too.
        assert process.communicate(timeout=60)[1].strip() == "Interrupted."
    assert (process.returncode, os.listdir()) == (130, [])


def test_a_file_at_hand_beats_a_shipped_one_and_a_path_is_never_replaced(desk):
    assert "there is no file" in desk.refuses("check", "elsewhere/amharic.phon")
    desk.write("amharic.phon", "segments a\n")
    assert "1 segment," in desk("check", "amharic.phon").stdout


def test_examples_lists_prints_and_copies_the_shipped_grammars(desk):
    assert "amharic.phon" in desk("examples").stdout
    assert desk("examples", "amharic").stdout == amharic.GRAMMAR.read_text("utf-8")
    desk("examples", "amharic.phon", "--out", "mine")
    assert desk.json("check", "mine/amharic.phon") == desk.json("check", amharic.GRAMMAR)
    assert "already holds" in desk.refuses("examples", "amharic.phon", "--out", "mine")


def test_examples_copies_the_files_that_a_grammar_reads_wherever_they_lie(desk):
    desk("examples", "amharic-study", "--out", "mine")
    assert sorted(path.as_posix() for path in Path("mine").rglob("*.*")) == [
        "mine/amharic-study.phon", "mine/amharic/README.md", "mine/amharic/items.tsv", "mine/amharic/roots.tsv"
    ]  # fmt: skip


def test_a_saved_model_keeps_a_name_that_no_file_can_have(desk, grammar):
    desk.write(grammar, GRAMMAR.replace("large", '"a/b"'))
    desk.json("run", grammar, "--out", "out")
    assert desk.json("run", "out/a%2Fb.phon")["weights"][0]["model"] == "a/b"
    assert desk.json("run", Path("out/a%2Fb.phon").rename("50%data.phon"))["weights"][0]["model"] == "50%data"
