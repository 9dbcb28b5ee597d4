"""What `--out` writes: the page, its figures, and the tableaux."""

import base64
import csv
import re
import shutil
import subprocess
from html.parser import HTMLParser
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grammarlang.render.folder import Folder
from grammarlang.render.grids import grids
from grammarlang.render.hasse import layout
from grammarlang.render.summary import as_text
from grammarlang.render.views import ABOUT
from grammarlang.tables import Table

ODD = r"_<b>$\x{%&#^~$</b>"


def candidate(number, form, mark="", fatal=None, fatal_mark=None, moves=None, harmony=None, **violations):
    return {
        "tableau": number, "model": ODD, "theory": "hg" if harmony else "ot", "input": "/ሰበረ tʃʼəɲ/", "candidate": form,
        "optimal": "☞" in mark, "mark": mark, "harmony": harmony, "probability": harmony and 0.5,
        "violations": violations, "values": {"Max": 101.5, "model": 99.0, ODD: 2.0}, "fatal": fatal,
        "fatal_mark": fatal_mark, "moves": moves or {},
    }  # fmt: skip


def multilevel():
    """Tables as a grammar of several levels makes them."""
    cues = [(f1, f2) for f1 in range(200, 900, 100) for f2 in range(800, 2400, 200)]
    rows = {
        "weights": [{"model": "m", "constraint": ODD, "value": 1.5, "sd": 0.1}],
        "fit": [{"model": "m", "data": "d", "log_likelihood": -3.0}],
        "curves": [
            {"model": "m", "constraint": name, "step": step, "value": 100 + slope * step**0.5, "sd": 1.0}
            for name, slope in ((ODD, 1), ("ሰበረ ʃ", -1))
            for step in range(0, 100, 10)
        ],
        "tableau": [
            candidate(1, "[a]", "✓ ☞", moves={"model": "→"}, model=1),
            candidate(1, "*[b]", "☜", "Max", 1, {"Max": "←"}, Max=3, model=12),
            candidate(2, ODD, "☞", harmony=-2.5, Max=2),
        ],
        "ranking": [
            {"data": "d", "higher": higher, "lower": lower}
            for higher, lower in (("A", "B"), ("B", "C"), (ODD, "C"), ("A", "ሰበረ"), ("Alone", None), (None, "Too"))
        ],
        "identification": [
            {"model": "one", "input": f"[{f1}]", "output": output, "probability": abs(side - f1 / 900), "F1": f1}
            for f1 in range(200, 900, 100)
            for side, output in enumerate(["/a/", ODD])
        ]
        + [
            {"model": "two", "input": "", "output": output, "probability": chance, "F1": f1, "F2": f2}
            for f1, f2 in cues
            for output, chance in (("/ɑ/", f1 / 900), ("/i/", f2 / 3000), ("/u/", 0.5))
        ],
        "typology": [
            {"theory": "ot", "language": language, "input": given, "winner": winner}
            for language, given, winner in ((1, "theory", "a"), (1, "theory", "b"), (2, "theory", "c"))
        ],
        "unheard_of": [{"n": n} for n in range(1000)],
    }
    return {name: Table.of(name, own) for name, own in rows.items()}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href") and value[0] != "#"]

    def handle_data(self, data):
        self.texts.append(data.strip())


def svg_texts(path):
    return [element.text.strip() for element in ElementTree.parse(path).findall(".//{*}text")]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    Folder(folder := tmp_path_factory.mktemp("out")).save(multilevel(), {})
    return folder


def test_the_page_holds_its_figures_and_keeps_text_as_text(out):
    page = Page(out / "report.html")
    figures = {path.stem: path for path in out.glob("figures/*")}
    assert set(figures) == {"learning-m", "ranking-d", "identification-one", "identification-two"}
    embedded = {base64.b64decode(link.removeprefix("data:image/svg+xml;base64,")) for link in page.links}
    assert embedded == {path.read_bytes() for path in figures.values()}
    assert "b" not in page.tags
    assert {ODD, "a ~ b", "the first 200 of 1,000 rows", "← *!**"} <= set(page.texts)
    for name in ("learning-m", "ranking-d", "identification-one"):
        assert ODD in svg_texts(figures[name])


def test_a_tableau_marks_the_fatal_violation_and_shades_what_follows():
    ranked, weighted = grids(multilevel()["tableau"])
    assert ranked.columns == [("Max", "101.5"), ("model", "99"), (ODD, "2")]
    assert [[(cell.text, cell.shaded) for cell in line.cells] for line in ranked.lines] == [
        [("", False), ("* →", False), ("", False)],
        [("← *!**", False), ("12", True), ("", True)],
    ]
    assert [cell.text for cell in weighted.lines[0].cells] == ["2", "", "", "−2.5", "0.5"]


