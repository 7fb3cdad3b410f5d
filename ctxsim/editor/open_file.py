"""An open file that is part of the set-up, with each answer about it as LSP's types."""

from lsprotocol import types
from pygls.workspace import PositionCodec

from ctxsim.api.editing import dimming, imports
from ctxsim.api.editing.setup_file import QuickFix, SetupFile, TextSpan
from ctxsim.api.values import CtxsimError, ErrorAtLine
from ctxsim.editor.addresses import Positions, uri_of

LIST_MATCHES = "ctxsim.listMatches"
_SOURCE = "ctxsim"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def refusal(error: CtxsimError) -> types.Diagnostic:
    """Return the diagnostic for a file that keeps ctxsim from answering at all."""
    line = (error.line if isinstance(error, ErrorAtLine) else None) or 1
    whole_line = types.Range(types.Position(line - 1, 0), types.Position(line, 0))
    return types.Diagnostic(whole_line, str(error), types.DiagnosticSeverity.Error, source=_SOURCE)


class OpenFile:
    def __init__(self, uri: str, version: int | None, file: SetupFile, codec: PositionCodec) -> None:
        self.uri, self.version, self.file = uri, version, file
        self._positions = Positions(file.text, codec)

    def diagnostics(self) -> list[types.Diagnostic]:
        file, hint, faded = self.file, types.DiagnosticSeverity.Hint, [types.DiagnosticTag.Unnecessary]
        findings = (
            self._diagnostic(file.span_of(finding), finding.message, finding.severity, finding.code)
            for finding in file.findings
        )
        dimmed = (
            types.Diagnostic(self._range(text.span), text.message, hint, text.code, source=_SOURCE, tags=faded)
            for text in dimming.dimmed_texts(file)
        )
        return [*findings, *dimmed]

    def code_actions(self, wanted: types.Range, *, can_rename: bool) -> list[types.CodeAction]:
        file, lines = self.file, range(wanted.start.line, wanted.end.line + 1)
        near = [finding for finding in file.findings if self._range(file.span_of(finding)).start.line in lines]
        return [self._code_action(fix) for fix in file.quick_fixes(near) if can_rename or not fix.rename]

    def lenses(self) -> list[types.CodeLens]:
        return [
            types.CodeLens(
                self._positions.range(lens.offset, lens.offset),
                types.Command(lens.title, LIST_MATCHES if lens.lists_matches else "", arguments=[self.uri]),
            )
            for lens in self.file.lenses()
        ]

    def matching_files(self) -> dict[str, str]:
        """Return the URI of each file that its patterns match, by label."""
        return {label: self._uri(path) for label, path in self.file.matching_files().items()}

    def links(self) -> list[types.DocumentLink]:
        return [types.DocumentLink(self._range(link.span), self._uri(link.target)) for link in imports.links(self.file)]

    def hover(self, position: types.Position) -> types.Hover | None:
        for link in imports.links(self.file):
            where = self._range(link.span)
            if where.start <= position <= where.end:
                # As plain text, since it quotes names from the repository.
                text = types.MarkupContent(types.MarkupKind.PlainText, imports.explain(self.file, link))
                return types.Hover(text, where)
        return None

    def completions(self, position: types.Position) -> list[types.CompletionItem]:
        return [
            types.CompletionItem(
                entry.label,
                kind=types.CompletionItemKind.Folder if entry.is_folder else types.CompletionItemKind.File,
                sort_text=f"{entry.rank}{entry.label}",
                filter_text=entry.escaped,
                text_edit=types.TextEdit(self._positions.range_before(position, entry.replaces), entry.new_text),
            )
            for entry in imports.completions(self.file, self._positions.text_before(position))
        ]

    def _diagnostic(self, span: TextSpan, message: str, severity: str, code: str) -> types.Diagnostic:
        return types.Diagnostic(self._range(span), message, _SEVERITIES[severity], code, source=_SOURCE)

    def _code_action(self, fix: QuickFix) -> types.CodeAction:
        finding = fix.finding
        diagnostic = self._diagnostic(self.file.span_of(finding), finding.message, finding.severity, finding.code)
        kind = types.CodeActionKind.QuickFix
        return types.CodeAction(fix.title, kind, diagnostics=[diagnostic], is_preferred=True, edit=self._edit(fix))

    def _edit(self, fix: QuickFix) -> types.WorkspaceEdit:
        edits = [types.TextEdit(self._range(span), new_text) for span, new_text in fix.edits]
        if not fix.rename:
            return types.WorkspaceEdit(changes={self.uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(self.uri, self.version)
        rename = types.RenameFile(self._uri(self.file.path), self._uri(fix.rename))
        return types.WorkspaceEdit(
            document_changes=[types.TextDocumentEdit(document, edits), rename] if edits else [rename]
        )

    def _range(self, span: TextSpan) -> types.Range:
        return self._positions.range(span.start, span.end)

    def _uri(self, path: str) -> str:
        return uri_of(self.file.project.editor_path(path))
