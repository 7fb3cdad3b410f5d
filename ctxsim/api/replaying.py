"""The calls behind `Project.replay` and `Project.transcripts`: real conversations, from Claude Code's transcripts."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ctxsim import paths
from ctxsim.analysis.map.survey import survey
from ctxsim.api.drawing import Drawn, Record
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.launch.options import Options, StrPath
from ctxsim.engine.config.assumptions import Assumptions
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.setup import Setup, configure
from ctxsim.engine.context import Step
from ctxsim.engine.event_base import Event
from ctxsim.errors import CtxsimError
from ctxsim.paths import native
from ctxsim.report import replay as wording
from ctxsim.report.replay import ReplayDifference
from ctxsim.transcripts import store
from ctxsim.transcripts.billing.account import Account
from ctxsim.transcripts.logs import LogFiles, Progress
from ctxsim.transcripts.player import Player
from ctxsim.transcripts.relocation import Relocation
from ctxsim.transcripts.store import Transcript
from ctxsim.transcripts.totals import EditWithoutRule, ProjectUsage

if TYPE_CHECKING:
    from ctxsim.report.html.view import View

_SomePlayer = TypeVar("_SomePlayer", bound=Player)
_APPROVED = ("--permission-mode", "bypassPermissions")
"""A call that the transcript shows as done had whatever approval it needed."""


class Replay(Drawn):
    """A real conversation, played again on a project's files. `Project.replay()` returns one.

    Where the transcript and the simulation disagree, the steps follow the transcript. The version of Claude Code and
    the mode are the transcript's, unless the project was given its own. The file is read when a result is first needed.
    """

    def __init__(self, inputs: Inputs, transcript: Transcript) -> None:
        self._inputs, self._transcript = inputs, transcript
        self._finished: Player | None = None

    @property
    def transcript(self) -> Transcript:
        """The file that is replayed."""
        return self._transcript

    def steps(self) -> Iterator[Step]:
        """Yield the start, and a step for each prompt, tool call, compaction and resume.

        The calls of one reply are one `Parallel` step, whose `subagent` has the steps of each subagent in turn.

        Each call reads the transcript again, and no step is kept, so a transcript of any size can be read. In a long
        conversation, one item whose reason is `earlier` stands for the older prompts and results. A step has no
        decisions, since the transcript does not record any.
        """
        playing = player(self._inputs, self._transcript)
        yield from (played.as_step() for played in playing.steps())
        self._finished = playing

    @property
    def account(self) -> Account:
        """What the API billed for each request, split by cause, and what that cost."""
        return self._played().books.account

    @property
    def edits_without_rule(self) -> tuple[EditWithoutRule, ...]:
        """The files that the model changed while an instruction file for them was not in context."""
        return self._played().totals.edits_without_rule

    @property
    def differences(self) -> tuple[ReplayDifference, ...]:
        """The instruction files on which the simulation and the transcript disagree."""
        return wording.differences(self._played())

    @property
    def changed_files(self) -> tuple[str, ...]:
        """The instruction files that had another text then, or are missing now. The transcript's text is used."""
        return tuple(file.path for file in self._played().totals.changed)

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before relying on the result, such as lines that could not be read."""
        return (*wording.skipped(self._played()), *wording.notes(self._played()))

    def records(self) -> list[Record]:
        """Return a row for each request: what the API billed, and the tokens of each cause."""
        return self.account.records()

    def _view(self) -> "View":
        from ctxsim.report.html.replay import view

        return view(self.account.requests, gaps(self))

    def __repr__(self) -> str:
        return f"<Replay of session {self._transcript.session}>"

    def _played(self) -> Player:
        if self._finished is None:
            self._finished = player(self._inputs, self._transcript).play_to_end()
        return self._finished


def replay(inputs: Inputs, transcript: Transcript | StrPath | None = None) -> Replay:
    """Replay a transcript: one of `transcripts()`, a file, or the start of a session id. By default, the newest."""
    return Replay(inputs, find(inputs, transcript))


def gaps(played: Replay) -> list[str]:
    """Return a sentence for each thing that the chart of its requests lacks."""
    return wording.gaps(played._played())


def transcripts(inputs: Inputs) -> list[Transcript]:
    """Return the transcripts that Claude Code keeps for the project's repository, newest first."""
    return store.of_project(_setup(inputs))


