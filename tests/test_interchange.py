"""Importing other tools' files, and exporting to them."""

import csv
from pathlib import Path

import alignments
import openpyxl
import praat
import pytest
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from parselmouth.praat import call
from pytest import approx

from grammarlang import load
from grammarlang.api.exporting import export_files
from grammarlang.api.shipped import shipped
from grammarlang.language.importing import import_files

NAMES = ["Max", "*NC̥", 'Id "IO"', "No: coda", "1st", "others", "=SUM(A1)", "a,b", "50 %", "[+F] {x}"]
FORMS = ["pa", "k'a", '"', "NA", "0", "=1+1", "[t a]", "a,b;c", "-ta", "ã", "% x", "∅", "“q”"]


def reimported(files, folder, priors=None):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / "again.phon").write_text(import_files([folder / name for name in files], priors, folder)[0], "utf-8")
    return load(folder / "again.phon")


def contents(program):
    system, data = program.grammar.system, [datum for own in program.grammar.data.values() for datum in own]
    heard = {(datum.production.text, datum.own.text): datum.frequency for datum in data if datum.frequency}
    return [constraint.name for constraint in system.constraints], system.typed, heard


@st.composite
def typed_grammars(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True))
    text = "tableaux t\n" + "".join(f"  constraints {praat.quoted(name)}\n" for name in names)
    forms = st.lists(st.sampled_from(FORMS[:-1]), min_size=2, max_size=3, unique=True)
    for given_form in draw(forms):
        for n, output in enumerate(draw(forms)):
            marks = " ".join(str(draw(st.integers(0, 3))) for _ in names)
            frequency = draw(st.sampled_from([1, 0.5, 12, *[0] * n]))
            text += f"  {praat.quoted(given_form)} {praat.quoted(output)} {frequency} : {marks}\n"
    return text


@settings(max_examples=150)
@given(typed_grammars(), st.sampled_from(["praat", "otsoft", "xlsx", "ot-help", "maxent-tool", "maxent.ot", "hidden"]))
def test_exporting_then_importing_keeps_tableaux_and_data(tmp_path_factory, text, tool):
    program = strategies.loaded(text)
    assert contents(reimported(export_files(program, tool, None), tmp_path_factory.mktemp("out"))) == contents(program)


@pytest.mark.parametrize("tool", ["maxent-tool", "maxent.ot"])
def test_priors_keep_their_meaning_in_either_tools_convention(desk, tmp_path, tool):
    text = 'tableaux t\n  "a" "y" 8\n  "a" "n" 2 A=1\nvalues\n  A prior 3 variance 4\ntheory maxent\ntrain m\n'
    files = export_files(program := strategies.loaded(text), tool, "m")
    assert list(files.values())[1].decode().endswith("3\t8\n" if tool == "maxent-tool" else "3,2\n")
    again = reimported(files, tmp_path, tool).run().tables["weights"].columns["value"]
    assert again == program.run().tables["weights"].columns["value"]


@settings(max_examples=40)
@given(alignments.grammars(longest=2), st.sampled_from(["ot", "hg"]), st.data())
def test_praat_picks_our_winners_from_the_exported_contenders(tmp_path_factory, grammar, theory, data):
    inputs = [f"/{' '.join(upper) or '∅'}/" for upper in grammar.inputs if grammar.tableau(upper)]
    assume(inputs)
    values = data.draw(st.permutations([1.5, 2.25, 7, 3.125, 11]))[: len(grammar.constraints)]
    rows = "".join(f"  {form}\n" for form in inputs)
    program = strategies.loaded(grammar.text(values, f"theory {theory}\nreport tableau\n  show winners\n{rows}"))
    ((name, content),) = export_files(program, "praat", None).items()
    (path := tmp_path_factory.mktemp("out") / name).write_bytes(content)
    theirs = praat.read(path)
    for (form,), own in program.run().tables["tableau"].groups("input").items():
        assert call(theirs, "Input to output", form, 0) in {row["candidate"] for row in own} or len(own) > 20


def test_praat_learns_from_the_exported_four_level_grammar_what_we_do(desk):
    grammar = shipped()["type-token.phon"]
    assert desk("export", grammar, "--to", "praat", "--out", "out").exit_code == 0
    theirs = praat.read(Path("out/type-token.OTMulti"))
    call(
        [theirs, praat.read(Path("out/type-token.PairDistribution"))],
        "Learn",
        2,
        "Symmetric all",
        "bidirectionally",
        1,
        2000,
        1,
        1,
        0,
        0,
    )
    assert praat.values(theirs) == [row["value"] for row in desk.json("run", grammar, "--only", "types")["weights"]]


def test_an_unbounded_grammar_goes_out_with_its_typology(desk):
    assert desk("export", shipped()["devoicing.phon"], "--to", "otsoft", "--out", "out").exit_code == 0
    desk.write(
        "again.phon",
        desk("import", "out/devoicing.txt").stdout + 'report typology\n  theory ot\n  "/bad/"\n  "/bakt/"\n  "/ab/"\n',
    )
    assert desk.json("run", "again.phon")["typology"] == desk.json("run", shipped()["devoicing.phon"])["typology"]
    assert "already holds" in desk.refuses("export", shipped()["devoicing.phon"], "--to", "otsoft", "--out", "out")


def test_a_workbook_holds_text_as_text(desk):
    desk.write("g.phon", 'tableaux t\n  "=1+1" "@x" 1 "=A"=1\n')
    desk("export", "g.phon", "--to", "xlsx", "--out", "out")
    sheet = openpyxl.load_workbook("out/g.xlsx").active
    assert [(sheet[cell].value, sheet[cell].data_type) for cell in ("D1", "A3")] == [("=A", "s"), ("=1+1", "s")]


