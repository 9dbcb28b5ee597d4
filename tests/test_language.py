"""What the language's notation means, by example."""

import unicodedata

import pytest
import strategies
from pytest import approx

from grammarlang.compiler.automata import compile_pattern
from grammarlang.engine.arrays import Words

SOUNDS = """
segments p b m t d n kʼ ɡ j a i aː P `@` 3
class C = ^V
class V = {a i aː `@` 3}
features
  voice   - p t kʼ P   + other C
  nasal   + m n   - other
  place
    labial   + p b m
    coronal  + t d n
    dorsal   + kʼ ɡ
class Labial = [labial]
class Nasal = [+nasal]
"""


def grammar(text):
    return strategies.loaded(SOUNDS + text).grammar


def forms(text, name="words"):
    program = strategies.loaded(SOUNDS + text)
    return program.grammar.inventory.spell(program.data[name].forms)


@pytest.mark.parametrize(
    ("pattern", "form", "violations"),
    [
        ("p", "p a p", 2),
        ("V V", "a a a", 2),
        ("{p Nasal #} a", "a m a t a", 2),
        ("[+voice,-nasal]", "b m p a", 1),
        ("[Labial -voice]", "p b t", 1),
        ("[Labial except b m]", "p b m", 1),
        ("[Labial ^Nasal]", "p b m", 2),
        ("[] a", "a", 0),
        ("^j V", "a j a t a", 1),
        ("[^+voice -nasal]", "b m p a", 3),
        ("#", "a", 2),
        ("# C C", "p t a p t", 1),
        ("C .", "p a t . t a p", 2),
        ("C C", "p a t . t a", 1),
        ("C C .", "p a t . t", 0),
        ("t (j) a", "t a t j a t j j a", 2),
        ("V C₀ V", "a a p t a", 2),
        ("V (C V)₀ #", "a p a", 1),
        ("p … p", "p a p a p", 2),
        ("[αvoice] [-αvoice]", "p b a t d", 2),
        ("[αvoice] [αnasal]", "b m p a", 2),
        ("[αvoice βnasal] [αvoice −βnasal]", "b m p", 1),
        ("[αplace] [αplace]", "m p n p a a", 1),
        ("Nasal [αplace] [-αplace]", "m m t n n a", 1),
        ("[]₁ []₁", "p p a a a", 3),
        ("C₁ V C₂ where 1 ≠ 2", "p a p a t", 1),
        ("C₁ V C₂ where 1 = 2", "p a p a t", 1),
        ("C₁ C₂ C₁ C₂", "b d b d", 1),
        ("C₁ C₂ C₃ where 1 ≠ 2, 2 ≠ 3 and 1 ≠ 3", "p t p b", 1),
        ("k' a: g", "kʼ aː ɡ", 1),
        ("k’ `@` 3", "kʼ @ 3", 1),
    ],
)
def test_a_pattern_is_violated_where_a_match_ends(pattern, form, violations):
    program = strategies.loaded(f"{SOUNDS}structural\n  * {pattern}  % a comment\ndata words\n  [{form}]\n")
    (constraint,) = program.grammar.constraints
    automaton = compile_pattern(constraint.pattern, len(program.grammar.inventory.segments), constraint.place)
    assert automaton.violations(Words.pack(program.data["words"].forms)).tolist() == [violations]


@pytest.mark.parametrize(
    ("printed", "typed"),
    [
        ("p … p", "p ... p"),
        ("[αvoice] [-αvoice]", "[alpha voice][−alpha voice]"),
        ("C₁ ^a₂ []₁ V₀ where 1 ≠ 2", "C_1 ^a_2 []_1 V_0 where 1!=2"),
        ("C₁ C₂ where 1 ≠ 2", unicodedata.normalize("NFD", "C₁ C₂ where 1 ≠ 2")),
        ("[+labial -voice]", "[labial,\u00a0–voice]"),
    ],
)
def test_every_symbol_has_a_keyboard_spelling(printed, typed):
    assert [constraint.name for constraint in grammar(f"structural\n  *{typed}\n").constraints] == [f"* {printed}"]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("*NC̥: * Nasal [-voice]", ["*NC̥"]),
        ("No long a: * a: p", ["No long a"]),
        ('"a: b": * p', ["a: b"]),
        ("Glide: * j X for X in {a i}", ["Glide(a)", "Glide(i)"]),
        ("* j X for X in {a i}", ["* j a", "* j i"]),
        ("Pair: * X Y for X = p, Nasal for Y in [X -voice]", ["Pair(p, p)"]),
        ("Agree(F) for F = voice, place", ["Agree(voice)", "Agree(place)"]),
        ("OCP([+nasal,labial])", ["OCP([+nasal +labial])"]),
        ("OCP-Place(Labial)", [f"OCP-Place(Labial).{part}" for part in ("left", "right", "nonadjacent")]),
        ("Lab: OCP-Place(Labial)", ["Lab.left", "Lab.right", "Lab.nonadjacent"]),
    ],
)
def test_constraints_are_called_by_label_instance_or_text(line, names):
    assert [constraint.name for constraint in grammar(f"structural\n  {line}\n").constraints] == names


