"""Text that reaches the model garbled, or in part, or at too great a length."""

import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.finding import Finding
from ctxsim.engine.decisions import Reason
from ctxsim.report.wording import counted
from ctxsim.text.markdown import comments
from ctxsim.text.markdown.document import prepare
from ctxsim.text.yaml import frontmatter

LONG_LINES = 200
LONG_CHARACTERS = 40_000
_KEY = re.compile(r"^[ \t#]*(?:[\"']?[a-z_][\w-]*[\"']?|Paths?|Globs?|Name|Title|Description) *:", re.MULTILINE)
_OPENER = re.compile(r" {0,3}<!--(?!-?>)")


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    emptied = (checked.real(one.path) for one in checked.decided(Reason.EMPTY) if checked.wants(one.path))
    for path in dict.fromkeys((*(file.real for file in checked.wanted), *emptied)):
        raw = checked.fs.text(path) or ""
        if garbled := _garbled(checked, path, raw):
            yield garbled
        elif paths.extension(path) in (".md", ".txt", ""):
            yield from _frontmatter(checked, path, raw)
            yield from _comments(checked, path, raw)
    yield from filter(None, (_long(checked, file) for file in checked.wanted if file.scope != "auto_memory"))


def _garbled(checked: CheckedLaunch, path: str, raw: str) -> Finding | None:
    data, tokens, remedy = checked.fs.read(path) or b"", checked.cost, "Save it as UTF-8."
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or data.count(0) > len(data) / 4:
        problem = "This file is UTF-16, and the client reads UTF-8, so its text loads garbled"
        return Finding(
            "not-utf-8", path, 1, f"{problem}, and no import or frontmatter works.", remedy, None, tokens(path)
        )
    if "\ufffd" not in raw or not (lost := raw.count("\ufffd") - data.count("\ufffd".encode())):
        return None
    problem = f"This file is not UTF-8, so the model sees `\ufffd` in {counted(lost, 'place')}."
    line = raw.count("\n", 0, raw.find("\ufffd")) + 1
    return Finding("not-utf-8", path, line, problem, remedy, lowered=None if lost > len(raw) / 10 else "warning")


def _frontmatter(checked: CheckedLaunch, path: str, raw: str) -> Iterator[Finding]:
    block, body = frontmatter.split(raw)
    if block is None:
        return
    last = raw.count("\n", 0, raw.rindex("---", 0, len(raw) - len(body))) + 1
    closer = prose.lines(raw)[last - 1]
    # Headings alone may as well be YAML comments.
    has_prose = any(line.strip() and not line.lstrip().startswith("#") for line in block.split("\n"))
    if has_prose and not _KEY.search(block) and "paths" not in frontmatter.parse(raw, checked.client.yaml).values:
        tokens = checked.count(block)
        problem = (
            f"Lines 1 to {last} are taken for frontmatter, so their text ({counted(tokens, 'token')}) never loads."
        )
        yield Finding("text-in-frontmatter", path, 1, problem, "Remove the `---` of the first line.", tokens=tokens)
    elif not closer.lstrip().startswith("---") and "\n---" in body:
        problem = "The first `---` closes the frontmatter, even within a line, so the rest of it loads as text."
        columns = prose.columns_of(raw, last, "---")
        yield Finding("text-in-frontmatter", path, last, problem, "Write this line without `---`.", columns)


def _comments(checked: CheckedLaunch, path: str, raw: str) -> Iterator[Finding]:
    if comments.OPENER not in raw:
        return
    lines, remedy = prose.lines(raw), "Close it with `-->`."
    for removal in prepare(raw, checked.client.text).removals:
        first, last = removal.first_line, removal.last_line
        second = next((n for n in range(first + 1, last + 1) if _OPENER.match(lines[n - 1])), None)
        if removal.kind == "comment" and second and (between := "\n".join(lines[first : second - 1]).strip()):
            tokens = checked.count(between)
            problem = f"This comment ends only with the one that opens on line {second}, so the text between them "
            problem += f"({counted(tokens, 'token')}) never loads."
            yield Finding("unclosed-comment", path, first, problem, remedy, tokens=tokens, subject=lines[first - 1])
    last_closer = raw.count("\n", 0, raw.rfind(comments.CLOSER)) + 1 if comments.CLOSER in raw else 0
    opened = next((n for n, line in prose.outside_fences(raw) if n > last_closer and _OPENER.match(line)), None)
    if opened:
        problem = "This comment is never closed, so it loads as text, and no import below it is followed."
        yield Finding("unclosed-comment", path, opened, problem, remedy, subject=lines[opened - 1])


def _long(checked: CheckedLaunch, file: CheckedFile) -> Finding | None:
    lines = file.text.count("\n") + 1
    if lines > LONG_LINES:
        size, row = f"{lines:,} lines", LONG_LINES
    elif len(file.text) > LONG_CHARACTERS:
        size, row = f"{len(file.text):,} characters", file.text.count("\n", 0, LONG_CHARACTERS)
    else:
        return None
    problem = f"All {size} of this file ({counted(file.tokens, 'token')}) load {checked.when(file)}."
    if file.patterns:
        remedy = "Split it into rules with narrower `paths`, or move reference text to a file that is read on demand."
    else:
        remedy = "Move what only some tasks need into rules with `paths`, or into skills."
    return Finding("long-file", file.real, file.source.document.source_lines[row], problem, remedy, tokens=file.tokens)
