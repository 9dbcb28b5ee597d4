"""The segments of whatever is under the pointer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from grammarlang.analysis.description import coverage
from grammarlang.editing.drafts import Outline
from grammarlang.errors import Diagnostics, GrammarError, Place, counted
from grammarlang.language import terms
from grammarlang.language.scope import Scope
from grammarlang.language.settings import reference
from grammarlang.language.syntax import Block, Node
from grammarlang.language.templates import Instance, expand_blocks
from grammarlang.phonology.constraints import Names
from grammarlang.phonology.inventory import Inventory, having
from grammarlang.phonology.patterns import Pattern, Slot

MOST_CONSTRAINTS = 20
SETS = ("matrix", "union", "complement")
# A name directly in one of these is a sound. Elsewhere it may be a level, a model, a column and so on.
HOLDERS = (
    *SETS, "segments", "segment_line", "class", "tier", "feature_line", "side", "other", "exceptions", "value",
    "variable", "pattern", "optional", "indexed", "side_of", "around", "arguments", "for_each", "for_listed", "on",
    "delete", "insert", "change", "change_features", "swap", "merge", "replace", "replace_repeats", "tiers", "vowels",
    "classes", "stressed",
)  # fmt: skip


class Covered(NamedTuple):
    name: str
    place: Place
    segments: str


def hover(outline: Outline, line: int, column: int) -> tuple[Place, list[str]] | None:
    """The innermost thing at this place that stands for segments, and the lines that tell of it."""
    if outline.scope is None:
        return None
    for block in outline.source.blocks:
        for root in (block.head, *block.lines):
            path = _path(root, outline.draft.file, line, column)
            for depth in reversed(range(len(path))):
                with suppress(GrammarError):
                    if told := _tell(path[: depth + 1], block, outline.scope):
                        return path[depth].place, told
    return None


def _path(node: Node, file: str, line: int, column: int) -> list[Node]:
    """From a node down to the word at this place. A group of features has other lines among its children."""
    if node.place.file != file or (node.place.line != line and node.kind != "feature_line"):
        return []
    below = next((path for child in node.children if (path := _path(child, file, line, column))), [])
    return [node, *below] if below or (node.place.line == line and node.place.start <= column < node.place.end) else []


def _tell(path: Sequence[Node], block: Block, scope: Scope) -> list[str]:
    node, inventory = path[-1], Inventory(tuple(scope.alphabet.segments))
    if node.kind in ("constraint_line", "reference"):
        covered = _constraints(scope, inventory)
        if node.kind == "reference":
            own = [covered[n] for n in Names([c.name for c in covered]).find(reference(node))]
        else:
            own = [c for c in covered if c.place == node.place]
        more = [f"and {len(own) - MOST_CONSTRAINTS:,} more"] * (len(own) > MOST_CONSTRAINTS)
        return [f"{c.name}: {c.segments}" for c in own[:MOST_CONSTRAINTS]] + more
    if _parameters(path[0], block) & {word.text.partition("_")[0] for word in _words(node)}:
        return []
    if node.kind not in SETS:
        holder = path[-2].kind if len(path) > 1 else ""
        # In a matrix, a feature tells less than the matrix does.
        if node.kind not in ("NAME", "SEGMENT") or holder not in HOLDERS:
            return []
        if any(above.kind == "matrix" for above in path) and not scope.is_sound(node.text):
            return []
        if (
            scope.is_feature(node.text)
            and (path[-2][0] is node or not scope.is_sound(node.text))
            and holder not in SETS
        ):
            return list(_feature(node.text, scope, inventory))
        if (segment := scope.alphabet.find(node.text)) is not None:
            values = [f"{'+-'[own[segment] < 0]}{name}" for name, own in _features(scope) if own[segment]]
            return [f"{node.text}: [{' '.join(values)}]"] if values else []
    tiered = node.text in scope.tiers and (path[-2].kind in ("tier", "tiers", "on") or not scope.is_sound(node.text))
    slot = terms.tier(node, scope) if tiered else terms.term(node, scope)
    if not isinstance(slot, Slot):
        return []
    return [f"{slot.text}: {counted(sum(s >= 0 for s in slot.symbols), 'segment')}", inventory.members(slot.symbols)]


def _words(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _words(child)


def _parameters(line: Node, block: Block) -> set[str]:
    """These hide the classes and segments of the same names."""
    declared = [parameter[0] for parameter in block.head[1].children] if block.head.kind == "template" else ()
    return {name.text for name in (*declared, *(loop[0] for loop in line.all("for_each", "for_listed")))}


def _features(scope: Scope) -> Iterator[tuple[str, Sequence[int]]]:
    for name in scope.features:
        with suppress(GrammarError):
            yield name, scope.features[name]


def _feature(name: str, scope: Scope, inventory: Inventory) -> Iterator[str]:
    for feature in scope.groups.get(name, (name,)):
        for sign, value in (("+", 1), ("-", -1)):
            if members := having(scope.features[feature], value):
                yield f"{sign}{feature}: {inventory.members(members)}"


def _constraints(scope: Scope, inventory: Inventory) -> list[Covered]:
    """Those that can be read, whatever is wrong with the rest of the grammar."""
    covered = []

    def spelt(nodes: Sequence[Node], inner: Scope) -> str:
        patterns = (None if node.kind == "nothing" else Pattern((terms.term(node, inner),)) for node in nodes)
        return " ".join(coverage(pattern, inventory) if pattern else "∅" for pattern in patterns)

    def note(instance: Instance) -> list[Covered]:
        body, inner = instance.body, instance.scope
        if body.kind == "ban":
            pattern = terms.pattern(body[0], inner)
            on, outer = instance.settings.get("on", (None, inner))
            if on and (on[0].text in outer.tiers or on[0].kind in SETS or outer.is_sound(on[0].text)):
                pattern = replace(pattern, tier=terms.tier(on[0], outer))
            text = coverage(pattern, inventory) + (f" where {where}" if (where := _conditions(body[0])) else "")
            text += f" on {{{inventory.members(pattern.tier.symbols)}}}" if pattern.tier else ""
            covered.append(Covered(instance.name(f"* {pattern}"), instance.place, f"* {text}"))
        elif body.kind == "correspondence":
            text = " -> ".join(spelt(side.children, inner) for side in body.all("side_of"))
            for context in body.all("context"):
                left, right = (spelt(around.children, inner) for around in context.all("around"))
                text += " ".join(filter(None, [" /", left, "_", right, "in", context[-1].text]))
            text += f" where {where}" if (where := _conditions(body)) else ""
            covered.append(Covered(instance.name(body.written), instance.place, f"* {text}"))
        return []

    expand_blocks(replace(scope, source=replace(scope.source, diagnostics=Diagnostics())), note)
    return covered


def _conditions(node: Node) -> str:
    return ", ".join(map(str, terms.conditions(node)))
