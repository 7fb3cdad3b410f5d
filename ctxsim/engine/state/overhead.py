"""What settings add to Claude Code's own wording, or take from it.

The parts are measured on the default model of two versions. Any other model or version keeps its own figures, which
change by the same share.
"""

from typing import NamedTuple

from ctxsim.engine.catalog import policy
from ctxsim.engine.config import tool_search
from ctxsim.engine.config.setup import OFF, ON, Setup
from ctxsim.engine.tables.overhead_parts import OverheadParts, PromptStyle, Share
from ctxsim.engine.tables.platforms import BARE_POWERSHELL_TOKENS, POWERSHELL_TOKENS
from ctxsim.engine.world import World, cached_per_world
from ctxsim.text.javascript import trim


class _Choices(NamedTuple):
    """The defaults are those of a set-up with no settings."""

    style: PromptStyle
    searches: bool
    without: frozenset[str] = frozenset()
    """Tools."""
    git: bool = True
    coding: bool = True
    workflows: bool = True
    explore_and_plan: bool = True
    bundled_skills: bool = True
    powershell: bool = False


def adjusted(world: World, figures: Share, *, has_long_prompt: bool, keeps_coding: bool) -> int:
    """Return the sum of a model's `figures` under the settings of `world`."""
    usual, chosen = _sizes(world, has_long_prompt, keeps_coding)
    return round(figures.prompt * chosen.prompt / usual.prompt) + round(figures.rest * chosen.rest / usual.rest)


@cached_per_world
def _sizes(world: World, has_long_prompt: bool, keeps_coding: bool) -> tuple[Share, Share]:
    """Return the measured sizes without the settings, and with them."""
    setup, parts = world.setup, world.client.overhead_parts
    usual = _Choices(parts.long if has_long_prompt else parts.short, parts.searches)
    is_terminal = setup.launch.mode == "terminal"
    without = frozenset(tool for tool in (*parts.short.tools, *parts.terminal_tools) if not world.denials.leaves(tool))
    powershell = world.denials.leaves("PowerShell")
    if setup.bare:
        tools = sum(size for tool, size in parts.bare.tools.items() if tool not in without)
        tools += BARE_POWERSHELL_TOKENS * powershell
        return _size(parts, usual, is_terminal), Share(parts.bare.base.prompt, parts.bare.base.rest + tools)
    is_short, workflows = _answer(setup, "CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT"), policy.has_workflows(setup)
    chosen = _Choices(
        style=usual.style if is_short is None else parts.short if is_short else parts.long,
        searches=tool_search.is_on(setup, world.denials),
        without=without if workflows else without | {"Workflow"},
        git=_has_git_instructions(setup),
        coding=keeps_coding,
        workflows=workflows,
        powershell=powershell,
        explore_and_plan=not setup.explore_and_plan_off,
        bundled_skills=not policy.bundled_skills_off(setup),
    )
    return _size(parts, usual, is_terminal), _size(parts, chosen, is_terminal)


def _size(parts: OverheadParts, choices: _Choices, is_terminal: bool) -> Share:
    style, without = choices.style, choices.without
    tools = dict(style.tools)
    for tool, more in parts.terminal_tools.items() if is_terminal else ():
        tools[tool] = tools.get(tool, 0) + more
    waiting = set(parts.deferred) if choices.searches else set()
    added = [
        style.base,
        parts.terminal if is_terminal else Share(),
        Share(rest=sum(size for tool, size in tools.items() if tool not in without and tool not in waiting)),
        Share(rest=POWERSHELL_TOKENS if choices.powershell else 0),
        Share(rest=parts.search if choices.searches else 0),
    ]
    taken = [share for tool, share in parts.beside.items() if tool in without]
    if not choices.coding:
        taken.append(Share(prompt=style.coding))
    if not choices.git and "Bash" not in without:
        taken += (parts.beside["Bash"], Share(rest=style.git))
    if not choices.explore_and_plan and "Agent" not in without:
        taken.append(Share(rest=parts.explore_and_plan))
    if "Skill" not in without and not (choices.bundled_skills and choices.workflows):
        taken.append(Share(rest=parts.workflows if choices.bundled_skills else parts.bundled_skills))
    return Share(
        sum(share.prompt for share in added) - sum(share.prompt for share in taken),
        sum(share.rest for share in added) - sum(share.rest for share in taken),
    )


def _answer(setup: Setup, variable: str) -> bool | None:
    """Return whether a variable is on, or None if it is neither on nor off."""
    value = trim(setup.variable(variable)).lower()
    return value in ON if value in ON | OFF else None


def _has_git_instructions(setup: Setup) -> bool:
    is_disabled = _answer(setup, "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS")
    return setup.settings.value("includeGitInstructions") is not False if is_disabled is None else not is_disabled