def test_a_parameter_shadows_a_segment_and_backquotes_reach_it():
    text = "template T(P)\n  * P `P`\ntemplate U(C)\n  T(C)\n  T(P)\nstructural\n  U(V)\n  OCP(P)\n"
    assert [str(constraint.pattern) for constraint in grammar(text).constraints] == ["V P", "P P", "P P"]


def test_a_setting_on_a_line_beats_its_template_and_its_block():
    text = "template T(X)\n  a: * X weight 2\n  b: * X X\nstructural weight 1\n  T(p)\n  T(t) ranking 3\n"
    assert [constraint.weight for constraint in grammar(text).constraints] == [2, 1, 3, 3]


def test_other_is_what_the_line_leaves():
    features = grammar("").inventory.features
    assert features["voice"] == (-1, 1, 1, -1, 1, 1, -1, 1, 1, 0, 0, 0, -1, 0, 0)
    assert features["nasal"].count(-1) == 13


def test_features_lines_override_a_chart_and_group_its_features(desk):
    desk.write("chart.csv", ",voice,delayed release\np,−,0\nb,+,-\n")
    desk.write("grammar.phon", """
        segments from "chart.csv"
        segments a
        features
          delayed_release + p a
          manner
            voice
            delayed_release
        structural
          * [+delayed_release] [αmanner] [-αmanner]
    """)  # fmt: skip
    assert desk.json("check", "grammar.phon")["constraints"][0]["segments"] == "{p a} [] []"


def test_a_file_imported_twice_counts_once_and_paths_are_relative_to_it(desk):
    desk.write("lib/sounds.phon", 'segments p a\ndata words from "words.txt"\n')
    desk.write("lib/words.txt", "pa\n")
    desk.write("lib/more.phon", "import “sounds.phon”\nstructural\n  * p weight 2\n")
    tables = desk.run('report scores\nimport "lib/more.phon"\nimport "lib/sounds.phon"\n')
    assert [(row["form"], row["penalty"]) for row in tables["scores"]] == [("p a", 2)]


def test_keywords_are_names_where_they_could_not_be_meant(desk):
    tables = desk.run("""
        segments p a
        features
          weight + p
        class data = [weight]
        data train
          [pa]
        structural
          where: * data
        train like
          data train
          constraints where
    """)
    assert [(row["model"], row["constraint"]) for row in tables["weights"]] == [("like", "where")]


def test_repeated_rows_add_up():
    data = strategies.loaded(SOUNDS + "data words\n  [pa] 2\n  [ti]\n  [pa] 0.5\n  [∅]\n").data["words"]
    assert list(data.frequencies) == [2.5, 1, 1]


WORDS = "data first\n  [bdbd] 3\n  [bdtt]\n  [pa.pi]\ndata second\n  [bdbd]\n  [ma]\n"


@pytest.mark.parametrize(
    ("declaration", "rows"),
    [
        ("first\n  where C C", ["b d b d", "b d t t"]),
        ("first\n  without # b", ["p a . p i"]),
        ("first\n  except second", ["b d t t", "p a . p i"]),
        ("first\n  replace repeats with P", ["b d P P", "b d t P", "p a . P i"]),
        ("first\n  replace C with P\n  where P P", ["P P P P", "P P P P"]),
        ("first\n  replace C with P\n  count types", ["P P P P", "P a . P i"]),
        ("first, second\n  where set = second", ["b d b d", "m a"]),
        ('first, second\n  where set ≠ "first"  % why', ["b d b d", "m a"]),
        ("all Nasal (a)", ["m", "n", "m a", "n a"]),
        ("all # Nasal₁ a . Nasal₂ # where 1 ≠ 2", ["m a . n", "n a . m"]),
    ],
)
def test_steps_derive_one_data_set_from_another(declaration, rows):
    assert forms(f"{WORDS}data words from {declaration}\n") == rows


def test_take_draws_as_many_rows_from_each_group():
    text = "data short from all C V\ndata long from all C V C\ndata words from short, long\n  take 3 by set\n"
    assert [len(form.split()) for form in forms(text)] == [2, 2, 2, 3, 3, 3]
    assert forms(text) == forms(text)


TRAINED = """
    segments p t a
    structural
      No: * X for X in {p t}
      Pair: * a a  prior 3 variance 0.000001
    data words
      [pa] 2
      [aa] 50
      [ta] 9
    train first
      variance 2
      constraints No(p)
      constraints Pair
    train second like first
      constraints No
"""


def test_like_inherits_settings_and_a_key_given_again_replaces_all_its_lines():
    first, second = strategies.loaded(TRAINED.replace("\n    ", "\n")).grammar.trainings.values()
    assert [constraint.name for constraint in first.constraints] == ["No(p)", "Pair"]
    assert ([constraint.name for constraint in second.constraints], second.variance) == (["No(p)", "No(t)"], 2)


