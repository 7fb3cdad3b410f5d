"""What each file of a repository costs to read, or those in a part of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ctxsim import paths
from ctxsim.analysis.map.survey import Group, LazyFile, LazySkill, Progress, Survey, survey
from ctxsim.analysis.names import PathNames
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import Item
from ctxsim.errors import CtxsimError
from ctxsim.paths import native
from ctxsim.report.reasons import clause


@dataclass(frozen=True, eq=False, repr=False)
class CostMap:
    """For each file, what a read of it adds to a conversation that has just started."""

    client: str
    counter: str
    folder: str
    """The launch folder."""
    root: str
    startup: tuple[Item, ...]
    groups: tuple[Group, ...]
    """The dearest first. Each file is in exactly one."""
    lazy_files: tuple[LazyFile, ...]
    """The instruction files that reads load, and the path rules that none does, by path."""
    _survey: Survey = field(kw_only=True)
    _names: PathNames = field(kw_only=True)

    @property
    def startup_tokens(self) -> int:
        return sum(item.tokens for item in self.startup)

    @property
    def startup_by_kind(self) -> Mapping[str, Sequence[Item]]:
        """Instruction files first."""
        kinds: dict[str, list[Item]] = {}
        for item in sorted(self.startup, key=lambda item: item.kind != "instructions"):
            kinds.setdefault(item.kind, []).append(item)
        return kinds

    @property
    def skills(self) -> tuple[LazySkill, ...]:
        """Those that wait for a file. Their entries in the listing are in no group's tokens."""
        return self._survey.skills

    @property
    def file_count(self) -> int:
        return sum(len(group.files) for group in self.groups)

    def group_of(self, path: str) -> Group | None:
        """What a read of one file loads, or None if the file is not in the map."""
        return self._survey.group_of(self._locate(path))

    def reach(self, path: str) -> tuple[str, ...]:
        """The files whose read loads an instruction file."""
        return self._survey.reach(self._locate(path))

    def percentile(self, share: int) -> int:
        """The tokens that a read of `share` per cent of the files stays within."""
        above = self.file_count * (100 - share) // 100
        for group in self.groups:
            above -= len(group.files)
            if above < 0:
                return group.tokens
        return self.groups[-1].tokens if self.groups else 0

    def __repr__(self) -> str:
        return f"<CostMap of {self.file_count:,} files in {len(self.groups):,} groups>"

    def _locate(self, path: str) -> str:
        return paths.locate(native.inner(path), self.folder, self._names.home)


def cost_map(
    conversation: Conversation, within: Sequence[str] = (), rule: str | None = None, progress: Progress | None = None
) -> CostMap:
    """`within` keeps the files at or below some paths, and `rule` those whose read loads that instruction file."""
    setup = conversation.state.setup
    names = PathNames.of(setup)
    found = survey(conversation, progress, _files(conversation, within, names))
    if rule is not None:
        found = survey(conversation, None, _reach(conversation, found, rule, names))
    shown = found.lazy_files.values()
    return CostMap(
        setup.client.version,
        setup.launch.counter.name,
        setup.cwd,
        setup.root,
        conversation.latest.context.items,
        found.groups,
        tuple(file for file in shown if file.groups or file.path == rule or not (within or rule)),
        _survey=found,
        _names=names,
    )


def _files(conversation: Conversation, within: Sequence[str], names: PathNames) -> Sequence[str]:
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


def _reach(conversation: Conversation, found: Survey, rule: str, names: PathNames) -> Sequence[str]:
    fs, start = conversation.state.fs, conversation.latest
    for path in (rule, fs.real(rule) or rule):  # A linked rule goes by its target's path.
        if path in found.lazy_files:
            return found.reach(path)
        if path in start.context.paths:
            raise CtxsimError(f"{names(rule)} loads at the start, so it is in context for every file.")
        if skill := next((skill for skill in found.skills if skill.path == path), None):
            return skill.reach
    if not fs.stat(rule):
        raise CtxsimError(f"{names(rule)} does not exist.")
    made = (one for one in (*found.decisions, *start.decisions) if one.path == rule and one.reason != Reason.WAITING)
    decision = next(made, None)
    raise CtxsimError(
        f"No read of these files loads {names(rule)}{f': {clause(decision, names)}' if decision else ''}."
    )
