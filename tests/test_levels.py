"""Grammars with several levels, by example."""

import json
import math
from pathlib import Path
from textwrap import dedent

import pytest
from pytest import approx

from grammarlang.api.shipped import shipped

TYPE_TOKEN = shipped()["type-token.phon"]
MAPPINGS = [name for name, path in shipped().items() if "\nlevels " in path.read_text("utf-8")]


def marks(row):
    return {name: count for name, count in row["violations"].items() if count}


def tableau(desk, grammar, *arguments):
    file = grammar if isinstance(grammar, Path) else desk.write("grammar.phon", grammar)
    return {row["candidate"]: row for row in desk.json("eval", file, *arguments)["tableau"]}


@pytest.mark.parametrize("name", MAPPINGS)
def test_a_shipped_grammar_meets_its_expectations_without_warnings(desk, name):
    result = desk("run", shipped()[name])
    assert (result.exit_code, "warning" in result.stderr) == (0, False), result.output
    assert "expectations met" in result.stdout


@pytest.mark.parametrize(
    ("name", "model", "forms"),
    [
        ("type-token.phon", "tokens-hg", ['"house"', "[ata]", '"car"', "[uba]"]),
        ("devoicing.phon", "gradual", ["/bad/", "/abd/"]),
        ("devoicing.phon", "batch", ["/bad/", "[bat]"]),
        ("wheel.phon", "gradual", ['"wheel"-"PL"', "[radə]"]),
        ("harmony.phon", "learned", ['"horse"-"GEN"']),
        ("vowels.phon", "listener", ["[F1 400]"]),
    ],
)
def test_a_saved_model_gives_the_same_tableaux(desk, name, model, forms):
    desk.json("run", shipped()[name], "--out", "out", "--only", model)
    assert desk.json("eval", f"out/{model}.phon", *forms) == desk.json(
        "eval", shipped()[name], *forms, "--under", model
    )


def test_a_saved_model_holds_its_typed_tableaux(desk):
    desk.write("t.txt", '\t\t\tMax "IO"\tNo: coda\tIdle\npat\tpat\t3\t\t1\n\tpa\t1\t1\n')
    grammar = desk.write("grammar.phon", 'tableaux t from "t.txt"\ntrain m\n  theory maxent\n')
    desk.json("run", grammar, "--out", "out")
    before = desk.json("eval", grammar, "pat")
    Path("t.txt").unlink()
    assert desk.json("eval", "out/m.phon", "pat") == before
    assert [row["probability"] for row in before["tableau"]] == approx([0.75, 0.25], abs=1e-6)


def test_the_paper_has_four_candidates_for_ata(desk):
    assert {candidate: marks(row) for candidate, row in tableau(desk, TYPE_TOKEN, "[ata]").items()} == {
        '"house" |ata| /ata/ [ata]': {'* "house" |ata|': 1, "NoGlide(a)": 1},
        '"∅" |ata| /ata/ [ata]': {"NeedsMeaning": 1, "NoGlide(a)": 1},
        '"∅" |∅| /ata/ [ata]': {"Faith": 1, "NoGlide(a)": 1},
        '"∅" |∅| /∅/ [ata]': {"Cue": 1},
    }


def test_the_papers_tableaux_8_to_11(desk):
    desk.write("steps.phon", f"""
        import "{TYPE_TOKEN.as_posix()}"
        data two
          "house" [ata]
          "chair" [ifa]
        train first
          data two
          order listed
          samples 1
        train second like first
          samples 2
    """)  # fmt: skip
    steps = [
        ("untrained", "house", "ata"),
        ("first", "house", "ata"),
        ("first", "chair", "ifa"),
        ("second", "chair", "ifa"),
    ]
    for (model, meaning, form), cue, structure, errs in zip(
        steps, (300, 301, 301, 302), (100, 99, 99, 98), (1, 0, 1, 0), strict=True
    ):
        rows = tableau(desk, Path("steps.phon"), f'"{meaning}"', f"[{form}]", "--under", model)
        right, deaf, lexical = (
            rows[f'"{meaning}" |{form}| /{form}/ [{form}]'],
            rows[f'"∅" |∅| /∅/ [{form}]'],
            f'* "{meaning}" |{form}|',
        )
        assert [right["values"][name] for name in ("Cue", "NoGlide(a)", lexical)] == [
            cue,
            structure,
            1000 if errs else -1000,
        ]
        assert (right["mark"], deaf["mark"]) == (("✓ ☞", "☜") if errs else ("✓ ☞ ☜", ""))
        assert (right["moves"], deaf["moves"]) == (
            ({lexical: "→", "NoGlide(a)": "→"}, {"Cue": "←"}) if errs else ({}, {})
        )


