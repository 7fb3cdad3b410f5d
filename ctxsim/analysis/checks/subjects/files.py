"""Instruction files that Claude Code does not find, or finds and skips."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.checks.checked_launch import CheckedLaunch, SizedFile
from ctxsim.analysis.checks.mistake import Attempt, Mistake, loading
from ctxsim.engine.decisions import Decision, Reason, name_in, other_file
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES, owner

_SPELLINGS = {
    **{f"{name.lower()}{ending}": name for name in INSTRUCTION_NAMES for ending in ("", ".txt", ".md")},
    "claude-local.md": "CLAUDE.local.md",
    "claude.md.local": "CLAUDE.local.md",
}
_NEAR_RULES = r"(?i)/\.claude/rules?(?=/.*\.md\Z)"
_FOR_OTHER_TOOLS = r"CLAUDE\.md|\.claude/rules"
_POINTER_LINES = 15
"""An AGENTS.md that names Claude Code's files this early, or is this short, knows that they exist."""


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


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    for path in filter(checked.wants, _named_files(checked)):
        if found := _misnamed(checked, path):
            yield found
    for decision in checked.decided(Reason.BLOCKED_BY_CLAUDE_MD, Reason.NOT_SUPPORTED):
        if found := _unread_agents_md(checked, decision):
            yield found
    yield from _skipped(checked)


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
    return Mistake("agents-md-not-loaded", path, 1, evidence, evidence.file.tokens, cause=cause)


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
    if re.search(_FOR_OTHER_TOOLS, "\n".join(text.split("\n", _POINTER_LINES)[:_POINTER_LINES])):
        return True
    known = {paragraph.text for file in there for paragraph in paragraphs.split(file.text)}
    own = [paragraph.text for paragraph in paragraphs.split(text)]
    return sum(paragraph in known for paragraph in own) >= 0.8 * len(own)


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
