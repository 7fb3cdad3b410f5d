"""Show the timeline of a real conversation, from the transcript that Claude Code keeps of it:
the instructions at each tool call, edits made without their rules, and where the simulation differs.

examples:
  ctxsim replay
  ctxsim replay --list
  ctxsim replay 8288cbcc --save tests/checkout.yaml
  ctxsim replay --all
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ctxsim.analysis.names import PathNames
from ctxsim.api import replaying
from ctxsim.api.project import Project
from ctxsim.api.replaying import Replay
from ctxsim.cli import common, output, progress, replay_summary, replay_view
from ctxsim.cli.output import Line
from ctxsim.errors import CtxsimError
from ctxsim.transcripts.steps import Moment

_LINES_AT_ONCE = 200


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "transcript", metavar="TRANSCRIPT", nargs="?", help="a file, or the start of a session id (default: the newest)"
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--list", action="store_true", help="list this project's transcripts")
    add("--all", action="store_true", help="sum them all up: how often each rule loaded, and which never did")
    add("--save", metavar="FILE", help="write a scenario that expects what loaded, without prompt text")


def run(options: argparse.Namespace) -> int:
    project = common.project(options)
    if not (options.list or options.all):
        _replay(project, options)
    elif options.transcript is not None:
        raise CtxsimError(f"--{'list' if options.list else 'all'} covers every transcript, so it cannot be given one.")
    elif options.list:
        _list(project, options)
    else:
        _sum_up(project, options)
    return 0


def _list(project: Project, options: argparse.Namespace) -> None:
    found = replaying.transcripts(project)
    if options.json:
        from ctxsim.formats.replay import Transcript, Transcripts

        listed = list(map(Transcript.of, found))
        output.write_json(
            Transcripts(client=project.client, counter=project.counter, transcripts=listed).model_dump(by_alias=True)
        )
    else:
        output.write(replay_summary.listing(found, _names(project)))


def _sum_up(project: Project, options: argparse.Namespace) -> None:
    found = replaying.transcripts(project) or [replaying.find(project)]  # which says where it looked
    with progress.bar("Replaying") as report:
        summed = replaying.usage(project, found, report)
    if options.json:
        from ctxsim.formats.replay import Usage

        output.write_json(Usage.of(summed, project.client, project.counter).model_dump(by_alias=True))
    else:
        output.write(replay_summary.usage(summed, _names(project)))


def _replay(project: Project, options: argparse.Namespace) -> None:
    if options.save is not None:
        _check_target(Path(options.save))
    transcript = replaying.find(project, options.transcript)
    recorded = transcript.folder
    is_elsewhere = os.path.isabs(recorded) and os.path.isdir(recorded) and not os.path.samefile(recorded, ".")
    replay = Replay(
        project.with_options(cwd=recorded) if is_elsewhere and options.folder == "." else project, transcript
    )
    with progress.bar("Replaying") as report:
        moments = replay.moments(report, drafting=options.save is not None)
        if options.json:
            _write_json(replay, moments)
        else:
            _write_lines(replay_view.lines(replay, moments), wipe=report is not None)
    if options.save is not None:
        _save(replay, project, Path(options.save))


def _write_json(replay: Replay, moments: Iterator[Moment]) -> None:
    from ctxsim.formats.replay import Ending, pieces

    def ending() -> Ending:
        return Ending.of(replay.findings, replay.skipped, replay.notes, PathNames.of(replay.setup))

    sys.stdout.writelines(pieces(replay.setup, replay.transcript, moments, ending))


def _write_lines(lines: Iterator[Line], *, wipe: bool) -> None:
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        if wipe and sys.stdout.isatty():  # the progress bar stands on the line that is about to be written
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        output.write(batch)


def _check_target(path: Path) -> None:
    """Before the replay, which may be long."""
    if path.suffix not in (".yaml", ".yml", ".json"):
        raise CtxsimError(f"--save needs the name of a .yaml or .json file, and {path} is not one.")
    if not path.parent.is_dir():
        raise CtxsimError(f"{path} cannot be written, because {path.parent} is not a folder.")


def _save(replay: Replay, project: Project, path: Path) -> None:
    import yaml

    scenario, left_out = replay.scenario(project.folder if project.root == replay.setup.root else replay.setup.cwd)
    as_json = path.suffix == ".json"
    text = json.dumps(scenario, indent=1) + "\n" if as_json else yaml.safe_dump(scenario, sort_keys=False)
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise CtxsimError(f"{path} cannot be written: {str(error.strerror).lower()}.") from None
    names = ", ".join(map(PathNames.of(replay.setup), left_out))
    lost = f" It leaves out loads that today's files do not surely give, of {names}." if names else ""
    output.complain(f"Saved {path}.{lost}")


def _names(project: Project) -> PathNames:
    return PathNames(project.folder, project.root, project._inputs.given.home)
