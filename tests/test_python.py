"""The Python API, and what it draws in a notebook."""

import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import grammarlang
from grammarlang.api.onelevel import phonotactics

ROOT = Path(__file__).parent.parent
ODD = "<b>$x$</b>&"
PHONOTACTICS = f"""
    segments p t a é
    data words
      [pa] 3
      [tata] 2
      [apt]
      [té]
    structural
      {ODD}: * {{p t}} {{p t}}
    train "{ODD}"
    report scores
"""
DEVOICING = f"""
    segments t d a
    levels /underlying/ [surface]
    gen underlying -> surface
      change d -> t
    structural
      {ODD}: * d #
    faithfulness
      Faith: * d -> t
    ranking "{ODD}" >> Faith
    data heard
      /ad/ [at] 7
      /ad/ [ad] 3
    train gradual
      samples 200
"""


def test_every_public_name_is_there_and_documented():
    page = (ROOT / "docs/python.md").read_text("utf-8").partition("## The public names")[2]
    documented = {name for row in page.splitlines() for name in re.findall(r"`(\w+)", row.partition(" | ")[0])}
    assert documented == set(grammarlang.__all__)
    assert all(getattr(grammarlang, name) for name in grammarlang.__all__)
    assert not hasattr(grammarlang, "lod")


def test_help_imports_nothing_heavy():
    code = "import sys, grammarlang.cli; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"grammarlang.api", "numpy", "rich", "lark"} & set(modules)


def test_a_string_a_file_and_the_command_line_agree(desk):
    file, results = desk.write("grammar.phon", PHONOTACTICS), grammarlang.loads(PHONOTACTICS).run()
    assert results == grammarlang.load(file).run()
    assert json.loads(results.json()) == desk.json("run", file, "--out", "theirs")
    assert str(results).split() == desk("run", file).stdout.split()
    for path in results.save("ours"):
        assert path.read_bytes() == Path("theirs", path.relative_to("ours")).read_bytes()


def test_a_string_finds_its_files_and_names_its_lines(desk):
    desk.write("there/grammar.phon", "segments p a\n")
    desk.write("there/words.txt", "pa\n")
    text = '\ufeffimport "grammar.phon"\r\ndata words from "words.txt"\r\n'
    assert grammarlang.loads(text, folder="there").census()["data set"] == 1
    with pytest.raises(grammarlang.GrammarError, match=r"^mine:4:5: error: "):
        grammarlang.loads(text + "structural\n  * b\n", name="mine", folder="there")
    with pytest.raises(grammarlang.GrammarError, match="`loads` reads"):
        grammarlang.load(text)
    with pytest.raises(grammarlang.GrammarError, match="empty"):
        grammarlang.loads("\n")


def test_check_lists_what_load_raises_or_logs(desk, caplog):
    (found,) = grammarlang.check(desk.write("bad.phon", "segments p a\nstructural\n  * b\n"))
    assert (found.severity, found.place.line) == ("error", 3)
    (warning,) = grammarlang.check(file := desk.write("idle.phon", "segments p a\nstructural\n  * p # a\n"))
    assert not caplog.messages
    assert grammarlang.load(file).warnings == [warning]
    assert caplog.messages == [str(warning)]


def test_score_takes_a_list_or_a_file_and_trains_once(desk, monkeypatch):
    program = grammarlang.loads(PHONOTACTICS)
    program.train()
    monkeypatch.setattr(phonotactics, "plan", None)
    listed = program.score(["pta", "te\u0301"])["scores"]
    assert listed.columns["form"] == ["p t a", "t é"]
    assert listed == program.score(desk.write("words.csv", "item\npta\nté\n"), column="item")["scores"]
    assert listed == program.score(iter(["p t a", "t é"]), ODD)["scores"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["pa", "pb"], "words:2:2: error: `b` is not a declared segment"),
        (["pa", float("nan")], "words:2: error: a form is a string"),
        ([""], "the form is missing"),
        ([], "no forms"),
        ("pata", "give a list"),
    ],
)
def test_bad_words_are_refused(desk, words, message):
    with pytest.raises(grammarlang.GrammarError, match=message):
        grammarlang.loads(PHONOTACTICS).score(words)


