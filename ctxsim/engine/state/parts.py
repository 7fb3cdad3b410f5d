"""The three parts of the state, by how long they live. `restarts` says exactly what resets each field.

A field's value in the class is its value after a reset. Values are immutable, except the two ledgers and the lists
of an event, so that a shallow copy is enough.
"""

from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple, Self

from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.catalog.catalog import Catalog
from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.catalog.skill_files import SkillFile
from ctxsim.engine.config.limits import WindowLimits
from ctxsim.engine.config.model import ChosenModel
from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Decision, Switch
from ctxsim.engine.items import Item, Log
from ctxsim.engine.state.ledger import Ledger
from ctxsim.engine.state.observed import UNOBSERVED, Observed
from ctxsim.engine.state.seen_files import FileRecord
from ctxsim.text.cutoff import Loss

Postponed = list[tuple[object, str]]


class Startup(NamedTuple):
    """The result of the latest search for startup files."""

    items: tuple[Item, ...] = ()
    agents_md_obstacle: Decision | None = Switch("the switch for instruction files").skips("")
    """Why AGENTS.md files are skipped, as a decision without a path. None if they load."""
    memory_loss: Loss | None = None

    def changed_since(self, earlier: "Startup") -> list[Item]:
        """The warning under a cut MEMORY.md is a part of its text (resume-after-change-past-the-cut)."""
        is_same_loss = self.memory_loss == earlier.memory_loss
        known = {(item.path, item.scope, item.text) for item in earlier.items if is_same_loss or not item.cut}
        return [item for item in self.items if (item.path, item.scope, item.text) not in known]


class FileCopy(NamedTuple):
    """An instruction file in the history."""

    item: Item
    raw: str | None
    """The file as it was on disk, if that is known."""
    is_from_resume: bool = False


class Invocation(NamedTuple):
    item: Item
    preamble: int
    """The characters that Claude Code puts before the skill's body."""


class Persona(NamedTuple):
    """What one conversation runs as. The main one's is settled when the process starts."""

    agent: Agent | None = None
    has_own_prompt: bool = False
    """Whether it has Claude Code's main system prompt."""
    system: tuple[Item, ...] = ()
    """What the set-up adds to the system prompt and the tools, as this process would write it."""
    style: Item | None = None
    model: ChosenModel | None = None
    """A subagent's. The main conversation has that of the set-up."""
    limits: WindowLimits | None = None
    language: Item | None = None
    inherited_hooks: tuple[Hook, ...] = ()
    """A subagent has those of the main conversation's agent too (agent-main-hooks-reach-subagents)."""
    keeps_coding: bool = True
    """Whether the output style leaves Claude Code's advice on coding in the system prompt."""

    @property
    def tools(self) -> Collection[str] | None:
        return self.agent.tools if self.agent else None


class Turn(NamedTuple):
    """What a turn knows of its own compactions. All that a subagent does is one turn."""

    calls: int | None = None
    """The replies with tool calls since its latest compaction. None if it has had none."""
    refills: int = 0
    """How many compactions in a row have come soon after the one before."""
    attached: tuple[str, ...] = ()
    """The files that came back. They trigger along with the next tool call (auto-refills)."""
    stopped_because: str | None = None


class _Part:
    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin


class ProcessState(_Part):
    """What a running Claude Code holds for all of its conversations. A subagent shares it with its parent."""

    catalog: Catalog = Catalog()
    shell_folder: str | None = None
    """Where a `cd` has left the shell. None is the launch folder."""
    triggered_skills: tuple[SkillFile, ...] = ()
    still_typable: tuple[SkillFile, ...] = ()
    """The triggered skills that /clear has taken from the model. The user has them until the next trigger."""
    searched_skill_folders: frozenset[str] = frozenset()
    skill_hooks: tuple[Hook, ...] = ()
    """Those that invoked skills have declared."""
    agents_are_unranked: bool = False
    resumes: int = 0
    skill_uses: tuple[tuple[str, int], ...] = ()
    """The invoked skills in order, each with `resumes` at that time. One process counts a skill once."""

    @property
    def agents(self) -> tuple[Agent, ...]:
        """Those that the model is offered now. The first of a name runs."""
        return self.catalog.unranked_agents if self.agents_are_unranked else self.catalog.agents

    def move_shell(self, folder: str | None) -> None:
        self.shell_folder = folder

    def record_triggers(self, skills: Iterable[SkillFile], searched: Iterable[str]) -> None:
        """`skills` are all that are triggered now, and `searched` the nested skills folders that were new."""
        before, self.triggered_skills = self.triggered_skills, tuple(skills)
        if self.triggered_skills != before:
            self.still_typable = ()
        self.searched_skill_folders = self.searched_skill_folders.union(searched)

    def count_use(self, skill: str) -> None:
        self.skill_uses = tuple(dict.fromkeys((*self.skill_uses, (skill, self.resumes))))

    def add_skill_hooks(self, hooks: Iterable[Hook]) -> None:
        self.skill_hooks = tuple(dict.fromkeys((*self.skill_hooks, *hooks)))

    def remove_skill_hook(self, hook: Hook) -> None:
        self.skill_hooks = tuple(other for other in self.skill_hooks if other is not hook)


