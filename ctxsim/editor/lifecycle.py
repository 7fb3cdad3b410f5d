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
from ctxsim.api.values import CtxsimError, caches
from ctxsim.editor import file_requests, protocol
from ctxsim.editor.addresses import path_of
from ctxsim.editor.folders import Folders
from ctxsim.editor.server import Server
from ctxsim.editor.views import forms, requests

POLL_SECONDS = 1.0
POLL_SHARE = 0.01
"""The share of one core that polling may take. Where there is much to look at, the pause is longer."""
EDITS_REMEMBERED = 20
_BAD_PARAMS = "Unable to deserialize"
"""How pygls starts its traceback for them."""
_WATCHES = "workspace.did_change_watched_files.dynamic_registration"


def serve(folders: Folders) -> int:
    """Serve until the editor leaves. As LSP requires, return 1 if it did not ask for a shutdown first."""
    for name in ("pygls.protocol.json_rpc", protocol.__name__):
        logging.getLogger(name).addFilter(_is_a_fault)
    server = assembled(folders)
    gc.freeze()  # Each full collection would walk all of LSP's types, in the middle of some answer.
    # pygls closes the stream that it is given, and exits.
    with suppress(SystemExit, KeyboardInterrupt, BrokenPipeError):
        output = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115
        asyncio.run(server.protocol.serve(sys.stdin.fileno(), output))
    return 0 if server.protocol.was_shut_down else 1


def assembled(folders: Folders) -> Server:
    server = Server(folders)
    for method, handler in _HANDLERS.items():
        server.feature(method)(handler)
    file_requests.register(server)
    requests.register(server)
    return server


def _is_a_fault(record: logging.LogRecord) -> bool:
    """The editor is told why a message was refused, and a late cancellation does no harm."""
    error = record.exc_info[1] if record.exc_info else None
    is_answered = isinstance(error, (JsonRpcException, *protocol.UNREADABLE))
    return record.levelno >= logging.ERROR and not is_answered and not str(record.msg).startswith(_BAD_PARAMS)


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
        folder.choose(forms.launch(options.get("launches", {}).get(folder.uri, {})))


def _initialized(ls: Server, params: types.InitializedParams) -> None:
    if ls.can(_WATCHES):
        everything = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, everything)
        ls.client_register_capability(types.RegistrationParams([registration]))
    _poll(ls)


def _keep_folders(server: Server) -> None:
    named = [folder.uri for folder in server.workspace.folders.values()]
    server.folders.keep(named or list(filter(None, [server.workspace.root_uri])))


def _folders_changed(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    _keep_folders(ls)
    ls.setup_changed()


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    # VS Code makes a new file on disk, so a file that is not there is a deleted one whose tab is still open.
    _edit(ls, document.uri, lambda path: ls.folders.unsaved.open(path, document.text, may_be_new=not ls.has_views))


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    _edit(ls, uri, lambda path: ls.folders.unsaved.change(path, ls.workspace.get_text_document(uri).source))
    _forget_drafts(ls)


def _forget_drafts(server: Server) -> None:
    """Free what was worked out for texts that have since been typed over, so that memory stays level."""
    server.changes += 1
    if server.changes % EDITS_REMEMBERED == 0:
        caches.forget_unused()
    if server.changes % (10 * EDITS_REMEMBERED) == 0:
        # A project remembers each half-typed import and pattern that it has looked for.
        _refresh(server, lambda project: max(disk_changes.poll(project), DiskChange.TEXT))


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    _edit(ls, params.text_document.uri, ls.folders.unsaved.drop)


def _edit(server: Server, uri: str, update: Callable[[str], bool]) -> None:
    server.check([uri], 0)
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
    if server.protocol.was_shut_down:
        return
    began = time.process_time()
    _refresh(server, disk_changes.poll)
    pause = max(POLL_SECONDS, (time.process_time() - began) / POLL_SHARE)
    asyncio.get_running_loop().call_later(pause, _poll, server)


def _refresh(server: Server, change_in: Callable[[EditedProject], DiskChange]) -> None:
    changes = {folder.project: DiskChange.NAMES for folder in server.folders}
    has_dropped_text = server.folders.unsaved.drop_deleted()
    for project in changes:
        with suppress(CtxsimError):  # If git fails, anything may have changed.
            changes[project] = DiskChange.NAMES if has_dropped_text else change_in(project)
        if changes[project]:
            project.refresh(relist=changes[project] is DiskChange.NAMES)
    if any(changes.values()):
        server.setup_changed()
        _forget_drafts(server)


_HANDLERS: dict[str, Callable[..., None]] = {
    types.INITIALIZE: _initialize,
    types.INITIALIZED: _initialized,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: _folders_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _files_changed,
    types.TEXT_DOCUMENT_DID_OPEN: _opened,
    types.TEXT_DOCUMENT_DID_CHANGE: _changed,
    types.TEXT_DOCUMENT_DID_SAVE: _saved,
    types.TEXT_DOCUMENT_DID_CLOSE: _closed,
}
