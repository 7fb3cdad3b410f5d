"""One conversation of a replay, the main one or a subagent's, and how its lazy files are held against the log."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from ctxsim import paths
from ctxsim.engine.conversation import dispatch
from ctxsim.engine.decisions import Place, Reason
from ctxsim.engine.events import Event
from ctxsim.engine.instructions.lazy import RULE_ORDER
from ctxsim.engine.items import Item
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.transcripts.logged import LoggedFile
from ctxsim.transcripts.past_files import PastFiles, same_text
from ctxsim.transcripts.steps import DifferenceKind, LogDifference, ReplayedStep


@dataclass
class ReplayedConversation:
    state: State
    past: PastFiles
    simulated: frozenset[tuple[str | None, bool]] = frozenset()
    seen: set[str] = field(default_factory=set)
    """The files whose own text the model has met since the latest compaction."""
    doubted: set[str] = field(default_factory=set)
    """Files that may have loaded again between a resume and the later moment at which it was inferred."""
    noticed: set[str] = field(default_factory=set)
    """Files that changed outside the client. The log has only the changed lines, so their imports are unknown."""
    _found: list[tuple[DifferenceKind, str]] = field(default_factory=list)
    _reported: set[tuple[DifferenceKind, str]] = field(default_factory=set)

    def play(self, event: Event, observed: Observed) -> None:
        self.state = dispatch.advance(self.state, event, observed)

    def sees(self, file: object) -> bool:
        """`--project-only` hides the instruction files that a clone lacks, in the log too."""
        setup = self.state.setup
        if not (setup.launch.project_only and isinstance(file, LoggedFile)):
            return True
        return paths.is_within(file.path, setup.root) and not self.state.fs.ignores(file.path, setup.root)

    def differs(self, kind: DifferenceKind, path: str | None) -> None:
        """Each is reported once, though it may recur at every trigger."""
        if path and (kind, path) not in self._reported:
            self._reported.add((kind, path))
            self._found.append((kind, path))

    def confirmed(self, item: Item, load: LoggedFile) -> Item:
        """A simulated item, with the log's text."""
        self.simulated -= {(item.path, item.lazy)}
        if same_text(item.text, load.text):
            return item
        self.differs("other_text", item.path)
        return replace(item, text=load.text, tokens=self.state.world.count(load.text))

    def infer(self, items: Iterable[Item]) -> None:
        self.simulated |= {(item.path, item.lazy) for item in items if item.kind == "instructions"}

    def item_of(self, load: LoggedFile, reason: Reason | None = None, *, is_lazy: bool = True) -> Item:
        """For a file that the simulation did not load."""
        self.simulated -= {(load.path, is_lazy)}
        wrapping = self.state.client.wrapping
        trigger = Reason.PATH_GLOB_MATCH if load.by_pattern else Reason.NESTED_TRAVERSAL
        return Item(
            "instructions",
            load.path,
            load.text,
            self.state.world.count(load.text),
            reason or (Reason.INCLUDE if load.parent else trigger),
            wrapping=wrapping.lazy_file if is_lazy else wrapping.startup_file[load.scope],
            scope=load.scope,
            lazy=is_lazy,
            imported_by=(Place(load.parent),) if load.parent else (),
        )

    def skill(self, name: str, text: str, simulated: Iterable[Item], reason: Reason) -> Item:
        """A skill's logged text, which has the client's preamble. The client's own skills are never simulated."""
        for item in simulated:
            if item.kind == "skill" and item.name == name and (item.cut or (item.text or "").strip() in text):
                return item
        return Item("skill", None, text, self.state.world.count(text), reason, name=name)

    def enter(self, load: LoggedFile, item: Item) -> Item:
        """Make the engine count a lazy file as loaded."""
        self.state.remember(load.path, SeenAs.LAZY, partial=load.raw not in (None, load.text), item=item)
        self.state.conversation.record_copy(item)
        return item

    def moment(self, event: Event | None, time: str | None, entered: Sequence[Item], **about: Any) -> ReplayedStep:
        if not any((item.path, item.lazy) in self.simulated for item in entered):
            self.state.event.notes = [note for note in self.state.event.notes if note != RULE_ORDER]
        differences = tuple(self._difference(kind, path, time) for kind, path in self._found)
        self._found.clear()
        step = replace(self.state.step(event), decisions=(), subagent=None)
        return ReplayedStep(
            step, time, tuple(entered), self.simulated, differences=differences, changed=self.past.changed(), **about
        )

    def _difference(self, kind: DifferenceKind, path: str, time: str | None) -> LogDifference:
        is_loaded = kind == "only_simulated"
        made = (one for one in reversed(self.state.event.decisions) if one.path == path and one.loaded == is_loaded)
        is_newer = False
        with suppress(ValueError, OverflowError):
            is_newer = self.past.time(path) > datetime.fromisoformat(time or "").timestamp()
        return LogDifference(kind, path, None if kind == "other_text" else next(made, None), is_newer)
