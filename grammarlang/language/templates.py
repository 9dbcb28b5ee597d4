"""Blocks of constraints, with their templates and loops expanded."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Protocol, TypeVar

from grammarlang.errors import Diagnostics, GrammarError, Place, counted, error
from grammarlang.language import terms
from grammarlang.language.matrices import GREEK, VARIABLES
from grammarlang.language.scope import Argument, Scope
from grammarlang.language.slips import USUAL
from grammarlang.language.source import Source
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.constraints import Prior
from grammarlang.phonology.spelling import quoted_name, subscript

PRELUDE = Path(__file__).with_name("prelude.phon")
MOST_INSTANCES = 20_000
DEEPEST_TEMPLATE = 30
HEAVIEST = 1e9
SETTINGS = ("weight", "prior", "plasticity", "on", "within")


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def place(self) -> Place: ...


Made = TypeVar("Made", bound=Named)
Settings = Mapping[str, tuple[Node, Scope]]


@dataclass(frozen=True)
class Instance:
    """One body of a constraint. A setting on a line beats one in its template, which beats the block's."""

    body: Node
    scope: Scope
    settings: Settings
    label: str  # from labels and templates; if it is empty or ends in a dot, the body's own text follows
    block: str
    place: Place

    def name(self, text: str) -> str:
        return self.label + text if self.label[-1:] in ("", ".") else self.label

    def setting(self, kind: str) -> Node | None:
        return self.settings[kind][0] if kind in self.settings else None

    @property
    def weight(self) -> float | None:
        return node[0].number("a weight", -HEAVIEST, HEAVIEST) if (node := self.setting("weight")) else None

    @property
    def prior(self) -> Prior | None:
        return prior_of(node) if (node := self.setting("prior")) else None


def prior_of(node: Node) -> Prior:
    return Prior(node[0].number("a mean", -HEAVIEST, HEAVIEST), node[1].number("a variance", 1e-9))


def expand_blocks(scope: Scope, make: Callable[[Instance], Iterable[Made]]) -> tuple[Made, ...]:
    source = scope.source
    expander = Expander(_prelude() | source.named("template"))
    made: dict[str, Made] = {}
    for block in source.of_kind("constraints"):
        defaults: Settings = {}
        with source.diagnostics.recover():
            defaults = _settings(block.head, scope)
        for line in block.lines:
            with source.diagnostics.recover():
                try:
                    # Listed first, so that too many are refused before any is made.
                    for label, body, inner, settings in list(expander.expand(line, scope, ())):
                        instance = Instance(
                            body, inner, {**defaults, **settings}, label, block.head[0].written, line.place
                        )
                        for constraint in make(instance):
                            if (earlier := made.setdefault(constraint.name, constraint)) is not constraint:
                                cause = f"there is already a constraint `{constraint.name}`, at {earlier.place}"
                                raise error(line.place, cause, "give one of them a label of its own")
                    continue
                except GrammarError as failure:
                    # The user can mend only their own line.
                    own = (
                        replace(d, place=line.place) if d.place.file == str(PRELUDE) else d for d in failure.diagnostics
                    )
                    raise GrammarError(*own) from None
            source.doubtful.add(line[0][0].text if line[0].kind == "call" else line[0].text)
    return tuple(made.values())


@cache
def _prelude() -> dict[str, Block]:
    source = Source(Diagnostics())
    source.read(PRELUDE, Place(str(PRELUDE)))
    return source.named("template")


def _settings(line: Node, scope: Scope) -> Settings:
    settings: dict[str, tuple[Node, Scope]] = {}
    for node in line.all(*SETTINGS):
        if settings.setdefault(node.kind, (node, scope))[0] is not node:
            raise error(node.place, f"`{node.written.split()[0]}` is given twice")
    return settings


