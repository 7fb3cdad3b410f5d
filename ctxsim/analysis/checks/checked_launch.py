"""One launch of Claude Code as the checks see it: all that the engine decides, at the start and on reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.file_index import FileIndex, as_looked_for, has_instruction_name
from ctxsim.analysis.checks.policy import Policy
from ctxsim.analysis.map.survey import Progress, Survey, survey, survey_probes
from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.instructions import memory, sources
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES, owner
from ctxsim.engine.instructions.sources import InstructionFile
from ctxsim.engine.items import Item
from ctxsim.engine.tables.clients import Client
from ctxsim.fs.interface import FileSystem
from ctxsim.text.patterns.pattern import Pattern

if TYPE_CHECKING:
    from ctxsim.analysis.edits.other_tools import OtherTools
    from ctxsim.engine.catalog.catalog import Catalog

_PROBE = "ctxsim-probe.txt"
_SETTINGS_FILES = ("/.claude/settings.json", "/.claude/settings.local.json")


class SizedFile(NamedTuple):
    path: str
    tokens: int | None
    """What it would load with. None if it cannot be loaded, or `--project-only` hides it."""


@dataclass(frozen=True, eq=False, repr=False)
class CheckedFile:
    """An instruction file that loads, or that waits for a trigger."""

    path: str
    real: str
    """The file to edit."""
    scope: str | None
    source: InstructionFile
    tokens: int
    at_start: bool = False
    imported_by: tuple[Place, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    base: str | None = None

    @property
    def text(self) -> str:
        return self.source.document.text

    @property
    def folder(self) -> str:
        """The folder that it gives instructions for. An import has that of its first importer."""
        if self.base and not self.imported_by:
            return self.base
        return owner(self.imported_by[0].path if self.imported_by else self.path)

    @property
    def is_rule(self) -> bool:
        named = paths.name(self.path) in INSTRUCTION_NAMES and "/.claude/rules/" not in self.path
        return not (named or self.imported_by or self.scope == "auto_memory")


@dataclass(frozen=True, eq=False, repr=False)
class CheckedLaunch:
    """The files and the launch that are checked. Each answer is computed when a check first asks for it."""

    launch: Launch
    fs: FileSystem
    index: FileIndex
    policy: Policy
    names: PathNames
    only: str | None = None
    """The real path of the one file whose mistakes are wanted. Then no check may survey the whole tree."""
    progress: Progress | None = None

    @property
    def root(self) -> str:
        return self.names.root

    @property
    def client(self) -> Client:
        return self.launch.client

    @property
    def setup(self) -> Setup:
        return self.conversation.state.setup

    @property
    def catalog(self) -> "Catalog":
        return self.conversation.state.process.catalog

    @cached_property
    def conversation(self) -> Conversation:
        if self.only is None:
            _ = self.index.files  # Once they are listed, git need not be asked whether it ignores each.
        return Conversation.start(self.launch, self.fs)

    def with_probe_files(self) -> Conversation:
        """Return the start among files in which the reads of `sample` can be played."""
        return Conversation.start(self.launch, self.fs.overlaid(dict.fromkeys(self._probes, b"")))

    @cached_property
    def sample(self) -> Survey:
        """One read in each folder that has instruction files, which is enough for the engine to find them all."""
        return survey_probes(self.conversation, self.progress, self._probes)

    @cached_property
    def whole(self) -> Survey:
        """One read of each file."""
        return survey(self.conversation, self.progress, self.index.files)

    @cached_property
    def start(self) -> Sequence[Item]:
        return self.conversation.latest.context.instructions

    @cached_property
    def decisions(self) -> Sequence[Decision]:
        return (*self.conversation.latest.decisions, *self.sample.decisions)

    @cached_property
    def instructions(self) -> Mapping[str, CheckedFile]:
        """By path: those of the start in order, then the lazy ones."""
        found: dict[str, CheckedFile] = {}
        for item in self.start:
            if item.path and (source := self.source(item.path)):
                about = (item.scope, source, item.tokens, True, item.imported_by)
                found[item.path] = CheckedFile(item.path, self.real(item.path), *about)
        chains = {item.path: item.imported_by for group in self.sample.groups for item in group.items}
        for path, file in self.sample.lazy_files.items():
            if path not in found and (source := self.source(path)):
                rest = (False, chains.get(path, ()), file.patterns, file.base)
                found[path] = CheckedFile(path, self.real(path), file.scope, source, file.tokens, *rest)
        return found

    @cached_property
    def wanted(self) -> list[CheckedFile]:
        """The instruction files to report on, each real file once."""
        by_real = {file.real: file for file in reversed(list(self.instructions.values())) if self.wants(file.path)}
        return list(by_real.values())[::-1]

    @cached_property
    def candidates(self) -> list[str]:
        """Each file that Claude Code finds in this launch, and each that it would look for in another."""
        decided = (decision.path for decision in self.decisions if self.fs.is_file(decision.path))
        named = filter(has_instruction_name, self.index.related)
        return list(dict.fromkeys((*self.instructions, *decided, *named)))

    @cached_property
    def settings_files(self) -> list[str]:
        """The settings files of every folder of the repository in which someone may launch."""
        listed = [self.only] if self.only else self.index.related
        return [path for path in listed if path.endswith(_SETTINGS_FILES) and not self.index.is_sample(path)]

    @cached_property
    def memory_folders(self) -> list[str]:
        """Real paths: that of auto memory if it is on, and those that the team keeps by hand."""
        auto = () if memory.switched_off(self.setup) or self.setup.instructions_off else (memory.folder(self.setup),)
        return list(dict.fromkeys(map(self.real, filter(self.fs.is_folder, (*auto, *self.policy.memory_folders)))))

    @cached_property
    def other_tools(self) -> "OtherTools":
        from ctxsim.analysis.edits.other_tools import OtherTools

        return OtherTools(self.fs, self.root)

    def wants(self, path: str) -> bool:
        return self.only is None or self.only in (path, self.real(path))

    def real(self, path: str) -> str:
        return self.fs.real(path) or path

    def source(self, path: str) -> InstructionFile | None:
        source = sources.read(self.conversation.state.world, path) if paths.is_absolute(path) else None
        return source if isinstance(source, InstructionFile) else None

    def decided(self, *reasons: Reason) -> list[Decision]:
        """Return each decision for one of these reasons, once for its path, reason and nearest cause."""
        chosen = (decision for decision in reversed(self.decisions) if decision.reason in reasons)
        return list({(each.path, each.reason, each.chain[-1:]): each for each in chosen}.values())[::-1]

    def decided_at_start(self, decision: Decision) -> bool:
        return decision in self.conversation.latest.decisions

    def loads(self, path: str) -> bool:
        """Return whether the file enters a context at some time, under any name."""
        return self.real(path) in self._loaded

    def loads_at_start(self, path: str) -> bool:
        return self._loaded.get(self.real(path), False)

    def loaded_with(self, file: CheckedFile) -> Sequence[Item]:
        """Return the instructions of the start and, for a lazy file, of one read that loads it."""
        if file.at_start:
            return self.start
        from ctxsim.engine.events import Read

        rule = self.instructions.get(file.imported_by[0].path, file) if file.imported_by else file
        matches = self.index.selected(rule.patterns, rule.folder) if rule.patterns else iter(())
        read = next(matches, paths.child(rule.folder, _PROBE))
        conversation = Conversation.start(self.launch, self.fs.overlaid({read: b""}))
        return conversation.after(Read(read)).latest.context.instructions

    def is_unknown(self, path: str) -> bool:
        """Return whether `--project-only` hides that place."""
        return self.launch.project_only and not paths.is_within(self.fs.destination(path), self.root)

    def may_exist_elsewhere(self, path: str) -> bool:
        return self.is_unknown(path) or self.index.may_exist_elsewhere(path)

    def may_lead_somewhere(self, link: str) -> bool:
        """Return whether a link that is broken here may be whole in another clone, or without `--project-only`."""
        entry = self.fs.lstat(link)
        return entry is not None and self.may_exist_elsewhere(paths.join(paths.parent(link), entry.target))

    def cost(self, path: str) -> int | None:
        """Return the tokens that a file would load with."""
        source = self.source(path)
        return self.count(source.document.text) if source else None

    def sized(self, path: str) -> SizedFile:
        return SizedFile(path, self.cost(path))

    def count(self, text: str) -> int:
        return self.setup.counter.count(text)

    def relaunched(self, launch: Launch) -> "CheckedLaunch":
        return replace(self, launch=launch, progress=None)

    def changed(self, files: Mapping[str, bytes | None], only: str | None) -> "CheckedLaunch":
        fs = self.fs.overlaid(files)
        index = FileIndex(fs, self.root) if None in files.values() else self.index
        return replace(self, fs=fs, index=index, only=only, progress=None)

    @cached_property
    def _loaded(self) -> Mapping[str, bool]:
        return {file.real: file.at_start for file in reversed(list(self.instructions.values()))}

    @cached_property
    def _probes(self) -> list[str]:
        """A made-up file for each folder to read in, since a folder may hold nothing but its instructions."""
        cwd = self.real(self.launch.folder)
        folders = {cwd, *map(owner, self._leads())}
        usable = (folder for folder in folders if paths.is_within(folder, cwd) and self.fs.real(folder) == folder)
        probes = (paths.child(folder, _PROBE) for folder in usable if self.fs.is_folder(folder))
        return sorted(probe for probe in probes if not self.fs.lstat(probe))

    def _leads(self) -> list[str]:
        """Return the files whose folders may lead the engine to what is wanted."""
        spelled = as_looked_for if self.launch.platform.naming.ignores_case else str
        only = self.only and spelled(self.only)
        if only and has_instruction_name(only) and paths.name(only) != "AGENTS.md":
            return [only]
        slots = list(filter(has_instruction_name, map(spelled, self.index.related)))
        if only is None or paths.extension(only) == ".json":
            return slots
        return [only, *(path for path in slots if self.real(path) != path or self._may_import(path))]

    def _may_import(self, path: str) -> bool:
        entry = self.fs.stat(path)
        return bool(entry and entry.size <= self.client.instruction_bytes and b"@" in (self.fs.read(path) or b""))
