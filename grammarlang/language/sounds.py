"""Segments, features and classes."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from grammarlang.errors import Place, error, listing
from grammarlang.formats.chart import Chart, read_chart
from grammarlang.formats.forms import Alphabet
from grammarlang.formats.ipa import FEATURES, PLACE, ipa_chart
from grammarlang.language.matrices import VARIABLES
from grammarlang.language.scope import Definitions, Scope
from grammarlang.language.settings import choice
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.language.terms import segment_set
from grammarlang.phonology.inventory import Inventory, Symbols, Values

Value = TypeVar("Value")

MOST_SEGMENTS = 1000


def declare_sounds(source: Source, file: Place, needed: bool = True) -> tuple[Scope, Inventory]:
    chart, places = (
        _segments(source, replace(file, line=1)) if needed or source.of_kind("segments", "chart") else ({}, {})
    )
    standard = source.of_kind("standard")
    unlisted = _add_standard(chart, standard[0].head, source) if standard else []
    pending: list[str] = []
    classes: Definitions[Symbols] = Definitions(pending)
    features: Definitions[Values] = Definitions(pending)
    groups: dict[str, tuple[str, ...]] = {}
    tiers: Definitions[Symbols] = Definitions(pending)
    scope = Scope(source, Alphabet(list(chart)), classes, features, groups, tiers)
    for name, block in source.named("tier").items():
        tiers.define(name, block.head[0].place, partial(_class, block.head, scope))

    for name, block in source.named("class").items():
        if name in chart:
            cause = f"`{name}` is already a segment, declared at {places[name]}"
            source.diagnostics.error(block.head[0].place, cause, "give the class another name")
        else:
            classes.define(name, block.head[0].place, partial(_class, block.head, scope))

    lines: dict[str, list[Node]] = {feature: [] for row in chart.values() for feature in row}
    heads: list[Node] = []
    for block in source.of_kind("features", "standard"):
        for line in block.lines:
            with source.diagnostics.recover():
                _outline(line, lines, groups, heads)
    if standard and chart and "place" not in {*lines, *groups}:
        groups["place"] = PLACE
    for head in heads:
        with source.diagnostics.recover():
            _check_head(head, lines, groups, source)
    for name, own in lines.items():
        features.define(name, own[0][0].place if own else file, partial(_feature, name, own, chart, scope))

    inventory = Inventory(
        tuple(chart), _settle(features, source), groups, _settle(classes, source), _settle(tiers, source)
    )
    for symbol in unlisted:
        if not any(values[inventory.segments.index(symbol)] for values in inventory.features.values()):
            cause = f"`{symbol}` is not in the table of IPA symbols"
            source.diagnostics.error(places[symbol], cause, "correct it, or give its features under `features`")
    if not source.diagnostics.failed:
        for twins in inventory.twins():
            names = [inventory.segments[segment] for segment in sorted(twins)]
            cause = f"the features do not tell {listing(names)} apart"
            source.diagnostics.warn(
                places[names[-1]], cause, "no matrix, and so no induced constraint, can separate them"
            )
    return scope, inventory


def _segments(source: Source, file: Place) -> tuple[Chart, dict[str, Place]]:
    chart: Chart = {}
    places: dict[str, Place] = {}
    for block in source.of_kind("segments", "chart"):
        rows: list[tuple[str, dict[str, int], Place]] = []
        if block.head.kind == "segments":
            rows = [(node.text, {}, node.place) for line in (block.head, *block.lines) for node in line.children]
        else:
            with source.diagnostics.recover():
                name = block.head[0]
                read = read_chart(source.path(name), name.place, source.diagnostics)
                spelt = _spellings(next(iter(read.values()), {}), source)
                rows = [(s, {spelt[f]: v for f, v in values.items()}, name.place) for s, values in read.items()]
            source.file_missing |= not rows
        source.file_missing |= not block.complete
        for symbol, values, place in rows:
            if symbol in chart:
                source.diagnostics.error(place, f"the segment `{symbol}` is declared twice, first at {places[symbol]}")
            elif len(chart) == MOST_SEGMENTS:
                raise error(place, f"there are more than {MOST_SEGMENTS:,} segments")
            else:
                chart[symbol], places[symbol] = values, place
    if not chart and not (source.file_missing or "segments" in source.doubtful or source.diagnostics.failed):
        source.diagnostics.error(
            file, "the grammar declares no segments", "start with a line like `segments p t k a i`"
        )
    source.file_missing |= not chart
    return chart, places


def _spellings(features: Collection[str], source: Source) -> dict[str, str]:
    """A chart's header may be in another letter case than the one in which the grammar names its features."""
    nodes, words = [node for block in source.blocks for node in (block.head, *block.lines)], set()
    for node in nodes:
        nodes += [child for child in node.children if child.children]
        if node.kind in ("value", "variable", "matrix", "arguments", "for_listed", "change_features", "feature_line"):
            words |= {word for name in node.all("NAME", "STRING") for word in (name.text, name.text.lstrip(VARIABLES))}
    standard = FEATURES.values() if source.of_kind("standard") else ()
    others = {*words, *standard} - {*features, *(block.head[0].text for block in source.of_kind("class", "tier"))}
    alike = {word.casefold(): word for word in sorted(others) if len(word) > 1}
    folded = Counter(map(str.casefold, features))
    return {f: alike.get(f.casefold(), f) if f not in words and folded[f.casefold()] == 1 else f for f in features}


