"""AGENTS.md, which newer versions load where no CLAUDE.md stands in its way."""

from collections.abc import Iterable, Iterator, Sequence

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Place, Reason, Switch
from ctxsim.engine.details import Name, OtherFile
from ctxsim.engine.instructions import places
from ctxsim.engine.instructions.loader import Found, Loader
from ctxsim.engine.instructions.places import Slot
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import trim

PLUGIN = "agents-md@builtin"
_BLOCKING_NAMES = ("CLAUDE.md", "CLAUDE.local.md")
_Shown = tuple[str | None, str | None, str | None]
"""A file's path, scope and text."""


def at_start(
    state: State, managed: Sequence[Found], found: list[Found], walked: Sequence[Found]
) -> tuple[list[Found], Decision | None]:
    """Return `found` with AGENTS.md files put in, and why nested ones are skipped, or None if they load.

    The start list is `managed` and then `found`, of which `walked` is a part.
    """
    setup = state.setup
    mode, switch = _mode(setup)
    if mode == "managed-only":
        state.decide(*(switch.skips(file.path) for file in found if file.scope != "managed"))
        found = [file for file in found if file.scope == "managed"]
    # An added folder in a worktree counts as a part of the main checkout (agents-blocked-by-added-folder-in-worktree).
    near = [
        file for file in found if "/.claude/worktrees/" in file.path and _order_folder(file.path) in setup.ancestors
    ]
    obstacle = _obstacle(state, [*walked, *near])
    slots = [slot for folder in setup.ancestors for slot in _candidates(folder)]
    if obstacle:
        _skip_all(state, slots, obstacle)
        return found, obstacle
    loader = _loader(state, state.event.decisions)
    known = [(file.path, file.scope, file.text) for file in (*managed, *found)]
    for slot in slots:
        if closed := places.closed_on_walk(setup, slot):
            state.decide(closed)
            continue
        position = _first_below(found, _order_folder(slot.path))
        found[position:position] = _without_duplicates(state, loader.file(slot.path, slot.scope), known)
    return found, None


def on_read(state: State, path: str) -> None:
    """Add the AGENTS.md files between the launch folder and a file that was read or mentioned."""
    if state.postpone(on_read, path):
        return
    setup, conversation = state.setup, state.conversation
    folders = [
        folder for folder in paths.lineage(paths.parent(path)) if paths.is_within(paths.parent(folder), setup.cwd)
    ]
    off = setup.attachments_off
    if obstacle := state.conversation.startup.agents_md_obstacle or (off and off.skips("")):
        _skip_all(state, (slot for folder in folders for slot in _candidates(folder)), obstacle)
        return
    # The file itself is never added now, and later only if no more than a range was given (agents-nested-mentioned).
    entry = state.seen_files.get(path)
    is_whole = not (entry and entry.lines) and path not in state.event.read_by_range
    if paths.name(path) == "AGENTS.md" and is_whole:
        conversation.record_agents_md(path)
    loader = _loader(state, state.event.decisions)
    rivals = _claude_files(state, (slot for folder in folders for slot in places.folder_slots(folder)))
    known: list[_Shown] = [(file.path, file.scope, file.text) for file in rivals]
    known += [(item.path, item.scope, item.text) for item in state.conversation.startup.items]
    for folder in folders:
        if _mode(setup)[0] != "claude-md-and-agents-md" and (blocker := _nested_blocker(rivals, folder)):
            _skip_all(
                state,
                _candidates(folder),
                Decision("", Reason.BLOCKED_BY_CLAUDE_MD, OtherFile(blocker), (Place(blocker),)),
            )
            # It is searched all the same, which uses up what it imports (agents-nested-blocked-uses-up-imports).
            for slot in _candidates(folder):
                Loader(state.world, [], loader.approved, loader.seen).file(slot.path, slot.scope)
            continue
        for slot in _candidates(folder):
            for file in _without_duplicates(state, loader.file(slot.path, slot.scope), known):
                if file.path == path and is_whole:  # agents-nested-imports-the-file-read
                    conversation.record_agents_md(path)
                if file.path in conversation.agents_md_seen or file.path == path:
                    state.decide(Decision(file.path, Reason.ALREADY_LOADED, None, file.imported_by))
                    continue
                conversation.record_agents_md(file.path)
                decision = Decision(file.path, file.reason(Reason.NESTED_TRAVERSAL), OtherFile(path), file.imported_by)
                state.decide(decision)
                state.add(file.item(state.world, decision, lazy=True))