@pytest.mark.parametrize(
    ("text", "call", "message"),
    [
        (PHONOTACTICS, lambda program: program.evaluate("/pa/"), "no tableaux"),
        (PHONOTACTICS, lambda program: program.run(jobs=0), "at least 1"),
        ("segments a", lambda program: program.train(), "no model to train"),
        (DEVOICING, lambda program: program.score(["ad"]), "only a one-level grammar"),
        (DEVOICING, lambda program: program.train("gradul"), "did you mean `gradual`"),
        (DEVOICING, lambda program: program.evaluate("/ad/", show="winner"), "did you mean `winners`"),
        (DEVOICING, lambda program: program.evaluate([]), "no form"),
        (DEVOICING, lambda program: program.export("prat"), "did you mean `praat`"),
    ],
)
def test_a_wrong_call_says_what_to_do(text, call, message):
    with pytest.raises(grammarlang.GrammarError, match=message):
        call(grammarlang.loads(text))


def test_an_unreadable_form_is_explained_and_forgotten(desk):
    assert "write `∅`" in desk.refuses("eval", desk.write("grammar.phon", DEVOICING), "//")
    program = grammarlang.loads(DEVOICING)
    with pytest.raises(grammarlang.GrammarError, match="`q` is not a declared segment"):
        program.evaluate("/aq/")
    assert [(own.input, own.winners) for own in program.evaluate(["/ad/", "/da/"]).tableaux] == [
        ("/ad/", ["[at]"]),
        ("/da/", ["[da]"]),
    ]


def test_frames_hold_the_tables():
    pytest.importorskip("pandas")
    results = grammarlang.loads(PHONOTACTICS).run()
    assert results.frame("scores").to_dict("records") == list(results["scores"])
    assert results.frames()["fit"].held_out.dtype == float
    with pytest.raises(KeyError, match="fit, weights, scores"):
        results.frame()
    with pytest.raises(KeyError, match="did you mean `weights`"):
        results["weight"]
    tableau = grammarlang.loads(DEVOICING).evaluate("/ad/").frame()
    assert tableau[["candidate", ODD, "Faith"]].to_numpy().tolist() == [["[at]", 0, 1], ["[ad]", 1, 0]]


def test_without_pandas_only_frames_are_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    results = grammarlang.loads(PHONOTACTICS).run()
    assert "<table>" in results._repr_html_()
    with pytest.raises(ImportError, match="the extra `notebook`"):
        results.frame("fit")


def test_what_draws_itself_keeps_text_as_text():
    scored, learned = grammarlang.loads(PHONOTACTICS).run(), grammarlang.loads(DEVOICING).run()
    evaluated = grammarlang.loads(DEVOICING).evaluate("/ad/")
    for thing in (scored, scored["weights"], learned, evaluated, evaluated["tableau"], *evaluated.tableaux):
        html = thing._repr_html_()
        assert "&lt;b&gt;$x$&lt;/b&gt;&amp;" in html and "<b>" not in html and "mathjax_ignore" in html
        assert ODD in str(thing)
    assert "<td>*!</td>" in evaluated.tableaux[0]._repr_html_()
    (curves,) = learned.figures()
    assert re.search('src="[^"]+"', curves._repr_html_())[0] in learned._repr_html_()


def test_results_and_errors_can_be_pickled():
    results = grammarlang.loads(PHONOTACTICS).run()
    found = grammarlang.Diagnostic(grammarlang.Place("here"), "no")
    again = pickle.loads(pickle.dumps(grammarlang.Unfinished(results, found)))
    assert (again.results, again.diagnostics) == (results, (found,))


def test_the_example_notebook_runs(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(ROOT / "docs/example.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output for output in outputs if output.output_type == "stream"]
    tableaux, run, sweep, weights, scores = (o.data["text/html"] for o in outputs if o.output_type == "execute_result")
    assert tableaux.count('class="tableau"') == 2
    assert "<img" in run and "noise" in sweep and "Constraints of identity" in weights and "k g l" in scores
