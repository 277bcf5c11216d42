import os
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared" / "data"

os.environ["SDL_AUDIODRIVER"] = "dummy"  # No test makes a noise, nor any program that one starts.


@pytest.fixture(scope="session")
def shared():
    """Other people's files, which lie beside the checkout and are never committed."""
    if not SHARED.is_dir():
        reason = "needs the third-party files in ../shared/data"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return SHARED


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Keeps every test away from the real user's presets and settings."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("WORKBENCH_HOME", str(folder))
    return folder
