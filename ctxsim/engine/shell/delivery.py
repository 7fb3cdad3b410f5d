"""How much of a command's output reaches the model."""

import re
from collections.abc import Mapping

from ctxsim.engine.shell.process import Result
from ctxsim.text.javascript import WHITE_SPACE, first_units, length

WINDOW_BYTES = 30_000
PREVIEW_UNITS = 2000
FAILURE_UNITS = 10_000
STATUS_LINE_UNITS = 11
"""Claude Code's line with the exit status, less its digits. It counts towards a failure's limit."""


def window(variables: Mapping[str, str]) -> int:
    """How many bytes of output Claude Code reads. A larger setting brings no more to the model on success."""
    setting = variables.get("BASH_MAX_OUTPUT_LENGTH", "")
    return min(int(setting), WINDOW_BYTES) if re.fullmatch("[1-9][0-9]{0,8}", setting) else WINDOW_BYTES


def of_success(result: Result, window: int) -> str | None:
    """Longer output is saved to a file, and the model gets a preview (`long-output`)."""
    if result.output is None:
        return None
    text = _read(result.output, window)
    margin = text[: len(text) - len(text.lstrip(WHITE_SPACE))]
    text = text[margin.rfind("\n") + 1 :]
    if len(result.output) <= window or length(text) <= PREVIEW_UNITS:
        return text
    preview = first_units(text, PREVIEW_UNITS)
    whole_lines = preview.rpartition("\n")[0]
    return whole_lines if length(whole_lines) > PREVIEW_UNITS // 2 else preview


def of_failure(result: Result, window: int, slack: int) -> str | None:
    """Longer output loses its middle."""
    if result.output is None:
        return None
    text, half = _read(result.output, window), FAILURE_UNITS // 2
    status_line = STATUS_LINE_UNITS + len(str(result.status))
    if status_line + length(text) <= FAILURE_UNITS + slack:
        return text
    return first_units(text, half - status_line) + "\n" + first_units(text[::-1], half)[::-1]


def _read(output: bytes, window: int) -> str:
    return output[:window].decode(errors="replace").rstrip(WHITE_SPACE)
