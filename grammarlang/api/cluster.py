"""Tasks on a Dask cluster.

A task travels as bytes that hold all its data, so the workers need none of the grammar's files, and the scheduler
does not need grammarlang. Nothing is scattered: what a lost worker held can always be made again.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from grammarlang.api.workers import Task
from grammarlang.errors import Place, error

if TYPE_CHECKING:
    from distributed import Client

PATIENCE = 4  # seconds, for a scheduler to answer
LARGE = 10_000  # bytes of an argument that is sent once, however many tasks use it
PLACE = Place("--scheduler")

log = logging.getLogger("grammarlang")


@contextmanager
def connected(scheduler: "str | Client") -> Iterator["Client"]:
    """A client of the user's own is left open."""
    if not isinstance(scheduler, str):
        yield scheduler
        return
    try:
        from distributed import Client
    except ImportError:
        raise error(
            PLACE, "a cluster needs Dask", "install the extra `cluster`, or `pip install distributed`"
        ) from None
    example = "give the address that `dask scheduler` prints, such as `tcp://127.0.0.1:8786`"
    if not scheduler.strip():  # Dask would start a cluster of its own
        raise error(PLACE, "the address is empty", example)
    try:
        with ThreadPoolExecutor(1) as apart:  # a notebook's thread already runs an event loop
            kind = apart.submit(asyncio.run, asyncio.wait_for(_kind_at(scheduler), PATIENCE)).result()
        if kind != "Scheduler":
            raise error(PLACE, f"`{scheduler}` is not the address of a scheduler, but of a {kind}", example)
        client = Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except OSError:
        raise error(PLACE, f"no Dask scheduler answers at `{scheduler}`", example) from None
    except (ValueError, TypeError, RuntimeError) as failure:
        raise error(PLACE, f"`{scheduler}` cannot be used as an address: {failure}", example) from None
    # Dask would print traces of a lost scheduler, beside our one line.
    (noise := logging.getLogger("distributed.client")).addFilter(_unheard)
    try:
        yield client
    finally:
        client.close()
        noise.removeFilter(_unheard)


async def _kind_at(address: str) -> str:
    """A client would wait for ever on a port that is open but not Dask's own, such as the dashboard's."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as server:
        return (await server.identity())["type"]


def _unheard(record: logging.LogRecord) -> bool:
    return False


def spread(client: "Client", tasks: Sequence[tuple[int, Task]]) -> Iterator[tuple[int, Any]]:
    """Each task's number and outcome, as they come. Tasks start in the order given."""
    from cloudpickle import dumps
    from distributed import KilledWorker, as_completed

    shared, numbers, remote = cache(partial(client.submit, bytes)), {}, _remote(version("grammarlang"))
    try:
        if tasks and not client.nthreads():
            log.warning("The cluster has no workers yet. Waiting for one.")
        for rank, (number, task) in enumerate(tasks):
            pieces = (dumps(piece) for piece in (task.work.func, *task.work.args))
            sent = [shared(piece) if len(piece) > LARGE else piece for piece in pieces]
            numbers[client.submit(remote, *sent, pure=False, priority=-rank)] = number
        for future in as_completed(list(numbers), loop=client.loop):
            found, outcome = future.result()
            if found is not True:
                cause = f"a worker has {found}, and this is version {version('grammarlang')}"
                raise error(PLACE, cause, "install the same version on every worker")
            yield numbers.pop(future), outcome
    except KilledWorker:
        raise error(PLACE, "one task has killed several workers", "give the workers more memory") from None
    except (CancelledError, OSError):
        raise error(PLACE, "the scheduler was lost before the training was done") from None


def _remote(wanted: str) -> Callable[..., tuple[bool | str, Any]]:
    """A nested function is sent whole, and so can tell of a worker that could not import it."""

    def grammarlang(*pieces: bytes) -> tuple[bool | str, Any]:
        import pickle

        try:
            from grammarlang.api.workers import perform

            if (found := version("grammarlang")) != wanted:
                return f"grammarlang {found}", None
        except ImportError:
            return "no grammarlang", None
        work, *arguments = map(pickle.loads, pieces)
        return True, perform(partial(work, *arguments))

    return grammarlang
