"""The places where the client looks for instruction files."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxsim import paths
from ctxsim.engine.config.setup import Setup, Switch
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.items import Scope


@dataclass(frozen=True, slots=True)
class Slot:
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


def walk(setup: Setup) -> Iterator[Slot]:
    """The slots of each folder from just below the root down to the launch folder."""
    for folder in paths.lineage(setup.cwd):
        yield from folder_slots(folder)


def closed(setup: Setup, slot: Slot) -> Decision | None:
    """Why the client does not look at a slot, if it does not."""
    if off := setup.scope_off(slot.scope):
        return off.skips(slot.path)
    return None


def closed_on_walk(setup: Setup, slot: Slot) -> Decision | None:
    if slot.scope == "project":
        if setup.repository and setup.repository.belongs_to_main_checkout(paths.parent(slot.path)):
            return Decision(slot.path, Reason.MAIN_CHECKOUT, setup.repository.root)
        if paths.parent(slot.path) == paths.child(setup.launch.home, ".claude") and _home_is_skipped(setup):
            return Switch("CLAUDE_CONFIG_DIR").skips(slot.path)
    return closed(setup, slot)


def _home_is_skipped(setup: Setup) -> bool:
    """With the user's files moved elsewhere, those left in `~/.claude` are not a project's (config-dir)."""
    home = setup.launch.home
    is_project = home == setup.cwd or (setup.repository is not None and home == setup.repository.root)
    moved = setup.config_dir != paths.child(home, ".claude")
    return setup.client.skips_home_when_config_moved and moved and not is_project
