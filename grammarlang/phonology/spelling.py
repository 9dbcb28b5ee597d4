"""What counts as a name, and how other text is quoted so that it reads back as itself."""

import re

SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
MINUS = "-−–"
QUOTES = '"“”„'
INVISIBLE = "\x01-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
LETTER = rf"[^\s\[\](){{}}*#.,;^+=≠!%`…→∅|/<>⟨⟩⟦⟧«»≫{MINUS.replace('-', '')}\-{QUOTES}{SUBSCRIPTS}{INVISIBLE}]"
NAME = rf"{LETTER}+(?:-{LETTER}+)*"

# Words that the language reads as its own somewhere among segments or features.
KEYWORDS = frozenset(
    ["all", "alpha", "beta", "delta", "except", "for", "from", "gamma", "in", "null", "on", "other",
     "plasticity", "prior", "ranking", "repeats", "weight", "where", "with", "within", "constraints", "none", "others",
     "under", "worse"]
)  # fmt: skip


def segment_name(symbol: str) -> str:
    return symbol if _is_plain(symbol) and ":" not in symbol else _enclose(symbol, "`", "`")


def quoted_name(name: str) -> str:
    return name if _is_plain(name) and ":" not in name and not name[0].isdigit() else quoted(name)


def quoted(text: str) -> str:
    return _enclose(text, '"', QUOTES)


def is_label(name: str) -> bool:
    """Whether a constraint's name can stand before its colon as it is."""
    return bool(name) and name == name.strip() and not re.search(f"[:%`{QUOTES}]", name)


def subscript(index: str) -> str:
    return index.translate(str.maketrans("0123456789", SUBSCRIPTS))


def _is_plain(name: str) -> bool:
    return name not in KEYWORDS and name[:1] != "_" and re.fullmatch(NAME, name) is not None


def _enclose(text: str, mark: str, doubled: str) -> str:
    return mark + re.sub(f"[{doubled}]", r"\g<0>\g<0>", text) + mark
