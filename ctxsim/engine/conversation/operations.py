"""The changes that a replay makes to the state, where a transcript shows what really happened.

Code outside the engine never assigns a field of the state. It calls one of these, on a state that `State.next` or an
event has just made.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ctxsim.engine.config.launch import Launch
from ctxsim.engine.hooks import hooks
from ctxsim.engine.instructions import agents_md, lazy
from ctxsim.engine.items import Item, Log
from ctxsim.engine.state.ledger import Ledger
from ctxsim.engine.state.observed import Observed
from ctxsim.engine.state.parts import Postponed
from ctxsim.engine.state.seen_files import SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.tools import calls
from ctxsim.engine.tracking_world import TrackingWorld
from ctxsim.engine.world import World


def replace_history(state: State, items: Iterable[Item], *, since: Log[Item] | None = None) -> None:
    """Put `items` in place of the whole history, or of what was added after the history was `since`."""
    state.conversation.log = Log(latest=tuple(items)) if since is None else since.plus(*items)


def set_last_exchange(state: State, items: Sequence[Item]) -> None:
    """Make `items` what the automatic compaction that comes next will keep."""
    conversation = state.conversation
    conversation.log_at_reply = conversation.log
    conversation.calls_of_reply = frozenset(item.path for item in items if item.path)
    state.add(*items)


def load_postponed(state: State, postponed: Postponed) -> None:
    """Load what one of a reply's calls has triggered, now that all of them have run."""
    state.event.postponed = postponed
    calls.load_postponed(state)


def replace_front(state: State, items: Iterable[Item]) -> None:
    """Put `items` in place of what stands before the history."""
    state.conversation.front = tuple(items)


def replace_startup_files(state: State, items: Iterable[Item]) -> None:
    """Put `items` in place of what the latest search for startup files found. Subagents start with these."""
    state.conversation.startup = state.conversation.startup._replace(items=tuple(items))
    state.conversation.startup_is_stale = False


def count_as_loaded(state: State, item: Item, *, differs_from_disk: bool) -> None:
    """Record a lazy file as if a trigger had loaded it. The caller puts the item in its place."""
    state.remember(item.path or "", SeenAs.LAZY, partial=differs_from_disk, item=item)
    state.conversation.record_copy(item)


def undo_load(state: State, before: State, path: str) -> None:
    """Let a lazy file that the latest event loaded load again. The caller takes the item out of the history."""
    state.conversation.agents_md_seen -= {path}
    state.forget(path)
    if path in before.seen_files:
        state.seen_files[path] = before.seen_files[path]


def keep_copies(state: State, before: State, loaded: Iterable[Item]) -> None:
    """Of the lazy files that have loaded since `before`, count only the texts of `loaded` as in context."""
    state.conversation.copies = before.conversation.copies
    for item in loaded:
        state.conversation.record_copy(item)


def forget_file(state: State, path: str) -> None:
    """Drop every record of a file, so that a resume does not bring one back either."""
    state.forget(path)
    state.conversation.calls.pop(path, None)


def add_hook_output(state: State, observed: Observed) -> None:
    """Add what hooks printed for a call that is not simulated."""
    state.event.observed = observed
    hooks.add_observed(state)


def withdraw_note(state: State, note: str) -> None:
    state.event.notes = [other for other in state.event.notes if other != note]


def inherit_context(fork: State, parent: State) -> None:
    """Give a forked subagent all that its parent holds, in place of its own start."""
    own, theirs = fork.conversation, parent.conversation
    own.front, own.log, own.copies, own.seen_files = theirs.front, theirs.log, theirs.copies, theirs.seen_files.copy()
    own.unrecognised = theirs.unrecognised


def change_launch(state: State, launch: Launch) -> None:
    """Go on with another launch: one with another model, or for the next resume an upgraded Claude Code."""
    state.world = World(replace(state.setup, launch=launch), state.fs)


def keep_results_across_writes(state: State) -> None:
    """From here to the next resume, let a write drop only the computed results that it can change."""
    if not isinstance(state.world, TrackingWorld):
        state.world = TrackingWorld(state.setup, state.fs)


def may_need_more(state: State, path: str, present: Collection[str | None]) -> bool:
    """Return False only if each of `lazy_files_for` is among `present`."""
    loads_agents_md = state.conversation.startup.agents_md_obstacle is None
    return loads_agents_md or not all(file in present for file in lazy.offered(state, path))


def lazy_files_for(state: State, path: str) -> list[str]:
    """Return the lazy files that a read of `path` would load if none were in context. `state` stays as it is."""
    trial = state.as_trial()
    emptied = trial.conversation
    emptied.log, emptied.seen_files, emptied.copies, emptied.agents_md_seen = Log(), Ledger(), {}, frozenset()
    emptied.unrecognised = frozenset()
    lazy.trigger(trial, path)
    agents_md.on_read(trial, path)
    return [item.path for item in emptied.log if item.kind == "instructions" and item.path]
