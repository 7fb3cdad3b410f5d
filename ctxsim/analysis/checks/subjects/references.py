"""Paths, links and package scripts that instructions name, and that git shows to be gone.

Most words that look like a path and name nothing are examples, or count from another folder. So a finding needs the
history: the thing was there, and it was deleted or renamed. git is asked only about names that lead nowhere.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks import gone, prose
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch
from ctxsim.analysis.checks.gone import Departure
from ctxsim.analysis.checks.mistake import Attempt, Mistake, TextEdit

_LINK = r"\]\((?:<([^<>#]{1,300})[^<>]{0,200}>|([^\s()#<>]{1,300})[^\s()]{0,200}(?: +\"[^\"]{0,200}\")?)\)"
_DEFINITION = r"\A {0,3}\[[^\]^]{1,200}\]: +([^\s#<>]{1,300})"
_NAME = r"(?:[A-Za-z0-9_.@+-]|\[[\w.]{1,40}\]|\([\w-]{1,40}\)(?=/))++"
_NOT_INSIDE_A_WORD = r"(?<![A-Za-z0-9_./~@:${}<>\\%=#+\]-])(?<![^*]\*)(?<![/\w.]\*\*)(?!@)"
_NOT_A_TEMPLATE = r"(?![{<$\[\\…]|\*(?!\*(?:\W|\Z)))"
_PATH = rf"{_NOT_INSIDE_A_WORD}/?(?:{_NAME}/)++(?:{_NAME})?+{_NOT_A_TEMPLATE}"
_QUOTED_NAME = r"`([\w@+.-]{1,200}+(?:/[\w@+.-]{1,200}+)*+)`"
_SCRIPT = r"\b(?:npm run(?:-script)?|bun run|(?:pnpm|yarn)(?: run)?|npm(?= test\b)) +(\w(?:[\w:.-]*\w)?+)(?![:*{<$/-])"
_BUILT_IN = """add audit bin cache ci config create dedupe deploy dlx env exec fetch help import info init install link
list login outdated pack patch prune publish rebuild remove run setup store unlink update upgrade version why"""
"""After `pnpm` or `yarn` alone, these words are commands of their own."""
_SAYS_GONE = (
    r"(?i)\b(?:removed|deleted|renamed|moved|replac(?:ed|es)|retired|dropped|gone|former(?:ly)?|previous(?:ly)?|legacy"
    r"|deprecated|obsolete|superseded|archived|old|was|were|used to|no longer|anymore|re-?(?:create|introduce|add)"
    r"|(?:there is|there's|has|have) no|(?:not|n't|never) (?:exist|create|use|add))\b|\bno `"
    r"|删除|移除|迁移|改名|废弃|旧|削除|廃止|삭제"
)
_LONGEST_LINE = 2_000
_MOST_REFERENCES = 20_000
_MOST_SCRIPTS = 200
_MOST_MANIFESTS = 8

ReferenceKind = Literal["path", "link", "script"]


class DeadReference(NamedTuple):
    kind: ReferenceKind
    written: str
    departure: Departure
    right: str | None
    """What to write in its place."""
    manifest: str | None = None


class _Reference(NamedTuple):
    kind: ReferenceKind
    file: CheckedFile
    line: int
    column: int
    written: str

    @property
    def text(self) -> str:
        return prose.lines(self.file.source.raw)[self.line - 1]


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    files = (file for file in checked.wanted if _is_about_repository(checked, file))
    references = list(islice((reference for file in files for reference in _references(file)), _MOST_REFERENCES))
    yield from _dead_paths(checked, [reference for reference in references if reference.kind != "script"])
    yield from _dead_scripts(checked, [reference for reference in references if reference.kind == "script"])


def _is_about_repository(checked: CheckedLaunch, file: CheckedFile) -> bool:
    """A list of changes or decisions tells of the past, and memory has checks of its own."""
    if file.scope not in ("project", "local") or paths.extension(file.path) != ".md":
        return False
    if any(paths.is_within(file.real, folder) for folder in checked.memory_folders):
        return False
    is_record = re.search(r"(?i)change-?log|history|decisions|/adrs?/", file.real[len(checked.root) :])
    return paths.is_within(file.real, checked.root) and not (is_record or checked.index.is_sample(file.real))


def _references(file: CheckedFile) -> Iterator[_Reference]:
    raw = file.source.raw
    lines, in_prose = prose.lines(raw), dict(prose.outside_fences(raw))
    for number in dict.fromkeys(file.source.document.source_lines):
        line = lines[number - 1]
        if len(line) <= _LONGEST_LINE:
            yield from (_Reference(kind, file, number, *name) for kind, name in _names(line, number in in_prose))


def _names(line: str, is_prose: bool) -> Iterator[tuple[ReferenceKind, tuple[int, str]]]:
    """Yield what a line may name, each with its column."""
    if "npm " in line or "yarn " in line or "bun run " in line:
        for found in re.finditer(_SCRIPT, line):
            if " run" in found[0] or found[1] not in _BUILT_IN.split():
                yield "script", (found.start(1), found[1])
    if is_prose and ("](" in line or "]: " in line):
        plain = prose.without_code(line)
        for found in (*re.finditer(_LINK, plain), *re.finditer(_DEFINITION, plain)):
            target, end = found.lastindex or 1, found.end()
            if ":" not in found[target]:
                yield "link", (found.start(target), found[target])
            label = max(plain.rfind("[", 0, found.start() + 1), 0)
            line = line[:label] + " " * (end - label) + line[end:]
    if "/" in line:
        for found in re.finditer(_PATH, line):
            name, is_quoted = found[0].rstrip("."), line[: found.start()].count("`") % 2 == 1
            # Two plain words, as in `try/except`, are not worth a question to git.
            if paths.extension(name) or name.endswith("/") or name.count("/") > 1 or is_quoted or not is_prose:
                yield "path", (found.start(), name)
    for found in re.finditer(_QUOTED_NAME, line) if is_prose and "`" in line else ():
        is_found_above = found[1].isascii() and "/" in found[1]
        if paths.extension(found[1]) and not (is_found_above or found[1].startswith("@")):
            yield "path", (found.start(1), found[1])


def _dead_paths(checked: CheckedLaunch, references: list[_Reference]) -> Iterator[Mistake]:
    tried = {reference: _missing(checked, reference) for reference in references}
    missing = {reference: meanings for reference, meanings in tried.items() if meanings}
    departures = gone.paths_gone(checked, {path for meanings in missing.values() for path in meanings})
    for reference, meanings in missing.items():
        path = next((path for path in meanings if path in departures), None)
        if path is None or _has_namesake(checked, reference, path, departures[path]):
            continue
        successor = departures[path].successor
        right = _respelled(reference, successor, meanings[path]) if successor else None
        evidence = DeadReference(reference.kind, reference.written, departures[path], right)
        yield from _mistake(checked, reference, evidence, path)


def _missing(checked: CheckedLaunch, reference: _Reference) -> dict[str, str]:
    """Return each path that the name may mean, with the folder that it counts from. It is empty if one exists."""
    file, name = reference.file, reference.written
    if reference.kind == "link" and "%" in name:
        from urllib.parse import unquote

        name = unquote(name)
    own, above = paths.parent(file.real), paths.lineage(file.folder)[::-1]
    folders = (own, *above) if reference.kind == "link" or name.startswith("../") else (*above, own)
    meanings: dict[str, str] = {}
    for folder in (checked.root,) if name.startswith("/") else (*folders, checked.root):
        path = paths.join(folder, name.lstrip("/"))
        if not (paths.is_within(folder, checked.root) and paths.is_within(path, checked.root)) or "\0" in path:
            continue
        if checked.fs.lstat(path):
            return {}
        meanings.setdefault(path, folder)
    return {} if _is_route(reference) else meanings


def _is_route(reference: _Reference) -> bool:
    """`/api/users` is an address or a command more often than a path from the top."""
    name = reference.written
    return reference.kind == "path" and name.startswith("/") and not paths.extension(name)


def _has_namesake(checked: CheckedLaunch, reference: _Reference, path: str, departure: Departure) -> bool:
    """Return whether the name is the end of a path that exists, so that it may count from a folder in the prose."""
    if reference.kind == "link" or reference.written.startswith(("../", "/")):
        return False
    ending, name = f"/{reference.written.removeprefix('./').rstrip('/')}", paths.name(path).lower()
    named = (*checked.index.files_by_name.get(name, ()), *checked.index.folders_by_name.get(name, ()))
    others = [other for other in named if other.endswith(ending)]
    is_moved_file = others == [departure.successor] and "/" in ending[1:] and bool(paths.extension(path))
    return bool(others) and not (is_moved_file and _is_older(checked, reference, departure))


def _respelled(reference: _Reference, successor: str, folder: str) -> str:
    old, new = reference.written, paths.relative(successor, folder)
    start = next((start for start in ("/", "./") if old.startswith(start) and not new.startswith("../")), "")
    new = new.replace(" ", "%20") if reference.kind == "link" else new
    return f"{start}{new}{'/' if old.endswith('/') else ''}"


def _dead_scripts(checked: CheckedLaunch, references: list[_Reference]) -> Iterator[Mistake]:
    """A command may run in any package, so a script is dead only if none has it."""
    manifests = checked.index.files_by_name.get("package.json", ()) if references else ()
    scripts_of = cache(lambda manifest: gone.scripts_in(checked.fs.text(manifest)))
    nearest_first = sorted(manifests, key=lambda manifest: manifest.count("/"))
    missing = [each for each in references if not any(each.written in scripts_of(path) for path in nearest_first)]
    if not (missing and manifests):
        return
    own = (
        path for path in nearest_first if any(paths.is_within(each.file.real, paths.parent(path)) for each in missing)
    )
    asked = list(dict.fromkeys((*own, *nearest_first[:_MOST_MANIFESTS])))
    departures = gone.scripts_gone(checked, asked, sorted({each.written for each in missing})[:_MOST_SCRIPTS])
    for reference in missing:
        if manifest := next((path for path in asked if (path, reference.written) in departures), None):
            departure = departures[manifest, reference.written]
            needs_run = departure.successor and reference.text[: reference.column].rstrip().endswith("npm")
            right = f"run {departure.successor}" if needs_run else departure.successor
            evidence = DeadReference("script", reference.written, departure, right, manifest)
            yield from _mistake(checked, reference, evidence, reference.written)


def _is_older(checked: CheckedLaunch, reference: _Reference, departure: Departure) -> bool:
    """Return whether the line was there, as it is now, while what it names was too."""
    history = checked.fs.history(checked.root)
    earlier = history.text(departure.change.before, reference.file.real) if history else ""
    return reference.text.strip() in earlier


def _mistake(checked: CheckedLaunch, reference: _Reference, evidence: DeadReference, cause: str) -> Iterator[Mistake]:
    """A line that was written later may know that the thing is gone, so it is a note at most."""
    _, file, line, column, written = reference
    is_older = _is_older(checked, reference, evidence.departure)
    nearby = prose.lines(file.source.raw)[max(line - 2, 0) : line + 1]
    if not is_older and re.search(_SAYS_GONE, " ".join(nearby).replace(written, "")):
        return
    # A link's label often is its path.
    label = column - len(f"{written}](")
    columns = (label, column) if label > 0 and reference.text.startswith(f"[{written}](", label - 1) else (column,)
    edits = tuple(TextEdit(line, at, written, evidence.right) for at in columns if evidence.right and is_older)
    yield Mistake(
        f"dead-{reference.kind}",
        file.real,
        line,
        evidence,
        columns=(column, column + len(written)),
        lowered=None if is_older else "note",
        subject=written,
        cause=cause,
        attempts=(Attempt(lambda after: after.loads(file.path), edits),) if edits else (),
    )
