"""Tokens by heading, as rows and as the editor's lenses."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ctxsim.analysis.moving.sections import Section
from ctxsim.analysis.names import PathNames
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Context
from ctxsim.report.labels import Heading
from ctxsim.report.wording import Size, clipped, counted

HOW_TO_MOVE = "`ctxsim move FILE:LINE DEST` moves a section to a path rule, a nested CLAUDE.md or a skill."
_LONGEST_TITLE = 60


class SectionRow(NamedTuple):
    line: int
    depth: int
    title: str
    tokens: int
    imported_tokens: int
    share: str
    """Of the context, with its imports."""


class FileSections(NamedTuple):
    name: str
    tokens: int
    rows: list[SectionRow]


class SectionsReport(NamedTuple):
    summary: str
    heading: Heading
    files: list[FileSections]


def sections_report(sections: Sequence[Section], context: Context, setup: Setup) -> SectionsReport:
    names, tokens, files = PathNames.of(setup), {item.path: item.tokens for item in context.instructions}, []
    for path, group in groupby(sections, lambda section: section.path):
        own = list(group)
        top = min((section.level for section in own if section.level), default=0)
        rows = [_row(section, top, context.tokens) for section in own] if top else []
        files.append(FileSections(names(path), tokens.get(path, 0), rows))
    summary = f"The context holds {Size.of(context).phrase}.{_largest(sections, names)}"
    return SectionsReport(summary, Heading.of(setup), files)


def _row(section: Section, top: int, total: int) -> SectionRow:
    share = f"{(section.tokens + section.imported_tokens) / total:.0%}" if total else ""
    name = title(section.heading) if section.level else "(above the first heading)"
    return SectionRow(section.line, max(section.level - top, 0), name, section.tokens, section.imported_tokens, share)


def _largest(sections: Sequence[Section], names: PathNames) -> str:
    """A file's title spans the whole file, so it counts only where it has no subsections."""
    pairs = zip(sections, (*sections[1:], None), strict=False)
    parts = [one for one, after in pairs if one.level > 1 or (one.level and not _holds(one, after))]
    if not parts:
        return ""
    most = max(parts, key=lambda section: section.tokens + section.imported_tokens)
    size = counted(most.tokens + most.imported_tokens, "token")
    return f' The largest section is "{title(most.heading)}" at {names(most.path)}:{most.line} ({size}).'


def _holds(section: Section, other: Section | None) -> bool:
    return other is not None and other.path == section.path and other.line <= section.last_line


def title(heading: str) -> str:
    return clipped(heading, _LONGEST_TITLE)


def lens(section: Section) -> str:
    imported = f" and {section.imported_tokens:,} imported" if section.imported_tokens else ""
    return f"This section: {counted(section.tokens, 'token')}{imported}"
