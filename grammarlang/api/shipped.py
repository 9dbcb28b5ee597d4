"""The grammars that are installed with the package."""

import os
from importlib.resources import files
from pathlib import Path

from grammarlang.tables import Table


def shipped() -> dict[str, Path]:
    folder = Path(str(files("grammarlang.grammars")))
    return {path.name: path for path in sorted(folder.glob("*.phon"))}


def stand_in(path: Path) -> Path | None:
    """The shipped grammar that a bare name means when no such file is at hand."""
    if len(path.parts) != 1 or path.is_symlink() or path.is_file():
        return None
    return shipped().get(path.name) or shipped().get(f"{path.name}.phon")


def catalogue() -> Table:
    """A shipped grammar says what it is about in its first line."""
    return Table.of(
        "examples",
        (
            {"grammar": name, "about": path.read_text("utf-8").partition("\n")[0].lstrip("% "), "path": str(path)}
            for name, path in shipped().items()
        ),
    )


def companions(grammar: Path) -> dict[str, bytes]:
    """A shipped grammar, the files that it reads, and the notes that credit them, by relative path."""
    from grammarlang.api.loading import load

    read = sorted(Path(os.path.normpath(path)) for path in load(grammar, ()).files)
    notes = [note for path in read if path.parent != grammar.parent for note in path.parent.glob("README.md")]
    return {path.relative_to(grammar.parent).as_posix(): path.read_bytes() for path in [grammar, *read, *notes]}
