"""Which hooks are due at each point of a conversation. `running` computes what they give."""

from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.event_base import ToolCall
from ctxsim.engine.hooks import hook_matching
from ctxsim.engine.hooks.fired import WRAPPING, Fired
from ctxsim.engine.items import Item
from ctxsim.engine.state.state import State

_NONE_FIRED = Fired()


def add(state: State, event: str, subject: str | None = None, call: ToolCall | None = None) -> None:
    if items := fire(state, event, subject, call).items:
        state.add(*items)


def fire(
    state: State, event: str, subject: str | None = None, call: ToolCall | None = None, *, managed_only: bool = False
) -> Fired:
    """Compute the hooks of `event` whose matcher takes `subject`. The caller puts their text in its place."""
    if state.event.observed.hook_texts is not None or not (due := _due(state, event, subject, call)):
        return _NONE_FIRED
    from ctxsim.engine.hooks import running  # many set-ups have no hook

    return running.run_all(state, event, subject, due, managed_only=managed_only)


def refuses_compaction(state: State, trigger: str) -> bool:
    """Return whether a PreCompact hook blocks a compaction, and if so, record that.

    Only after /compact does the model get its reason (hook-blocks-stop-and-compact, hook-blocks-automatic-compaction).
    """
    due = _due(state, "PreCompact", trigger, None) if state.event.observed.hook_texts is None else []
    if not due:
        return False
    from ctxsim.engine.hooks import running

    return running.refuses_compaction(state, trigger, due)


def add_observed(state: State) -> None:
    for event, text in state.event.observed.hook_texts or ():
        state.add(Item("hook", None, text, state.world.count(text), event, wrapping=WRAPPING))


def watch_reads(state: State) -> bool:
    """Return whether a hook could run for a read, whatever its `if`. A skill's counts even in a subagent."""
    return any(
        hook.event == "PostToolBatch"
        or (hook.event in ("PreToolUse", "PostToolUse") and hook_matching.takes(hook, "Read"))
        for hook in (*active(state), *state.process.skill_hooks)
    )


def active(state: State) -> tuple[Hook, ...]:
    """Return the hooks that can run in this conversation."""
    process, conversation = state.process, state.conversation
    declared = conversation.persona.agent.hooks if conversation.persona.agent else ()
    # A subagent's own hooks count only once it has started (skill-bundled-off-by-variable).
    of_agent = (hook for hook in declared if hook.event != "SubagentStart")
    of_skills = () if conversation.is_subagent else process.skill_hooks
    return (*process.catalog.hooks, *conversation.persona.inherited_hooks, *of_agent, *of_skills)


def _due(state: State, event: str, subject: str | None, call: ToolCall | None) -> list[Hook]:
    due: dict[tuple[str, str | None, str | None], Hook] = {}
    for hook in active(state):
        if hook.event == event and hook_matching.applies(state.setup, hook, subject, call, state.shell_folder):
            due.setdefault((hook.command, hook.root, hook.condition), hook)
    return list(due.values())
