"""The Pygments lexer, for Sphinx, MkDocs, minted and `pygmentize`."""

from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.token import _TokenType, string_to_tokentype


class PhonLexer(Lexer):  # type: ignore[misc]  # Pygments has no types
    name = "Phon"
    aliases = ("phon", "grammarlang")
    filenames = ("*.phon",)
    mimetypes = ("text/x-phon",)

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        # Not above: Pygments imports every plugin, whatever the language that it is asked for.
        from grammarlang.editing.scanning import scan

        start = 0
        for part, colour in scan(text):
            if part:
                yield start, string_to_tokentype(colour.pygments if colour else "Text"), part
            start += len(part)
