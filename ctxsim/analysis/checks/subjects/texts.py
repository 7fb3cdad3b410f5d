"""Text that reaches the model garbled, in part, at too great a length, or twice."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.analysis.paragraphs import Paragraph
from ctxsim.caches import text_cache
from ctxsim.engine.decisions import Reason
from ctxsim.text.markdown import comments
from ctxsim.text.markdown.document import prepare
from ctxsim.text.yaml import frontmatter

LONG_LINES = 200
LONG_CHARACTERS = 40_000
SHORTEST_BYTES = 60
"""Shorter paragraphs repeat by chance. Bytes weigh Chinese and English about alike."""
WARNING_TOKENS = 25
STUB_COPIES = 5
STUB_LINES = 15
_MOST_HOLDERS = 20
"""Of one paragraph's earlier copies, those that each further copy is compared with."""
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


class IdenticalStubs(NamedTuple):
    copies: int
    tokens: int


class RepeatedText(NamedTuple):
    paragraphs: int
    tokens: int
    other_path: str | None
    """None if the first copy is in the same file."""
    other_line: int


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
    return Mistake("long-file", file.real, file.source.document.source_lines[row], evidence, file.tokens)


def check_repeats(checked: CheckedLaunch) -> Iterator[Mistake]:
    files = [file for file in checked.instructions.values() if paths.extension(file.path) == ".md"]
    stubs = set[CheckedFile]()
    for copies in _stubs(files):
        stubs.update(copies)
        evidence = IdenticalStubs(len(copies), copies[0].tokens)
        yield from (Mistake("identical-stubs", file.real, 1, evidence, file.tokens, cause=file.text) for file in copies)
    for (file, other), repeated in _repeats(checked, [file for file in files if file not in stubs]).items():
        (first, original), tokens = repeated[0], sum(checked.count(paragraph.text) for paragraph, _ in repeated)
        other_line = other.source.document.source_lines[original.row]
        yield Mistake(
            "repeated-paragraph",
            file.real,
            file.source.document.source_lines[first.row],
            RepeatedText(len(repeated), tokens, None if other is file else other.real, other_line),
            tokens,
            lowered=None if tokens >= WARNING_TOKENS else "note",
            subject=f"{other.real}:{first.text}",
            cause=f"{other.real}:{[paragraph.text for paragraph, _ in repeated]}",
        )


def _stubs(files: list[CheckedFile]) -> Iterator[list[CheckedFile]]:
    by_text: dict[str, list[CheckedFile]] = {}
    for file in files:
        is_nested = not (file.at_start or file.is_rule or file.imported_by)
        if is_nested and file.path == file.real and not file.source.document.imports:
            by_text.setdefault(file.text, []).append(file)
    return (same for text, same in by_text.items() if len(same) >= STUB_COPIES and text.count("\n") < STUB_LINES)


@text_cache(4096)
def _paragraphs(text: str) -> list[Paragraph]:
    """Tables and code are left out: they repeat so that each can be read alone."""
    long = (each for each in paragraphs.split(text) if len(each.text.encode(errors="replace")) >= SHORTEST_BYTES)
    return [paragraph for paragraph in long if not paragraph.text.startswith(("|", "```", "~~~"))]


def _repeats(
    checked: CheckedLaunch, files: list[CheckedFile]
) -> dict[tuple[CheckedFile, CheckedFile], list[tuple[Paragraph, Paragraph]]]:
    """Return, for each file and an earlier one that one context holds with it, the paragraphs that they share."""
    holders: dict[str, list[tuple[CheckedFile, Paragraph]]] = {}
    found: dict[tuple[CheckedFile, CheckedFile], list[tuple[Paragraph, Paragraph]]] = {}

    @cache
    def reads_that_load(path: str, of_every_file: bool) -> set[int]:
        lazy_file = (checked.whole if of_every_file else checked.sample).lazy_files.get(path)
        return set(map(id, lazy_file.groups)) if lazy_file else set()

    def load_together(file: CheckedFile, other: CheckedFile) -> bool:
        # Only a read of every file can tell whether a path rule ever loads together with another lazy file.
        of_every_file = bool(file.patterns or other.patterns) and checked.only is None
        return other.at_start or not reads_that_load(file.path, of_every_file).isdisjoint(
            reads_that_load(other.path, of_every_file)
        )

    for file in files:
        for paragraph in _paragraphs(file.text):
            earlier = holders.setdefault(paragraph.text, [])
            for other, original in earlier[:_MOST_HOLDERS]:
                if other is file or (other.real != file.real and load_together(file, other)):
                    found.setdefault((file, other), []).append((paragraph, original))
                    break
            earlier.append((file, paragraph))
    return found
