"""A replay as a scenario that guards what loaded. Of what the user or the model wrote, it holds only commands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ctxsim import paths
from ctxsim.engine import events
from ctxsim.engine.context import Step
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.events import Event
from ctxsim.engine.items import FILE_KINDS, MANAGED_SETTINGS, Log
from ctxsim.transcripts import history
from ctxsim.transcripts.steps import ReplayedStep

Entry = str | dict[str, Any]


class ScenarioWriter:
    """It plays the events on today's files as they come, and expects only what loads there."""

    def __init__(self, start: Conversation) -> None:
        self._conversation, self._setup = start, start.state.setup
        self._entries: list[Entry] = []
        self.left_out: dict[str, None] = {}
        """Files that loaded in the conversation, and are not certain to in the scenario."""

    def add(self, replayed: ReplayedStep) -> None:
        for event in _events(replayed):
            state = self._conversation.state.next()
            history.fold(state)
            self._conversation = Conversation(state, Log()).after(event)
            self._entries.append(self._entry(event, replayed, self._conversation.latest))
        self._entries += self._expected(replayed, self._conversation.latest)

    def scenario(self, session: str, run_from: str, args: Sequence[str]) -> dict[str, Any]:
        """Return the scenario as its file has it. `run_from` is the folder that `ctxsim run` will start in."""
        launch = self._setup.launch
        return {
            "schema": 1,
            "about": f"What loaded in session {session}.",
            "cwd": paths.relative(self._setup.cwd, run_from) or ".",
            "client": launch.client.version,
            "mode": launch.mode,
            "args": list(args),
            "events": self._entries,
        }

    def _entry(self, event: Event, replayed: ReplayedStep, step: Step) -> Entry:
        if not isinstance(event, events.Subagent):
            return str(event.with_paths(self._name))
        entries: list[Entry] = []
        simulated = iter(step.subagent or ())
        latest = next(simulated, None)
        for inner in replayed.subagent or ():
            for call in _calls([inner]):
                latest = next(simulated, None)
                entries.append(self._entry(call, inner, latest or replace(step, subagent=None)))
            entries += self._expected(inner, latest)
        return {"subagent": event.type, "events": entries}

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


def _events(replayed: ReplayedStep) -> Sequence[Event]:
    event = replayed.step.event
    loads = any(item.kind == "instructions" for item in replayed.entered)
    match event:
        case events.Subagent(kind) if replayed.subagent:
            return [events.Subagent(kind, _calls(replayed.subagent))]
        case events.Read() if loads:
            return [event]
        case _ if replayed.failed:
            return []
        case events.Prompt():
            skills = (events.Prompt(f"/{item.name}") for item in replayed.entered if item.kind == "skill" and item.path)
            return [
                *skills,
                *(events.Mention(item.path or "") for item in replayed.entered if item.kind == "attachment"),
            ]
        case events.Skill(name):
            return [events.Skill(name)]
        case events.Bash() if loads:
            return [event]
        case events.Read() | events.Write() | events.Edit() | events.Mention() | events.Compact() | events.Resume():
            return [event]
    return []


def _calls(steps: Iterable[ReplayedStep]) -> list[Event]:
    return [event for replayed in steps for event in _events(replayed) if isinstance(event, events.ToolCall)]
