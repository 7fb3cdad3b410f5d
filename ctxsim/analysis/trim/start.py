"""The start as the finders see it: the files that may be edited, and those that an earlier finder takes out."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.analysis.checks.subjects import rules
from ctxsim.analysis.edits import patches
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.trim.plans import Splice

RULES = "/.claude/rules/"
_DOCS = (".claude/docs", "docs")


class SavedText:
    """A file as it is saved, for edits that keep its byte order mark and line ends."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text, self.lines = path, text, patches.lines(text)
        self.starts = [0, *accumulate(map(len, self.lines))]
        self.ending = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"

    def replacing(self, rows: range, new: str) -> Splice:
        """Return the splice that puts `new`, whose lines end in LF, in place of some lines."""
        start = self.starts[rows.start] or int(self.text.startswith("\ufeff"))
        return Splice(self.path, start, self.starts[rows.stop], new.replace("\n", self.ending))

    def appending(self, paragraph: str) -> Splice:
        gap = "\n" if self.text.endswith("\n") else "\n\n"
        return Splice(self.path, len(self.text), len(self.text), f"{gap}{paragraph}\n".replace("\n", self.ending))

    def becoming(self, new: str) -> Splice:
        """Return the splice that gives the file a new beginning."""
        pairs = zip(reversed(self.lines), reversed(patches.lines(new)), strict=False)
        kept = 0
        for old_line, new_line in pairs:
            if old_line != new_line:
                break
            kept += len(old_line)
        return Splice(self.path, 0, len(self.text) - kept, new[: len(new) - kept])

    def loaded_part(self, file: CheckedFile) -> str:
        """Return the text with LF, and with empty lines in place of the frontmatter and comments."""
        lines = [line.rstrip("\r\n") for line in self.lines]
        for removal in file.source.document.removals:
            for row in range(removal.first_line - 1, min(removal.last_line, len(lines))):
                lines[row] = ""
        return "\n".join(lines).removeprefix("\ufeff")


class Start:
    def __init__(self, checked: CheckedLaunch, before: Original) -> None:
        self.checked, self.before = checked, before
        self.leaving: set[str] = set()
        """The files that the ideas so far take out of the start. A later idea may neither rely on one nor edit it."""
        self._saved: dict[str, SavedText] = {}

    @cached_property
    def files(self) -> Mapping[str, CheckedFile]:
        """The project's startup files that git would commit, by path and in order."""
        at_start = (file for file in self.checked.instructions.values() if file.at_start and file.scope == "project")
        return {file.path: file for file in at_start if not self.before.is_private(file.real)}

    @cached_property
    def rule_mistakes(self) -> list[Mistake]:
        """What `check` finds in the rules."""
        return list(rules.check(self.checked)) if any(file.is_rule for file in self.files.values()) else []

    def staying(self) -> Iterator[CheckedFile]:
        """Yield the Markdown files that no idea so far takes out."""
        for file in self.files.values():
            is_markdown = paths.extension(file.path) == ".md"
            if is_markdown and self.leaving.isdisjoint((file.path, *(place.path for place in file.imported_by))):
                yield file

    def saved(self, file: CheckedFile) -> SavedText:
        if file.real not in self._saved:
            self._saved[file.real] = SavedText(file.real, self.before.text(file.real) or "")
        return self._saved[file.real]

    def pointer(self, target: str, holder: CheckedFile) -> str:
        """Return a path as `holder` should give it: from the folder that it gives instructions for, if it is there."""
        inside = paths.is_within(target, holder.folder) and holder.folder == self.checked.setup.cwd
        return paths.relative(target, holder.folder if inside else self.before.root)

    def free_place(self, folder: str, name: str) -> str | None:
        """Return a path for a document of `folder` that does not load, and that git would commit."""
        fs = self.before.fs
        for path in (paths.join(folder, docs, name) for docs in _DOCS):
            is_plain = fs.destination(path) == path and not any(map(fs.is_file, paths.lineage(path)))
            if is_plain and not fs.lstat(path) and not self.before.is_private(path):
                return path
        return None

    def id_of(self, path: str) -> str:
        """Return a short name that depends only on the path: a rule's own, or a file's with its folder."""
        relative = path.partition(RULES)[2] or "/".join(paths.relative(path, self.before.root).split("/")[-2:])
        return slug(relative.removeprefix(".claude/").removesuffix(".md"))


def is_rule(file: CheckedFile) -> bool:
    """Return whether a file loads as a rule, also if an import reaches it first."""
    return RULES in file.path and file.path.endswith(".md") and not file.source.conditions


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower())) or "file"
