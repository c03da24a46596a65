"""Keeping an editor's diagnostics up to date, and answering its hovers."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from morphdsl.editor.protocol import Translator
from morphdsl.errors import Cancelled
from morphdsl.workbench.document import Document
from morphdsl.workbench.key_source import KeySource
from morphdsl.workbench.revision import Revision

# Seconds without a keystroke before each check starts.
_QUICK_PAUSE = 0.1
_FULL_PAUSE = 0.6


class RuleServer(LanguageServer):
    def __init__(self, source: KeySource) -> None:
        # Ask for whole texts: pygls misplaces partial edits below a form feed or U+2028.
        whole = types.TextDocumentSyncKind.Full
        super().__init__("morphdsl", version("morphdsl"), text_document_sync_kind=whole)
        self._source = source
        self._open: dict[str, tuple[Translator, asyncio.Task[None]]] = {}
        # Each kind of check has a thread, so that a syntax error never waits behind a vocabulary.
        self._quick, self._slow = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def revise(self, uri: str) -> None:
        """Check a document's present text, in place of any earlier one."""
        if uri in self._open:
            earlier, _ = self._open[uri]
            document = earlier.revision.document
        else:
            document = Document(self._source)
        self.forget(uri)
        text = self.workspace.get_text_document(uri)
        translator = Translator(
            Revision(text.source, Path(text.path), document), text.position_codec
        )
        checking = asyncio.create_task(self._check(uri, text.version, translator))
        self._open[uri] = translator, checking

    def revise_all(self) -> None:
        for uri in list(self._open):
            self.revise(uri)

    def forget_all(self) -> None:
        for uri in list(self._open):
            self.forget(uri)

    def forget(self, uri: str) -> None:
        if uri in self._open:
            translator, checking = self._open.pop(uri)
            checking.cancel()
            translator.revision.cancel()

    async def hover(self, uri: str, line: int) -> types.Hover | None:
        if uri not in self._open:
            return None
        translator, _ = self._open[uri]
        rule = await asyncio.wrap_future(self._quick.submit(translator.revision.rule_at, line + 1))
        if rule is None:
            return None
        try:
            text = await asyncio.wrap_future(self._slow.submit(translator.revision.describe, rule))
        except Cancelled:  # The text was edited while its pairs were being counted.
            return None
        contents = types.MarkupContent(types.MarkupKind.Markdown, text)
        return types.Hover(contents, translator.range(rule.span))

    async def _check(self, uri: str, number: int | None, translator: Translator) -> None:
        for pause, thread, check in (
            (_QUICK_PAUSE, self._quick, translator.revision.quick_check),
            (_FULL_PAUSE, self._slow, translator.revision.full_check),
        ):
            await asyncio.sleep(pause)
            found = translator.diagnostics(await asyncio.wrap_future(thread.submit(check)))
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found, number)
            )


def serve(source: KeySource) -> None:
    """Talk to an editor over standard input and output until it leaves."""
    server = RuleServer(source)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.revise(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.revise(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.revise_all()  # Any open file may include the saved one.

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        server.revise_all()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        server.forget(uri)
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hovered(params: types.HoverParams) -> types.Hover | None:
        return await server.hover(params.text_document.uri, params.position.line)

    try:
        server.start_io()
    finally:  # Python waits for the checking threads before it exits.
        server.forget_all()
