"""Induction beyond the exhaustive search: its fast paths against slow ones, and what it finds in made-up languages."""

import math
import random
from collections import Counter
from itertools import product

import numpy as np
import oracle
import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import minimize, minimize_scalar

from grammarlang.analysis.onelevel.scores import score
from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.lattices import all_strings
from grammarlang.engine.arrays import Words
from grammarlang.engine.scan import REWARD, climb, gain
from grammarlang.errors import Place
from grammarlang.language.printer import write_model
from grammarlang.learning import batch
from grammarlang.learning.phonotactics.learner import Learner
from grammarlang.learning.phonotactics.pruning import pruned
from grammarlang.learning.phonotactics.selection import Proposal
from grammarlang.learning.phonotactics.shapes import Vocabulary, shapes
from grammarlang.phonology.classes import natural_classes
from grammarlang.phonology.constraints import Constraint, Model, Normalization

HERE = Place("")
EVERYTHING = "  window 5\n  allow complements, identity, agreement, rewards\n"
SOUNDS = """
segments p t k m n s i e u o
features
  syllabic + i e u o - other
  back     + u o - i e
  high     + i u - e o
  nasal    + m n - p t k s
  labial   + p m - t k n s
  dorsal   + k
  strident + s
"""


def learner_of(text):
    program = strategies.loaded(text)
    return Learner(program.grammar.trainings["m"], program.grammar.inventory, program.data["words"])


def packed(sounds, forms):
    return Words.pack([tuple(map(sounds.segments.index, form)) for form in forms])


@st.composite
def grammars(draw):
    """Sounds, and a grammar with data, a few written constraints and an open `train`."""
    sounds = draw(strategies.sounds())
    counts = draw(st.dictionaries(strategies.forms(sounds, longest=5), st.integers(1, 60), min_size=2, max_size=8))
    bans = draw(st.lists(strategies.bans(sounds, False), min_size=1, max_size=3))
    written = "".join(f"  C{n}: {ban.text}\n" for n, ban in enumerate(bans))
    tier = " ".join(sounds.segments[:2])
    return sounds, f"{sounds.text}{strategies.rows(counts)}structural\n{written}train m\n  tiers {{{tier}}}\n"


@given(st.floats(0, 1e4), st.floats(1e-3, 1e4), st.sampled_from([1e-4, 0.1, 1.0, 30.0]))
def test_the_gain_of_a_reward_is_the_maximum_that_it_claims_and_lies_under_its_bound(o, e, precision):
    best = minimize_scalar(
        lambda w: e * math.expm1(-w) + o * w + precision * w * w / 2, bounds=(-40, 40), options={"xatol": 1e-12}
    )
    assert gain(o, e, precision, True)[0] == approx(-best.fun, rel=1e-6, abs=1e-8)
    assert gain(o, e, precision, True)[0] <= (e - o) ** 2 / (e + min(o, e) + 2 * precision) * (1 + 1e-9) + 1e-9


@settings(max_examples=30)
@given(grammars(), st.sampled_from(["length", "pooled 1 to 5"]))
def test_a_sample_has_the_violations_that_the_lattice_expects(grammar, normalization):
    sounds, text = grammar
    learner = learner_of(f"{text}  normalize {normalization}\n")
    sample = learner.sample(200)
    expected = learner.lattice.violations(learner.likelihood.with_flow(learner.weights)[1])
    for constraint, count in zip(learner.constraints, expected, strict=True):
        marks = compile_pattern(constraint.pattern, len(sounds.segments), HERE).violations(sample.strings)
        assert sample.masses @ marks == approx(count, abs=0.05 * sample.masses.sum())


@settings(max_examples=40)
@given(grammars(), st.randoms(use_true_random=False))
def test_the_ngrams_of_a_candidate_give_the_marks_of_its_pattern_as_saved_and_reread(grammar, draw):
    sounds, text = grammar
    learner = learner_of(f"{text}  induce 9\n{EVERYTHING}")
    inventory, induction, sample = learner.inventory, learner.training.induction, learner.sample(1)
    for tier in (None, *induction.tiers):
        vocabulary = Vocabulary(inventory, natural_classes(inventory, HERE), tier, complements=True)
        for shape in draw.sample(list(shapes(inventory, vocabulary, induction)), 5):
            classes = [draw.choice([0, 0, *range(len(vocabulary.classes))]) for _ in shape.free]
            ngrams = sample.ngrams(tier, shape.width)
            if not (banned := shape.bans(classes, ngrams.symbols)).any():
                continue
            if str(pattern := shape.pattern(classes)) == "#":
                continue  # every word has as many edges as any other, so this can never gain
            saved = write_model(Model("m", inventory, (Constraint("C", pattern, HERE, 1.0),), Normalization()))
            for each in (pattern, strategies.loaded(saved).grammar.constraints[0].pattern):
                automaton = compile_pattern(each, len(sounds.segments), HERE)
                assert automaton.violations(sample.strings).tolist() == sample.marks(ngrams, banned).tolist()
                forms, frequencies = learner.likelihood.forms, learner.likelihood.frequencies
                assert automaton.violations(forms) @ frequencies == ngrams.observed @ banned