def test_every_learner_learns_phonotactics_from_types(desk):
    weights = desk.json("run", TYPE_TOKEN)["weights"]
    assert {row["sd"] for row in weights} == {0}
    values = {(row["model"], row["constraint"]): row["value"] for row in weights}
    for model in ("types", "types-hg", "tokens", "tokens-hg"):
        found = [values[model, name] for name in ("Cue", "Glide(i)", "Glide(e)", "NoGlide(a)", "NoGlide(u)")]
        assert found == ([320, 95, 95, 95, 95] if model.startswith("types") else [310, 98, 97, 97, 98])


def test_with_cue_above_faith_no_structural_constraint_moves(desk):
    text = TYPE_TOKEN.read_text("utf-8").partition("report tableau")[0]
    text = text.replace("faithfulness ranking 500", "faithfulness ranking 300").replace(
        "cue ranking 300", "cue ranking 500"
    )
    assert {row["value"] for row in desk.run(text)["weights"] if "Glide" in row["constraint"]} == {100}


def test_a_population_is_the_same_on_any_number_of_processes(desk):
    run = ["run", shipped()["vowels.phon"], "--set", "samples=1000000", "--set", "learners=4"]
    tables = desk.json(*run, "--jobs", 1)
    assert tables == desk.json(*run, "--jobs", 2)
    assert tables["weights"] != desk.json(*run, "--set", "seed=1")["weights"]
    curve = [row for row in tables["curves"] if row["constraint"] == "* /a/ [F1 400]"]
    assert [(row["step"], row["value"], row["sd"]) for row in curve[:1]] == [(0, 100, 0)]
    assert (len(curve), curve[-1]["step"]) == (21, 1_000_000)


def test_a_listener_comes_to_match_the_probabilities(desk):
    def density(x, mean, sd):
        return math.exp(-(((x - mean) / sd) ** 2) / 2) / sd

    for row in desk.json("run", shipped()["vowels.phon"])["identification"]:
        densities = {
            vowel: density(row["F1"], *normal)
            for vowel, normal in {"/i/": (300, 50), "/e/": (480, 60), "/a/": (740, 80)}.items()
        }
        assert row["probability"] == approx(densities[row["output"]] / sum(densities.values()), abs=0.06)


TWO_CUES = """
    levels "vowel" [auditory]
    scale auditory F1 = 200 to 400 step 100
    scale auditory duration = 0.05 to 0.15 step 0.05
    gen vowel -> auditory
      any pair
    data heard from "heard.csv"
    cue
      Low:  * "i" [F1 > 300]
      Long: * "i" [F1 200 to 300, duration ≥ 0.1]
      Any:  * "e" [...]  ranking 50
      * "e" [duration x]  for x = 0.05  ranking 10
"""


def test_several_cues_are_read_from_their_columns_and_rounded_to_the_grid(desk):
    desk.write("heard.csv", "vowel;duration;F1\ni;0,06;240\ne;0,13;351\n")
    rows = desk.run(TWO_CUES + "    report tableau\n      data heard\n      show all\n")["tableau"]
    assert [(row["input"], row["candidate"]) for row in rows if "✓" in row["mark"]] == [
        ('"i"', "[F1 200, duration 0.05]"),
        ('"e"', "[F1 400, duration 0.15]"),
    ]
    assert {row["candidate"]: marks(row) for row in rows if row["input"] == '"i"' and "0.1]" in row["candidate"]} == {
        "[F1 200, duration 0.1]": {"Long": 1},
        "[F1 300, duration 0.1]": {"Long": 1},
        "[F1 400, duration 0.1]": {"Low": 1},
    }
    assert marks(tableau(desk, TWO_CUES, "[300 0.05]")['"e"']) == {"Any": 1, '* "e" [duration 0.05]': 1}


EDITS = """
    segments p b t d a ə
    features from ipa
    class C = [-syllabic]
    levels /underlying/ [surface]
    faithfulness
      Max([]) weight 3
      Dep([]) weight 2
      Ident(voice) weight 1
"""


