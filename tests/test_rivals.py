"""Each rival model against an example worked out from its formula, and against a slow, obvious version."""

import math
from collections import Counter
from functools import cache
from itertools import product

import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

# The natural classes are {p t a}, {p t}, {a}, {p} and {t}.
SOUNDS = "segments p t a\nfeatures\n  syllabic + a - other\n  labial + p - t\n"
CLASSES = ["pta", "pt", "a", "p", "t"]
LEXICON = {"pa": 3, "ta": 1, "pat": 1}
KINDS = ["ngram", "featural", "positional", "onset-rime", "neighbourhood"]

forms = st.text("pta", max_size=5)
lexicons = st.dictionaries(forms, st.integers(1, 5), min_size=1, max_size=8)


def grammar(settings, lexicon=LEXICON, words=("pa",), sounds=SOUNDS):
    rows = "".join(f"  [{form or '∅'}] {count}\n" for form, count in lexicon.items())
    new = "".join(f"  [{form or '∅'}]\n" for form in words)
    lines = "".join(f"  {line}\n" for line in settings.split("; "))
    return f"{sounds}data lexicon\n{rows}data new\n{new}train m\n  data lexicon\n{lines}report scores\n  data new\n"


def table(*arguments, **options):
    return strategies.loaded(grammar(*arguments, **options)).run().tables["scores"].columns


def scores(*arguments, **options):
    return [0 if penalty is None else math.exp(-penalty) for penalty in table(*arguments, **options)["penalty"]]


def test_a_bigram_multiplies_each_segments_probability_after_the_last():
    # P(p|#) P(a|p) P(#|a); there are four symbols, the edge included.
    assert scores("model ngram; smoothing none", words=["pa", "ap"]) == approx([4 / 5 * 4 / 4 * 4 / 5, 0])
    assert scores("model ngram; smoothing add 1", words=["pa", "ap"]) == approx(
        [5 / 9 * 5 / 8 * 5 / 9, 1 / 9 * 1 / 9 * 1 / 8]
    )


def test_what_a_model_rules_out_has_no_penalty_and_no_log_probability():
    columns = table("model ngram; smoothing none", words=["ap", "aaaa"])
    assert columns["penalty"] == columns["log_probability"] == [None, None]


def slow_interpolated(lexicon, order):
    events = Counter()
    for form, count in lexicon.items():
        padded = "#" * (order - 1) + form + "#"
        events.update([padded[at : at + order] for at in range(len(form) + 1)] * count)

    def chance(gram, alpha, held):
        context = sum(n for event, n in events.items() if event[:-1].endswith(gram[:-1]))
        count = sum(n for event, n in events.items() if event.endswith(gram))
        shorter = chance(gram[1:], best(len(gram) - 1), held) if gram[1:] else 1 / 4
        return (count - held + alpha * shorter) / (context - held + alpha)

    @cache
    def best(length):
        def fit(alpha):
            return round(sum(n * math.log(chance(event[-length:], alpha, 1)) for event, n in events.items()), 9)

        return max((2 ** (step / 2) for step in range(32, -9, -1)), key=fit)

    return lambda gram: chance(gram, best(order), 0)


@settings(max_examples=25)
@given(lexicons, st.lists(forms, min_size=1, max_size=4, unique=True), st.integers(1, 3))
def test_interpolation_equals_its_formula_and_is_normalized_within_a_length(lexicon, words, order):
    chance = cache(slow_interpolated(lexicon, order))

    def probability(form):
        padded = "#" * (order - 1) + form + "#"
        return math.prod(chance(padded[at : at + order]) for at in range(len(form) + 1))

    columns = table(f"model ngram; order {order}", lexicon, words)
    assert columns["penalty"] == approx([-math.log(probability(word)) for word in words])
    totals = [sum(probability("".join(other)) for other in product("pta", repeat=len(word))) for word in words]
    assert columns["log_probability"] == approx(
        [math.log(probability(word) / total) for word, total in zip(words, totals, strict=True)], abs=1e-9
    )


