"""A map: what reads cost, the dearest of them, and how far each instruction file reaches."""

from collections.abc import Sequence
from posixpath import commonpath

from ctxsim import paths
from ctxsim.analysis.names import PathNames
from ctxsim.api.results import CostMap
from ctxsim.report.html import charts
from ctxsim.report.html.markup import faint, heading, joined, page, picture, table
from ctxsim.report.wording import counted
from ctxsim.widgets.views.view import COLOURS, LATER, View, clipped, some, stacked

_ROWS = 10
_SHARES = {"after the median read": 50, "at the 95th percentile": 95, "after the dearest read": 100}


def view(found: CostMap) -> View:
    names, start = found._names, stacked(found.startup)
    at_least = "at least " * any(not item.size_known for item in found.startup)
    added = {"at the start": 0} | {label: found.percentile(share) for label, share in _SHARES.items()}
    bars = [
        charts.Bar(label, {**start, LATER: more}, f"{at_least}{found.startup_tokens + more:,}")
        for label, more in added.items()
    ]
    chart = charts.bars(bars, COLOURS)
    groups = [
        (_place(group.files, names), some(group.loads, names, 5), len(group.files), group.tokens)
        for group in found.groups
        if group.items
    ]
    reach = [
        (names(file.path), clipped(", ".join(file.written_patterns)), file.count, file.tokens)
        for file in sorted(found.lazy_files, key=lambda file: -file.count * file.tokens)
        if file.groups
    ]
    idle = [(names(file.path), ", ".join(file.written_patterns)) for file in found.lazy_files if not file.groups]
    method = f"Claude Code {found.client} in {names.from_home(found.folder)}; tokens by {found.counter}"
    html = page(
        heading(f"What one read loads, for {counted(found.file_count, 'file')}", method),
        picture(chart, "Tokens at the start and after one read, without the file that is read"),
        table(("The dearest reads", "Loads", ">Files", ">Tokens"), groups, _ROWS),
        table(("Reach, by files × tokens", "Patterns", ">Files", ">Tokens"), reach, _ROWS),
        table(("Rules that no read loads", "Patterns"), idle),
    )
    return View(html, chart)


def _place(files: Sequence[str], names: PathNames) -> str:
    if len(files) == 1:
        return names(files[0])
    return joined(f"in {names(commonpath((files[0], files[-1])))}/", faint(f" such as {paths.name(files[0])}"))