def test_listed_candidates_take_the_place_of_gen_and_computed_constraints_still_count(desk):
    grammar = f"""{EDITS}      Contiguity: listed
      Linearity
    gen underlying -> surface
      delete C
    candidates /badt/
      [bat]   12 Contiguity=1
      [patt]
      [badət] 3
      [abdt]
    """
    assert {candidate: marks(row) for candidate, row in tableau(desk, grammar, "/badt/").items()} == {
        "[bat]": {"Max([])": 1, "Contiguity": 1},
        "[patt]": {"Ident(voice)": 2},
        "[badət]": {"Dep([])": 1},
        "[abdt]": {"Linearity": 1},
    }
    assert set(tableau(desk, grammar, "/ta/")) == {"[ta]", "[a]"}
    assert set(tableau(desk, grammar, "[badət]", "--show", "winners")) == {"/badət/"}
    fit = desk.run(grammar + "train m\n      theory maxent\n")["fit"][0]
    assert fit["log_likelihood"] == approx(12 * math.log(0.8) + 3 * math.log(0.2), abs=1e-4)


def test_the_sum_over_unbounded_insertion_is_a_geometric_series(desk):
    grammar = dedent(EDITS) + "gen underlying -> surface\n  insert ə\ntheory maxent\n"
    rows, stop = tableau(desk, grammar, "/ta/"), 1 - math.exp(-2)
    assert rows["[ta]"]["probability"] == approx(stop**3)
    assert rows["[təa]"]["probability"] == approx(math.exp(-2) * stop**3)
    # With k vowels inserted in 3 gaps, the weight that fits best is ln(1 + 3/k).
    weights = desk.run(grammar + "data d\n  /ta/ [əətəəaəəəə]\n  /ta/ [təəəəəəəəa]\ntrain m\n  constraints Dep\n")[
        "weights"
    ]
    assert weights[0]["value"] == approx(math.log(1 + 3 / 8), abs=1e-5)


@pytest.mark.parametrize("theory", ["ot", "hg", "maxent"])
def test_online_learners_learn_on_lattices_with_cycles(desk, theory):
    text = shipped()["devoicing.phon"].read_text("utf-8").partition("train gradual")[0]
    stages = "  stage 4000 samples plasticity 1\n  stage 6000 samples plasticity 0.02\n  learners 3\n"
    rows = desk.run(f"{text}train m\n  theory {theory}\n{stages}report frequencies\n")["distribution"]
    assert {row["output"]: row["probability"] for row in rows if row["frequency"]} == approx(
        {"[bat]": 0.7, "[bad]": 0.3, "[bada]": 1}, abs=0.06
    )


def test_a_failed_expectation_names_the_winner_and_the_constraint_that_decided(desk):
    text = shipped()["devoicing.phon"].read_text("utf-8").partition("data variation")[0]
    claims = ["/bad/ -> [bad]", "/bakt/ -> [bakət]", "/bad/ -> [bun]", "/bad/ [bat] worse than /bad/ [ba]"]
    result = desk(
        "run", desk.write("grammar.phon", text + "expect\n" + "".join(f"  {claim}\n" for claim in claims)), "--json"
    )
    assert result.exit_code == 1
    for message in (
        "[bat] wins: CodaVoice decides",
        "it ties with [bak.tə], [ba.ktə]",
        "cannot produce it; [bat] wins",
        "Max decides",
    ):
        assert message in result.stdout


def test_edits_work_between_a_lexicon_and_a_listener_who_may_stop_at_any_level(desk):
    grammar = """
        segments t d a
        features from ipa
        levels "meaning" |underlying| /surface/ [auditory]
        data words
          "wheel" |tad| [tat]
        gen meaning -> underlying
          pairs of words
          empty
        gen underlying -> surface
          change voice
        gen surface -> auditory
          empty
        lexical
          Known: * "∅" |…|  ranking 3
          Final: * "∅" |… d|  ranking 0
        faithfulness
          Ident(voice) ranking 1
          Faith: any difference ranking 0
        cue
          Cue: any difference ranking 2
    """
    rows = tableau(desk, grammar, "[tat]")
    assert [candidate for candidate, row in rows.items() if row["optimal"]] == ['"wheel" |tad| /tat/ [tat]']
    assert marks(rows['"∅" |dad| /tat/ [tat]']) == {"Known": 1, "Final": 1, "Ident(voice)": 2, "Faith": 1}
    assert len(rows) == 6


