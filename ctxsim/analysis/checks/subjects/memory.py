"""A memory index and its topic files: auto memory, and the folders that a team keeps by hand."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple
from urllib.parse import unquote

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedLaunch, SizedFile
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.instructions.sources import InstructionFile
from ctxsim.text import javascript
from ctxsim.text.cutoff import cut

NEAR = 0.9
"""The share of a limit from which an index is close to it."""
_INDEX_NAMES = ("MEMORY.md", "INDEX.md", "index.md", "README.md")
_NOT_TOPICS = ("logs", "team")
_LINK = re.compile(r"\]\((?:<([^<>]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500})(?: +\"[^\"]{0,500}\")?)\)")
_WORD = re.compile(r"[A-Za-z0-9_./-]+")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    rf"(?<!\d)(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}} ?年 ?\d\d? ?月 ?\d\d? ?[日号]"
    rf"|{_MONTH}\.? {_DAY},? \d{{4}}|{_DAY} {_MONTH},? \d{{4}})(?!\d)"
)
_ANY_DATE = re.compile(_DATE, re.IGNORECASE)
_ENDS = r"\b(?:until|till|through|expires?|expiry|valid_until|deadline|due|ends)\b(?: is| on| by| at)?"
_END_DATE = re.compile(
    rf"(?:{_ENDS}|截止(?:日期|到|至)?|有效期[至到]?|直到|[结续]到|到期日?)[ :：*\"'是为]{{0,5}}({_DATE})"
    rf"|({_DATE}) ?(?:之前|前|到期|截止|过期|为止)",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"(?<![\w/.-])(?:yesterday|today|tomorrow|tonight"
    r"|(?<!the )(?:last|next|this) (?:week|month|quarter|year|sprint|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    r"|(?:\d+|an?|a few|two|three|four|five|six) (?:day|week|month|year)s? ago)(?![\w/(-]|['’]s|\.\w)"
    r"|[昨今明]天|昨晚|今晚|(?<![以之目当])前天|(?<![以之然最])后天|(?<![以线如之向])[上下]个?(?:周|星期|月|季度)"
    r"|(?<![版基成样脚])本[周月](?!期)|[去今明]年|[\d一两二三四五六七八九十几]{1,3} ?(?:天|周|个月)前",
    re.IGNORECASE,
)
_PATH = re.compile(
    r"(?<![A-Za-z0-9_./~@:$*{}<>\\-])(?:\./)?((?:[A-Za-z0-9_.-]+/)+[A-Za-z0-9_.-]*)(?![A-Za-z0-9_/*{<$\[-])"
)
_GONE = re.compile(
    r"\b(?:removed|deleted|renamed|moved|no longer|used to|formerly)\b|删除|移除|迁移|改名", re.IGNORECASE
)
_LONGEST_LINE = 2_000


class CutIndex(NamedTuple):
    limit: int
    unit: Literal["line", "character"]
    lost_lines: int | None
    """None if the cut falls inside the first line that it touches."""
    tokens: int


class NearlyFullIndex(NamedTuple):
    size: int
    limit: int
    unit: Literal["line", "character"]


class BrokenMemoryLink(NamedTuple):
    written: str


class UnindexedMemory(NamedTuple):
    index_path: str
    file: SizedFile


class RelativeDate(NamedTuple):
    written: str


class PastEndDate(NamedTuple):
    day: date


class StalePath(NamedTuple):
    written: str


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    for folder in checked.memory_folders:
        if checked.only and not paths.is_within(checked.only, folder):
            continue
        files = list(_files(checked, folder, folder))
        candidates = (paths.child(folder, name) for name in _INDEX_NAMES)
        index = next((path for path in candidates if path in files), None)
        if index and (source := checked.source(index)):
            yield from _cutoff(checked, source)
            yield from _broken_links(checked, source)
        if index:
            yield from _unindexed(checked, index, files)
        for path in filter(checked.wants, files):
            if source := checked.source(path):
                yield from _stale_notes(checked, folder, source)


def _files(checked: CheckedLaunch, folder: str, top: str) -> Iterator[str]:
    for name in checked.fs.names(folder):
        path = paths.child(folder, name)
        entry = checked.fs.lstat(path)
        if entry is None or name.startswith("."):
            continue
        if entry.kind == "folder" and not (folder == top and name in _NOT_TOPICS):
            yield from _files(checked, path, top)
        elif name.endswith(".md"):
            yield path


def _cutoff(checked: CheckedLaunch, index: InstructionFile) -> Iterator[Mistake]:
    path, document, limits = index.path, index.document, checked.client.memory_cutoff
    is_auto = any(
        file.scope == "auto_memory" and file.real == checked.real(path) for file in checked.instructions.values()
    )
    # An index that is imported loads whole.
    if not is_auto and (checked.loads(path) or paths.name(path) != "MEMORY.md"):
        return
    kept, rows = cut(document.text, limits), document.text.split("\n")
    if kept.by:
        row = min(kept.kept_lines, len(rows) - 1)
        tokens = max(checked.count(document.text) - checked.count(kept.text), 0)
        lost_lines = len(rows) - row if kept.kept_lines == row else None
        if kept.by == "lines":
            evidence = CutIndex(limits.lines, "line", lost_lines, tokens)
        else:
            evidence = CutIndex(limits.units, "character", lost_lines, tokens)
        line = document.source_lines[row]
        yield Mistake("memory-cut", path, line, evidence, tokens, lowered=None if is_auto else "warning")
        return
    by_lines = NearlyFullIndex(len(rows), limits.lines, "line")
    by_characters = NearlyFullIndex(javascript.length(document.text), limits.units, "character")
    fullest = max(by_lines, by_characters, key=lambda measure: measure.size / measure.limit)
    if fullest.size >= NEAR * fullest.limit:
        yield Mistake("memory-near-cutoff", path, document.source_lines[-1], fullest)


def _broken_links(checked: CheckedLaunch, index: InstructionFile) -> Iterator[Mistake]:
    folder, loaded = paths.parent(index.path), set(index.document.source_lines)
    for number, line in prose.outside_fences(index.raw):
        for link in _LINK.finditer(prose.without_code(line)) if number in loaded else ():
            written = link[1] or link[2]
            name = written.partition("#")[0]
            if not name or ":" in name:
                continue
            targets = [
                checked.setup.locate(spelling, base)
                for spelling in (unquote(name), name)
                for base in (folder, checked.root)
            ]
            if any(map(checked.fs.stat, targets)) or checked.may_exist_elsewhere(targets[0]):
                continue
            evidence, columns = BrokenMemoryLink(written), link.span(1 if link[1] else 2)
            yield Mistake("memory-broken-link", index.path, number, evidence, None, columns, subject=written)


def _unindexed(checked: CheckedLaunch, index: str, files: list[str]) -> Iterator[Mistake]:
    folder = paths.parent(index)
    left = [path for path in files if path != index and paths.name(path) != "README.md"]
    reached = [index]
    while reached and left:
        text = unquote("\n".join(checked.fs.text(path) or "" for path in reached))
        words = {word.removeprefix("./").rstrip(".") for word in _WORD.findall(text)}
        words |= {paths.name(word) for word in words}
        named = {path: _is_named(paths.relative(path, folder), words, text) for path in left}
        reached, left = [path for path in left if named[path]], [path for path in left if not named[path]]
    for path in left:
        if checked.source(path) and not checked.loads(path):
            evidence = UnindexedMemory(index, checked.sized(path))
            yield Mistake("memory-unindexed", path, 1, evidence, evidence.file.tokens, cause=index)


def _is_named(relative: str, words: set[str], text: str) -> bool:
    """Return whether a text mentions a file by its name, by a wiki link, or by its folder."""
    name, folder = paths.name(relative), relative.rpartition("/")[0]
    if name in words or (not _WORD.fullmatch(name) and name in text):
        return True
    return f"[[{name.removesuffix('.md')}" in text or (bool(folder) and f"{folder}/" in words)


def _stale_notes(checked: CheckedLaunch, folder: str, source: InstructionFile) -> Iterator[Mistake]:
    """Find memories that may be out of date. These are guesses from the wording, so all of them are notes."""
    path = source.path
    for number, whole in prose.outside_fences(source.raw):
        line = whole[:_LONGEST_LINE]
        plain = prose.without_code(line)
        # A date on the same line says which day is meant.
        if (found := _RELATIVE.search(plain)) and not _ANY_DATE.search(line):
            yield Mistake(
                "memory-relative-date", path, number, RelativeDate(found[0]), None, found.span(), subject=line
            )
        for found in _END_DATE.finditer(plain):
            if checked.policy.today and (end := _date(found[1] or found[2])) and end < checked.policy.today:
                yield Mistake("memory-expired", path, number, PastEndDate(end), None, found.span(), subject=found[0])
        for found in () if "/" not in line or _GONE.search(line) else _PATH.finditer(line):
            name = found[1].rstrip(".")
            if line[found.start() - 2 : found.start()] != "](" and _is_stale(checked, folder, name):
                columns = (found.start(1), found.start(1) + len(name))
                yield Mistake("memory-stale-path", path, number, StalePath(name), None, columns, subject=name)


def _date(text: str) -> date | None:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if len(numbers) == 2:
        month = next(number for number, name in enumerate(_MONTHS, 1) if name in text.lower())
        numbers = [numbers[1], month, numbers[0]]
    with suppress(ValueError):
        return date(*numbers)
    return None


def _is_stale(checked: CheckedLaunch, folder: str, name: str) -> bool:
    """`and/or` and `example.org/a.html` are not paths: it takes a source file's extension or a top folder."""
    top, target = name.partition("/")[0], paths.join(checked.root, name)
    is_file = paths.extension(name) in checked.client.text_extensions
    is_below_top = checked.fs.is_folder(paths.child(checked.root, top))
    is_path = (is_file or name.endswith("/")) if is_below_top else (is_file and "." not in top)
    if ".." in name or not is_path:
        return False
    if checked.fs.lstat(target) or checked.fs.lstat(paths.join(folder, name)) or checked.may_exist_elsewhere(target):
        return False
    suffix, index = f"/{name.rstrip('/')}", checked.index
    namesakes = (index.files_by_name if is_file else index.folders_by_name).get(paths.name(suffix).lower(), ())
    return not any(path.endswith(suffix) for path in namesakes)
