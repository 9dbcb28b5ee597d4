"""The data sets of a grammar with several levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grammarlang.errors import GrammarError, Place, each, error
from grammarlang.language.multilevel.files import DataFiles
from grammarlang.language.rows import Reader, Row, all_written
from grammarlang.language.scope import Definitions
from grammarlang.language.settings import by_key
from grammarlang.language.source import Source
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.multilevel import Datum

STEPS = ("labelled", "count_types")
ONE_LEVEL_STEPS = ("without", "except", "replace", "take")


def only_set(data: Mapping[str, Sequence[Datum]]) -> str:
    """The data set that is meant where none is named, if there is one. Tableaux without frequencies do not count."""
    observed = []
    for name in data:
        try:
            observed += [name] * any(datum.frequency for datum in data[name])
        except GrammarError:
            observed.append(name)
    return names[0] if len(names := observed or list(data)) == 1 else ""


def declare_observations(source: Source, reader: Reader, implied: dict[str, list[Datum]]) -> Definitions[list[Datum]]:
    """`implied` are the sets that tableaux and listed candidates make."""
    sets: Definitions[list[Datum]] = Definitions([])
    files = DataFiles(source, reader)
    for name, data in implied.items():
        sets.define(name, Place(""), data.copy)
    for name, block in source.named("data").items():
        if name in implied:
            source.diagnostics.error(
                block.head[0].place, f"`{name}` already names the frequencies of tableaux", "rename this"
            )
            continue
        sets.define(name, block.head[0].place, _Declaration(block, source, reader, sets, files).data)
    for name in sets:
        with source.diagnostics.recover():
            sets[name]
    return sets


@dataclass(frozen=True)
class _Declaration:
    block: Block
    source: Source
    reader: Reader
    sets: Definitions[list[Datum]]
    files: DataFiles

    def data(self) -> list[Datum]:
        name, origin = self.block.head[0], self.block.head.first("file", "matches", "join")
        rows = [line for line in self.block.lines if line.kind == "row"]
        layout = by_key([line for line in self.block.lines if line.kind not in ("row", *STEPS)], self.source)
        filters = [line for line in self.block.lines if line.kind == "labelled"]
        if not self.block.complete or self.source.file_missing:
            raise GrammarError
        for key in layout.keys() & {*ONE_LEVEL_STEPS} - self.files.parts().keys():
            raise error(layout[key].place.find(key), f"`{key}` is a step for the data of a grammar with one level")
        if origin and (rows or origin.kind == "matches"):
            raise error(
                (rows or [origin])[0].place, "data with several levels are rows, a file, or a join of other sets"
            )
        if origin and origin.kind == "file":
            data = self.reader.data(self.files.rows(origin[0], layout, filters))
        elif stray := [*layout.values(), *filters]:
            raise error(
                stray[0].place, f"this line is about the columns of a file, and `{name.text}` is not read from one"
            )
        elif origin:
            data = [datum for part in each(self._part, origin.children) for datum in part]
        else:
            counts = [row[-1].number("a frequency", 0) if row.first("NUMBER") else 1.0 for row in rows]
            data = self.reader.data([Row(all_written(row), n, row.place) for row, n in zip(rows, counts, strict=True)])
        if not data:
            raise error(name.place, f"`{name.text}` has no rows", 'indent forms under it, or add `from "words.tsv"`')
        return _merged(data, types=any(line.kind == "count_types" for line in self.block.lines))

    def _part(self, name: Node) -> list[Datum]:
        if name.text not in self.sets:
            raise self.source.unknown(name, "a data set", self.sets)
        return self.sets[name.text]


def _merged(data: list[Datum], types: bool) -> list[Datum]:
    """Repeated rows add up."""
    merged: dict[object, Datum] = {}
    for datum in data:
        key = datum.own, datum.production, datum.comprehension, datum.group
        merged[key] = (
            replace(merged[key], frequency=merged[key].frequency + datum.frequency) if key in merged else datum
        )
    if not types:
        return list(merged.values())
    totals: dict[int | None, float] = {}
    for datum in merged.values():
        totals[datum.group] = totals.get(datum.group, 0) + datum.frequency
    return [
        replace(d, frequency=1 if d.group is None else d.frequency / totals[d.group])
        for d in merged.values()
        if d.frequency
    ]
