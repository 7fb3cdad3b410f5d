"""The claims that hold now, and that fail when other files load."""

from collections.abc import Iterable, Iterator

from ctxsim import paths
from ctxsim.analysis.expectations.claims import in_doubt
from ctxsim.analysis.why.evidence import Evidence, is_brought_back, is_loaded_text
from ctxsim.engine.context import Step
from ctxsim.engine.items import LISTING_KINDS, Item


def claims(evidence: Evidence, before: Evidence | None) -> dict[str, list[str]]:
    """Return the files for each key of an `expect` entry. Listings are named only where they change from `before`.

    Nothing is claimed of a file that a compaction may or may not bring back.
    """
    context, earlier = evidence.context, before.context if before else ()
    doubted = set(in_doubt(evidence))
    exact = [] if doubted else list(dict.fromkeys(context.paths))
    covered = {*exact, *(before.context.paths if before and not doubted else ())}
    loaded = _files(item for item in context if is_loaded_text(item) and item.certain)
    dropped = (path for path in _files(filter(is_loaded_text, earlier)) if not evidence.copies(path))
    now, then = _described(context), _described(earlier)
    found = {
        "loaded": [path for path in loaded if path not in exact],
        "not_loaded": [path for path in dropped if path not in covered and path not in doubted],
        "listed": [path for path in now if path not in then],
        "not_listed": [path for path in then if evidence.fs.is_file(path) and not evidence.entries(path)],
    }
    return ({} if doubted else {"exactly": exact}) | {key: files for key, files in found.items() if files}


def ever_loaded(steps: Iterable[Step]) -> dict[str, None]:
    """Return each file that any of the steps loads, in a subagent too, and not only by its modification time."""
    return _files(item for item in _items(steps) if is_loaded_text(item) and not is_brought_back(item))


def _items(steps: Iterable[Step]) -> Iterator[Item]:
    for step in steps:
        yield from step.context
        yield from _items(step.subagent or ())


def _files(items: Iterable[Item]) -> dict[str, None]:
    return dict.fromkeys(item.path for item in items if item.path and paths.is_absolute(item.path))


def _described(items: Iterable[Item]) -> dict[str, None]:
    """Return the skills and agents whose latest entry in a listing has its description."""
    latest = {item.path: item for item in items if item.kind in LISTING_KINDS}
    return _files(item for item in latest.values() if not item.cut)
