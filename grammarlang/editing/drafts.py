"""The text in an editor, and what can be known of it at once, without its data or its automata."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grammarlang.errors import Diagnostic, Diagnostics, Place
from grammarlang.formats.text import shown
from grammarlang.language.onelevel.constraints import declare_constraints
from grammarlang.language.scope import Scope
from grammarlang.language.sounds import declare_sounds
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node


@dataclass(frozen=True)
class Draft:
    path: Path
    text: str

    @cached_property
    def file(self) -> str:
        return shown(self.path)

    @cached_property
    def lines(self) -> list[str]:
        return re.split(r"\r\n?|\n", self.text)

    def offset(self, line: int, column: int) -> int:
        """Where a column of a `Place` is in this text, whose accents need not be composed."""
        return bisect_right(range(len(self.lines[line - 1]) + 1), column, key=lambda at: self.column(line, at)) - 1

    def column(self, line: int, offset: int) -> int:
        before = self.lines[line - 1][:offset]
        return len(unicodedata.normalize("NFC", before.removeprefix("\ufeff") if line == 1 else before))


@dataclass(frozen=True)
class Outline:
    draft: Draft
    source: Source
    scope: Scope | None
    diagnostics: list[Diagnostic]
    named: dict[str, Place]  # each file that is read, and where it is first asked for

    @classmethod
    def of(cls, draft: Draft) -> "Outline":
        source, scope, named = Source(Diagnostics()), None, dict[str, Place]()
        with source.diagnostics.recover():
            source.read_text(draft.text, Place(draft.file), draft.path.parent)
            if not source.of_kind("tableaux"):
                scope, _ = declare_sounds(source, Place(draft.file), needed=not source.multilevel)
            if scope and not source.multilevel:
                declare_constraints(scope)
        for name in _file_names(source):
            with source.diagnostics.recover():
                named.setdefault(shown(source.path(name)), name.place)
        return cls(draft, source, scope, list(source.diagnostics), named)

    def home(self, place: Place) -> Place:
        """The place itself, or where the draft names the file that leads to it."""
        passed: set[str] = set()
        while place.file != self.draft.file and place.file in self.named.keys() - passed:
            passed.add(place.file)
            place = self.named[place.file]
        return place if place.file == self.draft.file and place.line else Place(self.draft.file, 1)


def _file_names(source: Source) -> Iterator[Node]:
    for head in (block.head for block in source.blocks):
        yield from (node[0] for node in (head, *head.children) if node.kind in ("import", "chart", "file"))
