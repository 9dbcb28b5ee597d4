"""Files as people save them give what the clean file gives."""

import io
import unicodedata
from itertools import combinations

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grammarlang import GrammarError, load
from grammarlang.formats import ipa
from grammarlang.formats.forms import Alphabet, Unreadable

SEGMENTS = 'segments p t ã kʼ ɡ NA 0 `"` a A\n'
CLEAN = "root\tcount\tgloss\np ã\t2.5\tone\nkʼ a ɡ\t1\t007\nNA\t3\t\n0\t0\tnone\nA a\t1\tNA\n"
ROWS = [("p ã", 2.5, "one"), ("kʼ a ɡ", 1, "007"), ("NA", 3, ""), ("0", 0, "none"), ("A a", 1, "NA")]

VARIANTS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "commas": CLEAN.replace("\t", ","),
    "semicolons and decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "quoted": "".join('"' + line.replace("\t", '", "') + '"\n' for line in CLEAN.splitlines()),
    "title rows": "Verb roots\n\t\t\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\t\t\n\n"),
    "padded cells": CLEAN.replace("\t", " \t ").replace("\n", "\t\t\n").replace("p ã", "p\u00a0 ã"),
    "capital headers": CLEAN.replace("root", "Root").replace("count", "COUNT"),
    "look-alikes": CLEAN.replace("kʼ", "k’").replace("ɡ", "g"),
    "brackets": CLEAN.replace("p ã", "[p ã]"),
}


def read(desk, content, lines="", segments=SEGMENTS):
    desk.write("words.txt", content if isinstance(content, bytes) else content.encode())
    program = load(desk.write("grammar.phon", f'{segments}data words from "words.txt"\n{lines}'))
    data = program.data["words"]
    return list(zip(program.grammar.inventory.spell(data.forms), data.frequencies, *data.columns.values(), strict=True))


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_reads_the_same_however_it_was_saved(desk, variant):
    assert read(desk, VARIANTS[variant], "  form root\n  frequency count\n") == ROWS


def test_without_a_header_a_number_after_the_form_is_its_frequency(desk):
    assert read(desk, "pa,3\nta,1\n") == [("p a", 3), ("t a", 1)]
    assert read(desk, "pa\t3\nta\n") == [("p a", 3), ("t a", 1)]
    assert read(desk, "pa\tgood\nta\tbad\n") == [("p a", 1, "good"), ("t a", 1, "bad")]
    assert read(desk, "3\tpa\n", "  columns rating, form\n") == [("p a", 1, "3")]


@pytest.mark.parametrize(
    "text", ["pa\t\t3\ntata\t1\n", "pa 3\ntata\n", "p a      3\nt a t a  1\n", "p a\t3\ntata\t1\nt\t0\nat\t0"]
)
def test_frequencies_may_be_lined_up_and_one_form_spaced_among_unspaced_ones(desk, text):
    assert read(desk, text, segments="segments p t a\n")[:2] == [("p a", 3), ("t a t a", 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pa,1,200\nta,3\n", "column 3 holds numbers"),
        ("pa\tta\ntata\tpat\n", "column 2 holds forms"),
        ("p\ta\nt\ta\n", "column 2 holds forms"),
        ("pa\t50%\nta\t50%\n", "`50%` is not a frequency"),
        ("pa\nta ta\npat\n", "there is a space in this form"),
        ("p a 1\nt a 2\n", "`1` is not a declared segment"),
    ],
)
def test_a_list_without_a_header_loses_nothing_in_silence(desk, text, cause):
    with pytest.raises(GrammarError, match=cause):
        read(desk, text, segments="segments p t a\n")


def test_a_tie_bar_may_be_left_out_and_our_guard_against_formulas_is_read_back(desk):
    assert read(desk, "'@ tʃ\n", segments="segments t͡ʃ @\n") == [("@ t͡ʃ", 1)]


@pytest.mark.parametrize("cells", ["2,5 1.200", "2.5 1,200", "2.5 1\u00a0200", "2,5 1.200,0", "2.5 1'200"])
def test_a_column_shows_which_of_its_marks_is_of_thousands(desk, cells):
    assert [row[1] for row in read(desk, "".join(f"pa\t{cell}\n" for cell in cells.split(" ")))] == [2.5, 1200]


@pytest.mark.parametrize("cell", ["1.200", "1,200"])
def test_a_mark_among_whole_counts_could_be_either(desk, cell):
    with pytest.raises(GrammarError, match=r"write 1200 or 1\.20"):
        read(desk, f"pa\t3\nta\t{cell}\n")


def test_a_charts_header_may_be_in_another_case_than_the_grammar(desk):
    desk.write("chart.csv", ",VOICE,Labial\np,-,+\nd,+,-\n")
    text = 'segments from "chart.csv"\nclass Voice = [+voice]\nclass Lips = [labial]\nstructural\n  Agree(voice)\n'
    assert load(desk.write("g.phon", text)).grammar.inventory.classes == {"Voice": {1}, "Lips": {0}}


def test_a_quotation_mark_can_be_a_segment(desk):
    assert read(desk, 'p " a\n""" a"\n') == [('p " a', 1), ('" a', 1)]


