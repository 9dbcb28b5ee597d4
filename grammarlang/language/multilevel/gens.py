"""What links two levels: `gen`, the lexicon, and listed candidates."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from grammarlang.errors import each, error, listing
from grammarlang.language import terms
from grammarlang.language.multilevel.levels import ChainReader, datum, link_named
from grammarlang.language.rows import Written, marks_of, written
from grammarlang.language.scope import Scope
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.inventory import Form, Inventory
from grammarlang.phonology.levels import Chain, Level
from grammarlang.phonology.links import Gen, Listed, Morpheme, Run
from grammarlang.phonology.multilevel import Datum
from grammarlang.phonology.patterns import slots

MOST_PAIRS = 2_000_000
MOST_MOVES = 300_000  # kinds of swap and merger
LONGEST_RUN = 20
EDITS = ("delete", "insert", "change", "change_features", "swap", "merge", "syllables")
USUAL_SHAPES = (("root",), ("root", "suffix"), ("prefix", "root"), ("prefix", "root", "suffix"))


class Gens:
    """Made in two rounds: the lexicon and the listed candidates, which data depend on; then `gen`, which uses data."""

    def __init__(self, scope: Scope, inventory: Inventory, reader: ChainReader) -> None:
        self.scope, self.inventory, self.reader, self.source = scope, inventory, reader, scope.source
        self.levels, declared = reader.levels, scope.source.of_kind("levels")[0].head.place
        self.gens = [
            Gen(declared, one.strings and other.strings)
            for one, other in zip(self.levels, self.levels[1:], strict=False)
        ]
        self.observed: list[Datum] = []
        self.typed_marks: list[tuple[Node, int]] = []  # each with its link, to be checked against the constraints
        self.uses_data = False
        for block in self.source.of_kind("lexicon", "candidates"):
            with self.source.diagnostics.recover():
                (self._lexicon if block.head.kind == "lexicon" else self._candidates)(block)

    def complete(self, data: Mapping[str, Sequence[Datum]]) -> tuple[Gen, ...]:
        declared = set()
        for block in self.source.of_kind("gen"):
            with self.source.diagnostics.recover():
                link = link_named(block.head[0], block.head[1], self.levels, self.source)
                self.gens[link].place = block.head.place
                declared.add(link)
                each(lambda line, link=link: self._line(line, link, data), block.lines)  # type: ignore[misc]
        for link, gen in enumerate(self.gens):
            with self.source.diagnostics.recover():
                self._finish(gen, link, data)
        return tuple(self.gens)

    def _lexicon(self, block: Block) -> None:
        links = [n for n, gen in enumerate(self.gens) if self.levels[n].symbolic and self.levels[n + 1].strings]
        if not links:
            repair = 'declare them: `levels "meaning" |underlying| [surface]`'
            raise error(block.head.place, "a lexicon needs a level in quotes, over one of strings", repair)
        link, known = links[0], self.reader.morphemes.setdefault(links[0], set())
        for line in block.lines:
            with self.source.diagnostics.recover():
                if line[0].text in known or line[0].text == "∅":
                    raise error(
                        line[0].place,
                        f"the lexicon cannot have `{line[0].text}` again",
                        "list all its forms in one row",
                    )
                known.add(line[0].text)
                forms = tuple(dict.fromkeys(self._on(link + 1, Written.of(form)) for form in line.all("form")))
                kind = name.text if (name := line.first("NAME")) else "root"
                self.gens[link].morphemes.append(Morpheme(self.levels[link].symbol(line[0].text), kind, forms))

    def _candidates(self, block: Block) -> None:
        start = Written.of(block.head[0])
        if not block.lines:
            raise error(block.head.place, "no candidates are listed", "indent them: `[bat] 12`")
        for line in block.lines:
            with self.source.diagnostics.recover():
                if line.kind != "row" or len(line.all("form", "COUNTS")) > 1:
                    raise error(line.place, "a candidate is one form, then its frequency and its marks")
                link, below = self.reader.placing([start, *written(line)])
                if below != link + 1:
                    raise error(line[0].place, f"a candidate is on the level just under `{self.levels[link].name}`")
                upper, lower = self.reader.form(link, start), self.reader.form(below, written(line)[0])
                rows = self.gens[link].candidates.setdefault(upper, [])
                if any(row.form == lower for row in rows):
                    raise error(line[0].place, "this candidate is listed twice")
                marks = marks_of(line)
                rows.append(Listed(lower, marks))
                self.typed_marks += [(mark[0], link) for mark in line.all("mark")]
                frequency = number.number("a frequency", 0) if (number := line.first("NUMBER")) else 0
                chain = tuple({link: upper, below: lower}.get(level) for level in range(len(self.levels)))
                self.observed.append(datum(chain, frequency, line.place))

    def _on(self, level: int, form: Written) -> Form:
        if form.brackets not in ("", "".join(self.levels[level].brackets)):
            cause = f"these are not the brackets of the {self.levels[level].name} level"
            raise error(form.place, cause, f"write `{form.text.join(self.levels[level].brackets)}`")
        return self.reader.form(level, form)

    def _line(self, line: Node, link: int, data: Mapping[str, Sequence[Datum]]) -> None:
        gen, scope, (upper, lower) = self.gens[link], self.scope, self.levels[link : link + 2]
        if (line.kind in EDITS and not gen.copies) or (line.kind == "never" and not lower.strings):
            raise error(
                line.place, f"this line works on strings, which `{(upper, lower)[upper.strings].name}` does not hold"
            )
        sets = (
            []
            if line.kind not in ("change", "swap", "merge")
            else [terms.segment_set(n, scope).symbols for n in line.children]
        )
        match line.kind:
            case "delete" | "insert":
                most = bound[0].whole("`at most`", 1, LONGEST_RUN) if (bound := line.first("bound")) else None
                run = Run(terms.segment_set(line[0], scope).symbols, most, line.place)
                (gen.deletions if line.kind == "delete" else gen.insertions).append(run)
            case "change" | "change_features":
                pairs = product(*sets) if sets else self._differing(line)
                if not (changes := {(x, y) for x, y in pairs if x != y}):
                    why = "it changes a segment into itself" if sets else self._hindrance(line)
                    self.source.diagnostics.warn(line.place, "this line changes nothing", why)
                gen.changes |= changes
            case "swap":
                gen.swaps |= {(x, y) for x, y in product(*(sets or [scope.everything] * 2)) if x != y}
            case "merge":
                gen.merges |= {(x, y, fused) for x, y in product(*sets) for fused in self._fusions(x, y)}
            case "syllables":
                shape = terms.pattern(line[0], scope)
                if gen.syllable or any(min(slot.symbols, default=0) < 0 and slot.text for slot in slots(shape.terms)):
                    raise error(line.place, "a link has one shape of syllable, made of segments alone")
                gen.syllable = shape
            case "never":
                gen.nevers.append((terms.pattern(line[0], scope), line.place))
            case "empty":
                gen.empty = line.place
            case "pairs":
                if line[0].text not in data:
                    raise self.source.unknown(line[0], "a data set", data)
                self._pairs_of(data[line[0].text], link)
            case "any_pair":
                above, below = self._forms(link, data, line), self._forms(link + 1, data, line)
                if len(above) * len(below) > MOST_PAIRS:
                    raise error(
                        line.place, f"this makes {len(above) * len(below):,} pairs, and a link may have {MOST_PAIRS:,}"
                    )
                gen.pairs |= dict.fromkeys(product(above, below))

    def _differing(self, line: Node) -> Iterator[tuple[int, int]]:
        free = self._free(line)
        fixed = [values for feature, values in self.inventory.features.items() if feature not in free]
        changing = [values for feature, values in self.inventory.features.items() if feature in free]
        for x, y in product(self.scope.everything, repeat=2):
            if all(values[x] == values[y] for values in fixed) and any(values[x] != values[y] for values in changing):
                yield x, y

    def _hindrance(self, line: Node) -> str:
        """What else tells apart the nearest two segments that differ in the features of a `change`."""
        free, segments = self._free(line), self.inventory.segments
        differences = {
            (x, y): [feature for feature, values in self.inventory.features.items() if values[x] != values[y]]
            for x, y in combinations(range(len(segments)), 2)
        }
        hindered = {pair: [f for f in own if f not in free] for pair, own in differences.items() if free & {*own}}
        if not hindered:
            return "all segments are alike in this"
        (x, y), others = min(hindered.items(), key=lambda entry: len(entry[1]))
        return f"`{segments[x]}` and `{segments[y]}` differ in {listing(others)} too: name that here as well"

    def _free(self, line: Node) -> set[str]:
        def features(name: Node) -> tuple[str, ...]:
            if not self.scope.is_feature(name.text):
                known, otherwise = [*self.scope.features, *self.scope.groups], "to list changes, write `change p -> b`"
                raise self.source.unknown(name, "a feature", known, otherwise)
            return self.scope.groups.get(name.text, (name.text,))

        return {feature for named in each(features, line.children) for feature in named}

    def _fusions(self, x: int, y: int) -> set[int]:
        """The segments that take each of their feature values from one of the two."""
        features = self.inventory.features.values()
        return {x, y} | {z for z in self.scope.everything if features and all(v[z] in (v[x], v[y]) for v in features)}

    def _pairs_of(self, data: Sequence[Datum], link: int) -> None:
        self.uses_data = True
        for row in data:
            chain = _chain(row)
            below = next((n for n in range(link + 1, len(chain)) if chain[n] is not None), None)
            if (
                chain[link] is None
                or below is None
                or not (below == link + 1 or _alike(self.levels[below], self.levels[link + 1]))
            ):
                names = f"`{self.levels[link].name}`", f"`{self.levels[link + 1].name}`"
                raise error(
                    row.place, "`pairs of` finds no form here for {}, with one that could be its {}".format(*names)
                )
            self.gens[link].pairs[chain[link] or (), chain[below] or ()] = None

    def _forms(self, level: int, data: Mapping[str, Sequence[Datum]], line: Node | None) -> list[Form]:
        """A scale's values, or the forms in the data. Where a row leaves a string out, its nearest one stands in."""
        if self.levels[level].cues:
            return list(self.levels[level].grid())
        self.uses_data = True
        near = [
            n
            for n in (*range(level, len(self.levels)), *reversed(range(level)))
            if n == level or _alike(self.levels[n], self.levels[level])
        ]
        chains = (_chain(row) for rows in data.values() for row in rows)
        forms = (next((chain[n] for n in near if chain[n] is not None), None) for chain in chains)
        found = [form for form in dict.fromkeys(forms) if form is not None]
        if line and not found:
            raise error(line.place, f"the data have no forms for `{self.levels[level].name}`")
        return found

    def _finish(self, gen: Gen, link: int, data: Mapping[str, Sequence[Datum]]) -> None:
        upper, lower = self.levels[link : link + 2]
        if gen.empty and not lower.strings:
            gen.pairs |= {((), form): None for form in ((), *self._forms(link + 1, data, None))}
        if gen.morphemes:
            if gen.pairs:
                raise error(gen.place, f"the lexicon already gives `{upper.name}` its forms", "remove the pairs here")
            kinds = {morpheme.meaning: morpheme.kind for morpheme in gen.morphemes}
            words = [form for form in self._forms(link, data, None) if form and {*form} <= kinds.keys()]
            gen.word_shapes = {tuple(kinds[meaning] for meaning in word) for word in words}
            usual = {shape for shape in USUAL_SHAPES if {*shape} <= {*kinds.values()}}
            gen.word_shapes |= usual or {(kind,) for kind in kinds.values()}
        results = 1 + len(gen.changes) / max(len(self.inventory.segments), 1)
        if 3 * (len(gen.swaps) * results**2 + len(gen.merges) * results) > MOST_MOVES:
            raise error(
                gen.place, "there are too many ways to swap or merge segments and change them", "narrow the classes"
            )
        if not (
            gen.copies or gen.pairs or gen.candidates or gen.morphemes or gen.empty or self.source.diagnostics.failed
        ):
            repair = f"add `gen {upper.name} -> {lower.name}`, with `pairs of DATA` or `any pair` under it"
            raise error(gen.place, f"nothing links `{upper.name}` to `{lower.name}`", repair)


def _alike(one: Level, other: Level) -> bool:
    return one.strings and other.strings


def _chain(row: Datum) -> Chain:
    assert isinstance(row.own, tuple)
    return row.own
