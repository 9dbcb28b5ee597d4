"""An editor, as far as a language server can tell: pygls's client, over standard input and output."""

import asyncio
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient


class Editor:
    def __init__(self, **capabilities):
        self.runner, self.client, self.shown, self.versions = asyncio.Runner(), LanguageClient("test", "1"), {}, {}
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda told: self.shown.update({told.uri: told}))
        self.runner.run(self.start(types.ClientCapabilities(**capabilities)))

    async def start(self, capabilities):
        await self.client.start_io(sys.executable, "-m", "grammarlang", "lsp")
        await self.client.initialize_async(types.InitializeParams(capabilities))
        self.client.initialized(types.InitializedParams())

    def type(self, path, text):
        self.uri = path if isinstance(path, str) else path.absolute().as_uri()
        version = self.versions[self.uri] = self.versions.get(self.uri, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(self.uri, "phon", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            document = types.VersionedTextDocumentIdentifier(version, self.uri)
            changes = [types.TextDocumentContentChangeWholeDocument(text)]
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(self.uri)))
        del self.versions[self.uri]

    def sees(self, *parts):
        """Waits until the present text has just so many diagnostics, with these words in them."""

        def fits(told):
            current = told.version == self.versions.get(self.uri) and len(told.diagnostics) == len(parts)
            return current and all(part in found.message for part, found in zip(parts, told.diagnostics, strict=True))

        async def wait():
            for _ in range(12_000):
                if self.uri in self.shown and fits(self.shown[self.uri]):
                    return self.shown[self.uri].diagnostics
                await asyncio.sleep(0.01)
            raise AssertionError(f"still shown: {self.shown.get(self.uri)}")

        return self.runner.run(wait())

    def hover(self, line, character):
        async def ask():
            params = types.HoverParams(types.TextDocumentIdentifier(self.uri), types.Position(line, character))
            return await self.client.text_document_hover_async(params)

        return self.runner.run(ask())

    def quit(self):
        async def leave():
            await self.client.shutdown_async(None)
            self.client.exit(None)
            complaints = await asyncio.wait_for(self.client._server.stderr.read(), 60)  # until its processes are gone
            await self.client.stop()
            return self.client._server.returncode, complaints.decode()

        with self.runner:
            assert self.runner.run(leave()) == (0, "")
