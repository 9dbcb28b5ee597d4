"""The language server."""

import sys
import unicodedata
from pathlib import Path

import pytest
from editor import Editor
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from grammarlang.editing.drafts import Draft, Outline
from grammarlang.editing.hover import hover

GRAMMARS = Path(__file__).parent.parent / "grammars"
SOUNDS = """\
segments p b m 𝼊 ã i
class V = {ã i}
features
  voice - p 𝼊  + other
  place
    labial + p b m
tier vowels = V
"""
PLAIN = "segments p t a\nclass V = a\n"


@pytest.fixture(scope="module")
def editor():
    editor = Editor()
    yield editor
    editor.quit()


def marked(text, span, encoding="utf-16-le", width=2):
    line = text.splitlines()[span.start.line].encode(encoding)
    return line[width * span.start.character : width * span.end.character].decode(encoding)


def test_errors_come_and_go_as_one_types(editor, desk):
    path = desk.write("a.phon", PLAIN)
    editor.type(path, PLAIN + "structural\n  * V W\n  * # # #\n")
    error, warning = editor.sees("`W` is not a declared segment or class", "nothing can violate")
    assert (error.severity, warning.severity) == (types.DiagnosticSeverity.Error, types.DiagnosticSeverity.Warning)
    assert (str(error.range), str(warning.range)) == ("3:6-3:7", "4:2-4:9")
    editor.type(path, PLAIN + "structural\n  * V V\n")
    editor.sees()
    editor.type(path, "")
    editor.sees("declares no segments")
    editor.close()
    editor.sees()
    assert path.read_text() == PLAIN


@pytest.mark.parametrize(("form", "ending", "start"), [("NFC", "\n", ""), ("NFD", "\r\n", "\ufeff"), ("NFD", "\r", "")])
def test_columns_are_the_editors_after_accents_and_rare_letters(editor, tmp_path, form, ending, start):
    text = "class X = {ã 𝼊 ã é̃ V}\nsegments ã 𝼊\nclass V = ã\nstructural\n  * 𝼊 ã ã V ñ\n"
    text = start + unicodedata.normalize(form, text).replace("\n", ending)
    editor.type(tmp_path / "a b é.phon", text)
    found = editor.sees("is not a declared", "is not a declared")
    assert [marked(text, own.range) for own in found] == [unicodedata.normalize(form, part) for part in ("é̃", "ñ")]
    told = editor.hover(4, found[1].range.start.character - 2)
    assert (marked(text, told.range), told.contents.value) == ("V", "V: 1 segment\nã")


def test_errors_in_other_files_are_shown_where_they_are_named_until_mended(editor, desk):
    desk.write("parts/sounds.phon", PLAIN + 'data words from "words.txt"\n')
    text = '% A study.\nimport "parts/sounds.phon"\ndata more from "more.txt"\n'
    words = desk.write("parts/words.txt", "pat\ntax\n")
    editor.type(Path("a.phon"), text)
    found = editor.sees("words.txt:2: ", "there is no file")
    assert [marked(text, own.range) for own in found] == ['"parts/sounds.phon"', '"more.txt"']
    (link,) = found[0].related_information
    assert (link.location.uri, link.location.range.start.line) == (words.absolute().as_uri(), 1)
    desk.write("more.txt", "pa\n")
    desk.write(words, "pat\n")
    editor.sees()
    desk.write("parts/sounds.phon", PLAIN + "clas C = p\n")
    editor.sees("sounds.phon:3: ")


def test_an_import_that_leads_back_does_not_read_the_saved_text_too(editor, desk):
    text = PLAIN + 'import "b.phon"\n'
    desk.write("b.phon", 'import "a.phon"\n')
    editor.type(desk.write("a.phon", text), text)
    (found,) = editor.sees("round in a circle")
    assert marked(text, found.range) == '"b.phon"'


def test_a_grammar_with_levels_need_not_be_in_a_file(editor):
    text = (GRAMMARS / "wheel.phon").read_text("utf-8")
    editor.type("untitled:Untitled-1", text.replace("Ident(voice)\n", "Ident(voice)\n  Max([])\n"))
    editor.sees("nothing can violate `Max([])`")