def test_pooled_probabilities_sum_to_one_over_the_pool():
    words = ["".join(form) for length in (1, 2, 3) for form in product("pta", repeat=length)]
    assert sum(map(math.exp, table("model ngram; normalize pooled", words=words)["log_probability"])) == approx(1)


def test_the_positional_calculator_adds_shares_of_each_position():
    assert scores("model positional", words=["pat", "tp", "aaaa"]) == approx([4 / 5 + 5 / 5 + 1 / 1, 1 / 5, 1])
    assert scores("model positional; order 2", words=["tat", "p"]) == approx([1 / 5 + 1 / 1, 0])
    lexicon = {"pa": 1000, "ta": 10, "tp": 1}  # logs 3, 1 and 0
    assert scores("model positional; weighting log", lexicon, ["pp", "ta"]) == approx([3 / 4, 1 / 4 + 1])
    assert scores("model positional; weighting types", lexicon, ["pp"]) == approx([1 / 3 + 1 / 3])


def test_onsets_and_rimes_are_counted_apart_by_their_syllables_place():
    # Monosyllables have the onsets p 4, t 1 and the rimes a 4, at 1; what is unseen counts a half.
    assert scores("model onset-rime", words=["tat", "ptap"]) == approx([1 / 5 * 1 / 5, 0.5 / 5 * 0.5 / 5])
    # No word starts with tp, so the lexicon is parsed pat.pa and ta.pa; tatpa is best cut in the same way.
    lexicon = {"patpa": 2, "tapa": 6, "pa": 100}
    assert scores("model onset-rime", lexicon, ["tatpa", "ta.tpa"]) == approx(
        [6 / 8 * 2 / 8 * 8 / 8 * 8 / 8, 6 / 8 * 6 / 8 * 0.5 / 8 * 8 / 8]
    )


def test_stressed_syllables_have_their_own_onsets_and_rimes():
    sounds, lexicon = "segments p t a á\nclass Loud = á\n", {"pá": 3, "tá": 1, "ta": 2}
    found = scores("model onset-rime; vowels {a á}; stressed Loud", lexicon, ["tá", "ta"], sounds)
    assert found == approx([1 / 4, 1])


def test_the_neighbourhood_model_sums_similarity_over_the_lexicon():
    # p and t share 2 of their 4 classes. `pa` is 0 from itself, 0.5 from `ta`, and one insertion from `pat`.
    assert scores("model neighbourhood; sensitivity 2") == approx([3 + math.exp(-2 * 0.5) + math.exp(-2 * 0.7)])


@settings(max_examples=30)
@given(lexicons, st.lists(forms, min_size=1, max_size=6, unique=True), st.sampled_from([0, 0.3, 0.7, 2]))
def test_the_neighbourhood_model_equals_recursive_edit_distance(lexicon, words, indel):
    @cache
    def distance(one, other):
        if not (one and other):
            return indel * len(one + other)
        a, b = one[0], other[0]
        unlike = 1 - sum(a in c and b in c for c in CLASSES) / sum(a in c or b in c for c in CLASSES)
        skipping = min(distance(one[1:], other), distance(one, other[1:]))
        return min(unlike + distance(one[1:], other[1:]), indel + skipping)

    words = list(dict.fromkeys([*words, *map("".join, product("pta", repeat=4))]))  # more than are aligned at once
    slow = [sum(n * math.exp(-3 * distance(word, real)) for real, n in lexicon.items()) for word in words]
    assert scores(f"model neighbourhood; sensitivity 3; indel {indel}", lexicon, words) == approx(slow)


def test_a_featural_bigram_takes_its_best_pair_of_classes():
    # Of 16 bigrams: # t is best as # {p t}, 5 / 2; t a as {p t} a, 5 / 2; a # as itself, 4.
    assert scores("model featural", words=["ta"]) == approx([2.5 / 16 * 2.5 / 16 * 4 / 16])


