"""The files before an edit, and what Claude Code loads of them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from ctxsim import paths
from ctxsim.analysis.edits import patches
from ctxsim.analysis.edits.other_tools import OtherTools
from ctxsim.analysis.loss.reachable import Reachable
from ctxsim.analysis.map.survey import Survey, survey
from ctxsim.analysis.names import PathNames
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.fs.interface import FileSystem

_MOST_IGNORED_FOLDERS = 1_000
"""Of the folders that git ignores, this many are searched for links, the highest first. A build may make very many."""


class Original:
    """A conversation at its start, and its files. Each answer is computed once, so many edits can share one."""

    def __init__(self, conversation: Conversation, fs: FileSystem, reads: Survey | None = None) -> None:
        """`reads` is a survey that the caller already has. It must find every instruction file."""
        self.conversation, self.fs, self._reads = conversation, fs, reads
        self.setup = conversation.state.setup
        self.root, self.names = self.setup.root, PathNames.of(self.setup)
        self.other_tools = OtherTools(fs, self.root)

    @property
    def startup_tokens(self) -> int:
        return self.conversation.latest.context.tokens

    @property
    def reads(self) -> Survey:
        """Reads that find every instruction file."""
        return self._reads or self.every_read

    @cached_property
    def every_read(self) -> Survey:
        return survey(self.conversation, None, self.files)

    @cached_property
    def reachable(self) -> Reachable:
        return Reachable(self.conversation, self.every_read)

    @cached_property
    def files(self) -> Sequence[str]:
        return self.fs.files(self.root)

    @cached_property
    def links(self) -> list[str]:
        """The links of the repository, and those among the instruction files."""
        decided = (decision.path for decision in (*self.conversation.latest.decisions, *self.reads.decisions))
        named = {paths.parent(path) for path in (*self.files, *filter(paths.is_absolute, decided))}
        named |= {self.root, paths.join(self.setup.config_dir, "rules")}
        known = {self.fs.destination(folder) for folder in named if self.fs.is_folder(folder)}
        known |= {step for folder in known for step in paths.lineage(folder) if self.is_inside(step)}
        folders, found = sorted(known), list[str]()
        for folder in folders:
            for name, kind in sorted(self.fs.kinds(folder).items()):
                path, has_room = paths.child(folder, name), len(folders) < len(known) + _MOST_IGNORED_FOLDERS
                if kind == "link":
                    found.append(path)
                elif kind == "folder" and has_room and path not in known and self.is_inside(path):
                    folders.append(path)
        return found

    def starting_with(self, start: str) -> Iterator[str]:
        """Yield those of `files` whose path starts with this text."""
        first, end = (bisect_left(self.files, text) for text in (start, f"{start}\U0010ffff"))
        return map(self.files.__getitem__, range(first, end))

    def text(self, path: str) -> str | None:
        """Return a file as it is saved. Bytes that are not UTF-8 come through an edit unchanged."""
        data = self.fs.read(path)
        return None if data is None else patches.decoded(data)

    def is_inside(self, real: str) -> bool:
        return paths.is_within(real, self.root) and ".git" not in paths.relative(real, self.root).lower().split("/")

    def is_private(self, real: str) -> bool:
        """Return whether a file stays out of commits: git ignores it, or it is not in the repository."""
        return not self.is_inside(real) or self.fs.ignores(real, self.root)
