"""Reading files on trial, each as the next event, with as few runs of the engine as possible.

One read is played for all the files of a kind. A tree can still have thousands of kinds that differ only in which
rules match. Such a kind is not played at all if the engine has already loaded each of its instruction files.
"""

from collections.abc import Hashable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from ctxsim import paths
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.instructions.loader import Found
from ctxsim.engine.instructions.on_read import loaders
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_triggers
from ctxsim.engine.state.state import State
from ctxsim.errors import NotFetched

if TYPE_CHECKING:
    from ctxsim.analysis.map.equivalent_files import FileKind

_SAMPLE = 8
"""A played file's text is counted, so the smallest of this many is chosen."""
_ABOUT_THE_READ = (Reason.CALL_FAILED, Reason.READ_IN_PART, Reason.NO_TRIGGER, Reason.DENIED)
_EXTRA_KINDS = ("hook", "skill_listing")
_OF_THE_TURN = ("UserPromptSubmit", "Stop")
"""These hooks run once a turn, whatever is read in it."""
_NOT_OF_INSTRUCTIONS = (
    Reason.HOOK_OUTPUT,
    Reason.HOOK_SILENT,
    Reason.OVER_CAP,
    Reason.WOKEN,
    Reason.ASLEEP,
    Reason.LISTED,
)


class ReadResult(NamedTuple):
    items: tuple[Item, ...]
    considered: set[str]
    """The path of every instruction file that the read considers."""
    triggered_skills: Mapping[str, Item | None]
    """By path, each with its new entry in the listing."""
    reached_file: bool
    """False if the read was refused before it could load anything."""
    extras: tuple[Item, ...] = ()
    """What hooks add, where its size is known, and the new entries of the listing."""


class TrialReads:
    def __init__(self, state: State) -> None:
        self._start = state.as_trial()
        self.decisions: dict[Hashable, Decision] = {}
        """The first for each path, reason and chain."""
        self.folders: set[str] = set()
        """The folders of the files that were played. Each region has one."""
        self.has_unknown_hooks = False
        self._items: dict[Found, Item] = {}
        self._plain_reads: dict[Hashable, ReadResult] = {}
        """By region and access: a read that loaded all that it was offered, and nothing else."""

    def read(self, kind: "FileKind", files: list[str]) -> Iterator[tuple[ReadResult, list[str]]]:
        """Yield each result that the files of one kind have, with those files.

        An instruction file does not load for a read of itself, so it cannot stand for others, nor they for it.
        """
        offered = kind.region.offered(kind.matches) if kind.region else []
        result = self._combined(kind, offered)
        remaining = list(files)
        while result is None and remaining:
            path = min(remaining[:_SAMPLE], key=self._size)
            played = self._play(path)
            if path in played.considered:
                remaining.remove(path)
                yield played, [path]
            else:
                result = played
                self._learn(kind, offered, path, played)
        if result is not None:
            if ordinary := [path for path in remaining if path not in result.considered]:
                yield result, ordinary
            for path in sorted(result.considered.intersection(remaining)):
                yield self._play(path), [path]

    def probe(self, path: str) -> ReadResult:
        """Return what a permitted read of `path` would trigger. No file need be there, and no hook is asked."""
        state = self._start.next()
        if state.has_tool("Read") and state.allow_unless(state.world.denials.of_path(path, "Read")):
            state.event.touched.append(path)
            for load in loaders(state):
                load(state, path)
            skill_triggers.trigger(state, path)
        return self._result(state, path)

    def _combined(self, kind: "FileKind", offered: list[Found]) -> ReadResult | None:
        """Put a result together from earlier reads, or return None if only the engine can tell.

        A file that loads for one read loads for any other, unless it is a copy of another file of the same read.
        """
        plain = self._plain_reads.get((kind.region, kind.access))
        items = tuple([self._items[file] for file in offered if file in self._items])
        if plain is None or len(items) < len(offered) or len({file.text for file in offered}) < len(offered):
            return None
        considered = plain.considered.union([file.path for file in offered])
        return ReadResult(items, considered, plain.triggered_skills, True, plain.extras)

    def _learn(self, kind: "FileKind", offered: list[Found], path: str, result: ReadResult) -> None:
        is_plain = result.reached_file and [item.path for item in result.items] == [file.path for file in offered]
        # A read of a file with the same name can make Claude Code load a second copy (link-folder-second-name).
        if is_plain and kind.region and all(paths.name(file.path) != paths.name(path) for file in offered):
            self._plain_reads.setdefault((kind.region, kind.access), result)
            for file, item in zip(offered, result.items, strict=True):
                self._items.setdefault(file, item)

    def _size(self, path: str) -> int:
        entry = self._start.fs.lstat(path)
        return entry.size if entry else 0

    def _is_fetched(self, path: str) -> bool:
        try:
            if self._size(path) == 0:
                self._start.fs.read(path)
        except NotFetched:
            return False
        return True

    def _play(self, path: str) -> ReadResult:
        from ctxsim.engine.conversation import dispatch  # `check` gets by without events, which are slow to import
        from ctxsim.engine.events import Change, Read

        # What a read loads does not depend on the file's text, so any will do for one that a partial clone lacks.
        before = self._start if self._is_fetched(path) else dispatch.advance(self._start, Change(path, "text"))
        return self._result(dispatch.advance(before, Read(path)), path)

    def _result(self, state: State, path: str) -> ReadResult:
        decisions, considered = state.event.decisions, set()
        for decision in decisions:
            reason, is_of_read_file = decision.reason, decision.path == path
            if (is_of_read_file and reason in _ABOUT_THE_READ) or reason in _NOT_OF_INSTRUCTIONS:
                continue
            considered.add(decision.path)
            if not is_of_read_file or reason not in (Reason.SEEN_BY_MODEL, Reason.ALREADY_LOADED):
                self.decisions.setdefault((decision.path, reason, decision.chain), decision)
        self.folders.add(paths.parent(path))
        added = state.conversation.log.since(self._start.conversation.log)
        extras = [item for item in added if item.kind in _EXTRA_KINDS and item.reason not in _OF_THE_TURN]
        self.has_unknown_hooks |= not all(item.size_known for item in extras)
        entries = {item.path: item for item in added if item.kind == "skill_listing"}
        skills = {
            decision.path: entries.get(decision.path) for decision in decisions if decision.reason is Reason.WOKEN
        }
        items = tuple(item for item in added if item.kind == "instructions")
        counted = tuple(item for item in extras if item.tokens)
        return ReadResult(items, considered, skills, path in state.event.touched, counted)
