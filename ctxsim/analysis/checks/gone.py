"""Ask git what became of a path, or of a package's script, that is not there now."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch

if TYPE_CHECKING:
    from ctxsim.git.history import History, PastChange

_MOST_RENAMES = 4
"""Of one file, one after another."""
_COMINGS_AND_GOINGS = 3


class Departure(NamedTuple):
    change: "PastChange"
    successor: str | None
    """The path or script that it was renamed to, if that is there now."""


def paths_gone(checked: CheckedLaunch, missing: Iterable[str]) -> dict[str, Departure]:
    """Return those of the missing paths that git once tracked. One that git ignores now may be built or local."""
    inside = [path for path in missing if paths.is_within(path, checked.root) and path != checked.root]
    history = checked.fs.history(checked.root) if inside else None
    if history is None:
        return {}
    changes = history.deletions
    tracked = (path for path in inside if path in changes and not _is_local(checked, path))
    deleted = {path: changes[path][0] for path in tracked if not _ran_empty(history, path)}
    latest, successors = {path: (path, change) for path, change in deleted.items()}, dict[str, str]()
    for _ in range(_MOST_RENAMES):
        renamed = {first: _new_path(history, change, path) for first, (path, change) in latest.items()}
        successors |= {first: path for first, path in renamed.items() if path and checked.fs.lstat(path)}
        gone_again = {first: path for first, path in renamed.items() if path and first not in successors}
        latest = {first: (path, changes[path][0]) for first, path in gone_again.items() if path in changes}
    return {path: Departure(change, successors.get(path)) for path, change in deleted.items()}


def _is_local(checked: CheckedLaunch, path: str) -> bool:
    return checked.may_exist_elsewhere(path) or checked.may_exist_elsewhere(paths.child(path, "file"))


def _ran_empty(history: "History", path: str) -> bool:
    """git keeps no empty folder, so one whose files come and go, such as a folder of drafts, only seems to be gone."""
    changes, prefix = history.deletions[path], paths.child(path, "")
    if len(changes) < _COMINGS_AND_GOINGS:
        return False
    last = [new for old, new in history.renames(changes[0]).items() if old.startswith(prefix)]
    return 0 < len(last) <= _COMINGS_AND_GOINGS and not any(last)


def _new_path(history: "History", change: "PastChange", path: str) -> str | None:
    """A folder counts as renamed if most of its files kept their place below one new folder."""
    renames, prefix = history.renames(change), paths.child(path, "")
    if path in renames:
        return renames[path]
    moved = {old[len(path) :]: new for old, new in renames.items() if old.startswith(prefix)}
    folders = Counter(new.removesuffix(rest) for rest, new in moved.items() if new and new.endswith(rest))
    return next((folder for folder, count in folders.most_common(1) if 2 * count > len(moved)), None)


def scripts_in(text: str | None) -> dict[str, object]:
    """Return the `scripts` of a package.json."""
    try:
        manifest = json.loads((text or "").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return {}
    scripts = manifest.get("scripts") if isinstance(manifest, dict) else None
    return scripts if isinstance(scripts, dict) else {}


def scripts_gone(
    checked: CheckedLaunch, manifests: Sequence[str], names: Sequence[str]
) -> dict[tuple[str, str], Departure]:
    """Return, by manifest and name, those scripts that a manifest once had. None of them has one of `names` now."""
    history = checked.fs.history(checked.root)
    if history is None:
        return {}
    from ctxsim.git.history import PastChange

    found: dict[tuple[str, str], Departure] = {}
    committed = history.edits(manifests, [f'"{name}"' for name in names])
    for change, manifest in (*((PastChange(), manifest) for manifest in manifests), *committed):
        before, now = scripts_in(history.text(change.before, manifest)), scripts_in(checked.fs.text(manifest))
        for name in (name for name in names if name in before and (manifest, name) not in found):
            after = scripts_in(history.text(change.id, manifest)) if change.id else now
            same = [new for new in after if new not in before and after[new] == before[name] and new in now]
            # yarn, pnpm and bun also run a package's program, which such a script only wrapped.
            if name not in after and str(before[name]).split()[:1] != [name]:
                found[manifest, name] = Departure(change, same[0] if len(same) == 1 else None)
    return found