def test_morpheme_edges_are_seen_only_by_patterns_that_mention_them(desk):
    grammar = """
        segments t a
        levels "meaning" |underlying| [surface]
        lexicon
          "stem" root   |att|
          "PL"   suffix |ta|
        gen underlying -> surface
          insert a at most 1
        structural
          Anywhere: * t t
          AtEdge:   * t - t
          InRoot:   * t t  in root
          Below:    * t t  on underlying
        faithfulness
          Dep([]) in suffix
    """
    rows = tableau(desk, grammar, '"stem"-"PL"', "--show", "all")
    assert len(rows) == len(
        {
            "a" * i + "at" + "a" * j + "t" + "a" * k + "ta" + "a" * m
            for i in range(3)
            for j in (0, 1)
            for k in (0, 1)
            for m in range(3)
        }
    )
    assert marks(rows['"stem"-"PL" |att-ta| [attta]']) == {"Anywhere": 2, "AtEdge": 1, "InRoot": 1, "Below": 2}
    assert marks(rows['"stem"-"PL" |att-ta| [attata]']) == {"Anywhere": 1, "InRoot": 1, "Below": 2, "Dep([])": 1}


def test_a_row_without_its_input_is_parsed_to_find_one(desk):
    text = shipped()["wheel.phon"].read_text("utf-8").partition("data words")[0]
    tables = desk.run(
        text + "data heard\n  [rat]\n  [radə]\n  [ratə]\ntrain m\n  samples 3000\n  start Ident >> others\n"
    )
    assert tables["fit"][0]["errors"] > 0


def test_features_from_ipa_know_keyboard_and_untied_spellings(desk):
    grammar = "segments g tʃ d͡ʒ k' aː ã\nfeatures from ipa\n" + "".join(
        f"class C{n} = [{matrix}]\n"
        for n, matrix in enumerate(["+voice -sonorant", "+delayed_release", "+constricted_glottis", "+long", "+nasal"])
    )
    classes = desk.json("check", desk.write("grammar.phon", grammar))["classes"]
    assert [row["segments"] for row in classes] == ["g d͡ʒ", "tʃ d͡ʒ", "k'", "aː", "ã"]


def test_a_keyword_that_cannot_be_meant_is_a_segment(desk):
    grammar = "segments at most p\nstructural\n  * p at most weight 2\n"
    assert desk.json("check", desk.write("grammar.phon", grammar))["constraints"][0]["pattern"] == "* p at most"


def test_standard_vowels_differ_in_just_the_features_that_a_phonologist_expects(desk):
    text = "segments i y ɯ u e ø ɤ o\nfeatures from ipa\nlevels /a/ [b]\ngen a -> b\n  change high, back, round\n"
    assert len(tableau(desk, text + "faithfulness\n  Ident(high)\n", "/i/", "--show", "all")) == 8


@pytest.mark.parametrize("brackets", ["⟨⟩ ⟦⟧", "«» {}", "{} []", "[] {}"])
def test_any_brackets_may_hold_forms_and_pairs_of_forms(desk, brackets):
    (a, b), (c, d) = brackets.split()
    text = f"segments p t a\nlevels {a}in{b} {c}out{d}\ngen in -> out\n  change p -> t\n"
    text += f"faithfulness\n  A: * {a}pa{b} {c}pa{d}\n  B: any difference\nranking A≫B\n"
    assert desk.run(text + f"expect\n  {a}pa{b} -> {c}ta{d}\n  {a}ap{b} -> {c}ap{d}\n")["expectations"][1]["holds"]


FINAL = "segments t d a\nlevels /underlying/ [surface]\ngen underlying -> surface\n  change d -> t\n"
FINAL += "structural\n  A: * d #\n"


@pytest.mark.parametrize("header", ["underlying,surface,frequency", "input,output,count", "Input,Surface,Tokens"])
def test_columns_go_by_their_usual_names(desk, header):
    desk.write("d.csv", f"{header}\nad,at,9\nad,ad,1\nda,,5\n")
    (fit,) = desk.run(FINAL + 'data d from "d.csv"\ntrain m\n  theory maxent\n  variance none\n')["fit"]
    assert (fit["tokens"], fit["log_likelihood"]) == (10, approx(9 * math.log(0.9) + math.log(0.1)))


