"""Real conversations, from the client's transcripts."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ctxsim import paths
from ctxsim.analysis.map.survey import survey
from ctxsim.api.options import Options, StrPath
from ctxsim.api.project import Project
from ctxsim.engine.config.assumptions import Assumptions
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.setup import Setup, configure
from ctxsim.engine.events import Event
from ctxsim.errors import CtxsimError
from ctxsim.paths import native
from ctxsim.transcripts import store as stored
from ctxsim.transcripts.findings import Findings
from ctxsim.transcripts.logs import Logs, Progress
from ctxsim.transcripts.player import Player
from ctxsim.transcripts.relocation import Relocation
from ctxsim.transcripts.saving import Draft
from ctxsim.transcripts.steps import Moment
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.usage import Usage

FILES_MAY_DIFFER = "The files on disk may have changed since. What the log does not show is inferred from today's."
_APPROVED = ("--permission-mode", "bypassPermissions")
"""A call that the log shows as done had whatever approval it needed."""


class Replay:
    """A transcript on a project. Its client and mode are the transcript's, unless the project was given its own."""

    def __init__(self, project: Project, transcript: Transcript) -> None:
        self.transcript = transcript
        self._given = _launched_as(project, transcript)
        self._project = self._as_client(None)
        self.setup = _setup(self._project)
        relocation = Relocation(transcript.folder, self.setup)
        self._logs, self._is_moved = Logs(transcript.path, relocation), relocation.moves
        self._draft: Draft | None = None
        self.findings, self.skipped = Findings(), self._logs.skipped
        """Both grow as `moments` are taken."""

    def moments(self, progress: Progress | None = None, *, drafting: bool = False) -> Iterator[Moment]:
        """Each step, as the file is read. They can be taken once. `drafting` makes ready for `scenario`."""
        self._draft = Draft(self._project._inputs.conversation) if drafting else None
        for moment in Player(self._logs, self._project._inputs.fs, self._launch).moments(progress):
            self.findings.add(moment)
            if self._draft:
                self._draft.add(moment)
            yield moment

    @property
    def notes(self) -> list[str]:
        moved = f"It was recorded in {self.transcript.folder}, and is replayed in {native.outer(self.setup.cwd)}."
        return [*self.findings.notes, *[moved] * self._is_moved, FILES_MAY_DIFFER]

    def scenario(self, folder: str) -> tuple[dict[str, Any], list[str]]:
        """A scenario to be run from `folder`, and the files whose loading it could not be made to expect."""
        assert self._draft
        launch = self.setup.launch
        written = {
            "schema": 1,
            "about": f"What loaded in session {self.transcript.session}.",
            "cwd": paths.relative(self.setup.cwd, folder) or ".",
            "client": launch.client.version,
            "mode": launch.mode,
            "args": list(self._project._inputs.options["args"]),
            "events": self._draft.entries,
        }
        return written, list(self._draft.left_out)

    def _as_client(self, version: str | None) -> Project:
        given = self._given._inputs.options
        options: Options = {
            "client": given.get("client") or version or self.transcript.version,
            "mode": given.get("mode", self.transcript.mode),
        }
        options["args"] = [*given.get("args", ()), *_APPROVED * (options["mode"] == "print")]
        return self._given.with_options(**options)

    def _launch(self, version: str | None) -> Launch:
        # The log says what hooks and memory systems added, and when the client compacted.
        return replace(self._as_client(version)._inputs.launch, assumed=Assumptions())


def usage(project: Project, found: Sequence[Transcript], progress: Progress | None = None) -> Usage:
    """How often each instruction file loaded in these transcripts. Lazy files that never did are listed too."""
    summed, total, done = Usage(), sum(one.size for one in found), 0

    def report(before: int, read: int, _: int) -> None:
        if progress:
            progress(min(before + read, total), total)

    for transcript in found:
        # A project holds every file that it has read, so each transcript gets a fresh one.
        replay = Replay(project.with_options().refresh(), transcript)
        for _ in replay.moments(partial(report, done)):
            pass
        summed.add(replay.findings)
        done += transcript.size
    summed.include(survey(project._inputs.conversation).lazy_files)
    return summed


def transcripts(project: Project) -> list[Transcript]:
    """Those that the client keeps for the project's repository, newest first."""
    return stored.of_project(_setup(project))


def find(project: Project, name: StrPath | None = None) -> Transcript:
    """The transcript at a path, or the project's whose session id starts with `name`. By default, its newest."""
    wanted = "" if name is None else os.fspath(name)
    if os.path.exists(path := os.path.expanduser(wanted)):
        return stored.at(path)
    if os.sep in wanted or wanted.endswith(".jsonl"):
        raise CtxsimError(f"{wanted} cannot be read: no such file or directory.")
    found = [one for one in transcripts(project) if one.session.startswith(wanted)]
    if not found:
        which = f"no transcript {wanted!r}" if wanted else "no transcripts"
        raise CtxsimError(f"This project has {which} in {stored.store(_setup(project))}.")
    if wanted and len(found) > 1:
        raise CtxsimError(f"{len(found)} sessions start with {wanted!r}; `ctxsim replay --list` shows them.")
    return found[0]


def events(project: Project, transcript: StrPath | None = None) -> Iterator[Event]:
    """A transcript's prompts, tool calls, compactions and resumes, for `project.start().apply`.

    Paths are moved to `project`. Edits leave the text as it is, so they succeed on any version of a file.
    """
    found = find(project, transcript)
    return Logs(found.path, Relocation(found.folder, _setup(_launched_as(project, found)))).events()


def _launched_as(project: Project, transcript: Transcript) -> Project:
    """The project, launched where the transcript was if that is one of its folders."""
    recorded = native.inner(transcript.folder)
    real = project._inputs.fs.real(recorded) if paths.is_absolute(recorded) else None
    is_ours = real is not None and paths.is_within(real, project.root) and project._inputs.fs.is_folder(real)
    return project.with_options(cwd=transcript.folder) if is_ours and real != project.folder else project


def _setup(project: Project) -> Setup:
    return configure(project._inputs.launch, project._inputs.fs, [])
