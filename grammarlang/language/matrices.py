"""Feature matrices: values, variables, and the classes that they are intersected with."""

from collections.abc import Callable
from dataclasses import replace

from grammarlang.errors import each, error
from grammarlang.language.scope import Scope
from grammarlang.language.syntax import Node
from grammarlang.phonology.inventory import Values, having
from grammarlang.phonology.patterns import Binding, Slot
from grammarlang.phonology.spelling import quoted_name

GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ"}
VARIABLES = "αβγδεζηθικλ"


def matrix(node: Node, scope: Scope, segments: Callable[[Node, Scope], Slot]) -> Slot:
    """`segments` resolves a term that stands for a set of segments."""
    items = [child for child in node.children if child.kind not in ("NOT", "exceptions")]
    parts = each(lambda item: _specification(item, scope) or segments(item, scope), items)
    listed = [part.text for part in parts if scope.alphabet.find(part.text.strip("`")) is not None]
    if len(listed) > 1:
        raise error(
            node.place,
            "a matrix is an intersection, and no segment is both " + " and ".join(f"`{s}`" for s in listed[:2]),
            f"write `{{{' '.join(listed)}}}` for any of them, or `{' '.join(listed)}` for the sequence",
        )
    symbols = scope.everything.intersection(*(part.symbols for part in parts))
    words = [part.text for part in parts]
    if exceptions := node.first("exceptions"):
        removed = [segments(child, scope) for child in exceptions.children]
        symbols = symbols.difference(*(part.symbols for part in removed))
        words += ["except", *(part.text for part in removed)]
    bindings = tuple(binding for part in parts for binding in part.bindings)
    if not node.first("NOT"):
        # A complement that came in as an argument must not read as negating the whole matrix.
        words[:1] = [f"{{{word}}}" if word.startswith("^") else word for word in words[:1]]
        return Slot(f"[{' '.join(words)}]", symbols, bindings)
    if bindings:
        raise error(node.place, "`^` cannot negate a matrix with a variable in it", "write `-α` for the other value")
    return Slot(f"[^{' '.join(words)}]", scope.everything - symbols)


def _specification(item: Node, scope: Scope) -> Slot | None:
    """The segments that a feature value or a variable admits; None if the item is a class instead."""
    if item.kind not in ("NAME", "STRING", "value", "variable"):
        return None
    name = item[-1] if item.children else item
    sign = sign_node.text if (sign_node := item.first("SIGN")) else ""
    if greek := item.first("greek"):
        return _variable(sign, GREEK[greek.written], name, scope)
    meant = scope.follow(name)
    if not isinstance(meant, Node):
        return _not_a_feature(name, meant.text, scope) if sign else None
    if not scope.is_feature(meant.text):
        if not sign and scope.is_sound(meant.text) and meant.kind == "NAME":
            return None
        if name.text[:1] in VARIABLES and name.text[1:] and meant is name:
            feature = replace(name, text=name.text[1:], place=name.place.find(name.text[1:]))
            return _variable(sign, name.text[0], feature, scope)
        return _not_a_feature(meant, meant.text, scope)
    if not sign and meant.kind == "NAME" and scope.is_sound(meant.text):
        raise error(
            meant.place,
            f"`{meant.text}` is both a feature and a class or segment",
            f"write `+{meant.text}` for the feature, or `{{{meant.text}}}` for the other",
        )
    if meant.text in scope.groups:
        raise error(
            meant.place,
            f"`{meant.text}` is a group of features, and has no value of its own",
            f"name one of its features, or write `α{meant.text}` for agreement",
        )
    values = scope.features[meant.text]
    return Slot((sign or "+") + quoted_name(meant.text), having(values, -1 if sign == "-" else 1))


def _variable(sign: str, letter: str, name: Node, scope: Scope) -> Slot:
    """A feature's variable has the value ±1. A group's numbers the bundles, and is told apart by its name."""
    meant = scope.follow(name)
    if not isinstance(meant, Node) or not scope.is_feature(meant.text):
        return _not_a_feature(meant if isinstance(meant, Node) else name, meant.text, scope)
    values: Values
    if meant.text in scope.groups:
        bundles = list(zip(*(scope.features[feature] for feature in scope.groups[meant.text]), strict=True))
        values = tuple(bundles.index(bundle) + 1 if any(bundle) else 0 for bundle in bundles)
        binding = Binding(letter + meant.text, values, negated=sign == "-")
    else:
        values = tuple(-value if sign == "-" else value for value in scope.features[meant.text])
        binding = Binding(letter, values)
    text = sign.strip("+") + quoted_name(letter + meant.text)
    return Slot(text, scope.everything - having(values, 0), (binding,))


def _not_a_feature(name: Node, text: str, scope: Scope) -> Slot:
    if text != name.text or scope.is_sound(text):
        repair = f"to leave it out, write `[… except {text}]`" if f"-{text}" in name.place.text else ""
        raise error(name.place, f"`{text}` is a class or segment, where a feature is needed", repair)
    repair = "declare it under `features`"
    if "-" in text and scope.is_feature(text.partition("-")[0]):
        raise error(name.place, f"`{text}` is not a feature", f"write `{text.replace('-', ' -')}`, with a space")
    if text == "word_boundary":
        repair = "the word edge is `#`"
    raise scope.source.unknown(name, "a feature", [*scope.features, *scope.groups, *scope.classes], repair)
