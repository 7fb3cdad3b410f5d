"""Try each proposed change on files in memory. Only one that works there, and has no risk, is offered as a fix."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate

from ctxsim import paths
from ctxsim.analysis.checks import all_checks, run
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.codes import CODES
from ctxsim.analysis.checks.mistake import Attempt, Mistake, Narrowing, TextEdit
from ctxsim.analysis.edits import risks
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.edits.risks import Risk
from ctxsim.analysis.edits.simulation import SimulatedEdit
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.fs.rewrites import Rewrite, as_overlay

_ONE_BY_ONE = 8
"""The most fixes that are each tried alone. More are tried all together, as `--fix` would apply them."""
_MOST_SEARCHES = 64
"""The most simulations that are spent on telling which of many fixes have a risk. Those that are left get no fix."""
_Faults = Counter[tuple[str, str]]
"""Errors and warnings, by path and code."""
_Trial = tuple[Mistake, Attempt]
_Passed = tuple[Mistake, Attempt, CheckedLaunch]
"""A trial, and the launch in which it worked."""


def with_fixes(checked: CheckedLaunch, chosen: Sequence[Mistake], everything: Iterable[Mistake]) -> list[Mistake]:
    """Return `chosen`, each with its fix if one works. They are some of `everything` that the checks found."""
    fixable = [mistake for mistake in chosen if mistake.attempts and _may_write(checked, mistake.path)]
    working = list(_working(checked, fixable, _faults(everything)))
    tried = [mistake._replace(fix=attempt) for mistake, attempt, _ in working]
    start = checked.with_probe_files()
    before = Original(start, start.state.fs, checked.sample)
    before.other_tools = checked.other_tools
    harm, tops = _risks(before, tried), cache(partial(_files_by_top, checked))
    results = {}
    for (mistake, _, after), fixed in zip(working, tried, strict=True):
        if (found := harm.get(id(fixed))) is not None:
            narrowing = _narrowing(checked, after, fixed, tops)
            results[id(mistake)] = mistake._replace(risks=found) if found else fixed._replace(narrowing=narrowing)
    # The user may still follow the remedy by hand, so the harm of a rename is named even if it would not work.
    for mistake in [each for each in fixable if id(each) not in results and each.attempts[0].rename][:_ONE_BY_ONE]:
        results[id(mistake)] = mistake._replace(risks=_risks_of_file(before, mistake.path, mistake.attempts[0].rename))
    return [results.get(id(mistake), mistake) for mistake in chosen]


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


def fixed_files(fs: FileSystem, found: Iterable[Mistake]) -> tuple[list[Rewrite], list[Mistake]]:
    """Return the rewritten files, and the mistakes that are fixed. Of fixes that clash, only the first counts."""
    by_file: dict[str, list[_Trial]] = {}
    for mistake in found:
        if mistake.fix:
            by_file.setdefault(mistake.path, []).append((mistake, mistake.fix))
    files, fixed, taken = list[Rewrite](), list[Mistake](), set[str]()
    for path, in_file in by_file.items():
        for trials in (in_file, in_file[:1]):
            target = next((fs.in_real_folder(fix.rename) for _, fix in trials if fix.rename), path)
            data = edited(fs.read(path) or b"", (edit for _, fix in trials for edit in fix.edits))
            if data is not None and target not in taken and (target == path or not fs.lstat(target)):
                taken.add(target)
                files.append(Rewrite(path, target, fs.read(path), data))
                fixed += (mistake for mistake, _ in trials)
                break
    return files, fixed


def _may_write(checked: CheckedLaunch, path: str) -> bool:
    """A stranger's repository must not lead a fix to other files, through an import or a link."""
    inside = paths.is_within(path, checked.root) and "/.git/" not in path[len(checked.root) :]
    return inside and checked.fs.real(path) == path and checked.fs.is_file(path)


def _working(checked: CheckedLaunch, found: list[Mistake], before: _Faults) -> Iterator[_Passed]:
    """Yield each mistake that has an attempt that works."""
    for choice in range(max((len(mistake.attempts) for mistake in found), default=0)):
        if len(found) > _ONE_BY_ONE:
            together = [(mistake, mistake.attempts[choice]) for mistake in found if choice < len(mistake.attempts)]
            passed = _passing(checked, together, before)
            if len(passed) == len(together) or len(_passing(checked, [each[:2] for each in passed], before)) == len(
                passed
            ):
                yield from passed
                done = {id(mistake) for mistake, _, _ in passed}
                found = [mistake for mistake in found if id(mistake) not in done]
    for mistake in found[:_ONE_BY_ONE]:
        results = (_passing(checked, [(mistake, attempt)], before) for attempt in mistake.attempts)
        yield from next(filter(None, results), ())


