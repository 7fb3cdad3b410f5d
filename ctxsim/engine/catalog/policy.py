"""The settings and variables that forbid a kind of skill, agent, hook, server or plugin."""

from itertools import takewhile
from typing import Literal

from ctxsim.engine.config.json_files import dig
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Switch

Lockable = Literal["skills", "agents", "hooks", "mcp"]
_LOCKABLE: tuple[Lockable, ...] = ("skills", "agents", "hooks", "mcp")
_LOCK = "strictPluginOnlyCustomization"


def lock(setup: Setup, kind: Lockable) -> Switch | None:
    """Return what lets only plugins and managed policy give things of `kind` (plugin-only-everything).

    Lists add up. Otherwise the later file wins (plugin-only-lists-add-up, plugin-only-list-replaces-true).
    """
    latest_first = list(setup.settings.each(_LOCK, sources=["managed"]))[::-1]
    lists = list(takewhile(lambda setting: isinstance(setting.value, list), latest_first))
    for setting in lists[::-1] or latest_first[:1]:
        if setting.value is True or (isinstance(setting.value, list) and kind in setting.value):
            return Switch(_LOCK, (setting.place,))
    return None


def folder_off(setup: Setup, name: str, scope: str) -> Switch | None:
    """Return what keeps out the folder `.claude/NAME` of a scope.

    Managed commands go with the lock on skills (plugin-only-skills), and not with the variable (plugin-only-hooks).
    """
    if name == "skills" and scope == "managed":
        return setup.switch("CLAUDE_CODE_DISABLE_POLICY_SKILLS")
    if name in ("skills", "commands"):
        return lock(setup, "skills")
    return lock(setup, "agents") if name == "agents" and scope != "managed" else None


def skills_folder_plugins_off(setup: Setup) -> Switch | None:
    """Any lock does it (plugin-only-mcp), as do the lists of marketplaces (plugin-skills-folder-blocked)."""
    for key, is_allowlist in (("blockedMarketplaces", False), ("strictKnownMarketplaces", True)):
        setting = setup.settings.highest(key, sources=["managed"])
        if setting and isinstance(setting.value, list):
            is_listed = any(dig(source, "source") == "skills-dir" for source in setting.value)
            if is_listed != is_allowlist:
                return Switch(key, (setting.place,))
    return next(filter(None, (lock(setup, kind) for kind in _LOCKABLE)), None)


def bundled_skills_off(setup: Setup) -> bool:
    """(skill-bundled-off-by-variable)"""
    return bool(setup.settings.value("disableBundledSkills") or setup.switch("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"))


def has_workflows(setup: Setup) -> bool:
    is_disabled = setup.settings.value("disableWorkflows") is True or setup.switch("CLAUDE_CODE_DISABLE_WORKFLOWS")
    return not is_disabled and setup.settings.value("enableWorkflows") is not False


def skill_commands_off(setup: Setup) -> bool:
    """Return whether the shell commands in a skill's body are left out (skill-shell-disabled)."""
    counted = [
        setting.value
        for setting in setup.settings.each("disableSkillShellExecution")
        if setting.value or setting.layer.source != "project" or setup.client.project_can_enable_skill_commands
    ]
    return bool(counted and counted[-1])
