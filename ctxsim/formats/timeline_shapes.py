"""The fields of the JSON of `show` and `run`. Only a schema or a type checker needs them."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic cannot make a schema from that of Python 3.11

from ctxsim.engine.items import Scope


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
