"""Rows of forms on several levels, from tables and from Praat's files."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grammarlang.errors import Place, each, error, listing, suggest
from grammarlang.formats import praat
from grammarlang.formats.numbers import NUMERIC, not_a_number, read_number, read_numbers
from grammarlang.formats.sheet import Sheet, read_sheet
from grammarlang.formats.wordlist import FREQUENCIES, read_frequencies
from grammarlang.language.multilevel.levels import ChainReader
from grammarlang.language.rows import Reader, Row, Written
from grammarlang.language.settings import Settings, column, known
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.phonology.spelling import QUOTES, quoted_name


@dataclass(frozen=True)
class Table:
    """A sheet, the name of each of its columns, and its first row of data."""

    sheet: Sheet
    headings: list[str]
    first: int
    _labels: dict[int, dict[str, set[int]]] = field(default_factory=dict)
    _frequencies: dict[int, list[float]] = field(default_factory=dict)
    _numbers: dict[int, Mapping[str, float | None]] = field(default_factory=dict)

    def labels(self, position: int) -> dict[str, set[int]]:
        """The rows that have each value in a column."""
        if position not in self._labels:
            for row, cell in enumerate(self.sheet.column(position, self.first), self.first):
                self._labels.setdefault(position, {}).setdefault(cell, set()).add(row)
        return self._labels.get(position, {})

    def frequencies(self, position: int) -> list[float]:
        if position not in self._frequencies:
            self._frequencies[position] = read_frequencies(self.sheet, position, self.first, headed=True)
        return self._frequencies[position]

    def numbers(self, position: int) -> Mapping[str, float | None]:
        if position not in self._numbers:
            self._numbers[position] = read_numbers(self.labels(position), counts=True)
        return self._numbers[position]

    def position(self, name: Node) -> int:
        found = [n for n, heading in enumerate(self.headings) if heading.casefold() == name.text.casefold()]
        if len(found) != 1:
            cause = f"`{self.sheet.file}` has {'two columns' if found else 'no column'} `{name.text}`"
            raise error(name.place, cause, "" if found else suggest(name.text, self.headings))
        return found[0]

    def kept(self, filters: list[Node]) -> list[int]:
        """The rows that pass these `where` lines."""
        kept = set(range(self.first, len(self.sheet.rows))) if not filters or filters[0][1].kind != "EQUAL" else None
        for line in filters:
            labels = self.labels(self.position(line[0]))
            if (rows := labels.get(line[2].text)) is None:
                cause = f"no row has `{line[2].text}` as its `{line[0].text}`"
                raise error(line[2].place, cause, suggest(line[2].text, labels))
            kept = rows if kept is None else kept & rows if line[1].kind == "EQUAL" else kept - rows
        return sorted(kept or ())


@dataclass(frozen=True)
class DataFiles:
    source: Source
    reader: Reader
    tables: dict[tuple[object, ...], Table] = field(default_factory=dict)  # many sets may pick their rows from one

    def rows(self, name: Node, layout: Settings, filters: list[Node]) -> list[Row]:
        path = self.source.path(name)
        key = (path, *sorted(line.written for line in layout.values()))
        if key not in self.tables and (values := praat.praat_values(path, name.place)):
            for line in [*(line for key, line in layout.items() if key != "frequency"), *filters][:1]:
                raise error(line.place, "a Praat file has no such columns")
            chosen = column(layout["frequency"].value) if "frequency" in layout else None
            return [
                Row([self._cell(text, row.place, None) for text in row.forms], row.frequency, row.place)
                if len(row.forms) == 2 and self.reader.layered
                else Row(self._ends(row.forms, row.place), row.frequency, row.place)
                for row in praat.read_distribution(values, chosen)
                if row.frequency
            ]
        parts = self.parts()
        layout = known(layout, [*parts, "frequency", "columns"], "data from a file", self.source)
        if key not in self.tables:
            self.tables[key] = self._table(read_sheet(path, name.place), layout, parts)
        table = self.tables[key]
        kept, at = table.kept(filters), self._positions(table, name, layout, filters)
        counts = table.frequencies(at["frequency"]) if "frequency" in at else None
        return each(lambda n: self._row(table, n, at, parts, counts[n - table.first] if counts else 1.0), kept)

    def parts(self) -> dict[str, int]:
        """The columns that forms can come in, with their levels: one for a level, or one for each of its cues."""
        levels = self.reader.levels if isinstance(self.reader, ChainReader) else ()
        cues = {cue.name: n for n, level in enumerate(levels) for cue in level.cues}
        return {name: n for n, name in enumerate(self.reader.columns)} | cues

    def _positions(self, table: Table, name: Node, layout: Settings, filters: list[Node]) -> dict[str, int]:
        """Where the forms and the frequency stand."""
        parts, (top, *_, bottom) = self.parts(), self.reader.columns
        at = {key: table.position(line.value) for key, line in layout.items() if key != "columns"}
        usual = [*((key, key) for key in (*parts, "frequency")), (top, "input"), (bottom, "output")]
        for key, heading in [*usual, *(("frequency", other) for other in FREQUENCIES)]:
            if key not in at and heading.casefold() in map(str.casefold, table.headings):
                position = table.position(Node("NAME", heading, name.place))
                at |= {key: position} if heading == key or position not in at.values() else {}
        read = {*at.values(), *(table.position(line[0]) for line in filters)}
        for n in sorted({*range(len(table.headings))} - read) if "frequency" not in at else ():
            if any(map(NUMERIC.fullmatch, table.labels(n))):
                cause = f"the numbers under `{table.headings[n]}` are not read, so each row counts once"
                self.source.diagnostics.warn(
                    name.place,
                    cause,
                    f"if they are frequencies, add `frequency {quoted_name(table.headings[n] or ' ')}`",
                )
        if not at.keys() & parts:
            raise error(name.place, "no column of this file holds forms", f"name one after a level: {listing(parts)}")
        return at

    def _table(self, sheet: Sheet, layout: Settings, parts: dict[str, int]) -> Table:
        if "columns" in layout:
            return Table(sheet, [name.text for name in layout["columns"].children], 0)
        wanted = {line.value.text.casefold() for line in layout.values()}
        own = {name.casefold() for name in parts}
        for row, cells in enumerate(sheet.rows):
            headings = {cell.casefold() for cell in cells}
            named = (own | {"input", "output"}) & headings and len(sheet.rows) > row + 1 and row < 10
            if wanted <= headings and (wanted or named):
                return Table(sheet, cells, row + 1)
        if wanted:
            return Table(sheet, max(sheet.rows[:10], key=len), 1)  # which will say what it lacks
        width, levels = max(map(len, sheet.rows)), list(self.reader.columns)
        counted = width > 2 and all(read_number(cell or "1") is not None for cell in sheet.column(width - 1, 0))
        if width - counted not in (2, len(levels)):
            repair = f"add a header, or a line like `columns {', '.join(levels)}, frequency`"
            raise error(sheet.place(0), "it is not clear which level each column is on", repair)
        return Table(sheet, (levels if width - counted > 2 else [levels[0], levels[-1]]) + ["frequency"] * counted, 0)

    def _row(self, table: Table, number: int, at: dict[str, int], parts: dict[str, int], frequency: float) -> Row:
        cells, place = table.sheet.rows[number], table.sheet.place(number)
        if len(cells) > len(table.headings):
            raise error(
                place, "this row has more cells than the table has columns", "put a cell with a separator in quotes"
            )
        texts: dict[int, str] = {}
        for key, level in parts.items():
            if key in at and at[key] < len(cells) and (cell := cells[at[key]]):
                if key not in self.reader.columns:
                    if (value := table.numbers(at[key])[cell]) is None and "±" not in cell:
                        raise not_a_number(cell, place.find(cell), f"`{cell}` is not a value of `{key}`")
                    cell = f"{key} {cell if value is None else f'{value:f}'}"
                texts[level] = f"{texts.get(level, '')} {cell}".strip()
        if not texts:
            raise error(place, "this row has no form")
        return Row([self._cell(text, place, level) for level, text in sorted(texts.items())], frequency, place)

    def _ends(self, texts: tuple[str, ...], place: Place) -> list[Written]:
        """Praat's forms go from the first level to the last, and a single one is on the last."""
        levels = (0, len(self.reader.columns) - 1)[-len(texts) :]
        return [self._cell(text, place, level) for text, level in zip(texts, levels, strict=True)]

    def _cell(self, text: str, place: Place, level: int | None) -> Written:
        """A cell may keep its level's brackets."""
        ends = text[:1] + text[-1:]
        for n, own in enumerate(self.reader.levels if isinstance(self.reader, ChainReader) and len(text) > 1 else ()):
            if level in (None, n) and (ends == "".join(own.brackets) or (own.symbolic and ends.strip(QUOTES) == "")):
                return Written(tuple(text[1:-1].split('"-"')), "", place, n)
        return Written((text,), "", place, level)
