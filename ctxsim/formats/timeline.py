"""The JSON of `show` and `run`."""

from typing import Any

from ctxsim.engine import decisions, items
from ctxsim.engine.context import Step as Played
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.formats.document import Document, Model
from ctxsim.paths.native import outer


class Place(Model):
    path: str
    line: int | None

    @classmethod
    def of(cls, place: decisions.Place) -> "Place":
        return cls(path=outer(place.path), line=place.line)


class Item(Model):
    kind: str
    """`instructions`, `attachment`, or one of the other kinds in the manual. More may be added."""
    path: str | None
    text: str | None
    """Null for the model's own writes, and where the text is unknown."""
    tokens: int
    reason: str
    scope: items.Scope | None
    cut: bool
    size_known: bool
    certain: bool
    """False where equal modification times decide whether a compaction brings it back."""
    imported_by: list[Place]
    name: str | None
    """Of a skill, agent, style, server, flag or injector. For a hook, its command."""

    @classmethod
    def of(cls, item: items.Item) -> "Item":
        plain: dict[str, Any] = {name: getattr(item, name) for name in cls.model_fields}
        plain.update(path=item.path and outer(item.path), imported_by=list(map(Place.of, item.imported_by)))
        return cls(**plain)


class Decision(Model):
    path: str
    loaded: bool
    reason: str
    detail: str
    chain: list[Place]

    @classmethod
    def of(cls, made: decisions.Decision) -> "Decision":
        chain = list(map(Place.of, made.chain))
        return cls(path=outer(made.path), loaded=made.loaded, reason=made.reason, detail=made.detail, chain=chain)


class Budget(Model):
    """`total` is the sum of the four before it."""

    overhead: int
    setup: dict[str, int]
    """By the kind of item."""
    files_read: int
    conversation: int
    total: int
    window: int
    share: float


class Cost(Model):
    """Of input only, in the unit of the prices."""

    turns: int
    tokens: int
    uncached: float
    cached: float | None
    at_least: bool


class Step(Model):
    event: str
    """`start`, or the event as it is typed, with an absolute path."""
    tokens: int
    """The sum over `context`."""
    at_least: bool
    """Whether an item's size is unknown."""
    overhead: int
    """The client's own system prompt, tools and wrapping, which `tokens` leaves out."""
    budget: Budget
    context: list[Item]
    notes: list[str]
    decisions: list[Decision] | None
    """With `--all`: each candidate that the step loaded or passed over."""
    subagent: list["Step"] | None

    @classmethod
    def of(cls, step: Played, *, with_decisions: bool = False) -> "Step":
        inner = None if step.subagent is None else [cls.of(one, with_decisions=with_decisions) for one in step.subagent]
        return cls(
            event=str(step.event.with_paths(outer)) if step.event else "start",
            tokens=step.context.tokens,
            at_least=step.context.at_least,
            overhead=step.context.overhead,
            budget=Budget.model_validate(step.context.budget, from_attributes=True),
            context=list(map(Item.of, step.context)),
            notes=list(step.notes),
            decisions=list(map(Decision.of, step.decisions)) if with_decisions else None,
            subagent=inner,
        )


class WaitingRule(Model):
    path: str
    patterns: list[str]
    tokens: int


class Timeline(Document):
    mode: str
    steps: list[Step]
    waiting: list[WaitingRule]
    """The path rules that the client has met, and that are not in context after the last step."""
    cost: Cost | None = None
    """With `--prices`."""

    @classmethod
    def of(cls, conversation: Conversation, *, with_decisions: bool = False) -> "Timeline":
        launch = conversation.state.setup.launch
        return cls(
            client=launch.client.version,
            counter=launch.counter.name,
            mode=launch.mode,
            steps=[Step.of(step, with_decisions=with_decisions) for step in conversation.history],
            waiting=[
                WaitingRule(path=outer(rule.path), patterns=rule.written_patterns, tokens=rule.tokens)
                for rule in conversation.waiting()
            ],
        )
