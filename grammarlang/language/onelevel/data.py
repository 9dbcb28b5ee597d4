"""Declarations of data sets."""

from collections.abc import Collection, Sequence

from grammarlang.errors import GrammarError, each, error
from grammarlang.formats.wordlist import FREQUENCIES, LARGEST_FREQUENCY, Layout, read_wordlist
from grammarlang.language import terms
from grammarlang.language.scope import Scope
from grammarlang.language.settings import by_key, choice, column
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.data import (
    METRICS,
    Containing,
    CountTypes,
    Data,
    Except,
    Join,
    Labelled,
    Matches,
    Recipe,
    Replace,
    Step,
    Take,
    Within,
)
from grammarlang.phonology.inventory import Form
from grammarlang.phonology.patterns import extent

LAYOUT = ("form", "frequency", "columns")


def declare_data(scope: Scope) -> tuple[dict[str, Recipe], Collection[str]]:
    """The data sets that are free of errors, and the names of all."""
    blocks = scope.source.named("data")
    recipes = {}
    for name, block in blocks.items():
        steps = None
        with scope.source.diagnostics.recover():
            lines = [line for line in block.lines if line.kind not in ("row", *LAYOUT)]
            steps = each(lambda line: (_step(line, scope, blocks), line.place), lines)
        with scope.source.diagnostics.recover():
            source = _source(block, scope, blocks) if block.complete else None
            if source is not None and steps is not None:
                recipes[name] = Recipe(name, source, tuple(steps), block.head[0].place)
    return recipes, blocks.keys()


def data_name(name: Node, scope: Scope, known: Collection[str]) -> str:
    if name.text not in known:
        raise scope.source.unknown(name, "a data set", known)
    return name.text


def read_forms(nodes: Sequence[Node], scope: Scope) -> list[Form]:
    if scope.source.file_missing:
        raise GrammarError
    return scope.alphabet.read_all(
        [node.text for node in nodes], lambda row: nodes[row].place, scope.source.diagnostics
    )


def _source(block: Block, scope: Scope, known: Collection[str]) -> Data | Join | Matches:
    name, origin = block.head[0], block.head.first("file", "matches", "join")
    rows = [line for line in block.lines if line.kind == "row"]
    layout = by_key([line for line in block.lines if line.kind in LAYOUT], scope.source)
    if origin and rows:
        raise error(
            rows[0].place,
            f"`{name.text}` has its rows `{origin.written}`",
            "put these in a set of their own, and join the two",
        )
    naming = layout.pop("columns", None) if origin and origin.kind == "join" else None
    if layout and not (origin and origin.kind == "file"):
        line = next(iter(layout.values()))
        raise error(line.place, f"`{line.kind}` picks columns of a file, and `{name.text}` is not read from one")
    if origin is None:
        if not rows:
            raise error(name.place, f"`{name.text}` has no rows", 'indent forms under it, or add `from "words.tsv"`')
        counts: dict[Form, float] = {}
        for form, row in zip(read_forms([row[0] for row in rows], scope), rows, strict=True):
            count = row[1].number("a frequency", 0, LARGEST_FREQUENCY) if row.first("NUMBER") else 1.0
            counts[form] = counts.get(form, 0) + count
        return Data(name.text, list(counts), list(counts.values()))
    if origin.kind == "join":
        names = tuple(data_name(part, scope, known) for part in origin.children)
        if naming and len(naming.children) > 1:
            raise error(naming[1].place, "a join adds one column, which says what set a row came from", "give one name")
        return Join(names, naming[0].text if naming else None)
    if origin.kind == "matches":
        pattern = terms.pattern(origin[0], scope)
        if extent(pattern.terms)[1] == float("inf"):
            raise error(
                origin[0].place,
                "this pattern matches forms without end",
                "replace `₀` or `…` with optional terms: `(C) (C)`",
            )
        return Matches(pattern)
    if scope.source.file_missing:
        raise GrammarError
    form_column, frequency = (column(layout[key][0]) if key in layout else None for key in ("form", "frequency"))
    headings = tuple(map(column, layout["columns"].children)) if "columns" in layout else ()
    path, columns = scope.source.path(origin[0]), Layout(form_column, frequency, headings)
    data = read_wordlist(name.text, path, origin[0].place, columns, scope.alphabet, scope.source.diagnostics)
    if not frequency and set(data.frequencies) == {1} and not any(line.kind == "count_types" for line in block.lines):
        for heading in [heading for heading in data.columns if heading.casefold() in FREQUENCIES][:1]:
            cause = f"the column `{heading}` is not read as the frequency, so each row counts once"
            scope.source.diagnostics.warn(name.place, cause, f"add `frequency {heading}`, or else `count types`")
    return data


def _step(line: Node, scope: Scope, known: Collection[str]) -> Step:
    match line.kind:
        case "where" | "without":
            return Containing(terms.pattern(line[0], scope), wanted=line.kind == "where")
        case "labelled":
            return Labelled(column(line[0]), line[2].text, wanted=line[1].kind == "EQUAL")
        case "except":
            return Except(data_name(line[0], scope, known))
        case "replace":
            return Replace(terms.segment_set(line[0], scope).symbols, scope.segment(line[1]))
        case "replace_repeats":
            return Replace(None, scope.segment(line[0]))
        case "take":
            return Take(line[0].whole("the number of rows", 1), tuple(map(column, line.children[1:])))
        case "within":
            return _within(line, scope, known)
    return CountTypes()


def _within(line: Node, scope: Scope, known: Collection[str]) -> Within:
    metrics = tuple(choice(name, "a metric", METRICS) for name in line.all("NAME", "STRING"))
    low, high = line.all("NUMBER")
    least = low.number("a percentile", 0, 100)
    percents = least, high.number("the upper percentile", least, 100)
    other = next((of[0].text if of[0].text in known else column(of[0]) for of in line.all("of")), None)
    return Within(metrics, percents, other, data_name(line[-1][0], scope, known))
