"""A timeline as the extension holds it: a scenario, taken apart so that an event moves with its expectations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ctxsim.api import scenarios
from ctxsim.api.options import Options
from ctxsim.api.project import Project
from ctxsim.editor.folder import Folder
from ctxsim.editor.views.rows import Json
from ctxsim.paths import native
from ctxsim.scenarios import scenario as scenario_format
from ctxsim.scenarios.scenario import Scenario

_AS_IN_PYTEST: Options = {"project_only": True, "env": {}, "home": "/nonexistent"}
_FILE_EVENTS = ("read", "write", "edit", "mention", "touch", "grep", "glob", "change")


@dataclass(frozen=True)
class Timeline:
    settings: Json = field(default_factory=dict)
    expect: list[Json] = field(default_factory=list)
    moves: list[Json] = field(default_factory=list)

    @staticmethod
    def of(scenario: Scenario) -> "Timeline":
        settings = scenario.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude={"recorded"})
        entries, last = settings.pop("events", []), settings.pop("expect", None)
        timeline = Timeline({"cwd": scenario.cwd, **settings})
        for entry in (*entries, *([{"expect": last}] if last else ())):
            if isinstance(entry, dict) and "expect" in entry:
                timeline.expectations[-1].append(entry["expect"])
            else:
                # As an object, a subagent can be given calls.
                is_subagent = isinstance(entry, str) and entry.startswith("subagent:")
                event = {"subagent": entry.partition(":")[2]} if is_subagent else entry
                timeline.moves.append({"event": event, "expect": []})
        return timeline

    @property
    def expectations(self) -> list[list[Json]]:
        """For each step."""
        return [self.expect, *(move["expect"] for move in self.moves)]

    @property
    def in_memory(self) -> bool:
        return self.settings.get("files") is not None

    def until(self, step: int) -> "Timeline":
        return replace(self, moves=self.moves[:step])

    def with_paths(self, respell: Callable[[str], str]) -> "Timeline":
        moves = [move | {"event": _respelled(move["event"], respell)} for move in self.moves]
        return replace(self, moves=moves)

    def document(self, folder: Folder) -> Json:
        """In the form of a scenario file. What the pickers say counts where an opened scenario says nothing."""
        picked = {"client": folder.options.get("client"), "cwd": folder.launch_folder}
        settings = {key: value for key, value in picked.items() if value not in (None, ".")} | self.settings
        return {"schema": scenario_format.VERSION, **settings, "events": list(self._entries())}

    def scenario(self, folder: Folder) -> Scenario:
        located = self.with_paths(lambda path: folder.inward(native.inner(path)))
        return scenario_format.of(located.document(folder), "The timeline")

    def project(self, folder: Folder, *, as_tested: bool = False) -> Project:
        """As the user has it, or as pytest would launch it."""
        if not (self.settings or as_tested):
            return folder.project
        given = folder.options
        given.pop("client", None)
        if as_tested:
            given = {} if self.in_memory else _AS_IN_PYTEST
        project = scenarios.project_of(self.scenario(folder), folder.path, given)
        return project if self.in_memory else project.with_files(folder.unsaved)

    def _entries(self) -> Iterator[Any]:
        yield from ({"expect": expect} for expect in self.expect)
        for move in self.moves:
            yield move["event"]
            yield from ({"expect": expect} for expect in move["expect"])


def _respelled(entry: Any, respell: Callable[[str], str]) -> Any:
    if not isinstance(entry, dict):
        return entry
    changed = {key: respell(entry[key]) for key in _FILE_EVENTS if isinstance(entry.get(key), str)}
    inner = {"events": [_respelled(call, respell) for call in entry["events"]]} if "events" in entry else {}
    return entry | changed | inner
