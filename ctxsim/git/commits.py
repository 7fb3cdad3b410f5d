"""The files that recent commits changed."""

from dataclasses import dataclass, field

from ctxsim import paths
from ctxsim.git import command as git

# No blob is read, so no diff driver runs and a clone without blobs will do.
_OPTIONS = ("--no-merges", "--root", "--raw", "--no-renames", "--no-notes", "--no-color", "--encoding=UTF-8", "-z")


@dataclass(frozen=True)
class Commit:
    title: str
    """The short hash and the subject."""
    files: list[str] = field(default_factory=list)


def recent(root: str, revision: str, count: int) -> list[Commit]:
    """The newest first, without merges. Raises GitError if git cannot say."""
    is_shallow = git.run(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
    # The oldest commit of a shallow clone seems to add every file.
    limits = (f"--max-count={count}", f"--min-parents={int(is_shallow)}", "--ignore-missing", "--end-of-options")
    fields = iter(git.fields(root, "log", *_OPTIONS, "--format=%h %s", *limits, revision, "--"))
    commits: list[Commit] = []
    for text in fields:
        if text.lstrip("\n").startswith(":"):
            commits[-1].files.append(paths.child(root, next(fields)))
        else:
            commits.append(Commit(text.strip()))
    return commits
