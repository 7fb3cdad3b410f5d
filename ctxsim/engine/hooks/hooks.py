"""What hooks add to a conversation. No hook is run: its output is worked out, given, or unknown."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ctxsim.engine import shell
from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import ToolCall
from ctxsim.engine.hooks import hook_matching, hook_output
from ctxsim.engine.hooks.hook_output import Said
from ctxsim.engine.items import Item
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import length

UNKNOWN = "A hook is never run, so one of size ? needs a sample: --hook-output MATCH=FILE, or hook_outputs."
ASYNC = "An async hook's text is shown where the hook starts; the client adds it later, at no fixed time."
OBJECTION = "hook_objection"
"""The reason of an item that holds a hook's word against a tool call. Other hook items have their event's name."""
_WRAPPING = 15
_OVER_CAP_WRAPPING = 125


@dataclass(frozen=True)
class Fired:
    items: tuple[Item, ...] = ()
    refuser: Hook | None = None
    approves: bool = False


def add(state: State, event: str, subject: str | None = None, call: ToolCall | None = None) -> None:
    state.add(*fire(state, event, subject, call).items)


def fire(
    state: State, event: str, subject: str | None = None, call: ToolCall | None = None, *, managed_only: bool = False
) -> Fired:
    """Work out the hooks of `event` whose matcher takes `subject`. The caller puts their text in its place."""
    if state.observed.hook_texts is not None:
        return Fired()
    items: list[Item] = []
    refuser, approves = None, False
    for hook in _due(state, event, subject, call):
        if managed_only and hook.scope != "managed":
            continue
        said = _hear(state, hook)
        if said and said.verdict == "ask" and state.setup.launch.mode == "terminal":
            said = replace(said, objection="", verdict="allow")  # the user is taken to approve
        items += _items(state, hook, said)
        if said and said.verdict in ("deny", "ask"):
            refuser = refuser or hook
        approves |= said is not None and said.verdict == "allow"
        if hook.once:
            state.extras.skill_hooks = tuple(other for other in state.extras.skill_hooks if other is not hook)
    return Fired(tuple(items), refuser, approves)


def add_observed(state: State) -> None:
    for event, text in state.observed.hook_texts or ():
        state.add(Item("hook", None, text, state.world.count(text), event, wrapping=_WRAPPING))


def watch_reads(state: State) -> bool:
    """Whether a hook could hear of a read, whatever its `if`. A skill's counts even in a subagent."""
    return any(
        hook.event == "PostToolBatch"
        or (hook.event in ("PreToolUse", "PostToolUse") and hook_matching.takes(hook, "Read"))
        for hook in (*_active(state), *state.extras.skill_hooks)
    )


def _active(state: State) -> tuple[Hook, ...]:
    extras = state.extras
    own = (*(extras.agent.hooks if extras.agent else ()), *(() if state.is_subagent else extras.skill_hooks))
    return (*extras.catalog.hooks, *own)


def _due(state: State, event: str, subject: str | None, call: ToolCall | None) -> list[Hook]:
    due: dict[tuple[str, str | None, str | None], Hook] = {}
    for hook in _active(state):
        if hook.event == event and hook_matching.applies(state.setup, hook, subject, call, state.shell_folder):
            due.setdefault((hook.command, hook.root, hook.condition), hook)
    return list(due.values())


def _hear(state: State, hook: Hook) -> Said | None:
    """None if what the hook prints is unknown."""
    setup, dialect = state.setup, state.client.extras
    samples = setup.launch.assumed.hook_outputs
    if match := max((match for match in samples if match in hook.command), key=len, default=None):
        return hook_output.interpret(hook.event, samples[match], 0, dialect)
    if hook.is_shell:
        variables = {"CLAUDE_PROJECT_DIR": setup.cwd} | ({"CLAUDE_PLUGIN_ROOT": hook.root} if hook.root else {})
        command = hook.command.replace("${CLAUDE_PLUGIN_ROOT}", hook.root) if hook.root else hook.command
        outcome = shell.run(command, state.fs, folder=state.shell_folder, home=setup.launch.home, variables=variables)
        if outcome.output is not None and outcome.status is not None:
            return hook_output.interpret(hook.event, outcome.output, outcome.status, dialect)
    return hook_output.interpret(hook.event, samples[hook.event], 0, dialect) if hook.event in samples else None


def _items(state: State, hook: Hook, said: Said | None) -> Iterator[Item]:
    def item(text: str | None, reason: str, *, cut: bool = False) -> Item:
        tokens, wrapping = state.world.count(text or ""), _WRAPPING + cut * _OVER_CAP_WRAPPING
        state.decide(Decision(path, Reason.HOOK_OUTPUT, hook.event, (hook.place,), tokens=tokens))
        known = text is not None
        return Item(
            "hook",
            path,
            text,
            tokens,
            reason,
            known,
            wrapping=wrapping * known,
            scope=hook.scope,
            cut=cut,
            name=hook.command,
        )

    path = hook.place.path
    if said is None:
        state.note(UNKNOWN)
        yield item(None, hook.event)
        return
    if said.objection != "":
        yield item(said.objection, OBJECTION)
    if said.context:
        kept = hook_output.delivered(hook.event, said.context, state.client.extras)
        yield item(kept, hook.event, cut=kept != said.context)
        if kept != said.context:
            lost = state.world.count(said.context) - state.world.count(kept)
            state.decide(Decision(path, Reason.OVER_CAP, f"{length(said.context):,}", (hook.place,), tokens=lost))
        if hook.is_async:
            state.note(ASYNC)
    elif said.objection == "":
        state.decide(Decision(path, Reason.HOOK_SILENT, said.silent_because, (hook.place,)))
