"""The TextMate grammar. `python -m grammarlang.editing.textmate` writes it anew in the VS Code extension."""

import json
from pathlib import Path
from typing import Any

from grammarlang.editing.tokens import INDENT, REMARK, UNINDENTED, Line, Token, declarations

FILE = Path(__file__).with_name("vscode") / "phon.tmLanguage.json"


def grammar() -> str:
    repository: dict[str, dict[str, Any]] = {}
    names: dict[Token | Line, str] = {}

    def include(part: Token | Line, rule: dict[str, Any]) -> dict[str, str]:
        name = names.setdefault(part, f"{type(part).__name__.lower()}{len(names)}")
        repository[name] = rule
        return {"include": f"#{name}"}

    def token(own: Token) -> dict[str, str]:
        return include(own, {"match": own.expression, "name": f"{own.colour.textmate}.phon"})

    def line(own: Line, before: str) -> dict[str, str]:
        opening = {"1": {"name": f"{own.opening.colour.textmate}.phon"}}
        begin, patterns = f"{before}({own.opening.expression})", list(map(token, own.tokens))
        return include(own, {"begin": begin, "beginCaptures": opening, "end": "$", "patterns": patterns})

    blocks = [
        {
            "begin": f"^(?={head.opening.expression})",
            "end": rf"(?!\G){UNINDENTED}",  # but not where it began
            "patterns": [line(head, "^"), *(line(kind, f"(?>{INDENT})") for kind in body), token(REMARK)],
        }
        for head, body in declarations()
    ]
    top = {"name": "Phon", "scopeName": "source.phon", "fileTypes": ["phon"], "patterns": [*blocks, token(REMARK)]}
    # One rule a line keeps the file short.
    rules = ",\n".join(f"{json.dumps(name)}: {json.dumps(rule)}" for name, rule in repository.items())
    return f'{json.dumps(top)[:-1]},\n"repository": {{\n{rules}\n}}}}\n'


if __name__ == "__main__":
    FILE.write_text(grammar(), "utf-8")