def test_a_stray_comma_does_not_cut_a_form_short(desk):
    desk.write("words.txt", "p a\nt, a\np a t\n")
    desk.write("grammar.phon", f'{SEGMENTS}data words from "words.txt"\n')
    assert "words.txt:2:1: error: `t,` is not a declared segment" in desk.refuses("check", "grammar.phon")


@pytest.mark.parametrize(
    "chart",
    [
        "\tvoice\tspread gl\np\t-\t0\nb\t+\t-\n",
        "segment;voice;spread gl;\r\np;−;0;\r\nb;+;–;\r\n",
        "voice,segment,note,spread gl\n-,p,a stop,0\n+,b,,-\n",
        "Features of a language\n\nvoice,spread gl\np,-,0\nb,+,-",
    ],
)
def test_a_chart_reads_the_same_however_it_was_saved(desk, chart):
    desk.write("chart.txt", chart.encode())
    inventory = load(desk.write("grammar.phon", 'segments from "chart.txt"\n')).grammar.inventory
    assert (inventory.segments, inventory.features) == (("p", "b"), {"voice": (-1, 1), "spread_gl": (0, -1)})


@given(st.sets(st.text("abc", min_size=1, max_size=3), min_size=1), st.text("abc", min_size=1, max_size=8))
def test_an_unspaced_form_is_cut_by_longest_match_or_else_in_the_only_way(segments, text):
    def cuts(rest):
        fitting = sorted((segment for segment in segments if rest.startswith(segment)), key=len, reverse=True)
        return [[segment, *cut] for segment in fitting for cut in cuts(rest.removeprefix(segment))] if rest else [[]]

    alphabet, rest = Alphabet(sorted(segments)), text
    while fitting := [segment for segment in segments if rest.startswith(segment)]:
        rest = rest.removeprefix(max(fitting, key=len))
    if rest and len(cuts(text)) != 1:
        with pytest.raises(Unreadable):
            alphabet.read(text, spaced=False)
    else:
        assert [alphabet.segments[number] for number in alphabet.read(text, spaced=False)] == cuts(text)[0]


@pytest.mark.parametrize(
    ("chart", "words", "rows"),
    [
        ("shona/Features.txt", "shona/LearningData.txt", 4399),
        ("quechua/Features.txt", "quechua/LearningData.txt", 2468),
        ("english-words/ipa_features.csv", "english-words/CMU_dict_IPA.txt", 133_852),
    ],
)
def test_other_peoples_charts_and_word_lists_read_whole(desk, shared, chart, words, rows):
    desk.write(
        "grammar.phon", f'segments from "{shared}/reference/{chart}"\ndata d from "{shared}/reference/{words}"\n'
    )
    assert desk.json("check", "grammar.phon")["data"] == [{"data": "d", "rows": rows, "frequency": rows}]


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_a_workbook_reads_as_its_text_would(desk):
    rows = [["Verb roots"], [], ["root", "count", "gloss"], *([0 if f == "0" else f, n, g] for f, n, g in ROWS)]
    grammar = desk.write("grammar.phon", f'{SEGMENTS}data words from "words.xlsx"\n  form root\n  frequency count\n')
    desk.write("words.xlsx", workbook(rows))
    assert load(grammar).data["words"].forms == load_text(desk).forms
    for content, message in ((workbook(rows, rows), "several sheets"), (b"root", "not an Excel workbook")):
        desk.write("words.xlsx", content)
        assert message in desk.refuses("check", grammar)


def load_text(desk):
    desk.write("words.txt", CLEAN.encode())
    return load(desk.write("text.phon", f'{SEGMENTS}data words from "words.txt"\n  form root\n')).data["words"]


def test_western_text_reads_in_its_windows_code_page_and_other_code_pages_are_refused(desk):
    assert read(desk, "pã\t“créée” – größer\n".encode("cp1252")) == [("p ã", 1, "“créée” – größer")]
    desk.write("words.txt", "pa\tслово\n".encode("cp1251"))
    assert "which code page" in desk.refuses("check", "grammar.phon")


def test_a_constraints_name_is_no_spelling_of_a_charts_feature(desk):
    desk.write("chart.csv", ",Voice\np,-\nb,+\nr,-\n")
    text = (
        'segments from "chart.csv"\nfeatures from ipa\nstructural\n  Voice: * [+voice] weight 1\nexpect\n  Voice = 1\n'
    )
    assert load(desk.write("g.phon", text)).grammar.inventory.features["voice"] == (-1, 1, -1)


def test_three_decimals_from_a_workbook_or_from_our_own_export_are_decimals(desk):
    book = openpyxl.Workbook()
    book.active.append(["pa", 1.125])
    book.active.append(["ap", 3])
    book.save("words.xlsx")
    program = load(desk.write("g.phon", 'segments p a\ndata d from "words.xlsx"\n'))
    assert [row[1] for row in read(desk, program.export("ucla")["data-d.txt"])] == [1.125, 3]


def test_the_standard_features_tell_all_letters_apart():
    chart = ipa.ipa_chart(symbol for symbol in ipa._table() if len(symbol) == 1)
    assert len(chart) > 90
    assert [(a, b) for a, b in combinations(chart, 2) if chart[a] == chart[b]] == []
