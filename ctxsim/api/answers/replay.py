"""The finished answers of `ctxsim replay`: for one transcript, for `--list` and for `--all`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ctxsim import paths
from ctxsim.api import replaying
from ctxsim.api.project import Project
from ctxsim.errors import CtxsimError
from ctxsim.fs.output_file import OutputFile
from ctxsim.paths import native
from ctxsim.report import replay, transcript_lists
from ctxsim.report.replay import ReplayStepReport, ReplaySummary
from ctxsim.report.transcript_lists import TranscriptList, UsageReport
from ctxsim.transcripts.billing.account import Account
from ctxsim.transcripts.logs import Progress
from ctxsim.transcripts.scenario_writer import ScenarioWriter
from ctxsim.transcripts.steps import ReplayedStep


class ReplayAnswer:
    """One pass over a transcript. Take `steps`, `json_text` or `play` to its end, and then any other answer."""

    def __init__(self, project: Project, name: str | None, *, follow_folder: bool, save_to: str | None = None) -> None:
        """With `follow_folder`, a transcript of another project on this machine is replayed on that project."""
        self._target = None if save_to is None else _scenario_file(save_to)
        self._project = project
        inputs, transcript = replaying.find_with_project(project._inputs, name, follow_folder=follow_folder)
        self._player, self._inputs = replaying.player(inputs, transcript), replaying.launched_as(inputs, transcript)
        as_saved = self._inputs.with_options({"auto_compact": False, "model": self._player.setup.launch.model})
        self._writer = ScenarioWriter(as_saved.conversation) if self._target else None

    def steps(self, progress: Progress | None) -> Iterator[ReplayStepReport]:
        return replay.step_reports(self._played(progress), self._player.setup)

    def json_text(self, progress: Progress | None) -> Iterator[str]:
        from ctxsim.formats.replay import replay_json_text

        return replay_json_text(self._player, self._played(progress))

    def summary(self) -> ReplaySummary:
        return replay.summary(self._player)

    @property
    def account(self) -> Account:
        return self._player.books.account

    def keep_text(self) -> None:
        """Put prompts and the names of files on the page. Call it before the first step."""
        self._player.books.ledger.arrivals = []

    def page(self) -> str:
        from ctxsim.report.html import replay_page
        from ctxsim.report.html.replay import NOTHING_TO_DRAW

        player, requests = self._player, self.account.requests
        if not requests:
            raise CtxsimError(NOTHING_TO_DRAW)
        return replay_page.page(player.transcript.session, requests, replay.gaps(player), replay.arrivals(player))

    def play(self, progress: Progress | None) -> None:
        """Go to the end, for a caller who wants no steps."""
        for _ in self._played(progress):
            pass

    def save(self) -> str:
        """Write the scenario, and return a message that says so."""
        assert self._target
        assert self._writer
        setup, path = self._player.setup, self._target.path
        where = self._cwd_keys(path)
        scenario = self._writer.scenario(self._player.transcript.session, where, self._inputs.options["args"])
        self._target.write(_as_text(scenario, path))
        return replay.saved(str(path), list(self._writer.left_out), setup)

    def _cwd_keys(self, file: Path) -> Mapping[str, str]:
        """A file that is not in the project's repository is played on the folder that `ctxsim run` is given."""
        from ctxsim.api.scenarios import cwd_keys

        setup, project = self._player.setup, self._project
        keys = cwd_keys(setup.cwd, native.absolute(file))
        if keys["cwd_from"] == "repository":
            return keys
        run_from = project.folder if project.root == setup.root else setup.cwd
        return {"cwd": paths.relative(setup.cwd, run_from) or "."}

    def _played(self, progress: Progress | None) -> Iterator[ReplayedStep]:
        for played in self._player.steps(progress):
            if self._writer:
                self._writer.add(played)
            yield played


def list_report(project: Project) -> TranscriptList:
    return transcript_lists.listing(replaying.transcripts(project._inputs), project._inputs.names)


def list_json(project: Project) -> Mapping[str, Any]:
    from ctxsim.formats.transcript_lists import transcripts_json

    return transcripts_json(replaying.transcripts(project._inputs), project.client, project.model, project.counter)


def usage_report(project: Project, progress: Progress | None) -> UsageReport:
    return transcript_lists.usage(replaying.project_usage(project._inputs, progress), project._inputs.names)


def usage_json(project: Project, progress: Progress | None) -> Mapping[str, Any]:
    from ctxsim.formats.transcript_lists import usage_json

    return usage_json(
        replaying.project_usage(project._inputs, progress), project.client, project.model, project.counter
    )


def _scenario_file(name: str) -> OutputFile:
    from ctxsim.api import scenarios

    if Path(name).suffix not in (".yaml", ".yml", ".json"):
        raise CtxsimError(f"--save needs the name of a .yaml or .json file, and {Path(name)} is not one.")
    return scenarios.output_file(name)


def _as_text(scenario: dict[str, Any], path: Path) -> str:
    import json

    import yaml

    return (
        json.dumps(scenario, indent=1) + "\n" if path.suffix == ".json" else yaml.safe_dump(scenario, sort_keys=False)
    )
