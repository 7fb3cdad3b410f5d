"""The words for a start or a read that is too expensive."""

from collections.abc import Sequence

from ctxsim.analysis.checks.subjects.budgets import (
    LARGE_READ,
    LargeAgentListing,
    LargeRead,
    LargeStart,
    ReadOverBudget,
    StartOverBudget,
)
from ctxsim.analysis.names import PathNames
from ctxsim.engine.items import Item
from ctxsim.report.checks.phrases import Advice, Sentences, quoted, short_list
from ctxsim.report.labels import MEASURED
from ctxsim.report.wording import Size, counted

_NARROW = "Move what only some tasks need into rules with narrow `paths`, or into skills."


def _mark(item: Item) -> str:
    return f", {MEASURED}" if item.measured else ""


def _largest(items: Sequence[Item], names: PathNames) -> str:
    ranked = sorted(items, key=lambda item: -item.tokens)[:3]
    shares = short_list(f"{names(item.path or item.kind)} ({Size.of([item])}{_mark(item)})" for item in ranked)
    return f"The largest is {shares}." if len(ranked) == 1 else f"The largest are {shares}."


def _every_conversation(folder: str | None, names: PathNames) -> str:
    return f"Every conversation in {names(folder)}" if folder else "Every conversation"


def _large_start(fact: LargeStart, names: PathNames) -> Advice:
    return Advice(
        f"{_every_conversation(fact.folder, names)} starts with {fact.characters:,} characters of instructions "
        f"({Size.of(fact.items).phrase}). {_largest(fact.items, names)}",
        f"{_NARROW} A budget in ctxsim.toml replaces this note.",
    )


def _start_over_budget(fact: StartOverBudget, names: PathNames) -> Advice:
    size = Size.of(fact.items)
    return Advice(
        f"{_every_conversation(fact.folder, names)} starts with {size.phrase}, "
        f"{size.tokens - fact.budget:,} over the budget of {fact.budget:,}. {_largest(fact.items, names)}",
        _NARROW,
    )


def _read_over_budget(fact: ReadOverBudget, names: PathNames) -> Advice:
    size = Size.of(fact.items)
    launch = f" after a launch in {names(fact.folder)}" if fact.folder else ""
    scope = "one read" if fact.pattern is None else quoted(fact.pattern)
    others = f" In all, {fact.files_over:,} files are over it." if fact.files_over > 1 else ""
    return Advice(
        f"A read of {names(fact.path)}{launch} loads {size.phrase}, {size.tokens - fact.budget:,} over the budget of "
        f"{fact.budget:,} for {scope}.{others} {_largest(fact.items, names)}",
        "Shorten these files, or narrow their `paths`.",
    )


def _large_read(fact: LargeRead, names: PathNames) -> Advice:
    others = f" In all, {fact.files_over:,} files load over {LARGE_READ:,}." if fact.files_over > 1 else ""
    return Advice(
        f"One read of {names(fact.path)} adds {Size.of(fact.items).phrase} of instructions, in "
        f"{counted(len(fact.items), 'file')}.{others} {_largest(fact.items, names)}",
        "Shorten these files, or narrow their `paths`. `budgets.read` in ctxsim.toml replaces this finding.",
    )


def _large_agent_listing(fact: LargeAgentListing, names: PathNames) -> Advice:
    return Advice(
        f"The descriptions of {counted(len(fact.items), 'agent')} take {Size.of(fact.items).phrase} in every "
        f"conversation. {_largest(fact.items, names)}",
        "Keep each `description` to a sentence or two on when to call the agent, and move examples into its body.",
    )


SENTENCES: Sentences = {
    LargeRead: _large_read,
    LargeAgentListing: _large_agent_listing,
    LargeStart: _large_start,
    StartOverBudget: _start_over_budget,
    ReadOverBudget: _read_over_budget,
}
