"""What would load a file. Each suggestion is played by the engine before it is made."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.notes import FileNote, LaunchFolderLoadsIt, SimpleNote, VersionsLoadIt
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, other_file
from ctxsim.engine.events import Change, Clear, Compact, Event, Read
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES, owner
from ctxsim.engine.items import Item
from ctxsim.engine.tables.clients import CLIENTS, Client
from ctxsim.errors import CtxsimError

_INSTRUCTION_NAMES = tuple(name.lower() for name in INSTRUCTION_NAMES)
_ANY_FILE = "any-file"


class SuccessfulAttempt(NamedTuple):
    events: tuple[Event, ...]
    item: Item


@dataclass(frozen=True, eq=False)
class LoadAttempts:
    """Tries events, and other launches, to see which of them load the file at `path`."""

    evidence: Evidence
    path: str

    @cached_property
    def success(self) -> SuccessfulAttempt | None:
        """The least that would load the file: a read, else a compaction or a /clear, else both."""
        reads = [(Read(trigger),) for trigger in self.triggers]
        fresh = [(again, *read) for again in (Compact(), Clear()) for read in ((), *reads)]
        can_begin_again = len(self.evidence.steps) > 1 and not self.evidence.parent
        for events in (*reads, *fresh) if can_begin_again else reads:
            after = played(self.evidence, events)
            if item := self._loaded_in(after):
                return SuccessfulAttempt(events, item)
        return None

    @cached_property
    def decisions(self) -> list[Decision]:
        """What the reads that are most likely to load the file decide."""
        tried = (played(self.evidence, [Read(trigger)]) for trigger in self.triggers)
        return [decision for after in tried for decision in after.last_event.decisions]

    def is_loaded_by(self, read: str) -> bool:
        return self._loaded_in(self.evidence.after(Read(read))) is not None

    def other_launches(self) -> Iterator[FileNote]:
        """Yield each other way of launching Claude Code that would load the file."""
        evidence, launch = self.evidence, self.evidence.setup.launch
        if evidence.parent:
            return
        if not evidence.setup.imports_approved and self._loads_with(replace(launch, approve_imports=True)):
            yield SimpleNote.LOADS_WITH_APPROVED_IMPORTS
        for folder in dict.fromkeys((evidence.setup.root, owner(self.path))):
            is_near = paths.is_within(folder, evidence.setup.root) and not paths.is_within(folder, evidence.setup.cwd)
            if is_near and self._loads_with(replace(launch, folder=folder)):
                yield LaunchFolderLoadsIt(folder)
                break
        if ranges := tuple(self._other_versions()):
            yield VersionsLoadIt(ranges)

    def _other_versions(self) -> Iterator[tuple[str, str]]:
        """Yield ranges of versions. Those in between are tried only if the oldest or the newest loads the file."""
        launch = self.evidence.setup.launch

        def loads(client: Client) -> bool:
            return client.version != launch.client.version and self._loads_with(replace(launch, client=client))

        if not (loads(CLIENTS[0]) or loads(CLIENTS[-1])):
            return
        for does_load, run in groupby(CLIENTS, loads):
            versions = [client.version for client in run]
            if does_load:
                yield versions[0], versions[-1]

    def _loads_with(self, launch: Launch) -> bool:
        with suppress(CtxsimError):  # some versions refuse to start on settings that others accept
            start = Evidence.of(Conversation.start(launch, self.evidence.fs))
            tried = (played(start, [Read(trigger)]) for trigger in self.triggers)
            return bool(self._loaded_in(start)) or any(map(self._loaded_in, tried))
        return False

    def _loaded_in(self, after: Evidence) -> Item | None:
        return next((item for item in after.copies(self.path) if item.kind != "attachment"), None)

    @cached_property
    def triggers(self) -> list[str]:
        """The file whose read loaded it before, one that loads it from a fresh start, a neighbour, and a new one."""
        evidence = self.evidence
        loads = (decision for decision in evidence.decisions if decision.loaded)
        own = (decision for decision in loads if evidence.is_same(decision.path, self.path))
        earlier = islice(filter(None, map(other_file, own)), 1)
        folder = owner(self.path)
        beside = [paths.child(folder, name) for name in evidence.fs.names(folder)]
        plain = (file for file in beside if _is_plain(file) and file != self.path and evidence.fs.is_file(file))
        found = [*earlier, *sorted(evidence.reach(self.path), key=lambda file: not _is_plain(file))[:1]]
        return list(dict.fromkeys((*found, *islice(plain, 1), paths.child(folder, _ANY_FILE))))


def is_instruction_name(path: str) -> bool:
    return paths.name(path).lower() in _INSTRUCTION_NAMES


def _is_plain(path: str) -> bool:
    return not (is_instruction_name(path) or "/.claude/" in path or paths.name(path).startswith("."))


def started(evidence: Evidence, launch: Launch) -> Evidence | None:
    """Return the start of another launch on the same files, or None if Claude Code would refuse to start."""
    with suppress(CtxsimError):
        return Evidence.of(Conversation.start(launch, evidence.fs))
    return None


def played(evidence: Evidence, events: Sequence[Event]) -> Evidence:
    for event in events:
        # A read that fails loads no AGENTS.md, so a file that is made up has to be there.
        is_made_up = isinstance(event, Read) and not evidence.fs.lstat(event.path)
        if is_made_up and evidence.fs.is_folder(paths.parent(event.subject)) and not evidence.parent:
            evidence = evidence.after(Change(event.subject, ""))
        evidence = evidence.after(event)
    return evidence
