"""The state of a conversation, and the draft in which one event changes it."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Context, Step
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Event
from ctxsim.engine.items import MANAGED_SETTINGS, Item, Kind, Log
from ctxsim.engine.state.ledger import Ledger
from ctxsim.engine.state.observed import UNOBSERVED, Observed
from ctxsim.engine.state.parts import Extras
from ctxsim.engine.state.seen_files import FileRecord, Portion, SeenAs, SeenFiles
from ctxsim.engine.tables.clients import Client
from ctxsim.engine.world import World
from ctxsim.fs.interface import Content, FileSystem

if TYPE_CHECKING:
    from ctxsim.engine.instructions.loader import Found

RULE_ORDER = "Rules of one folder are shown by name; the client takes them in disk order, which varies."
_BARE_TOOLS = ("Bash", "Edit", "Read", "mcp")
_OFF = Decision("", Reason.SWITCHED_OFF, "the switch for instruction files")


@dataclass(frozen=True)
class Startup:
    """The result of the latest discovery."""

    items: tuple[Item, ...] = ()
    agents_md_obstacle: Decision | None = _OFF


@dataclass(eq=False, repr=False)
class State:
    """A conversation as one event leaves it. Only that event's handlers change it: the next works on a copy."""

    world: World
    clock: int
    shell_folder: str
    startup: Startup = Startup()
    system: tuple[Item, ...] = ()
    """What the set-up adds to the system prompt and the tools."""
    front: tuple[Item, ...] = ()
    """What stands before the history: the startup files, after any lazy ones that a compaction brought back."""
    log: Log[Item] = field(default_factory=Log)
    seen_files: SeenFiles = field(default_factory=Ledger)
    calls: Ledger[FileRecord | None] = field(default_factory=Ledger)
    """All that a resume can rebuild of the table: reads, writes and named files, and None for an edited file."""
    copies: Mapping[str, str] = field(default_factory=dict)
    """The latest text in context of each instruction file."""
    agents_md_seen: frozenset[str] = frozenset()
    exchanges: int = 1
    """The prompts that have been answered since the start or the latest /clear."""
    tools: Collection[str] | None = None
    """The tools of its agent, if it has one."""
    is_subagent: bool = False
    has_own_prompt: bool = False
    """Whether it has the client's main system prompt."""
    extras: Extras = field(default_factory=Extras)

    # What the present event has done
    observed: Observed = UNOBSERVED
    touched: tuple[str, ...] = ()
    """The files that may wake a skill."""
    decisions: list[Decision] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    subagent: tuple[Step, ...] | None = None

    @property
    def setup(self) -> Setup:
        return self.world.setup

    @property
    def client(self) -> Client:
        return self.world.client

    @property
    def fs(self) -> FileSystem:
        return self.world.fs

    @property
    def start_copies(self) -> list[Item]:
        """The files that the latest discovery put in this conversation."""
        held = self.front if self.is_subagent else self.startup.items
        return [item for item in held if item.path != MANAGED_SETTINGS]

    def has_tool(self, tool: str) -> bool:
        if self.setup.bare and tool not in _BARE_TOOLS:
            return False
        return (self.tools is None or tool in self.tools) and not self.world.denials.of_tool(tool, tool)

    def next(self, observed: Observed = UNOBSERVED) -> "State":
        state = copy(self)
        state.seen_files, state.calls, state.extras = self.seen_files.copy(), self.calls.copy(), copy(self.extras)
        state.observed, state.touched, state.decisions, state.notes, state.subagent = observed, (), [], [], None
        return state

    def step(self, event: Event | None) -> Step:
        wrapping, mode = self.client.wrapping, self.setup.launch.mode
        fixed = wrapping.system_prompt[mode] if self.has_own_prompt else 0
        if self.has_own_prompt or not self.is_subagent:
            fixed += wrapping.tools[mode] + wrapping.first_request
        block = wrapping.startup_block if any(item.scope in wrapping.block_scopes for item in self.front) else 0
        context = Context(self.system + self.front, self.log, fixed + block, self.setup.launch.window)
        return Step(event, context, tuple(self.decisions), tuple(self.notes), self.subagent)

    def decide(self, *decisions: Decision) -> None:
        self.decisions += decisions

    def allow_unless(self, refusal: Decision | None) -> bool:
        """Record the refusal, if there is one."""
        if refusal:
            self.decide(refusal)
        return refusal is None

    def note(self, remark: str) -> None:
        if remark not in self.notes:
            self.notes.append(remark)

    def note_rule_order(self, rules: Sequence["Found"]) -> None:
        if sum(not rule.imported_by for rule in rules) > 1:
            self.note(RULE_ORDER)

    def add(self, *items: Item) -> None:
        self.log = self.log.plus(*items)

    def add_text(self, kind: Kind, path: str | None, text: str | None, reason: str, wrapping: int = 0) -> None:
        """Add an item of history. Without `text`, its size is unknown."""
        tokens = self.world.count(text) if text else 0
        self.add(Item(kind, path, text, tokens, reason, size_known=text is not None, wrapping=wrapping))

    def tick(self) -> int:
        """A time later than all before it."""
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
    ) -> None:
        """Enter a file in the table, as it is on disk now."""
        if entry := self.fs.stat(path):
            self.seen_files[path] = FileRecord(how, entry.time, self.fs.text(path) or "", partial, item, portion)
