"""A diff: before and after, the files that change, and the paragraphs that move."""

from collections.abc import Iterator

from ctxsim.analysis.diff.compare import Comparison, FileChange, Version
from ctxsim.analysis.diff.moves import Move
from ctxsim.analysis.names import PathNames
from ctxsim.api.results import Diff
from ctxsim.report.html import charts
from ctxsim.report.html.markup import (
    GREEN,
    RED,
    Markup,
    coloured,
    faint,
    heading,
    joined,
    line,
    notes,
    page,
    picture,
    signed,
    table,
    tag,
)
from ctxsim.report.labels import KINDS
from ctxsim.report.wording import counted
from ctxsim.widgets.views.view import View, some

_START, _READ = "at the start", "added by the dearest read"
_COLOURS = {_START: charts.BLUE, _READ: charts.TEAL}
_SIGNS = {"added": ("+", GREEN), "removed": ("−", RED), "changed": ("~", charts.ORANGE)}


def view(found: Diff) -> View:
    names, is_one = found._names, [one.folder for one in found.folders] == [found.root]
    places = [(one, "" if is_one else f" in {names(one.folder)}") for one in found.folders]
    bars = [bar for one, place in places for bar in _bars(one, place)]
    chart = charts.bars(bars or [charts.Bar("nothing to compare", {}, "")], _COLOURS)
    html = page(
        heading("Before and after", f"{_versions(found.before, found.after)}; tokens by {found.counter}"),
        picture(chart, "Tokens before and after"),
        *(joined(heading(f"Launched{place}") if place else "", changes(one, names)) for one, place in places),
        notes(found.notes),
    )
    return View(html, chart)


def changes(found: Comparison, names: PathNames) -> Markup:
    if found.is_empty:
        return line("Nothing changes in context.")
    when = f"with a read of {names(found.growth_at)}" if found.growth_at else "at the start"
    grows = f"Context grows by up to {counted(found.growth, 'token')}, {when}."
    columns = (">Loads", ">Before", ">After", ">Change")
    return joined(
        line(grows if found.growth > 0 else "No conversation's start or first read grows."),
        table(("Instruction file", *columns), [_change(change, names) for change in found.changes]),
        table(("Other set-up", *columns), [_change(change, names) for change in found.other_changes]),
        table(("Paragraphs", ">Tokens", ">Files reached"), [_move(move, names) for move in found.moves]),
    )


def _versions(before: Version, after: Version) -> str:
    revisions = f"{before.revision or 'working tree'} → {after.revision or 'working tree'}; "
    clients = " → ".join(dict.fromkeys((before.client, after.client)))
    return f"{revisions * (before.revision != after.revision)}Claude Code {clients}"


def _bars(found: Comparison, place: str) -> Iterator[charts.Bar]:
    for label, start, read in (
        ("before", found.startup_before, found.dearest_read_before),
        ("after", found.startup_after, found.dearest_read_after),
    ):
        yield charts.Bar(label + place, {_START: start, _READ: read}, f"{start:,} + {read:,}")


def _change(change: FileChange, names: PathNames) -> tuple[str, ...]:
    before, after = change.tokens_before, change.tokens_after
    reach = [
        f"{verb} {counted(len(files), 'file')}: {some(files, names)}"
        for verb, files in (("gains", change.gained), ("loses", change.lost))
        if files
    ]
    if change.when == "lazy" and change.change == "added" and not change.gained:
        reach = ["reaches no file"]
    subject = names(change.path) if change.kind == "instructions" else f"{KINDS[change.kind].noun} {change.name or ''}"
    label = joined(coloured(*_SIGNS[change.change]), " ", subject, *(tag("div", faint(r)) for r in reach))
    when = "at the start" if change.when == "startup" else "on a read"
    if not change.size_known:
        return label, when, "?" * (change.change != "added"), "?" * (change.change != "removed"), "?"
    return label, when, f"{before:,}" if before else "", f"{after:,}" if after else "", signed(after - before)


def _move(move: Move, names: PathNames) -> tuple[str | int, ...]:
    others = [path for path in move.targets if path != move.source]
    source = names(move.source)
    fate = f"from {source} to {some(others, names, 3)}" if others else f"still in {source}"
    said = f"{len(move.paragraphs):,} {fate if move.targets else f'removed from {source}, or rewritten'}"
    reach = f"{move.reach_before:,} → {'when called' if move.on_demand else f'{move.reach_after:,}'}"
    return said, move.tokens, coloured(reach, RED) if move.is_lost else reach
