"""One conversation of a replay, the main one or a subagent's: its state, and where it has differed from the log."""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from ctxsim import paths
from ctxsim.engine.conversation import dispatch, operations
from ctxsim.engine.decisions import Place, Reason
from ctxsim.engine.events import AutoCompact, Event
from ctxsim.engine.instructions.loader import RULE_ORDER
from ctxsim.engine.items import Item
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.parts import Postponed
from ctxsim.engine.state.state import State
from ctxsim.transcripts.logged import LoggedAttachment, LoggedFile
from ctxsim.transcripts.past_files import PastFiles, same_text
from ctxsim.transcripts.preserved import MOST_EVENTS
from ctxsim.transcripts.steps import DifferenceKind, InferredFiles, LogDifference, ReplayedStep


class ReplayedConversation:
    def __init__(self, state: State, past: PastFiles, inferred: InferredFiles = frozenset()) -> None:
        self.state, self.past, self.inferred = state, past, inferred
        self.seen: set[str] = set()
        """The files whose own text the model has seen since the latest compaction."""
        self.maybe_reloaded: set[str] = set()
        """Files that may have loaded again between a resume and the later step at which it was inferred."""
        self.changed_outside: set[str] = set()
        """Files that changed outside Claude Code. The log has only the changed lines, so their imports are unknown."""
        self.recent: deque[tuple[str, Sequence[Item]]] = deque(maxlen=MOST_EVENTS)
        """What the latest events added, by the id of their record. A logged file has a record of its own."""
        self._notes: list[str] = []
        self._unreported: list[tuple[DifferenceKind, str]] = []
        self._reported: set[tuple[DifferenceKind, str]] = set()

    def begin_step(self) -> State:
        """Return a copy of the state that may be changed, and make it the current one."""
        self.state = self.state.next()
        return self.state

    def play(self, event: Event, observed: Observed, postponed: Postponed | None = None) -> None:
        """Only a logged prompt begins a turn, and only the log decides when to compact."""
        self.state = dispatch.advance(self.state, event, observed, turn_has_begun=True, postponed=postponed)

    def note(self, *notes: str) -> None:
        """Keep notes for the next step that ends."""
        self._notes += notes

    def end_step(self, event: Event | None, time: str | None, entered: Sequence[Item], **about: Any) -> ReplayedStep:
        """Return the step, with the differences and the changed files that were found since the last one."""
        while self._notes:
            self.state.note(self._notes.pop(0))
        if not any((item.path, item.lazy) in self.inferred for item in entered):
            operations.withdraw_note(self.state, RULE_ORDER)  # The log gives the order.
        differences = tuple(self._difference(kind, path, time) for kind, path in self._unreported)
        self._unreported.clear()
        step = replace(self.state.step(event, automatic=isinstance(event, AutoCompact)), decisions=(), subagent=None)
        changed = self.past.take_changed()
        return ReplayedStep(
            step, time, tuple(entered), self.inferred, differences=differences, changed=changed, **about
        )

    def is_visible(self, file: object) -> bool:
        """`--project-only` hides the instruction files that a clone lacks, in the log too."""
        setup = self.state.setup
        if not (setup.launch.project_only and isinstance(file, LoggedFile)):
            return True
        return paths.is_within(file.path, setup.root) and not self.state.fs.ignores(file.path, setup.root)

    def note_difference(self, kind: DifferenceKind, path: str | None) -> None:
        """Each is reported once, though it may happen again at every trigger."""
        if path and (kind, path) not in self._reported:
            self._reported.add((kind, path))
            self._unreported.append((kind, path))

    def confirm(self, item: Item, file: LoggedFile) -> Item:
        """Return a simulated item that the log shows too, with the log's text."""
        self.inferred -= {(item.path, item.lazy)}
        if same_text(item.text, file.text):
            return item
        self.note_difference("other_text", item.path)
        return replace(item, text=file.text, tokens=self.state.world.count(file.text))

    def infer(self, items: Iterable[Item]) -> None:
        """Note that only the simulation says that these are in context."""
        self.inferred |= {(item.path, item.lazy) for item in items if item.kind == "instructions"}

    def file_item(self, file: LoggedFile, reason: Reason | None = None, *, is_lazy: bool = True) -> Item:
        """Make the item for a file that the simulation did not load."""
        self.inferred -= {(file.path, is_lazy)}
        wrapping = self.state.client.wrapping
        trigger = Reason.PATH_GLOB_MATCH if file.by_pattern else Reason.NESTED_TRAVERSAL
        return self.state.world.item(
            "instructions",
            file.path,
            file.text,
            reason or (Reason.INCLUDE if file.parent else trigger),
            wrapping=wrapping.lazy_file if is_lazy else wrapping.startup_file[file.scope],
            scope=file.scope,
            lazy=is_lazy,
            imported_by=(Place(file.parent),) if file.parent else (),
        )

    def attachment_item(self, file: LoggedAttachment) -> Item:
        return self.state.world.item("attachment", file.path, file.text, "mention")

    def skill_item(self, name: str, text: str, simulated: Iterable[Item], reason: Reason) -> Item:
        """Return the simulated item if the logged text holds it, or a new one. Bundled skills are never simulated."""
        for item in simulated:
            if item.kind == "skill" and item.name == name and (item.cut or (item.text or "").strip() in text):
                return item
        return self.state.world.item("skill", None, text, reason, name=name)

    def count_as_loaded(self, file: LoggedFile, item: Item) -> Item:
        operations.count_as_loaded(self.state, item, differs_from_disk=file.raw not in (None, file.text))
        return item

    def _difference(self, kind: DifferenceKind, path: str, time: str | None) -> LogDifference:
        is_loaded, latest_first = kind == "only_simulated", reversed(self.state.event.decisions)
        causes = (decision for decision in latest_first if decision.path == path and decision.loaded == is_loaded)
        is_newer = False
        with suppress(ValueError, OverflowError):
            is_newer = self.past.modified(path) > datetime.fromisoformat(time or "").timestamp()
        return LogDifference(kind, path, None if kind == "other_text" else next(causes, None), is_newer)
