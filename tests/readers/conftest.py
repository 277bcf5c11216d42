import pytest

from tests.readers.opening import project_in


@pytest.fixture
def assets(tmp_path):
    return project_in(tmp_path)


@pytest.fixture
def path(tmp_path):
    """For a run."""
    return tmp_path / "a.hwrun"
