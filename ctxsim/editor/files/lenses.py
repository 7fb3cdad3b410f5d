"""Above an instruction file, its cost. Above `paths`, the files that match."""

from lsprotocol import types

from ctxsim.editor.files.open_file import OpenFile
from ctxsim.report.wording import counted
from ctxsim.text.yaml import frontmatter

LIST_MATCHES = "ctxsim.listMatches"


def of(file: OpenFile) -> list[types.CodeLens]:
    instruction = file.instruction
    if instruction is None:
        return []
    cost = f"{counted(instruction.tokens, 'token')} " + ("on each match" if instruction.patterns else "when it loads")
    if instruction.at_start:
        cost = f"{counted(instruction.tokens, 'token')} in every conversation"
    lenses = [_lens(file, 1, types.Command(cost, ""))]
    if instruction.patterns:
        line = frontmatter.parse(instruction.source.raw, file.scene.client.yaml).lines.get("paths", 1)
        count = len(matching(file))
        title = counted(count, "matching file") if count else "No matching file"
        lenses.append(_lens(file, line, types.Command(title, LIST_MATCHES if count else "", arguments=[file.uri])))
    return lenses


def matching(file: OpenFile) -> list[str]:
    rule = file.instruction
    return file.folder.matching(rule.patterns, rule.base) if rule and rule.patterns and rule.base else []


def _lens(file: OpenFile, line: int, command: types.Command) -> types.CodeLens:
    return types.CodeLens(file.text.columns(line, 0, 0), command)
