"""What would load a file. Each suggestion is played by the engine before it is made."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice

from ctxsim import paths
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision
from ctxsim.engine.events import Change, Clear, Compact, Event, Read
from ctxsim.engine.instructions.places import owner
from ctxsim.engine.items import Item
from ctxsim.engine.tables.clients import CLIENTS, Client
from ctxsim.errors import CtxsimError

_INSTRUCTION_NAMES = ("claude.md", "claude.local.md", "agents.md")
_ANY_FILE = "any-file"


@dataclass(frozen=True)
class Success:
    events: tuple[Event, ...]
    item: Item
    decisions: tuple[Decision, ...]
    """Those of the last event."""


@dataclass(frozen=True, eq=False)
class Trials:
    inquiry: Inquiry
    path: str

    @cached_property
    def success(self) -> Success | None:
        """The least that would load the file: a read, else a fresh discovery, else both."""
        reads = [(Read(trigger),) for trigger in self.triggers]
        fresh = [(again, *read) for again in (Compact(), Clear()) for read in ((), *reads)]
        can_begin_again = len(self.inquiry.steps) > 1 and not self.inquiry.delegation
        for events in (*reads, *fresh) if can_begin_again else reads:
            after = played(self.inquiry, events)
            if item := self._loaded_in(after):
                return Success(events, item, after.steps[-1].decisions)
        return None

    @cached_property
    def decisions(self) -> list[Decision]:
        """What the reads that are most likely to load the file decide."""
        tried = (played(self.inquiry, [Read(trigger)]) for trigger in self.triggers)
        return [decision for after in tried for decision in after.steps[-1].decisions]

    def is_loaded_by(self, read: str) -> bool:
        return self._loaded_in(self.inquiry.after(Read(read))) is not None

    def other_launches(self) -> Iterator[str]:
        """A sentence for each other way of launching the client that would load the file."""
        inquiry, launch = self.inquiry, self.inquiry.setup.launch
        if inquiry.delegation:
            return
        if not inquiry.setup.imports_approved and self._loads_with(replace(launch, approve_imports=True)):
            yield "It would load once the user has approved outside imports (try --approve-imports)."
        for folder in dict.fromkeys((inquiry.setup.root, owner(self.path))):
            is_near = paths.is_within(folder, inquiry.setup.root) and not paths.is_within(folder, inquiry.setup.cwd)
            if is_near and self._loads_with(replace(launch, folder=folder)):
                yield f"It would load with Claude Code launched in {inquiry.names.from_home(folder)}."
                break
        if versions := " and ".join(self._other_clients()):
            yield f"Claude Code {versions} would load it."

    def _other_clients(self) -> Iterator[str]:
        """Runs of versions. Those in between are tried only if the oldest or the newest loads the file."""
        launch = self.inquiry.setup.launch

        def loads(client: Client) -> bool:
            return client.version != launch.client.version and self._loads_with(replace(launch, client=client))

        for does, run in groupby(CLIENTS, loads) if loads(CLIENTS[0]) or loads(CLIENTS[-1]) else ():
            first, *rest = (client.version for client in run)
            if does:
                yield f"{first} to {rest[-1]}" if rest else first

    def _loads_with(self, launch: Launch) -> bool:
        with suppress(CtxsimError):  # some clients refuse to start on settings that others accept
            start = Inquiry.of(Conversation.start(launch, self.inquiry.fs))
            tried = (played(start, [Read(trigger)]) for trigger in self.triggers)
            return bool(self._loaded_in(start)) or any(map(self._loaded_in, tried))
        return False

    def _loaded_in(self, after: Inquiry) -> Item | None:
        return next((item for item in after.copies(self.path) if item.kind != "attachment"), None)

    @cached_property
    def triggers(self) -> list[str]:
        """The file whose read loaded it before, one that loads it from a fresh start, a neighbour, and a new one."""
        inquiry = self.inquiry
        loads = (made for made in inquiry.decisions if made.loaded and inquiry.is_same(made.path, self.path))
        earlier = [made.detail for made in loads if paths.is_absolute(made.detail)][:1]
        folder = owner(self.path)
        beside = [paths.child(folder, name) for name in inquiry.fs.names(folder)]
        plain = (file for file in beside if _is_plain(file) and file != self.path and inquiry.fs.is_file(file))
        found = [*earlier, *sorted(inquiry.reach(self.path), key=lambda file: not _is_plain(file))[:1]]
        return list(dict.fromkeys((*found, *islice(plain, 1), paths.child(folder, _ANY_FILE))))


def is_instruction_name(path: str) -> bool:
    return paths.name(path).lower() in _INSTRUCTION_NAMES


def _is_plain(path: str) -> bool:
    return not (is_instruction_name(path) or "/.claude/" in path or paths.name(path).startswith("."))


def played(inquiry: Inquiry, events: Sequence[Event]) -> Inquiry:
    for event in events:
        # A read that fails loads no AGENTS.md, so a file that is made up has to be there.
        is_made_up = isinstance(event, Read) and not inquiry.fs.lstat(event.path)
        if is_made_up and inquiry.fs.is_folder(paths.parent(event.subject)) and not inquiry.delegation:
            inquiry = inquiry.after(Change(event.subject, ""))
        inquiry = inquiry.after(event)
    return inquiry
