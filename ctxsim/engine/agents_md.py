"""AGENTS.md, which newer clients load where no CLAUDE.md stands in its way."""

from collections.abc import Iterable, Iterator, Sequence

from ctxsim.engine import places, sources
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.items import Item
from ctxsim.engine.loader import Found, Loader
from ctxsim.engine.places import Slot
from ctxsim.engine.setup import Setup, Switch
from ctxsim.engine.turn import Turn
from ctxsim.fs import paths
from ctxsim.text.javascript import trim

PLUGIN = "agents-md@builtin"
_BLOCKING_NAMES = ("CLAUDE.md", "CLAUDE.local.md")


def at_start(turn: Turn, found: list[Found], walked: Sequence[Found]) -> tuple[list[Found], Decision | None]:
    """The start list with AGENTS.md files put in, and what keeps nested ones out, if anything does."""
    setup = turn.setup
    mode, switch = _mode(setup)
    if mode == "managed-only":
        turn.decide(*(switch.passes_over(file.path) for file in found if file.scope != "managed"))
        found = [file for file in found if file.scope == "managed"]
    obstacle = _obstacle(turn, found, walked)
    slots = [slot for folder in paths.lineage(setup.cwd) for slot in _candidates(folder)]
    if obstacle:
        _pass_over(turn, slots, obstacle)
        return found, obstacle
    loader = Loader(turn.world, turn.decisions, setup.imports_approved)
    known = [(file.path, file.scope, file.text) for file in found]
    for slot in slots:
        if closed := places.closed_on_walk(setup, slot):
            turn.decide(closed)
            continue
        owner = _owner(slot.path)
        position = next((index for index, file in enumerate(found) if _is_below(file, owner)), len(found))
        found[position:position] = _without_duplicates(turn, loader.file(slot.path, slot.scope), known)
    return found, None


def on_read(turn: Turn, path: str, loaded_with_it: Sequence[Item]) -> None:
    """Add the AGENTS.md files between the launch folder and a file that was read or mentioned."""
    setup, state = turn.setup, turn.agents_md_seen
    folders = [
        folder for folder in paths.lineage(paths.parent(path)) if paths.is_within(paths.parent(folder), setup.cwd)
    ]
    off = setup.attachments_off
    if obstacle := turn.startup.agents_md_obstacle or (off and off.passes_over("")):
        _pass_over(turn, (slot for folder in folders for slot in _candidates(folder)), obstacle)
        return
    if paths.name(path) == "AGENTS.md":
        state = state | {path}
    loader = Loader(turn.world, turn.decisions, approved=False)
    known = [(item.path, item.scope, item.text) for item in (*turn.startup.items, *loaded_with_it)]
    for folder in folders:
        if _mode(setup)[0] != "claude-md-and-agents-md" and (blocker := _nested_blocker(turn, folder)):
            _pass_over(turn, _candidates(folder), Decision("", Reason.BLOCKED_BY_CLAUDE_MD, blocker, (Place(blocker),)))
            continue
        for slot in _candidates(folder):
            for file in _without_duplicates(turn, loader.file(slot.path, slot.scope), known):
                if file.path in state:
                    turn.decide(Decision(file.path, Reason.ALREADY_LOADED, "", file.imported_by))
                    continue
                state = state | {file.path}
                reason = file.reason(Reason.NESTED_TRAVERSAL)
                turn.decide(Decision(file.path, reason, path, file.imported_by))
                turn.add(file.item(turn.world, reason, lazy=True))
    turn.agents_md_seen = state


def _mode(setup: Setup) -> tuple[str, Switch]:
    enabled = setup.settings.highest("enabledPlugins", PLUGIN)
    if enabled and enabled.value is False:
        return "claude-md", Switch("enabledPlugins", (enabled.place,))
    keys = ("pluginConfigs", PLUGIN, "options", "instructionFiles")
    chosen = setup.settings.highest(*keys, sources=("user", "flag", "managed"))
    if chosen and setup.client.reads_agents_md:
        return str(chosen.value), Switch("instructionFiles", (chosen.place,))
    return "claude-md-or-agents-md", Switch("instructionFiles")


def _obstacle(turn: Turn, found: Sequence[Found], walked: Sequence[Found]) -> Decision | None:
    """The decision, less its path, that every candidate gets."""
    setup = turn.setup
    mode, switch = _mode(setup)
    if not setup.client.reads_agents_md:
        return Decision("", Reason.NOT_SUPPORTED, setup.client.version)
    if mode in ("claude-md", "managed-only"):
        return switch.passes_over("")
    if off := setup.scope_off("project"):
        return off.passes_over("")
    if mode == "claude-md-and-agents-md":
        return None
    blockers = [file.path for file in walked if not file.imported_by and paths.name(file.path) in _BLOCKING_NAMES]
    # So does one that an import or a link has loaded before the walk came to it (agents-blocked-by-taken-over-file).
    taken = {turn.fs.real(file.path) for file in found} - {places.user_slots(setup)[0].path}
    blockers += [slot.path for slot in places.walk(setup) if slot.path in taken]
    if setup.scope_off("local"):  # agents-blocked-by-unloaded-local
        blockers += [slot.path for slot in places.walk(setup) if slot.scope == "local" and _is_loadable(turn, slot)]
    return Decision("", Reason.BLOCKED_BY_CLAUDE_MD, blockers[-1], (Place(blockers[-1]),)) if blockers else None


def _nested_blocker(turn: Turn, folder: str) -> str | None:
    slots = places.folder_slots(folder)
    return next((slot.path for slot in slots if not slot.is_rules and _is_loadable(turn, slot)), None)


def _is_loadable(turn: Turn, slot: Slot) -> bool:
    world = turn.world
    hidden = world.excludes.drop(slot.path) or world.denials.of_path(slot.path, "Read")
    return not hidden and not isinstance(sources.read(world, slot.path), Reason)


def _candidates(folder: str) -> tuple[Slot, Slot]:
    return Slot(paths.child(folder, "AGENTS.md"), "project"), Slot(paths.child(folder, ".claude/AGENTS.md"), "project")


def _pass_over(turn: Turn, slots: Iterable[Slot], obstacle: Decision) -> None:
    for slot in slots:
        if turn.fs.stat(slot.path):
            turn.decide(Decision(slot.path, obstacle.reason, obstacle.detail, obstacle.chain))


def _without_duplicates(
    turn: Turn, found: Iterable[Found], known: Sequence[tuple[str | None, str | None, str | None]]
) -> Iterator[Found]:
    for file in found:
        real = turn.fs.real(file.path)
        twins = (
            path
            for path, scope, text in known
            if path in (file.path, real) or (scope in ("project", "local") and trim(text or "") == file.text)
        )
        if twin := next(twins, None):
            turn.decide(Decision(file.path, Reason.DUPLICATE, twin, file.imported_by))
        else:
            yield file


def _owner(path: str) -> str:
    before, marker, _ = path.rpartition("/.claude/")
    return (before or paths.ROOT) if marker else paths.parent(path)


def _is_below(file: Found, folder: str) -> bool:
    owner = _owner(file.imported_by[0].path if file.imported_by else file.path)
    return file.scope in ("project", "local") and owner != folder and paths.is_within(owner, folder)
