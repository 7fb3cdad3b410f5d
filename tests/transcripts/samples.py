"""The recorded transcripts, and short ways to replay one."""

import json
from pathlib import Path

from ctxsim import Project
from ctxsim.api import replaying
from ctxsim.scenarios.contents import content
from ctxsim.transcripts import store

HERE = Path(__file__).parent
OLD, NEW = "2.1.240", "2.1.358"
NAMES = sorted(path.parent.name for path in HERE.glob("*/case.json"))


def case(name):
    return json.loads((HERE / name / "case.json").read_bytes())


def sessions(name, version):
    """Oldest first: /clear begins a new file."""
    return sorted((HERE / name / version).glob("*.jsonl"), key=lambda path: store.at(str(path)).started)


def lay_out(files, folder, home):
    for name, given in files.items():
        path = home / name[2:] if name.startswith("~/") else folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content(name, given) if isinstance(given, dict) else given.encode())
    return folder


def replayed(files, path, **options):
    """The replay on a project in memory, and its steps."""
    replay = replaying.player(Project.from_files(files, **options)._inputs, store.at(str(path)))
    return replay, list(replay.steps())


def short(path):
    return path.replace("/home/dev/proj/", "")


def held(played):
    return [short(item.path) for item in played.step.context.instructions]


def titles(steps):
    return [short(str(played.step.event or "start")) for played in steps]


def differences(replay):
    return [(position, one.kind, short(one.path)) for position, one in replay.totals.differences]


def absent(replay):
    edits = replay.totals.edits_without_rule
    return {
        short(rule): sorted(short(edit.path) for edit in edits if edit.rule == rule) for rule in {e.rule for e in edits}
    }
