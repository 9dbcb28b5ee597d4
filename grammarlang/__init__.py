"""A declarative language and compiler for phonological grammars."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from grammarlang.errors import GrammarError

if TYPE_CHECKING:
    from grammarlang.api.program import Program

__all__ = ["GrammarError", "load"]


def load(path: str | PathLike[str], settings: Sequence[str] = ()) -> "Program":
    """Read and check a grammar and its data, or raise GrammarError. `settings` are written `KEY=VALUE`."""
    from grammarlang.api import loading  # not above: `grammarlang --help` needs none of it

    return loading.load(Path(path), settings)
