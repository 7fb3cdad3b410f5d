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
        """The links that git lists, their neighbours, and those among the instruction files."""
        decided = (decision.path for decision in (*self.conversation.latest.decisions, *self.reads.decisions))
        folders = {paths.parent(path) for path in (*self.files, *filter(paths.is_absolute, decided))}
        folders |= {paths.join(self.root, ".claude/rules"), paths.join(self.setup.config_dir, "rules")}
        real = sorted({self.fs.real(folder) or "" for folder in folders if self.fs.is_folder(folder)})
        kinds = ((folder, name, kind) for folder in real for name, kind in self.fs.kinds(folder).items())
        return [paths.child(folder, name) for folder, name, kind in kinds if kind == "link"]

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
