"""Spreading work over processes. A task depends on nothing but its arguments, so their number changes no result."""

import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Generic, TypeVar

from threadpoolctl import ThreadpoolController

Outcome = TypeVar("Outcome")
Progress = Callable[[str, float], None]  # hears what share of a model's work is done

WORTH_A_WORKER = 1.5  # seconds of work that others could take over


@dataclass(frozen=True)
class Task(Generic[Outcome]):
    """`work` is given a function that hears what share of it is done."""

    model: str
    seconds: float  # a rough guess
    work: Callable[[Callable[[float], None]], Outcome]


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    progress: Progress | None = None

    def run(self, tasks: Sequence[Task[Outcome]]) -> list[Outcome]:
        totals, done = Counter(task.model for task in tasks), Counter[str]()
        outcomes: dict[int, Outcome] = {}

        def report(model: str, share: float = 0) -> None:
            if self.progress:
                self.progress(model, (done[model] + share) / totals[model])

        for model in totals:
            report(model)
        shareable = sorted(task.seconds for task in tasks)[:-1]
        if self.jobs == 1 or not shareable or (self.jobs is None and sum(shareable) < WORTH_A_WORKER):
            finished = ((number, _perform(task, partial(report, task.model))) for number, task in enumerate(tasks))
        else:
            import joblib

            longest_first = sorted(enumerate(tasks), key=lambda numbered: -numbered[1].seconds)
            workers = min(self.jobs or joblib.cpu_count(), len(tasks))
            parallel = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1, max_nbytes=None)
            with _deaf_to_ctrl_c():
                finished = parallel(joblib.delayed(_numbered)(*numbered) for numbered in longest_first)
        for number, outcome in finished:
            outcomes[number] = outcome
            done[tasks[number].model] += 1
            report(tasks[number].model)
        return [outcomes[number] for number in range(len(tasks))]


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers started here inherit the deafness, and are stopped by this process instead of each printing a trace."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _perform(task: Task[Outcome], progress: Callable[[float], None]) -> Outcome:
    # The matrices are too small for threads to pay, and a result must not depend on their number.
    with _libraries(len(sys.modules)).limit(limits=1):
        return task.work(progress)


@lru_cache(1)
def _libraries(modules: int) -> ThreadpoolController:
    """Finding them takes a while, so it is done again only after an import."""
    return ThreadpoolController()


def _numbered(number: int, task: Task[Outcome]) -> tuple[int, Outcome]:
    return number, _perform(task, lambda share: None)