def _passing(checked: CheckedLaunch, trials: list[_Trial], before: _Faults) -> list[_Passed]:
    """Apply all of them, and return those that reach their goal and bring no error or warning into their file."""
    rewrites, _ = fixed_files(checked.fs, (mistake._replace(fix=attempt) for mistake, attempt in trials))
    rewrites = [each for each in rewrites if paths.is_within(checked.fs.destination(each.new_path), checked.root)]
    files = {each.path: each.new_path for each in rewrites}
    if not files:
        return []
    try:
        after = checked.changed(as_overlay(rewrites), rewrites[0].new_path if len(files) == 1 else None)
        kept = [(mistake, attempt) for mistake, attempt in trials if mistake.path in files and attempt.works(after)]
        left = _faults(run.mistakes(after, all_checks.LOADING))
    except CtxsimError:  # A fix would load a file that is refused.
        return []
    sources = {target: path for path, target in files.items()}
    allowed = before - _faults(mistake for mistake, _ in kept)
    broken = {
        sources[path]
        for (path, code), count in left.items()
        if path in sources and count > allowed[sources[path], code]
    }
    return [(mistake, attempt, after) for mistake, attempt in kept if mistake.path not in broken]


def _risks(before: Original, fixes: list[Mistake]) -> dict[int, tuple[Risk, ...]]:
    """Return the risks of each fix, by its id. Those without any are also safe together."""
    of_file = cache(partial(_risks_of_file, before))
    of_each = {id(each): of_file(each.path, each.fix.rename) for each in fixes if each.fix}
    found = {key: own for key, own in of_each.items() if own}
    pending, safe = [[each for each in fixes if id(each) not in found]], list[list[Mistake]]()
    for _ in range(_MOST_SEARCHES):
        if not (pending := list(filter(None, pending))):
            break
        group = pending.pop(0)
        harm, used = _risks_together(before, group)
        if harm == ():
            safe.append(used)
            made = set(map(id, used))
            pending.append([each for each in group if id(each) not in made])
        elif len(group) > 1:
            pending += group[: len(group) // 2], group[len(group) // 2 :]
        elif harm:
            found[id(group[0])] = harm
    if len(safe) > 1 and _risks_together(before, [each for group in safe for each in group])[0] != ():
        safe = safe[:1]
    return found | {id(each): () for group in safe for each in group}


def _risks_of_file(before: Original, path: str, rename: str | None) -> tuple[Risk, ...]:
    data, target = before.fs.read(path), before.fs.in_real_folder(rename or path)
    return tuple(risks.of_files(before, [Rewrite(path, target, data, data)]))


def _risks_together(before: Original, fixes: list[Mistake]) -> tuple[tuple[Risk, ...] | None, list[Mistake]]:
    """Return the risks, or None if they cannot be simulated, and the fixes that do not clash."""
    rewrites, used = fixed_files(before.fs, fixes)
    try:
        return (tuple(SimulatedEdit(before, rewrites, only_syntax=True).risks) if used else None), used
    except CtxsimError:  # A fix would load a file that is refused.
        return None, used


def _narrowing(
    checked: CheckedLaunch, after: CheckedLaunch, fixed: Mistake, tops: Callable[[str], Counter[str]]
) -> Narrowing | None:
    was, now = (side.instructions.get(fixed.path) for side in (checked, after))
    if not (was and now and now.patterns and now.base) or was.patterns:
        return None
    base, kept = checked.root if was.at_start else now.base, list(checked.index.selected(now.patterns, now.base))
    lost = tops(base) - Counter(_top(path, base) for path in kept)
    return Narrowing(len(kept), tuple(lost.most_common()))


def _files_by_top(checked: CheckedLaunch, base: str) -> Counter[str]:
    return Counter(_top(path, base) for path in checked.index.below(base))


def _top(path: str, base: str) -> str:
    end = path.find("/", len(base) + 1)
    return path if end < 0 else path[: end + 1]


def _faults(found: Iterable[Mistake]) -> _Faults:
    serious = (mistake for mistake in found if mistake.severity != "note" and not CODES[mistake.code].about_size)
    return Counter((mistake.path, mistake.code) for mistake in serious)
