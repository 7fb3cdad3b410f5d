"""Instruction files that Claude Code does not find, or finds and skips."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.checks.checked_launch import CheckedLaunch, SizedFile
from ctxsim.analysis.checks.codes import Severity
from ctxsim.analysis.checks.mistake import Attempt, Mistake, loading
from ctxsim.engine.decisions import Decision, Reason, name_in, other_file
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES, owner

_SPELLINGS = {
    **{f"{name.lower()}{ending}": name for name in INSTRUCTION_NAMES for ending in ("", ".txt", ".md")},
    "claude-local.md": "CLAUDE.local.md",
    "claude.md.local": "CLAUDE.local.md",
}
_NEAR_RULES = r"(?i)/\.claude/rules?(?=/.*\.md\Z)"
_MAY_BE_A_LINK = (
    r"/(?:CLAUDE(?:\.local)?\.md|AGENTS\.md|\.claude(?:/(?:settings\.json|hooks|skills(?:/[^/.]+(?:/SKILL\.md)?)?"
    r"|(?:rules|agents|commands|output-styles)(?:/[^.]+|/.+\.md)?))?)\Z"
)
_LONGEST_TARGET = 260
_CLAUDES_FILES = r"CLAUDE\.md|\.claude/rules"
_DEFERS = (
    r"(?i)source of truth|canonical|authoritative|mirror|generated|\bin sync\b|\bcopy of\b|auto-?load"
    r"|(?:n't|\bnot) (?:read|load|recogni[sz]e|support)|\bnon-claude|\bother (?:\w+ ){0,2}(?:tools|agents|harnesses)"
)
"""Beside the name of Claude Code's files, these words say that an AGENTS.md repeats them for other tools."""
_POINTER_LINES = 15
_OWN_BYTES = 80
"""With less text of its own than this, an AGENTS.md that names Claude Code's files only points to them."""


class MisnamedFile(NamedTuple):
    file: SizedFile
    right: str
    looked_for: str
    """The right path or, for a rule, its rules folder."""
    right_exists: bool


class UnreadAgentsMd(NamedTuple):
    file: SizedFile
    decision: Decision
    beside: str | None
    """The CLAUDE.md of the same folder, if one loads."""
    import_path: str


class SkippedFile(NamedTuple):
    decision: Decision
    link_target: str


class LinkAsText(NamedTuple):
    written: str
    target: SizedFile
    can_import: bool


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    for path in filter(checked.wants, _named_files(checked)):
        if found := _misnamed(checked, path):
            yield found
    for decision in checked.decided(Reason.BLOCKED_BY_CLAUDE_MD, Reason.NOT_SUPPORTED):
        if found := _unread_agents_md(checked, decision):
            yield found
    yield from _skipped(checked)
    yield from links_as_text(checked)


def links_as_text(checked: CheckedLaunch) -> Iterator[Mistake]:
    """Where git may not make links, as on most Windows machines, it writes a file that holds the link's target."""
    listed = checked.index.related
    if checked.only:
        listed = [checked.only, paths.child(paths.parent(checked.only), "CLAUDE.md")]
    yield from filter(None, (link_as_text(checked, path) for path in dict.fromkeys(listed)))


def link_as_text(checked: CheckedLaunch, path: str) -> Mistake | None:
    entry, fs = checked.fs.lstat(path), checked.fs
    if not (entry and entry.kind == "file" and entry.size <= _LONGEST_TARGET and re.search(_MAY_BE_A_LINK, path)):
        return None
    written = (fs.text(path) or "").strip()
    target = paths.join(paths.parent(path), written)
    if not re.fullmatch(r"[^\s\0@]+", written) or target == path or checked.index.is_sample(path):
        return None
    if not (fs.is_file(target) if paths.extension(path) else "/" in written and fs.is_folder(target)):
        return None
    evidence = LinkAsText(written, checked.sized(target), paths.name(path) in INSTRUCTION_NAMES)
    inside = checked.index.below(target)
    explains = (target, *inside, *(path + file[len(target) :] for file in inside))
    lowered: Severity | None = "note" if checked.loads_at_start(target) else None
    return Mistake("link-as-text", path, 1, evidence, evidence.target.tokens, lowered=lowered, explains=explains)


def _named_files(checked: CheckedLaunch) -> Iterator[str]:
    """Local files are mostly ignored by git, so their usual folders are listed too."""
    cwd, config = checked.setup.cwd, checked.setup.config_dir
    local = (
        paths.child(folder, name) for folder in (cwd, f"{cwd}/.claude", config) for name in checked.fs.names(folder)
    )
    listed = [checked.only] if checked.only else checked.index.related
    inside = (path for path in listed if paths.is_within(path, cwd) and not checked.index.is_sample(path))
    return iter(dict.fromkeys((*local, *inside)))


