"""A context as the API hands it out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ctxsim.api.drawing import Drawn, Record
from ctxsim.engine import context
from ctxsim.engine.context import Step
from ctxsim.engine.conversation.conversation import Conversation


class Context(context.Context, Drawn):
    """The items in context, in the order in which the model sees them."""

    _conversation: Conversation
    _history: Iterable[Step]
    _step: Step

    @classmethod
    def _at(cls, step: Step, history: Iterable[Step], conversation: Conversation) -> "Context":
        return cls._from(step.context, _step=step, _history=history, _conversation=conversation)

    def records(self) -> list[Record]:
        """One for each item."""
        return [
            {
                "kind": item.kind,
                "path": item.path,
                "name": item.name,
                "scope": item.scope,
                "reason": str(item.reason),
                "lines": item.lines,
                "tokens": item.tokens if item.size_known else None,
                "cut": item.cut,
                "certain": item.certain,
            }
            for item in self
        ]

    def _steps(self) -> Iterator[Step]:
        """Those that led here."""
        for step in self._history:
            yield step
            if step is self._step:
                return


def drawn_steps(steps: Sequence[Step], conversation: Conversation) -> tuple[Step, ...]:
    return tuple(
        replace(
            step,
            context=Context._at(step, steps, conversation),
            subagent=step.subagent and drawn_steps(step.subagent, conversation),
        )
        for step in steps
    )
