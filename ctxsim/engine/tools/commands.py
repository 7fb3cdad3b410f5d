"""The Bash tool: what a command's output adds, and what the files that it shows trigger."""

import re

from ctxsim.engine.decisions import no_trigger
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Bash
from ctxsim.engine.instructions import lazy
from ctxsim.engine.shell import running
from ctxsim.engine.shell.process import Opening
from ctxsim.engine.shell.running import CommandResult
from ctxsim.engine.state.seen_files import Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import reading
from ctxsim.engine.tools.calls import Tool
from ctxsim.engine.world import World, cached_per_world

_VARIABLES = ("BASH_MAX_OUTPUT_LENGTH", "LANG", "LC_ALL", "LC_CTYPE")


def _permits(state: State, event: Bash) -> bool:
    """A rule that denies the read of a file stops a command that names it, even in a pipe (deny-shell-reads)."""
    result = _result(state.world, event.command, state.shell_folder)
    named = (file.path for file in result.named if _is_noticed(state, event.command, file))
    files = dict.fromkeys((*result.viewed, *named))
    checked = files if state.client.shell_denial_sees_link_names else map(state.fs.destination, files)
    return all(state.allow_unless(reading.denial(state, path)) for path in checked)


def _is_noticed(state: State, command: str, file: Opening) -> bool:
    """Older versions miss some of the files that a command reads (deny-shell-reads-by-version)."""
    client = state.client
    knows_folder = file.folder == state.shell_folder or file.folder in command or file.name.startswith("/")
    is_input = re.search(rf"<\s*['\"]?{re.escape(file.name)}", command)
    return (client.shell_denial_follows_cd or knows_folder) and (client.shell_denial_sees_input or not is_input)


def _run(state: State, event: Bash) -> bool:
    setup, client, result = state.setup, state.client, _result(state.world, event.command, state.shell_folder)
    may_stay = client.shell_keeps_folder or state.event.is_parallel
    stays = may_stay and not setup.switch("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR")
    state.process.move_shell(result.folder if stays and setup.is_working(result.folder) else None)
    state.add_text("tool_result", None, result.shown, event.name)
    state.decide(*(no_trigger(path, Cause.COMMAND_RESULT_UNKNOWN) for path in result.undecided))
    for path in result.viewed:
        record = state.seen_files.get(path)
        if record is None or (record.how is SeenAs.NAMED and path in result.whole):
            how = SeenAs.EXCERPTED if path in result.ranged else SeenAs.WRITTEN
            lines = None if path in result.whole else result.ranged.get(path)
            state.remember(path, how, portion=_portion(result, path), lines=lines)
        elif record.how is SeenAs.NAMED:  # it competes again, but stays unread (compact-keeps-named-file-unread)
            state.remember(path, SeenAs.NAMED, partial=True, portion=Portion.NONE)
    for path in filter(state.seen_files.__contains__, result.aimed_at):
        if client.shell_view_triggers:
            lazy.trigger(state, path)
        else:
            state.decide(no_trigger(path, Cause.SHELL_LOADS_NOTHING, client.version))
    return not result.failed


BASH = Tool(_run, permits=_permits)


def _portion(result: CommandResult, path: str) -> Portion:
    if path in result.whole:
        return Portion.WHOLE
    return Portion.NONE if path in result.searched else Portion.PART


@cached_per_world
def _result(world: World, command: str, folder: str) -> CommandResult:
    return running.run(
        command,
        world.fs,
        folder=folder,
        syntax=world.setup.launch.syntax,
        variables={name: world.setup.variable(name) for name in _VARIABLES if world.setup.variable(name)},
        checks_output=world.client.shell_checks_output,
        failure_slack=world.client.shell_failure_slack,
    )
