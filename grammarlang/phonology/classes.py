"""Natural classes, each under its shortest description."""

from grammarlang.errors import Place, error
from grammarlang.phonology.inventory import Inventory, Symbols, having
from grammarlang.phonology.patterns import Slot
from grammarlang.phonology.spelling import quoted_name, segment_name

MOST_CLASSES = 5000


def natural_classes(inventory: Inventory, place: Place) -> list[Slot]:
    """Every non-empty set that a feature matrix picks out: fewest features first, then the largest.

    A class of one is written as its segment. Without features, every segment is a class of its own.
    """
    specifications = {
        sign + quoted_name(feature): having(values, value)
        for feature, values in inventory.features.items()
        for sign, value in (("+", 1), ("-", -1))
    } or {symbol: frozenset([segment]) for segment, symbol in enumerate(inventory.segments)}
    order = list(specifications).index
    found: dict[Symbols, tuple[str, ...]] = {frozenset(range(len(inventory.segments))): ()}
    queue = list(found)
    for wider in queue:  # breadth first, so the first description to reach a class is a shortest one
        for specification, segments in specifications.items():
            if (narrower := wider & segments) and narrower not in found:
                found[narrower] = (*found[wider], specification)
                queue.append(narrower)
        if len(found) > MOST_CLASSES:
            raise error(
                place,
                f"the features make more than {MOST_CLASSES:,} natural classes",
                "drop features that the language does not use, or leave predictable values unspecified",
            )
    return [
        Slot(
            segment_name(inventory.segments[min(members)])
            if len(members) == 1
            else f"[{' '.join(sorted(found[members], key=order))}]",
            members,
        )
        for members in sorted(found, key=lambda members: (len(found[members]), -len(members)))
    ]


def complement_classes(classes: list[Slot]) -> list[Slot]:
    """The complements of the natural classes, except those that are natural themselves."""
    everything = classes[0].symbols
    natural = {slot.symbols for slot in classes}
    return [
        Slot(f"[^{slot.text[1:]}" if slot.text.startswith("[") else f"^{slot.text}", rest)
        for slot in classes
        if (rest := everything - slot.symbols) and rest not in natural
    ]


def on_tier(classes: list[Slot], tier: Slot | None, inventory: Inventory) -> list[Slot]:
    """What a tier sees of the classes. Of those that it cannot tell apart, the first remains."""
    if tier is None:
        return classes
    distinct: dict[Symbols, Slot] = {}
    for slot in classes:
        if members := slot.symbols & tier.symbols:
            text = segment_name(inventory.segments[min(members)]) if len(members) == 1 else slot.text
            distinct.setdefault(members, Slot(text, members))
    return list(distinct.values())
