"""A declarative language and compiler for phonological grammars.

    grammar = grammarlang.load("amharic", {"induce": 50})
    grammar.train("identity")
    grammar.score(["k g l", "k m l"], "identity").frame()

Each name is imported when it is first used, so that `grammarlang --help` answers at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grammarlang.api.files import import_files
    from grammarlang.api.loading import check, load, loads
    from grammarlang.api.multilevel.program import Mappings
    from grammarlang.api.onelevel.program import OneLevel
    from grammarlang.api.program import Program
    from grammarlang.api.results import Figure, Results, Table, Tableau, Unfinished
    from grammarlang.api.shipped import copy_examples, examples
    from grammarlang.api.sweeps import Settings, Sweep
    from grammarlang.api.workers import Progress
    from grammarlang.errors import Diagnostic, GrammarError, Place

__all__ = [
    "Diagnostic", "Figure", "GrammarError", "Mappings", "OneLevel", "Place", "Program", "Progress", "Results",
    "Settings", "Sweep", "Table", "Tableau", "Unfinished", "check", "copy_examples", "examples", "import_files", "load",
    "loads",
]  # fmt: skip

_HOMES = {
    "api.files": "import_files",
    "api.loading": "check load loads",
    "api.multilevel.program": "Mappings",
    "api.onelevel.program": "OneLevel",
    "api.program": "Program",
    "api.results": "Figure Results Table Tableau Unfinished",
    "api.shipped": "copy_examples examples",
    "api.sweeps": "Settings Sweep",
    "api.workers": "Progress",
    "errors": "Diagnostic GrammarError Place",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
