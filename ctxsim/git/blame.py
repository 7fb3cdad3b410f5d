"""The commit that last changed each line of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher

from ctxsim import paths
from ctxsim.git import command as git

_ENTRY = re.compile(r"^(?P<id>[0-9a-f]{40,64}) \d+ \d+.*\n(?P<headers>(?:[^\t].*\n)*)\t(?P<text>.*)", re.MULTILINE)


@dataclass(frozen=True)
class Commit:
    id: str
    author: str
    date: str
    """The author's own day, as YYYY-MM-DD."""
    subject: str
    or_earlier: bool
    """The history of a shallow clone ends at this commit."""


def commits(root: str, path: str, lines: Sequence[str]) -> dict[int, Commit]:
    """Return the commit of each of the file's current `lines` that has one. Raise GitError if git fails."""
    relative = f"./{paths.relative(path, root)}"
    if not git.run(root, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"):
        return {}
    if not git.fields(root, "ls-tree", "-z", "HEAD", "--", relative):
        return {}
    # Blaming the working file would run the repository's filters, so HEAD is blamed and the lines are matched here.
    options = ("--line-porcelain", "--no-textconv", "--no-ignore-revs-file", "--no-root", "--encoding=UTF-8")
    entries = list(_ENTRY.finditer(git.run(root, "blame", *options, "HEAD", "--", relative).decode(errors="replace")))
    is_shallow = git.run(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
    committed = [entry["text"].removeprefix("\ufeff").removesuffix("\r") for entry in entries]
    return {
        new + offset + 1: _commit(entries[old + offset], is_shallow)
        for old, new, size in SequenceMatcher(None, committed, lines, autojunk=False).get_matching_blocks()
        for offset in range(size)
    }


def _commit(entry: re.Match[str], is_shallow: bool) -> Commit:
    headers = {key: value for key, _, value in (row.partition(" ") for row in entry["headers"].split("\n"))}
    hours, minutes = divmod(abs(int(headers["author-tz"])), 100)
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if headers["author-tz"].startswith("-") else 1)
    day = (datetime.fromtimestamp(int(headers["author-time"]), UTC) + offset).date().isoformat()
    return Commit(entry["id"], headers["author"], day, headers["summary"], is_shallow and "boundary" in headers)
