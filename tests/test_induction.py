"""The pruned search against trying every candidate, and what a growing grammar promises."""

import math
from itertools import combinations, product

import numpy as np
import oracle
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import gammaincinv

from grammarlang import load
from grammarlang.api.shipped import shipped
from grammarlang.compiler.automata import compile_pattern
from grammarlang.engine.arrays import Words
from grammarlang.engine.scan import gain, upper_limit
from grammarlang.errors import Place
from grammarlang.formats.forms import Alphabet
from grammarlang.learning.phonotactics.learner import Learner
from grammarlang.learning.phonotactics.selection import LEAST_GAIN
from grammarlang.learning.phonotactics.trials import split
from grammarlang.phonology.classes import natural_classes


def slow_classes(sounds):
    """Each natural class, with the fewest features that describe it."""
    fewest = {}
    for wanted in product((0, 1, -1), repeat=len(strategies.FEATURES)):
        matrix = [(feature, value) for feature, value in zip(strategies.FEATURES, wanted, strict=True) if value]
        if members := frozenset(s for s in sounds.segments if all(sounds.values[f][s] == v for f, v in matrix)):
            fewest[members] = min(len(matrix), fewest.get(members, 9))
    return fewest


def slow_candidates(sounds, window, complements, identity):
    """Each candidate as the set of n-grams that it bans."""
    natural = {*slow_classes(sounds), frozenset("#")}
    others = {frozenset(sounds.segments) - members for members in natural} - {frozenset()} if complements else set()
    for n in range(1, window + 1):
        for terms in product(natural | others, repeat=n):
            if sum(term not in natural for term in terms) <= 1:
                ngrams = frozenset(product(*terms))
                yield ngrams
                for (i, j), same in product(combinations(range(n), 2) if identity else (), (True, False)):
                    if "#" not in terms[i] | terms[j] and (not same or {terms[i], terms[j]} <= natural):
                        yield frozenset(ngram for ngram in ngrams if (ngram[i] == ngram[j]) == same)


def tally(masses):
    counts = {}
    for form, mass in masses.items():
        edged = ("#", *form, "#")
        for n in (1, 2, 3):
            for start in range(len(edged) - n + 1):
                counts[edged[start : start + n]] = counts.get(edged[start : start + n], 0) + mass
    return counts


def steps(sounds, counts, settings):
    """For each constraint induced: the learner, O and E of every n-gram beforehand, and the bans so far."""
    program = strategies.loaded(f"{sounds.text}{strategies.rows(counts)}train m\n  induce 4\n{settings}")
    learner = Learner(program.grammar.trainings["m"], program.grammar.inventory, program.data["words"])
    forms = [form for n in range(1, 4) for form in oracle.strings(sounds.segments, n)]
    words = Words.pack([Alphabet(sounds.segments).read(" ".join(form), spaced=True) for form in forms])
    totals = np.bincount([len(form) for form in counts], list(counts.values()), 4)
    growth = learner.grow()
    for _ in range(4):
        marks = [
            compile_pattern(c.pattern, len(sounds.segments), c.place).violations(words) for c in learner.constraints
        ]
        masses = np.exp(-learner.fitted() @ np.reshape(marks, (-1, len(forms))))
        masses *= totals[words.lengths] / np.bincount(words.lengths, masses)[words.lengths]
        taken = [banned(constraint.pattern, sounds) for constraint in learner.constraints]
        grown = next(growth, "stopped") is None
        yield learner if grown else None, tally(counts), tally(dict(zip(forms, masses, strict=True))), taken
        if not grown:
            return


def banned(pattern, sounds):
    linked = [n for n, term in enumerate(pattern.terms) if term.bindings]
    ngrams = product(*([(*sounds.segments, "#")[symbol] for symbol in term.symbols] for term in pattern.terms))
    return frozenset(g for g in ngrams if not linked or (g[linked[0]] == g[linked[1]]) != bool(pattern.conditions))


def total(counts, ngrams):
    return sum(counts.get(ngram, 0) for ngram in ngrams)


@st.composite
def lexicons(draw):
    sounds = draw(strategies.sounds())
    counts = draw(st.dictionaries(strategies.forms(sounds), st.integers(1, 60), min_size=2, max_size=8))
    options = draw(st.integers(1, 3)), draw(st.booleans()), draw(st.booleans())
    allow = "".join(
        f"  allow {word}\n" for word, on in zip(("complements", "identity"), options[1:], strict=True) if on
    )
    return sounds, counts, f"  window {options[0]}\n{allow}", set(slow_candidates(sounds, *options))


