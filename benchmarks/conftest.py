"""The generated trees, and whole processes that see nothing of this machine's own configuration."""

import os
import subprocess

import pytest

from benchmarks import trees


@pytest.fixture(scope="session")
def standard(tmp_path_factory):
    return trees.write(tmp_path_factory.mktemp("standard"))


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    return trees.write(tmp_path_factory.mktemp("large"), "large")


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def process(tmp_path_factory, empty_home):
    """Runs a command to its end, and gives its exit status. Bytecode is kept, as in any install."""
    env = {"HOME": str(empty_home), "PATH": os.environ["PATH"]}
    env["PYTHONPYCACHEPREFIX"] = str(tmp_path_factory.mktemp("bytecode"))
    return lambda command, folder: subprocess.run(command, cwd=folder, env=env, stdout=subprocess.DEVNULL).returncode
