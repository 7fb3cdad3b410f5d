"""What one trigger loads: nested instruction files, and the rules whose `paths` match."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxsim.engine import places
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.items import Item
from ctxsim.engine.loader import Found, Loader
from ctxsim.engine.places import Slot
from ctxsim.engine.setup import Setup, Switch
from ctxsim.engine.table import Met
from ctxsim.engine.turn import Turn
from ctxsim.engine.world import World
from ctxsim.fs import paths
from ctxsim.text.patterns import Pattern


@dataclass(frozen=True, slots=True)
class Candidate:
    file: Found
    pattern: Pattern | None = None

    @property
    def chain(self) -> tuple[Place, ...]:
        matched = (Place(self.file.path, self.pattern.line),) if self.pattern else ()
        return (*self.file.imported_by, *matched)


def trigger(turn: Turn, path: str) -> list[Item]:
    """Load what the model's touching `path` calls for, and return it."""
    if off := switched_off(turn.setup):
        turn.decide(Decision(path, Reason.NO_TRIGGER, f"{off.name} turns lazy loading off", off.chain))
        return []
    real = turn.fs.destination(path)
    if not (turn.setup.is_working(path) and turn.setup.is_working(real)):
        turn.decide(Decision(path, Reason.NO_TRIGGER, "it lies outside the launch folder"))
        return []
    path = as_triggered(turn.world, path)
    loaded = [item for candidate in _Search(turn, path).candidates() if (item := _admit(turn, candidate, path))]
    turn.add(*loaded)
    return loaded


def switched_off(setup: Setup) -> Switch | None:
    return setup.instructions_off or setup.bare or setup.switch("CLAUDE_CODE_DISABLE_ATTACHMENTS")


def as_triggered(world: World, path: str) -> str:
    """A path counts as given, unless it is in the launch folder only through a link (symlink-launch-folder)."""
    if paths.is_within(path, world.setup.cwd):
        return path
    resolved = _in_real_folder(world, path)
    return resolved if paths.is_within(resolved, world.setup.cwd) else path


def note_copy(turn: Turn, item: Item) -> None:
    """Record that an instruction file's text is in context."""
    turn.copies = {**turn.copies, _in_real_folder(turn.world, item.path or ""): item.text or ""}


class _Search:
    def __init__(self, turn: Turn, path: str) -> None:
        self.turn, self.setup, self.path = turn, turn.setup, path
        # Approval counts at the start only (import-external-lazy).
        self.loader = Loader(turn.world, turn.decisions, approved=False)

    def candidates(self) -> Iterator[Candidate]:
        setup = self.setup
        for _, rules in (places.managed_slots(setup), places.user_slots(setup)):
            yield from self._matching(self._take(rules, places.closed(setup, rules)), setup.cwd)
        for folder in self._nested_folders():
            main, dot, rules, local = places.folder_slots(folder)
            for slot in (main, dot, local):
                yield from map(Candidate, self._take(slot, places.closed(setup, slot)))
            found = self._take(rules, places.closed(setup, rules))
            plain = [file for file in found if not file.source.conditions]
            self.turn.note_rule_order(plain)
            yield from map(Candidate, plain)
            yield from self._matching(found, folder)
        for folder in paths.lineage(setup.cwd):
            rules = places.folder_slots(folder)[2]
            yield from self._matching(self._take(rules, places.closed_on_walk(setup, rules)), folder)

    def _take(self, slot: Slot, closed: Decision | None) -> list[Found]:
        if closed:
            self.turn.decide(closed)
            return []
        return (self.loader.rules if slot.is_rules else self.loader.file)(slot.path, slot.scope)

    def _matching(self, found: list[Found], base: str) -> list[Candidate]:
        relative = paths.relative(self.path, base)
        matched = []
        for file in found:
            if file.source.conditions is None:
                continue
            if pattern := file.source.conditions.match(relative):
                matched.append(Candidate(file, pattern))
            else:
                self.turn.decide(file.waiting(self.turn.world, Reason.NO_MATCH, relative))
        self.turn.note_rule_order([candidate.file for candidate in matched])
        return matched

    def _nested_folders(self) -> list[str]:
        cwd, client = self.setup.cwd, self.setup.client
        prefix = cwd if client.nests_by_name_prefix else paths.child(cwd, "")
        folders = [name for name in paths.lineage(paths.parent(self.path)) if name != cwd and name.startswith(prefix)]
        if client.skips_worktree_folders and len(folders) > 2 and folders[1] == paths.child(cwd, ".claude/worktrees"):
            return folders[3:]
        return folders


def _admit(turn: Turn, candidate: Candidate, trigger: str) -> Item | None:
    file, world = candidate.file, turn.world
    known = turn.table.get(file.path)
    if known and known.blocks_loading:
        turn.decide(
            Decision(file.path, Reason.ALREADY_LOADED if known.item else Reason.SEEN_BY_MODEL, "", candidate.chain)
        )
        return None
    reason = file.reason(Reason.PATH_GLOB_MATCH if candidate.pattern else Reason.NESTED_TRAVERSAL)
    item = file.item(world, reason, lazy=True)
    how, in_context = Met.LAZY, False
    if world.client.skips_text_in_context:
        key = _in_real_folder(world, file.path)
        if key in turn.copies:
            in_context = turn.copies[key] == file.text
        elif any(
            start.text == file.text and _in_real_folder(world, start.path or "") == key for start in turn.start_copies
        ):
            how, in_context = Met.STARTUP, True
    turn.remember(file.path, how, partial=file.source.document.altered, item=item)
    if in_context:
        turn.decide(Decision(file.path, Reason.ALREADY_LOADED, "", candidate.chain))
        return None
    note_copy(turn, item)
    patterns = file.source.conditions.patterns if candidate.pattern and file.source.conditions else ()
    turn.decide(Decision(file.path, reason, trigger, candidate.chain, patterns, item.tokens, matched=candidate.pattern))
    return item


def _in_real_folder(world: World, path: str) -> str:
    return paths.child(world.fs.destination(paths.parent(path)), paths.name(path))
