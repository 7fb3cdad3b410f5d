"""What each file of a repository costs to read, or each file in a part of it."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.map.survey import LazyFile, Progress, Survey, survey
from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.items import Item
from ctxsim.errors import CtxsimError


class MapFacts(NamedTuple):
    """What the start holds, and what a read of each file adds to it."""

    setup: Setup
    startup: tuple[Item, ...]
    survey: Survey
    lazy_files: tuple[LazyFile, ...]
    """Sorted by path. A map of the whole repository also has the path rules that no read loads."""

    @property
    def file_count(self) -> int:
        return len(self.survey.files)

    @property
    def startup_by_kind(self) -> dict[str, list[Item]]:
        """Instruction files come first."""
        kinds: dict[str, list[Item]] = {}
        for item in sorted(self.startup, key=lambda item: item.kind != "instructions"):
            kinds.setdefault(item.kind, []).append(item)
        return kinds

    def percentile(self, share: int) -> int:
        """Return the most tokens that a read adds, among the cheapest `share` per cent of the files."""
        groups, above = self.survey.reads, self.file_count * (100 - share) // 100
        for group in groups:
            above -= len(group.files)
            if above < 0:
                return group.tokens
        return groups[-1].tokens if groups else 0


class NeverLoaded(Exception):
    """No read loads the file that the map was limited to. `decision` says why, if the engine considered the file."""

    def __init__(self, path: str, decision: Decision | None) -> None:
        super().__init__(path)
        self.path, self.decision = path, decision


def map_files(
    conversation: Conversation, within: Sequence[str] = (), rule: str | None = None, progress: Progress | None = None
) -> MapFacts:
    """Map the files at or below the paths in `within`, and of these only the ones whose read loads `rule`."""
    setup = conversation.state.setup
    names = PathNames.of(setup)
    reads = survey(conversation, progress, _files_within(conversation, within, names))
    if rule is not None:
        reads = survey(conversation, None, _files_that_load(conversation, reads, rule, names))
    is_whole = not (within or rule)
    lazy_files = tuple(file for file in reads.lazy_files.values() if is_whole or file.groups or file.path == rule)
    return MapFacts(setup, conversation.latest.context.items, reads, lazy_files)


def _files_within(conversation: Conversation, within: Sequence[str], names: PathNames) -> Sequence[str]:
    fs, root = conversation.state.fs, conversation.state.setup.root
    if not within:
        return fs.files(root)
    kept: set[str] = set()
    for given in within:
        named = fs.in_real_folder(given)
        below = paths.child(fs.destination(given), "")
        files = [path for path in fs.files(root) if path == named or path.startswith(below)]
        if not files:
            problem = (
                "holds no file of the repository that git does not ignore" if fs.lstat(given) else "does not exist"
            )
            raise CtxsimError(f"{names(given)} {problem}.")
        kept.update(files)
    return sorted(kept)


def _files_that_load(conversation: Conversation, reads: Survey, rule: str, names: PathNames) -> Sequence[str]:
    fs, start = conversation.state.fs, conversation.latest
    for path in (rule, fs.real(rule) or rule):  # A linked rule is known by its target's path.
        if path in reads.lazy_files:
            return reads.reach(path)
        if path in start.context.paths:
            raise CtxsimError(f"{names(rule)} loads at the start, so it is in context for every file.")
        if skill := next((skill for skill in reads.skills if skill.path == path), None):
            return skill.reach
    if not fs.stat(rule):
        raise CtxsimError(f"{names(rule)} does not exist.")
    decisions = (decision for decision in (*reads.decisions, *start.decisions) if decision.path == rule)
    raise NeverLoaded(rule, next((decision for decision in decisions if decision.reason != Reason.WAITING), None))
