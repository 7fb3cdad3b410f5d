"""The sections of an open file, where one could go, and its move as edits for the editor to make."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.edits import patches
from ctxsim.analysis.moving import move, sections
from ctxsim.analysis.moving.destinations import DestinationKind
from ctxsim.analysis.moving.sections import Section
from ctxsim.api.changing import applying, moving
from ctxsim.api.editing.setup_file import SetupFile, TextSpan
from ctxsim.engine.instructions.places import owner
from ctxsim.errors import CtxsimError
from ctxsim.fs.rewrites import Rewrite
from ctxsim.report.moving import choices
from ctxsim.report.moving.choices import DestinationChoice

__all__ = ["EditorMove", "FileEdit", "Section", "destinations", "headings", "moved"]

_MOST_OF_A_KIND = 12


class FileEdit(NamedTuple):
    """Replace `span` of the file's `text` with `new`."""

    path: str
    text: str | None
    """None for a file that is created."""
    span: TextSpan
    new: str


class EditorMove(NamedTuple):
    edits: list[FileEdit]
    """The destination comes first, so that no text is lost if the editor stops between the two."""
    message: str
    has_warnings: bool


def headings(file: SetupFile) -> list[Section]:
    """Return the sections that have a heading. A file that does not load has none."""
    own = file.instruction
    if own is None or own.scope == "auto_memory":
        return []
    others = file.checked.instructions.values()
    imported = [(at.line or 0, other.tokens) for other in others for at in other.imported_by if at.path == own.path]
    return [
        each for each in sections.of_file(file.checked.conversation.state.world, own.source, imported) if each.level
    ]


def destinations(file: SetupFile, line: int) -> list[DestinationChoice]:
    """Suggest a new skill, a new rule, the nested files of some folders, and the path rules that there are."""
    before = applying.original(file.project.current._inputs)
    headline, top = move.heading_at(before, file.path, line), before.setup.cwd
    is_own = paths.is_within(file.path, before.setup.config_dir)
    home = before.setup.config_dir if is_own else paths.child(top, ".claude")
    name = "-".join(re.findall(r"[^\W_]+", headline.title.lower())[:6]) or "section"
    text = "".join(patches.lines(file.text)[line - 1 : headline.last_line])

    def places() -> Iterator[tuple[DestinationKind, str]]:
        yield "skill", f"{home}/skills/{name}/SKILL.md"
        yield "rule", f"{home}/rules/{name}.md"
        base = owner(file.path) if file.instruction and not file.instruction.at_start else top
        yield from (("nested", paths.child(folder, "CLAUDE.md")) for folder in _folders(file, base, text) if not is_own)
        rules = [path for path, lazy in before.reads.lazy_files.items() if lazy.patterns and lazy.groups]
        yield from (("rule", path) for path in rules[:_MOST_OF_A_KIND] if paths.is_within(path, f"{home}/rules"))

    return [
        choices.choice(kind, before.names(path), headline.title, exists=before.fs.is_file(path))
        for kind, path in dict.fromkeys(places())
        if before.fs.real(path) != file.path
    ]


def _folders(file: SetupFile, base: str, text: str) -> list[str]:
    """Return the folders below `base` that the section names, and then those right below it."""
    below = {paths.parent(path) for path in file.project.index.below(base)} - {base}
    known = {step for folder in below for step in paths.lineage(folder) if len(step) > len(base)}
    named = (paths.join(base, word.lstrip("/")) for word in re.findall(r"[\w.@/-]+/", text))
    first = sorted(folder for folder in known if paths.parent(folder) == base)
    usable = (folder for folder in (*named, *first) if folder in known and "/." not in folder[len(base) :])
    return list(dict.fromkeys(usable))[:_MOST_OF_A_KIND]


def moved(file: SetupFile, line: int, destination: str, patterns: Sequence[str], description: str | None) -> EditorMove:
    """Simulate the move on the text as it is in the editor. Nothing is written."""
    result = file.project.current.move(file.path, line, destination, paths=patterns, description=description)
    report, rewrites = moving.report(result), sorted(result._facts.edit.rewrites, key=lambda one: one.path == file.path)
    message = " ".join((report.summary, moving.done(result), *report.effects, *report.warnings))
    return EditorMove([_as_edit(file, rewrite) for rewrite in rewrites], message, bool(report.warnings))


def _as_edit(file: SetupFile, rewrite: Rewrite) -> FileEdit:
    """Return the edit of the lines that differ, so that the editor keeps its cursor and marks on the others."""
    try:
        old, new = (patches.lines((data or b"").decode()) for data in (rewrite.old, rewrite.new))
    except UnicodeDecodeError:
        raise CtxsimError(f"{file.checked.names(rewrite.path)} is not UTF-8, so use `ctxsim move` for it.") from None
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    span = TextSpan(len("".join(old[:head])), len("".join(old[: len(old) - tail])))
    text = "".join(new[head : len(new) - tail])
    # The editor keeps a byte order mark itself.
    return FileEdit(rewrite.path, None if rewrite.old is None else "".join(old), span, text.removeprefix("\ufeff"))


def _shared_start(old: list[str], new: list[str]) -> int:
    differing = (index for index, (was, now) in enumerate(zip(old, new, strict=False)) if was != now)
    return next(differing, min(len(old), len(new)))
