"""The JSON of `show` and `run`. These are plain dicts, so that printing one does not wait for pydantic's import."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, cast

from ctxsim.engine.context import Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Decision, Place
from ctxsim.engine.items import Item
from ctxsim.paths.native import outer

if TYPE_CHECKING:
    from ctxsim.analysis.prices import Cost
    from ctxsim.formats.timeline_shapes import (
        BudgetJson,
        CostJson,
        DecisionJson,
        ExpectationJson,
        ItemJson,
        PlaceJson,
        RunJson,
        StepFiguresJson,
        StepJson,
        TimelineJson,
    )
    from ctxsim.report.expectations import Expectation

_BUDGET = (
    "overhead",
    "setup",
    "files_read",
    "conversation",
    "total",
    "window",
    "share",
    "compacts_at",
    "overhead_measured",
)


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
        "budget": cast("BudgetJson", {name: getattr(budget, name) for name in _BUDGET}),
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
    conversation: Conversation, cost: Cost | None = None, *, with_decisions: bool = False, with_steps: bool = True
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
        "cost": cast("CostJson", asdict(cost)) if cost else None,
    }


def run_json(timeline: TimelineJson, expectations: Iterable[Expectation]) -> RunJson:
    return {**timeline, "expectations": list(map(expectation_json, expectations))}


def expectation_json(one: Expectation) -> ExpectationJson:
    return {"step": one.step, "claim": one.claim, "passed": one.passed, "message": one.explanation}


def _decision_json(decision: Decision) -> DecisionJson:
    return {
        "path": outer(decision.path),
        "loaded": decision.loaded,
        "reason": str(decision.reason),
        "detail": decision.detail,
        "chain": list(map(place_json, decision.chain)),
    }
