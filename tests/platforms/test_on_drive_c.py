"""The Windows recordings, played on real files in C:\\home and C:\\srv. Only a throwaway machine allows that."""

import os
import re
import shutil
from pathlib import Path

import pytest

from ctxsim import Project
from ctxsim.live import case
from ctxsim.live.recorded_steps import all_as_recorded
from ctxsim.paths import native
from tests.support import recordings
from tests.support.trees import lay_out

pytestmark = pytest.mark.skipif(
    not (native.WINDOWS and os.environ.get("CTXSIM_TEST_OWNS_DRIVE")), reason="It needs a drive C: of its own."
)
MANAGED = "/Program Files/ClaudeCode"


def on_drive(path):
    return "C:" + path.replace("/etc/claude-code", MANAGED) if path.startswith("/") else path


def as_in_case(path):
    return re.sub("^/C:", "", path).replace(MANAGED, "/etc/claude-code")


@pytest.fixture
def drive():
    yield Path("C:/")
    for name in ("/home", "/srv", MANAGED):
        shutil.rmtree(f"C:{name}", ignore_errors=True)


@pytest.mark.parametrize("name", recordings.names("windows"))
def test_the_simulation_equals_the_recording(name, drive):
    written = recordings.load(name)
    parsed = case.parse(written)
    Path(on_drive(case.PROJECT)).mkdir(parents=True)
    lay_out(drive, {on_drive(path): content for path, content in parsed.files.items()})
    # The one hook of these cases is an `echo` that either shell runs alike, and ctxsim computes only Bash.
    env = {"CLAUDE_CODE_GIT_BASH_PATH": "bash.exe", **parsed.env}
    options = {"home": on_drive(case.HOME), "managed_dir": f"C:{MANAGED}", "env": env, "args": parsed.args}
    for group in written["recorded"]:
        for client in group["clients"]:
            start = Project(on_drive(parsed.cwd), client=client, mode="print", **options).start()
            steps = all_as_recorded(start.apply(*(event.with_paths(on_drive) for event in parsed.events)).steps)
            assert list(map(respelled, steps)) == group["steps"]


def respelled(step):
    changed = {"files": [file | {"path": as_in_case(file["path"])} for file in step["files"]]}
    changed |= {"attached": list(map(as_in_case, step["attached"]))} if "attached" in step else {}
    return step | changed | ({"subagent": list(map(respelled, step["subagent"]))} if "subagent" in step else {})