@given(strategies.sounds(), st.integers(1, 4), st.booleans(), st.integers(0, 99))
def test_a_climb_ends_where_no_change_of_one_class_is_better(sounds, width, rewards, seed):
    inventory, draw = strategies.loaded(sounds.text).grammar.inventory, np.random.default_rng(seed)
    words = Vocabulary(inventory, natural_classes(inventory, HERE), None, complements=False)
    ngrams = np.array(list(product(range(len(sounds.segments) + 1), repeat=width)), np.uint16).T.copy()
    observed, expected = draw.gamma(0.5, 9, (2, ngrams.shape[1]))
    positions = observed.sum() + expected.sum()

    def merit(classes):
        banned = np.prod([words.axis.members[c][symbols] for c, symbols in zip(classes, ngrams, strict=True)], axis=0)
        o, e = observed @ banned, expected @ banned
        price = (2 + words.prices[classes].sum()) * (1 - (o + e) / 2 / positions) * (REWARD if o > e else 1)
        return gain(o, e, 1.0, rewards)[0] / price

    summit = draw.integers(len(words.classes), size=width)
    height = climb(
        ngrams, observed, expected, words.axis, words.prices, 2.0, words.natural, positions, 1.0, rewards, summit
    )
    assert height == approx(merit(summit))
    for term, other in product(range(width), range(len(words.classes))):
        assert merit([*summit[:term], other, *summit[term + 1 :]]) <= height * (1 + 1e-8) + 1e-8


@settings(max_examples=25)
@given(grammars(), st.sampled_from([EVERYTHING, "  window 4\n", "  select accuracy .3 .9\n"]))
def test_a_lattice_that_grew_has_the_optimum_and_the_scores_of_one_built_at_once(grammar, options):
    sounds, text = grammar
    learner = learner_of(f"{text}  induce 8\n{options}")
    learner.advance(8)
    model, likelihood = learner.finish(), learner.likelihood
    zeros = np.zeros(len(model.weights))
    priors = batch.Priors(zeros, zeros + 1, zeros > 0)
    slow = batch.fit(likelihood.with_gradient, zeros, likelihood.observed, priors, batch.FINE, learner.least)
    assert model.weights == approx(slow, abs=1e-4)
    assert score(model, likelihood.forms)[1] @ likelihood.frequencies == approx(likelihood.value(learner.weights))
    words = packed(sounds, list(oracle.strings(sounds.segments, 4)))
    marks = [compile_pattern(c.pattern, len(sounds.segments), HERE).violations(words) for c in model.constraints]
    for lattice in (learner.lattice, all_strings(model.constraints, len(sounds.segments))):
        assert lattice.penalties(words, learner.weights) == approx(learner.weights @ marks)


def test_the_gain_on_a_sample_is_the_rise_in_the_posterior():
    data = "segments p a\ndata words\n  [papa] 30\n  [apa] 20\n  [paa] 3\n"
    learner = learner_of(f"{data}train m\n  allow rewards\n")
    sample = learner.sample(5000)
    ngrams = sample.ngrams(None, 2)
    for pair, text in (((0, 0), "p p"), ((0, 1), "p a")):
        banned = pair == ngrams.symbols.T
        found = sample.gain(ngrams.observed @ banned.all(1), sample.marks(ngrams, banned.all(1)), 1.0, True)
        exact = learner_of(f"{data}structural\n  * {text}\ntrain m\n  allow rewards\n")
        (weight,) = exact.finish().weights
        rise = exact.likelihood.value(exact.weights) - exact.likelihood.value(np.zeros(1)) - weight**2 / 2
        assert found == approx((rise, weight), rel=0.02)


def language(word, size=600):
    draw = random.Random(1)
    return SOUNDS + strategies.rows(Counter(tuple(word(draw)) for _ in range(size)))


def harmonic(draw):
    vowels = draw.choice(["ie", "uo"])
    return "".join(draw.choice(["", "n", "s"]) + draw.choice("ptkmns") + draw.choice(vowels) for _ in range(3))


def test_the_learner_finds_a_vowel_tier_and_its_saved_model_gives_the_same_scores(desk):
    text = language(harmonic) + "train m\n  induce auto\n  tiers auto\nreport scores\n  data words\n"
    tables = desk.run(text + "expect\n  [pinkunpi] worse than [pinkenpi] under m\n", "--out", "out")
    chosen = {row["setting"]: row["value"] for row in tables["choices"]}
    assert list(chosen) == ["induce", "variance", "tails", "window", "allow", "tiers"]
    assert chosen["tiers"] == "[+syllabic]"
    desk.write("words.txt", "\n".join(row["form"] for row in tables["scores"]))
    again = desk.json("score", "out/m.phon", "words.txt")["scores"]
    assert [row["log_probability"] for row in again] == approx([row["log_probability"] for row in tables["scores"]])


