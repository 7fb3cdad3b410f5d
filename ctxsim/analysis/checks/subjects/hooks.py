"""Hooks whose script is missing, or whose text reaches the model in part or not at all."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import gone
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.gone import Departure
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.decisions import Reason, limit_in
from ctxsim.engine.details import Because, Cause
from ctxsim.engine.hooks import hook_output, hooks, running
from ctxsim.engine.shell import syntax, words
from ctxsim.engine.shell.process import Shell, Unknown
from ctxsim.engine.shell.running import MAX_COMMAND_LENGTH

_INTERPRETER = r"(?:ba|z|da)?sh|source|\.|python[0-9.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|pwsh|powershell"
_STARTERS = ("uv", "npx", "env", "exec", "run")
_HARMLESS_OPTIONS = ("-u", "-e", "-File", "-NoProfile", "--script", "--quiet", "-y", "--yes")
_CHANGES_THE_REST = ("cd", "pushd", "test", "[", "command", "which", "exit", "export")
"""After one of these, a script may be in another folder, or may run only if it exists."""
_SYSTEM_FOLDERS = ("/bin/", "/usr/", "/opt/", "/mnt/", "/Applications/", "/System/")
"""A program there belongs to a machine, and may well be on the one that the hook is for."""
_SENTENCE_WORDS = 4
"""Plain output with fewer words, such as "done", is a log line more likely than a message to the model."""


class HookOverCap(NamedTuple):
    characters: int
    cap: int
    lost_tokens: int


class IgnoredHookOutput(NamedTuple):
    event: str
    because: Because


class MissingScript(NamedTuple):
    event: str
    path: str
    departure: Departure | None
    namesake: str | None
    """The only other file of that name."""


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    declared = (hook for hook in checked.catalog.hooks if paths.is_absolute(hook.place.path))
    wanted = [hook for hook in declared if checked.wants(hook.place.path)]
    yield from _missing_scripts(checked, wanted)
    yield from _over_cap(checked, wanted)
    yield from filter(None, (_ignored_output(checked, hook) for hook in wanted))


def _at(checked: CheckedLaunch, hook: Hook, code: str, evidence: object) -> Mistake:
    return Mistake(code, checked.real(hook.place.path), hook.place.line or 1, evidence)


def _over_cap(checked: CheckedLaunch, wanted: list[Hook]) -> Iterator[Mistake]:
    state = checked.conversation.state.next()
    for event in dict.fromkeys(hook.event for hook in wanted):
        hooks.fire(state, event)  # With no subject, every matcher takes it.
    for decision in state.event.decisions:
        if decision.reason is Reason.OVER_CAP and paths.is_absolute(decision.path):
            path, line = checked.real(decision.path), decision.chain[-1].line or 1
            evidence = HookOverCap(limit_in(decision) or 0, hook_output.CAP, decision.tokens)
            yield Mistake("hook-over-cap", path, line, evidence, decision.tokens)


def _ignored_output(checked: CheckedLaunch, hook: Hook) -> Mistake | None:
    run = running.predict_run(checked.conversation.state, hook) if hook.event in hook_output.TAKE_CONTEXT else None
    because = run and hook_output.wrong_shape(hook.event, run, checked.client)
    if not (run and because):
        return None
    is_log_line = because.cause is Cause.PLAIN_TEXT_IGNORED and len(run.output.split()) < _SENTENCE_WORDS
    return _at(checked, hook, "hook-output-ignored", IgnoredHookOutput(hook.event, because))._replace(
        tokens=checked.count(run.output.strip()),
        lowered="note" if is_log_line else None,
        subject=hook.command,
        cause=f"{hook.place.path}:{hook.event}:{because}",
    )


def _missing_scripts(checked: CheckedLaunch, wanted: list[Hook]) -> Iterator[Mistake]:
    runs = ((hook, script) for hook in wanted if hook.is_shell for script in _scripts(checked, hook))
    missing = [(hook, script) for hook, script in runs if _is_missing(checked, hook, script)]
    departures = gone.paths_gone(checked, (script for _, script in missing))
    for hook, script in missing:
        namesakes = checked.index.files_by_name.get(paths.name(script).lower(), ())
        evidence = MissingScript(
            hook.event, script, departures.get(script), namesakes[0] if len(namesakes) == 1 else None
        )
        # A team's hook may name what only some have installed, or may say that it can do without.
        is_optional = "||" in hook.command or (hook.scope == "project" and not paths.is_within(script, checked.root))
        yield _at(checked, hook, "hook-script-missing", evidence)._replace(
            lowered="note" if is_optional and script not in departures else None, subject=hook.command, cause=script
        )


def _is_missing(checked: CheckedLaunch, hook: Hook, script: str) -> bool:
    """The user's own hooks serve every project, and may name a script that only some of them have."""
    if checked.fs.stat(script) or checked.may_exist_elsewhere(script) or checked.may_lead_somewhere(script):
        return False
    is_in_project = paths.is_within(script, checked.root) and not paths.is_within(script, checked.setup.config_dir)
    return hook.scope not in ("user", "managed") or not is_in_project


def _scripts(checked: CheckedLaunch, hook: Hook) -> Iterator[str]:
    """Yield the files that the command runs, as far as they are certain."""
    if len(hook.command) > MAX_COMMAND_LENGTH or "\0" in hook.command:
        return
    variables, text = running.variables_of(checked.setup, hook), hook.command
    shell = Shell(checked.fs, checked.setup.cwd, checked.launch.syntax, variables)
    for name, value in variables.items():  # With `args`, Claude Code fills these in itself.
        text = text.replace(f"${{{name}}}", value) if f"'${{{name}}}" in text else text
    for command in _commands(syntax.parse(text)):
        try:
            arguments = [argument for word in command.words for argument in words.expand(word, shell)]
        except Unknown:
            return
        if arguments[:1] == ["cd"] and arguments[1:] == [variables["CLAUDE_PROJECT_DIR"]]:
            continue
        if not arguments or arguments[0] in _CHANGES_THE_REST:
            return
        script = _script_among([checked.launch.syntax.normalized(argument) for argument in arguments])
        # What is left of another platform's spelling, or of a pattern, cannot be looked up here.
        if script and not re.search(r"[\\%$*]", script):
            path = paths.join(paths.ROOT, shell.locate(script))
            yield from [path] if ":" not in path else []


def _commands(node: syntax.Node) -> Iterator[syntax.Command]:
    """What follows `||` only stands in for what comes before it."""
    if isinstance(node, syntax.Command):
        yield node
    elif isinstance(node, syntax.Pipeline):
        yield from (command for stage in node.stages for command in _commands(stage))
    else:
        yield from (command for operator, part in node.links if operator != "||" for command in _commands(part))


def _script_among(arguments: list[str]) -> str | None:
    """Return the program if it is given by its path, or the file that an interpreter is given."""
    is_interpreted = is_by_name = False
    for argument in arguments:
        if argument in _STARTERS or re.fullmatch(_INTERPRETER, argument.rpartition("/")[2]):
            # npx and `bun run` also take the name of a package or of its script, which may have a dot.
            is_interpreted, is_by_name = True, argument == "npx" or (argument == "run" and "uv" not in arguments)
        elif argument not in _HARMLESS_OPTIONS:
            is_path = bool(paths.extension(argument)) if is_interpreted else "/" in argument
            if (is_by_name and "/" not in argument) or argument.startswith(_SYSTEM_FOLDERS):
                return None
            return argument if is_path and not re.search(r"\A-|[@=]|://", argument) else None
    return None
