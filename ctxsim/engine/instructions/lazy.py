"""What one trigger loads: nested instruction files, and the rules whose `paths` match."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Place, Reason, no_trigger
from ctxsim.engine.details import Cause, Name, OtherFile
from ctxsim.engine.instructions import copies, places, visits
from ctxsim.engine.instructions.copies import Holder
from ctxsim.engine.instructions.loader import Found, note_rule_order
from ctxsim.engine.instructions.places import Slot
from ctxsim.engine.instructions.visits import Visit
from ctxsim.engine.items import Item
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World, cached_per_world
from ctxsim.text.patterns.pattern import Pattern

SLOT_NAMES = {slot.path.split("/")[1] for slot in places.folder_slots(paths.ROOT)}
_WORKTREES = "/.claude/worktrees/"


class Candidate(NamedTuple):
    file: Found
    pattern: Pattern | None = None

    @property
    def chain(self) -> tuple[Place, ...]:
        matched = (Place(self.file.path, self.pattern.line),) if self.pattern else ()
        return (*self.file.imported_by, *matched)


class Stop(NamedTuple):
    """One slot on a trigger's route."""

    visit: Visit
    base: str | None
    """For a rules folder, where its patterns count from."""
    takes_plain: bool
    """Whether files without `paths` load here, and did not at the start."""

    @property
    def for_any_file(self) -> Sequence[Found]:
        """The files that every trigger with this stop is offered."""
        if self.base is None:
            return self.visit.found
        return self.visit.plain if self.takes_plain else ()


def trigger(state: State, path: str) -> None:
    """Load what the model's touching `path` calls for."""
    if not state.postpone(trigger, path):
        state.add(*load(state, path))


def load(state: State, path: str) -> list[Item]:
    """A trigger whose files the caller puts in their place."""
    if off := state.setup.lazy_files_off:
        state.decide(no_trigger(path, Cause.LAZY_LOADING_OFF, off.name, off.chain))
        return []
    if not all(map(state.setup.is_working, (path, _link_target(state.world, path)))):
        state.decide(no_trigger(path, Cause.OUTSIDE_LAUNCH_FOLDER))
        return []
    real = _as_triggered(state.world, path)
    admitted = (_admit(state, candidate, real) for candidate in _candidates(state, path, real))
    return [item for item in admitted if item is not None]


def offered(state: State, path: str) -> list[str]:
    """Return at least every file that a trigger of `path` could load. It is quick, since no item is made."""
    return [candidate.file.path for candidate in _candidates(state.as_trial(), path, _as_triggered(state.world, path))]


def _as_triggered(world: World, path: str) -> str:
    """A path counts as given, unless it is in the launch folder only through a link (symlink-launch-folder)."""
    prefix = _nesting_prefix(world.setup)
    if path.startswith(prefix) or not world.fs.is_folder(paths.parent(path)):  # symlink-launch-missing-folder
        return path
    resolved = world.fs.in_real_folder(path)
    return resolved if resolved.startswith(prefix) else path


def _as_matched(setup: Setup, path: str, base: str) -> str:
    """What the patterns that count from `base` are tried on (worktree-file-matches-as-in-main)."""
    if (checkout := _main_checkout(setup, path)) and paths.is_within(checkout, base):
        inside = paths.relative(path, checkout).split("/", 3)[3:]
        path = paths.join(checkout, *inside) if inside else path
    return paths.relative(path, base)


def _main_checkout(setup: Setup, path: str) -> str | None:
    """The folder that holds the worktree of `path`, if it is the launch folder or below (worktree-below-launch)."""
    if not (setup.client.skips_worktree_folders and _WORKTREES in path and paths.is_within(path, setup.cwd)):
        return None
    before, found, _ = f"/{paths.relative(path, setup.cwd)}".partition(_WORKTREES)
    return paths.join(setup.cwd, f".{before}") if found else None


def _link_target(world: World, path: str) -> str:
    """Where `path` leads, even if it is a broken link (symlink-broken-leaves-project)."""
    real, entry = world.fs.destination(path), world.fs.lstat(path)
    is_broken = entry is not None and entry.kind == "link" and world.fs.real(path) is None
    return world.fs.destination(paths.join(paths.parent(real), entry.target)) if entry and is_broken else real


def _nesting_prefix(setup: Setup) -> str:
    return setup.cwd if setup.client.nests_by_name_prefix else paths.child(setup.cwd, "")


def nested_folders(setup: Setup, folder: str) -> tuple[str, ...]:
    """Those whose instruction files load for a file in `folder`, from the top down."""
    cwd, prefix = setup.cwd, _nesting_prefix(setup)
    folders = tuple(name for name in paths.lineage(folder) if name != cwd and name.startswith(prefix))
    if checkout := _main_checkout(setup, folder):
        start = folders.index(paths.child(checkout, ".claude"))
        return folders[:start] + folders[start + 3 :]
    return folders


@cached_per_world
def occupied_folders(world: World, folder: str) -> tuple[str, ...]:
    """`nested_folders`, without those whose slots are surely empty."""
    return tuple(nested for nested in nested_folders(world.setup, folder) if _slot_names_in(world, nested))


@cached_per_world
def _slot_names_in(world: World, folder: str) -> list[str]:
    real = world.fs.real(folder)
    return [name for name in SLOT_NAMES if real and world.fs.entry(paths.child(real, name))]


