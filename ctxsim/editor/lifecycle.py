"""Starting the server, and keeping it in step with the editor and the disk."""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from ctxsim.api.editing import disk_changes
from ctxsim.api.editing.disk_changes import DiskChange
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.values import CtxsimError
from ctxsim.editor import file_requests
from ctxsim.editor.addresses import path_of
from ctxsim.editor.folders import Folders
from ctxsim.editor.server import AT_ONCE, Server
from ctxsim.editor.views import requests

POLL_SECONDS = 1.0
POLL_SHARE = 0.01
"""The share of one core that polling may take. Where there is much to look at, the pause is longer."""
_WATCHES = "workspace.did_change_watched_files.dynamic_registration"


def serve(folders: Folders) -> int:
    """Serve until the editor leaves. As LSP requires, return 1 if it did not ask for a shutdown first."""
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
    server = Server(folders)
    for method, handler in _HANDLERS.items():
        server.feature(method)(handler)
    file_requests.register(server)
    requests.register(server)
    gc.freeze()  # Each full collection would walk all of LSP's types, in the middle of some answer.
    # pygls closes the stream that it is given.
    server.start_io(stdout=open(sys.stdout.fileno(), "wb", closefd=False))  # noqa: SIM115
    return 0 if server.was_shut_down else 1


def _is_a_fault(record: logging.LogRecord) -> bool:
    """The editor already shows why a request was refused, and a late cancellation does no harm."""
    error = record.exc_info[1] if record.exc_info else None
    return record.levelno >= logging.ERROR and not isinstance(error, JsonRpcException)


# pygls passes the server to a handler whose first parameter is named `ls`.
def _initialize(ls: Server, params: types.InitializeParams) -> None:
    _keep_folders(ls)
    options = params.initialization_options
    if not (isinstance(options, dict) and "protocol" in options):
        return
    if options["protocol"] != requests.PROTOCOL:
        raise JsonRpcInvalidParams(f"This extension does not fit ctxsim {ls.version}; install both from one release.")
    ls.has_views = True
    for folder in ls.folders:
        folder.choose(options.get("launches", {}).get(folder.uri, {}))


def _initialized(ls: Server, params: types.InitializedParams) -> None:
    if ls.can(_WATCHES):
        everything = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, everything)
        ls.client_register_capability(types.RegistrationParams([registration]))
    _poll(ls)


def _shut_down(ls: Server, params: None) -> None:
    ls.was_shut_down = True


def _keep_folders(server: Server) -> None:
    named = [folder.uri for folder in server.workspace.folders.values()]
    server.folders.keep(named or list(filter(None, [server.workspace.root_uri])))


def _folders_changed(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    _keep_folders(ls)
    ls.setup_changed()


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    _edit(ls, document.uri, lambda path: ls.folders.unsaved.open(path, document.text))


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    _edit(ls, uri, lambda path: ls.folders.unsaved.change(path, ls.workspace.get_text_document(uri).source))


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    _edit(ls, params.text_document.uri, ls.folders.unsaved.drop)


def _edit(server: Server, uri: str, update: Callable[[str], bool]) -> None:
    server.check([uri], AT_ONCE)
    if (path := path_of(uri)) and update(path):
        affected = [folder for folder in server.folders if folder.project.take_edit(path)]
        if affected:
            server.setup_changed(typed_in=uri)
        else:
            server.redraw()


def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    ls.folders.unsaved.drop(path_of(params.text_document.uri) or "")
    # Without watchers, a save is the best sign that files may have been added or removed.
    _refresh(ls, lambda project: DiskChange.TEXT if ls.can(_WATCHES) else DiskChange.NAMES)


def _files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    reported = [(path_of(event.uri), event.type == types.FileChangeType.Changed) for event in params.changes]

    def change_in(project: EditedProject) -> DiskChange:
        effects = (disk_changes.effect_of(project, path, is_text_change=is_text) for path, is_text in reported if path)
        return max(effects, default=DiskChange.NONE)

    _refresh(ls, change_in)


def _poll(server: Server) -> None:
    began = time.process_time()
    _refresh(server, disk_changes.poll)
    pause = max(POLL_SECONDS, (time.process_time() - began) / POLL_SHARE)
    asyncio.get_running_loop().call_later(pause, _poll, server)


def _refresh(server: Server, change_in: Callable[[EditedProject], DiskChange]) -> None:
    changes = {folder.project: DiskChange.NAMES for folder in server.folders}
    for project in changes:
        with suppress(CtxsimError):  # If git fails, anything may have changed.
            changes[project] = change_in(project)
        if changes[project]:
            project.refresh(relist=changes[project] is DiskChange.NAMES)
    if any(changes.values()):
        server.setup_changed()


_HANDLERS: dict[str, Callable[..., None]] = {
    types.INITIALIZE: _initialize,
    types.INITIALIZED: _initialized,
    types.SHUTDOWN: _shut_down,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: _folders_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _files_changed,
    types.TEXT_DOCUMENT_DID_OPEN: _opened,
    types.TEXT_DOCUMENT_DID_CHANGE: _changed,
    types.TEXT_DOCUMENT_DID_SAVE: _saved,
    types.TEXT_DOCUMENT_DID_CLOSE: _closed,
}
