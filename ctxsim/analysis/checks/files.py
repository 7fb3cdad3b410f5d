"""Instruction files that the client does not find, or finds and passes over."""

import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal
from ctxsim.analysis.checks.import_sites import loading
from ctxsim.analysis.checks.wording import quoted
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES, owner
from ctxsim.report.reasons import clause

_SPELLINGS = {
    **{f"{name.lower()}{ending}": name for name in INSTRUCTION_NAMES for ending in ("", ".txt", ".md")},
    "claude-local.md": "CLAUDE.local.md",
    "claude.md.local": "CLAUDE.local.md",
}
_NEAR_RULES = re.compile(r"/\.claude/rules?(?=/.*\.md\Z)", re.IGNORECASE)
_FOR_OTHER_TOOLS = re.compile(r"CLAUDE\.md|\.claude/rules")
_POINTER_LINES = 15
"""An AGENTS.md that names the client's files this early, or is this short, knows that they exist."""


def check(checked: CheckedLaunch) -> Iterator[Finding]:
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


def _misnamed(checked: CheckedLaunch, path: str) -> Finding | None:
    right = _right_place(checked, path)
    if right is None or right == path or checked.loads(path) or not checked.source(path):
        return None
    is_rule = "/.claude/rules/" in right
    if checked.fs.lstat(right) and (is_rule or paths.name(right) != paths.name(path)):
        return None
    is_case = right.lower() == path.lower()
    looks_for = checked.names(right[: right.rfind("/.claude/rules/") + len("/.claude/rules")] if is_rule else right)
    where = " where letter case counts, as on Linux" * is_case
    title = f"{'Rename' if paths.parent(right) == paths.parent(path) else 'Move'} it to {checked.names(right)}"
    return Finding(
        "misnamed-file",
        path,
        1,
        f"The client looks for {looks_for}, so {checked.priced(path)} never loads{where}.",
        f"Move its text to {checked.names(right)}." if checked.fs.lstat(right) else f"{title}.",
        tokens=checked.cost(path),
        cause=looks_for,
        proposals=(Proposal(Fix(title, (), right), loading(right)),),
    )


def _right_place(checked: CheckedLaunch, path: str) -> str | None:
    if near := _NEAR_RULES.search(path):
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
    """`docs/providers/claude.md` is a page about Claude."""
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


def _unread_agents_md(checked: CheckedLaunch, decision: Decision) -> Finding | None:
    path, source = decision.path, checked.source(decision.path)
    if not (source and checked.wants(path) and paths.is_within(path, checked.root)):
        return None
    if checked.loads(path) or checked.index.is_sample(path) or _is_for_other_tools(checked, path, source.document.text):
        return None
    places = [paths.child(owner(path), name) for name in ("CLAUDE.md", ".claude/CLAUDE.md")]
    beside = next(filter(checked.loads, places), None)
    line = quoted(f"@{paths.relative(path, paths.parent(checked.real(beside or places[0])))}")
    if decision.reason is Reason.NOT_SUPPORTED:
        why = f"Claude Code {decision.detail} does not read AGENTS.md"
    else:
        why = f"{checked.names(decision.detail)} turns AGENTS.md off"
    return Finding(
        "agents-md-not-loaded",
        path,
        1,
        f"{why}, so {checked.priced(path)} never loads.",
        f"Add the line {line} to {checked.names(beside)}."
        if beside
        else f"Put a CLAUDE.md beside it that holds {line}.",
        tokens=checked.cost(path),
        cause=None if owner(path) == checked.root else f"{why}:{bool(beside)}",
    )


def _is_for_other_tools(checked: CheckedLaunch, path: str, text: str) -> bool:
    """It lies in another tool's folder, sends its readers on to the client's files, or copies what loads there."""
    folder = owner(path)
    if "/." in folder[len(checked.root) :]:
        return True
    there = [
        file for file in checked.instructions.values() if paths.is_within(folder, file.folder) and not file.patterns
    ]
    if not any(file.folder == folder for file in there):
        return False
    if _FOR_OTHER_TOOLS.search("\n".join(text.split("\n", _POINTER_LINES)[:_POINTER_LINES])):
        return True
    known = {paragraph.text for file in there for paragraph in paragraphs.split(file.text)}
    own = [paragraph.text for paragraph in paragraphs.split(text)]
    return sum(paragraph in known for paragraph in own) >= 0.8 * len(own)


def _skipped(checked: CheckedLaunch) -> Iterator[Finding]:
    remedies = {
        Reason.TOO_LARGE: "Keep the bulk in a file that the model reads when it needs it.",
        Reason.UNREADABLE: "Correct its permissions.",
        Reason.NUL_IN_IMPORT: "Remove that character, and save the file as UTF-8.",
        Reason.NOT_A_FILE: "Put a plain file in its place.",
        Reason.MISSING: "Correct the link or delete it.",
    }
    for decision in checked.decided(*remedies):
        path, entry, why = decision.path, checked.fs.lstat(decision.path), clause(decision, checked.names)
        if entry is None or not checked.wants(path):
            continue
        if decision.reason in (Reason.MISSING, Reason.NOT_A_FILE) and paths.name(path) not in INSTRUCTION_NAMES:
            continue
        if decision.reason is Reason.MISSING:
            if checked.may_lead_somewhere(path) or checked.index.is_sample(path):
                continue
            why = f"it is a link to nothing ({quoted(entry.target)})"
        yield Finding("file-skipped", path, 1, f"This file never loads, because {why}.", remedies[decision.reason])
