"""When the lines that hold a phrase last changed."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.analysis.why.facts import PhraseHit
from ctxsim.engine.config import repository
from ctxsim.git import blame
from ctxsim.git.command import GitError

CommitState = Literal["committed", "not_committed", "unknown"]


class LastChange(NamedTuple):
    state: CommitState = "unknown"
    """`unknown` for a file that is in no repository, or where git cannot say."""
    commit: blame.Commit | None = None


def last_changes(evidence: Evidence, hits: Sequence[PhraseHit]) -> Iterator[LastChange]:
    """Yield one for each hit. The conversation must be one on the disk."""
    for path, of_file in groupby(hits, lambda hit: hit.file.path):
        commits = _commits(evidence, evidence.real(path))
        for hit in of_file:
            if commits is None or hit.line is None:
                yield LastChange()
            else:
                commit = commits.get(hit.line.line)
                yield LastChange("committed" if commit else "not_committed", commit)


def _commits(evidence: Evidence, path: str) -> dict[int, blame.Commit] | None:
    found = repository.find(evidence.fs, paths.parent(path)) if paths.is_absolute(path) else None
    try:
        return blame.commits(found.root, path, evidence.lines(path)) if found else None
    except GitError:
        return None
