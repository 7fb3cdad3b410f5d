"""The reminder that follows the model's write of a MEMORY.md near or over its limit."""

from ctxsim import paths
from ctxsim.engine.agents import agents
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import FileEvent
from ctxsim.engine.instructions import memory, sources
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import length, trim

_NEAR = 0.8
_NEAR_TOKENS, _OVER_TOKENS = 86, 135


def after_write(state: State, event: FileEvent) -> None:
    setup, path = state.setup, event.path
    if paths.name(path) != "MEMORY.md" or memory.switched_off(setup):
        return
    is_agents = paths.parent(paths.parent(path)) in agents.memory_folders(state).values()
    if not (is_agents or path == memory.index_path(setup)):
        return
    source = sources.read(state.world, path)
    if isinstance(source, Reason):
        return
    text, cutoff = trim(source.document.text), state.client.memory_cutoff
    share = max((text.count("\n") + 1) / cutoff.lines, length(text) / cutoff.units)
    if share >= _NEAR:
        name, wrapping = ("over its limit", _OVER_TOKENS) if share > 1 else ("near its limit", _NEAR_TOKENS)
        state.add(state.world.item("reminder", path, None, "memory_limit", tokens=0, wrapping=wrapping, name=name))
