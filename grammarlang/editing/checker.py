"""`check` in a process of its own, so that the server goes on answering and can give up an outdated check."""

import asyncio
import logging
import multiprocessing
from contextlib import suppress
from multiprocessing.connection import Connection

from grammarlang.editing.drafts import Draft
from grammarlang.errors import Diagnostic, GrammarError, Place


class Checker:
    """The process serves many checks, since starting one takes longer than most of them do."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()

    async def check(self, draft: Draft) -> list[Diagnostic]:
        if not self._process.is_alive():
            self._start()
        try:
            return await asyncio.to_thread(_ask, self._pipe, draft)
        except (EOFError, OSError):
            self.stop()
            return [Diagnostic(Place(draft.file), "the check was cut short", "run `grammarlang check` to see why")]


def _ask(pipe: Connection, draft: Draft) -> list[Diagnostic]:
    pipe.send(Draft(draft.path, draft.text))
    return pipe.recv()


def _work(pipe: Connection) -> None:
    from grammarlang.api.loading import loads

    logging.getLogger("grammarlang").setLevel(logging.ERROR)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):  # the server is gone
        while True:
            draft = pipe.recv()
            try:
                # The comment keeps `loads` from removing an indent that all the lines share.
                pipe.send(loads(draft.text + "\n%", name=draft.file, folder=draft.path.parent).warnings)
            except GrammarError as failure:
                pipe.send(list(failure.diagnostics))
