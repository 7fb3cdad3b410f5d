"""What appears inside an open instruction file: lenses, the hover of an import, and why text is dimmed."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.engine.decisions import Decision
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted

STRIPPED_COMMENT = "Claude Code strips this comment, so it costs nothing."
STRIPPED_DEFINITION = "Claude Code strips link definitions from a file with `<!--`."
PAST_THE_CUTOFF = "This is past the cutoff, so the model never gets it."


class LoadCost(NamedTuple):
    """What an instruction file costs, and when it loads."""

    tokens: int
    at_start: bool
    is_path_rule: bool
    folder: str


def cost_lens(cost: LoadCost) -> str:
    return f"{counted(cost.tokens, 'token')} {_when(cost) or 'when it loads'}"


def matches_lens(count: int) -> str:
    return counted(count, "matching file") if count else "No matching file"


def matches_title(shown: int, count: int) -> str:
    return "Matching files" if shown == count else f"The first {shown} matching files"


def loaded_import(path: str, cost: LoadCost, further: Sequence[int], names: PathNames) -> str:
    """Say what an import costs. `further` has the tokens of each file that it imports in turn."""
    when = _when(cost) or f"on any read in {names(cost.folder)}"
    sentence = f"{_with_size(path, cost.tokens, names)} loads {when}."
    if not further:
        return sentence
    total = counted(cost.tokens + sum(further), "token")
    return f"{sentence} With the {counted(len(further), 'file')} that it imports, that is {total}."


def skipped_import(path: str, tokens: int | None, decision: Decision | None, names: PathNames) -> str:
    why = f": {clause(decision, names)}" if decision else ""
    return f"This import does not load {_with_size(path, tokens, names)}{why}."


def _when(cost: LoadCost) -> str | None:
    if cost.at_start:
        return "in every conversation"
    return "on each match" if cost.is_path_rule else None


def _with_size(path: str, tokens: int | None, names: PathNames) -> str:
    return names(path) if tokens is None else f"{names(path)} ({counted(tokens, 'token')})"
