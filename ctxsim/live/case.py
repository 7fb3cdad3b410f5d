"""A case: a scenario with its own files, and what real clients did with it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ctxsim import paths
from ctxsim.engine.events import Event, Subagent
from ctxsim.engine.tables.clients import Mode
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import Content
from ctxsim.live.playing import RawCall
from ctxsim.scenarios import contents, event_entries, scenario

HOME = "/home/dev"
PROJECT = "/home/dev/proj"

WrittenCase = Mapping[str, Any]
"""A case as its file has it."""


@dataclass(frozen=True)
class Case:
    """Every path is absolute. In a case for Windows, an event may also spell its path as Windows does."""

    files: Mapping[str, Content]
    cwd: str
    mode: Mode
    env: Mapping[str, str]
    args: Sequence[str]
    events: Sequence[Event]
    any_order: bool
    is_for_windows: bool = False


def parse(written: WrittenCase, source: str = "The case") -> Case:
    given = scenario.of({key: value for key, value in written.items() if key != "events"}, source)
    if given.platform == "macos" or (given.platform == "windows" and given.mode == "terminal"):
        raise CtxsimError(f"{source} cannot be recorded: only Linux can, and Windows in print mode.")
    is_for_windows = given.platform == "windows"

    def located(path: str) -> str:
        return path if is_for_windows and re.search(r"[:\\]", path) else paths.locate(path, PROJECT, HOME)

    return Case(
        files={paths.locate(path, PROJECT, HOME): contents.built(form) for path, form in (given.files or {}).items()},
        cwd=paths.locate(given.cwd, PROJECT, HOME),
        mode=given.mode or "print",
        env=given.env,
        args=[*given.args, *(("--model", given.model) if given.model else ())],
        any_order=given.any_order,
        events=[_event(entry, source).with_paths(located) for entry in written.get("events") or ()],
        is_for_windows=is_for_windows,
    )


def dumps(node: Any, depth: int = 0) -> str:
    """Return JSON with one file, event or loaded entry to a line, so that a new recording gives a small diff."""
    flat = json.dumps(node, ensure_ascii=False)
    if not isinstance(node, dict | list) or len(flat) < 90 or "path" in node:
        return flat
    pad = "\n" + " " * (depth + 1)
    if isinstance(node, list):
        return "[" + ",".join(pad + dumps(item, depth + 1) for item in node) + pad[:-1] + "]"
    pairs = (f"{pad}{json.dumps(key, ensure_ascii=False)}: {dumps(item, depth + 1)}" for key, item in node.items())
    return "{" + ",".join(pairs) + pad[:-1] + "}"


def _event(entry: Any, source: str) -> Event:
    if isinstance(entry, dict) and "tool" in entry:
        return RawCall(entry["tool"], entry.get("input", {}))
    if isinstance(entry, dict) and entry.keys() == {"subagent", "events"}:
        return Subagent(entry["subagent"], [_event(inner, source) for inner in entry["events"]])
    return event_entries.event_of(scenario.of([entry], source).events[0])
