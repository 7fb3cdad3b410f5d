"""Playing one prompt or tool call so that it ends as the log says it did, whatever the files hold today."""

from collections.abc import Callable
from dataclasses import replace

from ctxsim.engine import events
from ctxsim.engine.decisions import Reason
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import agents_md, lazy
from ctxsim.engine.items import Item, Kind, Log
from ctxsim.engine.state.ledger import Ledger
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.transcripts import history
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.logged import LoggedEvent, OtherCall

Count = Callable[[str], int]
_CALL_KINDS = ("read", "write", "tool_result")


def play(side: ReplayedConversation, act: LoggedEvent) -> None:
    event, observed = act.event, Observed(hook_texts=tuple(act.hooks))
    state = side.state
    if isinstance(event, OtherCall | events.Subagent) or (act.failed and not isinstance(event, events.Read)):
        state.event.observed = observed
        hooks.add_observed(state)
        return
    if isinstance(event, events.Bash) and act.folder and state.fs.is_folder(act.folder):
        state.process.move_shell(act.folder)
    elif isinstance(event, events.Write | events.Edit):
        # The change is made here. The engine then plays a call that cannot fail and leaves the text alone.
        side.past.put(state, event.path, event.text if isinstance(event, events.Write) else _edited(state, act))
        state.remember(event.path, SeenAs.READ)
        event = type(event)(event.path)
    elif isinstance(event, events.Read) and not act.failed and not state.fs.stat(event.path):
        side.past.put(state, event.path, act.found)
    side.play(event, observed)
    if isinstance(event, events.Read) and act.failed and event.path not in state.seen_files:
        side.state.seen_files.pop(event.path, None)


def with_logged_sizes(items: list[Item], act: LoggedEvent, count: Count) -> list[Item]:
    """`items` with the call and its result as the log has them, in place of the simulated ones."""
    event = act.event
    if not isinstance(event, events.ToolCall):
        return items
    path, logged = event.path if isinstance(event, events.FileEvent) else None, []
    if act.sent is not None:
        logged.append(Item("write", path, None, count(act.sent), event.name))
    if act.result != "" and (act.failed or (act.sent is None and act.body is None)):
        kind: Kind = "read" if isinstance(event, events.Read) and not act.failed else "tool_result"
        tokens = count(act.result or "")
        logged.append(Item(kind, path, act.result, tokens, event.name, size_known=act.result is not None))
    return [*logged, *(item for item in items if item.kind not in _CALL_KINDS or item.reason != event.name)]


def with_logged_skill(side: ReplayedConversation, items: list[Item], act: LoggedEvent) -> list[Item]:
    """A skill that is invoked again with the same text is only referred to."""
    if not act.body or any(item.kind == "reference" for item in items):
        return items
    called = act.event.subject.removeprefix("/").partition(" ")[0]
    name = next((item.name for item in items if item.kind == "skill" and item.name), called)
    logged = side.skill(name, act.body, items, Reason.INVOKED)
    return history.swapped(items, lambda item: item.kind == "skill", [logged])


def instructions_for(state: State, path: str) -> list[str]:
    """The lazy files that a read of `path` would load if none were in context."""
    trial = state.as_trial()
    (
        trial.conversation.log,
        trial.conversation.seen_files,
        trial.conversation.copies,
        trial.conversation.agents_md_seen,
    ) = (
        Log(),
        Ledger(),
        {},
        frozenset(),
    )
    lazy.trigger(trial, path)
    agents_md.on_read(trial, path)
    return [item.path for item in trial.conversation.log if item.kind == "instructions" and item.path]


def shown_event(act: LoggedEvent) -> events.Event:
    """Without a write's text, which a step need not hold on to."""
    return replace(act.event, text=None) if isinstance(act.event, events.Write) else act.event


def _edited(state: State, act: LoggedEvent) -> str | None:
    text = state.fs.text(act.event.subject) if act.found is None else act.found
    for old, new, times in act.replacements:
        if not old:
            text = new
        elif text is not None:
            text = text.replace(old, new, times)
    return text
