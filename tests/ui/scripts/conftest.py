import pytest

from tests.ui.scripted_project import write_project
from tests.ui.scripts.buggy import opened


@pytest.fixture
def prefab(user, tmp_path):
    return opened(user, write_project(tmp_path / "Game"))
