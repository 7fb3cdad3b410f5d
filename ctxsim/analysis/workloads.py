"""What the set-up costs over many conversations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ctxsim.engine.context import Context, extends
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.event_base import Event


@dataclass(frozen=True)
class Played:
    """One conversation. Each figure is the most that its context held at any step."""

    name: str
    events: int
    setup: int
    """Everything that Claude Code loads by itself: instructions, listings, hook output."""
    tokens: int
    """The set-up, the files that were read, and the rest of the conversation."""
    at_least: bool
    """Whether the set-up holds something of unknown size."""


@dataclass(frozen=True, repr=False)
class SetupFigures:
    """The set-up tokens of many conversations. Each conversation counts at the step where it holds the most."""

    client: str
    counter: str
    start: int
    median: int
    p95: int
    worst: int
    at_least: bool
    """Whether these leave out something of unknown size."""


def play(start: Conversation, name: str, events: Sequence[Event]) -> Played:
    conversation = start
    for event in events:
        conversation = conversation.after(event)
    contexts = [step.context for step in conversation.history]
    # Summing every step would take quadratic time, and a context that only grows has no peak before its end.
    peaks = [context for context, following in pairwise(contexts) if not extends(following, context)] + contexts[-1:]
    unknown = any(not item.size_known and item.kind in context.budget.setup for context in peaks for item in context)
    return Played(name, len(events), max(map(setup_tokens, peaks)), max(peak.tokens for peak in peaks), unknown)


def setup_tokens(context: Context) -> int:
    return sum(context.budget.setup.values())


def percentile(values: Sequence[int], share: int) -> int:
    """Return the smallest of `values` that at least `share` per cent of them do not exceed."""
    return sorted(values, reverse=True)[len(values) * (100 - share) // 100]