def test_only_the_last_of_many_keystrokes_counts(editor, tmp_path):
    text = SOUNDS + "data d\n  [pãx]\n"
    for end in range(len(text) + 1):
        editor.type(tmp_path / "a.phon", text[:end])
        editor.hover(text[:end].count("\n"), 7)
    editor.sees("do not tell", "do not tell", "`x`")
    assert editor.hover(99, 0) is None


def test_a_slow_check_holds_up_neither_errors_nor_hovers_nor_leaving(desk):
    hovering = types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown])
    editor = Editor(
        text_document=types.TextDocumentClientCapabilities(hover=hovering),
        general=types.GeneralClientCapabilities(position_encodings=[types.PositionEncodingKind.Utf8]),
    )
    slow = "".join(f"  * []₁ []₂ []₃ []₄ … []₁ []₂ []₃ []₄ {'a ' * n}\n" for n in range(150))
    text = f"segments p t a é ```````` `*`\nclass V = [except p]\nstructural\n  * é W\n{slow}"
    editor.type(Path("a.phon"), text)
    (found,) = editor.sees("`W`")
    assert marked(text, found.range, "utf-8", 1) == "W"
    assert editor.hover(1, 6).contents.value == "````text\nV: 5 segments\nt a é ``` *\n````"
    editor.type(Path("a.phon"), PLAIN + "data d\n  [pax]\n")
    editor.sees("`x`")
    editor.type(Path("a.phon"), text)
    editor.sees("`W`")
    editor.quit()


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("class C = ^‸V", ["V: 2 segments", "ã i"]),
        ("class C = ‸^V", ["^V: 4 segments", "p b m 𝼊"]),
        ("class ‸C = ^V\nclass broken = [", ["C: 4 segments", "p b m 𝼊"]),
        ("class C = [+vo‸ice labial]", ["[+voice +labial]: 2 segments", "b m"]),
        ("class C = [-voice except ‸p]", ["p: [-voice +labial]"]),
        ("structural\n  Agree(‸place)", ["+labial: p b m"]),
        ("features\n  body\n    ‸high + i - ã", ["+high: i", "-high: ã"]),
        ("structural\n  * V V on ‸vowels", ["vowels: 2 segments", "ã i"]),
        ("structural\n  ‸Two: * V_1 V_2 where 1 != 2 on vowels", ["Two: * {ã i}₁ {ã i}₂ where 1 ≠ 2 on {ã i}"]),
        ("structural\n  G: * ‸V # for V in vowel\nclass vowel = V", ["G(ã): * ã #", "G(i): * i #"]),
        ("structural\n  OCP(V)\nexpect\n  O‸CP = 1", ["OCP(V): * {ã i} {ã i}"]),
        ("levels /u/ [s]\nfaithfulness\n  ‸* V -> ∅ / _ # in u", ["* V -> ∅ / _ # in u: * {ã i} -> ∅ / _ # in u"]),
        ("template T(V)\n  * ‸V V", None),
        ("data ‸V\n  [p]", None),
        ("class C = ‸W", None),
        ("% ‸V", None),
    ],
)
def test_hovering_tells_the_segments(lines, told):
    before, _, after = (SOUNDS + lines).partition("‸")
    outline = Outline.of(Draft(Path("a.phon").absolute(), before + after))
    found = hover(outline, before.count("\n") + 1, len(before.rpartition("\n")[2]))
    assert (found and found[1]) == told


@settings(max_examples=60)
@given(st.data())
def test_half_typed_text_can_be_outlined_and_hovered_over(data):
    path = data.draw(st.sampled_from(sorted(GRAMMARS.glob("*.phon"))))
    lines = path.read_text("utf-8").split("\n")
    number = data.draw(st.sampled_from([n for n, line in enumerate(lines) if line[:1] not in ("", "%")]))
    start, end = sorted(data.draw(st.integers(0, len(lines[number]))) for _ in range(2))
    lines[number] = lines[number][:start] + lines[number][end:]
    outline = Outline.of(Draft(path, "\n".join(lines)))
    assert all(outline.home(found.place).file == str(path) for found in outline.diagnostics)
    for column in range(0, len(lines[number]), 3):
        found = hover(outline, number + 1, column)
        assert found is None or found[0].start <= column < found[0].end


def test_without_pygls_the_command_says_how_to_get_it(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert "pip install pygls" in desk.refuses("lsp")
