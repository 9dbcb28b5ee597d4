"""Winners, probabilities, contenders and typologies against plain enumeration, on generated grammars."""

from collections import Counter
from itertools import product
from unittest import mock

import alignments
import numpy as np
import oracle
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linprog

from grammarlang.analysis.multilevel.outcomes import Judge
from grammarlang.api.multilevel.program import written_argument as parsed
from grammarlang.engine.contenders import Front


def written(form, brackets="//"):
    return (" ".join(form) or "∅").join(brackets)


def bare(text):
    return text[1:-1].replace(" ", "")


def prepared(grammar, values, more=""):
    """The program, and the tableau of each input that has candidates."""
    tableaux = {upper: tableau for upper in grammar.inputs if (tableau := grammar.tableau(upper))}
    assume(tableaux and sum(map(len, tableaux.values())) < 4000)
    return strategies.loaded(grammar.text(values, more)), tableaux


def found(program, forms, listing):
    """What `listing` gives for the lattice of these forms: each candidate's chain of forms, and its violations."""
    judge = Judge(program.space, program.grammar.untrained)
    rows = program.reader.questions([form for text in forms for form in parsed(text)], program.place)
    (contest,) = judge.contests([rows[0].datum.own])
    levels, columns = program.grammar.system.levels, range(len(judge.values))
    return Counter(
        (
            *(bare(level.spell(form)) for level, form in zip(levels, c.forms, strict=True)),
            tuple(c.marks.get(n, 0) for n in columns),
        )
        for c in listing(contest)[0]
    )


def everything(contest):
    return contest.listed(contest.lattices, np.array([10**6]))


def values_of(grammar, numbers):
    return st.lists(numbers, min_size=len(grammar.constraints), max_size=len(grammar.constraints))


@given(alignments.grammars())
def test_a_lattice_holds_every_candidate_once_with_its_violations(grammar):
    program, tableaux = prepared(grammar, [1] * len(grammar.constraints))
    for upper, tableau in tableaux.items():
        assert found(program, [written(upper)], everything) == Counter(("".join(upper) or "∅", *row) for row in tableau)