def find(inputs: Inputs, name: Transcript | StrPath | None = None) -> Transcript:
    """Return the transcript at a path, or the project's whose session id starts with `name`. By default, its newest."""
    if isinstance(name, Transcript):
        return name
    wanted = "" if name is None else os.fspath(name)
    if os.path.exists(path := os.path.expanduser(wanted)):
        return store.at(path)
    if os.sep in wanted or wanted.endswith(".jsonl"):
        raise CtxsimError(f"{wanted} cannot be read: no such file or directory.")
    found = [transcript for transcript in transcripts(inputs) if transcript.session.startswith(wanted)]
    if not found:
        which = f"no transcript {wanted!r}" if wanted else "no transcripts"
        raise CtxsimError(f"This project has {which} in {store.folder(_setup(inputs))}.")
    if wanted and len(found) > 1:
        raise CtxsimError(f"{len(found)} sessions start with {wanted!r}; `ctxsim replay --list` shows them.")
    return found[0]


def events(inputs: Inputs, transcript: Transcript | StrPath | None = None) -> Iterator[Event]:
    """Yield a transcript's prompts, tool calls, compactions and resumes, for `project.start().apply`.

    Paths are moved to the project. Edits leave the text as it is, so they succeed on any version of a file.
    """
    found = find(inputs, transcript)
    return LogFiles(found.path, Relocation(found.folder, _setup(_in_recorded_folder(inputs, found)))).events()


def player(inputs: Inputs, transcript: Transcript) -> Player:
    return player_of_kind(Player, inputs, transcript)


def player_of_kind(kind: type[_SomePlayer], inputs: Inputs, transcript: Transcript) -> _SomePlayer:
    def launch_of(version: str | None) -> Launch:
        # The transcript says what hooks and memory systems added, and when Claude Code compacted.
        return replace(launched_as(inputs, transcript, version).launch, assumed=Assumptions())

    recorded = launched_as(inputs, transcript)
    return kind(transcript, _setup(recorded), recorded.fs, launch_of)


def launched_as(inputs: Inputs, transcript: Transcript, version: str | None = None) -> Inputs:
    """Return the inputs with the transcript's folder, version and mode, where the user has given none."""
    given = inputs.options
    mode = given.get("mode", transcript.mode)
    options: Options = {
        "client": given.get("client") or version or transcript.client,
        "mode": mode,
        "args": [*given.get("args", ()), *(_APPROVED if mode == "print" else ())],
    }
    return _in_recorded_folder(inputs, transcript).with_options(options)


def find_with_project(inputs: Inputs, name: str | None, *, follow_folder: bool) -> tuple[Inputs, Transcript]:
    """Return a transcript, and with `follow_folder` its own project in place of `inputs`."""
    transcript = find(inputs, name)
    return _in_its_own_project(inputs, transcript) if follow_folder else inputs, transcript


def _in_its_own_project(inputs: Inputs, transcript: Transcript) -> Inputs:
    """Move the launch to the transcript's folder, if that is on this machine."""
    folder = transcript.folder
    is_elsewhere = os.path.isabs(folder) and os.path.isdir(folder) and not os.path.samefile(folder, ".")
    return inputs.with_options({}, folder) if is_elsewhere else inputs


def _in_recorded_folder(inputs: Inputs, transcript: Transcript) -> Inputs:
    """Move the launch to the transcript's folder, if that is one of the project's."""
    recorded = native.inner(transcript.folder)
    real = inputs.fs.real(recorded) if paths.is_absolute(recorded) else None
    is_ours = real is not None and paths.is_within(real, inputs.root) and inputs.fs.is_folder(real)
    return inputs.with_options({}, transcript.folder) if is_ours and real != inputs.folder else inputs


def _setup(inputs: Inputs) -> Setup:
    return configure(inputs.launch, inputs.fs, [])


def project_usage(inputs: Inputs, progress: Progress | None) -> ProjectUsage:
    """Count how often each instruction file loaded in the project's transcripts. List those that never did too."""
    found = transcripts(inputs) or [find(inputs)]  # With none, `find` says where it looked.
    usage, total, done = ProjectUsage(), sum(transcript.size for transcript in found), 0

    def report(before: int, read: int, _: int) -> None:
        if progress:
            progress(min(before + read, total), total)

    for transcript in found:
        # A file system keeps every file that it has read, so each transcript gets a new one.
        played = player(inputs.refreshed(), transcript).play_to_end(partial(report, done))
        usage.add(played.totals)
        usage.listings.add(played.books.ledger, played.books.subagents.called)
        done += transcript.size
    usage.include(survey(inputs.conversation).lazy_files)
    return usage