def _add_standard(chart: Chart, head: Node, source: Source) -> list[str]:
    """Give the segments their standard features, where a chart has not. Gives those that have none."""
    with source.diagnostics.recover():
        choice(head[0], "a standard set of features", ["ipa"])
    standard = ipa_chart(chart)
    for symbol, own in chart.items():
        chart[symbol] = standard.get(symbol, dict.fromkeys(FEATURES.values(), 0)) | own
    return [symbol for symbol in chart if symbol not in standard]


def _class(head: Node, scope: Scope) -> Symbols:
    members = segment_set(head[1], scope).symbols
    if not members and not scope.source.diagnostics.failed:
        scope.source.diagnostics.warn(
            head[1].place, f"the {head.kind} `{head[0].text}` is empty", "no segment has all of this"
        )
    return members


def _outline(
    line: Node, lines: dict[str, list[Node]], groups: dict[str, tuple[str, ...]], heads: list[Node]
) -> list[str]:
    """File a line under its feature, or as a group; gives the features that it covers."""
    name, members = line[0], line.all("feature_line")
    heads.append(line)
    if members:
        covered = [feature for member in members for feature in _outline(member, lines, groups, heads)]
        groups[name.text] = tuple(dict.fromkeys([*groups.get(name.text, ()), *covered]))
        return covered
    if line.all("side") or name.text not in lines:
        lines.setdefault(name.text, []).append(line)
    return [name.text]


def _check_head(line: Node, lines: dict[str, list[Node]], groups: dict[str, tuple[str, ...]], source: Source) -> None:
    name = line[0]
    if line.all("feature_line") and line.all("side"):
        raise error(
            line.all("feature_line")[0].place,
            f"this line is indented under `{name.text}`, which has values and so is not a group",
            "line it up with the line above; a group's line holds only its name",
        )
    if name.text in groups and name.text in lines:
        raise error(name.place, f"`{name.text}` is both a feature and a group", "give the group another name")
    own = lines.get(name.text)
    if (
        own
        and not any(other.all("side") for other in own)
        and all(b.complete for b in source.of_kind("features", "standard"))
    ):
        raise error(name.place, f"the feature `{name.text}` has no values", f"list them: `{name.text}  + b d  - p t`")


def _feature(name: str, lines: list[Node], chart: Chart, scope: Scope) -> Values:
    """A chart's values, overridden by the lines for this feature."""
    given: dict[int, int] = {}
    for line in lines:
        listed: dict[Node, Symbols] = {}
        for side in line.all("side"):
            if len(side.children) == 1:
                raise error(side.place, f"no segments follow this `{side[0].text}`")
            for item in side.children[1:]:
                if item.kind != "other":
                    with scope.source.diagnostics.recover():
                        listed[item] = segment_set(item, scope).symbols
        for side in line.all("side"):
            value = 1 if side[0].text == "+" else -1
            for item in side.children[1:]:
                members = listed.get(item, frozenset())
                if item.kind == "other":
                    whole = segment_set(item[0], scope).symbols if item.children else scope.everything
                    members = whole.difference(*listed.values())
                if both := [scope.alphabet.segments[s] for s in sorted(members) if given.setdefault(s, value) != value]:
                    raise error(item.place, f"{listing(both)} would be both `+{name}` and `-{name}`")
    return tuple(given.get(segment, row.get(name, 0)) for segment, row in enumerate(chart.values()))


def _settle(definitions: Mapping[str, Value], source: Source) -> dict[str, Value]:
    values = {}
    for name in definitions:
        with source.diagnostics.recover():
            values[name] = definitions[name]
    return values
