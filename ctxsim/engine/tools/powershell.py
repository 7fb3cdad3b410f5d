"""The PowerShell tool. No command of it is a trigger, or counts as a read (windows/powershell).

Only `Get-Content` and `Set-Location` of one plain path are computed. What any other command prints is unknown.
"""

import re

from ctxsim.engine.decisions import no_trigger
from ctxsim.engine.details import Cause
from ctxsim.engine.events import PowerShell
from ctxsim.engine.shell import delivery
from ctxsim.engine.shell.process import Result, encode
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import reading
from ctxsim.engine.tools.calls import Tool

_PLAIN_COMMAND = re.compile(
    r"""\s*(?:(?P<shows>Get-Content|gc|cat|type)|Set-Location|sl|cd)\s+(?:-(?:Literal)?Path\s+)?"""
    r"""(?:'(?P<single>[^'*?\[]+)'|"(?P<double>[^"*?\[$`]+)"|(?P<bare>[\w.\\/:~][\w.\\/:~-]*))\s*""",
    re.IGNORECASE,
)


def _target(state: State, event: PowerShell) -> tuple[bool, str | None]:
    """Return whether the command shows a file, and the file or the folder that it names."""
    found = _PLAIN_COMMAND.fullmatch(event.command)
    if found is None:
        return False, None
    written = (found["single"] or found["double"] or found["bare"]).replace("\\", "/")
    locate = state.setup.locate if written.startswith("~") else state.setup.resolve
    return bool(found["shows"]), locate(written, state.shell_folder)


def _permits(state: State, event: PowerShell) -> bool:
    shows, path = _target(state, event)
    return not (shows and path) or state.allow_unless(reading.denial(state, path))


def _run(state: State, event: PowerShell) -> bool:
    (shows, path), setup = _target(state, event), state.setup
    exists = path is not None and (state.fs.is_file(path) if shows else state.fs.is_folder(path))
    text = None
    if path and exists and shows:
        printed = Result(encode(reading.text_as_read(state, path)))
        window = delivery.window({"BASH_MAX_OUTPUT_LENGTH": setup.variable("BASH_MAX_OUTPUT_LENGTH")})
        text = delivery.of_success(printed, window)
        state.decide(no_trigger(path, Cause.POWERSHELL_LOADS_NOTHING))
    elif path and exists:
        stays = state.client.shell_keeps_folder and not setup.switch("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR")
        state.process.move_shell(path if stays and setup.is_working(path) else None)
        text = ""
    state.add_text("tool_result", None, text, event.name)
    return exists or path is None


POWERSHELL = Tool(_run, permits=_permits)
