"""Against real Praat: the same updates without noise, and the same distributions with it."""

import random
from itertools import product

import numpy as np
import praat
import pytest
from parselmouth.praat import call
from pytest import approx


def generated(seed, theory, hidden=1):
    """Constraints, tableaux and data. No two values and no two candidates tie."""
    draw = random.Random(seed)
    centre, step = (1, 0.03) if theory.startswith("exponential") else (30, 1)
    constraints = [(f"C{n}", centre + step * draw.uniform(-3, 3), step * draw.uniform(0.5, 2)) for n in range(6)]
    profiles = list(product(range(3), repeat=len(constraints)))
    tableaux = {
        f"in{i}": [
            (f"[o{i}{n // hidden}]" + f" /p{n}/" * (hidden > 1), marks)
            for n, marks in enumerate(draw.sample(profiles, 4 * hidden))
        ]
        for i in range(8)
    }
    return constraints, tableaux, [(name, draw.choice(rows)[0].split()[0]) for name, rows in tableaux.items()]


def ours(desk, grammar, data, settings):
    desk.write("grammar.txt", grammar)
    rows = "".join(f"  {' '.join(map(praat.quoted, row))}\n" for row in data)
    text = f'tableaux typed from "grammar.txt"\ndata heard\n{rows}train m\n  data heard\n'
    return desk.run(text + "".join(f"  {setting}\n" for setting in settings))


def final(tables):
    return [row["value"] for row in tables["weights"]]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("learner", praat.RULES)
@pytest.mark.parametrize("theory", ["ot", "hg", "linear-ot", "positive-hg", "exponential-hg"])
def test_updates_from_pairs_are_praats(desk, theory, learner, seed):
    constraints, tableaux, data = generated(seed, theory)
    fixed, leak = [(0, 1), (1, 2), (3, 2)] * (seed == 1), 0.002 * (seed == 2 and theory != "exponential-hg")
    grammar = praat.ot_grammar(theory, constraints, tableaux, fixed, leak)
    tables = ours(desk, grammar, data, [f"learner {learner}", "order listed", "epochs 3", "noise 0", "plasticity 0.7"])
    theirs = praat.read(desk.write("grammar.txt", grammar))
    for given, output in data * 3:
        call(theirs, "Learn one", given, output, 0, praat.RULES[learner], 0.7, 0, True)
    assert tables["fit"][0]["errors"] > 0
    assert final(tables) == approx(praat.values(theirs), abs=1e-8)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("theory", ["ot", "hg"])
def test_updates_from_overt_forms_are_praats(desk, theory, seed):
    constraints, tableaux, data = generated(seed, theory, hidden=3)
    # Two inputs share their overt forms, so the parse has to supply the input too.
    tableaux["in1"] = [(form.replace("o1", "o0").replace("/p", "/q"), marks) for form, marks in tableaux["in1"]]
    overt = [(form,) for _, form in data if "o1" not in form]
    grammar = praat.ot_grammar(theory, constraints, tableaux)
    tables = ours(desk, grammar, overt, ["order listed", "epochs 3", "noise 0"])
    theirs = praat.read(desk.write("grammar.txt", grammar))
    for (form,) in overt * 3:
        call(theirs, "Learn one from partial output", form, 0, "Symmetric all", 1, 0, True, 1)
    assert final(tables) == approx(praat.values(theirs), abs=1e-8)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("direction", ["both", "production", "comprehension"])
@pytest.mark.parametrize(("theory", "learner"), [("ot", "gla"), ("hg", "gla"), ("ot", "magri"), ("ot", "edcd")])
def test_bidirectional_updates_are_praats(desk, theory, learner, direction, seed):
    constraints, _, _ = generated(seed, theory)
    draw, chains = random.Random(seed), list(product(["|a|", "|b|", "|c|"], ["/x/", "/y/"], ["[1]", "[2]", "[3]"]))
    profiles = draw.sample(list(product(range(3), repeat=len(constraints))), len(chains))
    grammar = praat.ot_multi(
        theory, constraints, [(" ".join(chain), marks) for chain, marks in zip(chains, profiles, strict=True)]
    )
    data = [("|a|", "[2]"), ("|b|", "[1]"), ("|c|", "[3]")]
    tables = ours(
        desk, grammar, data, [f"learner {learner}", f"direction {direction}", "order listed", "epochs 4", "noise 0"]
    )
    theirs = praat.read(desk.write("grammar.txt", grammar))
    for upper, lower in data * 4:
        call(theirs, "Evaluate", 0)
        way = {"both": "bidirectionally", "production": "forward", "comprehension": "backward"}[direction]
        call(theirs, "Learn one", upper, lower, praat.RULES[learner], way, 1, 0)
    assert final(tables) == approx(praat.values(theirs), abs=1e-8)


