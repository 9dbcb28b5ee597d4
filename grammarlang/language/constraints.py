"""Blocks of constraints, with their templates and loops expanded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from grammarlang.errors import Diagnostics, GrammarError, Place, counted, error
from grammarlang.language import terms
from grammarlang.language.scope import Argument, Scope
from grammarlang.language.source import Source
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.constraints import Constraint, Prior
from grammarlang.phonology.patterns import Pattern, Slot
from grammarlang.phonology.spelling import quoted_name

PRELUDE = Path(__file__).with_name("prelude.phon")
MOST_INSTANCES = 20_000
DEEPEST_TEMPLATE = 30
HEAVIEST = 1e9


def declare_constraints(scope: Scope) -> tuple[Constraint, ...]:
    source = scope.source
    expander = Expander(_prelude() | source.named("template"), scope)
    constraints: dict[str, Constraint] = {}
    for block in source.of_kind("structural"):
        defaults = Settings()
        with source.diagnostics.recover():
            defaults = defaults.overridden_by(block.head, scope)
        for line in block.lines:
            with source.diagnostics.recover():
                for constraint in expander.expand(line, defaults):
                    if earlier := constraints.get(constraint.name):
                        cause = f"there is already a constraint `{constraint.name}`, at {earlier.place}"
                        raise error(line.place, cause, "give one of them a label of its own")
                    constraints[constraint.name] = constraint
                continue
            source.doubtful.add(line[0][0].text if line[0].kind == "call" else line[0].text)
    return tuple(constraints.values())


@cache
def _prelude() -> dict[str, Block]:
    source = Source(Diagnostics())
    source.add_file(PRELUDE, Place(str(PRELUDE)))
    return source.named("template")


@dataclass(frozen=True)
class Settings:
    weight: float | None = None
    prior: Prior | None = None
    tier: Slot | None = None

    def over(self, others: "Settings") -> "Settings":
        return replace(others, **{key: value for key, value in vars(self).items() if value is not None})

    def overridden_by(self, line: Node, scope: Scope) -> "Settings":
        settings = self
        for kind in ("weight", "prior", "on"):
            if len(given := line.all(kind)) > 1:
                raise error(given[1].place, f"`{kind}` is given twice")
        if weight := line.first("weight"):
            settings = replace(settings, weight=weight[0].number("a weight", -HEAVIEST, HEAVIEST))
        if prior := line.first("prior"):
            mean, variance = prior[0].number("a mean", -HEAVIEST, HEAVIEST), prior[1].number("a variance", 1e-9)
            settings = replace(settings, prior=Prior(mean, variance))
        if on := line.first("on"):
            settings = replace(settings, tier=terms.tier(on[0], scope))
        return settings


class Expander:
    def __init__(self, templates: Mapping[str, Block], scope: Scope) -> None:
        self.templates, self.scope = templates, scope
        self.instances = 0

    def expand(self, line: Node, defaults: Settings) -> Iterator[Constraint]:
        """A setting on the line beats one in its template, which beats the block's."""
        try:
            for name, pattern, settings in self._line(line, self.scope, ()):
                settings = settings.over(defaults)
                pattern = replace(pattern, tier=settings.tier)
                yield Constraint(name or f"* {pattern}", pattern, line.place, settings.weight, settings.prior)
        except GrammarError as failure:
            # The user can mend only their own line.
            moved = (replace(d, place=line.place) if d.place.file == str(PRELUDE) else d for d in failure.diagnostics)
            raise GrammarError(*moved) from None

    def _line(self, line: Node, outer: Scope, callers: tuple[str, ...]) -> Iterator[tuple[str, Pattern, Settings]]:
        """Each constraint of a line, with the name that its labels and templates give it, if any."""
        label, body = line.first("LABEL"), line.all("ban", "call")[0]
        for scope, values in self._loops(line.all("for_each", "for_listed"), outer):
            name, own = _instance(label.text, values) if label else "", Settings().overridden_by(line, scope)
            if body.kind == "ban":
                yield name, terms.pattern(body[0], scope), own
                continue
            template, arguments = self._call(body, scope, callers)
            name = name or _instance(body[0].text, list(arguments.values()))
            inner = scope.with_arguments(arguments)
            for part in template.lines:
                self._spend(line)
                alone = len(template.lines) == 1 and not part.all("LABEL", "for_each", "for_listed", "call")
                for suffix, pattern, settings in self._line(part, inner, (*callers, body[0].text)):
                    yield name if alone else f"{name}.{suffix or f'* {pattern}'}", pattern, own.over(settings)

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
            raise scope.source.unknown(name, "a template", self.templates)
        if name.text in callers or len(callers) > DEEPEST_TEMPLATE:
            raise error(name.place, f"templates call each other without end: {' → '.join([*callers, name.text])}")
        template = self.templates[name.text]
        parameters = [parameter.text for parameter in template.head[1].children]
        if len(set(parameters)) < len(parameters):
            raise error(template.head[1].place, "two parameters have the same name")
        if not template.lines and template.complete:
            raise error(template.head.place, "this template has no constraints", "indent them under it")
        if len(given) != len(parameters):
            cause = f"`{name.text}` takes {counted(len(parameters), 'argument')}, not {len(given)}"
            raise error(call.place, cause, f"it is declared as `{name.text}({', '.join(parameters)})`")
        return template, {key: _argument(value, scope) for key, value in zip(parameters, given, strict=True)}


def _argument(node: Node, scope: Scope) -> Argument:
    return scope.follow(node) if node.kind in ("NAME", "STRING") else terms.term(node, scope)


def _instance(name: str, arguments: list[Argument]) -> str:
    texts = [quoted_name(a.text) if isinstance(a, Node) and a.kind == "STRING" else a.text for a in arguments]
    return f"{name}({', '.join(texts)})" if texts else name
