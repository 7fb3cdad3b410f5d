"""The mean size of each hook's output. A log names most hooks that print something, and none that prints nothing."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.config import measured
from ctxsim.engine.hooks import hook_matching, hooks, running
from ctxsim.engine.state.state import State
from ctxsim.transcripts.measuring.readings import Basis, Reading
from ctxsim.transcripts.measuring.scan import LogScan, Moment

_AT_EVERY_START = (Moment("SessionStart", "startup"), Moment("UserPromptSubmit"))


def readings(scan: LogScan, state: State, logged_until: int) -> Iterator[Reading]:
    """Measure the hooks whose output is neither computed nor given. `logged_until` is a file time."""
    answers = {hook: running.predict_answer(state, hook) for hook in hooks.active(state) if hook.event != "Stop"}
    known = {hook: answer.context for hook, answer in answers.items() if answer and answer.context is not None}
    for moment in dict.fromkeys((*_AT_EVERY_START, *+scan.moments)):
        due = [hook for hook in answers if hook.event == moment.event and _matches(state, hook, moment)]
        wanted = list({(hook.command, hook.root): hook for hook in reversed(due) if hook not in known}.values())[::-1]
        logged = scan.hook_tokens[moment]
        unnamed = [hook for hook in due if not _names(hook).intersection(logged)]
        strays = logged.keys() - {name for hook in due for name in _names(hook)}
        expected = sum(state.world.count(known[hook] or "") for hook in unnamed if hook in known)
        unclaimed = max(0, sum(logged[name] for name in strays) - expected * scan.moments[moment])
        has_other_author = any(name and logged[name] for name in strays)
        candidates = [hook for hook in wanted if hook in unnamed]
        for hook in wanted:
            if hook not in unnamed:
                yield _named(scan, hook, moment, wanted)
            elif doubt := _doubt(scan, hook, moment):
                yield _reading(hook, moment, doubt)
            elif not unclaimed and _is_newer(state, hook, logged_until):
                yield _reading(hook, moment, Basis.NEWER_THAN_LOG)
            elif not unclaimed:
                yield _reading(hook, moment, Basis.SILENT, 0, scan.moments[moment])
            elif len(candidates) > 1 or has_other_author:
                yield _reading(hook, moment, Basis.SEVERAL_CANDIDATES)
            elif state.setup.launch.project_only:
                yield _reading(hook, moment, Basis.MAY_BE_THE_USERS)
            else:
                yield _reading(hook, moment, Basis.ONLY_CANDIDATE, unclaimed, scan.moments[moment])


def _matches(state: State, hook: Hook, moment: Moment) -> bool:
    return hook_matching.applies(state.setup, hook._replace(condition=None), moment.subject, None, state.shell_folder)


def _names(hook: Hook) -> set[str]:
    """Return what a log may call the hook."""
    if hook.status_message:
        return {hook.status_message, hook.command}
    names = {hook.command, hook.command.replace("${CLAUDE_PLUGIN_ROOT}", hook.root or "")}
    with suppress(ValueError):
        names.add(" ".join(shlex.split(hook.command)))
    return names


def _named(scan: LogScan, hook: Hook, moment: Moment, wanted: Sequence[Hook]) -> Reading:
    names = _names(hook)
    twins = [other for other in wanted if _names(other) & names]
    if any(other.command != hook.command for other in twins):
        return _reading(hook, moment, Basis.SEVERAL_CANDIDATES)
    runs = sum(scan.hook_runs[moment, name] for name in names)
    # The log does not say for how many calls an `if` held. Plugins that share a command share its key too.
    times = runs if hook.condition else max(runs, scan.moments[moment] * len(twins))
    return _reading(hook, moment, Basis.LOGGED, sum(scan.hook_tokens[moment][name] for name in names), times)


def _doubt(scan: LogScan, hook: Hook, moment: Moment) -> Basis | None:
    """Return why a hook that the log does not name may not have run, or may have printed something all the same."""
    if hook.condition or not scan.moments[moment]:
        return Basis.NEVER_RAN
    if not scan.has_attachments or (hook.is_async and hook.event in scan.async_events):
        return Basis.HOOKS_NOT_LOGGED
    return None


def _is_newer(state: State, hook: Hook, logged_until: int) -> bool:
    entry = state.fs.stat(hook.place.path)
    return entry is not None and entry.time > logged_until


def _reading(hook: Hook, moment: Moment, basis: Basis, total: int | None = None, times: int = 1) -> Reading:
    mean = None if total is None else -(-total // max(times, 1))
    return Reading("hook", measured.occasion(*moment), basis, mean, times, hook.command, hook.place.path, hook.scope)
