"""The files that recent commits changed."""

from typing import NamedTuple

from ctxsim import paths
from ctxsim.git import command as git

# No blob is read, so no diff driver runs and a clone without blobs is enough.
_OPTIONS = ("--no-merges", "--root", "--raw", "--no-renames", "--no-notes", "--no-color", "--encoding=UTF-8", "-z")


class RecentCommit(NamedTuple):
    title: str
    """The short hash and the subject."""
    files: list[str]


def recent(root: str, revision: str, count: int) -> list[RecentCommit]:
    """Return the latest commits, newest first and without merges. Raise GitError if git fails."""
    is_shallow = git.run(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
    # The oldest commit of a shallow clone seems to add every file.
    limits = (f"--max-count={count}", f"--min-parents={int(is_shallow)}", "--ignore-missing", "--end-of-options")
    fields = iter(git.fields(root, "log", *_OPTIONS, "--format=%h %s", *limits, revision, "--"))
    commits: list[RecentCommit] = []
    for text in fields:
        if text.lstrip("\n").startswith(":"):
            commits[-1].files.append(paths.child(root, next(fields)))
        else:
            commits.append(RecentCommit(text.strip(), []))
    return commits
