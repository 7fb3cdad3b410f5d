"""What appears inside an open instruction file: lenses, the hover of an import, and why text is dimmed."""

from collections.abc import Sequence

from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.engine.decisions import Decision
from ctxsim.report.checks.phrases import when_it_loads, with_size
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted

STRIPPED_COMMENT = "Claude Code strips this comment, so it costs nothing."
STRIPPED_DEFINITION = "Claude Code strips link definitions from a file with `<!--`."
PAST_THE_CUTOFF = "This is past the cutoff, so the model never gets it."


def cost_lens(checked: CheckedLaunch, file: CheckedFile) -> str:
    return f"{counted(file.tokens, 'token')} {when_it_loads(checked, file)}"


def matches_lens(count: int) -> str:
    return counted(count, "matching file") if count else "No matching file"


def matches_title(shown: int, count: int) -> str:
    return "Matching files" if shown == count else f"The first {shown} matching files"


def loaded_import(checked: CheckedLaunch, file: CheckedFile, further: Sequence[CheckedFile]) -> str:
    """Say what an import costs. `further` are the files that it imports in turn."""
    sentence = f"{with_size(checked, file.path)} loads {when_it_loads(checked, file)}."
    if not further:
        return sentence
    total = counted(file.tokens + sum(other.tokens for other in further), "token")
    return f"{sentence} With the {counted(len(further), 'file')} that it imports, that is {total}."


def skipped_import(checked: CheckedLaunch, path: str, decision: Decision | None) -> str:
    why = f": {clause(decision, checked.names)}" if decision else ""
    return f"This import does not load {with_size(checked, path)}{why}."