@cached_per_world
def route(world: World, folders: tuple[str, ...], *, is_trial: bool) -> list[Stop]:
    """Where Claude Code looks, in order, for a trigger with these nested folders. A trial skips their empty slots."""
    first, seen = _user_and_managed_stops(world)
    stops, seen = list(first), dict(seen)
    for nested in folders:
        main, dot, rules, local = places.folder_slots(nested)
        for slot, name in ((main, "CLAUDE.md"), (dot, ".claude"), (local, "CLAUDE.local.md"), (rules, ".claude")):
            if not is_trial or name in _slot_names_in(world, nested):
                visit = _visit(world, slot, places.closed(world.setup, slot), seen)
                stops.append(Stop(visit, nested if slot.is_rules else None, takes_plain=True))
    for base, slot, closed in _ancestors_rules(world):
        stops.append(Stop(_visit(world, slot, closed, seen), base, takes_plain=False))
    return stops


@cached_per_world
def _user_and_managed_stops(world: World) -> tuple[list[Stop], dict[str, str]]:
    setup, seen = world.setup, dict[str, str]()
    slots = (places.managed_slots(setup)[1], places.user_slots(setup)[1])
    visit = [_visit(world, slot, places.closed(setup, slot), seen) for slot in slots]
    return [Stop(one, setup.cwd, takes_plain=False) for one in visit], seen


@cached_per_world
def _ancestors_rules(world: World) -> list[tuple[str, Slot, Decision | None]]:
    slots = {folder: places.folder_slots(folder)[2] for folder in world.setup.ancestors}
    return [(folder, slot, places.closed_on_walk(world.setup, slot)) for folder, slot in slots.items()]


def _visit(world: World, slot: Slot, closed: Decision | None, seen: dict[str, str]) -> Visit:
    return Visit((), (closed,), {}, frozenset()) if closed else visits.visit(world, slot, seen)


def _candidates(state: State, given: str, real: str) -> Iterator[Candidate]:
    folder = paths.parent(real)
    folders = occupied_folders(state.world, folder) if state.is_trial else nested_folders(state.setup, folder)
    for stop in route(state.world, folders, is_trial=state.is_trial):
        visit, base = stop.visit, stop.base
        state.decide(*visit.decisions)
        if not visit.found:
            continue
        if base is not None:
            note_rule_order(state, stop.for_any_file)
        yield from map(Candidate, stop.for_any_file)
        if base is not None:
            path = given if paths.is_within(given, base) else real  # symlink-launch-pattern-as-given
            yield from _matching(state, visit, _as_matched(state.setup, path, base))


def _matching(state: State, visit: Visit, relative: str) -> list[Candidate]:
    rules = visit.conditional
    if state.is_trial:
        rules = [rules[number] for number in visit.index.matching(relative)]
    matched = []
    for file, conditions in rules:
        if pattern := conditions.match(relative):
            matched.append(Candidate(file, pattern))
        else:
            state.decide(file.waiting(state.world, Reason.NO_MATCH, Name(relative)))
    note_rule_order(state, [candidate.file for candidate in matched])
    return matched


def _denial_after_cd(state: State, file: Found) -> Decision | None:
    """The loader has tried the deny rules from the launch folder only (deny-hides-instructions-after-cd)."""
    folder = state.shell_folder
    if folder == state.setup.cwd or not state.client.deny_rules_hide_instructions or file.scope in ("managed", "user"):
        return None
    for path in (file.path, *(importer.path for importer in file.imported_by)):
        if denied := state.world.denials.of_path(path, "Read", chain=file.imported_by, folder=folder):
            return replace(denied, path=file.path)
    return None


def _admit(state: State, candidate: Candidate, trigger: str) -> Item | None:
    file, world = candidate.file, state.world
    if not state.allow_unless(_denial_after_cd(state, file)):
        return None
    record = state.seen_files.get(file.path)
    if record and record.blocks_loading:
        reason, lines = (Reason.ALREADY_LOADED, None) if record.item else (Reason.SEEN_BY_MODEL, record.lines_given)
        state.decide(Decision(file.path, reason, lines, candidate.chain))
        return None
    reason = file.reason(Reason.PATH_GLOB_MATCH if candidate.pattern else Reason.NESTED_TRAVERSAL)
    patterns = file.source.conditions.patterns if candidate.pattern and file.source.conditions else ()
    decision = Decision(
        file.path,
        reason,
        OtherFile(trigger),
        candidate.chain,
        patterns,
        world.count(file.text),
        matched=candidate.pattern,
        rules_folder=file.rules_folder,
    )
    item = file.item(world, decision, lazy=True)
    held = copies.holder(state, file.path, file.text) if world.client.skips_text_in_context else None
    if held is not Holder.MAIN_CHECKOUT:
        # Under a second name, a startup file competes in a compaction (compact-restores-second-name).
        is_startup = held is Holder.START and any(copy.path == file.path for copy in state.startup_files)
        how = SeenAs.STARTUP if is_startup else SeenAs.LAZY
        state.remember(file.path, how, partial=file.source.document.altered, item=item)
        if held and copies.differs_on_disk(state, file.path):
            state.remember_that_copy_differs(file.path)
        if held and not is_startup and file.path not in state.conversation.copies:
            state.conversation.record_copy(item)  # from now on this name is known too (second-name-lost)
    if held:
        state.decide(Decision(file.path, Reason.ALREADY_LOADED, None, candidate.chain))
        return None
    state.conversation.record_copy(item)
    state.decide(decision)
    return item