def test_in_tsv_each_constraint_has_a_column(out):
    with (out / "tableau.tsv").open(encoding="utf-8") as file:
        row = list(csv.DictReader(file, delimiter="\t"))[1]
    assert (row["model"], row["Max"], row["model_"], row[ODD]) == (ODD, "3", "12", "0")
    assert not {"violations", "values", "moves"} & set(row)


def test_latex_escapes_what_it_would_obey(out):
    escaped = r"\_<b>\$\textbackslash{}x\{\%\&\#\textasciicircum{}\textasciitilde{}\$</b>"
    assert rf"\ding{{43}} & {escaped} & 2 &" in (out / "tableaux.tex").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX")
def test_the_latex_compiles_however_large_a_tableau(tmp_path):
    marks = {f"*[C{n}]": n for n in range(40)}
    large = [candidate(3, f"[{n}]") | {"violations": marks, "values": marks} for n in range(70)]
    Folder(tmp_path).save({"tableau": Table.of("tableau", [*multilevel()["tableau"], *large])}, {})
    done = subprocess.run(["xelatex", "-halt-on-error", "tableaux.tex"], cwd=tmp_path, input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout
    assert b"Overfull" not in done.stdout


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda edge: edge[0] < edge[1])))
def test_every_line_of_a_hasse_diagram_goes_down_one_level(edges):
    levels, lines = layout({str(n): [str(higher) for higher, lower in edges if lower == n] for n in range(8)})
    assert all(any(a in upper and b in lower for upper, lower in pairwise(levels)) for a, b in lines)
    assert {(int(a if isinstance(a, str) else a[0]), int(b)) for a, b in lines if isinstance(b, str)} == edges


def test_a_study_gets_its_figures_and_the_same_files_every_time(desk):
    kinds = [f"{ODD}\x1b", "ሰበረ"]
    rows = (f"{form}\t{kinds[n % 2]}\t{n % 5}\n" for n, form in enumerate(["pa", "$a", "p$", "aa", "ap", "$$", "a$"]))
    desk.write("rated.tsv", "form\tkind\trating\n" + "".join(rows))
    text = """
        segments p $ a
        data "../rated" from "rated.tsv"
        train grown
          induce 3
          folds  2
        train $bigram$ like grown
          model ngram
        report frequencies
        report cooccurrence
          classes {p $}
        report cooccurrence
          classes {p $}
          pairs   segments
        report scores
          by kind
        report correlation
          with rating
          by   kind
        report lists
    """
    written = []
    for folder in ("one", "two"):
        assert desk("run", desk.write("grammar.phon", text), "--out", folder).exit_code == 0
        written.append({path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.*")})
    assert written[0] == written[1]
    assert Path("lists-%2E.%2Frated.csv") in written[0]
    texts = {re.match("[a-z]+", path.name)[0]: svg_texts(path) for path in Path("one/figures").iterdir()}
    assert set(texts) == {
        "frequencies",
        "cooccurrence",
        "pairs",
        "likelihood",
        "penalties",
        "correlation",
        "items",
        "ratings",
    }
    assert {"$bigram$", "ሰበረ", f"{ODD}\ufffd"} <= set(texts["penalties"])
    assert "b" not in Page(Path("one/report.html")).tags


def test_a_page_that_someone_wrote_is_not_overwritten(desk):
    desk.write("report.html", "<p>mine")
    assert "is not a report" in desk.refuses("run", "amharic.phon", "--out", ".")


def test_stimuli_reach_an_experiment_as_they_are_and_call_nothing(desk):
    desk.write("items.tsv", "form\tlabel\n@ p\t-ed\np @\t=SUM(1)\n")
    desk.run('segments p `@`\ndata items from "items.tsv"\nreport lists\n', "--out", "out")

    def cells(name, delimiter):
        with Path("out", name).open(encoding="utf-8") as file:
            return {(row["word"], row["label"]) for row in csv.DictReader(file, delimiter=delimiter)}

    assert cells("lists-items.csv", ",") == {("@p", "-ed"), ("p@", "'=SUM(1)")}
    assert cells("lists.tsv", "\t") == {("'@p", "'-ed"), ("p@", "'=SUM(1)")}


def test_the_summary_shows_a_telling_reward():
    rows = [{"constraint": f"ban{n}", "value": 1.0, "observed": 5, "expected": 10.0} for n in range(60)]
    rows.append({"constraint": "reward", "value": -2.0, "observed": 90, "expected": 10.0})
    assert "reward" in as_text([Table.of("weights", (row | {"model": "m", "segments": ""} for row in rows))])
    written = [{"model": "m", "constraint": row["constraint"], "value": row["value"], "segments": ""} for row in rows]
    assert "reward" in as_text([Table.of("weights", written)])


def test_every_table_in_the_manual_has_a_title():
    page = Path(__file__).parent.parent.joinpath("docs/commands.md").read_text("utf-8")
    rows = page.partition("## Result tables")[2].splitlines()
    names = {name for row in rows if row.startswith("| `") for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    assert "alternatives" in names and names <= set(ABOUT)
