"""Drawn automata, read back from their files as a person would read them, count what the oracle counts."""

import json
import re
import shutil
import subprocess
from functools import cache
from itertools import combinations
from pathlib import Path

import alignments
import oracle
import pytest
import strategies
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from grammarlang import GrammarError
from grammarlang.api.drawing import automata

TERM = r"\^?(?:\[.*?\]|\{.*?\}|\S+)"
EDGES = {".": ".", "-": "-", ((), (".",)): "∅ → ."}
SOUNDS = "segments p t b a i\nclass V = {a i}\nclass C = ^V\n"


class Drawing:
    def __init__(self, dot, sounds):
        self.sounds, self.arrows = sounds, {}
        self.end = int(re.search(r"(\d+) \[shape=doublecircle", dot)[1])
        for source, target, label in re.findall(r'(\d+) -> (\d+) \[label="(.*?)"[],]', dot):
            lines = label.replace('\\n" + "  ', " ").split('\\n" + "')
            marks = len(lines.pop()) if set(lines[-1]) == {"*"} else 0
            self.arrows.setdefault(int(source), []).append((lines, marks, int(target)))

    def reads(self, line, step):
        """A step is a symbol, or the upper and the lower symbols of a column."""
        if isinstance(step, str):
            return step in members(self.sounds, line)
        if line.endswith(" unchanged"):
            return step[0] == step[1] and len(step[0]) == 1 and self.reads(line.removesuffix(" unchanged"), *step[0])
        sides = [re.findall(TERM, side.strip("∅")) for side in line.split(" → ")]
        shaped = list(map(len, sides)) == list(map(len, step))
        return shaped and all(map(self.reads, sides[0] + sides[1], step[0] + step[1]))

    def moves(self, state, step):
        arrows = self.arrows.get(state, [])
        found = [(m, to) for lines, m, to in arrows if any(self.reads(x, step) for x in lines if x != "any other")]
        if step in EDGES and not any(EDGES[step] in lines for own in self.arrows.values() for lines, _, _ in own):
            return [(0, state)]
        return found or [(m, to) for lines, m, to in arrows if "any other" in lines and step not in ("#", *EDGES)]

    def violations(self, steps):
        """Those of the only path to the end."""
        paths = [(0, 0)]
        for step in ("#", *steps, "#"):
            paths = [(marks + more, to) for marks, state in paths for more, to in self.moves(state, step)]
        (marks,) = [marks for marks, state in paths if state == self.end]
        return marks

    def is_minimal(self, symbols):
        """By Moore's refinement."""
        moves = {state: [self.moves(state, symbol) for symbol in symbols] for state in range(self.end + 1)}
        kinds = dict.fromkeys(moves, 0)
        for _ in moves:
            futures = {s: (kinds[s], *(tuple((m, kinds[to]) for m, to in ways) for ways in moves[s])) for s in moves}
            kinds = {s: list(futures.values()).index(futures[s]) for s in moves}
        return all(kinds[one] != kinds[other] for one, other in combinations(moves, 2))


@cache
def members(sounds, term):
    """What the language itself takes a label to mean."""
    if term in ("#", ".", "-", "<root>", "<suffix>") or " → " in term or term.endswith(" unchanged"):
        return {term}
    inventory = strategies.loaded(f"{sounds}class Label = {term}\n").grammar.inventory
    return {inventory.segments[segment] for segment in inventory.classes["Label"]}


def with_syllables(candidate):
    lower = list(candidate.lower)
    for above, below in candidate.columns:
        if below and lower[0] == ".":
            yield (), (lower.pop(0),)
        yield above, tuple(lower.pop(0) for _ in range(len(below) + ("." in lower[: len(below)])))


def drawn(sounds, rest):
    try:
        program = strategies.loaded(sounds + rest)
    except GrammarError as failure:
        assume("needs an automaton of more than" not in str(failure))  # a rare draw, past the stated limit
        raise
    return [Drawing(dot.decode(), sounds) for dot in automata(program, program.untrained).values()]


@settings(max_examples=60)
@given(st.data())
def test_a_drawn_pattern_is_minimal_and_counts_as_the_oracle_does(data):
    sounds = data.draw(strategies.sounds())
    ban = data.draw(strategies.bans(sounds, syllabic=True))
    (drawing,) = drawn(sounds.text, f"structural\n  {ban.text}\n")
    for form in (form for length in range(4) for form in oracle.strings(sounds.segments, length, syllabic=True)):
        assert drawing.violations(form) == ban.violations(form), form
    assert drawing.is_minimal([*sounds.segments, ".", "#"])


