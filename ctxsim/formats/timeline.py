"""The JSON of `show` and `run`. These are plain dicts, so that printing one does not wait for pydantic's import."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Literal, cast

from typing_extensions import TypedDict  # pydantic cannot make a schema from that of Python 3.11

from ctxsim.engine.context import Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Place
from ctxsim.engine.items import Item, Scope
from ctxsim.paths.native import outer

if TYPE_CHECKING:
    from ctxsim.analysis.prices import Cost
    from ctxsim.report.expectations import Expectation


class PlaceJson(TypedDict):
    path: str
    line: int | None


class ItemJson(TypedDict):
    kind: str
    """`instructions`, `attachment`, or one of the other kinds in the manual. More may be added."""
    path: str | None
    text: str | None
    """Null for the model's own writes, and where the text is unknown."""
    tokens: int
    reason: str
    scope: Scope | None
    cut: bool
    size_known: bool
    measured: bool
    """True if `tokens` is what `ctxsim replay --learn` measured in a real conversation."""
    certain: bool
    """False where equal modification times decide whether a compaction brings it back."""
    imported_by: list[PlaceJson]
    name: str | None
    """Of a skill, agent, style, server, flag or injector. For a hook, its command."""


class DecisionJson(TypedDict):
    path: str
    loaded: bool
    reason: str
    detail: str
    chain: list[PlaceJson]


class BudgetJson(TypedDict):
    """`total` is the sum of the four before it."""

    overhead: int
    setup: dict[str, int]
    """By the kind of item."""
    files_read: int
    conversation: int
    total: int
    window: int
    share: float
    compacts_at: int | None
    """The total at which Claude Code compacts by itself, or null if it does not."""
    overhead_measured: bool
    """Whether `overhead` follows what `ctxsim replay --learn` measured."""


class CostJson(TypedDict):
    """Of input only, in the unit of the prices."""

    turns: int
    tokens: int
    uncached: float
    cached: float | None
    """With the five-minute cache."""
    at_least: bool
    cached_1h: float | None
    """With the one-hour cache."""
    caching_off: str | None
    """The variable that turns prompt caching off."""
    model: str | None
    """The model whose list prices these are. With `--prices`, this and the fields below are null."""
    currency: str | None
    price_source: str | None
    price_date: str | None
    """The day on which the source was released, or `after` a day."""


class StepFiguresJson(TypedDict):
    event: str
    """`start`, or the event as it is typed, with an absolute path."""
    automatic: bool
    """True for a compaction that Claude Code began by itself."""
    tokens: int
    """The sum over `context`."""
    at_least: bool
    """Whether an item's size is unknown."""
    overhead: int
    """Claude Code's own system prompt, tools and wrapping, which `tokens` leaves out."""
    budget: BudgetJson
    notes: list[str]
    decisions: list[DecisionJson] | None
    """With `--all`: everything that the step loaded or skipped."""


class StepJson(StepFiguresJson):
    context: list[ItemJson]
    subagent: list["StepJson"] | None


class WaitingRuleJson(TypedDict):
    path: str
    patterns: list[str]
    tokens: int


class TimelineJson(TypedDict):
    schema: Literal[1]
    client: str
    """The recorded version that was simulated."""
    model: str
    """The id of the model that was simulated."""
    counter: str
    """What counted the tokens."""
    mode: str
    steps: list[StepJson]
    waiting: list[WaitingRuleJson]
    """The path rules that Claude Code has found, and that are not in context after the last step."""
    cost: CostJson | None
    """With `--cost`, `--turns` or `--prices`."""


class ExpectationJson(TypedDict):
    step: int
    """Its index in `steps`."""
    claim: str
    passed: bool
    message: str
    """Why it fails. Empty if it passes."""


class RunJson(TimelineJson):
    expectations: list[ExpectationJson]
    """One for each claim of the scenario's `expect` entries."""


def place_json(place: Place) -> PlaceJson:
    return {"path": outer(place.path), "line": place.line}


def item_json(item: Item) -> ItemJson:
    return {
        "kind": item.kind,
        "path": item.path and outer(item.path),
        "text": item.text,
        "tokens": item.tokens,
        "reason": str(item.reason),
        "scope": item.scope,
        "cut": item.cut,
        "size_known": item.size_known,
        "measured": item.measured,
        "certain": item.certain,
        "imported_by": list(map(place_json, item.imported_by)),
        "name": item.name,
    }


def step_figures_json(step: Step, *, with_decisions: bool = False) -> StepFiguresJson:
    context, budget = step.context, step.context.budget
    return {
        "event": str(step.event.with_paths(outer)) if step.event else "start",
        "automatic": step.automatic,
        "tokens": context.tokens,
        "at_least": context.at_least,
        "overhead": context.overhead,
        "budget": cast(BudgetJson, {name: getattr(budget, name) for name in BudgetJson.__annotations__}),
        "notes": list(step.notes),
        "decisions": list(map(_decision_json, step.decisions)) if with_decisions else None,
    }


def steps_json(steps: Iterable[Step], *, with_decisions: bool = False) -> Iterator[StepJson]:
    """Each step repeats the whole context, so the steps share the dict of an item."""
    known: dict[int, ItemJson] = {}
    for step in steps:
        context = [known.get(id(item)) or known.setdefault(id(item), item_json(item)) for item in step.context]
        inner = None if step.subagent is None else list(steps_json(step.subagent, with_decisions=with_decisions))
        yield {**step_figures_json(step, with_decisions=with_decisions), "context": context, "subagent": inner}


def timeline_json(
    conversation: Conversation, cost: "Cost | None" = None, *, with_decisions: bool = False, with_steps: bool = True
) -> TimelineJson:
    launch = conversation.state.setup.launch
    return {
        "schema": 1,
        "client": launch.client.version,
        "model": conversation.state.model.name,
        "counter": launch.counter.name,
        "mode": launch.mode,
        "steps": list(steps_json(conversation.history, with_decisions=with_decisions)) if with_steps else [],
        "waiting": [
            {"path": outer(rule.path), "patterns": rule.written_patterns, "tokens": rule.tokens}
            for rule in conversation.waiting()
        ],
        "cost": cast(CostJson, asdict(cost)) if cost else None,
    }


def run_json(timeline: TimelineJson, expectations: "Iterable[Expectation]") -> RunJson:
    return {**timeline, "expectations": list(map(expectation_json, expectations))}


def expectation_json(one: "Expectation") -> ExpectationJson:
    return ExpectationJson(step=one.step, claim=one.claim, passed=one.passed, message=one.explanation)


def _decision_json(decision: Decision) -> DecisionJson:
    return {
        "path": outer(decision.path),
        "loaded": decision.loaded,
        "reason": str(decision.reason),
        "detail": decision.detail,
        "chain": list(map(place_json, decision.chain)),
    }
