"""Making files that a user will edit."""

import logging
import os
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

from grammarlang.errors import Place, error, listing

log = logging.getLogger("grammarlang")


def import_files(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]],
    priors: Literal["maxent-tool", "maxent.ot"] | None = None,
    folder: str | PathLike[str] = ".",
) -> str:
    """Other tools' files as the text of one grammar, for `loads`. It names its data as seen from `folder`."""
    from grammarlang.language import importing

    if not (files := [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))):
        raise error(Place("import"), "no file is given")
    if priors not in (None, "maxent-tool", "maxent.ot"):
        raise error(Place("priors"), f"`{priors}` is not a tool with priors", "write `maxent-tool` or `maxent.ot`")
    text, notes = importing.import_files(files, priors, Path(folder))
    for note in notes:
        log.warning(note)
    return text


def write_new(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """None is ever replaced."""
    from grammarlang.render.folder import Folder

    if present := [name for name in files if os.path.lexists(folder / name)]:
        raise error(Place(str(folder)), f"this folder already holds {listing(present)}", "choose another folder")
    Folder(folder).write(files)
    log.info(f"Wrote {listing(files)} to {folder}.")
    return [folder / name for name in files]
