"""When the lines that hold a phrase last changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ctxsim import paths
from ctxsim.analysis.why.inquiry import Inquiry
from ctxsim.analysis.why.phrases import Hit
from ctxsim.engine.config import repository
from ctxsim.git import blame
from ctxsim.git.command import GitError

State = Literal["committed", "not_committed", "unknown"]


@dataclass(frozen=True)
class LastChange:
    state: State = "unknown"
    """`unknown` for a file that is in no repository, or where git cannot say."""
    commit: blame.Commit | None = None


def last_changes(inquiry: Inquiry, hits: Sequence[Hit]) -> Iterator[LastChange]:
    """One for each hit. The conversation must be one on the disk."""
    for path, of_file in groupby(hits, lambda hit: hit.why.path):
        commits = _commits(inquiry, inquiry.real(path))
        for hit in of_file:
            if commits is None or hit.why.line is None:
                yield LastChange()
            else:
                commit = commits.get(hit.why.line)
                yield LastChange("committed" if commit else "not_committed", commit)


def _commits(inquiry: Inquiry, path: str) -> dict[int, blame.Commit] | None:
    found = repository.find(inquiry.fs, paths.parent(path)) if paths.is_absolute(path) else None
    try:
        return blame.commits(found.root, path, inquiry.lines(path)) if found else None
    except GitError:
        return None
