"""Lines that each give one setting its value."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from grammarlang.errors import GrammarError, error, suggest
from grammarlang.language.slips import USUAL
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.phonology.constraints import Constraint, Reference
from grammarlang.phonology.data import Column

LISTS = ("allow", "by", "classes", "constraints", "faithfulness", "fixed", "models", "stage", "tiers")

Settings = dict[str, Node]


def by_key(lines: Iterable[Node], source: Source) -> Settings:
    """A list may go on over several lines; any other setting is given once."""
    settings: Settings = {}
    for line in lines:
        earlier = settings.setdefault(line.kind, line)
        if earlier is not line and line.kind in LISTS:
            settings[line.kind] = replace(earlier, children=earlier.children + line.children)
        elif earlier is not line:
            source.diagnostics.error(line.place, f"`{line.kind}` is given twice, first at {earlier.place}", "keep one")
    return settings


def known(settings: Settings, keys: Collection[str], whose: str, source: Source) -> Settings:
    """The settings among `keys`; the others are errors."""
    for key, line in settings.items():
        if key not in keys:
            repair = USUAL.get(key.casefold()) or suggest(key, keys)
            source.diagnostics.error(line.place.find(key), f"`{key}` is not a setting of {whose}", repair)
    return {key: line for key, line in settings.items() if key in keys}


def choice(word: Node, what: str, choices: Collection[str]) -> str:
    if word.text not in choices:
        raise error(
            word.place, f"`{word.text}` is not {what}", USUAL.get(word.text.casefold()) or suggest(word.text, choices)
        )
    return word.text


def column(name: Node) -> Column:
    return Column(name.text, name.place)


def reference(node: Node) -> Reference:
    return Reference(node[0].text if node[0].kind == "STRING" and len(node.children) == 1 else node.written, node.place)


def referents(node: Node, constraints: Iterable[Constraint], source: Source, whose: str = "") -> list[Constraint]:
    try:
        return reference(node).among(constraints, whose)
    except GrammarError:
        if source.file_missing or node[0].text in source.doubtful:
            raise GrammarError from None
        raise
