"""The whole state after one event, and the ways in which that event's handlers change it."""

from typing import Unpack

from ctxsim.engine.config import measured
from ctxsim.engine.config.limits import WindowLimits
from ctxsim.engine.config.model import ChosenModel
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Contents, Context, Step
from ctxsim.engine.decisions import Decision
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import MANAGED_SETTINGS, Item, Kind
from ctxsim.engine.state import overhead
from ctxsim.engine.state.observed import UNOBSERVED, Observed
from ctxsim.engine.state.parts import ConversationState, EventState, ProcessState
from ctxsim.engine.state.seen_files import WHOLE_FILE, FileRecord, Portion, SeenAs, SeenFiles
from ctxsim.engine.tables.clients import Client
from ctxsim.engine.tables.overhead_parts import Share
from ctxsim.engine.world import ItemFields, World
from ctxsim.fs.interface import Content, FileSystem

_BARE_TOOLS = ("Bash", "Edit", "PowerShell", "Read", "mcp")


class State:
    """Only one event's handlers change it. The next event works on the copy that `next` makes."""

    def __init__(
        self, world: World, clock: int, process: ProcessState, conversation: ConversationState, event: EventState
    ) -> None:
        self.world, self.clock = world, clock
        self.process, self.conversation, self.event = process, conversation, event
        self.is_trial = False
        """A trial is played for each of many files, so it records nothing for empty folders and rules that miss."""

    def next(self, observed: Observed = UNOBSERVED) -> "State":
        state = State(self.world, self.clock, self.process.copy(), self.conversation.copy(), EventState(observed))
        state.is_trial = self.is_trial
        return state

    def as_trial(self) -> "State":
        trial = self.next()
        trial.is_trial = True
        return trial

    @property
    def setup(self) -> Setup:
        return self.world.setup

    @property
    def client(self) -> Client:
        return self.world.client

    @property
    def model(self) -> ChosenModel:
        """The model of this conversation. An agent may have its own."""
        return self.conversation.persona.model or self.setup.model

    @property
    def limits(self) -> WindowLimits:
        return self.conversation.persona.limits or self.setup.limits

    @property
    def fs(self) -> FileSystem:
        return self.world.fs

    @property
    def seen_files(self) -> SeenFiles:
        return self.conversation.seen_files

    @property
    def shell_folder(self) -> str:
        return self.process.shell_folder or self.setup.cwd

    @property
    def startup_files(self) -> list[Item]:
        """The files that the latest search for startup files put in this conversation."""
        conversation = self.conversation
        held = conversation.front if conversation.is_subagent else conversation.startup.items
        return [item for item in held if item.path != MANAGED_SETTINGS]

    @property
    def last_exchange(self) -> list[Item]:
        """The model's last tool calls, their results, and all that they loaded."""
        return self.conversation.log.since(self.conversation.log_at_reply)

    @property
    def total(self) -> int:
        """The tokens of the next request. This takes no longer in a long conversation than in a short one."""
        conversation = self.conversation
        front = sum(map(_weight, conversation.system + conversation.front))
        return self._fixed_overhead() + front + conversation.log.total(_weight)

    def postpone(self, load: object, path: str) -> bool:
        """Return whether `load` must wait for the other calls of the same reply. If so, record that it is due."""
        if self.event.postponed is not None:
            self.event.postponed.append((load, path))
        return self.event.postponed is not None

    def take_postponed(self, load: object) -> list[str]:
        """Return the paths for which `load` is due, and let them wait no longer."""
        waiting = self.event.postponed
        if not waiting:
            return []
        due = list(dict.fromkeys(path for asked, path in waiting if asked is load))
        waiting[:] = [entry for entry in waiting if entry[0] is not load]
        return due

    def stop_postponing(self) -> None:
        self.event.postponed = None

    def has_tool(self, tool: str) -> bool:
        if self.setup.bare and tool not in _BARE_TOOLS:
            return False
        tools = self.conversation.persona.tools
        # A denied MCP server is not in the catalog.
        return (tools is None or tool in tools) and (tool == "mcp" or self.world.denials.leaves(tool))

    def step(self, event: Event | None, *, automatic: bool = False) -> Step:
        conversation, done = self.conversation, self.event
        front = conversation.system + conversation.front
        limits, fixed, is_measured = self.limits, self._fixed_overhead(), self._extra_overhead() is not None
        context = Context(Contents(front, conversation.log, fixed, limits.window, limits.compaction_point, is_measured))
        return Step(event, context, tuple(done.decisions), tuple(done.notes), done.subagent, automatic)

    def decide(self, *decisions: Decision) -> None:
        self.event.decisions += decisions

    def admit(self, decision: Decision, /, kind: Kind, text: str | None, **fields: Unpack[ItemFields]) -> Item:
        """Record a decision, and return the item that it lets in. The caller puts the item in its place."""
        self.decide(decision)
        return self.world.item_for(decision, kind, text, **fields)

    def allow_unless(self, refusal: Decision | None) -> bool:
        """Return whether there is no refusal. If there is one, record it."""
        if refusal:
            self.decide(refusal)
        return refusal is None

    def note(self, remark: str) -> None:
        if remark not in self.event.notes:
            self.event.notes.append(remark)

    def add(self, *items: Item) -> None:
        self.conversation.log = self.conversation.log.plus(*items)

    def add_text(self, kind: Kind, path: str | None, text: str | None, reason: str, wrapping: int = 0) -> None:
        """Add an item of history. Without `text`, its size is unknown."""
        self.add(self.world.item(kind, path, text, reason, wrapping=wrapping))

    def tick(self) -> int:
        """Return a time later than all before it."""
        self.clock += 1
        return self.clock

    def put(self, path: str, content: Content | None) -> None:
        """Change the simulated disk."""
        self.world = self.world.changed({path: content}, self.tick())

    def remember(
        self,
        path: str,
        how: SeenAs,
        *,
        partial: bool = False,
        item: Item | None = None,
        portion: Portion = Portion.WHOLE,
        lines: slice | None = None,
        asked: tuple[int, int | None] = WHOLE_FILE,
        is_blind: bool = False,
    ) -> None:
        """Enter a file in `seen_files`, as it is on disk now."""
        if entry := self.fs.stat(path):
            raw = self.fs.text(path) or ""
            self.seen_files[path] = FileRecord(
                how, entry.time, raw, partial, item, portion, lines, asked, is_blind=is_blind
            )

    def remember_that_copy_differs(self, path: str) -> None:
        self.seen_files[path] = self.seen_files[path]._replace(differs_from_copy=True)

    def forget(self, path: str) -> None:
        self.seen_files.pop(path, None)

    def record_call(self, path: str, *, has_text: bool) -> None:
        """Record a call in the history, for a resume. An edit does not hold the file's text."""
        calls, record = self.conversation.calls, self.seen_files[path]._replace(time=self.event.ends_at or self.tick())
        if not has_text:
            partial = self.client.edit_keeps_partial_sight and path in calls and calls[path].partial
            record = record._replace(partial=partial, portion=Portion.NONE, is_blind=True)
        calls[path] = record
        self.conversation.calls_of_reply |= {path}

    def _fixed_overhead(self) -> int:
        conversation, figures, wrapping = self.conversation, self.model.figures, self.client.wrapping
        is_print, has_own_prompt = self.setup.launch.mode == "print", conversation.persona.has_own_prompt
        prompt = rest = 0
        if has_own_prompt:
            prompt = figures.print_prompt if is_print else figures.terminal_prompt
        if has_own_prompt or not conversation.is_subagent:
            rest = (figures.print_tools if is_print else figures.terminal_tools) + figures.first_request
        tokens = overhead.adjusted(
            self.world,
            Share(prompt, rest),
            has_long_prompt=self.model.row.has_long_prompt,
            keeps_coding=conversation.persona.keeps_coding,
        )
        if any(item.scope in wrapping.block_scopes for item in conversation.front):
            tokens += wrapping.startup_block
        return max(0, tokens + (self._extra_overhead() or 0))

    def _extra_overhead(self) -> int | None:
        """Return what was measured beyond the recorded figure. It holds only for a main conversation like that one."""
        launch = self.setup.launch
        extra = launch.assumed.measured.extra_overhead
        if not extra or self.conversation.is_subagent or self.setup.bare or self.setup.safe_mode:
            return None
        return extra.get(measured.overhead_key(self.client.version, self.model.name, launch.mode))


def _weight(item: Item) -> int:
    return item.tokens + item.wrapping