def _mode(setup: Setup) -> tuple[str, Switch]:
    enabled = setup.settings.highest("enabledPlugins", PLUGIN)
    if enabled and enabled.value is False:
        return "claude-md", Switch("enabledPlugins", (enabled.place,))
    keys = ("pluginConfigs", PLUGIN, "options", "instructionFiles")
    chosen = setup.settings.highest(*keys, sources=("user", "flag", "managed"))
    if chosen and setup.client.reads_agents_md:
        return str(chosen.value), Switch("instructionFiles", (chosen.place,))
    return "claude-md-or-agents-md", Switch("instructionFiles")


def _obstacle(state: State, walked: Sequence[Found]) -> Decision | None:
    """Return why AGENTS.md files are skipped here, as a decision without a path, or None if they load."""
    setup = state.setup
    mode, switch = _mode(setup)
    if not setup.client.reads_agents_md:
        return Decision("", Reason.NOT_SUPPORTED, Name(setup.client.version))
    if mode in ("claude-md", "managed-only"):
        return switch.skips("")
    if off := setup.scope_off("project"):
        return off.skips("")
    if mode == "claude-md-and-agents-md":
        return None
    blockers = [file.path for file in walked if not file.imported_by and paths.name(file.path) in _BLOCKING_NAMES]
    # So does one that the start took under another name, or left out for its source
    # (agents-blocked-by-taken-over-file, agents-blocked-by-unloaded-local).
    slots = (slot for slot in places.walk(setup) if slot.scope == "local" or not places.closed_on_walk(setup, slot))
    blockers = blockers or [file.path for file in _claude_files(state, slots) if not file.imported_by]
    return (
        Decision("", Reason.BLOCKED_BY_CLAUDE_MD, OtherFile(blockers[-1]), (Place(blockers[-1]),)) if blockers else None
    )


def _loader(state: State, decisions: list[Decision]) -> Loader:
    """It counts the managed and the user's CLAUDE.md as visited, and no other file (agents-links-to-loaded-files)."""
    setup = state.setup
    visited = (places.managed_slots(setup)[0].path, places.user_slots(setup)[0].path)
    return Loader(state.world, decisions, setup.imports_approved, {path: path for path in visited})


def _claude_files(state: State, slots: Iterable[Slot]) -> list[Found]:
    """The CLAUDE.md files in these slots with their imports, in context or not. Rules play no part."""
    loader = _loader(state, [])
    return [file for slot in slots if not slot.is_rules for file in loader.file(slot.path, slot.scope)]


def _nested_blocker(rivals: Sequence[Found], folder: str) -> str | None:
    """A CLAUDE.md that one above it has imported does not block (agents-nested-not-blocked-by-import)."""
    own = {slot.path for slot in places.folder_slots(folder)}
    return next((file.path for file in rivals if file.path in own and not file.imported_by), None)


def _candidates(folder: str) -> tuple[Slot, Slot]:
    return Slot(paths.child(folder, "AGENTS.md"), "project"), Slot(paths.child(folder, ".claude/AGENTS.md"), "project")


def _skip_all(state: State, slots: Iterable[Slot], obstacle: Decision) -> None:
    for slot in slots:
        if state.fs.stat(slot.path):
            state.decide(Decision(slot.path, obstacle.reason, obstacle.details, obstacle.chain))


def _without_duplicates(state: State, found: Iterable[Found], known: Sequence[_Shown]) -> Iterator[Found]:
    for file in found:
        twins = (
            path
            for path, scope, text in known
            if path == file.path or (scope in ("project", "local") and trim(text or "") == file.text)
        )
        if twin := next(twins, None):
            state.decide(Decision(file.path, Reason.DUPLICATE, OtherFile(twin), file.imported_by))
        else:
            yield file


def _order_folder(path: str) -> str:
    """For the order, all below a `.claude` counts as lying right in it, even a worktree (agents-order-in-worktree)."""
    above, marker, _ = path.rpartition("/.claude/")
    return places.owner(f"{above}{marker}{paths.name(path)}" if marker else path)


def _first_below(found: Sequence[Found], folder: str) -> int:
    """A file counts as its furthest importer by way of loaded files (agents-order-after-waiting-importer)."""
    importers = {file.path: file.imported_by[-1].path for file in found if file.imported_by}
    for index, file in enumerate(found):
        chain = [file.path]
        while (importer := importers.get(chain[-1])) and importer not in chain:
            chain.append(importer)
        owner = _order_folder(chain[-1])
        if file.scope in ("project", "local") and owner != folder and paths.is_within(owner, folder):
            return index
    return len(found)