def _misnamed(checked: CheckedLaunch, path: str) -> Mistake | None:
    right = _right_place(checked, path)
    if right is None or right == path or checked.loads(path) or not checked.source(path):
        return None
    is_rule = "/.claude/rules/" in right
    if checked.fs.lstat(right) and (is_rule or paths.name(right) != paths.name(path)):
        return None
    looked_for = right[: right.rfind("/.claude/rules/") + len("/.claude/rules")] if is_rule else right
    evidence = MisnamedFile(checked.sized(path), right, looked_for, bool(checked.fs.lstat(right)))
    attempts, cause = (Attempt(loading(right), (), right),), checked.names(looked_for)
    return Mistake("misnamed-file", path, 1, evidence, evidence.file.tokens, cause=cause, attempts=attempts)


def _right_place(checked: CheckedLaunch, path: str) -> str | None:
    if near := re.search(_NEAR_RULES, path):
        return f"{path[: near.start()]}/.claude/rules{path[near.end() :]}"
    folder, name = paths.parent(path), _SPELLINGS.get(paths.name(path).lower())
    if name is None or (name == "AGENTS.md" and checked.conversation.state.conversation.startup.agents_md_obstacle):
        return None
    if folder == checked.setup.config_dir:
        return paths.child(folder, name) if name == "CLAUDE.md" else None
    if paths.name(folder).lower() == ".claude":
        return paths.child(paths.parent(folder), name if name == "CLAUDE.local.md" else f".claude/{name}")
    return paths.child(folder, name) if paths.name(path) == name or _is_meant(checked, path) else None


def _is_meant(checked: CheckedLaunch, path: str) -> bool:
    """Return whether it is meant as an instruction file. `docs/providers/claude.md` is a page about Claude."""
    folder, name = paths.parent(path), paths.name(path)
    if (
        name.startswith("CLAUDE")
        or folder in (checked.root, checked.setup.cwd)
        or folder in checked.index.with_manifest
    ):
        return True
    steps = paths.relative(folder, checked.root).lower().split("/")
    if not name.lower().startswith("claude") or any(step.startswith(("doc", ".")) for step in steps):
        return False
    others = [paths.extension(other) for other in checked.fs.names(folder) if other not in (name, "README.md")]
    return any(others) and ".md" not in others and ".mdx" not in others


def _unread_agents_md(checked: CheckedLaunch, decision: Decision) -> Mistake | None:
    path, source = decision.path, checked.source(decision.path)
    if not (source and checked.wants(path) and paths.is_within(path, checked.root)):
        return None
    if checked.loads(path) or checked.index.is_sample(path) or _is_for_other_tools(checked, path, source.document.text):
        return None
    places = [paths.child(owner(path), name) for name in ("CLAUDE.md", ".claude/CLAUDE.md")]
    beside = next(filter(checked.loads, places), None)
    import_path = paths.relative(path, paths.parent(checked.real(beside or places[0])))
    evidence = UnreadAgentsMd(checked.sized(path), decision, beside, import_path)
    cause = None if owner(path) == checked.root else f"{other_file(decision) or name_in(decision)}:{bool(beside)}"
    lowered: Severity | None = "note" if _is_read_on_demand(checked, path) else None
    return Mistake("agents-md-not-loaded", path, 1, evidence, evidence.file.tokens, lowered=lowered, cause=cause)


def _is_for_other_tools(checked: CheckedLaunch, path: str, text: str) -> bool:
    """Return whether it is in another tool's folder, points to Claude Code's files, or copies what loads there."""
    folder = owner(path)
    if "/." in folder[len(checked.root) :]:
        return True
    there = [
        file for file in checked.instructions.values() if paths.is_within(folder, file.folder) and not file.patterns
    ]
    if not any(file.folder == folder for file in there):
        return False
    known = {paragraph.text for file in there for paragraph in paragraphs.split(file.text)}
    every = list(paragraphs.split(text))
    pointers = [each for each in every if each.row < _POINTER_LINES and re.search(_CLAUDES_FILES, each.text)]
    own = [each for each in every if each.text not in known and each not in pointers]
    if pointers and sum(len(each.text.encode(errors="replace")) for each in own) < _OWN_BYTES:
        return True
    return any(re.search(_DEFERS, each.text) for each in pointers) or sum(
        each.text in known for each in every
    ) >= 0.6 * len(every)


def _is_read_on_demand(checked: CheckedLaunch, path: str) -> bool:
    """Return whether the top's instructions send the model to a nested AGENTS.md when it needs it."""
    name = paths.relative(path, checked.root)
    top = [*(item.text or "" for item in checked.start), checked.fs.text(paths.child(checked.root, "AGENTS.md")) or ""]
    return "/" in name and any(name in text for text in top)


def _skipped(checked: CheckedLaunch) -> Iterator[Mistake]:
    reasons = (Reason.TOO_LARGE, Reason.UNREADABLE, Reason.NUL_IN_IMPORT, Reason.NOT_A_FILE, Reason.MISSING)
    for decision in checked.decided(*reasons):
        path, entry = decision.path, checked.fs.lstat(decision.path)
        if entry is None or not checked.wants(path):
            continue
        if decision.reason in (Reason.MISSING, Reason.NOT_A_FILE) and paths.name(path) not in INSTRUCTION_NAMES:
            continue
        if decision.reason is Reason.MISSING and (checked.may_lead_somewhere(path) or checked.index.is_sample(path)):
            continue
        yield Mistake("file-skipped", path, 1, SkippedFile(decision, entry.target))
