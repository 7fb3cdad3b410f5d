"""Following a file's `@` imports, and searching a rules folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ctxsim import paths
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.details import Limit, Name, OtherFile
from ctxsim.engine.instructions import sources
from ctxsim.engine.instructions.sources import InstructionFile
from ctxsim.engine.items import Item, Scope
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World, cached_per_world
from ctxsim.text.patterns.pattern import Pattern

RULE_ORDER = "Rules of one folder are shown by name; Claude Code takes them in disk order, which varies."
_REFUSED_TOKENS = {
    "first_character": Reason.BAD_FIRST_CHARACTER,
    "punctuation": Reason.TRAILING_PUNCTUATION,
    "html_block": Reason.HIDDEN_BY_HTML,
}


@dataclass(eq=False, repr=False)
class Found:
    """A file that has text to give. Whether it enters the context is for the caller to decide."""

    path: str
    scope: Scope
    source: InstructionFile
    imported_by: tuple[Place, ...]
    rules_folder: str | None = None

    @property
    def text(self) -> str:
        return self.source.document.text

    def reason(self, unless_imported: Reason) -> Reason:
        return Reason.INCLUDE if self.imported_by else unless_imported

    def item(self, world: World, decision: Decision, *, lazy: bool) -> Item:
        wrapping = world.client.wrapping
        return world.item_for(
            decision,
            "instructions",
            self.source.document.lead + self.text if lazy else self.text,
            tokens=world.count(self.text),
            wrapping=wrapping.lazy_file if lazy else wrapping.startup_file[self.scope],
            scope=self.scope,
            lazy=lazy,
            imported_by=self.imported_by,
        )

    def waiting(self, world: World, reason: Reason, tried: Name | None = None) -> Decision:
        return Decision(self.path, reason, tried, *self._waits_for, world.count(self.text))

    @cached_property
    def _waits_for(self) -> tuple[tuple[Place, ...], tuple[Pattern, ...]]:
        patterns = self.source.conditions.patterns if self.source.conditions else ()
        return (*self.imported_by, *(Place(self.path, pattern.line) for pattern in patterns[:1])), patterns


@dataclass(eq=False, repr=False)
class Loader:
    """One pass over instruction files: the start, or one trigger. It visits each real file once."""

    world: World
    decisions: list[Decision]
    approved: bool
    """Whether files that are not the user's own may reach outside the launch folder."""
    seen: dict[str, str] = field(default_factory=dict)
    """Each path that is used up, and the path under which its file was first met."""
    asked: set[str] = field(default_factory=set)
    """Each path that has been looked up in `seen`."""

    def file(
        self,
        path: str,
        scope: Scope,
        chain: tuple[Place, ...] = (),
        rules_folder: str | None = None,
        *,
        lacks_drive: bool = False,
    ) -> list[Found]:
        """Return the file and then its imports, depth first."""
        source = self._open(path, scope, chain, lacks_drive)
        if isinstance(source, Decision):
            self.decisions.append(source)
            return []
        found = [Found(path, scope, source, chain, rules_folder)]
        folder, syntax = paths.parent(self.world.fs.destination(path)), self.world.setup.launch.syntax
        for token in source.document.imports:
            target = syntax.imported(token.path, folder)
            through = (*chain, Place(path, token.line))
            if token.refusal:
                self.decisions.append(Decision(target, _REFUSED_TOKENS[token.refusal], Name(token.token), through))
            else:
                found += self.file(target, scope, through, rules_folder, lacks_drive=syntax.lacks_drive(token.path))
        return found

    def rules(self, folder: str, scope: Scope) -> list[Found]:
        """Every rule in a rules folder and every import of one, whatever their `paths`."""
        found = []
        for rule in _listing(self.world, folder, scope, self.approved):
            if isinstance(rule, Decision):
                self.decisions.append(rule)
            else:
                found += self.file(rule, scope, rules_folder=folder)
        return found

    def _open(self, path: str, scope: Scope, chain: tuple[Place, ...], lacks_drive: bool) -> InstructionFile | Decision:
        world, client = self.world, self.world.client
        real = world.fs.stored(world.fs.real(path) or path)
        if len(chain) > client.import_hops:
            return Decision(path, Reason.TOO_MANY_HOPS, Limit(client.import_hops), chain)
        # On Windows, a path without a drive is outside, but one in another case is not (import-spellings).
        cwd, fold = world.setup.cwd, world.fs.fold
        inside = not lacks_drive and paths.is_within(fold(path), fold(cwd)) and paths.is_within(real, cwd)
        if chain and not (inside or self.approved or scope == "user"):
            return Decision(path, Reason.OUTSIDE_IMPORT, None, chain)
        self.asked.update((path, real))
        if first := self.seen.get(path) or self.seen.get(real):
            return Decision(path, Reason.DUPLICATE, OtherFile(first), chain)
        if scope != "managed" and (dropped := world.excludes.drop(path, chain)):
            return dropped
        if client.deny_rules_hide_instructions and scope not in ("managed", "user"):  # noqa: SIM102
            if denied := world.denials.of_path(path, "Read", chain=chain):
                return denied
        can_be_hidden = client.denied_read_tool_hides_files and scope not in ("managed", "user")
        if can_be_hidden and (denied := world.denials.of_every_file(path, chain)):
            return denied
        extension = paths.extension(path)
        refused = bool(extension) and extension not in client.text_extensions
        source = Reason.REFUSED_EXTENSION if refused and world.fs.is_file(path) else sources.read(world, path)
        if source is not Reason.MISSING and (not refused or client.refused_link_marks_target):
            self.seen[path] = self.seen[real] = path
        if isinstance(source, Reason):
            return Decision(path, source, Name(extension) if refused else None, chain)
        return source


def note_rule_order(state: State, rules: Sequence[Found]) -> None:
    if sum(not rule.imported_by for rule in rules) > 1:
        state.note(RULE_ORDER)


@cached_per_world
def _listing(world: World, folder: str, scope: Scope, approved: bool) -> list[str | Decision]:
    """The real path of each rule, in the order of loading, and a decision for each entry that is skipped."""
    fs, visited = world.fs, set()

    def leaves(path: str, real: str) -> bool:
        entry = fs.lstat(path)
        is_link = entry is not None and entry.kind == "link"
        return is_link and scope != "user" and not approved and not paths.is_within(real, world.setup.cwd)

    def visit(path: str) -> Iterator[str | Decision]:
        real = fs.real(path)
        if real is None:
            yield Decision(path, Reason.MISSING)
        elif leaves(path, real):
            yield Decision(path, Reason.LINK_LEAVES_FOLDER, OtherFile(real))
        elif fs.is_folder(real):
            # A subfolder is tried under its own name only if a link leads to it (excludes-linked-rules-folder).
            if path not in (folder, real) and scope != "managed" and (dropped := world.excludes.drop(path)):
                yield dropped
            elif real not in visited:
                visited.add(real)
                for name in fs.names(real):
                    yield from visit(paths.child(path, name))
        elif not path.endswith(".md"):
            yield Decision(path, Reason.NOT_A_RULE)
        else:
            yield (scope != "managed" and world.excludes.drop(path)) or real

    real = fs.real(folder)
    owner = paths.parent(paths.parent(folder))
    is_nested = owner != world.setup.cwd and paths.is_within(owner, world.setup.cwd)  # link-nested-dot-claude
    if real and world.client.checks_linked_dot_claude and not is_nested and leaves(paths.parent(folder), real):
        return [Decision(folder, Reason.LINK_LEAVES_FOLDER, OtherFile(real))]
    return list(visit(folder))
