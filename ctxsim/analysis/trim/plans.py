"""What a finder yields, and how its plans become one simulated edit."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.edits.simulation import SimulatedEdit, simulate
from ctxsim.analysis.trim import json_text
from ctxsim.errors import CtxsimError

Effect = Literal["same", "scoped", "on_demand"]
KINDS: Mapping[str, Effect] = {
    "summarised": "on_demand",
    "contents": "on_demand",
    "rule-index": "on_demand",
    "listing-table": "on_demand",
    "file-index": "on_demand",
    "scope-key": "scoped",
    "stated-scope": "scoped",
    "imported-rule": "scoped",
    "duplicate": "same",
    "footer": "same",
    "unused-skill": "on_demand",
    "unused-server": "on_demand",
}
"""Each kind of proposal, and its effect on what the model sees. docs/trimming.md has a row for each."""


class Splice(NamedTuple):
    """Put `new` in place of the characters from `start` to `end` of a file, as it is saved."""

    path: str
    start: int
    end: int
    new: str


class NewSetting(NamedTuple):
    """Add `name` to the list at `key`. With a `value`, the key holds an object."""

    path: str
    key: str
    name: str
    value: str | None = None


class Plan(NamedTuple):
    splices: tuple[Splice, ...] = ()
    created: tuple[tuple[str, str], ...] = ()
    """Paths and their texts."""
    moved: tuple[tuple[str, str | None], ...] = ()
    """Old and new paths. None deletes the file."""
    settings: tuple[NewSetting, ...] = ()
    leaving: frozenset[str] = frozenset()
    """The files that it takes out of the start, without their imports."""


class Idea(NamedTuple):
    """A proposal that has not been simulated yet."""

    id: str
    kind: str
    path: str
    line: int
    evidence: object
    """A NamedTuple of the finder's own module. Its type chooses the sentences."""
    plan: Plan
    tokens: int
    """About what it saves. It only decides which ideas are tried when there are very many."""


def simulated(before: Original, plans: Sequence[Plan]) -> SimulatedEdit:
    """Return the one edit that carries out all of `plans`. Raise `CtxsimError` if two change the same text."""
    changes: dict[str, str | None] = {}
    splices: dict[str, list[Splice]] = {}
    for splice in dict.fromkeys(splice for plan in plans for splice in plan.splices):
        splices.setdefault(splice.path, []).append(splice)
    for path, in_file in splices.items():
        changes[path] = _spliced(before, path, in_file)
    for setting in (setting for plan in plans for setting in plan.settings):
        text = changes.get(setting.path) or before.text(setting.path)
        changes[setting.path] = json_text.with_entry(text, setting.key, setting.name, setting.value)
    for path, text in (pair for plan in plans for pair in plan.created):
        if path in changes or before.fs.lstat(path):
            raise CtxsimError(f"{before.names(path)} is there already.")
        changes[path] = text
    moved = [pair for plan in plans for pair in plan.moved]
    changes |= {old: None for old, new in moved if new is None}
    return simulate(before, changes, {old: new for old, new in moved if new})


def _spliced(before: Original, path: str, splices: Sequence[Splice]) -> str:
    text, pieces, done = before.text(path) or "", list[str](), 0
    for _, start, end, new in sorted(splices):
        if start < done:
            raise CtxsimError(f"Two proposals change the same lines of {before.names(path)}.")
        pieces += (text[done:start], new)
        done = end
    return "".join((*pieces, text[done:]))
