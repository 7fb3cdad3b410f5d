"""The Grep and Glob tools. They load no instructions, and the size of their result is unknown."""

from ctxsim.engine.decisions import failure, no_trigger
from ctxsim.engine.details import Cause
from ctxsim.engine.events import Glob, Grep
from ctxsim.engine.state.state import State
from ctxsim.engine.tools.calls import Tool


def _accepts(state: State, event: Grep | Glob) -> bool:
    return not state.client.refuses_bad_search_path or _can_search(state, event)


def _search(state: State, event: Grep | Glob) -> bool:
    if not _can_search(state, event):
        return False
    state.decide(no_trigger(event.path, Cause.SEARCH))
    state.add_text("tool_result", event.path, None, event.name)
    return True


def _can_search(state: State, event: Grep | Glob) -> bool:
    found = state.fs.is_folder(event.path) or (isinstance(event, Grep) and state.fs.stat(event.path))
    return state.allow_unless(None if found else failure(event.path, Cause.NO_SUCH_FOLDER))


SEARCH = Tool(_search, _accepts)