def test_the_usual_names_serve_in_columns_and_where_too(desk):
    desk.write("d.csv", "ad,at,9\nad,ad,1\nda,da,5\n")
    text = FINAL + 'data d from "d.csv"\n  columns input, output, count\n  where input = ad\nreport frequencies\n'
    assert [(row["output"], row["frequency"]) for row in desk.run(text)["distribution"]] == [("[at]", 9), ("[ad]", 1)]


def test_a_conflict_in_comprehension_names_the_rival_input(desk):
    text = FINAL + "faithfulness\n  any difference\ndata d\n  /ad/ [at]\ntrain m\n  learner rcd\n  direction both\n"
    (row,) = json.loads(desk("run", desk.write("g.phon", text), "--json").stdout)["conflict"]
    assert row["loses_to"] == "/at/, always"


@pytest.mark.parametrize("claim", ["/ad/ -> [at] 1", "/ad/ [ad] worse than /ad/ [at]"])
def test_the_input_of_any_expectation_is_exported(desk, claim):
    desk("export", desk.write("g.phon", f"{FINAL}expect\n  {claim}\n"), "--to", "otsoft", "--out", "out")
    assert "/ad/" in Path("out/g.txt").read_text("utf-8")


def test_tableaux_without_frequencies_leave_the_one_data_set_as_the_default(desk):
    text = 'tableaux t\n  "a" "x" A=1\n  "a" "y" B=1\ndata d\n  "a" "x"\ntrain m\n  learner rcd\nreport ranking\n'
    assert desk.run(text)["ranking"] == [{"data": "d", "higher": "B", "lower": "A"}]


@pytest.mark.parametrize(
    ("weight", "cause"), [(0, "inserting `a` costs nothing"), (-1, "`Dep(a)` rewards inserting `a`")]
)
def test_a_written_weight_cannot_make_an_endless_edit_free(desk, weight, cause):
    text = f"segments t a\nlevels /i/ [o]\ngen i -> o\n  insert a\ntheory hg\nfaithfulness\n  Dep(a) weight {weight}\n"
    assert cause in desk.refuses("eval", desk.write("g.phon", text), "/t/")


@pytest.mark.parametrize("report", ["typology", "tableau", "tableau\n  show contenders", "frequencies", "ranking"])
def test_an_input_without_candidates_is_named_by_its_row(desk, report):
    text = "segments t a\nlevels /i/ [o]\ngen i -> o\n  syllables t a\nstructural\n  * t\n"
    assert "g.phon:8" in desk.refuses("run", desk.write("g.phon", text + f"data d\n  /tt/ [tt]\nreport {report}\n"))


CODAS = """
segments p t a
class C = {p t}
tier stops = C
levels /in/ [out]
gen in -> out
  delete []
faithfulness
  Max
structural
  *Coda: * stops #
data d
  /pat/ -> [pat] 73
  /pat/ -> [pa]  27
"""


def test_the_notation_of_the_literature_is_understood(desk):
    assert desk.run(CODAS + "ranking {*Coda} » Max\nexpect\n  /pat/ -> [pa]\n  *Coda ≫ Max\n")["expectations"][1][
        "holds"
    ]


@pytest.mark.parametrize("theory", ["ot", "hg", "maxent", "maxent\n  start 0"])
@pytest.mark.parametrize("seed", range(3))
def test_by_default_a_learner_settles_on_the_frequencies_of_variable_data(desk, theory, seed):
    text = CODAS + f"train m\n  learner gla\n  seed {seed}\n  theory {theory}\nreport frequencies\n"
    assert desk.run(text)["distribution"][0]["probability"] == approx(0.73, abs=0.03)


def test_an_expectation_may_give_a_probability(desk):
    text = CODAS + "train m\n  theory maxent\nexpect under m\n  /pat/ -> [pat] 0.7\n  /pat/ -> [pat] 0.5\n"
    verdicts = json.loads(desk("run", desk.write("g.phon", text), "--json").stdout)["expectations"]
    assert [row["holds"] for row in verdicts] == [True, False]


def test_a_conflict_names_the_rival_behind_each_row(desk):
    text = CODAS.partition("data")[0] + "data d\n  /pat/ [pa]\n  /tap/ [tap]\nreport ranking\nreport ranking\n"
    assert [row["loses_to"] for row in desk.run(text)["conflict"]] == [
        "[pat], unless *Coda >> Max",
        "[ta], unless Max >> *Coda",
    ]
