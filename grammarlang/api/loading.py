"""From a file to a program, with all its errors found on the way."""

from collections.abc import Sequence
from pathlib import Path

from grammarlang.api.mappings import Mappings
from grammarlang.api.onelevel import OneLevel
from grammarlang.api.program import Program
from grammarlang.errors import Diagnostics, Place
from grammarlang.formats.text import shown
from grammarlang.language.source import Source


def load(path: Path, settings: Sequence[str]) -> Program:
    source, place = Source(Diagnostics()), Place(shown(path))
    with source.diagnostics.recover():
        source.read(path, place)
        program = (Mappings if source.multilevel else OneLevel).of(source, place, settings)
    source.diagnostics.stop_on_errors()
    return program
