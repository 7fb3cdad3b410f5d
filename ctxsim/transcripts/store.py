"""Finding a project's transcripts, and what each says of itself."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ctxsim import paths
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.instructions.memory import project_name
from ctxsim.engine.tables.clients import Mode
from ctxsim.errors import CtxsimError
from ctxsim.paths import native
from ctxsim.transcripts import records
from ctxsim.transcripts.records import Record, text


@dataclass(frozen=True)
class Transcript:
    path: str
    folder: str
    """Where the client was launched, as the machine that it ran on spells it."""
    version: str | None
    mode: Mode
    started: str | None
    size: int
    modified: float

    @property
    def session(self) -> str:
        return Path(self.path).stem


def at(path: str) -> Transcript:
    if os.path.exists(path) and not os.path.isfile(path):
        raise CtxsimError(f"{path} is not a regular file; a transcript, SESSION.jsonl, is needed.")
    delegated = False
    for record in records.read(path, Counter(), holding=b'"uuid"'):
        if record.get("isSidechain"):
            delegated = True
        elif text(record, "uuid") and text(record, "cwd"):
            status = os.stat(path)
            mode: Mode = "terminal" if text(record, "entrypoint") in ("cli", "") else "print"
            about = (version_of(record), mode, text(record, "timestamp") or None, status.st_size, status.st_mtime)
            return Transcript(os.path.abspath(path), record["cwd"], *about)
    if delegated:
        raise CtxsimError(f"{path} is a subagent's log; replay the transcript of its session, which includes it.")
    raise CtxsimError(f"{path} holds no conversation of Claude Code.")


def version_of(record: Record) -> str | None:
    found = re.match(r"[0-9]{1,9}(\.[0-9]{1,9}){2}", text(record, "version"))
    return found[0] if found else None


def store(setup: Setup) -> str:
    """Where the client keeps the transcripts of the launch folder."""
    return native.outer(paths.join(setup.config_dir, "projects", project_name(setup.cwd)))


def of_project(setup: Setup) -> list[Transcript]:
    """Those of every launch folder in the repository, newest first."""
    own, prefix = Path(store(setup)), project_name(setup.root)
    found = list(_within(own))
    for folder in own.parent.glob(f"{prefix}*"):
        # A folder's name does not tell `shop/api` from `shop-api`.
        if folder != own:
            found += (one for one in _within(folder) if paths.is_within(native.inner(one.folder), setup.root))
    return sorted(found, key=lambda one: (one.modified, one.started or "", one.path), reverse=True)


def _within(folder: Path) -> Iterator[Transcript]:
    for path in folder.glob("*.jsonl"):
        try:
            yield at(str(path))
        except CtxsimError:
            continue  # the client also leaves files that hold only its bookkeeping
