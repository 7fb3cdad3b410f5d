"""The terminal view of `map`."""

from collections.abc import Iterator

from ctxsim.analysis.map.cost_map import CostMap
from ctxsim.cli import map_words
from ctxsim.cli.figures import heading, row, where
from ctxsim.cli.output import Line, paragraph
from ctxsim.engine.config.launch import Launch
from ctxsim.report.wording import counted

GROUPS = 10
LAZY_FILES = 20


def lines(found: CostMap, launch: Launch, *, everything: bool, with_files: bool) -> Iterator[Line]:
    yield from paragraph(f"Claude Code {found.client} in {found._names.from_home(found.folder)}", "bold")
    scope = ", project only" if launch.project_only else ""
    yield from paragraph(f"{launch.mode} mode{scope}; tokens by {found.counter}", "dim")
    if launch.remark:
        yield from paragraph(launch.remark, "yellow")
    yield from _summary(found)
    yield from _groups(found, None if everything or with_files else GROUPS, with_files)
    yield from _reach(found, None if everything else LAZY_FILES)
    yield from _skills(found, None if everything else LAZY_FILES)
    if remark := map_words.left_out(found):
        yield from ([], *paragraph(remark, "dim"))


def _summary(found: CostMap) -> Iterator[Line]:
    free = sum(len(group.files) for group in found.groups if not group.items)
    yield from heading(counted(found.file_count, "file"), "tokens")
    yield from row("at the start", map_words.figure(found.startup))
    for label, items in map_words.startup_parts(found):
        yield from row(label, map_words.figure(items), style="dim", margin="    ", faint=True)
    if free == found.file_count:
        yield from row("no read adds an instruction file", 0)
        return
    yield from row("one read adds, at the median", found.percentile(50))
    yield from row("at the 95th percentile", found.percentile(95), margin="    ")
    yield from row("at most", found.percentile(100), margin="    ")
    if free:
        yield from row(f"for {counted(free, 'file')}", 0, margin="    ")


def _groups(found: CostMap, limit: int | None, with_files: bool) -> Iterator[Line]:
    names, groups = found._names, [group for group in found.groups if group.items or with_files]
    if groups:
        yield from heading("The dearest reads", "files", "tokens")
    for group in groups[:limit]:
        yield from row(where(group.files, names), len(group.files), group.tokens, style="cyan")
        for item in group.items:
            yield from row(names(item.path or ""), item.tokens, style="dim", margin="    + ", faint=True)
        if with_files:
            yield from (["    ", names(path)] for path in group.files)
    yield from _more(len(groups), limit, "group")


def _reach(found: CostMap, limit: int | None) -> Iterator[Line]:
    """The rules that reach nothing are always shown."""
    reached = sorted((file for file in found.lazy_files if file.groups), key=lambda file: -file.count * file.tokens)
    idle = [file for file in found.lazy_files if not file.groups]
    for title, files, most in (("Reach, by files × tokens", reached, limit), ("Rules that no read loads", idle, None)):
        if files:
            yield from heading(title, "files", "tokens")
        for file in files[:most]:
            yield from row(found._names(file.path), file.count, file.tokens, style="" if file.groups else "yellow")
            if file.patterns:
                yield from paragraph(", ".join(file.written_patterns), "dim", 4)
        yield from _more(len(files), most, "instruction file")


def _skills(found: CostMap, limit: int | None) -> Iterator[Line]:
    if found.skills:
        yield from heading("Skills that a read adds to the listing", "files", "tokens")
    for skill in found.skills[:limit]:
        yield from row(found._names(skill.path), len(skill.reach), skill.tokens, style="" if skill.reach else "yellow")
    yield from _more(len(found.skills), limit, "skill")


def _more(total: int, limit: int | None, noun: str) -> Iterator[Line]:
    if limit is not None and total > limit:
        yield from paragraph(f"and {counted(total - limit, f'more {noun}')}, which --all shows", "dim", 2)
