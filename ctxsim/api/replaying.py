"""Real conversations, from the client's transcripts."""

import os
from collections.abc import Iterator

from ctxsim.api.options import StrPath
from ctxsim.api.project import Project
from ctxsim.engine.events import Event
from ctxsim.engine.setup import Setup, configure
from ctxsim.errors import CtxsimError
from ctxsim.fs import native, paths
from ctxsim.live.replay import transcripts as stored
from ctxsim.live.replay.logs import Logs
from ctxsim.live.replay.relocation import Relocation
from ctxsim.live.replay.transcripts import Transcript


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
    real = project._fs.real(recorded) if paths.is_absolute(recorded) else None
    is_ours = real is not None and paths.is_within(real, project.root) and project._fs.is_folder(real)
    return project.with_options(cwd=transcript.folder) if is_ours else project


def _setup(project: Project) -> Setup:
    return configure(project._launch, project._fs, [])
