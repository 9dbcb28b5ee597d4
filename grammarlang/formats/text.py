"""Files as lines of text."""

import io
import os
import re
import unicodedata
from pathlib import Path

import webencodings

from grammarlang.errors import Place, error, suggest

LARGEST_FILE = 200_000_000  # bytes


def shown(path: Path) -> str:
    return os.path.normpath(path)


def read_lines(path: Path, named_at: Place) -> list[str]:
    """The lines of a file that is not empty, in composed Unicode. `named_at` is where the file is asked for."""
    name = shown(path)
    try:
        if not path.exists():
            beside = [other.name for other in path.parent.glob("*")]
            raise error(named_at, f"there is no file `{name}`", suggest(path.name, beside, ""))
        if not path.is_file():
            raise error(named_at, f"`{name}` is not a regular file")
        if path.stat().st_size > LARGEST_FILE:
            raise error(named_at, f"`{name}` is larger than {LARGEST_FILE // 10**6} MB")
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")
    except OSError as failure:
        raise error(named_at, f"`{name}` cannot be read: {failure.strerror}") from None
    except UnicodeDecodeError as failure:
        line = len((failure.object[: failure.start] + b".").splitlines())
        raise error(Place(name, line), "this is not Unicode text", "save the file as plain text in UTF-8") from None
    if "\0" in text:
        raise error(Place(name, 1), "this is not plain text", "save the file as plain text in UTF-8")
    if not text.strip():
        raise error(named_at, f"`{name}` is empty")
    return split_lines(text)


def split_lines(text: str) -> list[str]:
    return io.StringIO(unicodedata.normalize("NFC", text), newline=None).read().split("\n")


def read_number(text: str) -> float | None:
    """A decimal number, with a point or a comma. `1,234` could mean two things, and gives None."""
    text = text.replace("−", "-")
    if re.fullmatch(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?", text) and not re.fullmatch(
        r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", text
    ):
        return float(text.replace(",", "."))
    return None
