"""Trying each proposed fix on an overlay. Only one that works there is offered."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from ctxsim import paths
from ctxsim.analysis.checks import run
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.codes import CODES
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal, TextEdit
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem

_ONE_BY_ONE = 8
"""The most fixes that are each tried alone. More are tried all together, as `--fix` would make them."""
Changes = dict[str, tuple[str, bytes]]
"""For each file, its new path and bytes."""
_Faults = Counter[tuple[str, str]]
"""Errors and warnings, by path and code."""


def with_fixes(checked: CheckedLaunch, chosen: Sequence[Finding], everything: Sequence[Finding]) -> list[Finding]:
    """`chosen`, which are some of `everything` that is found in the checked, each with its fix if one works."""
    proposing = [one for one in chosen if one.proposals and _may_write(checked, one.path)]
    working = {id(one): proposal.fix for one, proposal in _working(checked, proposing, _faults(everything))}
    return [replace(one, fix=working[id(one)]) if id(one) in working else one for one in chosen]


def edited(data: bytes, edits: Iterable[TextEdit]) -> bytes | None:
    """`data` with no other byte changed. None if edits overlap, or if one does not find its old text."""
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


def changes(fs: FileSystem, found: Iterable[Finding]) -> tuple[Changes, list[Finding]]:
    """What the fixes of `found` do, and the findings that it cures. Of fixes that clash, only the first is made."""
    by_file: dict[str, list[tuple[Finding, Fix]]] = {}
    for one in found:
        if one.fix:
            by_file.setdefault(one.path, []).append((one, one.fix))
    made, used, taken = Changes(), list[Finding](), set[str]()
    for path, own in by_file.items():
        for some in (own, own[:1]):
            target = next((fix.rename for _, fix in some if fix.rename), path)
            data = edited(fs.read(path) or b"", (edit for _, fix in some for edit in fix.edits))
            if data is not None and target not in taken and (target == path or not fs.lstat(target)):
                taken.add(target)
                made[path] = (target, data)
                used += (one for one, _ in some)
                break
    return made, used


def as_overlay(made: Changes) -> dict[str, bytes | None]:
    return {**{path: None for path, (target, _) in made.items() if target != path}, **dict(made.values())}


def _may_write(checked: CheckedLaunch, path: str) -> bool:
    """A stranger's repository must not lead a fix to other files, through an import or a link."""
    inside = paths.is_within(path, checked.root) and "/.git/" not in path[len(checked.root) :]
    return inside and checked.fs.real(path) == path and checked.fs.is_file(path)


def _working(checked: CheckedLaunch, found: list[Finding], before: _Faults) -> Iterator[tuple[Finding, Proposal]]:
    """Each finding that has a fix that works, with that fix."""
    for choice in range(max((len(one.proposals) for one in found), default=0)):
        if len(found) > _ONE_BY_ONE:
            together = [(one, one.proposals[choice]) for one in found if choice < len(one.proposals)]
            passed = _passing(checked, together, before)
            if len(passed) == len(together) or len(_passing(checked, passed, before)) == len(passed):
                yield from passed
                done = {id(one) for one, _ in passed}
                found = [one for one in found if id(one) not in done]
    for one in found[:_ONE_BY_ONE]:
        yield from next(filter(None, (_passing(checked, [(one, each)], before) for each in one.proposals)), ())


def _passing(
    checked: CheckedLaunch, tried: list[tuple[Finding, Proposal]], before: _Faults
) -> list[tuple[Finding, Proposal]]:
    """With all of them made, those that do what they promise and bring no error or warning into their file."""
    made, _ = changes(checked.fs, (replace(one, fix=proposal.fix) for one, proposal in tried))
    made = {path: new for path, new in made.items() if paths.is_within(checked.fs.destination(new[0]), checked.root)}
    if not made:
        return []
    try:
        after = checked.changed(as_overlay(made), next(iter(made.values()))[0] if len(made) == 1 else None)
        kept = [(one, proposal) for one, proposal in tried if one.path in made and proposal.works(after)]
        left = _faults(run.findings(after, run.LOADING))
    except CtxsimError:  # A fix would load a file that is refused.
        return []
    sources, allowed = {target: path for path, (target, _) in made.items()}, before - _faults(one for one, _ in kept)
    spoilt = {
        sources[path]
        for (path, code), count in left.items()
        if path in sources and count > allowed[sources[path], code]
    }
    return [(one, proposal) for one, proposal in kept if one.path not in spoilt]


def _faults(found: Iterable[Finding]) -> _Faults:
    return Counter((one.path, one.code) for one in found if one.severity != "note" and not CODES[one.code].about_size)