@settings(max_examples=40)
@given(st.data())
def test_a_drawn_correspondence_counts_as_the_oracle_does(data):
    sounds = data.draw(strategies.sounds())
    gen, constraint = data.draw(alignments.gens(sounds)), data.draw(alignments.faithfulness(sounds))
    (drawing,) = drawn(sounds.text, f"{gen.text}faithfulness\n  {constraint.text}\n")
    for candidate in list(gen.candidates(data.draw(strategies.forms(sounds))))[:200]:
        assert drawing.violations(with_syllables(candidate)) == constraint.violations(candidate), candidate


def test_large_classes_go_by_their_shortest_descriptions(desk):
    sounds = "segments p t k b d g m n ŋ s z l a e i o u\nfeatures from ipa\n"
    (drawing,) = drawn(sounds, "structural\n  * [+nasal] [-sonorant αvoice] [αvoice]\n")
    assert {"[+nasal]", "[-voice]"} <= {x for own in drawing.arrows.values() for lines, _, _ in own for x in lines}
    assert [drawing.violations(form) for form in ("ambda", "ampta", "ampa", "mbanza")] == [1, 1, 0, 2]


def test_morphemes_are_drawn_only_where_they_matter(desk):
    desk("export", "harmony.phon", "--to", "automata", "--out", "out")
    assert "<root>" in Path("out/2-RootBack.dot").read_text("utf-8")
    assert "<root>" not in Path("out/3-Ident-back.dot").read_text("utf-8")


def test_a_pattern_in_roots_counts_only_there():
    rest = 'levels "m" |u| [s]\nlexicon\n  "a" root |paa|\n  "b" suffix |ii|\nstructural\n  * V V in root\n'
    (drawing,) = drawn(SOUNDS, rest)
    assert drawing.violations(["<root>", *"paa", "-", "<suffix>", *"ii"]) == 1
    assert drawing.violations(["<suffix>", *"ii", "-", "<root>", *"aaa"]) == 2


def test_constraints_on_whole_forms_are_listed_as_left_out(desk):
    desk("export", "wheel.phon", "--to", "automata", "--out", "out")
    assert {path.name for path in Path("out").iterdir()} == {"6-Ident-voice.dot", "7-FinalVoice.dot", "not-drawn.txt"}
    assert '`* "wheel" |rad|` is about whole forms' in Path("out/not-drawn.txt").read_text("utf-8")


def test_constraints_can_be_picked_and_induced_ones_drawn(desk):
    rest = "structural\n  Two: * X X for X in V\n  * C C\ndata d\n  [pata] 90\n  [tabi] 90\ntrain more\n  induce 4\n"
    export = ["export", desk.write("a.phon", SOUNDS + rest), "--to", "automata", "--out"]
    desk(*export, "some", "--constraint", "Two")
    assert {path.name for path in Path("some").iterdir()} == {"1-Two-a.dot", "2-Two-i.dot"}
    desk(*export, "all", "--under", "more")
    assert len(list(Path("all").iterdir())) == 4
    assert "did you mean `Two`" in desk.refuses(*export, "none", "--constraint", "Twoo")
    assert "only automata" in desk.refuses("export", "a.phon", "--to", "ucla", "--out", "none", "--constraint", "Two")


@pytest.mark.parametrize(
    ("grammar", "message"),
    [
        (SOUNDS, "has no constraints to draw"),
        ('tableaux t\n  "a" "b" 1 Max=1\n', "have no automata"),
        (SOUNDS + "structural\n  * []₁ []₂ []₃ []₄ []₁ []₂ []₃ []₄\n", "at most 500 are drawn"),
    ],
)
def test_what_cannot_be_drawn_is_refused(desk, grammar, message):
    assert message in desk.refuses("export", desk.write("a.phon", grammar), "--to", "automata", "--out", "out")


def test_any_name_makes_a_plain_file_and_stays_text(desk):
    names = ["../../up", "a", "A", "CON", "ሀ" * 6000, '\\N &lt; <b>"x"</b> \\']
    lines = "".join(f'  "{name.replace(chr(34), chr(34) * 2)}": * `\\` `"`\n' for name in names)
    desk(
        "export", desk.write("a.phon", f'segments `\\` `"` a\nstructural\n{lines}'), "--to", "automata", "--out", "out"
    )
    files = sorted(Path("out").iterdir())
    assert [file.name[:9] for file in files[:4]] == ["1-up.dot", "2-a.dot", "3-A.dot", "4-CON.dot"]
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    for file, name in zip(files, names, strict=True):
        graph = json.loads(subprocess.run(["dot", "-Tjson", file], capture_output=True, check=True).stdout)
        texts = [[step["text"] for step in part["_ldraw_"] if step["op"] == "T"] for part in (graph, *graph["edges"])]
        assert "".join(line.strip() for line in texts[0]) == name + '* \\ `"`'
        assert ['`"`', "*"] in texts
