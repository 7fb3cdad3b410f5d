"""Findings and their quick fixes, and the dimming of text that does not reach the model."""

from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.api import checking
from ctxsim.editor.files.open_file import OpenFile
from ctxsim.engine.events import Subagent
from ctxsim.report.checks.finding import Finding, Fix
from ctxsim.text.markdown import comments

SOURCE = "ctxsim"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def of(file: OpenFile) -> list[types.Diagnostic]:
    found = [_diagnostic(file, finding) for finding in file.findings]
    if instruction := file.instruction:
        found += (*_stripped(file, instruction), *_cut_off(file, instruction))
    elif paths.name(file.real) == "MEMORY.md":
        found += islice(_cut_off_for_agents(file), 1)
    return found


def refusal(message: str) -> types.Diagnostic:
    """For the file that keeps ctxsim from answering at all."""
    top = types.Range(types.Position(0, 0), types.Position(1, 0))
    return types.Diagnostic(top, message, types.DiagnosticSeverity.Error, source=SOURCE)


def quick_fixes(file: OpenFile, wanted: types.Range, *, can_rename: bool) -> list[types.CodeAction]:
    near = [one for one in file.findings if wanted.start.line <= _range(file, one).start.line <= wanted.end.line]
    return [
        types.CodeAction(
            one.fix.title,
            types.CodeActionKind.QuickFix,
            diagnostics=[_diagnostic(file, one)],
            is_preferred=True,
            edit=_edit(file, one.fix),
        )
        for one in checking.with_fixes(file.scene, near, file.findings)
        if one.fix and (can_rename or not one.fix.rename)
    ]


def _diagnostic(file: OpenFile, finding: Finding) -> types.Diagnostic:
    return types.Diagnostic(
        _range(file, finding), finding.message, _SEVERITIES[finding.severity], finding.code, source=SOURCE
    )


def _range(file: OpenFile, finding: Finding) -> types.Range:
    text, line = file.text, finding.line
    return (
        text.columns(line, *finding.columns) if finding.columns else text.range(text.offset(line), text.line_end(line))
    )


def _edit(file: OpenFile, fix: Fix) -> types.WorkspaceEdit:
    edits = [
        types.TextEdit(file.text.columns(edit.line, edit.column, edit.column + len(edit.old)), edit.new)
        for edit in fix.edits
    ]
    if not fix.rename:
        return types.WorkspaceEdit(changes={file.uri: edits})
    document = types.OptionalVersionedTextDocumentIdentifier(file.uri, file.version)
    rename = types.RenameFile(file.folder.link(file.real), file.folder.link(fix.rename))
    return types.WorkspaceEdit(
        document_changes=[types.TextDocumentEdit(document, edits), rename] if edits else [rename]
    )


def _stripped(file: OpenFile, instruction: CheckedFile) -> Iterator[types.Diagnostic]:
    text = file.text
    for removal in dict.fromkeys(instruction.source.document.removals):
        lines = (text.offset(removal.first_line), text.line_end(removal.last_line))
        if removal.kind == "comment":
            for span in comments.find(text.raw, lines):
                yield _dimmed(text.range(*span), "stripped", "The client strips this comment, so it costs nothing.")
        elif removal.kind == "definition":
            yield _dimmed(text.range(*lines), "stripped", "The client strips link definitions from a file with `<!--`.")


def _cut_off(file: OpenFile, instruction: CheckedFile) -> Iterator[types.Diagnostic]:
    item = next((item for item in file.scene.start if item.path == instruction.path and item.cut), None)
    if item is None:
        return
    # The cut may fall inside a line, so it is found from the end of what is kept.
    kept = (item.text or "").split("\n")
    text, line = file.text, instruction.source.document.source_lines[len(kept) - 1]
    is_whole = len(kept) > 1 or text.offset(line, len(kept[0])) >= text.line_end(line)
    start = text.offset(line + 1) if is_whole else text.offset(line, len(kept[0]))
    yield _past_the_cutoff(file, start)


def _cut_off_for_agents(file: OpenFile) -> Iterator[types.Diagnostic]:
    start = file.scene.conversation
    for agent in start.state.process.catalog.agents:
        steps = start.after(Subagent(agent.name)).latest.subagent if agent.memory else None
        for made in steps[0].decisions if steps else ():
            if made.loaded and made.chain and file.scene.wants(made.path):
                yield _past_the_cutoff(file, file.text.offset(made.chain[-1].line or 1))


def _past_the_cutoff(file: OpenFile, start: int) -> types.Diagnostic:
    rest = file.text.range(start, len(file.text.raw))
    return _dimmed(rest, "cut-off", "This lies past the cutoff, so the model never gets it.")


def _dimmed(where: types.Range, code: str, message: str) -> types.Diagnostic:
    hint, faded = types.DiagnosticSeverity.Hint, [types.DiagnosticTag.Unnecessary]
    return types.Diagnostic(where, message, hint, code, source=SOURCE, tags=faded)
