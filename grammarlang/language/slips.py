"""Syntax errors in a linguist's words."""

import re
import unicodedata

from grammarlang.errors import GrammarError, Place, error, listing, suggest
from grammarlang.phonology.spelling import INVISIBLE, NAME, QUOTES

# For each kind of line: what its first word is, if that is a keyword, and an example.
LINES = {
    "declaration": ("a declaration", ""),
    "segment_line": ("", "p t k a i"),
    "feature_line": ("", "voice  + b d g  - p t k"),
    "constraint_line": ("", "NoCluster: * C C  weight 2"),
    "data_line": ("a form in brackets, a column or a step", ""),
    "train_line": ("a setting of `train`", ""),
    "report_line": ("a setting of `report`", ""),
    "gen_line": ("an edit, or another source of pairs", ""),
    "lexicon_line": ("", '"wheel" root |rad| |rat|'),
    "candidate_line": ("", "[bat] 12 Contiguity=1"),
    "values_line": ("", "Onset = 101.5"),
    "chains_line": ("a form in its brackets, a column or a step", ""),
    "inquiry_line": ("a form in its brackets, or a setting of `report`", ""),
    "prediction_line": ("", "/bad/ -> [bat] under learned"),
    "chain": ("", "/bad/"),
    "pattern": ("", "C V (C)"),
    "expect_line": ("", "[b n a] worse than [b l a] under learned"),
}

EXAMPLES = {
    "segments": "segments p t k a i",
    "class": "class Vowel = {a i u}",
    "import": 'import "sounds.phon"',
    "template": "template Twice(X)",
    "structural": "structural weight 1",
    "train": "train second like first",
    "levels": "levels /underlying/ [surface]",
    "scale": "scale auditory F1 = 200 to 900 step 10",
    "gen": "gen underlying -> surface",
    "insert": "insert ə at most 1",
    "delete": "delete [] at most 1",
    "change": "change voice, nasal",
    "merge": "merge Nasal Stop",
    "tableaux": 'tableaux wugs from "wugs.txt"',
    "ranking": "ranking Max, Dep >> Onset >> others",
    "report": "report scores",
    "form": 'form "verb root"',
    "replace": "replace Vowel with a",
    "constraints": 'constraints Onset, "*NC"',
    "select": "select accuracy .01 .1 .3",
    "normalize": "normalize pooled 1 to 5",
    "classes": "classes Labial, [+coronal]",
    "models": "models first, second",
    "allow": "allow complements, identity",
    "by": "by condition, location",
}

WORDS = {
    "NAME": "a name",
    "SEGMENT": "a segment",
    "STRING": "text in double quotes",
    "VALUE": "a value",
    "FORM": "a form in its brackets",
    "WHOLE": "a form in its brackets",
    "_ARROW": "`->`",
    "NUMBER": "a number",
    "SIGN": "`+` or `-`",
    "UNEQUAL": "`≠`",
    "_DOMINATES": "`>>`",
    "LABEL": "a label",
    "COUNTS": "`:` and a row of marks",
    "INDEX": "an index",
    "$END": "the end of the line",
    "<END-OF-FILE>": "the end of the line",
}

# Words from the literature and from other tools, and how to say them here.
USUAL = {
    "onset": "write `Onset: * . V`",
    "nocoda": "write `NoCoda: * C .`",
    "complex": "write `Complex: * . C C`",
    **dict.fromkeys(["stochastic-ot", "stochastic", "stot"], "write `ot`: its learners evaluate with `noise`"),
    **dict.fromkeys(["noisy-hg", "nhg"], "write `hg`: its learners evaluate with `noise`"),
    **dict.fromkeys(["perceptron", "hg-gla"], "write `gla`, with `theory hg`"),
    **dict.fromkeys(["sigma", "sigma2"], "write `variance`, which is σ²"),
}

