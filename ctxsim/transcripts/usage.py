"""How a project's instruction files fared over many conversations."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ctxsim.transcripts.findings import Findings


@dataclass
class FileUsage:
    path: str
    sessions: int = 0
    loads: int = 0
    edits_without: int = 0


@dataclass
class Usage:
    sessions: int = 0
    calls: int = 0
    differences: int = 0
    _files: dict[str, FileUsage] = field(default_factory=dict)

    def add(self, found: Findings) -> None:
        self.sessions += 1
        self.calls += found.calls
        self.differences += len(found.differences)
        self.include((*found.loads, *found.absent))
        for path, loads in found.loads.items():
            self._files[path].sessions += 1
            self._files[path].loads += loads
        for path, edited in found.absent.items():
            self._files[path].edits_without += sum(map(len, edited.values()))

    def include(self, files: Iterable[str]) -> None:
        """List these too, even if they never loaded."""
        for path in files:
            self._files.setdefault(path, FileUsage(path))

    @property
    def files(self) -> list[FileUsage]:
        """The most loaded first."""
        return sorted(self._files.values(), key=lambda file: (-file.sessions, -file.loads, file.path))
