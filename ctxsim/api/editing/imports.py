"""The `@` imports of an open file: where they lead, what they cost, and how their paths can go on."""

import re
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.file_index import has_instruction_name
from ctxsim.api.editing.setup_file import SetupFile, TextSpan
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.report.editor import hints
from ctxsim.text.markdown.document import prepare

_TYPED_IMPORT = re.compile(r"(?:\A|\s)@((?:[^\s\\]|\\ )*+)\Z")
_LONGEST_PATH = 1000


class ImportLink(NamedTuple):
    span: TextSpan
    line: int
    target: str


class PathCompletion(NamedTuple):
    label: str
    is_folder: bool
    rank: int
    """The lowest is offered first."""
    escaped: str
    """The label as an import spells it."""
    replaces: str
    """The end of what has been typed."""
    new_text: str


def links(file: SetupFile) -> list[ImportLink]:
    """Return the imports that name a file. The checks report the others."""
    instruction, found = file.instruction, list[ImportLink]()
    if instruction is None or instruction.scope == "auto_memory":
        return found
    for written in instruction.source.document.imports:
        target = _locate(file, written.path)
        if file.checked.fs.is_file(target):
            span = file.columns(written.line, written.column, written.column + len(f"@{written.token}"))
            found.append(ImportLink(span, written.line, target))
    return found


def explain(file: SetupFile, link: ImportLink) -> str:
    """Say when an import loads and what it costs, or why it does not load."""
    checked, target = file.checked, link.target
    refusal, imported = _refusal(file, link), checked.instructions.get(target)
    if refusal or imported is None:
        return hints.skipped_import(checked, target, refusal)
    further = [other for other in checked.instructions.values() if any(at.path == target for at in other.imported_by)]
    return hints.loaded_import(checked, imported, further)


def completions(file: SetupFile, before_cursor: str) -> list[PathCompletion]:
    """Return what can be imported from the folder that is being typed at the end of `before_cursor`."""
    typed = _TYPED_IMPORT.search(before_cursor[-_LONGEST_PATH:])
    if typed is None or not (file.instruction or has_instruction_name(file.path)):
        return []
    fs, text_extensions = file.checked.fs, ("", *file.checked.client.text_extensions)
    above, slash, partial = typed[1].rpartition("/")
    folder = fs.real(_locate(file, (above + slash).replace("\\ ", " ")))
    if folder is None:
        return []
    found = []
    for name in fs.names(folder):
        path = paths.child(folder, name)
        is_folder, extension = fs.is_folder(path), paths.extension(path)
        if name == ".git" or path == file.path or not (is_folder or extension in text_extensions):
            continue
        label = f"{name}/" if is_folder else name
        escaped = label.replace(" ", "\\ ")
        rank = 0 if extension == ".md" else 1 if is_folder else 2
        new_text = escaped if slash or _can_start_import(file, escaped[0]) else f"./{escaped}"
        found.append(PathCompletion(label, is_folder, rank, escaped, partial, new_text))
    return found


def _locate(file: SetupFile, path: str) -> str:
    return file.checked.launch.syntax.imported(path, paths.parent(file.path))


def _refusal(file: SetupFile, link: ImportLink) -> Decision | None:
    """Return the decision that keeps the import from loading, if there is one."""
    for decision in file.checked.decisions:
        cause = decision.chain[-1] if decision.path == link.target and decision.chain else None
        if cause and cause.line == link.line and file.checked.real(cause.path) == file.path:
            return None if decision.loaded or decision.reason in (Reason.WAITING, Reason.ALREADY_LOADED) else decision
    return None


def _can_start_import(file: SetupFile, character: str) -> bool:
    """Claude Code refuses some first characters, such as an accented letter."""
    imports = prepare(f"@{character}", file.checked.client.text).imports
    return bool(imports) and imports[0].refusal != "first_character"
