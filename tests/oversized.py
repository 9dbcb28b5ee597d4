"""Grammars that each pass one limit, with the words that refuse them."""

import io
import itertools
import os
import random
import zipfile

import openpyxl

SOUNDS = "segments p t k s m n l a i u\n"
LEVELS = SOUNDS + "levels /i/ [o]\n"


def numbered(template, number, between=""):
    return between.join(template.format(n, n + 1) for n in range(number))


def inventory(segments, features):
    draw = random.Random(0)
    plus = ([f"s{n}" for n in range(segments) if draw.random() < 0.5] for _ in range(features))
    lines = "".join(f"  f{n} + {' '.join(own)} - other\n" for n, own in enumerate(plus))
    return f"segments {numbered('s{} ', segments)}\nfeatures\n{lines}"


def huge_file(path):
    path.touch()
    os.truncate(path, 10**8 + 1)


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", bytes(10**8 + 1))


def wide_sheet(path):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in range(1, 1300):
        book.active.cell(row, 16_384, "x")
    book.save(content)
    path.write_bytes(content.getvalue())


def apart(pairs):
    """Constraints that must each remember a different segment."""
    return "structural weight 1\n" + "".join(f"  * s{n} … s{n + 1}\n" for n in range(pairs))


WORDS = "".join(
    f"  /{''.join(w)}/ [{''.join(w)}]\n" for w in itertools.islice(itertools.product("ptksmnl", repeat=4), 1500)
)
CHOOSY = numbered("  * s{0} -> ∅\n  * s{0} -> s{0}\n", 16)

# What is too large: the message, the grammar, and how to make the files that it names.
CASES = {
    "file": ("larger than 100 MB", SOUNDS + 'data d from "a.txt"', {"a.txt": huge_file}),
    "packed workbook": ("unpacked", SOUNDS + 'data d from "a.xlsx"', {"a.xlsx": zip_bomb}),
    "sheet": ("more than 20,000,000 cells", SOUNDS + 'data d from "a.xlsx"', {"a.xlsx": wide_sheet}),
    "cell": ("a cell has more than", SOUNDS + 'data d from "a.txt"', {"a.txt": "pa" * 10**6}),
    "form": ("more than 500 segments", SOUNDS + f"data d\n  [{'pa' * 251}]"),
    "line": ("longer than 20,000 characters", "segments " + "a" * 20_000),
    "segments": ("more than 1,000 segments", "segments " + numbered("s{} ", 1001)),
    "segments in a window": ("too many for a window", inventory(250, 1) + "data d\n  [s1]\ntrain m\n  induce 1"),
    "natural classes": ("5,000 natural classes", inventory(100, 40) + "data d\n  [s1]\ntrain m\n  induce 1"),
    "imports": ("nested more than 50", 'import "0.phon"', {f"{n}.phon": f'import "{n + 1}.phon"' for n in range(60)}),
    "definitions": ("chain of more than 40", SOUNDS + numbered("class C{} = C{}\n", 50) + "class C50 = a"),
    "nesting": ("nested more than 40", SOUNDS + f"class C = {'{' * 3000}a{'}' * 3000}"),
    "pattern": ("more than 200 terms", SOUNDS + "structural\n  * " + "a " * 201),
    "term": (
        "longer than 10,000",
        SOUNDS + numbered("template T{}(X)\n  T{}({{X X X}})\n", 25) + "template T25(X)\n  * X\nstructural\n  T0(a)",
    ),
    "nested for": ("`for` is nested", SOUNDS + "structural\n  * a" + numbered(" for X{} = a", 31)),
    "for": ("more than 20,000 lines", SOUNDS + "structural\n  * a" + numbered(" X{}", 9) + numbered(" for X{} in []", 9)),
    "from all": ("a derived set may have", SOUNDS + "data d from all" + " []" * 12),
    "automaton": ("30,000 states", SOUNDS + "structural\n  * a" + " []" * 30),
    "automaton with indices": ("states", SOUNDS + "structural\n  * " + numbered("[]_{1} … ", 6) + numbered("[]_{1} ", 6)),
    "automata together": ("10,000,000 arcs", inventory(40, 1) + apart(39) + "expect\n  [s1] worse than [s2]"),
    "co-occurrence": ("cells", SOUNDS + f"data d\n  [{'pa' * 200}]\nreport cooccurrence\n  classes []\n  pairs segments"),
    "lists": ("trials", SOUNDS + "data d\n  [pa]\n  [ta]\nreport lists\n  lists 1000000"),
    "levels": ("more than 12 levels", SOUNDS + "levels " + numbered("/l{}/ ", 13)),
    "scale": ("more than 200,000 values", 'levels "a" [b]\nscale b F1 = 0 to 1e9 step 1'),
    "cues": ("together", 'levels "a" [b]\n' + numbered("scale b F{} = 0 to 1000 step 1\n", 2)),
    "pairs": ("2,250,000 pairs", LEVELS + "gen i -> o\n  any pair\ndata d\n" + WORDS),
    "swaps": ("too many ways", inventory(100, 1) + "levels /i/ [o]\ngen i -> o\n  swap\n  change [] -> []"),
    "context": ("remember too much", LEVELS + "gen i -> o\n  delete []\nfaithfulness\n  * a -> ∅ / a" + " []" * 20 + " _ in o"),
    "lattice": (
        "5,000,000 arcs",
        inventory(40, 1) + "levels /i/ [o]\ngen i -> o\n  change [] -> []\n" + apart(30) + f"report tableau\n  /{'s1 ' * 12}/",
    ),
    "cycles": (
        "more than 4,000 states",
        LEVELS + f"gen i -> o\n  insert []\nfaithfulness\n  Dep([])\nstructural\n  * a{' []' * 12}\n"
        "data d\n  /a/ [a]\ntrain m\n  theory maxent",
    ),
    "candidates shown": (
        "too many candidates to show",
        LEVELS + "gen i -> o\n  change [] -> []\nfaithfulness\n  any difference\nreport tableau\n  show all\n  /pataka/",
    ),
    "hidden inputs": (
        "more than 10,000 candidates",
        LEVELS + "gen i -> o\n  change [] -> []\nstructural\n  * a\ndata d\n  [pataka]\ntrain m",
    ),
    "contenders": (
        "more than 20,000 candidates",
        inventory(16, 1) + f"levels /i/ [o]\ngen i -> o\n  delete []\nfaithfulness\n{CHOOSY}report typology\n  /{numbered('s{} ', 16)}/",
    ),
    "typology": (
        "too large",
        "tableaux t\n" + numbered('  "{0}" "x" A{0}=1\n  "{0}" "y" B{0}=1\n', 25) + "report typology",
    ),
    "HG typology": (
        "too large",
        "tableaux t\n" + numbered('  "{0}" "x" A{0}=1\n  "{0}" "y" B{0}=1\n', 25) + "report typology\n  theory hg",
    ),
}  # fmt: skip


def write(case, folder):
    """Gives the grammar's path, and the words of its refusal."""
    message, grammar, files = (*CASES[case], {})[:3]
    for name, content in ({"grammar.phon": grammar} | files).items():
        content(folder / name) if callable(content) else (folder / name).write_text(content, "utf-8")
    return folder / "grammar.phon", message
