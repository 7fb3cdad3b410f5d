"""Text that reaches the model garbled, in part, or at too great a length."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.decisions import Reason
from ctxsim.text.markdown import comments
from ctxsim.text.markdown.document import prepare
from ctxsim.text.yaml import frontmatter

LONG_LINES = 200
LONG_CHARACTERS = 40_000
WARNING_LINES = 240
"""A file that is only a little over is a note."""
_KEY = r"(?m)^[ \t#]*(?:[\"']?[a-z_][\w-]*[\"']?|Paths?|Globs?|Name|Title|Description) *:"
_OPENER = r" {0,3}<!--(?!-?>)"


class NotUtf8(NamedTuple):
    bad_places: int | None
    """None if the whole file is UTF-16."""


class WrongFrontmatterEnd(NamedTuple):
    last_line: int
    lost_tokens: int | None
    """The text that is taken for frontmatter. None if the frontmatter is closed too early instead."""


class UnclosedComment(NamedTuple):
    next_comment: int | None = None
    """The line of the comment whose end closes this one too."""
    lost_tokens: int = 0


class LongFile(NamedTuple):
    file: CheckedFile
    size: int
    unit: Literal["line", "character"]


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    emptied = (checked.real(empty.path) for empty in checked.decided(Reason.EMPTY) if checked.wants(empty.path))
    for path in dict.fromkeys((*(file.real for file in checked.wanted), *emptied)):
        raw = checked.fs.text(path) or ""
        if garbled := _garbled(checked, path, raw):
            yield garbled
        elif paths.extension(path) in (".md", ".txt", ""):
            yield from _frontmatter(checked, path, raw)
            yield from _comments(checked, path, raw)
    yield from filter(None, (_long(file) for file in checked.wanted if file.scope != "auto_memory"))


def _garbled(checked: CheckedLaunch, path: str, raw: str) -> Mistake | None:
    data = checked.fs.read(path) or b""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or data.count(0) > len(data) / 4:
        return Mistake("not-utf-8", path, 1, NotUtf8(None), checked.cost(path))
    if "\ufffd" not in raw or not (lost := raw.count("\ufffd") - data.count("\ufffd".encode())):
        return None
    line = raw.count("\n", 0, raw.find("\ufffd")) + 1
    return Mistake("not-utf-8", path, line, NotUtf8(lost), lowered=None if lost > len(raw) / 10 else "warning")


def _frontmatter(checked: CheckedLaunch, path: str, raw: str) -> Iterator[Mistake]:
    block, body = frontmatter.split(raw)
    if block is None:
        return
    last = raw.count("\n", 0, raw.rindex("---", 0, len(raw) - len(body))) + 1
    closer = prose.lines(raw)[last - 1]
    # Headings alone may as well be YAML comments.
    has_prose = any(line.strip() and not line.lstrip().startswith("#") for line in block.split("\n"))
    if has_prose and not re.search(_KEY, block) and "paths" not in frontmatter.parse(raw, checked.client.yaml).values:
        tokens = checked.count(block)
        yield Mistake("text-in-frontmatter", path, 1, WrongFrontmatterEnd(last, tokens), tokens)
    elif not closer.lstrip().startswith("---") and "\n---" in body:
        columns = prose.columns_of(raw, last, "---")
        yield Mistake("text-in-frontmatter", path, last, WrongFrontmatterEnd(last, None), columns=columns)


def _comments(checked: CheckedLaunch, path: str, raw: str) -> Iterator[Mistake]:
    if comments.OPENER not in raw:
        return
    lines = prose.lines(raw)
    for removal in prepare(raw, checked.client.text).removals:
        first, last = removal.first_line, removal.last_line
        second = next((n for n in range(first + 1, last + 1) if re.match(_OPENER, lines[n - 1])), None)
        if removal.kind == "comment" and second and (between := "\n".join(lines[first : second - 1]).strip()):
            tokens = checked.count(between)
            evidence = UnclosedComment(second, tokens)
            yield Mistake("unclosed-comment", path, first, evidence, tokens, subject=lines[first - 1])
    last_closer = raw.count("\n", 0, raw.rfind(comments.CLOSER)) + 1 if comments.CLOSER in raw else 0
    opened = next((n for n, line in prose.outside_fences(raw) if n > last_closer and re.match(_OPENER, line)), None)
    if opened:
        yield Mistake("unclosed-comment", path, opened, UnclosedComment(), subject=lines[opened - 1])


def _long(file: CheckedFile) -> Mistake | None:
    lines = file.text.count("\n") + 1
    if lines > LONG_LINES:
        evidence, row = LongFile(file, lines, "line"), LONG_LINES
    elif len(file.text) > LONG_CHARACTERS:
        evidence, row = LongFile(file, len(file.text), "character"), file.text.count("\n", 0, LONG_CHARACTERS)
    else:
        return None
    is_far_over = lines >= WARNING_LINES or len(file.text) > LONG_CHARACTERS
    line = file.source.document.source_lines[row]
    return Mistake("long-file", file.real, line, evidence, file.tokens, lowered=None if is_far_over else "note")
