"""From a file or a string to a program, with all its errors found on the way."""

import logging
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from textwrap import dedent

from grammarlang.api.multilevel.program import Mappings
from grammarlang.api.onelevel.program import OneLevel
from grammarlang.api.program import Program, Single
from grammarlang.api.shipped import stand_in
from grammarlang.api.sweeps import Grid, Settings, Sweep, advised, located, overrides
from grammarlang.errors import Diagnostic, Diagnostics, GrammarError, Place, error
from grammarlang.formats.text import shown
from grammarlang.language.source import Source

log = logging.getLogger("grammarlang")


def load(path: str | PathLike[str], settings: Settings = ()) -> Program:
    """Read and check a grammar and its data, or raise GrammarError. A bare name may mean a shipped grammar.

    `settings` act as lines in every `train`: `{"induce": 50}`. A list of values makes a sweep: `{"induce": [20, 50]}`.
    """
    return _announced(_load(path, settings))


def loads(text: str, settings: Settings = (), *, name: str = "grammar", folder: str | PathLike[str] = ".") -> Program:
    """Like `load`, for the text of a grammar, which may be indented. The files that it names are sought in `folder`."""
    place = Place(name)
    return _announced(_program(lambda source: source.read_text(dedent(text), place, Path(folder)), place, settings))


def check(path: str | PathLike[str], settings: Settings = ()) -> list[Diagnostic]:
    """Every error and warning in a grammar and its data, without training."""
    try:
        return _load(path, settings).warnings
    except GrammarError as failure:
        return list(failure.diagnostics)


def _load(path: str | PathLike[str], settings: Settings) -> Program:
    if "\n" in str(path):
        raise error(Place("load"), "this is not the name of a file", "`loads` reads the text of a grammar")
    if shipped := stand_in(Path(path)):
        # With its ending, the name may well have been meant for a file of the user's own.
        log.log(
            logging.WARNING if Path(path).suffix else logging.INFO,
            f"There is no file {path} here, so the shipped {shipped.name} is used.",
        )
    file = shipped or Path(path)
    place = Place(shown(file))
    return _program(lambda source: source.read(file, place), place, settings)


def _program(read: Callable[[Source], None], place: Place, settings: Settings) -> Program:
    grid, source = Grid.of(settings), Source(Diagnostics())
    points, programs = grid.points(), list[Single]()
    for point, combination in zip(points, grid.combinations(), strict=True):
        with source.diagnostics.recover():
            if not programs:
                read(source)
            kind = Mappings if source.multilevel else OneLevel
            programs.append(kind.of(source, place, overrides(combination), like=next(iter(programs), None)))
        if source.diagnostics.failed:
            # The first point has passed, so a later one's values are to blame.
            blamed = point if point is not points[0] else {}
            found = map(advised, source.diagnostics)
            raise GrammarError(*(located(one, blamed) if one.severity == "error" else one for one in found))
    if len(programs) == 1:
        return programs[0]
    last = programs[-1]  # which has the warnings of all
    return Sweep(place, last.files, last.warnings, last.trained, last.untrained, points, programs)


def _announced(program: Program) -> Program:
    for warning in program.warnings:
        log.warning(warning)
    return program
