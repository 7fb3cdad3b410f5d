"""What hooks, listings, the output style and injectors add at each point of a conversation."""

from collections.abc import Sequence

from ctxsim.engine.agents import agents, system_prompt
from ctxsim.engine.hooks import hooks, injection
from ctxsim.engine.items import Item
from ctxsim.engine.skills import skill_listing, skill_triggers
from ctxsim.engine.state.state import State


def at_session_start(state: State, source: str, history: Sequence[Item] = ()) -> None:
    """`source` is what a SessionStart hook's matcher sees: `startup`, `clear` or `resume`."""
    # A resume does not repeat what the same hook has said before.
    said = {item.text for item in history if item.reason == "SessionStart" and item.text}
    state.add(*(item for item in hooks.fire(state, "SessionStart", source).items if item.text not in said))
    injection.add(state, "start" if source == "startup" else source)
    system_prompt.send_style(state)
    agents.send_listing(state)
    skill_listing.send(state)


def after_compaction(state: State) -> None:
    agents.send_listing(state)
    if state.client.relists_skills_after_compaction:
        state.conversation.listed_skills = {}
        skill_listing.send(state)
    system_prompt.send_style(state)
    hooks.add(state, "SessionStart", "compact")
    injection.add(state, "compact")


def at_prompt(state: State) -> None:
    hooks.add(state, "UserPromptSubmit")
    injection.add(state, "prompt")


def after_rereads(state: State) -> None:
    """The files that Claude Code has read for its notices trigger skills (skill-triggered-by-own-reads)."""
    for path in state.conversation.reread:
        skill_triggers.trigger(state, path)
    state.conversation.reread = ()


def before_request(state: State, before: State | None = None) -> None:
    """The event is over, and the next request is put together. `before` is None at a start."""
    process, conversation = state.process, state.conversation
    skill_triggers.trigger_touched(state)
    if before and len(process.triggered_skills) > len(before.process.triggered_skills):
        skill_listing.send(state, after_trigger=True)
    has_triggered = process.triggered_skills or process.searched_skill_folders
    if has_triggered and state.client.skill_trigger_unranks_agents and not conversation.is_subagent:
        process.agents_are_unranked = True
    if before and conversation.is_subagent and not conversation.listed_agents:
        agents.send_listing(state)
    hooks.add_observed(state)
