"""From the syntax of a pattern to its terms."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from grammarlang.errors import each, error
from grammarlang.formats.forms import Unreadable
from grammarlang.language.matrices import matrix
from grammarlang.language.scope import Scope
from grammarlang.language.syntax import Node
from grammarlang.phonology.patterns import (
    ANY_EDGE,
    EDGE,
    MORPHEME,
    Choice,
    Condition,
    Pattern,
    Repeat,
    Slot,
    Term,
    Terms,
    extent,
    index,
    slots,
    stretch,
)
from grammarlang.phonology.spelling import segment_name, subscript

LONGEST_PATTERN = 200  # terms
LONGEST_TERM = 10_000  # characters, once its parameters are filled in


def pattern(node: Node, scope: Scope) -> Pattern:
    result = Pattern(sequence(node, scope), conditions(node))
    if sum(1 for _ in slots(result.terms)) > LONGEST_PATTERN:
        raise error(node.place, f"this pattern has more than {LONGEST_PATTERN} terms")
    if extent(result.terms)[0] == 0:
        raise error(
            node.place,
            "everything in this pattern is optional, so it matches everywhere",
            "for one or more, write `C C₀`",
        )
    check_variables(result, node)
    return result


def sequence(node: Node, scope: Scope) -> Terms:
    return tuple(
        each(lambda child: term(child, scope), [child for child in node.children if child.kind != "condition"])
    )


def conditions(node: Node) -> tuple[Condition, ...]:
    return tuple(Condition(c[0].text, c[2].text, same=c[1].kind == "EQUAL") for c in node.all("condition"))


def term(node: Node, scope: Scope) -> Term:
    result = _term(node, scope)
    if len(result.text) > LONGEST_TERM:
        raise error(node.place, f"written out, this term is longer than {LONGEST_TERM:,} characters")
    return result


def segment_set(node: Node, scope: Scope) -> Slot:
    """A term that stands for segments alone."""
    result = term(node, scope)
    if not isinstance(result, Slot) or result.bindings or not result.symbols <= scope.everything:
        raise error(
            node.place,
            f"`{result.text}` is not a plain set of segments",
            "edges, variables, indices and optional parts cannot stand here",
        )
    return result


def tier(node: Node, scope: Scope) -> Slot:
    """A declared tier, or any set of segments."""
    meant = scope.follow(node)
    if isinstance(meant, Node) and meant.kind == "NAME":
        if meant.text in scope.tiers:
            return Slot(meant.text, scope.tiers[meant.text])
        if not scope.is_sound(meant.text):
            raise scope.source.unknown(meant, "a tier", scope.tiers, f"declare it: `tier {meant.text} = [+syllabic]`")
    return segment_set(node, scope)


def segment(number: int, scope: Scope) -> Slot:
    return Slot(segment_name(scope.alphabet.segments[number]), frozenset([number]))


def _term(node: Node, scope: Scope) -> Term:
    if typed := _typed_index(node, scope):
        return _indexed(term(typed[0], scope), typed[1], node, scope)
    match node.kind:
        case "SEGMENT":
            return segment(scope.segment(node), scope)
        case "word_edge":
            return EDGE
        case "syllable_edge":
            return ANY_EDGE
        case "morpheme_edge" if node[0].text == "-" and scope.source.multilevel:
            return MORPHEME
        case "morpheme_edge":
            raise error(node.place, f"`{node.written}` stands alone", "a feature's value goes in brackets: `[+voice]`")
        case "nothing":
            raise error(node.place, "`∅` stands only on one side of `->`", "the empty form is `# #`")
        case "stretch":
            return stretch(len(scope.everything))
        case "matrix":
            return matrix(node, scope, segment_set)
        case "complement":
            inner = segment_set(node[1], scope)
            return Slot(f"^{inner.text}", scope.everything - inner.symbols)
        case "optional":
            terms = tuple(term(child, scope) for child in node.children)
            return Choice(f"({' '.join(inner.text for inner in terms)})", (terms, ()))
        case "union":
            members = [term(child, scope) for child in node.children]
            text = f"{{{' '.join(member.text for member in members)}}}"
            plain = [member.symbols for member in members if isinstance(member, Slot) and not member.bindings]
            if len(plain) == len(members):
                return Slot(text, frozenset().union(*plain))
            return Choice(text, tuple((member,) for member in members))
        case "indexed":
            return _indexed(term(node[0], scope), node[1].text, node, scope)
    return _named(node, scope)


def _named(name: Node, scope: Scope) -> Term:
    meant = scope.follow(name)
    if not isinstance(meant, Node):
        return meant
    if meant.text in scope.classes:
        return Slot(meant.text, scope.classes[meant.text])
    if (number := scope.alphabet.find(meant.text)) is not None:
        return segment(number, scope)
    if meant.text in scope.tiers:
        return Slot(meant.text, scope.tiers[meant.text])
    if scope.is_feature(meant.text):
        raise error(meant.place, f"`{meant.text}` is a feature, not a class", f"write `[+{meant.text}]`")
    if re.search(r"\s#\s+\w+\s+\w\w", meant.place.text[: meant.place.end + 20]):
        repair = "if this is a comment, start it with `%`: `#` is the word edge"
    elif all(map(scope.is_sound, meant.text)) and any(letter in scope.classes for letter in meant.text):
        raise error(meant.place, "the terms of a pattern are written apart", f"write `{' '.join(meant.text)}`")
    else:
        try:
            pieces = scope.alphabet.read(meant.text, spaced=False)
            spaced = " ".join(scope.alphabet.segments[piece] for piece in pieces)
            repair = f"segments are written apart in a pattern: `{spaced}`"
        except Unreadable:
            repair = "add it to `segments`, or declare it with `class`"
    known = [
        *scope.classes,
        *scope.arguments,
        "weight",
        "where",
        *(s for s in scope.alphabet.segments if len(meant.text) == 1),
    ]
    raise scope.source.unknown(meant, "a declared segment or class", known, repair)


def _typed_index(node: Node, scope: Scope) -> tuple[Node, str] | None:
    """`C_1` reaches us as one name. Unless that name is declared, it is a term and an index."""
    if node.kind == "complement" and (inner := _typed_index(node[1], scope)):
        return replace(node, children=(node[0], inner[0])), inner[1]
    parts = re.fullmatch(r"(.+)(_[0-9]+)", node.text) if node.kind == "NAME" else None
    if parts and not (node.text in scope.arguments or scope.is_sound(node.text) or scope.is_feature(node.text)):
        return replace(node, text=parts[1]), parts[2]
    return None


def _indexed(inner: Term, written: str, node: Node, scope: Scope) -> Term:
    number = unicodedata.normalize("NFKC", written).lstrip("_0")
    text = f"{{{inner.text}}}" if inner.text[-1] in subscript("0123456789") else inner.text
    if not number:
        return Repeat(text + "₀", (inner,))
    if not isinstance(inner, Slot) or not inner.symbols <= scope.everything:
        raise error(node.place, f"an index names one segment, and `{inner.text}` need not be one")
    binding = index(number, len(scope.everything))
    return Slot(text + subscript(number), inner.symbols, (*inner.bindings, binding))


def check_variables(pattern: Pattern, node: Node) -> None:
    bindings = [binding for slot in slots(pattern.terms) for binding in slot.bindings]
    uses = Counter(binding.variable for binding in bindings)
    repeated = {b.variable for t in pattern.terms if isinstance(t, Repeat) for s in slots(t.terms) for b in s.bindings}
    for condition in node.all("condition"):
        for side in condition.all("NUMBER"):
            if side.text not in uses:
                raise error(
                    side.place, f"no term has the index {side.text}", f"write it as in `C{subscript(side.text)}`"
                )
            uses[side.text] += 1
        if condition[0].text == condition[2].text:
            raise error(condition.place, "this compares an index with itself")
    for variable, count in uses.items():
        if variable.isdigit():
            if count == 1:
                raise error(
                    node.place.find(subscript(variable)),
                    f"the index {variable} is used only once",
                    "repeat it for the same segment, or compare it: `where 1 ≠ 2`; for one or more, write `C C₀`",
                )
        elif any(other != variable and other[0] == variable[0] for other in uses):
            cause = f"`{variable[0]}` stands for a whole group, so it cannot stand for anything else too"
            raise error(node.place, cause, "give each group a letter of its own")
        elif count == 1 and variable not in repeated:
            raise error(node.place, f"`{variable[0]}` is used only once", "agreement takes two: `[αvoice] [-αvoice]`")
        elif all(binding.negated for binding in bindings if binding.variable == variable):
            raise error(node.place, f"`-{variable}` has no `{variable}` to differ from")
