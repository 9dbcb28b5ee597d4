"""Parsed lines, before their names mean anything."""

import math
from dataclasses import dataclass

from grammarlang.errors import Place, error


@dataclass(frozen=True)
class Node:
    """A rule of phon.lark (lower case) or a word (upper case). A word's `text` is without its quotes."""

    kind: str
    text: str
    place: Place
    children: tuple["Node", ...] = ()

    def __getitem__(self, position: int) -> "Node":
        return self.children[position]

    @property
    def written(self) -> str:
        return " ".join(self.place.text[self.place.start : self.place.end].split())

    def all(self, *kinds: str) -> list["Node"]:
        return [child for child in self.children if child.kind in kinds]

    def first(self, *kinds: str) -> "Node | None":
        return next(iter(self.all(*kinds)), None)

    @property
    def value(self) -> "Node":
        """The one value of a setting."""
        if len(self.children) > 1:
            numbers = all(child.kind == "NUMBER" for child in self.children) and "," in self.written
            repair = "a number has a decimal point, and no commas" if numbers else ""
            raise error(self[1].place, f"`{self.kind}` takes one value", repair)
        return self[0]

    def number(self, what: str, least: float = -1e15, most: float = 1e15) -> float:
        if self.kind != "NUMBER" or not least <= float(self.text) <= most:
            raise error(self.place, f"{what} must be a number from {least:g} to {most:g}")
        return float(self.text)

    def whole(self, what: str, least: int, most: float = math.inf) -> int:
        if self.kind != "NUMBER" or not (least <= float(self.text) <= most and float(self.text).is_integer()):
            limits = f"from {least:,} to {most:,}" if most < math.inf else f"of at least {least:,}"
            raise error(self.place, f"{what} must be a whole number {limits}")
        return int(float(self.text))


@dataclass(frozen=True)
class Block:
    """A declaration, and the indented lines under it."""

    head: Node
    lines: tuple[Node, ...]
    complete: bool  # whether all those lines could be parsed
