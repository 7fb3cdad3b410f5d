import pytest

from ctxsim import Project
from tests.widgets.support import FILES


@pytest.fixture
def shop():
    return Project.from_files(FILES)
