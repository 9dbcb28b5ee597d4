"""The language server. Every edit is outlined at once, while full checks take turns in another process."""

import asyncio
import time
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from grammarlang.editing import messages
from grammarlang.editing.checker import Checker
from grammarlang.editing.drafts import Draft, Outline
from grammarlang.editing.hover import hover
from grammarlang.errors import Diagnostic

# In seconds:
PAUSE = 0.1  # in typing, before the text is read
PATIENCE = 0.3  # for a full check, before the outline's errors are shown without it
OUTDATED = 2.0  # for a check of text that has changed, before its process is replaced
WATCH = 1.0  # between looks at the files that a grammar reads

Stamps = dict[str, tuple[int, int] | None]


@dataclass(eq=False)
class Revision:
    """An open document, until it is edited or a file that it reads is changed."""

    uri: str
    version: int | None
    draft: Draft
    # What only a full check finds, by line. Until there has been one, the last revision's on the unchanged lines.
    deeper: list[tuple[int, Diagnostic]]
    stamps: Stamps | None = None  # of the files that it reads, once it is outlined
    checked: bool = False

    @cached_property
    def outline(self) -> asyncio.Future[Outline]:
        return asyncio.ensure_future(asyncio.to_thread(Outline.of, self.draft))


class Server(LanguageServer):
    def __init__(self) -> None:
        # With whole texts, nothing depends on how pygls cuts lines, which is not how editors do.
        super().__init__("grammarlang", version("grammarlang"), types.TextDocumentSyncKind.Full)
        self.revisions: dict[str, Revision] = {}  # the latest is last
        self._outlined = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()

    def begin(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))  # the loop itself keeps no hold on a task
        task.add_done_callback(self._tasks.discard)

    def revise(self, uri: str) -> None:
        document, deeper = self.workspace.get_text_document(uri), []
        draft = Draft(Path(document.path).absolute(), document.source)
        if earlier := self.revisions.pop(uri, None):
            old, new = earlier.draft.lines, draft.lines
            deeper = [(line, found) for line, found in earlier.deeper if old[line - 1 : line] == new[line - 1 : line]]
        self.revisions[uri] = Revision(uri, document.version, draft, deeper)
        self.begin(self._follow(self.revisions[uri]))

    def is_current(self, revision: Revision) -> bool:
        return self.revisions.get(revision.uri) is revision

    async def _follow(self, revision: Revision) -> None:
        await asyncio.sleep(PAUSE)
        if self.is_current(revision):
            outline = await revision.outline
            revision.stamps = _stamps(outline.named)
            self._outlined.set()
            await asyncio.sleep(PATIENCE)
            if not revision.checked:
                self._publish(revision, outline, [*outline.diagnostics, *(found for _, found in revision.deeper)])

    async def keep_checking(self) -> None:
        checker = Checker()
        try:
            while True:
                self._outlined.clear()
                for own in list(self.revisions.values()):
                    if own.stamps and own.stamps != _stamps(own.stamps):
                        self.revise(own.uri)
                if due := [own for own in self.revisions.values() if own.stamps is not None and not own.checked]:
                    await self._check(due[-1], checker)
                    continue
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._outlined.wait(), WATCH)
        finally:
            checker.stop()

    async def _check(self, revision: Revision, checker: Checker) -> None:
        outline, started = await revision.outline, time.monotonic()
        check = asyncio.ensure_future(checker.check(revision.draft))
        while not (await asyncio.wait([check], timeout=PAUSE))[0]:
            if not self.is_current(revision) and time.monotonic() - started > OUTDATED:
                checker.stop()
        shallow, revision.checked = set(outline.diagnostics), True
        revision.deeper = [(outline.home(found.place).line, found) for found in check.result() if found not in shallow]
        self._publish(revision, outline, check.result())

    def _publish(self, revision: Revision, outline: Outline, found: list[Diagnostic]) -> None:
        if self.is_current(revision):
            told = messages.diagnostics(dict.fromkeys(found), outline, self.workspace.position_codec)
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(revision.uri, told, revision.version))


def _stamps(files: Iterable[str]) -> Stamps:
    return {file: _stamp(file) for file in files}


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        status = Path(file).stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def serve() -> None:
    server = Server()

    @server.feature(types.INITIALIZED)
    def start(params: types.InitializedParams) -> None:
        server.begin(server.keep_checking())

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.revise(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.revise(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.revisions.pop(params.text_document.uri, None)
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hovered(params: types.HoverParams) -> types.Hover | None:
        revision, codec = server.revisions.get(params.text_document.uri), server.workspace.position_codec
        if revision is None or params.position.line >= len(revision.draft.lines):
            return None
        draft, line = revision.draft, params.position.line + 1
        column = draft.column(line, codec.position_from_client_units(draft.lines, params.position).character)
        outline = await asyncio.shield(revision.outline)  # the editor may cancel a hover
        if not (found := hover(outline, line, column)):
            return None
        abilities = server.client_capabilities.text_document
        formats = (abilities and abilities.hover and abilities.hover.content_format) or ()
        return types.Hover(messages.verbatim(found[1], formats), messages.span(found[0], draft, codec))

    server.start_io()