@given(strategies.sounds())
def test_natural_classes_are_all_there_under_their_shortest_descriptions(sounds):
    found = natural_classes(strategies.loaded(sounds.text).grammar.inventory, Place(""))
    fewest = slow_classes(sounds)
    assert len(found) == len(fewest)
    declarations = "".join(f"class C{n} = {slot.text}\n" for n, slot in enumerate(found))
    reread = strategies.loaded(sounds.text + declarations).grammar.inventory.classes.values()
    for slot, members in zip(found, reread, strict=True):
        assert members == slot.symbols
        features = slot.text.count("+") + slot.text.count("-")
        assert features == fewest[frozenset(sounds.segments[s] for s in members)] or len(members) == 1


@given(lexicons())
def test_selection_by_gain_takes_the_best_of_all_candidates(lexicon):
    sounds, counts, settings, candidates = lexicon
    for learner, observed, expected, taken in steps(sounds, counts, settings):
        gains = {c: gain(float(total(observed, c)), float(total(expected, c)), 1.0)[0] for c in candidates - {*taken}}
        if learner is None:
            assert max(gains.values()) < LEAST_GAIN * 1.001
            continue
        chosen = banned(learner.constraints[-1].pattern, sounds)
        assert gains[chosen] == approx(max(gains.values()))
        assert learner.expected[-1] == approx(total(expected, chosen))
        assert learner.likelihood.observed[-1] == total(observed, chosen)


@given(lexicons())
def test_selection_by_accuracy_takes_the_shortest_and_most_general_at_the_lowest_limit(lexicon):
    sounds, counts, settings, candidates = lexicon
    schedule = (0.05, 0.3, 0.6)
    for learner, observed, expected, taken in steps(sounds, counts, settings + "  select accuracy .05 .3 .6\n"):
        ranks = {
            c: (limit, len(next(iter(c))), -len(c))
            for c in candidates - {*taken}
            for limit in reversed(schedule)
            if upper_limit(float(total(observed, c))) <= limit * total(expected, c)
        }
        if learner is None:
            assert not ranks
        else:
            assert ranks[banned(learner.constraints[-1].pattern, sounds)] == min(ranks.values())


@given(st.floats(0, 1e4), st.floats(0, 1e4), st.sampled_from([1e-4, 0.1, 1.0, 30.0]))
def test_gain_is_the_maximum_that_it_claims_and_lies_under_its_bound(o, e, precision):
    best = minimize_scalar(
        lambda w: e * math.expm1(-w) + o * w + precision * w * w / 2, bounds=(0, 40), options={"xatol": 1e-12}
    )
    assert gain(o, e, precision)[0] == approx(max(-best.fun, 0), rel=1e-6, abs=1e-9)
    assert gain(o, e, precision)[0] <= (e - o) ** 2 / (e + o + 2 * precision) * (1 + 1e-9) + 1e-12


@pytest.mark.parametrize("observed", [0, 0.5, 1, 5, 1000])
def test_the_upper_limit_is_close_to_the_exact_one(observed):
    assert upper_limit(float(observed)) == approx(gammaincinv(observed + 1, 0.9), rel=0.011)


def automatic(*settings):
    return load(shipped()["amharic.phon"], settings).run(["automatic"], jobs=1)


def test_a_grammar_grows_the_same_way_whatever_its_final_size_and_folds():
    short, long = automatic("induce=53", "folds=none"), automatic("induce=60", "folds=2")
    assert short.tables["weights"].columns["constraint"] == long.tables["weights"].columns["constraint"][:53]
    sizes = {row["constraints"]: row["log_likelihood"] for row in long.tables["fit"]}
    assert list(sizes) == list(range(61))
    assert sizes[53] == approx(short.tables["fit"].columns["log_likelihood"][0], abs=0.1)


def test_held_out_likelihood_is_that_of_models_trained_on_the_other_folds(desk):
    program = load(shipped()["amharic.phon"])
    curve = automatic("induce=12", "folds=3", "seed=7").tables["fit"].columns["held_out"]
    folds = [split(program.data["roots"], 3, 7, fold) for fold in range(3)]
    assert sorted(form for _, held in folds for form in held.forms) == sorted(program.data["roots"].forms)
    for size in (0, 5, 12):
        logs = []
        for fold in folds:
            for name, part in zip(("seen.txt", "held.txt"), fold, strict=True):
                desk.write(name, "\n".join(program.grammar.inventory.spell(part.forms)))
            desk.write("fold.phon", f'import "{shipped()["amharic.phon"]}"\ndata seen from "seen.txt"\n')
            options = "--only", "automatic", "--set", "data=seen", "--set", f"induce={size}"
            logs += [row["log_probability"] for row in desk.json("score", "fold.phon", "held.txt", *options)["scores"]]
        assert curve[size] == approx(np.mean(logs), abs=2e-4)


def test_a_written_constraint_is_not_induced_again(desk):
    tables = desk.run("""
        segments p a
        features
          vowel + a - p
        structural
          Cluster: * {p} ^a
        data words
          [pap] 500
          [apa] 500
          [aaa] 500
        train m
          induce 30
          window 2
    """)
    assert [row["segments"] for row in tables["weights"]].count("p p") == 1
