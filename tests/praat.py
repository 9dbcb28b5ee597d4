"""Real Praat, and files in its formats."""

from itertools import pairwise

from parselmouth.praat import call, run

STRATEGIES = {
    "ot": "OptimalityTheory",
    "hg": "HarmonicGrammar",
    "linear-ot": "LinearOT",
    "positive-hg": "PositiveHG",
    "exponential-hg": "ExponentialHG",
    "maxent": "MaximumEntropy",
    "exponential-maxent": "ExponentialMaximumEntropy",
}
RULES = {"gla": "Symmetric all", "magri": "Weighted all up, high down (2012)", "edcd": "EDCD"}


def read(path):
    return call("Read from file", str(path.resolve()))[0]


def seed(number):
    run(f"random_initializeWithSeedUnsafelyButPredictably ({number})")


def values(grammar):
    return [call(grammar, "Get ranking value", n + 1) for n in range(call(grammar, "Get number of constraints"))]


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def header(kind, theory, constraints, leak):
    lines = ['"ooTextFile"', f'"{kind} 2"', f"<{STRATEGIES[theory]}> {leak}", str(len(constraints))]
    return lines + [f"{quoted(name)} {value} {value} {plasticity}" for name, value, plasticity in constraints]


def candidates(rows):
    return [str(len(rows)), *(" ".join([quoted(form), *map(str, marks)]) for form, marks in rows)]


def ot_grammar(theory, constraints, tableaux, fixed=(), leak=0):
    lines = [*header("OTGrammar", theory, constraints, leak), str(len(fixed)), *(f"{a + 1} {b + 1}" for a, b in fixed)]
    lines.append(str(len(tableaux)))
    for name, rows in tableaux.items():
        lines += [quoted(name), *candidates(rows)]
    return "\n".join(lines) + "\n"


def ot_multi(theory, constraints, rows):
    return "\n".join(header("OTMulti", theory, constraints, 0) + candidates(rows)) + "\n"


def pairs(rows):
    lines = (f"{quoted(one)} {quoted(other)} {weight}" for one, other, weight in rows)
    return "\n".join(['"ooTextFile"', '"PairDistribution"', str(len(rows)), *lines]) + "\n"


def four_levels(words, theory="ot"):
    """The grammar of Hamann, Apoussidou and Boersma for these auditory forms: with every candidate typed."""
    sequences = [(glide, vowel) for glide in (True, False) for vowel in "ieau"]
    constraints = [(f"lex{n}", 1000, 2000) for n in range(len(words))]
    constraints += [("NeedsMeaning", 1000, 1), ("Faith", 500, 1), ("Cue", 300, 1)]
    constraints += [(f"{'' if glide else 'No'}Glide({vowel})", 100, 1) for glide, vowel in sequences]
    rows = []
    for n, word in enumerate(words):
        structural = [sum((a == "j") == glide and b == vowel for a, b in pairwise(word)) for glide, vowel in sequences]
        chains = [f"'w{n}' |{word}| /{word}/", f"'' |{word}| /{word}/", f"'' || /{word}/", "'' || //"]
        for kind, (chain, violated) in enumerate(zip(chains, (n, *range(len(words), len(words) + 3)), strict=True)):
            marks = [0] * (len(words) + 3) + (structural if kind < 3 else [0] * 8)
            marks[violated] = 1
            rows.append((f"{chain} [{word}]", marks))
    return ot_multi(theory, constraints, rows)


FOUR_LEVELS = """
segments i e a u b p d t k s f j
class Vowel = {i e a u}
levels "meaning" |underlying| /surface/ [auditory]
data words from "words.tsv"
gen meaning -> underlying
  pairs of words
  empty
gen underlying -> surface
  empty
gen surface -> auditory
  empty
lexical ranking 1000
  each pair plasticity 2000
  NeedsMeaning: * "∅" |…|
faithfulness ranking 500
  Faith: any difference
cue ranking 300
  Cue: any difference
structural ranking 100
  Glide:   * j V   for V in Vowel
  NoGlide: * ^j V  for V in Vowel
"""


def metrical_languages(folder):
    """For each of the 124 languages, its pairs as the grammar file spells them."""
    languages = {}
    for line in (folder / "languages.tsv").read_text().splitlines()[1:]:
        number, given, overt = line.replace(" ", "-").split("\t")
        languages.setdefault(int(number), []).append((f"|{given[1:-1]}|", overt))
    return languages


def metrical_grammar(folder, here, settings, languages=None):
    """A grammar that trains one model for each language."""
    rows = [(n, *pair) for n, own in metrical_languages(folder).items() for pair in own]
    (here / "languages.tsv").write_text(
        "language\tinput\toutput\n" + "".join("{}\t{}\t{}\n".format(*row) for row in rows)
    )
    text = f'tableaux stress from "{folder}/TS2000Grammar_secondary.txt"\n'
    for n in languages or range(1, 125):
        text += f'data l{n} from "languages.tsv"\n  where language = {n}\ntrain m{n}\n  data l{n}\n'
        text += "".join(f"  {setting}\n" for setting in settings)
    (here / "metrical.phon").write_text(text)
    return here / "metrical.phon"
