"""What an agent brings to a conversation: its entry in the listing, its prompt and its memory."""

from collections.abc import Iterator
from dataclasses import replace

from ctxsim import paths
from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.details import Because, Cause, Name
from ctxsim.engine.instructions import memory
from ctxsim.engine.items import Item, Scope
from ctxsim.engine.state.state import State
from ctxsim.text.cutoff import cut
from ctxsim.text.javascript import first_units, length, trim

_ENTRY_WRAPPING = 10
_LONGEST_QUOTE = 80


def send_listing(state: State) -> None:
    """List the agents that this conversation has not been told of."""
    if state.setup.bare or not state.has_tool("Agent"):
        return
    for agent in state.process.agents:
        if agent.path is None or agent.name in state.conversation.listed_agents:
            continue
        if denied := state.world.denials.of_name("Agent", agent.name):
            state.decide(replace(denied, path=agent.path))
            continue
        entry = f"- {agent.name}: {agent.description}"
        listed = Decision(agent.path, Reason.LISTED, Name(agent.name), tokens=state.world.count(entry))
        state.add(
            state.admit(listed, "agent_listing", entry, wrapping=_ENTRY_WRAPPING, scope=agent.scope, name=agent.name)
        )
    state.conversation.record_listed_agents(agent.name for agent in state.process.agents)


def prompt(state: State, agent: Agent) -> Iterator[Item]:
    if agent.definition and (text := trim(agent.definition.body)):
        details = Because(Cause.AGENT_PROMPT, agent.name)
        decision = Decision(agent.definition.path, Reason.SYSTEM_PROMPT, details, tokens=state.world.count(text))
        yield state.admit(decision, "agent_prompt", text, scope=agent.scope, name=agent.name)


def memory_folders(state: State) -> dict[Scope, str]:
    """A project's are looked for where a `cd` has left the shell (agent-memory-follows-cd)."""
    return {
        "user": paths.child(state.setup.config_dir, "agent-memory"),
        "project": paths.child(state.shell_folder, ".claude/agent-memory"),
        "local": paths.child(state.shell_folder, ".claude/agent-memory-local"),
    }


def memory_path(state: State, agent: Agent) -> str | None:
    """Return where its MEMORY.md is looked for, or None if it has no memory."""
    folders = (folder for scope, folder in memory_folders(state).items() if scope == agent.memory)
    return next((paths.join(folder, agent.name.replace(":", "-"), "MEMORY.md") for folder in folders), None)


def memory_index(state: State, agent: Agent) -> Iterator[Item]:
    """Its MEMORY.md, raw, and cut as auto memory is (agent-memory-raw-and-fresh, agent-memory-limits)."""
    setup, world = state.setup, state.world
    for scope in memory_folders(state):
        if scope != agent.memory or not (path := memory_path(state, agent)):
            continue
        # Memory in the repository is there for every clone.
        if off := memory.switched_off(setup) if scope == "user" else setup.memory_off:
            state.decide(off.skips(path))
        elif not (text := trim(world.fs.text(path) or "")):
            state.decide(Decision(path, Reason.EMPTY if world.fs.is_file(path) else Reason.MISSING))
        else:
            yield from _memory_items(state, agent, scope, path, text)


def _memory_items(state: State, agent: Agent, scope: Scope, path: str, text: str) -> Iterator[Item]:
    kept = cut(text, state.client.memory_cutoff._replace(cleans=False))
    tokens, wrapping = state.world.count(kept.text), state.client.wrapping.memory_warning[kept.by] if kept.by else 0
    raw = state.fs.text(path) or ""
    first_lost = (Place(path, raw.count("\n", 0, raw.index(text)) + kept.kept_lines + 1),) if kept.by else ()
    decision = Decision(path, Reason.SYSTEM_PROMPT, Because(Cause.AGENT_MEMORY, agent.name), first_lost, tokens=tokens)
    cut_off = kept.by is not None
    yield state.admit(decision, "agent_memory", kept.text, wrapping=wrapping, scope=scope, cut=cut_off, name=agent.name)
    rest = text[len(kept.text) :]
    if state.client.quotes_dropped_memory_line and rest.startswith("\n") and (quote := _quote(rest)):
        yield state.world.item("reminder", path, quote, "memory_limit", decision=decision)


def _quote(dropped: str) -> str:
    line = trim(dropped[1:].partition("\n")[0])
    if length(line) <= _LONGEST_QUOTE:
        return line
    start = first_units(line, _LONGEST_QUOTE - 1)
    words = start.rpartition(" ")[0]
    return words if length(words) > _LONGEST_QUOTE // 2 else start
