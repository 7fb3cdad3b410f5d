"""The server's state, and when it tells the editor of a change."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version

from attrs import asdict
from cattrs import Converter
from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCRequestMessage, JsonRPCResponseMessage, default_converter
from pygls.workspace import TextDocument

from ctxsim.api.editing.setup_file import SetupFile
from ctxsim.api.values import CtxsimError, native
from ctxsim.editor.addresses import path_of
from ctxsim.editor.folders import Folders
from ctxsim.editor.open_file import OpenFile, refusal
from ctxsim.editor.protocol import StrictProtocol

AT_A_PAUSE = 0.3
"""Seconds."""


class Server(LanguageServer):
    protocol: StrictProtocol

    def __init__(self, folders: Folders) -> None:
        # Whole texts, since pygls splits lines at characters that LSP does not, and then misplaces edits.
        super().__init__(
            "ctxsim",
            version("ctxsim"),
            types.TextDocumentSyncKind.Full,
            protocol_cls=StrictProtocol,
            converter_factory=_converter,
        )
        self.folders = folders
        self.has_views = False
        """Whether the editor is VS Code with the extension."""
        self.changes = 0
        """How many changes of text the editor or the disk has brought."""
        self._files: dict[str, OpenFile] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._with_diagnostics: set[str] = set()

    def can(self, capability: str) -> bool:
        return bool(get_capability(self.client_capabilities, capability))

    def open_file(self, uri: str) -> OpenFile | None:
        """Return None for an ordinary file."""
        path, known = path_of(uri), self._files.get(uri)
        file = SetupFile.of(self.folders.of(path).project, path, known.file if known else None) if path else None
        if file is None:
            return None
        number = self.workspace.get_text_document(uri).version
        if known is None or known.file is not file or known.version != number:
            self._files[uri] = OpenFile(uri, number, file, self.workspace.position_codec)
        return self._files[uri]

    def check(self, uris: Iterable[str], delay: float) -> None:
        """Publish diagnostics after `delay`, unless asked again before then."""
        for uri in uris:
            if timer := self._timers.get(uri):
                timer.cancel()
            self._timers[uri] = asyncio.get_running_loop().call_later(delay, self._publish, uri)

    def setup_changed(self, typed_in: str | None = None) -> None:
        self.check(self._documents, AT_A_PAUSE)
        if typed_in:
            self.check([typed_in], 0)
        elif self.can("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
        self.redraw()

    def redraw(self) -> None:
        if self.has_views:
            self.protocol.notify("ctxsim/changed", {})

    @property
    def _documents(self) -> dict[str, TextDocument]:
        """The open documents, by the editor's own URIs. pygls keeps them under decoded ones."""
        return {document.uri: document for document in self.workspace.text_documents.values()}

    def _publish(self, uri: str) -> None:
        del self._timers[uri]
        if self.protocol.was_shut_down:
            return
        document = self._documents.get(uri)
        found = self._diagnostics(uri) if document else []
        if found or uri in self._files or uri in self._with_diagnostics:
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found, document.version if document else None)
            )
        if found:
            self._with_diagnostics.add(uri)
        else:
            self._with_diagnostics.discard(uri)
        if document is None:
            self._files.pop(uri, None)

    def _diagnostics(self, uri: str) -> list[types.Diagnostic]:
        try:
            file = self.open_file(uri)
            return file.diagnostics() if file else []
        except CtxsimError as error:
            path = path_of(uri) or uri
            if any(name in str(error) for name in (path, native.outer(path))):
                return [refusal(error)]
            self.window_log_message(types.LogMessageParams(types.MessageType.Error, str(error)))
            return []


@contextmanager
def refusing() -> Iterator[None]:
    """Answer a request with ctxsim's own sentence, if it has one."""
    try:
        yield
    except CtxsimError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None


def _converter() -> Converter:
    """The extension's requests and their answers are plain JSON, which pygls would take apart and slowly rebuild."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook(JsonRPCRequestMessage, lambda given, cls: cls(**given))
    converter.register_unstructure_hook(JsonRPCResponseMessage, lambda answer: asdict(answer, recurse=False))
    return converter
