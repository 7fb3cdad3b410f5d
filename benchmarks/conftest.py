"""The generated trees, and whole processes that see nothing of this machine's own configuration."""

import pytest

from benchmarks import processes, trees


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
    """Runs a command in a folder, and gives its exit status."""
    bytecode = tmp_path_factory.mktemp("bytecode")
    return lambda command, folder: processes.run(command, folder, empty_home, bytecode)