@pytest.mark.parametrize("theory", ["ot", "hg"])
def test_computed_four_level_candidates_learn_as_typed_ones_do_in_praat(desk, theory):
    words = ["ata", "ekji", "ubjeda", "ifa", "asjisu"]
    desk.write("words.tsv", "meaning\tauditory\n" + "".join(f"w{n}\t{word}\n" for n, word in enumerate(words)))
    tables = desk.run(f"{praat.FOUR_LEVELS}train m\n  theory {theory}\n  epochs 2\n")
    theirs = praat.read(desk.write("typed.txt", praat.four_levels(words, theory)))
    for n, word in [*enumerate(words)] * 2:
        call(theirs, "Evaluate", 2)
        call(theirs, "Learn one", f"'w{n}'", f"[{word}]", "Symmetric all", "bidirectionally", 1, 0)
    assert final(tables) == praat.values(theirs)


@pytest.mark.parametrize("noise", [0, 2])
@pytest.mark.parametrize("theory", praat.STRATEGIES)
def test_output_distributions_are_praats(desk, theory, noise):
    constraints, tableaux, _ = generated(5, theory)
    constraints = [(name, round(value % 3) - 0.5, 1) for name, value, _ in constraints]  # with ties, and some negative
    path = desk.write("grammar.txt", praat.ot_grammar(theory, constraints, tableaux))
    rows = desk.run(f'tableaux typed from "{path}"\nnoise {noise}\nreport frequencies\n  samples 100000\n')[
        "distribution"
    ]
    predicted = {row["output"]: row["probability"] for row in rows}
    praat.seed(1)
    theirs = call(praat.read(path), "To output Distributions", 30_000, noise)
    outputs = [form for own in tableaux.values() for form, _ in own]
    counts = [call(theirs, "Get value", n + 1, 1) / 30_000 for n in range(len(outputs))]
    assert [predicted.get(form, 0) for form in outputs] == approx(counts, abs=0.014)


@pytest.mark.parametrize(("theory", "learner"), [("ot", "gla"), ("hg", "gla"), ("maxent", "gla"), ("ot", "magri")])
def test_populations_of_noisy_learners_end_where_praats_do(desk, theory, learner):
    constraints, tableaux, _ = generated(7, theory)
    grammar = desk.write("grammar.txt", praat.ot_grammar(theory, constraints, tableaux))
    draw = random.Random(7)
    data = desk.write(
        "data.txt",
        praat.pairs([(name, form, draw.randrange(9)) for name, rows in tableaux.items() for form, _ in rows[:2]]),
    )
    settings = "  stage 150 samples plasticity 1\n  stage 150 samples plasticity 0.1\n"
    settings += f"  learner {learner}\n  noise 2\n  spread 0.3\n  learners 400\n"
    text = f'tableaux typed from "{grammar}"\ndata heard from "{data}"\ntrain m\n  data heard\n{settings}'
    weights, population = desk.run(text)["weights"], []
    praat.seed(2)
    for _ in range(400):
        call(
            [theirs := praat.read(grammar), praat.read(data)],
            "Learn",
            2,
            praat.RULES[learner],
            1,
            150,
            0.1,
            2,
            0.3,
            True,
            1,
        )
        population.append(praat.values(theirs))
    spreads = np.std(population, axis=0)
    assert (abs([row["value"] for row in weights] - np.mean(population, axis=0)) < 4 * spreads * np.sqrt(2 / 400)).all()
    assert [row["sd"] for row in weights] == approx(spreads, rel=0.2)
