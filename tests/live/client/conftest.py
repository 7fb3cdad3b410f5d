"""Real clients run only in the recorder's sandbox, and so does every `ctxsim verify` that could launch one."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import ctxsim
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.live import builds, case, sandbox
from tests.support.trees import fingerprint

# CTXSIM_TEST_CLIENTS="2.1.240 2.1.358" tries others.
VERSIONS = os.environ.get("CTXSIM_TEST_CLIENTS", CLIENTS[-1].version).split()
PACKAGE = str(Path(ctxsim.__file__).parent)
# What a script can call. `left` lists what is new in /tmp, where the checkout may be mounted too.
COMMANDS = f"""
python() {{ "{sys.executable}" -P "$@"; }}
ctxsim() {{ python -m ctxsim "$@"; }}
mounted=$(ls -A /tmp)
left() {{ echo left: $(ls -A /tmp | grep -vxF "$mounted"); }}
"""


@pytest.fixture(scope="session", params=VERSIONS)
def build(request):
    """Installed before a test gets its scratch home."""
    return request.param, builds.binary(request.param), builds.cache()


@pytest.fixture
def version(build, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(build[2].parent))
    return build[0]


class Machine:
    """A sandbox with the client and this ctxsim in it."""

    def __init__(self, box, binary):
        self.box = box
        self.shared = {sandbox.CLIENT: str(binary)} | {path: path for path in (sys.prefix, sys.base_prefix, PACKAGE)}

    def run(self, *command, env=None):
        env = sandbox.ENVIRONMENT | {"PATH": "/usr/bin:/opt", "PYTHONPATH": os.path.dirname(PACKAGE)} | (env or {})
        whole = [*self.box.command(case.PROJECT, self.shared), *command]
        return subprocess.run(whole, env=env, capture_output=True, text=True, timeout=300, check=False)

    def shell(self, script, env=None):
        # A test run that was started in the background ignores SIGINT, and would hand that down.
        return self.run("/usr/bin/env", "--default-signal=INT", "/bin/sh", "-c", COMMANDS + script, env=env)

    def verify(self, *words, env=None):
        return self.run(sys.executable, "-P", "-m", "ctxsim", "verify", *words, env=env)

    def verdict(self, *words, env=None):
        done = self.verify("--json", *words, env=env)
        assert done.returncode in (0, 1), done.stderr
        assert done.stderr == ""
        document = json.loads(done.stdout)
        assert document["agrees"] == (done.returncode == 0)
        return document

    def fingerprint(self):
        folders = (case.HOME, "/etc", "/srv")
        return {path: seen for folder in folders for path, seen in fingerprint(self.box.outside(folder)).items()}


@pytest.fixture
def machine(build):
    with ExitStack() as boxes:

        def make(files):
            texts = {path: json.dumps(given) if path.endswith(".json") else given for path, given in files.items()}
            return Machine(boxes.enter_context(sandbox.laid_out(case.parse({"files": texts}).files)), build[1])

        yield make
