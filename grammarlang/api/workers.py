"""Spreading work over processes. A task depends on nothing but its arguments, so where it runs changes no result."""

import gc
import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from multiprocessing import parent_process
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from threadpoolctl import ThreadpoolController

from grammarlang.errors import GrammarError, Place, error

if TYPE_CHECKING:
    from distributed import Client

Outcome = TypeVar("Outcome")
Progress = Callable[[str, float], None]  # hears what share of a model's work is done

WORTH_A_WORKER = 1.5  # seconds of work that others could take over

_TURN = threading.RLock()


@dataclass(frozen=True)
class Task:
    """`work` is given a function that hears what share of it is done."""

    model: str
    seconds: float  # a rough guess
    work: "partial[Any]"


@dataclass(frozen=True)
class Plan(Generic[Outcome]):
    """Tasks, and what to make of their outcomes."""

    tasks: list[Task]
    finish: Callable[[list[Any]], Outcome]


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    progress: Progress | None = None
    scheduler: "str | Client | None" = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise error(Place("jobs"), "the number of processes is at least 1", "leave it out to use all cores")
        if self.jobs is not None and self.scheduler is not None:
            raise error(Place("--jobs"), "a cluster has its own number of workers", "leave this out, or the scheduler")

    def complete(self, plans: Collection[Plan[Outcome]]) -> list[Outcome | GrammarError]:
        """The tasks of all plans share the workers. A plan that fails gives its error, and spoils no other."""
        outcomes = iter(self._run([task for plan in plans for task in plan.tasks]))
        return [_finish(plan, [next(outcomes) for _ in plan.tasks]) for plan in plans]

    def _run(self, tasks: Sequence[Task]) -> list[Any]:
        totals, done = Counter(task.model for task in tasks), Counter[str]()
        outcomes: dict[int, Any] = {}

        def report(model: str, share: float = 0) -> None:
            if self.progress:
                self.progress(model, (done[model] + share) / totals[model])

        longest_first = sorted(enumerate(tasks), key=lambda numbered: -numbered[1].seconds)
        shareable = [task.seconds for _, task in longest_first[1:]]
        with ExitStack() as stack:
            if self.scheduler is not None:
                from grammarlang.api import cluster

                finished = cluster.spread(stack.enter_context(cluster.connected(self.scheduler)), longest_first)
            elif self.jobs == 1 or not shareable or (self.jobs is None and sum(shareable) < WORTH_A_WORKER):
                finished = ((n, perform(task.work, partial(report, task.model))) for n, task in enumerate(tasks))
            else:
                finished = _spread(self.jobs, longest_first)
            for model in totals:
                report(model)
            try:
                for number, outcome in finished:
                    outcomes[number] = outcome
                    done[tasks[number].model] += 1
                    report(tasks[number].model)
            except GrammarError as failure:  # the workers are lost, but not what they have done
                outcomes = dict.fromkeys(range(len(tasks)), failure) | outcomes
        return [outcomes[number] for number in range(len(tasks))]


def perform(work: Callable[..., Outcome], progress: Callable[[float], None] = lambda _: None) -> Outcome | GrammarError:
    # The matrices are too small for threads to pay, and a result must not depend on their number.
    # That limit is the whole process's, so the threads of a cluster's worker take turns.
    with _TURN, _libraries(len(sys.modules)).limit(limits=1):
        try:
            return work(progress)
        except GrammarError as failure:
            return failure


def _finish(plan: Plan[Outcome], outcomes: list[Any]) -> Outcome | GrammarError:
    try:
        return next((own for own in outcomes if isinstance(own, GrammarError)), None) or plan.finish(outcomes)
    except GrammarError as failure:
        return failure


def _spread(jobs: int | None, tasks: Sequence[tuple[int, Task]]) -> Iterator[tuple[int, Any]]:
    import joblib

    workers = min(jobs or joblib.cpu_count(), len(tasks))
    parallel = joblib.Parallel(
        workers, return_as="generator_unordered", batch_size=1, max_nbytes=None, initializer=_settle_in
    )
    with _deaf_to_ctrl_c():
        finished = parallel(joblib.delayed(_numbered)(number, task.work) for number, task in tasks)
    try:
        yield from finished
    except BrokenExecutor:
        raise error(Place("--jobs"), "a worker was killed, perhaps for lack of memory", "try fewer processes") from None


def _settle_in() -> None:
    gc.set_threshold(200_000)  # importing Numba makes many objects and hardly any garbage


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


@lru_cache(1)
def _libraries(modules: int) -> ThreadpoolController:
    """Finding them takes a while, so it is done again only after an import."""
    return ThreadpoolController()


def _numbered(number: int, work: Callable[..., Outcome]) -> tuple[int, Outcome | GrammarError]:
    outcome = perform(work)
    _settle_down()
    return number, outcome


@cache
def _settle_down() -> None:
    if parent_process():  # joblib may have found no way but to work in this process
        gc.freeze()  # or each of a worker's collections, and its exit, would go through all of Numba
