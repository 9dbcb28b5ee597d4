"""What the names in a pattern stand for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from grammarlang.errors import GrammarError, Place, error
from grammarlang.formats.forms import Alphabet
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.phonology.inventory import Symbols, Values
from grammarlang.phonology.patterns import Term

Value = TypeVar("Value")

LONGEST_CHAIN = 40

# What a parameter is bound to: a term, or a bare name, which only its use shows to be a feature or a class.
Argument = Term | Node


class Definitions(Mapping[str, Value]):
    """Values worked out when first needed, so that features and classes may use each other in any order."""

    def __init__(self, pending: list[str]) -> None:
        self._recipes: dict[str, tuple[Callable[[], Value], Place]] = {}
        self._values: dict[str, Value | None] = {}
        self._pending = pending

    def define(self, name: str, place: Place, recipe: Callable[[], Value]) -> None:
        self._recipes[name] = recipe, place

    def __getitem__(self, name: str) -> Value:
        recipe, place = self._recipes[name]
        if name not in self._values:
            if len(self._pending) > LONGEST_CHAIN:
                raise error(place, f"`{name}` ends a chain of more than {LONGEST_CHAIN} definitions")
            self._values[name] = None
            self._pending.append(name)
            try:
                self._values[name] = recipe()
            finally:
                self._pending.pop()
        if (value := self._values[name]) is not None:
            return value
        if name in self._pending:
            circle = " → ".join([*self._pending[self._pending.index(name) :], name])
            raise error(place, f"`{name}` is defined in terms of itself: {circle}")
        raise GrammarError

    def __contains__(self, name: object) -> bool:
        return name in self._recipes

    def __iter__(self) -> Iterator[str]:
        return iter(self._recipes)

    def __len__(self) -> int:
        return len(self._recipes)


@dataclass(frozen=True)
class Scope:
    source: Source
    alphabet: Alphabet
    classes: Mapping[str, Symbols]
    features: Mapping[str, Values]
    groups: Mapping[str, tuple[str, ...]]
    tiers: Mapping[str, Symbols]
    scales: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the values of each cue
    arguments: Mapping[str, Argument] = field(default_factory=dict)

    @property
    def everything(self) -> Symbols:
        return frozenset(range(len(self.alphabet.segments)))

    def with_arguments(self, arguments: Mapping[str, Argument]) -> "Scope":
        return replace(self, arguments=arguments)

    def follow(self, name: Node) -> Argument:
        """What a name stands for, if it is a parameter; else the name itself."""
        return self.arguments.get(name.text, name) if name.kind == "NAME" else name

    def is_sound(self, name: str) -> bool:
        tier = name in self.tiers and not self.is_feature(name)
        return name in self.classes or tier or self.alphabet.find(name) is not None

    def is_feature(self, name: str) -> bool:
        return name in self.features or name in self.groups

    def segment(self, name: Node) -> int:
        if name.kind == "NAME" and name.text in self.classes:
            raise error(name.place, f"`{name.text}` is a class, where one segment is needed")
        if (segment := self.alphabet.find(name.text)) is None:
            raise self.source.unknown(name, "a declared segment", self.alphabet.segments, "add it to `segments`")
        return segment
