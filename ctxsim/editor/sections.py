"""The lens and the code action on each heading, and the command that moves its section."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcInvalidParams

from ctxsim.api.editing import section_moves
from ctxsim.api.editing.section_moves import EditorMove, Section
from ctxsim.api.values import CtxsimError
from ctxsim.editor.addresses import Positions, uri_of
from ctxsim.editor.open_file import OpenFile
from ctxsim.editor.server import Server, refusing
from ctxsim.report.moving import choices, sections

MOVE_SECTION = "ctxsim.moveSection"
KIND = "refactor.move"
_USAGE = f"{MOVE_SECTION} takes a URI and a line, and then perhaps a destination, its patterns and its description."
_Change = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile


def lenses(server: Server, file: OpenFile) -> list[types.CodeLens]:
    command = MOVE_SECTION if _can_move(server) else ""
    return [
        types.CodeLens(where, types.Command(sections.lens(section), command, arguments=[file.uri, section.line]))
        for section, where in _headings(server, file)
    ]


def code_actions(server: Server, file: OpenFile, wanted: types.Range) -> list[types.CodeAction]:
    """Nothing is simulated until the user chooses the action, since an editor asks at each move of the cursor."""
    found = []
    for section, where in _headings(server, file) if _can_move(server) else ():
        if where.start.line == wanted.start.line:
            command = types.Command(choices.action(section.heading), MOVE_SECTION, arguments=[file.uri, section.line])
            found.append(types.CodeAction(command.title, KIND, command=command))
    return found


def register(server: Server) -> None:
    @server.command(MOVE_SECTION)
    async def move_section(*arguments: Any) -> object:
        """Without a destination, VS Code gets the choices, and any other editor asks its user for one."""
        match arguments:
            case (str(uri), int(line)) if server.has_views:
                with refusing():
                    return [choice._asdict() for choice in section_moves.destinations(_opened(server, uri).file, line)]
            case (str(uri), int(line)):
                choice = await _ask(server, uri, line)
                return choice and await _move(server, uri, line, choice.value, [], choice.suggestion or None)
            case (str(uri), int(line), str(destination), list(patterns), str() | None as description):
                if all(isinstance(pattern, str) for pattern in patterns):
                    return await _move(server, uri, line, destination, patterns, description)
        raise JsonRpcInvalidParams(_USAGE)


async def _ask(server: Server, uri: str, line: int) -> choices.DestinationChoice | None:
    """LSP can ask only with the buttons of a message, so what needs typing is left out."""
    with refusing():
        file = _opened(server, uri).file
        ready = {one.label: one for one in section_moves.destinations(file, line) if one.suggestion or not one.asks}
        actions = list(map(types.MessageActionItem, ready))
        request = types.ShowMessageRequestParams(types.MessageType.Info, choices.QUESTION, actions)
        answer = await server.window_show_message_request_async(request)
        if answer and _opened(server, uri).file.text != file.text:
            raise CtxsimError("The file has changed meanwhile, so nothing is moved.")
    return ready.get(answer.title) if answer else None


async def _move(
    server: Server, uri: str, line: int, destination: str, patterns: list[str], description: str | None
) -> dict[str, object]:
    """Have the editor make the edits, so that they can be undone. extension/src/sections.ts describes the answer."""
    with refusing():
        file = _opened(server, uri)
        move = section_moves.moved(file.file, line, destination, patterns, description)
        changes = list(_changes(server, file, move))
        edit = types.ApplyWorkspaceEditParams(types.WorkspaceEdit(document_changes=changes))
        if not (await server.workspace_apply_edit_async(edit)).applied:
            raise CtxsimError("The editor did not make the edits.")
    if not server.has_views:
        kind = types.MessageType.Warning if move.has_warnings else types.MessageType.Info
        server.window_show_message(types.ShowMessageParams(kind, move.message))
    uris = [change.text_document.uri for change in changes if isinstance(change, types.TextDocumentEdit)]
    return {"message": move.message, "hasWarnings": move.has_warnings, "uris": uris}


def _changes(server: Server, file: OpenFile, move: EditorMove) -> Iterator[_Change]:
    for edit in move.edits:
        is_source = edit.path == file.file.path
        uri = file.uri if is_source else uri_of(file.file.project.editor_path(edit.path))
        if edit.text is None:
            yield types.CreateFile(uri)
        where = Positions(edit.text or "", server.workspace.position_codec).range(*edit.span)
        document = types.OptionalVersionedTextDocumentIdentifier(uri, file.version if is_source else None)
        yield types.TextDocumentEdit(document, [types.TextEdit(where, edit.new)])


def _opened(server: Server, uri: str) -> OpenFile:
    if file := server.open_file(uri):
        return file
    raise CtxsimError("This is not an instruction file.")


def _headings(server: Server, file: OpenFile) -> Iterator[tuple[Section, types.Range]]:
    positions = Positions(file.file.text, server.workspace.position_codec)
    for section in section_moves.headings(file.file):
        offset = file.file.offset(section.line)
        yield section, positions.range(offset, offset)


def _can_move(server: Server) -> bool:
    operations = get_capability(server.client_capabilities, "workspace.workspace_edit.resource_operations") or ()
    return "create" in operations and all(
        map(server.can, ("workspace.apply_edit", "workspace.workspace_edit.document_changes"))
    )
