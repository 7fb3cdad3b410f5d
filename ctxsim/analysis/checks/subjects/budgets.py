"""Budgets, in each launch folder. A mistake is placed at the largest file that the team can edit."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.items import Item

LARGE_START = 50_000
"""Characters."""
LARGE_READ = 20_000
LARGE_AGENT_LISTING = 5_000
"""Tokens. At twice as many, the note becomes a warning."""


class LargeStart(NamedTuple):
    items: Sequence[Item]
    folder: str | None
    """The launch folder, if it is another than the one that is checked."""
    characters: int


class LargeAgentListing(NamedTuple):
    items: Sequence[Item]


class LargeRead(NamedTuple):
    """The most expensive read."""

    items: Sequence[Item]
    path: str
    files_over: int


class StartOverBudget(NamedTuple):
    items: Sequence[Item]
    folder: str | None
    budget: int


class ReadOverBudget(NamedTuple):
    """The most expensive read of those that are over a budget."""

    items: Sequence[Item]
    folder: str | None
    budget: int
    path: str
    pattern: str | None
    files_over: int


def check(checked: CheckedLaunch) -> Iterator[Mistake]:
    policy, cwd = checked.policy, checked.setup.cwd
    named = [path for path in policy.launch_folders or () if paths.is_within(path, cwd) and checked.fs.is_folder(path)]
    for folder in named or [cwd]:
        elsewhere = None if folder == cwd else folder
        there = checked.relaunched(replace(checked.launch, folder=folder)) if elsewhere else checked
        yield from _start(there, elsewhere)
        if checked.only is None:
            if policy.read_budget is not None:
                yield from _reads(there, elsewhere, None, policy.read_budget)
            for pattern, budget in policy.path_budgets.items():
                yield from _reads(there, elsewhere, pattern, budget)
    yield from _agent_listing(checked)
    if checked.only is None and policy.read_budget is None and _most_of_one_read(checked) > LARGE_READ:
        yield from _large_read(checked)


def _agent_listing(checked: CheckedLaunch) -> Iterator[Mistake]:
    """Unlike that of skills, it has no limit."""
    items = [item for item in checked.conversation.latest.context if item.kind == "agent_listing"]
    if (tokens := sum(item.tokens for item in items)) > LARGE_AGENT_LISTING:
        mistake = _mistake(checked, "large-agent-listing", LargeAgentListing(items), "")
        yield mistake._replace(lowered=None if tokens > 2 * LARGE_AGENT_LISTING else "note")


def _most_of_one_read(checked: CheckedLaunch) -> int:
    """Return a bound, which spares most projects a read of every file. Rules for separate folders never add up."""
    by_folder, anywhere = Counter[str](), 0
    for file in (file for file in checked.instructions.values() if file.patterns):
        fixed = (re.split(r"[*?\[\\]", each.text)[0] if "/" in each.text.rstrip("/") else "" for each in file.patterns)
        starts = {start.lower().lstrip("/").rpartition("/")[0] for start in fixed}
        if "" in starts:
            anywhere += file.tokens
        else:
            by_folder.update({paths.join(file.folder.lower(), start): file.tokens for start in starts})
    rules = max((sum(by_folder[above] for above in paths.lineage(folder)) for folder in by_folder), default=0)
    return anywhere + rules + max((group.tokens for group in checked.sample.groups), default=0)


def _large_read(checked: CheckedLaunch) -> Iterator[Mistake]:
    over = [group for group in checked.whole.groups if group.tokens > LARGE_READ]
    if over:
        plain = (path for path in over[0].files if "/." not in path[len(checked.root) :])
        evidence = LargeRead(over[0].items, next(plain, over[0].files[0]), sum(len(group.files) for group in over))
        mistake = _mistake(checked, "large-read", evidence, "")
        yield mistake._replace(lowered=None if over[0].tokens > 2 * LARGE_READ else "note")


def _start(checked: CheckedLaunch, folder: str | None) -> Iterator[Mistake]:
    context, budget = checked.conversation.latest.context, checked.policy.start_budget
    subject = f" in {checked.names(folder)}" if folder else ""
    if budget is None:
        characters = sum(len(item.text or "") for item in checked.start)
        if characters > LARGE_START:
            yield _mistake(checked, "large-start", LargeStart(checked.start, folder, characters), subject, "start")
    elif context.tokens > budget:
        yield _mistake(checked, "start-budget", StartOverBudget(context.items, folder, budget), subject)


def _reads(checked: CheckedLaunch, folder: str | None, pattern: str | None, budget: int) -> Iterator[Mistake]:
    from ctxsim.text.patterns.matching import Matcher

    matcher, cut = Matcher([pattern or "*"]), len(paths.child(checked.root, ""))
    # A pattern's budget is the more specific one, so a higher one lifts `budgets.read` for its files.
    lifts = [
        Matcher([other]) for other, more in checked.policy.path_budgets.items() if pattern is None and more > budget
    ]
    over = [
        (group, path)
        for group in checked.whole.reads
        if group.tokens > budget
        for path in group.files
        if pattern is None or matcher.deciding(path[cut:]) is not None
        if all(lift.deciding(path[cut:]) is None for lift in lifts)
    ]
    if over:
        group, path = over[0]
        evidence = ReadOverBudget(group.items + group.extras, folder, budget, path, pattern, len(over))
        subject = f"{pattern} after a launch in {checked.names(folder)}" if folder else str(pattern)
        yield _mistake(checked, "read-budget" if pattern is None else "path-budget", evidence, subject)


def _mistake(
    checked: CheckedLaunch,
    code: str,
    evidence: LargeStart | StartOverBudget | ReadOverBudget | LargeRead | LargeAgentListing,
    subject: str,
    cause: str | None = None,
) -> Mistake:
    ranked = sorted(evidence.items, key=lambda item: -item.tokens)
    files = [checked.real(item.path) for item in ranked if item.path and checked.fs.is_file(item.path)]
    inside = [path for path in files if paths.is_within(path, checked.root)]
    path = next(filter(None, (*inside, checked.policy.source, *files)), checked.root)
    return Mistake(code, path, 1, evidence, sum(item.tokens for item in ranked), subject=subject, cause=cause)
