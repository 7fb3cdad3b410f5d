"""Try each proposed change on files in memory. Only a change that works there is offered as a fix."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from ctxsim import paths
from ctxsim.analysis.checks import run
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.codes import CODES
from ctxsim.analysis.checks.mistake import Attempt, Mistake, TextEdit
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem

_ONE_BY_ONE = 8
"""The most fixes that are each tried alone. More are tried all together, as `--fix` would apply them."""
FixedFiles = dict[str, tuple[str, bytes]]
"""For each file, its new path and bytes."""
_Faults = Counter[tuple[str, str]]
"""Errors and warnings, by path and code."""
_Trial = tuple[Mistake, Attempt]


def with_fixes(checked: CheckedLaunch, chosen: Sequence[Mistake], everything: Iterable[Mistake]) -> list[Mistake]:
    """Return `chosen`, each with its fix if one works. They are some of `everything` that the checks found."""
    fixable = [mistake for mistake in chosen if mistake.attempts and _may_write(checked, mistake.path)]
    working = {id(mistake): attempt for mistake, attempt in _working(checked, fixable, _faults(everything))}
    return [mistake._replace(fix=working.get(id(mistake))) for mistake in chosen]


def edited(data: bytes, edits: Iterable[TextEdit]) -> bytes | None:
    """Apply the edits and change no other byte. Return None if they overlap, or if one does not find its old text."""
    text = data.decode(errors="surrogateescape")
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    pieces, done = list[str](), 0
    for edit in sorted(set(edits)):
        start = starts[edit.line - 1] + edit.column
        if start < done or not text.startswith(edit.old, start):
            return None
        pieces += (text[done:start], edit.new)
        done = start + len(edit.old)
    return "".join((*pieces, text[done:])).encode(errors="surrogateescape")


def fixed_files(fs: FileSystem, found: Iterable[Mistake]) -> tuple[FixedFiles, list[Mistake]]:
    """Return the files after the fixes, and the mistakes that they fix. Of fixes that clash, only the first counts."""
    by_file: dict[str, list[_Trial]] = {}
    for mistake in found:
        if mistake.fix:
            by_file.setdefault(mistake.path, []).append((mistake, mistake.fix))
    files, fixed, taken = FixedFiles(), list[Mistake](), set[str]()
    for path, in_file in by_file.items():
        for trials in (in_file, in_file[:1]):
            target = next((fix.rename for _, fix in trials if fix.rename), path)
            data = edited(fs.read(path) or b"", (edit for _, fix in trials for edit in fix.edits))
            if data is not None and target not in taken and (target == path or not fs.lstat(target)):
                taken.add(target)
                files[path] = (target, data)
                fixed += (mistake for mistake, _ in trials)
                break
    return files, fixed


def as_overlay(files: FixedFiles) -> dict[str, bytes | None]:
    return {**{path: None for path, (target, _) in files.items() if target != path}, **dict(files.values())}


def _may_write(checked: CheckedLaunch, path: str) -> bool:
    """A stranger's repository must not lead a fix to other files, through an import or a link."""
    inside = paths.is_within(path, checked.root) and "/.git/" not in path[len(checked.root) :]
    return inside and checked.fs.real(path) == path and checked.fs.is_file(path)


def _working(checked: CheckedLaunch, found: list[Mistake], before: _Faults) -> Iterator[_Trial]:
    """Yield each mistake that has an attempt that works, with that attempt."""
    for choice in range(max((len(mistake.attempts) for mistake in found), default=0)):
        if len(found) > _ONE_BY_ONE:
            together = [(mistake, mistake.attempts[choice]) for mistake in found if choice < len(mistake.attempts)]
            passed = _passing(checked, together, before)
            if len(passed) == len(together) or len(_passing(checked, passed, before)) == len(passed):
                yield from passed
                done = {id(mistake) for mistake, _ in passed}
                found = [mistake for mistake in found if id(mistake) not in done]
    for mistake in found[:_ONE_BY_ONE]:
        results = (_passing(checked, [(mistake, attempt)], before) for attempt in mistake.attempts)
        yield from next(filter(None, results), ())


def _passing(checked: CheckedLaunch, trials: list[_Trial], before: _Faults) -> list[_Trial]:
    """Apply all of them, and return those that reach their goal and bring no error or warning into their file."""
    files, _ = fixed_files(checked.fs, (mistake._replace(fix=attempt) for mistake, attempt in trials))
    files = {path: new for path, new in files.items() if paths.is_within(checked.fs.destination(new[0]), checked.root)}
    if not files:
        return []
    try:
        after = checked.changed(as_overlay(files), next(iter(files.values()))[0] if len(files) == 1 else None)
        kept = [(mistake, attempt) for mistake, attempt in trials if mistake.path in files and attempt.works(after)]
        left = _faults(run.mistakes(after, run.LOADING))
    except CtxsimError:  # A fix would load a file that is refused.
        return []
    sources = {target: path for path, (target, _) in files.items()}
    allowed = before - _faults(mistake for mistake, _ in kept)
    broken = {
        sources[path]
        for (path, code), count in left.items()
        if path in sources and count > allowed[sources[path], code]
    }
    return [(mistake, attempt) for mistake, attempt in kept if mistake.path not in broken]


def _faults(found: Iterable[Mistake]) -> _Faults:
    serious = (mistake for mistake in found if mistake.severity != "note" and not CODES[mistake.code].about_size)
    return Counter((mistake.path, mistake.code) for mistake in serious)