def test_no_tier_is_found_where_there_is_none(desk):
    text = language(lambda draw: "".join(draw.choice("ptkmns") + draw.choice("ieuo") for _ in range(3)))
    assert desk.run(text + "train m\n  induce 5\n  tiers auto\n")["choices"][0]["value"] == "none"


@pytest.mark.parametrize("selection", ["select gain", "select accuracy"])
def test_a_named_tier_is_used(desk, selection):
    text = f"tier vowels = [+syllabic]\ntrain m\n  induce 25\n  tiers vowels\n  {selection}\n"
    weights = desk.run(language(harmonic) + text)["weights"]
    assert any("back" in row["constraint"] and row["constraint"].endswith("on vowels") for row in weights)


def test_reduplication_earns_a_reward(desk):
    text = language(
        lambda draw: draw.choices("ptkmnsieuo", k=2) * 2 if draw.random() < 0.4 else draw.choices("ptkmnsieuo", k=4)
    )
    first = desk.run(text + "train m\n  induce 1\n  window 4\n  allow identity, rewards\n")["weights"][0]
    assert first["constraint"] == "* []₁ []₂ []₁ []₂"
    assert first["value"] < -3


@pytest.mark.parametrize("variance", ["1", "1000"])
def test_pruning_merges_two_halves_and_drops_what_is_idle(variance):
    text = language(lambda draw: draw.choices("ptksieuo", k=4)) + "structural\n  * m\n  * n\n  * p t k\n"
    learner = learner_of(f"{text}train m\n  constraints none\n  allow rewards\n  variance {variance}\n")
    for constraint in strategies.loaded(text).grammar.constraints:
        learner.add(Proposal(constraint.pattern, 1.0, 0.0))
    learner.weights = learner.fitted()
    assert [str(proposal.pattern) for proposal in pruned(learner)] == ["[+nasal]"]


def test_a_pruned_grammar_is_the_same_with_folds_and_at_any_number_of_jobs(desk):
    text = language(harmonic, 200) + "train m\n  induce 60\n  allow rewards\n  prune yes\n"
    alone, folded = desk.run(text, "--jobs=1"), desk.run(text + "  folds 2\n", "--jobs=2")
    assert alone["weights"] == folded["weights"]
    assert 0 < len(alone["weights"]) < 60
    assert [row["constraints"] for row in folded["fit"]] == list(range(len(alone["weights"]) + 1))


@pytest.mark.parametrize("options", ["", "  allow rewards\n"])
def test_heavy_tails_give_the_cauchy_optimum_except_where_a_constraint_has_its_own_prior(desk, options):
    # Words of one segment, of which `a` alone occurs: each ban competes with `a` and with the other ban.
    text = "segments a p t\nstructural\n  * p\n  * t  prior 1 variance 2\ndata words\n  [a] 300\n"
    rows = desk.run(f"{text}train m\n  variance 0.3\n  tails heavy\n{options}")["weights"]

    def loss(w):
        return 300 * np.log1p(np.exp(-w).sum()) + np.log1p(w[0] ** 2 / 0.3) + (w[1] - 1) ** 2 / 4

    assert [row["value"] for row in rows] == approx(minimize(loss, [1.0, 1.0], tol=1e-9).x, abs=1e-3)


@pytest.mark.parametrize(("setting", "heavy"), [("", True), ("variance 1", False), ("tails light", False)])
def test_the_automatic_prior_has_heavy_tails_unless_another_is_given(setting, heavy):
    program = strategies.loaded(f"{SOUNDS}data words\n  [pi]\ntrain m\n  induce auto\n  {setting}\n")
    assert program.grammar.trainings["m"].heavy_tails == heavy


def test_damping_counts_a_form_once_and_the_log_of_its_frequency(desk):
    text = "segments p a\nstructural\n  * p\ndata words\n  [pa] {}\n  [aa] 1\ntrain m\n  frequencies {}\n"
    damped, raw = desk.run(text.format(50, "damped")), desk.run(text.format(1 + math.log(50), "raw"))
    assert damped["weights"][0]["value"] == approx(raw["weights"][0]["value"])


@pytest.mark.parametrize(
    ("rows", "setting"),
    [
        ("[pi]", "variance none"),
        ("[∅]\n  [p] 0", "normalize pooled"),
        ("[pi] 1e12\n  [mu] .001", "frequencies raw"),
        ("[pi.ku]\n  [mu.ni]\n  [∅]", "window 1"),
    ],
)
def test_the_automatic_learner_copes_with_next_to_no_data(desk, rows, setting):
    tables = desk.run(f"{SOUNDS}data words\n  {rows}\ntrain m\n  induce auto\n  tiers auto\n  {setting}\n")
    assert -math.inf < tables["fit"][0]["log_likelihood"] <= 1e-6
