"""What all `train` blocks share: `like`, `--set`, and the choice of constraints."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grammarlang.errors import Diagnostics, Place, each, error, suggest
from grammarlang.formats.filenames import unescaped
from grammarlang.language.parser import parse
from grammarlang.language.settings import Settings, by_key, referents
from grammarlang.language.source import Source
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.constraints import Constraint


@dataclass(frozen=True)
class Declared:
    """A `train` block with what it inherits. If it is not `complete`, some line could not be parsed."""

    name: str
    place: Place
    settings: Settings
    complete: bool
    own: frozenset[str]  # the keys on its own lines


def declared_trainings(source: Source, overrides: Sequence[str]) -> tuple[list[Declared], Collection[str]]:
    """The trainings whose lineage is sound, and the names of all."""
    blocks = source.named("train")
    own = {name: by_key(block.lines, source) for name, block in blocks.items()}
    for override in overrides:
        with source.diagnostics.recover():
            _override(override, own)
    declared = []
    for name, block in blocks.items():
        with source.diagnostics.recover():
            if name == "untrained":
                raise error(block.head[0].place, "`untrained` is the grammar before training", "choose another name")
            lineage = _lineage(block, blocks, source)
            settings = {key: line for parent in lineage for key, line in own[parent.head[0].text].items()}
            keys = frozenset(line.kind for line in block.lines)
            declared.append(Declared(name, block.head[0].place, settings, all(b.complete for b in lineage), keys))
    return declared, blocks.keys()


def refuse_idle_overrides(
    declared: Sequence[Declared], used: Collection[Place], taker: str, diagnostics: Diagnostics
) -> None:
    """A `--set` goes to every training, and some `taker` among them must have `used` it."""
    for line in (line for training in declared for line in training.settings.values()):
        if line.place.file == "--set" and line.place not in used:
            diagnostics.error(line.place, f"no {taker} that this reaches has the setting `{line.kind}`")


def untrained_name(file: Place, trained: Collection[str]) -> str:
    """A saved model is a grammar that trains nothing, and so keeps its name."""
    return "untrained" if trained else unescaped(Path(file.file).stem)


def chosen_constraints(line: Node, constraints: tuple[Constraint, ...], source: Source) -> tuple[Constraint, ...]:
    if len(line.children) == 1 and line[0].written in ("all", "none"):
        return constraints if line[0].written == "all" else ()
    named = each(lambda node: referents(node, constraints, source), line.children)
    names = {constraint.name for found in named for constraint in found}
    return tuple(constraint for constraint in constraints if constraint.name in names)


def _override(text: str, own: dict[str, Settings]) -> None:
    """`KEY=VALUE` acts as a line in every `train`, and `MODEL.KEY=VALUE` as a line in one."""
    target, equals, value = text.partition("=")
    model, _, key = target.rpartition(".")
    place = Place("--set", 0, text)
    if not (equals and key.strip() and value.strip()):
        raise error(place, "a setting is given as KEY=VALUE", "write, for example, `--set induce=50`")
    if not own:
        raise error(place, "the grammar has no `train` to set this in")
    if model and model not in own:
        raise error(place.find(model), f"`{model}` is not a model", suggest(model, own))
    line = parse(replace(place, text=f"{key} {value}"), "train_line")
    for name in [model] if model else own:
        own[name][line.kind] = line


def _lineage(block: Block, blocks: dict[str, Block], source: Source) -> list[Block]:
    """The blocks that a training takes settings from, itself last."""
    lineage = [block]
    while len(lineage[0].head.children) > 1:
        parent = lineage[0].head[1]
        if parent.text not in blocks:
            raise source.unknown(parent, "a model", blocks)
        if any(blocks[parent.text] is seen for seen in lineage):
            raise error(parent.place, f"`{parent.text}` is, in the end, like itself", "remove one `like`")
        lineage.insert(0, blocks[parent.text])
    return lineage
