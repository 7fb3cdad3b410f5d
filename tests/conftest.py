"""No test sees this machine's own Claude or git configuration."""

from dataclasses import dataclass
from json import loads

import pytest
from hypothesis import settings

from ctxsim.cli.main import main
from tests.support.machine import isolate

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A scratch home folder, beside a scratch managed folder."""
    return isolate(tmp_path_factory.mktemp("machine"), monkeypatch)


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs the command in this process. A test that starts another must pass --managed-dir or --project-only."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run