@given(alignments.grammars(longest=2), st.data())
def test_comprehension_finds_the_candidates_that_production_does(grammar, data):
    program, tableaux = prepared(grammar, [1] * len(grammar.constraints))
    outputs = sorted({c.lower for upper in tableaux for c in grammar.gen.candidates(upper)}, key=lambda f: (len(f), f))
    heard = tuple(symbol for symbol in data.draw(st.sampled_from(outputs[:4])) if symbol != ".")
    contest = next(
        Judge(program.space, program.grammar.untrained).contests(
            [program.reader.query(parsed(written(heard, "[]")), program.place)]
        )
    )
    assume(contest.sizes[0] < 20_000)
    short = [
        form for n in range(4 - grammar.gen.insertions // 2) for form in oracle.strings(grammar.sounds.segments, n)
    ]
    wanted = Counter(
        ("".join(upper) or "∅", "".join(c.lower) or "∅", tuple(own.violations(c) for own in grammar.constraints))
        for upper in short
        for c in grammar.gen.candidates(upper)
        if tuple(symbol for symbol in c.lower if symbol != ".") == heard
    )
    spellings = {"".join(upper) or "∅" for upper in short}
    assert {
        row: n for row, n in found(program, [written(heard, "[]")], everything).items() if row[0] in spellings
    } == wanted


@given(alignments.grammars(), st.sampled_from(["ot", "hg"]), st.data())
def test_winners_are_those_of_enumeration_ties_and_all(grammar, theory, data):
    values = data.draw(values_of(grammar, st.integers(-1, 4)))
    program, tableaux = prepared(grammar, values, f"theory {theory}\n")
    cost = alignments.by_ranking(values) if theory == "ot" else lambda marks: oracle.dot(values, marks)
    for upper, tableau in tableaux.items():
        best = Counter(("".join(upper) or "∅", *row) for row in alignments.winners(tableau, cost))
        assert found(program, [written(upper)], lambda contest: contest.winners(10**6)) == best


@settings(max_examples=25)
@given(alignments.grammars(fewest=39, most=39, longest=2), st.permutations(range(39)))
def test_forty_constraints_are_ranked_exactly_under_an_unavoidable_violation(grammar, order):
    grammar.constraints.append(alignments.structural(oracle.Ban(oracle.one("#", "#".__eq__))))
    values = [*order, 1000]
    program, tableaux = prepared(grammar, values)
    for upper, tableau in tableaux.items():
        rows = program.evaluate([written(upper)]).tables["tableau"]
        best = {form for form, _ in alignments.winners(tableau, alignments.by_ranking(values))}
        assert {bare(row["candidate"]) for row in rows if row["optimal"]} == best or len(best) > 20


@given(alignments.grammars(), st.data())
def test_a_forms_probability_is_the_sum_over_its_candidates(grammar, data):
    weights = data.draw(values_of(grammar, st.sampled_from([-1, 0, 0.5, 2, 7])))
    program, tableaux = prepared(grammar, weights, "theory maxent\n")
    for upper, tableau in tableaux.items():
        rows = list(program.evaluate([written(upper)]).tables["tableau"])
        wanted = alignments.probabilities(tableau, weights)
        assert {bare(row["candidate"]): row["probability"] for row in rows} == approx(
            {bare(row["candidate"]): wanted[bare(row["candidate"])] for row in rows}
        )
        assert max(row["probability"] for row in rows) == approx(max(wanted.values())) or max(wanted.values()) < 0.005


@given(alignments.grammars())
def test_the_front_holds_the_profiles_that_no_other_bounds(grammar):
    program, tableaux = prepared(grammar, [1] * len(grammar.constraints))
    for upper, tableau in tableaux.items():
        profiles = {marks for _, marks in tableau}
        minimal = {p for p in profiles if not any(q != p and all(np.less_equal(q, p)) for q in profiles)}
        query = program.reader.query(parsed(written(upper)), program.place)
        front = Front(program.space.lattices([query], range(len(grammar.constraints))), 0)
        assert {tuple(profile) for profile in front.profiles} == minimal
        for profile in front.profiles:
            assert len(front.paths(profile, 10**6)) == sum(marks == tuple(profile) for _, marks in tableau)


def typology(program, inputs):
    languages = {}
    for row in program.run().tables["typology"]:
        languages.setdefault(row["language"], {}).setdefault(bare(row["input"]), set()).add(bare(row["winner"]))
    return [tuple(frozenset(own["".join(upper) or "∅"]) for upper in inputs) for own in languages.values()]


def report(grammar, theory):
    inputs = [upper for upper in grammar.inputs if grammar.tableau(upper)]
    return f"report typology\n  theory {theory}\n" + "".join(f"  {written(upper)}\n" for upper in inputs)


def few_ties(tableaux):
    return all(max(Counter(marks for _, marks in tableau).values()) <= 200 for tableau in tableaux.values())


@given(alignments.grammars(fewest=3), st.sampled_from([(), ((0, 1),), ((2, 0), (0, 1))]))
def test_the_ot_typology_is_that_of_trying_every_ranking(grammar, fixed):
    lines = "".join(f"fixed C{higher} >> C{lower}\n" for higher, lower in fixed)
    program, tableaux = prepared(grammar, [1] * len(grammar.constraints), lines + report(grammar, "ot"))
    assume(few_ties(tableaux))
    languages = typology(program, tableaux)
    assert len(languages) == len(set(languages))
    assert set(languages) == alignments.languages(list(tableaux.values()), len(grammar.constraints), fixed)


@given(alignments.grammars(fewest=3, most=4, longest=2))
def test_the_hg_typology_is_that_of_a_linear_program_for_every_choice_of_winners(grammar):
    program, tableaux = prepared(grammar, [1] * len(grammar.constraints), report(grammar, "hg"))
    profiles = [sorted({marks for _, marks in tableau}) for tableau in tableaux.values()]
    minimal = [[p for p in own if not any(q != p and all(np.less_equal(q, p)) for q in own)] for own in profiles]
    assume(few_ties(tableaux) and np.prod([len(own) for own in minimal]) < 100)
    wanted = set()
    for choice in product(*minimal):
        margins = [np.subtract(p, q) for p, own in zip(choice, profiles, strict=True) for q in own if q != p]
        if not margins or linprog(np.ones(len(choice[0])), margins, -np.ones(len(margins)), bounds=(1, None)).success:
            wanted.add(
                tuple(frozenset(f for f, m in t if m == p) for p, t in zip(choice, tableaux.values(), strict=True))
            )
    assert set(typology(program, tableaux)) == wanted


@given(alignments.grammars(longest=2), st.data())
def test_the_gradient_with_hidden_structure_is_that_of_enumeration(grammar, data):
    weights = np.array(data.draw(values_of(grammar, st.sampled_from([0.0, 0.5, 2.0]))))
    program, tableaux = prepared(grammar, weights, "theory maxent\n")
    judge = Judge(program.space, program.grammar.untrained)
    for upper, tableau in tableaux.items():
        (contest,) = judge.contests([program.reader.query(parsed(written(upper)), program.place)])
        logs, expected = contest.evaluator.log_sums(weights, np.array([3.0]))
        marks = np.array([marks for _, marks in tableau])
        masses = np.exp(-marks @ weights)
        assert logs[0] == approx(np.log(masses.sum()))
        assert expected == approx(3 * masses @ marks / masses.sum(), abs=1e-9)


@given(alignments.grammars(longest=2), st.sampled_from(["ot", "hg", "maxent"]), st.data())
def test_unbounded_insertion_agrees_with_a_bound_that_is_too_high_to_matter(grammar, theory, data):
    assume(grammar.gen.insertions)
    grammar.constraints.append(alignments.shaped("Dep([])", (0, 1)))
    values = [*data.draw(values_of(grammar, st.integers(1, 4)))[:-1], 5]
    assume(any(grammar.tableau(upper) for upper in grammar.inputs))
    upper = next(upper for upper in grammar.inputs if grammar.tableau(upper))
    text, bound = (
        grammar.text(values, f"theory {theory}\n"),
        f"insert {min(grammar.gen.insertable)} at most {grammar.gen.insertions}",
    )
    free, bounded = (strategies.loaded(text.replace(bound, bound[:-10] + limit)) for limit in ("", " at most 12"))
    assert found(free, [written(upper)], lambda c: c.winners(10**5)) == found(
        bounded, [written(upper)], lambda c: c.winners(10**5)
    )
    if theory == "maxent":
        sums = []
        for program in (free, bounded):
            judge = Judge(program.space, program.grammar.untrained)
            (contest,) = judge.contests([program.reader.query(parsed(written(upper)), program.place)])
            sums.append(np.concatenate(contest.evaluator.log_sums(judge.weights, np.ones(1))))
        assert sums[0] == approx(sums[1], abs=1e-9)


@settings(max_examples=40)
@given(alignments.grammars(longest=2), st.data())
def test_two_links_in_a_chain_offer_every_pair_of_their_candidates(grammar, data):
    assume(not grammar.gen.syllable and not grammar.gen.never)
    second = data.draw(alignments.gens(grammar.sounds))
    cues = [alignments.shaped("Max([])", (1, 0)), alignments.shaped("Dep([])", (0, 1))]
    upper = grammar.inputs[0]
    firsts = list(grammar.gen.candidates(upper))
    assume(len(firsts) < 30 and max(len(first.lower) for first in firsts) < 4)
    wanted = Counter(
        (
            *("".join(form) or "∅" for form in (upper, a.lower, b.lower)),
            (*(c.violations(a) for c in grammar.constraints), *(c.violations(b) for c in cues)),
        )
        for a in firsts
        for b in second.candidates(a.lower)
    )
    assume(0 < wanted.total() < 20_000)
    link = second.text.partition("surface\n")[2]
    text = grammar.text([1] * len(grammar.constraints), f"gen surface -> heard\n{link}cue\n  Max([])\n  Dep([])\n")
    program = strategies.loaded(text.replace("[surface]", "[surface] <heard>"))
    assert found(program, [written(upper)], everything) == wanted
    _, middle, _, _ = next(iter(wanted))
    given_middle = found(program, [written(upper), f"[{middle}]"], everything)
    assert given_middle == {row: n for row, n in wanted.items() if row[1] == middle} or "tʃ" in middle


@settings(max_examples=30)
@given(alignments.grammars(longest=2), st.sampled_from(["ot", "hg", "maxent"]), st.data())
def test_noisy_evaluation_of_a_lattice_matches_that_of_its_dense_tableau(grammar, theory, data):
    values = data.draw(values_of(grammar, st.integers(0, 3)))
    program, tableaux = prepared(grammar, values, f"theory {theory}\nnoise 1\n")
    judge = Judge(program.space, program.grammar.untrained)
    (contest,) = judge.contests([program.reader.query(parsed(written(next(iter(tableaux)))), program.place)])
    with mock.patch("grammarlang.engine.chooser.SPARE", 10**6):
        (dense,) = contest.probabilities(20_000)
    with mock.patch("grammarlang.engine.chooser.SPARE", -(10**6)):
        (walked,) = contest.probabilities(20_000)
    assert [walked.get(forms, 0) for forms in dense | walked] == approx(
        [dense.get(f, 0) for f in dense | walked], abs=0.025
    )
