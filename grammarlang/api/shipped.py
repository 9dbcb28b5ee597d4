"""The grammars that are installed with the package."""

import os
from importlib.resources import files
from pathlib import Path

from grammarlang.api.files import write_new
from grammarlang.api.results import Table
from grammarlang.errors import Place, error, suggest


def shipped() -> dict[str, Path]:
    folder = Path(str(files("grammarlang.grammars")))
    return {path.name: path for path in sorted(folder.glob("*.phon"))}


def stand_in(path: Path) -> Path | None:
    """The shipped grammar that a bare name means when no such file is at hand."""
    if len(path.parts) != 1 or path.is_symlink() or path.is_file():
        return None
    return shipped().get(path.name) or shipped().get(f"{path.name}.phon")


def named(name: str | None) -> list[Path]:
    """The shipped grammar of this name, or all."""
    if found := [path for path in shipped().values() if name in (None, path.name, path.stem)]:
        return found
    raise error(Place(str(name)), "no shipped grammar has this name", suggest(str(name), shipped()))


def examples() -> Table:
    """The shipped grammars, which `load` finds by name, and what each says of itself in its first line."""
    return Table.of(
        "examples",
        (
            {"grammar": name, "about": path.read_text("utf-8").partition("\n")[0].lstrip("% "), "path": str(path)}
            for name, path in shipped().items()
        ),
    )


def copy_examples(folder: str | os.PathLike[str], name: str | None = None) -> list[Path]:
    """Copies a shipped grammar, or all, with their data. Gives the new files."""
    return write_new(Path(folder), {file: text for path in named(name) for file, text in _companions(path).items()})


def _companions(grammar: Path) -> dict[str, bytes]:
    """A shipped grammar, the files that it reads, and the notes that credit them, by relative path."""
    from grammarlang.api.loading import load

    read = sorted(Path(os.path.normpath(path)) for path in load(grammar, ()).files)
    notes = [note for path in read if path.parent != grammar.parent for note in path.parent.glob("README.md")]
    return {path.relative_to(grammar.parent).as_posix(): path.read_bytes() for path in [grammar, *read, *notes]}
