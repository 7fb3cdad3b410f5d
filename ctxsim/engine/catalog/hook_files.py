"""The hooks that settings, plugins and frontmatter declare, and which of them are switched on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctxsim.engine.catalog import policy
from ctxsim.engine.catalog.definitions import Definition, malformed
from ctxsim.engine.catalog.plugins import Plugin
from ctxsim.engine.config import hook_shapes, json_files
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Place, Switch
from ctxsim.engine.items import Scope
from ctxsim.engine.world import World
from ctxsim.errors import CtxsimError

_MAX_HOOKS = 2_000
_OF_COMPACTION = ("PreCompact", "PostCompact")
"""Newer versions run the managed ones even under `--bare` (bare-runs-managed-compaction-hooks)."""


class Hook(NamedTuple):
    event: str
    matcher: str
    command: str
    """For a handler of another type, its prompt, address or tool."""
    is_shell: bool
    condition: str | None
    is_async: bool
    once: bool
    place: Place
    scope: Scope | None
    root: str | None = None
    """The folder of its plugin or skill."""
    status_message: str = ""
    """A transcript has this in place of the command."""
    is_in_frontmatter: bool = False

    @property
    def is_managed(self) -> bool:
        """Not even those of a managed skill or agent count as managed (managed-definitions-hooks-only)."""
        return self.scope == "managed" and not self.is_in_frontmatter


def discover(world: World, plugins: Iterable[Plugin], decisions: list[Decision]) -> tuple[Hook, ...]:
    declared: list[Hook] = []
    for setting in world.setup.settings.each("hooks"):
        layer = setting.layer
        scope = None if layer.source == "flag" else layer.source
        declared += _hooks(hook_shapes.sort_out(setting.value)[0], layer.path, layer.text, scope)
    declared = list(_unlocked(world.setup, declared, decisions))
    for plugin in plugins:
        scope = "managed" if plugin.source.is_managed else None
        for path, table in plugin.hooks:
            declared += _hooks(table, path, world.fs.text(path) or "", scope, plugin.root)
    return _allowed(world.setup, declared, decisions)


def in_frontmatter(
    setup: Setup,
    definition: Definition,
    scope: Scope | None,
    root: str | None,
    decisions: list[Decision],
    *,
    of_plugin: bool = False,
) -> tuple[Hook, ...]:
    if definition.values.get("hooks") is None:
        return ()
    table, faults = hook_shapes.sort_out(definition.values["hooks"])
    if faults:
        decisions.append(malformed(f"{definition.path}#hooks", faults[0].problem, definition.place("hooks")))
        if not setup.client.spares_sound_hooks:
            return ()
    hooks = (hook._replace(is_in_frontmatter=True) for hook in _hooks(table, definition.path, "", scope, root))
    return _allowed(setup, hooks if of_plugin else _unlocked(setup, hooks, decisions), decisions)


def _hooks(
    table: hook_shapes.Table, path: str, text: str, scope: Scope | None, root: str | None = None
) -> Iterator[Hook]:
    if sum(map(len, table.values())) > _MAX_HOOKS:
        raise CtxsimError(f"{path} declares more than {_MAX_HOOKS:,} hooks.")
    for event, handlers in table.items():
        for matcher, handler in handlers:
            command = handler[hook_shapes.SUBJECT_KEYS[handler["type"]]]
            place = Place(path, json_files.line_of(text, event, command))
            if handler["type"] == "command" and "args" in handler:
                import shlex

                command = shlex.join([command, *map(str, handler["args"])])
            is_shell = handler["type"] == "command" and handler.get("shell", "bash") == "bash"
            yield Hook(
                event,
                matcher,
                command,
                is_shell,
                handler.get("if"),
                handler.get("async", False),
                handler.get("once", False),
                place,
                scope,
                root,
                str(handler.get("statusMessage") or ""),
            )


def _unlocked(setup: Setup, hooks: Iterable[Hook], decisions: list[Decision]) -> Iterator[Hook]:
    """None of `hooks` is a plugin's (plugin-only-hooks, plugin-only-hooks-of-agents)."""
    lock = policy.lock(setup, "hooks")
    for hook in hooks:
        if lock and hook.scope != "managed":
            decisions.append(lock.skips(f"{hook.place.path}#{hook.event}"))
        else:
            yield hook


def _allowed(setup: Setup, hooks: Iterable[Hook], decisions: list[Decision]) -> tuple[Hook, ...]:
    every, unmanaged = _switches(setup)
    allowed = []
    for hook in hooks:
        is_spared = hook.is_managed and hook.event in _OF_COMPACTION and setup.client.bare_runs_managed_compaction_hooks
        if off := (None if is_spared else setup.bare) or every or (None if hook.is_managed else unmanaged):
            decisions.append(off.skips(f"{hook.place.path}#{hook.event}"))
        else:
            allowed.append(hook)
    return tuple(allowed)


def _switches(setup: Setup) -> tuple[Switch | None, Switch | None]:
    """Which setting turns off all hooks, and what turns off all but the managed ones."""
    counted = [
        setting
        for setting in setup.settings.each("disableAllHooks")
        if setting.value or setting.layer.source != "project" or setup.client.project_can_enable_hooks
    ]
    disabled = Switch("disableAllHooks", (counted[-1].place,)) if counted and counted[-1].value else None
    only = setup.settings.highest("allowManagedHooksOnly", sources=["managed"])
    managed_only = Switch("allowManagedHooksOnly", (only.place,)) if only and only.value else None
    every = disabled if disabled and counted[-1].layer.source == "managed" else None
    return every, disabled or managed_only or setup.safe_mode
