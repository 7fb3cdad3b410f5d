"""The recorded transcripts, and short ways to replay one."""

import json
from pathlib import Path

from ctxsim import Project
from ctxsim.api import replaying
from ctxsim.scenarios.contents import content

HERE = Path(__file__).parent
OLD, NEW = "2.1.240", "2.1.358"
NAMES = sorted(path.parent.name for path in HERE.glob("*/case.json"))


def case(name):
    return json.loads((HERE / name / "case.json").read_bytes())


def sessions(name, version):
    """Oldest first: /clear begins a new file."""
    return sorted((HERE / name / version).glob("*.jsonl"), key=lambda path: replaying.stored.at(str(path)).started)


def lay_out(files, folder, home):
    for name, given in files.items():
        path = home / name[2:] if name.startswith("~/") else folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content(name, given) if isinstance(given, dict) else given.encode())
    return folder


def replayed(files, path, **options):
    """The replay on a project in memory, and its moments."""
    project = Project.from_files(files, **options)
    replay = replaying.Replay(project, replaying.find(project, path))
    return replay, list(replay.moments())


def short(path):
    return path.replace("/home/dev/proj/", "")


def held(moment):
    return [short(item.path) for item in moment.step.context.instructions]


def told(moments):
    return [short(str(moment.step.event or "start")) for moment in moments]


def differences(replay):
    return [(position, one.kind, short(one.path)) for position, one in replay.findings.differences]


def absent(replay):
    return {short(rule): sorted(map(short, edited)) for rule, edited in replay.findings.absent.items()}
