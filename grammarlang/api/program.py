"""A checked grammar, and what can be done with any kind of it.

Numba and SciPy take longer to import than a check takes to run, so the methods that need them import them.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from grammarlang.api.results import Results
from grammarlang.api.workers import Progress
from grammarlang.errors import Diagnostic, Place, error, suggest


@dataclass(frozen=True)
class Program(ABC):
    place: Place
    files: frozenset[Path]  # all that were read
    warnings: list[Diagnostic]
    trained: tuple[str, ...]
    untrained: str  # the name of the model that the constraints' own values make

    @abstractmethod
    def census(self) -> dict[str, int]:
        """How many of each thing the grammar declares."""

    @abstractmethod
    def explain(self) -> Results:
        """What the declarations hold."""

    @abstractmethod
    def run(self, only: Collection[str] = (), jobs: int | None = None, progress: Progress | None = None) -> Results:
        """Train, report, and test the expectations; with `only`, leave the other models out of all three."""

    def chosen(self, only: Iterable[str]) -> list[str]:
        """The models named, or all, in the order of the file."""
        names, only = [*self.trained, self.untrained], list(only)
        for name in only:
            if name not in names:
                raise error(Place("--only", 0, name), f"`{name}` is not a model of {self.place}", suggest(name, names))
        return [name for name in names if name in only or not only]