# (kind of line, what the line looks like, cause, repair); the caret goes under the first group.
SLIPS = [
    (".*", r"^\s*(#|//)", "a comment starts with `%`", "`#` is the word edge"),
    ("declaration", r"^(\*|\[|\S+: )", "this line belongs under a declaration", "indent it"),
    (
        "declaration",
        r"^class\s+\S+\s*=\s*([^\s[{]+[\s,]+[^\s%#].*)",
        "a class is one term",
        "list segments in braces: `{a e i}`",
    ),
    (
        "declaration",
        r"^(?:import|segments\s+from|data\s+\S+\s+from)\s+([^\s\"“”„]*[./'][^\s\"“”„]*)",
        "a file's name stands in double quotes",
        'write `"words.tsv"`',
    ),
    (
        "declaration|constraint_line",
        r"\[[^\]\[]*(#)[^\]\[]*\]",
        "a matrix holds only segments, never an edge",
        "write `#` on its own, or a union such as `{Vowel #}`",
    ),
    (
        "constraint_line",
        r"\*\s*(/[^/]+/)(?!\s*[\[|/\"<])",
        "a pattern has no slashes: it matches anywhere in a form",
        "write `* {0}` for the sequence, or `* # {0} #` for the whole form",
    ),
    ("constraint_line", r"^\s*\*?[^\s*:]+(\s+)\*", "a colon is missing after the label", "write `Label: * …`"),
    (
        "constraint_line",
        r"^\s*(?:[^*]*:\s+)?(?![^*]*:\s)([^\s*:(]+\s+(?!for\b|pair\b|difference\b|plasticity\b|on\b|in\b|weight\b|ranking\b|prior\b)[^\s*%(][^*]*|[\[{#^(.…][^*]*)$",
        "a `*` is missing before the pattern",
        "write `Label: * …`",
    ),
    (
        "constraint_line",
        r"(?:->|→)[^/]*(/)(?!.*\bin\s+\w)",
        "a context names the level that it is on",
        "write, for example, `/ _ # in surface`",
    ),
    (
        "data_line|expect_line",
        r"(?:^|than)\s*(/[^/]*/|\|[^|]*\|)",
        "these are not the brackets of the surface level",
        "write the form in square brackets",
    ),
    (
        "expect_line|prediction_line|train_line|declaration",
        r"(?:^|,|>>|constraints|ranking|fixed|start)\s*(\*(?![\"|/<])[^\s,>]*[][#.{/][^\s,>]*)",
        "a name with such signs in it stands in double quotes",
        'write `"{1}"`',
    ),
    ("train_line|report_line", r"^\s*\w+\s*([=:])", "a setting's value follows it after a space", "remove this sign"),
    (
        ".*",
        r"\s[0-9]+([-−–])[0-9]",
        "a dash between numbers means nothing here",
        "write `1, 2`, or a range as `1 to 2`",
    ),
    (".*", r"\s[0-9]+(,)[0-9]", "a number has a decimal point, and no commas", "write `0.5`, or `1000`"),
]


def explain(line: Place, rule: str, at: int | None, expected: list[str]) -> GrammarError:
    """The error for a line whose parse stopped at `at`, or at its end, where one of `expected` could stand."""
    text = re.sub(r"\s+%.*", "", line.text).rstrip()
    if hidden := re.search(f"[{INVISIBLE}]", text):
        name = unicodedata.name(hidden[0], "control character").lower()
        cause = f"there is an invisible character, U+{ord(hidden[0]):04X} ({name})"
        return error(line.span(*hidden.span()), cause, "delete it")
    for rules, shape, cause, repair in SLIPS:
        if re.fullmatch(rules, rule) and (slip := re.search(shape, text)):
            if re.search(r"\{[01]\}", repair):
                repair = repair.format(" ".join(slip[1].strip("/").replace(" ", "")), slip[1])
            return error(line.span(*slip.span(1)), cause, repair)
    if (bracket := _unclosed(text)) is not None:
        return error(line.span(bracket, bracket + 1), f"this `{text[bracket]}` is never closed")

    keyword, example = LINES[rule]
    example = EXAMPLES.get(text.split()[0].rstrip(":"), example) if keyword else example
    repair = f"such a line reads like `{example}`" if example else ""
    if at is None and rule in ("train_line", "report_line") and len(text.split()) == 1:
        return error(line.find(text.strip()), f"`{text.strip()}` has no value", repair)
    if at is None:
        return error(line.span(len(text), len(text) + 1), f"the line ends before {_any_of(expected)}", repair)
    found = re.compile(rf"{NAME}|.").match(line.text, at)
    word = found[0] if found else ""
    place, keywords = line.span(at, at + len(word)), [word for word in expected if word.islower()]
    if keyword and not text[:at].strip():
        if word.endswith(":") and word[:-1] in keywords:
            return error(place, f"`{word[:-1]}` takes no colon", "remove it")
        unindented = f"indent this line if it belongs to the one above, or choose from {listing(keywords, 30)}"
        otherwise = unindented if rule == "declaration" else None
        return error(place, f"`{word}` is not {keyword}", suggest(word, keywords, otherwise))
    if word == "#":
        repair = "a comment starts with `%`"
    elif rule == "segment_line" or text.startswith("segments"):
        repair = f"a segment that holds `{word}` stands in backquotes"
    return error(place, f"expected {_any_of(expected)}, not `{word}`", suggest(word, keywords, repair))


def _any_of(expected: list[str]) -> str:
    if "SEGMENT" in expected and "[" in expected:
        return "a segment, a class or a matrix"
    words = sorted({WORDS.get(word, f"`{word}`") for word in expected}, key=lambda word: (word.startswith("the"), word))
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _unclosed(text: str) -> int | None:
    opened: list[int] = []
    for mark in re.finditer(rf"`[^`]*`|[{QUOTES}][^{QUOTES}]*[{QUOTES}]|[][(){{}}`{QUOTES}]", text):
        if len(mark[0]) > 1:
            continue
        if mark[0] not in "])}":
            opened.append(mark.start())
        elif opened and text[opened[-1]] + mark[0] in ("[]", "()", "{}"):
            opened.pop()
    return opened[-1] if opened else None
