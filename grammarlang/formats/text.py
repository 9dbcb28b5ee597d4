"""Files as lines of text."""

import io
import os
import re
import unicodedata
from itertools import islice
from pathlib import Path

import webencodings

from grammarlang.errors import Place, error, suggest

LARGEST_FILE = 100_000_000  # bytes

# Western European text has its accents one or two at a time, and none of them begins a character of UTF-8.
WESTERN = re.compile(rb"(?:[\x00-\x7f]++|(?:(?![\xc2-\xdf][\x80-\xbf])[\x80-\xff]){1,2}+(?![\x80-\xff]))*+")


def shown(path: Path) -> str:
    return os.path.normpath(path)


def read_bytes(path: Path, named_at: Place) -> bytes:
    """`named_at` is where the file is asked for."""
    name = shown(path)
    try:
        if not path.exists():
            beside = [other.name for other in islice(path.parent.glob("*"), 2000)]
            raise error(named_at, f"there is no file `{name}`", suggest(path.name, beside, ""))
        if not path.is_file():
            raise error(named_at, f"`{name}` is not a regular file")
        if path.stat().st_size > LARGEST_FILE:
            raise error(named_at, f"`{name}` is larger than {LARGEST_FILE // 10**6} MB")
        with path.open("rb") as file:
            return file.read(LARGEST_FILE)
    except OSError as failure:
        raise error(named_at, f"`{name}` cannot be read: {failure.strerror}") from None


def read_lines(path: Path, named_at: Place) -> list[str]:
    """The lines of a file that is not empty, in composed Unicode."""
    name, content = shown(path), read_bytes(path, named_at)
    try:
        text, _ = webencodings.decode(content, "windows-1252" if WESTERN.fullmatch(content) else "utf-8", "strict")
    except UnicodeDecodeError as failure:
        line = len((failure.object[: failure.start] + b".").splitlines())
        cause = "this is not Unicode text, and its bytes do not tell which code page it is in"
        raise error(Place(name, line), cause, "save the file as plain text in UTF-8") from None
    if "\0" in text:
        raise error(Place(name, 1), "this is not plain text", "save the file as plain text in UTF-8")
    if not text.strip():
        raise error(named_at, f"`{name}` is empty")
    return split_lines(text)


def split_lines(text: str) -> list[str]:
    return io.StringIO(unicodedata.normalize("NFC", text), newline=None).read().split("\n")
