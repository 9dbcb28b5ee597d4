"""Spreading trials over processes. A trial depends on nothing but its arguments, so their number changes no result."""

import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from grammarlang.learning.trials import Trial, run_trial
from grammarlang.phonology.data import Data
from grammarlang.phonology.grammar import Training
from grammarlang.phonology.inventory import Inventory

Task = tuple[str, int | None]  # a model, and the fold that is held out

# Starting a worker takes about a second, and so does visiting this many arcs.
WORTH_A_WORKER = 100_000_000


def run_trials(
    trainings: Sequence[Training],
    inventory: Inventory,
    data: Mapping[str, Data],
    jobs: int | None,
    progress: Callable[[str, float], None],
) -> dict[Task, Trial]:
    """`progress` hears what share of each model's work is done."""
    by_name = {training.name: training for training in trainings}
    tasks: list[Task] = [(t.name, fold) for t in trainings for fold in (None, *range(t.folds))]
    trials: dict[Task, Trial] = {}

    def report(name: str, size: int = 0) -> None:
        training = by_name[name]
        done = sum(task[0] == name for task in trials) + size / (max(training.induction.size, size) + 1)
        progress(name, done / (training.folds + 1))

    def call(task: Task) -> partial[Trial]:
        training = by_name[task[0]]
        return partial(run_trial, training, inventory, data[training.data], task[1])

    for name in by_name:
        report(name)
    efforts = {t.name: _effort(t, inventory, data[t.data]) for t in trainings}
    shareable = sorted(efforts[name] for name, _ in tasks)[:-1]
    if jobs == 1 or not shareable or (jobs is None and sum(shareable) < WORTH_A_WORKER):
        for task in tasks:
            trials[task] = call(task)(partial(report, task[0]))
            report(task[0])
        return trials

    import joblib

    tasks.sort(key=lambda task: -efforts[task[0]])
    workers = min(jobs or joblib.cpu_count(), len(tasks))
    parallel = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)
    with _deaf_to_ctrl_c():
        finished = parallel(joblib.delayed(_labelled)(task, call(task)) for task in tasks)
    for task, trial in finished:
        trials[task] = trial
        report(task[0])
    return trials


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


def _labelled(task: Task, call: partial[Trial]) -> tuple[Task, Trial]:
    return task, call(None)


def _effort(training: Training, inventory: Inventory, data: Data) -> float:
    """Roughly the arcs that a trial visits."""
    induction = training.induction
    fits = max(induction.size - len(training.constraints), 0) + 3
    arcs = len(inventory.segments) ** (induction.window if training.induces else 2)
    return float(10 * fits * arcs * max(map(len, data.forms)) * (1 + induction.identity + induction.complements))
