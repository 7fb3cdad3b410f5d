"""The page of `map --html`: one file, which loads nothing else.

A repository's text reaches it in two ways only: escaped here, or as JSON that the script shows through `textContent`.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ctxsim import paths
from ctxsim.analysis.map.cost_map import MapFacts
from ctxsim.report.escaping import printable
from ctxsim.report.html import standalone
from ctxsim.report.html.markup import Markup, joined, tag
from ctxsim.report.map import GROUPS, START, UNLOADED_RULES, MapReport

_GROUP_ROWS = 25


def page(facts: MapFacts) -> str:
    report = MapReport(facts)
    numbers = {file.path: number for number, file in enumerate(facts.lazy_files)}
    is_drawn = report.has_costly_reads  # Otherwise each tile would have the same colour and the same figure.
    return standalone.filled(
        __name__,
        title=joined(f"What each read loads in {paths.name(facts.setup.root)}"),
        about=joined(f"{report.files} · {report.public_method}"),
        figures="\n".join(_figures(report)),
        plain=joined("" if is_drawn else report.summary),
        hidden="" if is_drawn else "hidden",
        left_out=joined(report.left_out),
        startup="\n".join(_startup_rows(report)),
        reach_title="Reach: choose a file to see it on the map" if is_drawn else UNLOADED_RULES,
        reach="\n".join(_reach_rows(report, numbers)),
        groups_title=GROUPS,
        groups="\n".join(_group_rows(facts, report)),
        data=json.dumps(_data(facts, report, numbers), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _data(facts: MapFacts, report: MapReport, numbers: Mapping[str, int]) -> dict[str, Any]:
    """Return what the script draws. `folders` has the file names of each folder, by the number of their group."""
    root, groups = facts.setup.root, facts.survey.reads
    folders: dict[str, dict[int, list[str]]] = {}
    prefix = len(paths.child(root, ""))
    for number, group in enumerate(groups):
        for path in group.files:
            folder, _, name = printable(path[prefix:]).rpartition("/")
            folders.setdefault(folder, {}).setdefault(number, []).append(name)
    return {
        "root": printable(paths.name(root)) or paths.ROOT,
        "lazyFiles": [[printable(report.names(file.path)), file.tokens] for file in facts.lazy_files],
        "groups": [[group.tokens, [numbers[path] for path in group.loads]] for group in groups],
        "folders": [[folder, list(names.items())] for folder, names in sorted(folders.items())],
    }


def _figures(report: MapReport) -> Iterator[Markup]:
    reads = report.reads() if report.has_costly_reads else []
    figures = {f"tokens {START}": str(report.start)} | {read.label: f"+{read.size}" for read in reads}
    return (tag("div", tag("dt", label), tag("dd", figure)) for label, figure in figures.items())


def _startup_rows(report: MapReport) -> Iterator[Markup]:
    return (_row(part.label, "", str(part.size)) for kind in report.startup() for part in kind.parts or [kind])


def _reach_rows(report: MapReport, numbers: Mapping[str, int]) -> Iterator[Markup]:
    for row in (*report.reach(None).rows, *report.unloaded_rules(None).rows):
        button = tag("button", row.label, type="button", data_file=numbers[row.path], aria_pressed="false")
        yield _row(button if report.has_costly_reads else row.label, row.patterns, f"{row.files:,}", str(row.size))


def _group_rows(facts: MapFacts, report: MapReport) -> Iterator[Markup]:
    numbers = {group.files[0]: number for number, group in enumerate(facts.survey.reads)}
    for row in report.groups(_GROUP_ROWS).rows:
        button = tag("button", row.label, type="button", data_group=numbers[row.files[0]], aria_pressed="false")
        yield _row(button, " + ".join(load.label for load in row.loads), f"{len(row.files):,}", str(row.size))


def _row(label: str, remark: str, *figures: str) -> Markup:
    return tag("tr", tag("td", label, tag("small", remark)), *(tag("td", figure) for figure in figures))