class Expander:
    def __init__(self, templates: Mapping[str, Block]) -> None:
        self.templates = templates
        self.instances = 0

    def expand(self, line: Node, outer: Scope, callers: tuple[str, ...]) -> Iterator[tuple[str, Node, Scope, Settings]]:
        label = line.first("LABEL")
        body, loops = line[label is not None], line.all("for_each", "for_listed")
        for scope, values in self._loops(loops, outer):
            name, own = _instance(label.text, values) if label else "", _settings(line, scope)
            if body.kind != "call":
                yield name, body, scope, own
                continue
            template, arguments = self._call(body, scope, callers)
            given = sum(len(own.children) for own in body.all("arguments"))
            name = name or _instance(body[0].text, list(arguments.values())[:given])
            for part in template.lines:
                self._spend(line)
                alone = len(template.lines) == 1 and not part.all("LABEL", "for_each", "for_listed", "call")
                for suffix, leaf, inner, settings in self.expand(
                    part, scope.with_arguments(arguments), (*callers, body[0].text)
                ):
                    yield name if alone else f"{name}.{suffix}", leaf, inner, {**settings, **own}

    def _loops(self, loops: list[Node], scope: Scope) -> Iterator[tuple[Scope, list[Argument]]]:
        if len(loops) > DEEPEST_TEMPLATE:
            raise error(loops[0].place, f"`for` is nested more than {DEEPEST_TEMPLATE} deep")
        if not loops:
            yield scope, []
            return
        variable, *items = loops[0].children
        values: list[Argument]
        if loops[0].kind == "for_listed":
            values = [_argument(item, scope) for item in items]
        elif items[0].text in scope.scales:
            values = [Node("NUMBER", text, items[0].place) for text in scope.scales[items[0].text]]
        else:
            values = [terms.segment(number, scope) for number in sorted(terms.segment_set(items[0], scope).symbols)]
            if not values:
                scope.source.diagnostics.warn(items[0].place, "this class is empty, so the line makes no constraint")
        for value in values:
            self._spend(loops[0])
            for inner, rest in self._loops(loops[1:], scope.with_arguments({**scope.arguments, variable.text: value})):
                yield inner, [value, *rest]

    def _spend(self, node: Node) -> None:
        self.instances += 1
        if self.instances == MOST_INSTANCES + 1:
            raise error(node.place, f"templates and `for` expand to more than {MOST_INSTANCES:,} lines")
        if self.instances > MOST_INSTANCES:
            raise GrammarError

    def _call(self, call: Node, scope: Scope, callers: tuple[str, ...]) -> tuple[Block, dict[str, Argument]]:
        name, given = call[0], call[1].children if len(call.children) > 1 else ()
        if name.text not in self.templates:
            if scope.is_sound(name.text) or name.text in scope.arguments:
                raise error(name.place, "a `*` is missing before the pattern", f"write `* {call.written}`")
            raise scope.source.unknown(name, "a template", self.templates, USUAL.get(name.text.casefold()))
        if name.text in callers or len(callers) > DEEPEST_TEMPLATE:
            raise error(name.place, f"templates call each other without end: {' → '.join([*callers, name.text])}")
        template = self.templates[name.text]
        parameters = [parameter[0].text for parameter in template.head[1].children]
        if len(set(parameters)) < len(parameters):
            raise error(template.head[1].place, "two parameters have the same name")
        if not template.lines and template.complete:
            raise error(template.head.place, "this template has no constraints", "indent them under it")
        defaults = [
            parameter[1] for parameter in template.head[1].children[len(given) :] if len(parameter.children) > 1
        ]
        if len(given) + len(defaults) != len(parameters):
            cause = f"`{name.text}` takes {counted(len(parameters), 'argument')}, not {len(given)}"
            raise error(call.place, cause, f"it is declared as `{name.text}({', '.join(parameters)})`")
        arguments = [_argument(value, scope) for value in given]
        own = {variable for line in template.lines for variable in _variables(line.written)}
        for node, argument in zip(given, arguments, strict=True):
            if shared := own & _variables(argument.text):
                cause = f"`{name.text}` uses `{min(shared)}` itself, so it cannot stand in an argument"
                raise error(node.place, cause, "take another index or letter")
        for value in defaults:
            arguments.append(_argument(value, scope.with_arguments(dict(zip(parameters, arguments, strict=False)))))
        return template, dict(zip(parameters, arguments, strict=True))


@lru_cache(1024)  # a loop may call one template thousands of times
def _variables(text: str) -> set[str]:
    """The indices in a text, and the Greek letters that start a word of a matrix."""
    indices = re.findall(r"(?<=[^\s_])(?:_[1-9][0-9]*|[₁-₉][₀-₉]*)", text)
    letters = re.findall(rf"(?<=[-−–+\[ ,])([{VARIABLES}](?=\w)|(?:{'|'.join(GREEK)})(?= ))[^][]*?(?=[] ,])", text)
    return {subscript(index.lstrip("_")) for index in indices} | {GREEK.get(letter, letter) for letter in letters}


def _argument(node: Node, scope: Scope) -> Argument:
    return scope.follow(node) if node.kind in ("NAME", "STRING", "NUMBER") else terms.term(node, scope)


def _instance(name: str, arguments: list[Argument]) -> str:
    texts = [quoted_name(a.text) if isinstance(a, Node) and a.kind == "STRING" else a.text for a in arguments]
    return f"{name}({', '.join(texts)})" if texts else name
