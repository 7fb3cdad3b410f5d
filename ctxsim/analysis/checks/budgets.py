"""Budgets, in each launch folder. A finding stands at the largest file that the team can edit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.checks.wording import listed, quoted
from ctxsim.engine.items import Item
from ctxsim.report.wording import counted
from ctxsim.text.patterns.matching import Matcher

LARGE_START = 50_000
"""Characters."""
_NARROW = "Move what only some tasks need into rules with narrow `paths`, or into skills."


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    policy, cwd = checked.policy, checked.setup.cwd
    folders = [
        path for path in policy.launch_folders or () if paths.is_within(path, cwd) and checked.fs.is_folder(path)
    ]
    for folder in folders or [cwd]:
        there = checked if folder == cwd else checked.relaunched(replace(checked.launch, folder=folder))
        yield from _start(there, "" if folder == cwd else f" in {checked.names(folder)}")
        if checked.only is None and (policy.read_budget is not None or policy.path_budgets):
            after = "" if folder == cwd else f" after a launch in {checked.names(folder)}"
            if policy.read_budget is not None:
                yield from _reads(there, "read-budget", None, policy.read_budget, after)
            for pattern, budget in policy.path_budgets.items():
                yield from _reads(there, "path-budget", pattern, budget, after)


def _start(checked: CheckedLaunch, where: str) -> Iterator[Finding]:
    context, budget = checked.conversation.latest.context, checked.policy.start_budget
    if budget is None:
        characters = sum(len(item.text or "") for item in checked.start)
        if characters > LARGE_START:
            tokens = sum(item.tokens for item in checked.start)
            problem = f"Every conversation{where} starts with {characters:,} characters of instructions "
            problem += f"({counted(tokens, 'token')})."
            remedy = f"{_NARROW} A budget in ctxsim.toml replaces this note."
            yield _finding(checked, "large-start", checked.start, problem, remedy, subject=where, cause="start")
    elif context.tokens > budget:
        problem = f"Every conversation{where} starts with {'at least ' * context.at_least}"
        problem += f"{counted(context.tokens, 'token')}, {context.tokens - budget:,} over the budget of {budget:,}."
        yield _finding(checked, "start-budget", context.items, problem, _NARROW, subject=where)


def _reads(checked: CheckedLaunch, code: str, pattern: str | None, budget: int, after: str) -> Iterator[Finding]:
    """One finding for a budget, at its dearest read."""
    matcher, cut = Matcher([pattern or "*"]), len(paths.child(checked.root, ""))
    over = [
        (group, path)
        for group in checked.whole.groups
        if group.tokens > budget
        for path in group.files
        if pattern is None or matcher.deciding(path[cut:]) is not None
    ]
    if over:
        group, path = over[0]
        whose = "for one read" if pattern is None else f"for {quoted(pattern)}"
        problem = f"A read of {checked.names(path)}{after} loads {counted(group.tokens, 'token')}, "
        problem += f"{group.tokens - budget:,} over the budget of {budget:,} {whose}."
        problem += f" In all, {len(over):,} files are over it." * (len(over) > 1)
        remedy = "Shorten these files, or narrow their `paths`."
        yield _finding(checked, code, group.items, problem, remedy, subject=f"{pattern}{after}")


def _finding(
    checked: CheckedLaunch, code: str, items: Sequence[Item], problem: str, remedy: str, **more: Any
) -> Finding:
    ranked = sorted(items, key=lambda item: -item.tokens)
    shares = [f"{checked.names(item.path or item.kind)} ({item.tokens:,})" for item in ranked[:3]]
    files = [checked.real(item.path) for item in ranked if item.path and checked.fs.is_file(item.path)]
    path = next((path for path in files if paths.is_within(path, checked.root)), checked.policy.source or checked.root)
    if not checked.policy.source and files and path == checked.root:
        path = files[0]
    problem += f" The largest {'is' if len(shares) == 1 else 'are'} {listed(shares)}."
    return Finding(code, path, 1, problem, remedy, tokens=sum(item.tokens for item in items), **more)