def test_without_a_prior_weights_are_log_odds_and_a_tight_prior_holds_its_mean(desk):
    weights = {
        (r["model"], r["constraint"]): r["value"] for r in desk.run(TRAINED, "--set", "variance=none")["weights"]
    }
    assert weights["second", "No(p)"] == approx(4.016383, abs=2e-6)  # ln(111 / 2)
    assert weights["first", "Pair"] == approx(3, abs=1e-3)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("[pa] worse than [t a]", True),
        ("[ta] worse than [pa]", False),
        ("[pa] worse than [ap]", False),
        ("No(p) = 4.02", True),
        ("No(p) = 4", True),
        ("No(p) = 4.01", False),
        ("No(t) = 3", False),
        ("No = 4", False),
        ("No(p) >> No( t )", True),
        ("No(t) >> No(p)", False),
    ],
)
def test_an_expectation_sets_the_exit_status(desk, claim, holds):
    desk.write("grammar.phon", f"{TRAINED}    expect under second\n      {claim}\n")
    assert desk("run", "grammar.phon", "--set", "variance=none").exit_code == (not holds)


def test_a_weight_that_rules_out_every_string_still_gives_exact_probabilities(desk):
    tables = desk.run(
        "segments p a\nstructural\n  * [] weight 5000\n  * p weight 1000\ndata w\n  [aa]\n  [pa]\nreport scores\n"
    )
    assert [row["log_probability"] for row in tables["scores"]] == approx([0, -1000])


def test_a_word_outside_the_pool_has_a_penalty_and_no_probability(desk):
    tables = desk.run(
        "segments p a\nnormalize pooled 1 to 2\nstructural\n  * p weight 0\ndata w\n  [a]\n  [aaa]\nreport scores\n"
    )
    assert [row["log_probability"] for row in tables["scores"]] == [approx(-1.791759), None]  # ln(1 / 6)


def test_except_drops_a_word_however_it_is_syllabified():
    text = "data real\n  [pa.ta]\n  [mi]\ndata words\n  [pata]\n  [pat.a]\n  [m.i]\n  [ni]\n  except real\n"
    assert forms(text) == ["p a t . a", "n i"]


def test_two_sets_of_one_size_do_not_take_the_same_rows():
    text = "data words from all C V C\n  take 5\ndata again from all C V C\n  take 5\n"
    assert forms(text) == forms(text) != forms(text, "again")


def test_a_name_may_leave_out_the_plus_that_a_pattern_may(desk):
    text = SOUNDS + "structural weight 2\n  OCP-Place([labial])\nexpect\n  OCP-Place([labial]).left = 2\n"
    assert desk.run(text)["expectations"][0]["holds"]


def test_setting_another_kind_of_model_leaves_the_old_kinds_settings_aside(desk):
    text = SOUNDS + "data d\n  [pa]\ntrain m\n  induce 2\n  variance 3\n"
    assert (
        desk.run(text, "--set", "model=ngram")["fit"]
        == desk.run(SOUNDS + "data d\n  [pa]\ntrain m\n  model ngram\n")["fit"]
    )


@pytest.mark.parametrize("settings", ["induce 2", "model ngram", "model onset-rime\n  vowels {a `_`}\n  stressed {a}"])
def test_a_saved_model_holds_segments_that_are_punctuation(desk, settings):
    text = 'segments a `_` `]` `_1`\nfeatures\n  f + a `_` - other\n  g + a `]` - other\ndata d\n  "] a"\n  [_1 _]\n'
    desk.run(f"{text}train m\n  {settings}\n", "--out", "out")
    words = desk.write("words.txt", "] _\n_1 a\n")
    assert desk.json("score", "out/m.phon", words) == desk.json("score", "grammar.phon", words)


def test_score_takes_forms_in_brackets(desk):
    grammar = desk.write("g.phon", SOUNDS + "structural\n  * p weight 2\n")
    assert [row["penalty"] for row in desk.json("score", grammar, "[papa]", "[m a]")["scores"]] == [4, 0]


def test_among_very_many_classes_three_terms_can_still_be_single_segments(desk):
    segments = "p b t d k g q pʰ tʰ kʰ m n ŋ f v s z ʃ ʒ x h l r j w i y u e ø o a"
    rows = "".join(f"  [{a} {b} {c}] 500\n" for a in "pk" for b in "øa" for c in "ʒl" if a + b + c != "køʒ")
    tables = desk.run(f"segments {segments}\nfeatures from ipa\ndata d\n{rows}train m\n  induce 15\n", "--out", "o")
    legal, illegal = (row["penalty"] for row in desk.json("score", "o/m.phon", "[p ø ʒ]", "[k ø ʒ]")["scores"])
    assert illegal > legal + 3, tables["weights"]


def test_a_default_may_be_an_earlier_parameter():
    (constraint,) = grammar("template Two(C, D = C)\n  * C D\nstructural\n  Two(a)\n").constraints
    assert (constraint.name, str(constraint.pattern)) == ("Two(a)", "a a")
