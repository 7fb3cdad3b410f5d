"""How a request differs from a simulated step, leaving aside the orders that cannot be known."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import Literal

from ctxsim import paths
from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import MANAGED_SETTINGS, Item
from ctxsim.live.requests import Sent, SentFile

Kind = Literal["not_sent", "not_simulated", "text", "scope", "cut", "order"]
_FIXED_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "MEMORY.md", MANAGED_SETTINGS)
_UNKNOWN_FOLDER = "?"
"""A linked rule shows under its target's path, which hides the folder that it belongs to."""
_EXCERPT = 60


@dataclass(frozen=True)
class Difference:
    path: str
    kind: Kind
    message: str


def differences(step: Step, sent: Sent, *, only_startup: bool = False) -> list[Difference]:
    items = [item for item in step.context.instructions if not (only_startup and item.lazy)]
    files = [file for file in sent.files if file.scope or not only_startup]
    found = list(_unshared([item.path or "" for item in items], [file.path for file in files], "loads"))
    found = found or list(_order(items, files))
    pending = list(files)
    for item in items:
        if file := next((file for file in pending if file.path == item.path), None):
            pending.remove(file)
            found += _within(item, file)
    if not only_startup:
        attached = [item.path for item in step.context if item.kind == "attachment" and item.path and item.text]
        textless = {item.path for item in step.context if item.kind == "attachment" and not item.text}
        found += _unshared(attached, [path for path in sent.attached if path not in textless], "attaches")
    return found


def _unshared(simulated: Sequence[str], sent: Sequence[str], verb: str) -> Iterator[Difference]:
    for path in Counter(simulated) - Counter(sent):
        often = "more often than the client" if path in sent else "and the client does not"
        yield Difference(path, "not_sent", f"The simulation {verb} it {often}.")
    for path in Counter(sent) - Counter(simulated):
        often = "more often than the simulation" if path in simulated else "and the simulation does not"
        yield Difference(path, "not_simulated", f"The client {verb} it {often}.")


def _order(items: Sequence[Item], files: Sequence[SentFile]) -> Iterator[Difference]:
    position = 0
    for _, run in groupby(_with_families(items), key=lambda pair: pair[0]):
        expected = Counter(item.path for _, item in run)
        for file in files[position : (position := position + expected.total())]:
            expected[file.path] -= 1
            if expected[file.path] < 0:
                yield Difference(file.path, "order", "The client has it earlier than the simulation does.")
                return


def _with_families(items: Sequence[Item]) -> Iterator[tuple[object, Item]]:
    """Neighbours of one family may come in any order: the rules of a folder, and what a compaction brings back."""
    folders = list(map(_rules_folder, items))
    with_links = {item.scope for item, folder in zip(items, folders, strict=True) if folder == _UNKNOWN_FOLDER}
    for number, (item, folder) in enumerate(zip(items, folders, strict=True)):
        if item.lazy and item.reason == Reason.COMPACT:
            yield "compact", item
        elif folder is None:
            yield number, item
        else:
            yield (item.scope, item.lazy, _UNKNOWN_FOLDER if item.scope in with_links else folder), item


def _rules_folder(item: Item) -> str | None:
    """What tells the folder of the rule that `item` is, or is imported by. None if it has to do with no rule."""
    root = item.imported_by[0].path if item.imported_by else item.path or ""
    before, marker, _ = root.partition("/rules/" if item.scope == "user" else "/.claude/rules/")
    if marker:
        return before + marker
    return None if paths.name(root) in _FIXED_NAMES else _UNKNOWN_FOLDER


def _within(item: Item, file: SentFile) -> Iterator[Difference]:
    scope, text = None if item.lazy else item.scope, (item.text or "").strip()
    if scope != file.scope:
        ours, theirs = (f"at the start, as {name}" if name else "on a trigger" for name in (scope, file.scope))
        yield Difference(file.path, "scope", f"The client loads it {theirs}; the simulation {ours}.")
    if item.cut != file.cut:
        yield Difference(file.path, "cut", f"Only the {'client' if file.cut else 'simulation'} cuts it short.")
    if text != file.text:
        lines = enumerate(zip_longest(text.split("\n"), file.text.split("\n")), 1)
        number, pair = next((number, pair) for number, pair in lines if pair[0] != pair[1])
        alike = next((at for at, (a, b) in enumerate(zip_longest(pair[0] or "", pair[1] or "")) if a != b), 0)
        start = max(0, alike - _EXCERPT // 2)
        ours, theirs = ("nothing" if line is None else repr(line[start : start + _EXCERPT]) for line in pair)
        message = f"At line {number} of its loaded text the client has {theirs}, and the simulation {ours}."
        yield Difference(file.path, "text", message)
