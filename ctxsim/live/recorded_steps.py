"""Steps in the form that a recording has (docs/contributing.md), whether a client or the simulation took them.

A step is one turn with one prompt. It shows the turn's last request, without Claude Code's own wording:

    files      the instruction files in context, in order: `path`, `scope` for those of the start, `cut` for a truncated
               MEMORY.md, and `text`. Over 1,500 characters, `chars`, `sha256` and `ends` replace the text
    attached   the files that Claude Code attached raw: mentioned ones, and those back from a compaction
    marks      every `MARK_...` word elsewhere in the request
    subagent   for a subagent event, its own steps
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ctxsim.engine.context import Step
from ctxsim.engine.events import AutoCompact, ToolCall

RecordedStep = dict[str, Any]
"""One step: `files`, and where there are any, `attached`, `marks` and `subagent`."""
RecordedFile = dict[str, Any]

LONG_TEXT = 1500
MARK = re.compile(r"MARK_[A-Z0-9_]*[A-Z0-9]")


def all_as_recorded(steps: Iterable[Step], *, any_order: bool = False) -> list[RecordedStep]:
    """Return one step for each turn. A turn's last request shows the compaction that its tool call has caused."""
    turns: list[Step] = []
    for step in steps:
        if not isinstance(step.event, AutoCompact):
            turns.append(step)
        elif isinstance(turns[-1].event, ToolCall):
            turns[-1] = replace(turns[-1], context=step.context)
    recorded = map(as_recorded, turns)
    return list(map(by_path, recorded) if any_order else recorded)


def by_path(step: RecordedStep) -> RecordedStep:
    """Return the step with its files sorted, and those of its subagent too."""
    inner = {"subagent": list(map(by_path, step["subagent"]))} if "subagent" in step else {}
    return step | {"files": sorted(step["files"], key=lambda file: file["path"])} | inner


def as_recorded(step: Step) -> RecordedStep:
    """Return a simulated step as the recorder would write it down."""
    files = [
        recorded_file(item.path or "", None if item.lazy else item.scope, item.text or "", cut=item.cut)
        for item in step.context.instructions
    ]
    others = [item for item in step.context if item.kind != "instructions"]
    attached = [item.path for item in others if item.kind == "attachment" and item.path]
    # A server's name is in those of its tools.
    texts = (item.name if item.kind == "mcp_server" else item.text for item in others)
    found = recorded_step(files, attached, filter(None, texts))
    return found if step.subagent is None else found | {"subagent": all_as_recorded(step.subagent)}


def recorded_step(files: list[RecordedFile], attached: Sequence[str], other_texts: Iterable[str]) -> RecordedStep:
    marks = sorted({mark for text in other_texts for mark in MARK.findall(text)})
    return {"files": files} | {key: list(value) for key, value in (("attached", attached), ("marks", marks)) if value}


def recorded_file(path: str, scope: str | None, text: str, *, cut: bool) -> RecordedFile:
    found: RecordedFile = {"path": path}
    if scope:
        found["scope"] = scope
    if cut:
        found["cut"] = True
    text = text.strip()
    if len(text) <= LONG_TEXT:
        return found | {"text": text}
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
    return found | {"chars": len(text), "sha256": digest, "ends": text[-40:]}


def first_difference(expected: Sequence[RecordedStep], found: Sequence[RecordedStep]) -> str | None:
    """Return the first place where two lists of steps disagree, or None if they are equal. Step 0 is the start."""
    for number, (first, second) in enumerate(zip(expected, found, strict=False)):
        if difference := _in_step(first, second):
            return f"step {number}, {difference}"
    return None if len(expected) == len(found) else f"steps: expected {len(expected)}, got {len(found)}"


def _in_step(expected: RecordedStep, found: RecordedStep) -> str | None:
    pairs = [("files", [file["path"] for file in expected["files"]], [file["path"] for file in found["files"]])]
    for first, second in zip(expected["files"], found["files"], strict=False):
        pairs += [(f"{first['path']} {key}", first.get(key), second.get(key)) for key in first | second]
    pairs += [(key, expected.get(key, []), found.get(key, [])) for key in ("attached", "marks")]
    for what, wanted, got in pairs:
        if wanted != got:
            return f"{what}: expected {wanted!r}, got {got!r}"
    inner = first_difference(expected.get("subagent", []), found.get("subagent", []))
    return inner and f"subagent {inner}"
