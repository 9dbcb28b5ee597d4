"""A model as a .phon file that needs no other."""

from collections.abc import Iterator

from grammarlang.phonology.constraints import Constraint, Model, Normalization
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory, Symbols, having
from grammarlang.phonology.rivals import Design, Neighbourhood, Ngram, OnsetRime, Positional, Rival
from grammarlang.phonology.spelling import is_label, quoted, quoted_name, segment_name
from grammarlang.tables import count

SIGNATURE = "% A model saved by grammarlang."
WIDEST_COLUMN = 70


def write_model(model: Model) -> str:
    lines = [SIGNATURE, "", *write_sounds(model.inventory), "theory maxent", _normalize(model.normalization)]
    if model.constraints:
        bodies = [_constraint(constraint) for constraint in model.constraints]
        width = min(max(map(len, bodies)), WIDEST_COLUMN)
        lines += ["", "structural"]
        lines += [f"  {body:{width}}  weight {weight!r}" for body, weight in zip(bodies, model.weights, strict=True)]
    return "\n".join(lines) + "\n"


def write_rival(rival: Rival, inventory: Inventory, lexicon: Data) -> str:
    """Such a model is its lexicon, whose frequencies are here already weighted."""
    lines = [SIGNATURE, "", *write_sounds(inventory), _normalize(rival.training.normalization), ""]
    lines += [f"train {quoted_name(rival.training.name)}", *(f"  {line}" for line in _design(rival.design, inventory))]
    rows = zip(inventory.spell(lexicon.forms), lexicon.frequencies, strict=True)
    lines += ["", "data lexicon", *(f"  {quoted(f) if ']' in f else f'[{f}]'} {count(n)!r}" for f, n in rows)]
    return "\n".join(lines) + "\n"


def write_sounds(inventory: Inventory) -> list[str]:
    lines = [f"segments {_segments(frozenset(range(len(inventory.segments))), inventory)}", ""]
    if inventory.features:
        lines += ["features", *_features(inventory), ""]
    for keyword, sets in (("class", inventory.classes), ("tier", inventory.tiers)):
        lines += [f"{keyword} {name} = {{{_segments(members, inventory)}}}" for name, members in sets.items()]
    return [*lines, ""] if lines[-1] else lines


def _normalize(normalization: Normalization) -> str:
    lengths = normalization.lengths
    return f"normalize pooled {lengths[0]} to {lengths[-1]}" if lengths else "normalize length"


def _design(design: Design, inventory: Inventory) -> list[str]:
    match design:
        case Ngram(order, added):
            return [
                "model ngram",
                f"order {order}",
                "smoothing " + ("interpolated" if added is None else f"add {added!r}"),
            ]
        case Positional(order):
            return ["model positional", f"order {order}"]
        case OnsetRime(vowels, stressed):
            sets = {"vowels": vowels} | ({"stressed": stressed} if stressed else {})
            return ["model onset-rime", *(f"{key} {{{_segments(own, inventory)}}}" for key, own in sets.items())]
        case Neighbourhood(indel, sensitivity):
            return ["model neighbourhood", f"indel {indel!r}", f"sensitivity {sensitivity!r}"]
    return ["model featural"]


def _segments(members: Symbols, inventory: Inventory) -> str:
    return " ".join(segment_name(inventory.segments[segment]) for segment in sorted(members))


def _features(inventory: Inventory) -> Iterator[str]:
    width = max(len(quoted_name(name)) for name in inventory.features)
    for name, values in inventory.features.items():
        sides = [(sign, having(values, value)) for sign, value in (("+", 1), ("-", -1))]
        listed = "   ".join(f"{sign} {_segments(members, inventory)}" for sign, members in sides if members)
        yield f"  {quoted_name(name):{width}}  {listed or '+ {}'}"
    for name, features in inventory.groups.items():
        yield f"  {quoted_name(name)}"
        yield from (f"    {quoted_name(feature)}" for feature in features)


def _constraint(constraint: Constraint) -> str:
    return labelled(constraint.name, f"* {constraint.pattern}")


def labelled(name: str, body: str) -> str:
    return body if name == body else f"{name if is_label(name) else quoted(name)}: {body}"
