"""The answers about a conversation that still runs: for `ctxsim replay --follow` and the editor's Live view."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxsim.api import replaying
from ctxsim.api.editing.edited_project import EditedProject
from ctxsim.api.launch.inputs import Inputs
from ctxsim.api.project import Project
from ctxsim.engine.config.setup import configure
from ctxsim.report import following as words
from ctxsim.report.following import AbsentRules, LiveReport
from ctxsim.report.labels import Heading
from ctxsim.report.replay import ReplayStepReport, step_reports
from ctxsim.transcripts.following.follower import Follower
from ctxsim.transcripts.following.growing import GrowingReplay
from ctxsim.transcripts.following.newest import NewestLog
from ctxsim.transcripts.store import Transcript

_SECONDS = 0.25
"""How long one call reads. A long log takes several, so that the editor's other requests need not wait for it."""


class FollowNews(NamedTuple):
    """What has happened since the last call. Each part may be empty."""

    changes: Sequence[str]
    title: str | None
    heading: Heading | None
    steps: Sequence[ReplayStepReport]
    status: str | None
    gaps: Sequence[str]
    has_more: bool
    """The caller should ask again at once."""


class FollowAnswer:
    """It says each thing once."""

    def __init__(self, project: Project, name: str | None, *, follow_folder: bool) -> None:
        """Without a `name`, it follows the project's newest conversation, whichever that is."""
        inputs, named = project._inputs, None
        if name is not None:
            inputs, named = replaying.find_with_project(inputs, name, follow_folder=follow_folder)
        self._follower = _follower(inputs, named)
        self._introduced: GrowingReplay | None = None
        self._status, self._gaps = "", list[str]()

    def news(self) -> FollowNews:
        changes, played = self._follower.poll(_SECONDS)
        replay, gaps = self._follower.replay, list(words.gaps(self._follower))
        title = heading = status = None
        steps: list[ReplayStepReport] = []
        if replay and replay.latest:
            if replay is not self._introduced:
                title, heading = words.title(replay), Heading.of(replay.setup_now)
                self._introduced, self._status = replay, ""
            if played:
                first = played[0]
                new = (step.played for step in played)
                steps += step_reports(new, replay.setup, first=first.number, before=first.before)
            if not replay.tail.is_behind and (line := words.status_line(replay)) != self._status:
                status = self._status = line
        new_gaps, self._gaps = [gap for gap in gaps if gap not in self._gaps], gaps
        has_more = bool(replay and replay.tail.is_behind)
        return FollowNews(list(map(words.change, changes)), title, heading, steps, status, new_gaps, has_more)


class LiveState(NamedTuple):
    title: str
    notices: Sequence[str]
    absent: AbsentRules | None = None
    report: LiveReport | None = None
    has_more: bool = False
    """The caller should ask again at once."""


class LiveAnswer:
    """The newest conversation of a project that is open in an editor."""

    def __init__(self, project: EditedProject) -> None:
        # The version and the launch folder that the user has picked are for the other views. The log has its own.
        self._follower = _follower(Project(project.path, **project.given)._inputs, None)
        self._changes: list[str] = []
        self._was_behind = False
        self._today: tuple[Project, GrowingReplay, Inputs] | None = None

    def state(self, project: EditedProject, file: str | None) -> LiveState:
        """Read what is new. `file` is the one that is open."""
        changes, steps = self._follower.poll(_SECONDS)
        replay = self._follower.replay
        if changes or (steps and not self._was_behind):  # A change is shown until the conversation goes on.
            self._changes = [words.change(change) for change in changes]
        self._was_behind = bool(replay and replay.tail.is_behind)
        notices = [*self._changes, *words.gaps(self._follower)]
        if replay is None:
            return LiveState("", notices)
        if replay.tail.is_behind:
            return LiveState(words.short_title(replay), [*notices, words.progress(replay)], has_more=True)
        absent = self._absent(project, replay, project.engine_path(file)) if file else None
        return LiveState(words.short_title(replay), notices, absent, words.report(replay))

    def _absent(self, project: EditedProject, replay: GrowingReplay, path: str) -> AbsentRules | None:
        """Claude Code reads the files as they are saved, so unsaved text does not count."""
        if not (self._today and self._today[0] is project.saved and self._today[1] is replay):
            inputs = project.saved._inputs.with_options({"client": project.given.get("client")})
            self._today = project.saved, replay, replaying.launched_as(inputs, replay.transcript)
        return words.absent_rules(replay, path, replay.absent_rules(path, self._today[2].conversation.state))


def _follower(inputs: Inputs, named: Transcript | None) -> Follower:
    def start(transcript: Transcript) -> GrowingReplay:
        return replaying.player_of_kind(GrowingReplay, inputs.refreshed(), transcript)

    return Follower(NewestLog(configure(inputs.launch, inputs.fs, [])), start, named)
