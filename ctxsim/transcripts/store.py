"""Finding a project's transcripts, and reading when and where each began."""

import codecs
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.instructions.memory import given_name, project_name
from ctxsim.engine.tables.clients import Mode
from ctxsim.errors import CtxsimError
from ctxsim.paths import native
from ctxsim.transcripts import records
from ctxsim.transcripts.records import Record, text

_SAMPLE = 2**16
_INTERACTIVE = ("cli", "claude-desktop", "")


@dataclass(frozen=True)
class Transcript:
    """The file in which Claude Code logs one conversation. `Project.transcripts()` lists them."""

    path: str
    """The file, SESSION.jsonl."""
    folder: str
    """Where Claude Code was launched, as the machine that it ran on spells it."""
    client: str | None
    """The version of Claude Code that started it. None if the transcript does not say."""
    mode: Mode
    """`terminal` or `print`."""
    started: str | None
    """The time of its first message, in ISO 8601 form. None if the transcript does not say."""
    modified: str
    """When the file last changed, in ISO 8601 form."""
    size: int
    """In bytes."""

    @property
    def session(self) -> str:
        """The id of the session, as `claude --resume` takes it."""
        return Path(self.path).stem


def at(path: str) -> Transcript:
    if os.path.exists(path) and not os.path.isfile(path):
        raise CtxsimError(f"{path} is not a regular file; a transcript, SESSION.jsonl, is needed.")
    first, delegated = None, False
    for record in records.read(path, Counter(), holding=b'"uuid"'):
        if record.get("isSidechain"):
            delegated = True
        elif text(record, "uuid") and text(record, "cwd"):
            first = first or record
            if _is_in_own_format(record):
                return _transcript(path, first)
    if delegated and not first:
        raise CtxsimError(
            f"{path} is a subagent's transcript; replay the transcript of its session, which includes it."
        )
    raise CtxsimError(f"{path} holds no conversation of Claude Code{_cause(path)}.")


def _transcript(path: str, first: Record) -> Transcript:
    status = os.stat(path)
    mode: Mode = "terminal" if text(first, "entrypoint") in _INTERACTIVE else "print"
    started = text(first, "timestamp") or None
    modified = datetime.fromtimestamp(status.st_mtime, UTC).isoformat(timespec="seconds")
    return Transcript(os.path.abspath(path), first["cwd"], version_of(first), mode, started, modified, status.st_size)


def _is_in_own_format(record: Record) -> bool:
    """Other tools log a `uuid` and a `cwd` too."""
    match record:
        case {"type": "user" | "assistant", "message": {"content": _}} | {"type": "attachment", "attachment": dict()}:
            return True
    return text(record, "subtype") == "compact_boundary"


def _cause(path: str) -> str:
    """Return the end of the sentence about a file that is no transcript."""
    with open(path, "rb") as file:
        start = file.read(_SAMPLE)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"{\0", b"\0{")):
        return " that can be read: it is saved as UTF-16, and must be UTF-8"
    if not start.strip():
        return ": it is empty"
    if re.match(rb"\s*[{\[]\s*\n", start):
        return ": it is one JSON document, such as another tool's log, and a transcript has a record on each line"
    if re.search(rb'"(role|payload|parts|messages)"\s*:', start):
        return ": its records have another format, so it may be another tool's log"
    return ""


def version_of(record: Record) -> str | None:
    found = re.match(r"[0-9]{1,9}(\.[0-9]{1,9}){2}", text(record, "version"))
    return found[0] if found else None


def model_of(record: Record) -> str | None:
    """Return the model that wrote a reply. Claude Code's own words have `<synthetic>`, which is none."""
    name = text(record.get("message"), "model")
    return name if text(record, "type") == "assistant" and re.fullmatch(r"\w[\w.:/@-]{0,199}", name) else None


def first_model(transcript: Transcript) -> str | None:
    """Return the model of the main conversation's first reply."""
    replies = records.read(transcript.path, Counter(), holding=b'"assistant"')
    first = next((reply for reply in replies if _is_main_reply(reply)), None)
    return model_of(first) if first else None


def _is_main_reply(record: Record) -> bool:
    is_own_words = text(record.get("message"), "model") == "<synthetic>"
    return text(record, "type") == "assistant" and not record.get("isSidechain") and not is_own_words


def folder_name(launched_in: str) -> str:
    """Return the name under `projects` that this machine's Claude Code gives to a launch folder."""
    return project_name(native.outer(launched_in))


def folder(setup: Setup) -> str:
    """Return where Claude Code keeps the transcripts of the launch folder."""
    return native.outer(paths.join(setup.config_dir, "projects", given_name(setup) or folder_name(setup.cwd)))


def of_project(setup: Setup) -> list[Transcript]:
    """Return those of every launch folder in the repository, newest first."""
    own, prefix = Path(folder(setup)), folder_name(setup.root)
    # Launches in any folder can share a name that the user has chosen.
    found = [log for log in _within(own) if not given_name(setup) or _is_inside(log, setup)]
    for other in own.parent.glob(f"{prefix}*"):
        # A folder's name does not tell `shop/api` from `shop-api`.
        if other != own:
            found += (log for log in _within(other) if _is_inside(log, setup))
    return sorted(found, key=lambda log: (os.path.getmtime(log.path), log.started or "", log.path), reverse=True)


def _is_inside(log: Transcript, setup: Setup) -> bool:
    return native.is_within(native.inner(log.folder), setup.root)


def _within(place: Path) -> Iterator[Transcript]:
    for path in place.glob("*.jsonl"):
        try:
            yield at(str(path))
        except CtxsimError:
            continue  # Claude Code also leaves files that hold only its bookkeeping