def test_a_phonotactic_model_goes_to_the_ucla_learner_and_comes_back_with_its_scores(desk):
    desk.write("g.phon", f"""
        import "{shipped()["amharic.phon"].as_posix()}"
        structural
          Tiered: * [+strident] [^+voice] {{[] #}} on [+coronal]
        train small
          data roots
          constraints Tiered
          induce 12
          allow complements
    """)  # fmt: skip
    assert desk("export", "g.phon", "--to", "ucla", "--under", "small", "--out", "out").exit_code == 0
    assert (
        desk(
            "import",
            "out/grammar.txt",
            "out/Features.txt",
            "out/Projections.txt",
            "out/data-items.txt",
            "--out",
            "back",
        ).exit_code
        == 0
    )
    before = desk.json("score", "g.phon", "out/data-items.txt", "--only", "small")["scores"]
    assert [row["penalty"] for row in desk.json("run", "back/grammar.phon")["scores"]] == [
        row["penalty"] for row in before
    ]
    assert "cannot state" in desk.refuses(
        "export", "g.phon", "--to", "ucla", "--under", "handwritten", "--set=induce=0", "--out", "more"
    )


STEM = "tableaux/russian/russian_preps_linzen_et_al_2013_grammar"


@pytest.mark.parametrize(
    ("files", "candidates", "constraints"),
    [
        (["tableaux/tiny/TinyIllustrativeFile.txt", "tableaux/tiny/TinyIllustrativeFile_apriori.txt"], 8, 4),
        (["tableaux/ilokano/IlokanoHiatusResolution.txt"], 23, 10),
        (["tableaux/bcms/lcc.txt"], None, 12),
        (["tableaux/finnish/AnttilaFinnishGenitivePlurals.txt"], None, 11),
        (["tableaux/hungarian/sample_hu_wug.txt"], None, 10),
        (["tableaux/pater/pater_example.txt"], 8, 5),
        (["tableaux/pater/pater_example.OTGrammar", "tableaux/pater/pater_example.PairDistribution"], 8, 5),
        ([f"{STEM}.txt"], 52, 8),
        ([f"{STEM}.OTGrammar", f"{STEM}.PairDistribution"], 52, 8),
        (["tableaux/hidden/manual-hidden.txt"], 8, 3),
        (["tableaux/hidden/french.txt"], 24, 4),
        (["tableaux/hidden/epenthesis.txt"], None, 7),
        (["tableaux/maxent-ot/sample_data_frame.csv", "tableaux/maxent-ot/sample_bias_data_frame.csv"], 4, 2),
        (["tableaux/maxent-ot/sample_data_frame_empty_inputs.csv"], 4, 2),
        (["tableaux/maxent-ot/sample_data_frame_empty_violations.csv"], 4, 2),
        (["tableaux/maxent-ot/sample_data_frame_large.csv"], 4, 3),
        (["tableaux/maxent-ot/sample_data_file_double_aFreq.txt"], 4, 2),
        (["metrical/TS2000Grammar_secondary.txt"], 15_344, 12),
    ],
)
def test_an_imported_file_holds_what_reading_it_directly_does(desk, shared, files, candidates, constraints):
    paths = [shared / "reference" / file for file in files]
    imported = load(desk.write("imported.phon", desk("import", *paths).stdout.encode()))
    data = f'data d from "{paths[1]}"\n' if "Distribution" in files[-1] else ""
    direct = load(desk.write("direct.phon", f'tableaux t from "{paths[0]}"\n{data}'))
    assert contents(imported) == contents(direct)
    assert len(imported.grammar.system.constraints) == constraints
    assert candidates in (None, len(imported.grammar.system.typed))


def test_the_maxent_grammar_tools_files_give_its_weights(desk, shared):
    files = [shared / "reference/tableaux/japanese" / name for name in ("JapaneseLoanword.txt", "JLConstraint.txt")]
    assert "--priors" in desk.refuses("import", *files)
    weights = desk.run(desk("import", *files, "--priors", "maxent-tool").stdout)["weights"]
    assert [row["value"] for row in weights] == approx([36.6516, 18.3258, 18.3258], abs=1e-4)


def test_the_ucla_learners_files_make_a_grammar(desk, shared):
    files = sorted((shared / "reference/shona").iterdir())
    assert desk("import", *files, "--out", "out").exit_code == 0
    tables = desk.json("run", "out/Features.phon", "--set", "induce=5")
    assert (tables["fit"][0]["words"], tables["scores"][0]["label"]) == (4399, "a_Consonants-bad")


def test_a_maxent2_grammar_scores_alike_by_its_features_and_by_its_lists_of_segments(desk, shared):
    grammar, folder = shared / "reference/ucla-output/maxent2_grammar.txt", shared / "reference/quechua"
    penalties = []
    for chart in ([], [folder / "Features.txt"]):
        tables = desk.run(desk("import", grammar, folder / "TestingData.txt", *chart).stdout)
        penalties.append([row["penalty"] for row in tables["scores"]])
    assert penalties[0] == approx(penalties[1])
    assert max(penalties[0]) > 15


def test_a_ucla_grammar_is_the_same_in_its_own_file_and_in_its_test_results(desk, shared):
    folder = shared / "reference/ucla-output"
    grammar, results = (
        desk("import", folder / name).stdout.splitlines()[1:] for name in ("grammar.txt", "blickTestResults.txt")
    )
    with (folder / "grammar.txt").open() as file:
        assert sum(" weight " in line for line in grammar) == len(list(csv.reader(file)))
    assert grammar == results
    assert "* [] [+f24]" in "".join(grammar)
