"""Tableaux as a LaTeX document, for XeLaTeX or LuaLaTeX."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from grammarlang.render.grids import Grid
from grammarlang.render.text import printable

SIGNATURE = "% !TEX program = xelatex\n% Tableaux written by grammarlang."
COLUMNS, ROWS = 16, 26  # of a tableau on one page; a larger one is cut into parts
LONGEST_CELL = 200

SPELLINGS = {
    **{symbol: "\\" + symbol for symbol in "#$%&_{}"},
    **{symbol: "{" + symbol + "}" for symbol in "[]*"},  # after \\ these would be read as its arguments
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "☞": r"\ding{43}",
    "☜": r"\reflectbox{\ding{43}}",
    "✓": r"\ding{51}",
    "✗": r"\ding{55}",
    "←": r"$\leftarrow$",
    "→": r"$\rightarrow$",
    "≠": r"$\neq$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "≫": r"$\gg$",
    "∅": r"$\emptyset$",
    "−": "$-$",
    "\ufffd": "?",
}
ETHIOPIC = re.compile("[\u1200-\u139f\u2d80-\u2ddf\uab00-\uab2f]+")


def as_latex(grids: Sequence[Grid]) -> str:
    preamble = files("grammarlang.render").joinpath("preamble.tex").read_text("utf-8")
    body = "\n".join(line for grid in grids for line in _tableau(grid))
    return f"{SIGNATURE}\n{preamble}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"


def escaped(text: str) -> str:
    text = " ".join(printable(text).split())
    text = text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"
    return ETHIOPIC.sub(r"{\\ethiopic \g<0>}", text.translate(str.maketrans(SPELLINGS)))


def _tableau(grid: Grid) -> Iterator[str]:
    def row(*cells: str) -> str:
        return "  " + " & ".join(cells) + r" \\"

    for top in range(0, len(grid.lines), ROWS):
        for left in range(0, max(len(grid.columns), 1), COLUMNS):
            columns = grid.columns[left : left + COLUMNS]
            yield rf"\tableau{{{escaped(grid.title)}{', continued' * bool(top or left)}}}{{%"
            yield rf"\begin{{tabular}}{{|rl|{'|c' * len(columns)}|}} \hline"
            names = (rf"\rotatebox{{90}}{{{escaped(name)}~}}" if grid.upright else escaped(name) for name, _ in columns)
            yield row(rf"\multicolumn{{2}}{{|l||}}{{{escaped(grid.input)}}}", *names)
            if any(value for _, value in columns):
                yield row("", "", *(rf"\footnotesize {escaped(value)}" for _, value in columns))
            yield r"  \hline\hline"
            for line in grid.lines[top : top + ROWS]:
                cells = (r"\lost " * cell.shaded + escaped(cell.text) for cell in line.cells[left : left + COLUMNS])
                yield row(escaped(line.mark), escaped(line.candidate), *cells) + r" \hline"
            yield "\\end{tabular}}\n"
