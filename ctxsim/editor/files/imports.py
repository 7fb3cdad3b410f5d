"""`@` imports: links, a hover with their cost, and completion of their paths."""

import re
from collections.abc import Iterator

from lsprotocol import types

from ctxsim import paths
from ctxsim.analysis.checks.file_index import has_instruction_name
from ctxsim.editor.files.open_file import OpenFile
from ctxsim.engine.decisions import Place, Reason
from ctxsim.report.checks.phrases import when_it_loads, with_size
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted
from ctxsim.text.markdown.document import prepare
from ctxsim.text.markdown.imports import Import

_TYPED = re.compile(r"(?:\A|\s)@((?:[^\s\\]|\\ )*+)\Z")
_LONGEST_PATH = 1000


def links(file: OpenFile) -> list[types.DocumentLink]:
    return [types.DocumentLink(where, file.folder.link(target)) for _, where, target in _imports(file)]


def hover(file: OpenFile, position: types.Position) -> types.Hover | None:
    for token, where, target in _imports(file):
        if where.start <= position <= where.end:
            # As plain text, since it quotes names from the repository.
            return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, _cost(file, token, target)), where)
    return None


def completions(file: OpenFile, position: types.Position) -> list[types.CompletionItem]:
    typed = _TYPED.search(file.text.before(position)[-_LONGEST_PATH:])
    if typed is None or not (file.instruction or has_instruction_name(file.real)):
        return []
    scene = file.scene
    above, slash, partial = typed[1].rpartition("/")
    folder = scene.fs.real(_located(file, (above + slash).replace("\\ ", " ")))
    where, items = file.text.ending_at(position, partial), []
    for name in scene.fs.names(folder) if folder else ():
        path = paths.child(folder or "", name)
        is_folder, extension = scene.fs.is_folder(path), paths.extension(path)
        if name == ".git" or path == file.real or not (is_folder or extension in ("", *scene.client.text_extensions)):
            continue
        written = name.replace(" ", "\\ ") + "/" * is_folder
        items.append(
            types.CompletionItem(
                name + "/" * is_folder,
                kind=types.CompletionItemKind.Folder if is_folder else types.CompletionItemKind.File,
                sort_text=f"{0 if extension == '.md' else 1 if is_folder else 2}{name}",
                filter_text=written,
                text_edit=types.TextEdit(where, written if slash else _startable(file, written)),
            )
        )
    return items


def _imports(file: OpenFile) -> Iterator[tuple[Import, types.Range, str]]:
    """Those that name a file. The others are for the checks to judge."""
    instruction = file.instruction
    if instruction is None or instruction.scope == "auto_memory":
        return
    for token in instruction.source.document.imports:
        if file.scene.fs.is_file(target := _located(file, token.path)):
            yield token, file.text.columns(token.line, token.column, token.column + len(f"@{token.token}")), target


def _located(file: OpenFile, path: str) -> str:
    return paths.locate(path, paths.parent(file.real), file.scene.launch.home)


def _cost(file: OpenFile, token: Import, target: str) -> str:
    scene = file.scene

    def is_here(place: Place) -> bool:
        return place.line == token.line and scene.real(place.path) == file.real

    made = (one for one in scene.decisions if one.path == target and one.chain and is_here(one.chain[-1]))
    decision, loaded = next(made, None), scene.instructions.get(target)
    if decision and not decision.loaded and decision.reason not in (Reason.WAITING, Reason.ALREADY_LOADED):
        return f"This import does not load {with_size(scene, target)}: {clause(decision, scene.names)}."
    if loaded is None:
        return f"This import does not load {with_size(scene, target)}."
    further = [one for one in scene.instructions.values() if any(place.path == target for place in one.imported_by)]
    told = f"{with_size(scene, target)} loads {when_it_loads(scene, loaded)}."
    if further:
        total = loaded.tokens + sum(one.tokens for one in further)
        told += f" With the {counted(len(further), 'file')} that it imports, that is {counted(total, 'token')}."
    return told


def _startable(file: OpenFile, written: str) -> str:
    """The client refuses some first characters, such as an accented letter."""
    tokens = prepare(f"@{written[0]}", file.scene.client.text).imports
    return written if tokens and tokens[0].refusal != "first_character" else f"./{written}"
