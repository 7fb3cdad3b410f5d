import pytest

from ctxsim import Project
from tests.release.released import FILES
from tests.support.trees import commit


@pytest.fixture
def ctxsim_project():
    return Project.from_files(FILES)


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The current folder: the stored project, committed."""
    folder = commit(tmp_path.resolve() / "shop", FILES)
    monkeypatch.chdir(folder)
    return folder
