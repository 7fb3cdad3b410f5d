"""A conversation that can be played forward."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from ctxsim.api.context import Context, public_steps
from ctxsim.api.drawing import Drawn, Record
from ctxsim.api.launch.options import StrPath
from ctxsim.engine.context import Step
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.paths import native

if TYPE_CHECKING:
    from ctxsim.analysis.moving.sections import Section
    from ctxsim.analysis.prices import Cost
    from ctxsim.api.explaining import Match, Why
    from ctxsim.engine.conversation.conversation import Conversation
    from ctxsim.report.html.view import View


def parsed(event: Event | str) -> Event:
    from ctxsim.engine import events

    made = events.parse(event) if isinstance(event, str) else event
    if not isinstance(made, Event):
        raise TypeError(f"{event!r} is not an event, such as Read('src/a.py') or Compact().")
    return made.with_paths(native.inner)


class Session(Drawn):
    """An immutable conversation. `Project.start()` gives the first."""

    def __init__(self, conversation: "Conversation") -> None:
        self._conversation = conversation

    def apply(self, *events: Event | str) -> "Session":
        """Return the session after `events`: objects, or words such as "read:src/a.py". This one stays as it is."""
        conversation = self._conversation
        for event in events:
            conversation = conversation.after(parsed(event))
        return Session(conversation)

    @cached_property
    def context(self) -> Context:
        """What the model holds now."""
        conversation = self._conversation
        return Context(conversation.latest, conversation.history, conversation.state.setup)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """One for the start, and one for each event."""
        return public_steps(tuple(self._conversation.history), self._conversation.state.setup)

    def records(self) -> list[Record]:
        """Return one plain row for each step, with its tokens in all and for each kind of item."""
        kinds = [Counter[str]() for _ in self.steps]
        for tokens, step in zip(kinds, self.steps, strict=True):
            for item in step.context:
                tokens[item.kind] += item.tokens
        zeros = {kind: 0 for tokens in kinds for kind in tokens}
        return [
            {
                "step": number,
                "event": step.event and str(step.event),
                "tokens": step.context.tokens,
                "at_least": step.context.at_least,
                "overhead": step.context.overhead,
                **zeros,
                **kinds[number],
            }
            for number, step in enumerate(self.steps)
        ]

    def why(self, path: StrPath, line: int | None = None) -> "Why":
        """Explain why a file, or one `line` of it, is in context, or why not and what would load it."""
        from ctxsim.api.explaining import why

        return why(self._conversation, self._locate(path), line)

    def find(self, phrase: str) -> "list[Match]":
        """Find every line of instructions that holds `phrase`, and say of each whether it is in context.

        Letter case is ignored, and any white space matches any other. The lines that are in context come first.
        """
        from ctxsim.api.explaining import find

        return find(self._conversation, phrase)

    def sections(self) -> "list[Section]":
        """Return the headings of the instruction files that are in context, in order, with the tokens under each."""
        from ctxsim.analysis.moving.sections import in_context

        return in_context(self._conversation.state.world, self._conversation.latest.context.instructions)

    def cost(
        self,
        turns: int | None = None,
        *,
        input: float | None = None,
        cache_write: float | None = None,
        cache_read: float | None = None,
        cache_write_1h: float | None = None,
    ) -> "Cost":
        """Price the input of the first `turns` steps, by default of all.

        Without prices, it uses the model's list prices, in US dollars. Your own are per million tokens, and need
        `input`. For a cached figure, add `cache_read` with `cache_write` (five minutes), `cache_write_1h` or both.
        """
        from ctxsim.analysis.prices import OwnPrices, cost

        return cost(self._conversation, turns, OwnPrices(input, cache_write, cache_read, cache_write_1h))

    def __repr__(self) -> str:
        return f"<Session after {len(self.steps) - 1} events: {self.context.tokens:,} tokens>"

    def _view(self) -> "View":
        from ctxsim.report.html.timeline import view

        return view(self._conversation)

    def _locate(self, path: StrPath) -> str:
        if path == MANAGED_SETTINGS:
            return MANAGED_SETTINGS
        return self._conversation.state.setup.typed(native.inner(path))
