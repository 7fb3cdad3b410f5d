"""A context as the API hands it out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ctxsim.api.drawing import Drawn, Record
from ctxsim.engine import context
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.context import Step

if TYPE_CHECKING:
    from ctxsim.report.html.view import View


class Context(context.Context, Drawn):
    """The items in context, in the order in which the model sees them. It is a sequence of `Item`."""

    def __init__(self, step: Step, history: Iterable[Step], setup: Setup) -> None:
        super().__init__(step.context._contents)
        self._step, self._history, self._setup = step, history, setup

    def records(self) -> list[Record]:
        """Return one plain row for each item, as `pandas.DataFrame` takes them."""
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

    def _view(self) -> "View":
        from ctxsim.report.html.context import view

        return view(self, self._steps(), self._setup)

    def _steps(self) -> Iterator[Step]:
        """Return the steps that led here."""
        for step in self._history:
            yield step
            if step is self._step:
                return


def public_steps(steps: Sequence[Step], setup: Setup) -> tuple[Step, ...]:
    """Return the steps with contexts that can draw themselves."""
    return tuple(
        replace(
            step,
            context=Context(step, steps, setup),
            subagent=step.subagent and public_steps(step.subagent, setup),
        )
        for step in steps
    )
