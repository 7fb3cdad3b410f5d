"""Playing one prompt or tool call so that it ends as the log says it did, whatever the files hold today."""

from dataclasses import replace

from ctxsim.engine import events
from ctxsim.engine.conversation import operations
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import Item, Kind
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.parts import Postponed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World
from ctxsim.transcripts import history
from ctxsim.transcripts.conversation import ReplayedConversation
from ctxsim.transcripts.logged import LoggedEvent, OtherCall

_CALL_KINDS = ("read", "write", "tool_result")


def play(replayed: ReplayedConversation, logged: LoggedEvent, postponed: Postponed | None) -> None:
    """With `postponed`, its triggers are added to that list, and load nothing yet."""
    state, event, observed = replayed.state, logged.event, Observed(hook_texts=tuple(logged.hooks))
    if isinstance(event, OtherCall | events.Subagent) or (logged.failed and not isinstance(event, events.Read)):
        operations.add_hook_output(state, observed)
        return
    if isinstance(event, events.Bash) and logged.folder and state.fs.is_folder(logged.folder):
        state.process.move_shell(logged.folder)
    elif isinstance(event, events.Write | events.Edit):
        # The change is made here. The engine then plays a call that cannot fail and leaves the text alone.
        replayed.past.put(state, event.path, event.text if isinstance(event, events.Write) else _edited(state, logged))
        state.remember(event.path, SeenAs.READ)
        event = type(event)(event.path)
    elif isinstance(event, events.Read) and not logged.failed and not state.fs.stat(event.path):
        replayed.past.put(state, event.path, logged.found)
    replayed.play(event, observed, postponed)
    if isinstance(event, events.Read) and logged.failed and event.path not in state.seen_files:
        replayed.state.forget(event.path)


def with_logged_call(items: list[Item], logged: LoggedEvent, world: World) -> list[Item]:
    """Return `items` with the call and its result as the log has them, in place of the simulated ones."""
    event = logged.event
    if not isinstance(event, events.ToolCall):
        return items
    path, call = event.path if isinstance(event, events.FileEvent) else None, []
    if logged.sent is not None:
        call.append(world.item("write", path, None, event.name, tokens=world.count(logged.sent)))
    if logged.result != "" and (logged.failed or (logged.sent is None and logged.body is None)):
        kind: Kind = "read" if isinstance(event, events.Read) and not logged.failed else "tool_result"
        call.append(world.item(kind, path, logged.result, event.name))
    return [*call, *(item for item in items if item.kind not in _CALL_KINDS or item.reason != event.name)]


def with_logged_skill(items: list[Item], logged: LoggedEvent, replayed: ReplayedConversation) -> list[Item]:
    """Return `items` with the skill that the log has. One that is invoked again with the same text is only named."""
    if not logged.body or any(item.kind == "reference" for item in items):
        return items
    called = logged.event.subject.removeprefix("/").partition(" ")[0]
    name = next((item.name for item in items if item.kind == "skill" and item.name), called)
    skill = replayed.skill_item(name, logged.body, items, Reason.INVOKED)
    return history.swapped(items, lambda item: item.kind == "skill", [skill])


def without_text(event: events.Event) -> events.Event:
    """Drop a write's text, which a step does not need to keep."""
    return replace(event, text=None) if isinstance(event, events.Write) else event


def _edited(state: State, logged: LoggedEvent) -> str | None:
    text = state.fs.text(logged.event.subject) if logged.found is None else logged.found
    for old, new, times in logged.replacements:
        if not old:
            text = new
        elif text is not None:
            text = text.replace(old, new, times)
    return text