@settings(max_examples=30)
@given(lexicons, st.lists(forms, min_size=1, max_size=6, unique=True))
def test_featural_bigrams_equal_a_search_of_all_classes(lexicon, words):
    def bigrams(form):
        return list(zip("#" + form, form + "#", strict=True))

    seen = [bigram for form, count in lexicon.items() for bigram in bigrams(form) * count]

    def best(a, b):
        pairs = ((A, B) for A, B in product([*CLASSES, "#"], repeat=2) if a in A and b in B)
        return max(sum(x in A and y in B for x, y in seen) / len(seen) / len(A) / len(B) for A, B in pairs)

    slow = [math.prod(best(*bigram) for bigram in bigrams(word)) for word in words]
    assert scores("model featural", lexicon, words) == approx(slow)


@pytest.mark.parametrize("kind", [*KINDS, "ngram; order 3; smoothing add 0.5", "onset-rime; stressed a"])
def test_a_rival_is_scored_tested_and_saved_like_any_model(desk, kind):
    text = grammar(f"model {kind}; weighting log", {"pa": 30, "ta": 4, "pa.tat": 2}, ["pa", "tapt", "a.pa"])
    tables = desk.run(text + "expect\n  [tp] worse than [pa] under m\n", "--out", "out")
    assert tables["expectations"][0]["holds"]
    desk.write("new.txt", "pa\ntapt\na.pa\n")
    assert desk.json("score", "grammar.phon", "new.txt")["scores"] == tables["scores"]
    assert desk.json("score", "out/m.phon", "new.txt")["scores"] == tables["scores"]


def test_held_out_likelihood_comes_from_the_other_rows(desk):
    lexicon = {"pa": 3, "ta": 1, "pat": 2}
    logs = [
        count * table("model ngram", {f: n for f, n in lexicon.items() if f != form}, [form])["log_probability"][0]
        for form, count in lexicon.items()
    ]
    assert desk.run(grammar("model ngram; folds 3", lexicon))["fit"][0]["held_out"] == approx(sum(logs) / 6)
    assert desk.run(grammar("model ngram; folds 3; smoothing none", lexicon))["fit"][0]["held_out"] is None


def test_settings_meant_for_another_kind_of_model_pass_it_by(desk):
    text = grammar("induce 2; folds 2") + "train n like m\n  model positional\n"
    fit = desk.run(text, "--set", "induce=1", "--set", "order=2")["fit"]
    assert [(row["model"], row["constraints"]) for row in fit] == [("m", 0), ("m", 1), ("n", None)]
    assert "has the setting `induce`" in desk.refuses("run", "grammar.phon", "--set", "n.induce=2")


@pytest.mark.parametrize(
    ("settings", "more"),
    [
        ("model ngram", ""),
        ("model featural; normalize pooled", ""),
        ("induce 3", ""),
        ("normalize pooled", "structural\n  * p p\n  * . a\n"),
    ],
)
def test_words_are_drawn_as_often_as_the_model_says(settings, more):
    text = grammar(settings, {"pa": 3, "ta": 1, "pa.t": 4}) + more + "report sample\n  words 12000\n"
    drawn = strategies.loaded(text).run().tables["sample"].groups("form")
    length_share = 1 if "pooled" in settings else 1 / 2
    chances = {form: length_share * math.exp(rows[0]["log_probability"]) for form, rows in drawn.items()}
    assert 0.99 < sum(chances.values()) < 1 + 1e-9
    for form, chance in chances.items():
        assert len(drawn[form]) == approx(12000 * chance, abs=2 + 4 * math.sqrt(12000 * chance))


def test_any_model_can_draw_among_the_rows_of_a_set(desk):
    text = grammar("model positional", words=["pat", "tp", "ap"]) + "report sample\n  among new\n  words 3000\n"
    drawn = Counter(row["form"] for row in desk.run(text)["sample"])
    assert drawn == approx({"p a t": 2800, "t p": 200}, abs=50)


def test_a_length_that_the_model_rules_out_is_refused(desk):
    text = grammar("model ngram; smoothing none", {"pa": 1}) + "report sample\n  length 3\n"
    result = desk("run", desk.write("grammar.phon", text))
    assert (result.exit_code, "rules out every word" in result.stderr) == (2, True)
