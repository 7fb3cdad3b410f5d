"""The places where Claude Code looks for instruction files."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Reason, Switch
from ctxsim.engine.details import OtherFile
from ctxsim.engine.items import Scope

INSTRUCTION_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


class Slot(NamedTuple):
    path: str
    scope: Scope
    is_rules: bool = False


def managed_slots(setup: Setup) -> tuple[Slot, Slot]:
    folder = setup.launch.managed_dir
    return Slot(paths.child(folder, "CLAUDE.md"), "managed"), Slot(
        paths.child(folder, ".claude/rules"), "managed", True
    )


def user_slots(setup: Setup) -> tuple[Slot, Slot]:
    folder = setup.config_dir
    return Slot(paths.child(folder, "CLAUDE.md"), "user"), Slot(paths.child(folder, "rules"), "user", True)


def folder_slots(folder: str) -> tuple[Slot, Slot, Slot, Slot]:
    return (
        Slot(paths.child(folder, "CLAUDE.md"), "project"),
        Slot(paths.child(folder, ".claude/CLAUDE.md"), "project"),
        Slot(paths.child(folder, ".claude/rules"), "project", True),
        Slot(paths.child(folder, "CLAUDE.local.md"), "local"),
    )


def owner(path: str) -> str:
    """Return the folder that a file gives instructions for: its own, or the one that holds its `.claude`."""
    above, marker, below = path.rpartition("/.claude/")
    is_nested_file = "/" in below and paths.name(path) in INSTRUCTION_NAMES and not below.startswith("rules/")
    if not marker or is_nested_file or below.startswith("worktrees/"):
        return paths.parent(path)
    return above or paths.ROOT


def walk(setup: Setup) -> Iterator[Slot]:
    """The slots of each folder from just below the root down to the launch folder."""
    for folder in setup.ancestors:
        yield from folder_slots(folder)


def closed(setup: Setup, slot: Slot) -> Decision | None:
    """Return why Claude Code does not look at a slot, or None if it does."""
    if off := setup.scope_off(slot.scope):
        return off.skips(slot.path)
    return None


def closed_on_walk(setup: Setup, slot: Slot) -> Decision | None:
    if slot.scope == "project":
        if setup.repository and setup.repository.belongs_to_main_checkout(paths.parent(slot.path)):
            return Decision(slot.path, Reason.MAIN_CHECKOUT, OtherFile(setup.repository.root))
        if paths.parent(slot.path) == paths.child(setup.launch.home, ".claude") and _home_is_skipped(setup):
            return Switch("CLAUDE_CONFIG_DIR").skips(slot.path)
    return closed(setup, slot)


def _home_is_skipped(setup: Setup) -> bool:
    """With the user's files moved elsewhere, those left in `~/.claude` are not a project's (config-dir)."""
    home = setup.launch.home
    is_project = home == setup.cwd or (setup.repository is not None and home == setup.repository.root)
    moved = setup.config_dir != paths.child(home, ".claude")
    return setup.client.skips_home_when_config_moved and moved and not is_project
