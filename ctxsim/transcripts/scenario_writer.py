"""A replay as a scenario that guards what loaded. Of what the user or the model wrote, it holds only commands."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ctxsim import paths
from ctxsim.engine import events
from ctxsim.engine.context import Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.event_base import Event
from ctxsim.engine.items import FILE_KINDS, MANAGED_SETTINGS, Log
from ctxsim.transcripts import history
from ctxsim.transcripts.logged import as_one_reply
from ctxsim.transcripts.steps import ReplayedStep

Entry = str | dict[str, Any]
_Written = tuple[Event, Sequence[ReplayedStep]]
"""An event of the scenario. That of a subagent comes with its steps in the log."""
_NOTHING = events.Bash("true")
"""It stands for an exchange that the scenario leaves out, so that an `auto-compact` does not keep an earlier one."""


class ScenarioWriter:
    """It plays the events on today's files as they come, and expects only what loads there."""

    def __init__(self, start: Conversation) -> None:
        """`start` must never compact by itself."""
        self._conversation, self._setup = start, start.state.setup
        self._entries: list[Entry] = []
        self._latest: ReplayedStep | None = None
        self.left_out: dict[str, None] = {}
        """Files that loaded in the conversation, and are not certain to in the scenario."""

    def add(self, replayed: ReplayedStep) -> None:
        for event, inner in _events(replayed, self._latest):
            state = self._conversation.state.next()
            history.fold(state)
            self._conversation = Conversation(state, Log()).after(event)
            self._entries.append(self._entry(event, inner, self._conversation.latest))
        self._entries += self._expected(replayed, self._conversation.latest)
        self._latest = replayed

    def scenario(self, session: str, cwd_keys: Mapping[str, str], args: Sequence[str]) -> dict[str, Any]:
        """Return the scenario as its file has it. `cwd_keys` say where it is launched."""
        launch = self._setup.launch
        return {
            "schema": 1,
            "about": f"What loaded in session {session}.",
            **cwd_keys,
            "client": launch.client.version,
            **({"model": launch.model} if launch.model else {}),
            "mode": launch.mode,
            "env": {"DISABLE_AUTO_COMPACT": "1"},
            "args": list(args),
            "events": self._entries,
        }

    def _entry(self, event: Event, inner: Sequence[ReplayedStep] = (), step: Step | None = None) -> Entry:
        """For a subagent, `inner` is what it did in the log, and `step` is its event as the scenario plays it."""
        match event:
            case events.Parallel(calls):
                return {"parallel": [self._entry(call) for call in calls]}
            case events.Read(path, offset=offset, limit=limit) if offset or limit or "#L" in path:
                lines = {"offset": offset, "limit": limit}
                return {"read": self._name(path)} | {key: value for key, value in lines.items() if value}
            case events.Subagent(kind):
                return {"subagent": kind, "events": list(self._subagent_entries(inner, step))}
        return str(event.with_paths(self._name))

    def _subagent_entries(self, inner: Sequence[ReplayedStep], step: Step | None) -> Iterator[Entry]:
        simulated = iter((step.subagent if step else None) or ())
        latest = next(simulated, None)
        for replayed, calls in _in_subagent(inner):
            for call, nested in calls:
                latest = next(simulated, None)
                yield self._entry(call, nested, latest)
            yield from self._expected(replayed, latest)

    def _expected(self, replayed: ReplayedStep, step: Step | None) -> Iterator[Entry]:
        held = {item.path for item in step.context if item.certain and item.kind in FILE_KINDS} if step else set()
        # What a compaction brings back depends on modification times, which differ between checkouts.
        is_compaction = isinstance(replayed.step.event, events.Compact)
        loaded = [
            item for item in replayed.entered if item.kind == "instructions" and not (item.lazy and is_compaction)
        ]
        ours = dict.fromkeys(item.path for item in loaded if item.path and self._is_ours(item.path))
        self.left_out |= dict.fromkeys(path for path in ours if path not in held)
        if names := [self._name(path) for path in ours if path in held]:
            yield {"expect": {"loaded": names}}

    def _is_ours(self, path: str) -> bool:
        """Return whether every clone of the repository has it."""
        root, fs = self._setup.root, self._conversation.state.fs
        return path != MANAGED_SETTINGS and paths.is_within(path, root) and not fs.ignores(path, root)

    def _name(self, path: str) -> str:
        setup = self._setup
        if paths.is_within(path, setup.root):
            name = paths.relative(path, setup.cwd) or "."
            return f"./{name}" if name.startswith("~") else name
        return f"~/{paths.relative(path, setup.launch.home)}" if paths.is_within(path, setup.launch.home) else path


def _events(replayed: ReplayedStep, before: ReplayedStep | None = None) -> list[_Written]:
    """Return what the scenario has for a step, which follows `before`."""
    match event := replayed.step.event:
        case events.ToolCall():
            return _calls(replayed)
        case events.Prompt():
            skills = (events.Prompt(f"/{item.name}") for item in replayed.entered if item.kind == "skill" and item.path)
            mentions = (events.Mention(item.path or "") for item in replayed.entered if item.kind == "attachment")
            return [(part, ()) for part in (*skills, *mentions)]
        case events.AutoCompact():
            kept = _events(before) if before and replayed.keeps_latest else []
            if not kept:
                return [(_NOTHING, ()), (event, ())]
            # The event keeps only tool calls, so a prompt that stayed is written again.
            return [
                (event, ()),
                *(written for written in kept if isinstance(written[0], events.Prompt | events.Mention)),
            ]
        case events.Mention() | events.Compact() | events.Resume():
            return [(event, ())]
    return []


def _calls(replayed: ReplayedStep) -> list[_Written]:
    """A subagent stands alone, before the other calls of its reply, so that it can have expectations."""
    subagents, calls = list[_Written](), list[events.ToolCall]()
    for outcome in replayed.outcomes:
        match event := outcome.event:
            case events.Subagent(kind) if outcome.subagent:
                inner = (call for _, written in _in_subagent(outcome.subagent) for call, _ in written)
                subagents.append((events.Subagent(kind, inner), outcome.subagent))
            case events.Read() if outcome.loads:
                calls.append(event)
            case _ if outcome.failed:
                pass
            case events.Skill(name):
                calls.append(events.Skill(name))
            case events.Bash() if outcome.loads:
                calls.append(event)
            case events.Read() | events.Write() | events.Edit():
                calls.append(event)
    return [*subagents, *((event, ()) for event in as_one_reply(calls))]


def _in_subagent(steps: Sequence[ReplayedStep]) -> Iterator[tuple[ReplayedStep, list[_Written]]]:
    for before, replayed in zip((None, *steps), steps, strict=False):
        yield replayed, [written for written in _events(replayed, before) if events.can_be_in_subagent(written[0])]
