"""A file and its imports as declarations, each with the lines indented under it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from grammarlang.errors import Diagnostics, GrammarError, Place, error, suggest
from grammarlang.formats.text import LARGEST_FILE, read_lines, shown, split_lines
from grammarlang.language.parser import parse
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.spelling import NAME

DEEPEST_IMPORT = 50

# The rule for the lines under each declaration.
BODIES = {
    "segments": "segment_line",
    "features": "feature_line",
    "data": "data_line",
    "train": "train_line",
    "report": "report_line",
    "expect": "expect_line",
    "gen": "gen_line",
    "lexicon": "lexicon_line",
    "values": "values_line",
    **dict.fromkeys(["candidates", "tableaux"], "candidate_line"),
    **dict.fromkeys(["template", "structural", "faithfulness", "lexical", "cue"], "constraint_line"),
}
MULTILEVEL_BODIES = BODIES | {"data": "chains_line", "report": "inquiry_line", "expect": "prediction_line"}


@dataclass
class Source:
    """All declarations of a grammar, and the errors found in them so far."""

    diagnostics: Diagnostics
    blocks: list[Block] = field(default_factory=list)
    files: set[Path] = field(default_factory=set)
    # What unreadable lines may have declared: such names are not reported as unknown on top of that.
    doubtful: set[str] = field(default_factory=set)
    file_missing: bool = False
    multilevel: bool = False
    _paths: dict[str, Path] = field(default_factory=dict)
    _outline: list[tuple[Node | None, list[Place]]] = field(default_factory=list)

    def read(self, path: Path, named_at: Place) -> None:
        self._add_file(path, named_at, ())
        self._read_bodies()

    def read_text(self, text: str, place: Place, folder: Path) -> None:
        """A grammar that is in no file. The files that it names are sought in `folder`."""
        if len(text) > LARGEST_FILE:
            raise error(place, f"this text is larger than {LARGEST_FILE // 10**6} MB")
        if "\0" in text or not text.strip():
            raise error(place, "this is not plain text" if text.strip() else "this text is empty")
        # An editor's text stands in for its file, to which an import may lead back.
        own = Path(place.file) if Path(place.file).parent == folder.absolute() else folder / "<text>"
        self._paths[place.file] = own
        self._add_lines(place.file, split_lines(text.removeprefix("\ufeff")), (own,))
        self._read_bodies()

    def _read_bodies(self) -> None:
        """The first lines of all declarations come first, since they say what kind of grammar this is."""
        for head, lines in self._outline:
            keyword = lines[0].text.split()[0]
            self.multilevel |= keyword == "tableaux" or (keyword == "levels" and not (head and len(head.children) == 1))
        self.blocks = [block for head, lines in self._outline if (block := self._block(head, lines))]

    def of_kind(self, *kinds: str) -> list[Block]:
        return [block for block in self.blocks if block.head.kind in kinds]

    def named(self, kind: str) -> dict[str, Block]:
        blocks: dict[str, Block] = {}
        for block in self.of_kind(kind):
            name = block.head[0]
            if (earlier := blocks.setdefault(name.text, block)) is not block:
                cause = f"`{kind} {name.text}` is declared twice, first at {earlier.head.place}"
                bare = kind == "data" and not block.lines and len(block.head.children) == 1
                self.diagnostics.error(name.place, cause, "as a setting, indent it" if bare else "rename one of them")
        return blocks

    def unknown(self, name: Node, what: str, known: Iterable[str], otherwise: str | None = None) -> GrammarError:
        if self.file_missing or name.text in self.doubtful:
            return GrammarError()
        return error(name.place, f"`{name.text}` is not {what}", suggest(name.text, known, otherwise))

    def path(self, name: Node) -> Path:
        """A file that the grammar reads, relative to the file that names it."""
        if "\0" in name.text:
            raise error(name.place, "a file's name cannot hold a null character")
        path = self._paths[name.place.file].parent / name.text.replace("\\", "/")
        self.files.add(path.absolute())
        return path

    def _add_file(self, path: Path, named_at: Place, importers: tuple[Path, ...]) -> None:
        lines = read_lines(path, named_at)
        if path.resolve() in (chain := [importer.resolve() for importer in importers]):
            circle = " → ".join(shown(file) for file in (*importers[chain.index(path.resolve()) :], path))
            self.diagnostics.error(named_at, f"the imports go round in a circle: {circle}", "remove one of them")
        elif len(importers) > DEEPEST_IMPORT:
            raise error(named_at, f"imports are nested more than {DEEPEST_IMPORT} deep")
        elif path.resolve() not in map(Path.resolve, self._paths.values()):
            self._paths[shown(path)] = path
            self.files.add(path.absolute())
            self._add_lines(shown(path), lines, (*importers, path))

    def _add_lines(self, file: str, lines: list[str], importers: tuple[Path, ...]) -> None:
        for group in self._groups(file, lines):
            head = self._parse(group[0], "declaration")
            self._outline.append((head, group))
            if head and head.kind == "import":
                with self.diagnostics.recover():
                    self._add_file(self.path(head[0]), head[0].place, importers)
                    continue
                self.file_missing = True

    def _groups(self, file: str, lines: list[str]) -> list[list[Place]]:
        groups: list[list[Place]] = []
        for number, text in enumerate(lines, 1):
            if text.strip() and not text.lstrip().startswith("%"):
                line = Place(file, number, text)
                if not text[0].isspace():
                    groups.append([line])
                elif groups:
                    groups[-1].append(line)
                else:
                    self._refuse(line, "this line is indented, but no declaration stands above it")
        return groups

    def _block(self, head: Node | None, lines: list[Place]) -> Block | None:
        keyword, rest = lines[0].text.split()[0], lines[1:]
        rule = (
            None if head and head.kind == "chart" else (MULTILEVEL_BODIES if self.multilevel else BODIES).get(keyword)
        )
        parsed = [node for line in rest if rule and (node := self._parse(line, rule))]
        if head is None:
            self.file_missing |= keyword in ("import", "segments", "levels", "scale", "tableaux")
            self.doubtful.update(word for line in rest for word in re.findall(NAME, line.text))
            return None
        for line in () if rule else rest:
            self._refuse(line, f"this line is indented, but `{head.written}` takes no lines under it")
        return Block(head, tuple(_nest(parsed) if keyword == "features" else parsed), complete=len(parsed) == len(rest))

    def _parse(self, line: Place, rule: str) -> Node | None:
        with self.diagnostics.recover():
            return parse(line, rule)
        words = re.findall(NAME, line.text)
        self.doubtful.update(
            word.rstrip(":") for word in (words if rule in ("declaration", "segment_line") else words[:1])
        )
        return None

    def _refuse(self, line: Place, cause: str) -> None:
        self.diagnostics.error(line, cause, "a declaration starts in the first column")
        self.doubtful.update(re.findall(NAME, line.text))


def _nest(lines: list[Node]) -> list[Node]:
    """Make each line that is indented further a child of the line above it."""
    nested: list[Node] = []
    for line in reversed(lines):
        deeper = []
        while nested and _indent(nested[-1]) > _indent(line):
            deeper.append(nested.pop())
        nested.append(replace(line, children=(*line.children, *deeper)))
    return nested[::-1]


def _indent(line: Node) -> int:
    return len(line.place.text[: line.place.start].expandtabs(4))
