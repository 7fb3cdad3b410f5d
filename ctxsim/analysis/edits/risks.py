"""The harm that an edit may do. An edit with any risk is never automatic."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis import paragraphs
from ctxsim.analysis.edits import patches
from ctxsim.analysis.edits.original import Original
from ctxsim.analysis.loss.fates import fates
from ctxsim.analysis.loss.reachable import Reachable
from ctxsim.analysis.map.survey import Survey
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.tools import sensitive
from ctxsim.fs.rewrites import Rewrite, as_overlay
from ctxsim.text.markdown.document import prepare

MUCH_TEXT = 5_000
"""The most tokens that a file may newly load, with all that it imports."""

RiskKind = Literal[
    "outside",
    "other tool",
    "ignore rules",
    "becomes tracked",
    "becomes ignored",
    "broken link",
    "import changes",
    "loads private",
    "loads secret",
    "adds much",
    "loses text",
]


class Risk(NamedTuple):
    kind: RiskKind
    path: str
    """The file that is harmed, or that would load."""
    other: str | None = None
    """Where its text goes, the link that leads to it, or the file that its import names now."""
    tokens: int = 0
    line: int | None = None


def of_files(before: Original, rewrites: Sequence[Rewrite]) -> Iterator[Risk]:
    """Yield the risks that show in the files themselves."""
    for each in rewrites:
        yield from (Risk("outside", path) for path in (each.path, each.new_path) if not before.is_inside(path))
        if name := before.other_tools.name_of(each.path) if each.old is not None else None:
            yield Risk("other tool", each.path, name)
        if ".gitignore" in (paths.name(each.path), paths.name(each.new_path)):
            yield Risk("ignore rules", each.path)
        yield from _redirected_imports(before, each)
    for source, target in _journeys(rewrites):
        if before.is_private(source) != before.is_private(target):
            yield Risk("becomes tracked" if before.is_private(source) else "becomes ignored", source, target)
    if leaving := {each.path for each in rewrites if each.leaves}:
        followed = ((before.fs.real(link), link) for link in before.links)
        yield from (Risk("broken link", real, link) for real, link in followed if real in leaving)


def _journeys(rewrites: Sequence[Rewrite]) -> Iterator[tuple[str, str]]:
    """Yield each pair of files of which the second gets text from the first."""
    yield from ((each.path, each.new_path) for each in rewrites if each.new_path != each.path)
    if len(rewrites) > 1:
        texts = [(each, _paragraphs(each.old), _paragraphs(each.new)) for each in rewrites]
        left = {text: each.path for each, old, new in texts for text in sorted(old - new)}
        for each, old, new in texts:
            yield from (
                (source, each.new_path) for source in sorted({left[text] for text in new - old if text in left})
            )


def _paragraphs(data: bytes | None) -> set[str]:
    return {paragraph.text for paragraph in paragraphs.split(patches.decoded(data or b""))}


def _redirected_imports(before: Original, rewrite: Rewrite) -> Iterator[Risk]:
    """Yield the imports that name another file once their own has moved, unless the edit corrects them."""
    old_folder, new_folder = paths.parent(rewrite.path), paths.parent(rewrite.new_path)
    if old_folder == new_folder or not (rewrite.old and rewrite.new):
        return
    syntax, dialect = before.setup.launch.syntax, before.setup.client.text
    old, new = (prepare(data.decode(errors="replace"), dialect).imports for data in (rewrite.old, rewrite.new))
    kept = {each.path for each in new}
    for each in (each for each in old if each.path in kept and not each.refusal):
        was, now = (syntax.imported(each.path, folder) for folder in (old_folder, new_folder))
        if was != now and (before.fs.is_file(was) or before.fs.is_file(now)):
            yield Risk("import changes", rewrite.path, was, line=each.line)


def of_loading(before: Original, rewrites: Sequence[Rewrite], was: Reachable, now: Reachable) -> Iterator[Risk]:
    """Yield the risks that show in what Claude Code loads. Both sides have played the same reads."""
    fs, leaving = now.world.fs, {path for path, data in as_overlay(rewrites).items() if data is None}
    started, starts = _at_start(was), _at_start(now)
    loaded = {*started, *_on_reads(was, was.survey), *_on_reads(was, before.reads)}
    # The text of a file that the edit creates was written, or moved there, on purpose.
    for each in rewrites:
        loaded |= {each.new_path} if each.old is None or each.path in loaded else set()
        started |= {each.new_path: 0} if each.old is None or each.path in started else {}
    new = {real: tokens for real, tokens in _on_reads(now, now.survey).items() if real not in loaded}
    new |= {real: tokens for real, tokens in starts.items() if real not in started}
    importers, totals = dict[str, list[str]](), Counter[str]()
    known = {(decision.path, decision.reason) for decision in _import_decisions(was)}
    for decision in _import_decisions(now):
        real, is_new = fs.destination(decision.path), (decision.path, decision.reason) not in known
        importers[real] = [fs.destination(place.path) for place in decision.chain]
        if is_new and decision.reason is Reason.MISSING:
            yield from _missing_import(before, decision, leaving)
        elif is_new and decision.reason is Reason.OUTSIDE_IMPORT and real not in loaded:
            new.setdefault(real, decision.tokens)  # It loads for whoever approves such imports, or launches higher up.
    for real, tokens in new.items():
        totals[next((path for path in importers.get(real, ()) if path in new), real)] += tokens
        yield from _exposure(before, real)
    yield from (Risk("adds much", path, tokens=tokens) for path, tokens in totals.items() if tokens > MUCH_TEXT)


def of_attaching(before: Original, attached: Iterable[str]) -> Iterator[Risk]:
    """Yield the risks of the files that a skill would mention. A mention needs less than an import does to work."""
    loaded = {*_at_start(before.reachable), *_on_reads(before.reachable, before.reads)}
    for real in (real for real in map(before.fs.destination, attached) if real not in loaded):
        if (text := before.fs.text(real)) is not None:
            yield from _exposure(before, real)
            if (tokens := before.setup.counter.count(text)) > MUCH_TEXT:
                yield Risk("adds much", real, tokens=tokens)
        elif _may_be_hidden(before, real):
            yield Risk("loads private", real)


def _exposure(before: Original, real: str) -> Iterator[Risk]:
    if before.is_private(real):
        yield Risk("loads private", real)
    elif sensitive.may_hold_secrets(real):
        yield Risk("loads secret", real)


def _missing_import(before: Original, decision: Decision, leaving: set[str]) -> Iterator[Risk]:
    real, place = before.fs.destination(decision.path), decision.chain[-1]
    if real in leaving:
        yield Risk("import changes", place.path, real, line=place.line)
    elif _may_be_hidden(before, real):
        yield Risk("loads private", real)


def _may_be_hidden(before: Original, real: str) -> bool:
    """Another clone may have a file that git ignores, and `--project-only` hides it in this one."""
    is_absent = before.is_inside(real) and not before.fs.stat(real)
    return is_absent and "\0" not in real and before.is_private(real)


def _at_start(side: Reachable) -> dict[str, int]:
    """Return the tokens of each startup file, by its real path."""
    items = (item for item in side.conversation.latest.context.instructions if paths.is_absolute(item.path or ""))
    return {side.world.fs.destination(item.path or ""): item.tokens for item in items}


def _on_reads(side: Reachable, reads: Survey) -> Mapping[str, int]:
    return {side.world.fs.destination(path): file.tokens for path, file in reads.lazy_files.items() if file.groups}


def _import_decisions(side: Reachable) -> Iterator[Decision]:
    decisions = (*side.conversation.latest.decisions, *side.survey.decisions)
    return (decision for decision in decisions if decision.chain and paths.is_absolute(decision.path))


def of_loss(was: Reachable, now: Reachable, changed: set[str], *, only_syntax: bool) -> list[Risk]:
    """Return a risk for each file with text that could reach the model, and no longer can."""
    found: dict[str, Risk] = {}
    for fate in fates(was, now):
        is_changed = was.world.fs.real(fate.source) in changed
        # Text of a file that was not touched has not been reworded, however like another text it is.
        is_lost = fate.is_lost or (fate.reworded and not is_changed)
        if not is_lost or (only_syntax and is_changed and fate.outcome == "deleted"):
            continue
        risk = found.get(fate.source, Risk("loses text", fate.source, line=fate.line))
        found[fate.source] = risk._replace(tokens=risk.tokens + was.world.count(fate.text))
    return list(found.values())
