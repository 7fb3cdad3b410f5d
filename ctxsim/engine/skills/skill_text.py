"""A skill's body as an invocation renders it."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from ctxsim.engine.catalog import policy
from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.shell import running
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import trim

_COMMAND = re.compile(r"```!\s*?\n?(.*?)\n?```|(?<!\S)!`([^`]+)`", re.DOTALL)
_LEFT_OUT_TOKENS = 12


class Rendered(NamedTuple):
    text: str
    is_whole: bool
    """False if it embeds a command whose output is unknown."""
    failed_command: str | None
    wrapping: int = 0
    """Tokens of Claude Code's own words in place of the commands that may not run."""


def render(state: State, skill: SkillFile, arguments: str) -> Rendered:
    text = substituted(skill.definition.body, arguments, skill.definition.names("arguments"))
    syntax = state.setup.launch.syntax
    folders = {
        "CLAUDE_SKILL_DIR": skill.folder,
        "CLAUDE_PROJECT_DIR": state.setup.cwd,
        "CLAUDE_PLUGIN_ROOT": skill.plugin and skill.plugin.root,
    }
    for variable, folder in folders.items():
        text = text.replace(f"${{{variable}}}", syntax.spelled(folder)) if folder else text
    if skill.scope != "managed" and policy.skill_commands_off(state.setup):
        text, left_out = _COMMAND.subn("", text)
        return Rendered(text, True, None, left_out * _LEFT_OUT_TOKENS)
    if (first := _COMMAND.search(text)) and lacks_shell(state):
        return Rendered(text, True, trim(first[1] or first[2] or ""))
    if first and not state.world.denials.leaves("Bash"):  # PowerShell runs them
        return Rendered(_COMMAND.sub("", text), False, None)
    outcomes: dict[str, running.CommandResult] = {}

    def output(found: re.Match[str]) -> str:
        command = trim(found[1] or found[2] or "")
        outcomes[command] = running.run(command, state.fs, folder=state.shell_folder, syntax=syntax)
        return trim(outcomes[command].shown or "")

    text = _COMMAND.sub(output, text) if "!`" in text or "`!" in text else text
    failed = next((command for command, outcome in outcomes.items() if outcome.failed), None)
    return Rendered(text, all(outcome.shown is not None for outcome in outcomes.values()), failed)


def first_command(body: str) -> str | None:
    """Return the first command that an invocation would run."""
    found = _COMMAND.search(body)
    return trim(found[1] or found[2] or "") if found else None


def lacks_shell(state: State) -> bool:
    """An agent's own list of tools plays no part (skill-command-needs-bash, skill-command-in-agent)."""
    return not any(map(state.world.denials.leaves, ("Bash", "PowerShell")))


def substituted(body: str, arguments: str, names: Sequence[str]) -> str:
    """`body` with its placeholders filled (skill-arguments)."""
    words = _words(arguments)
    named = {name: index for index, name in enumerate(names) if not name.isdigit()}
    any_name = "|".join(map(re.escape, named)) or "(?!)"
    placeholder = rf"(\\?)\$(?:ARGUMENTS\[([0-9]{{1,9}})\]|([0-9]{{1,9}})(?!\w)|({any_name})(?![\[\w])|ARGUMENTS)"
    filled = False

    def fill(found: re.Match[str]) -> str:
        nonlocal filled
        index = found[2] or found[3]
        if found[1] or (index and int(index) >= len(words)):
            return found[0].removeprefix("\\")
        filled = True
        if found[4]:
            return "".join(words[named[found[4]] :][:1])
        return words[int(index)] if index else arguments

    text = re.sub(placeholder, fill, body, flags=re.ASCII)
    return text if filled or not arguments else f"{text}\n\n{arguments}"


def _words(arguments: str) -> list[str]:
    try:
        return shlex.split(arguments)
    except ValueError:
        return arguments.split()
