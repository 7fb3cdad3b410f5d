"""Items and decisions as rows. The terminal, the editor and the notebooks all lay these out, and add no words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from ctxsim.analysis.names import PathNames
from ctxsim.engine.decisions import Category, Decision, Place, Reason
from ctxsim.engine.items import CONVERSATION_KINDS, LISTING_KINDS, Item, Kind, Scope
from ctxsim.report import labels
from ctxsim.report.labels import KINDS, Series
from ctxsim.report.reasons import clause, short_reason, why_in_context
from ctxsim.report.wording import Size, counted, listed

Fate = Literal["added", "kept", "dropped"]
"""What a step did with an item. `kept` is a lazy file or a skill that a compaction brings back."""
_FOLDED_KINDS = (*LISTING_KINDS, "mcp_server")


class Row(NamedTuple):
    """One item in context, or several of one kind as one."""

    label: str
    size: Size
    kind: Kind
    series: Series
    why: str
    """Why it is in context, or for a dropped row why it left: a clause without a full stop."""
    reason: str = ""
    """Why it is in context, in one word."""
    remark: str = ""
    """What a reader should see even in a brief view, such as the pattern that matched."""
    fate: Fate = "added"
    path: str | None = None
    scope: Scope | None = None
    lines: int = 0
    depth: int = 0
    """How many imports lead to it."""
    cause: Place | None = None
    """The line that made it load: an import, a pattern or a setting."""
    is_warning: bool = False
    """It is cut, or not certain."""
    parts: tuple["Row", ...] = ()
    """The rows that a folded row stands for."""

    @property
    def is_setup(self) -> bool:
        """Whether Claude Code loads it by itself, as against what is said and read."""
        return self.kind not in CONVERSATION_KINDS


class Skipped(NamedTuple):
    """Something that is not in context, or a call that did not do what was asked."""

    label: str
    why: str
    path: str
    cause: Place | None = None
    patterns: str = ""
    """What it waits for, if it does."""
    size: Size | None = None
    """What it would add, if that is known."""
    is_surprise: bool = True
    """False for what only `--all` shows, such as an empty place."""

    def __str__(self) -> str:
        return f"{self.label}: {self.why}"


def row(item: Item, names: PathNames, fate: Fate = "added") -> Row:
    chain = (item.decision.chain if item.decision else ()) or item.imported_by
    return Row(
        labels.label(item, names),
        Size.of([item]),
        item.kind,
        labels.series(item),
        why_in_context(item, names),
        short_reason(item),
        _remark(item) if fate != "dropped" else "",
        fate,
        item.path,
        item.scope,
        item.lines,
        len(item.imported_by) if item.reason == Reason.INCLUDE else 0,
        chain[-1] if chain else None,
        item.cut or not item.certain,
    )


def rows(items: Iterable[Item], names: PathNames, fate: Fate = "added") -> list[Row]:
    """Return a row for each item, in order. A listing, the servers, and the hooks of unknown size are one row each."""
    return list(_folded(list(items), names, fate))


def unfolded(folded: Iterable[Row]) -> list[Row]:
    return [part for one in folded for part in one.parts or (one,)]


def joined(parts: Sequence[Row], label: str, why: str, remark: str = "") -> Row:
    """Return one row that stands for `parts`."""
    first = parts[0]
    total = Size(sum(part.size.tokens for part in parts), any(part.size.at_least for part in parts))
    return Row(
        label,
        total,
        first.kind,
        first.series,
        why,
        first.reason if all(part.reason == first.reason for part in parts) else "",
        remark,
        first.fate,
        scope=first.scope if all(part.scope == first.scope for part in parts) else None,
        lines=sum(part.lines for part in parts),
        is_warning=any(part.is_warning for part in parts),
        parts=tuple(parts),
    )


def skipped(decision: Decision, names: PathNames, *, is_surprise: bool = True) -> Skipped:
    waits = decision.reason.category is Category.WAITING
    return Skipped(
        names(decision.path),
        clause(decision, names),
        decision.path,
        decision.chain[-1] if decision.chain else None,
        ", ".join(decision.written_patterns) if waits else "",
        Size(decision.tokens) if decision.tokens else None,
        is_surprise,
    )


def _folded(items: list[Item], names: PathNames, fate: Fate) -> Iterator[Row]:
    unknown_hooks = [item for item in items if _is_unknown_hook(item)]
    if len(unknown_hooks) > 1:
        first = items.index(unknown_hooks[0])
        yield from _folded(items[:first], names, fate)
        label = f"{counted(len(unknown_hooks), 'hook')} of unknown size"
        yield joined([row(hook, names, fate) for hook in unknown_hooks], label, "ctxsim never runs a hook")
        items = [item for item in items[first:] if not _is_unknown_hook(item)]
    for kind, together in groupby(items, lambda item: item.kind):
        run = list(together)
        parts = [row(item, names, fate) for item in run]
        if kind in _FOLDED_KINDS and len(run) > 1:
            why = "the model is told what it can call"
            title = labels.as_measured(counted(len(run), KINDS[kind].noun), run)
            yield joined(parts, title, why, _hidden_by_folding(run, fate))
        else:
            yield from parts


def _is_unknown_hook(item: Item) -> bool:
    return item.kind == "hook" and not item.size_known


def _hidden_by_folding(run: Sequence[Item], fate: Fate) -> str:
    if fate == "dropped":
        return ""
    if run[0].kind == "mcp_server":
        return listed([item.name or "" for item in run])
    cut = [item.name or "" for item in run if item.cut]
    return f"no room for the description of {listed(cut)}" if cut else ""


def _remark(item: Item) -> str:
    decision = item.decision
    if decision and decision.matched:
        return f"matches {decision.matched.written}"
    if item.cut and item.kind == "skill_listing":
        return "no room for its description"
    if item.cut and item.kind in ("instructions", "agent_memory") and decision and decision.chain:
        by = f" by {decision.details}" if item.kind == "instructions" else ""
        return f"over the limit{by}: cut at line {decision.chain[-1].line}"
    return ""
