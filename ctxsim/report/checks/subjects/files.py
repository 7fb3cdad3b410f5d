"""The words for instruction files that Claude Code does not find, or finds and skips."""

from ctxsim import paths
from ctxsim.analysis.checks.subjects.files import LinkAsText, MisnamedFile, SkippedFile, UnreadAgentsMd
from ctxsim.analysis.names import PathNames
from ctxsim.engine.decisions import Reason, name_in, other_file
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, sized
from ctxsim.report.reasons import clause

_REMEDIES = {
    Reason.TOO_LARGE: "Keep most of it in a file that the model reads when it needs it.",
    Reason.UNREADABLE: "Correct its permissions.",
    Reason.NUL_IN_IMPORT: "Remove that character, and save the file as UTF-8.",
    Reason.NOT_A_FILE: "Put a regular file in its place.",
    Reason.MISSING: "Correct the link, or delete it.",
}


def _misnamed(fact: MisnamedFile, names: PathNames) -> Advice:
    path, right = fact.file.path, fact.right
    where = " where letter case counts, as on Linux" if right.lower() == path.lower() else ""
    title = f"{'Rename' if paths.parent(right) == paths.parent(path) else 'Move'} it to {names(right)}"
    return Advice(
        f"Claude Code looks for {names(fact.looked_for)}, so {sized(fact.file, names)} never loads{where}.",
        f"Move its text to {names(right)}." if fact.right_exists else f"{title}.",
        (title,),
    )


def _unread_agents_md(fact: UnreadAgentsMd, names: PathNames) -> Advice:
    if blocker := other_file(fact.decision):
        why = f"{names(blocker)} turns AGENTS.md off"
    else:
        why = f"Claude Code {name_in(fact.decision)} does not read AGENTS.md"
    line = quoted(f"@{fact.import_path}")
    return Advice(
        f"{why}, so {sized(fact.file, names)} never loads.",
        f"Add the line {line} to {names(fact.beside)}."
        if fact.beside
        else f"Put a CLAUDE.md beside it that holds {line}.",
    )


def _skipped(fact: SkippedFile, names: PathNames) -> Advice:
    reason = fact.decision.reason
    why = (
        f"it is a link to nothing ({quoted(fact.link_target)})"
        if reason is Reason.MISSING
        else clause(fact.decision, names)
    )
    return Advice(f"This file never loads, because {why}.", _REMEDIES[reason])


def _link_as_text(fact: LinkAsText, names: PathNames) -> Advice:
    remedy = (
        "Run `git config core.symlinks true` (Windows needs Developer Mode), delete this file and `git checkout` it."
    )
    if fact.can_import:
        remedy += f" A file that holds {quoted(f'@{fact.written}')} works in every clone."
    return Advice(
        f"This file holds only the path {quoted(fact.written)}, as git writes a link where it cannot make one, "
        f"so it does not lead Claude Code to {sized(fact.target, names)}.",
        remedy,
    )


SENTENCES: Sentences = {
    LinkAsText: _link_as_text,
    MisnamedFile: _misnamed,
    UnreadAgentsMd: _unread_agents_md,
    SkippedFile: _skipped,
}