class ConversationState(_Part):
    """What one conversation holds: the main one, or a subagent's."""

    is_subagent: bool = False
    persona: Persona = Persona()
    startup: Startup = Startup()
    startup_is_stale: bool = False
    """Whether the startup files are to be read again when the next turn begins."""
    system: tuple[Item, ...] = ()
    """The `system` of the persona, as it was last sent."""
    front: tuple[Item, ...] = ()
    """What stands before the history: any lazy files that a compaction brought back, then the startup files."""
    log: Log[Item] = Log()
    """The history."""
    log_at_reply: Log[Item] = log
    """The history as it was when the model last began to reply. An automatic compaction keeps what follows."""
    kept: tuple[Item, ...] = ()
    """What the latest automatic compaction has kept."""
    side_items: Log[Item] = log
    """What came with the results of parallel calls, other than the one that ended last in each reply."""
    turn: Turn = Turn()
    reported_usage: int | None = None
    """The input size that the API reported with the last reply, if an event gave one."""
    least_usage: int | None = None
    """The input size of the smallest request since the start, a compaction or /clear."""
    seen_files: Ledger[FileRecord]
    calls: Ledger[FileRecord]
    """All that a resume can rebuild of `seen_files`: reads, writes, edits and named files."""
    seen_earlier: Mapping[str, FileRecord] = MappingProxyType({})
    """What compactions have taken out of `seen_files`, in versions that still check a write against it."""
    ever_named: frozenset[str] = frozenset()
    """The files that a compaction has only named. After each later one they count as unread again."""
    reread: tuple[str, ...] = ()
    """The changed files that were read for the last request. The skills that they trigger come with the next."""
    failed_reads: frozenset[str] = frozenset()
    """The paths that the model's last reply has tried to read in vain."""
    calls_of_reply: frozenset[str] = frozenset()
    """The paths that the model's last reply has added to `calls`."""
    copies: Mapping[str, FileCopy] = MappingProxyType({})
    """The latest copy of each instruction file that came after the start, the latest file last."""
    unrecognised: frozenset[str] = frozenset()
    """The instruction files in context that no longer count for their other names."""
    agents_md_seen: frozenset[str] = frozenset()
    exchanges: int = 0
    """The prompts that have been answered."""
    listed_skills: Mapping[str, str] = MappingProxyType({})
    """The description that the model was given for each name."""
    listed_agents: frozenset[str] = frozenset()
    invoked_skills: tuple[Invocation, ...] = ()
    """The latest invocation of each skill, oldest first."""
    restored_skills: tuple[Invocation, ...] = ()
    """Those that the latest compaction kept. A resume knows of no others (skill-resume-then-compact)."""

    def __init__(self) -> None:
        self.seen_files, self.calls = Ledger(), Ledger()

    def copy(self) -> Self:
        twin = super().copy()
        twin.seen_files, twin.calls = self.seen_files.copy(), self.calls.copy()
        return twin

    def record_copy(self, item: Item, *, is_from_resume: bool = False) -> None:
        """Record that an instruction file's text is in context."""
        path, copies = item.path or "", dict(self.copies)
        copies.pop(path, None)
        record = None if is_from_resume else self.seen_files.get(path)
        self.copies = copies | {path: FileCopy(item, record.raw if record else None, is_from_resume)}
        # What a resume adds counts only under its own name (second-name-after-resume).
        self.unrecognised = self.unrecognised | {path} if is_from_resume else self.unrecognised - {path}

    def lose_second_names(self, paths: Iterable[str]) -> None:
        self.unrecognised = self.unrecognised.union(paths)

    def record_return(self, path: str) -> None:
        """Record that a compaction has brought a file back, or named it."""
        self.turn = self.turn._replace(attached=(*self.turn.attached, path))

    def begin_reply(self) -> None:
        self.log_at_reply, self.calls_of_reply, self.failed_reads = self.log, frozenset(), frozenset()

    def record_failed_read(self, path: str) -> None:
        self.failed_reads |= {path}

    def record_reread(self, path: str) -> None:
        self.reread += (path,)

    def record_agents_md(self, path: str) -> None:
        self.agents_md_seen |= {path}

    def record_listed_skills(self, descriptions: Mapping[str, str]) -> None:
        self.listed_skills = {**self.listed_skills, **descriptions}

    def record_listed_agents(self, names: Iterable[str]) -> None:
        self.listed_agents = frozenset(names)

    def record_invocation(self, invocation: Invocation) -> None:
        earlier = (other for other in self.invoked_skills if other.item.name != invocation.item.name)
        self.invoked_skills = (*earlier, invocation)


class EventState:
    """What the current event has done. Each event starts with a new one."""

    def __init__(self, observed: Observed = UNOBSERVED) -> None:
        self.observed = observed
        self.touched: list[str] = []
        """The files that may trigger a skill."""
        self.read_by_range: list[str] = []
        """The files of reads with an offset or a limit, even if all lines come (agents-nested-read-by-range)."""
        self.decisions: list[Decision] = []
        self.notes: list[str] = []
        self.subagent: tuple[Step, ...] | None = None
        self.postponed: Postponed | None = None
        """While parallel calls run: each function that would load files, and the path that it is to be called for."""
        self.is_parallel = False
        self.ends_at: int | None = None
        """The one time of calls that run together, since the order in which they end varies."""
        self.has_emptied = False
        """Whether it has compacted or cleared the conversation."""
