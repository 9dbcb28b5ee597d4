"""Automata, sums and gradients against plain enumeration, on generated grammars."""

import numpy as np
import oracle
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.lattices import all_strings
from grammarlang.engine.arrays import Words
from grammarlang.formats.forms import Alphabet
from grammarlang.learning.phonotactics.likelihood import Likelihood
from grammarlang.phonology.constraints import Normalization

LONGEST = 3


@st.composite
def grammars(draw):
    sounds, syllabic = draw(strategies.sounds()), draw(st.booleans())
    bans = draw(st.lists(strategies.bans(sounds, syllabic), min_size=1, max_size=4))
    weights = [draw(st.integers(0, 30)) / 10 for _ in bans]
    forms = strategies.forms(sounds, syllabic, shortest=0, longest=LONGEST)
    counts = draw(st.dictionaries(forms, st.integers(1, 9), min_size=1, max_size=6))
    pool = draw(st.sampled_from([None, range(LONGEST + 1)]))
    lines = "".join(f"  C{n}: {ban.text} weight {weights[n]}\n" for n, ban in enumerate(bans))
    text = f"{sounds.text}structural\n{lines}{strategies.rows(counts)}" + f"normalize pooled 0 to {LONGEST}\n" * bool(
        pool
    )
    return text, oracle.Enumerated(sounds.segments, bans, LONGEST), weights, counts, pool


def compiled(sounds, ban):
    (constraint,) = strategies.loaded(f"{sounds.text}structural\n  {ban.text}\n").grammar.constraints
    return compile_pattern(constraint.pattern, len(sounds.segments), constraint.place)


@settings(max_examples=max(300, settings.default.max_examples))
@given(st.data())
def test_an_automaton_marks_each_position_where_a_match_ends(data):
    sounds = data.draw(strategies.sounds())
    ban = data.draw(strategies.bans(sounds, syllabic=data.draw(st.booleans())))
    forms = [form for n in range(4) for form in oracle.strings(sounds.segments, n, syllabic=True)]
    forms += data.draw(st.lists(strategies.forms(sounds, True, 4, 9), max_size=10))
    words = Words.pack([Alphabet(sounds.segments).read(" ".join(form) or "∅", spaced=True) for form in forms])
    assert compiled(sounds, ban).violations(words).tolist() == [ban.violations(form) for form in forms]


@given(st.data())
def test_no_two_states_of_an_automaton_behave_alike(data):
    sounds = data.draw(strategies.sounds())
    automaton = compiled(sounds, data.draw(strategies.bans(sounds, syllabic=True)))
    kinds = np.minimum(np.arange(len(automaton.targets)), 1)
    for _ in automaton.targets:
        behaviour = np.column_stack([kinds, automaton.marks, kinds[automaton.targets]])
        kinds = np.unique(behaviour, axis=0, return_inverse=True)[1].ravel()
    assert len(set(kinds)) == len(automaton.targets)


@given(grammars(), st.integers(0, 2))
def test_likelihood_and_gradient_equal_enumeration(grammar, memory):
    text, slow, weights, counts, pool = grammar
    program = strategies.loaded(text)
    lattice = all_strings(program.grammar.constraints, len(program.grammar.inventory.segments), memory)
    likelihood = Likelihood(lattice, program.data["words"], Normalization(bool(pool), pool))
    value, gradient = likelihood.with_gradient(np.array(weights))
    assert likelihood.observed == approx(sum(n * np.array(slow.violations(form)) for form, n in counts.items()))
    assert value == approx(sum(n * slow.log_probability(form, weights, pool) for form, n in counts.items()))
    assert gradient == approx(sum(n * np.array(slow.gradient(f, weights, pool)) for f, n in counts.items()), abs=1e-9)


@given(grammars())
def test_scores_equal_enumeration(grammar):
    text, slow, weights, counts, pool = grammar
    table = strategies.loaded(text + "report scores\n").run().tables["scores"]
    assert table.columns["penalty"] == approx([oracle.dot(weights, slow.violations(form)) for form in counts])
    assert table.columns["log_probability"] == approx([slow.log_probability(f, weights, pool) for f in counts])


@given(grammars(), st.sampled_from([0.5, 1, 10]))
def test_no_weight_can_be_improved_after_training(grammar, variance):
    text, slow, _, counts, pool = grammar
    assume(any("." in form for form in counts) or not any(ban.syllabic for ban in slow.bans))
    weights = strategies.loaded(f"{text}train m\n  variance {variance}\n").run().tables["weights"].columns["value"]
    slopes = sum(n * np.array(slow.gradient(form, weights, pool)) for form, n in counts.items())
    for weight, slope in zip(weights, slopes, strict=True):
        assert slope - weight / variance == approx(0, abs=2e-4) or (weight == 0 and slope < 0)


@given(grammars(), st.sampled_from(["", "allow identity, complements"]))
def test_a_saved_model_gives_the_same_scores(grammar, allow):
    text, slow, _, counts, _ = grammar
    assume(any("." in form for form in counts) or not any(ban.syllabic for ban in slow.bans))
    program = strategies.loaded(f"{text}train model\n  induce 7\n  {allow}\nreport scores\n")
    results = program.run()
    saved = strategies.loaded(results.saved["model"])
    assert saved.grammar.inventory == program.grammar.inventory
    assert [(c.name, f"* {c.pattern}") for c in saved.grammar.constraints] == [
        (row["constraint"], row["pattern"]) for row in results.tables["weights"]
    ]
    assert saved.score(program.data["words"]).tables["scores"] == results.tables["scores"]


@given(st.data())
def test_from_all_spells_out_exactly_the_forms_that_match(data):
    sounds = data.draw(strategies.sounds())
    slot = strategies.classes(sounds).map(lambda drawn: oracle.one(drawn[0], drawn[1].__contains__))
    pair, different = data.draw(strategies.linked(sounds))
    more = data.draw(st.lists(st.one_of(slot, slot.map(oracle.optional)), max_size=2))
    inner = oracle.sequence(data.draw(st.permutations(pair + more)))
    edge = oracle.one("#", "#".__eq__)
    whole = oracle.Ban(oracle.sequence([edge, inner, edge]), different)
    wanted = [" ".join(f) for n in range(5) for f in oracle.strings(sounds.segments, n) if whole.violations(f)]
    assume(wanted)
    program = strategies.loaded(f"{sounds.text}data words from all {oracle.Ban(inner, different).text[2:]}\n")
    assert program.grammar.inventory.spell(program.data["words"].forms) == wanted
