"""Reading what a client sent to the model: its instruction files, its attachments and the rest."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ctxsim.live.recorded_steps import RecordedStep, recorded_file, recorded_step

Request = dict[str, Any]
"""The body of a call of the Messages API."""

# The few words of Claude Code's own by which its wrapping can be separated from a file's text.
_SCOPES = {
    "managed": "managed",
    "private global": "user",
    "private project": "local",
    "auto-memory": "auto_memory",
    "project instructions": "project",
    "worktree": None,  # This label says which file of the main checkout a lazy file stands for.
}
_HEADER = re.compile(r"^Contents of ((?:[/\\]|[A-Za-z]:)[^\n]*?|<[^\n>]+>)(?: \(([^()\n]*)\))?:\n\n", re.M)
_WRAPPER = re.compile(
    r"<total_tokens>[^<]*</total_tokens>|^(?:tool\.call|prompt\.mention) hook additional context: ", re.M
)
_BOUNDARY = re.compile(
    r"^</system-reminder>$|^(?=Called the Read tool with|New skills discovered in |The following skills are available "
    r"|[A-Za-z]+(?::\S+)? hook (?:additional context|success|blocking error)|[^\n]{1,80} output style is active\. "
    r"|The following deferred tools |The following skills were invoked |The task tools haven't "
    r"|Note: [^\n]+ was read before the last "
    r"|Available agent types for the Agent tool|Instructions no longer present: |# currentDate$|# userEmail$"
    r"|# Environment update$)",
    re.M,
)
_ATTACHED = re.compile(r"^Called the Read tool with the following input: (\{.*\})$", re.M)
_CUT_WARNING = re.compile(r"\n[> ]*\n> WARNING: MEMORY\.md [^\n]*\Z")
_QUOTED_MEMORY = "Each line's leading"
# What newer versions add where a file's text looks like their wrapping: a note before a line, a backslash in a tag.
_DEFUSING = re.compile(r"^\[text of this file[^\]\n]*\] |(?<=<)\\(?=/?[A-Za-z_-]{2,}[ >])", re.M)


@dataclass(frozen=True)
class SentFile:
    path: str
    scope: str | None
    """Claude Code names one only for the files of the start."""
    text: str
    cut: bool = False


@dataclass(frozen=True)
class SentContext:
    files: tuple[SentFile, ...]
    attached: tuple[str, ...]
    rest: str

    def recorded(self) -> RecordedStep:
        files = [recorded_file(file.path, file.scope, file.text, cut=file.cut) for file in self.files]
        return recorded_step(files, self.attached, [self.rest])


def read(request: Request, whole: Iterable[str] = ()) -> SentContext:
    """Split a request. A text in `whole` is kept in one piece, even if it quotes Claude Code's wrapping."""
    markers = (_HEADER, _WRAPPER, _BOUNDARY, _DEFUSING)
    quoting = {text for text in whole if any(marker.search(text) for marker in markers)}
    masks = {f"\0{number}\0": text for number, text in enumerate(sorted(quoting, key=len, reverse=True))}
    files, rest = [], [json.dumps(request.get("tools", []))]
    for text in _raw_texts(request, results=True):
        for mask, original in masks.items():
            if original not in text and original in (plain := _DEFUSING.sub("", text)):
                text = plain
            text = text.replace(original, mask)
        for part in _BOUNDARY.split(_WRAPPER.sub("", text)):
            before, *found = _HEADER.split(part)
            rest.append(before)
            for path, label, body in zip(found[::3], found[1::3], found[2::3], strict=True):
                body = re.sub(r"\0\d+\0", lambda mask: masks.get(mask[0], mask[0]), _DEFUSING.sub("", body))
                files.append(_file(path, label, body))
    others = "\n".join(rest)
    return SentContext(tuple(files), tuple(json.loads(call)["file_path"] for call in _ATTACHED.findall(others)), others)


def prompts(request: Request) -> list[str]:
    """Return every text that is neither a reply nor a tool's result."""
    return [_WRAPPER.sub("", text).strip() for text in _raw_texts(request, results=False)]


def _raw_texts(request: Request, *, results: bool) -> Iterator[str]:
    def walk(node: Any) -> Iterator[str]:
        if isinstance(node, str):
            yield node
        elif isinstance(node, list):
            for child in node:
                yield from walk(child)
        elif results or node.get("type") != "tool_result":
            yield from walk(node.get("text") or node.get("content") or [])

    return walk([request.get("system", []), [sent for sent in request["messages"] if sent["role"] != "assistant"]])


def _file(path: str, label: str | None, text: str) -> SentFile:
    scope = label and next((scope for word, scope in _SCOPES.items() if word in label), label)
    text, cuts = text.strip(), 0
    if scope == "auto_memory":
        text, cuts = _CUT_WARNING.subn("", text)
        if text.startswith(_QUOTED_MEMORY):
            text = re.sub(r"^> ?", "", text.partition("\n\n")[2], flags=re.M)
    return SentFile(path, scope or None, text.strip(), cut=bool(cuts))
