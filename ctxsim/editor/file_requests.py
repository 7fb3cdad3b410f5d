"""The LSP requests about one file."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcInvalidParams

from ctxsim.api.values import CtxsimError
from ctxsim.editor import sections
from ctxsim.editor.open_file import LIST_MATCHES, OpenFile
from ctxsim.editor.server import Server, refusing
from ctxsim.report.editor import hints

_MOST_CHOICES = 200
"""LSP can show a list only as the buttons of a message."""


def is_wanted(kind: str, context: types.CodeActionContext) -> bool:
    """Return whether the editor asks for code actions of this kind. A kind includes those below it."""
    return context.only is None or any(not only or (kind + ".").startswith(only + ".") for only in context.only)


def register(server: Server) -> None:
    def feature(method: str, options: object, answer: Callable[[OpenFile, Any], object]) -> None:
        def handle(params: Any) -> object:
            # A refusal is published as a diagnostic, once.
            with suppress(CtxsimError):
                file = server.open_file(params.text_document.uri)
                return file and answer(file, params)
            return None

        server.feature(method, options)(handle)

    def quick_fixes(file: OpenFile, params: types.CodeActionParams) -> list[types.CodeAction]:
        if not is_wanted(types.CodeActionKind.QuickFix, params.context):
            return []
        operations = get_capability(server.client_capabilities, "workspace.workspace_edit.resource_operations")
        can_rename = "rename" in (operations or ()) and server.can("workspace.workspace_edit.document_changes")
        return file.code_actions(params.range, can_rename=can_rename)

    def code_actions(file: OpenFile, params: types.CodeActionParams) -> list[types.CodeAction]:
        moves = sections.code_actions(server, file, params.range) if is_wanted(sections.KIND, params.context) else []
        return [*quick_fixes(file, params), *moves]

    def lenses(file: OpenFile, _: object) -> list[types.CodeLens]:
        return [*file.lenses(), *sections.lenses(server, file)]

    sections.register(server)
    feature(types.TEXT_DOCUMENT_HOVER, None, lambda file, params: file.hover(params.position))
    feature(types.TEXT_DOCUMENT_DOCUMENT_LINK, types.DocumentLinkOptions(), lambda file, _: file.links())
    feature(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions(), lenses)
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix, sections.KIND])
    feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds, code_actions)
    feature(
        types.TEXT_DOCUMENT_COMPLETION,
        types.CompletionOptions(trigger_characters=["@", "/"]),
        lambda file, params: file.completions(params.position),
    )

    @server.command(LIST_MATCHES)
    async def list_matches(*uris: Any) -> list[dict[str, str]] | None:
        if len(uris) != 1 or not isinstance(uris[0], str):
            raise JsonRpcInvalidParams(f"{LIST_MATCHES} takes one argument, the URI of a rule.")
        with refusing():
            file = server.open_file(uris[0])
            found = file.matching_files() if file else {}
        if server.has_views:
            return [{"label": name, "description": "", "value": link} for name, link in found.items()]
        actions = [types.MessageActionItem(name) for name in list(found)[:_MOST_CHOICES]]
        title = hints.matches_title(len(actions), len(found))
        if not server.can("window.show_document.support"):
            names = "\n".join((title, *(action.title for action in actions)))
            server.window_show_message(types.ShowMessageParams(types.MessageType.Info, names))
            return None
        request = types.ShowMessageRequestParams(types.MessageType.Info, title, actions)
        if (chosen := await server.window_show_message_request_async(request)) and chosen.title in found:
            server.window_show_document(types.ShowDocumentParams(found[chosen.title], take_focus=True))
        return None
