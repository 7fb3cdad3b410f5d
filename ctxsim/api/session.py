"""A conversation that can be played forward."""

from ctxsim.analysis.why import Why, why
from ctxsim.api.options import StrPath
from ctxsim.engine import event_words
from ctxsim.engine.context import Context, Step
from ctxsim.engine.conversation import Conversation
from ctxsim.engine.events import Event
from ctxsim.engine.items import MANAGED_SETTINGS
from ctxsim.fs import native, paths


class Session:
    """An immutable conversation. `Project.start()` gives the first."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def apply(self, *events: Event | str) -> "Session":
        """The session after `events`, which may be given as on the command line. This one stays as it is."""
        conversation = self._conversation
        for event in events:
            parsed = event_words.parse(event) if isinstance(event, str) else event
            if not isinstance(parsed, Event):
                raise TypeError(f"{event!r} is not an event, such as Read('src/a.py') or Compact().")
            conversation = conversation.after(parsed.with_paths(native.inner))
        return Session(conversation)

    @property
    def context(self) -> Context:
        """What the model holds now."""
        return self._conversation.latest.context

    @property
    def steps(self) -> tuple[Step, ...]:
        """One for the start, and one for each event."""
        return tuple(self._conversation.history)

    def why(self, path: StrPath, line: int | None = None) -> Why:
        """Why a file, or one line of it, is in context, or why not and what would load it."""
        return why(self._conversation, self._locate(path), line)

    def __repr__(self) -> str:
        return f"<Session after {len(self.steps) - 1} events: {self.context.tokens:,} tokens>"

    def _locate(self, path: StrPath) -> str:
        if path == MANAGED_SETTINGS:
            return MANAGED_SETTINGS
        setup = self._conversation.turn.setup
        return paths.locate(native.inner(path), setup.cwd, setup.launch.home)
