"""Small random grammars, each as the text of a .phon file and as the oracle's matchers."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from hypothesis import strategies as st
from oracle import Ban, one, optional, repeated, sequence, union

from grammarlang import load

FEATURES = ("voice", "high", "back")  # the last two make the group `body`


@dataclass
class Sounds:
    segments: list
    values: dict  # feature → segment → 1, -1 or 0

    @property
    def text(self):
        def line(feature):
            sides = [" ".join(s for s in self.segments if self.values[feature][s] == v) for v in (1, -1)]
            return f"{feature} + {{{sides[0]}}} - {{{sides[1]}}}"

        voice, high, back = map(line, FEATURES)
        return f"segments {' '.join(self.segments)}\nfeatures\n  {voice}\n  body\n    {high}\n    {back}\n"


@st.composite
def sounds(draw):
    segments = ["a", "tʃ", "kʼ", "ŋ"][: draw(st.integers(2, 4))]
    values = st.sampled_from([1, -1, 1, -1, 0])
    return Sounds(segments, {feature: {s: draw(values) for s in segments} for feature in FEATURES})


@st.composite
def classes(draw, sounds):
    """The text of a set of segments, and its members."""
    everything = set(sounds.segments)
    signed = st.tuples(st.sampled_from([1, -1]), st.sampled_from(FEATURES))
    kind = draw(st.sampled_from(["segment", "matrix", "matrix", "negated", "except", "complement"]))
    segment = draw(st.sampled_from(sounds.segments))
    if kind in ("segment", "complement"):
        return (segment, {segment}) if kind == "segment" else (f"^{segment}", everything - {segment})
    wanted = draw(st.lists(signed, max_size=2, min_size=kind == "negated"))
    inside = " ".join(f"{'+' if value > 0 else '-'}{feature}" for value, feature in wanted)
    members = {s for s in everything if all(sounds.values[feature][s] == value for value, feature in wanted)}
    if kind == "negated":
        return f"[^{inside}]", everything - members
    return (f"[{inside} except {segment}]", members - {segment}) if kind == "except" else (f"[{inside}]", members)


def slots(sounds, syllabic):
    plain = classes(sounds).map(lambda drawn: one(drawn[0], drawn[1].__contains__))
    edges = [one("#", "#".__eq__), *[one(".", {".", "#"}.__contains__)] * syllabic]
    return st.one_of(plain, plain, st.sampled_from(edges))


def terms(sounds, syllabic):
    slot = slots(sounds, syllabic)
    return st.one_of(
        slot,
        slot,
        st.lists(slot, min_size=1, max_size=2).map(union),
        st.lists(slot, min_size=1, max_size=2).map(sequence).map(optional),
        classes(sounds).map(lambda c: repeated(one("", c[1].__contains__), c[0] + "_0")),
        st.just(repeated(one("", "#".__ne__), "...")),
    )


@st.composite
def linked(draw, sounds):
    """Two terms that share a variable, and whether `where 1 ≠ 2` goes with them."""
    kind = draw(st.sampled_from(["same", "different", "feature", "group"]))

    def indexed(index):
        text, members = draw(classes(sounds))
        return one(f"{text}_{index}", members.__contains__, lambda s: [(index, s, False)])

    def valued(sign):
        values = sounds.values[feature := draw(st.sampled_from(FEATURES))]
        return one(f"[{'-' * (sign < 0)}α{feature}]", values.get, lambda s: [("α", sign * values[s], False)])

    def bundled(sign):
        bundles = {s: (sounds.values["high"][s], sounds.values["back"][s]) for s in sounds.segments}
        text = f"[{'-' * (sign < 0)}alpha body]"
        return one(text, lambda s: any(bundles.get(s, ())), lambda s: [("α", bundles[s], sign < 0)])

    if kind in ("same", "different"):
        return [indexed(1), indexed(1 + (kind == "different"))], kind == "different"
    signs = draw(st.sampled_from([(1, 1), (1, -1), (-1, 1)]))
    return [(valued if kind == "feature" else bundled)(sign) for sign in signs], False


@st.composite
def bans(draw, sounds, syllabic):
    required, different = draw(st.one_of(linked(sounds), slots(sounds, syllabic).map(lambda s: ([s], False))))
    if len(required) == 2 and draw(st.booleans()):
        required[1] = draw(st.sampled_from([optional, lambda term: union([term, one("#", "#".__eq__)])]))(required[1])
    order = draw(st.permutations(required + draw(st.lists(terms(sounds, syllabic), max_size=2))))
    return Ban(sequence(order), different, draw(st.one_of(st.none(), st.none(), classes(sounds))))


@st.composite
def forms(draw, sounds, syllabic=False, shortest=1, longest=3):
    letters = draw(st.lists(st.sampled_from(sounds.segments), min_size=shortest, max_size=longest))
    edges = [["."] * (syllabic and gap > 0 and draw(st.booleans())) for gap in range(len(letters))]
    return tuple(symbol for edge, letter in zip(edges, letters, strict=True) for symbol in (*edge, letter))


def rows(counts):
    return "data words\n" + "".join(f"  [{' '.join(form) or '∅'}] {count}\n" for form, count in counts.items())


def loaded(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.phon")
        path.write_text(text, "utf-8")
        return load(path)
