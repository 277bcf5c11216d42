import os
import threading
from math import inf

import pytest

from tests.needs import require
from tests.places import KART, ROOT
from tests.workbench.scripting.games import Game
from workbench.scripting import limits, search

SHARED = ROOT.parent / "shared" / "data"
# A thread that Qt started shows as a dummy for good, and Dask keeps two for the whole process.
NOT_OURS = ("Dummy", "Dask-Offload", "IO loop")

os.environ["SDL_AUDIODRIVER"] = "dummy"  # No test makes a noise, nor any program that one starts.


@pytest.fixture(scope="session")
def shared():
    """Other people's files, which lie beside the checkout and are never committed."""
    require(SHARED.is_dir(), "the third-party files in ../shared/data")
    return SHARED


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Keeps every test away from the real user's presets and settings."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("WORKBENCH_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_leaked_threads():
    """A thread that has been told to stop may take a moment to."""
    before = set(threading.enumerate())
    yield
    new = [t for t in threading.enumerate() if t not in before and not t.name.startswith(NOT_OURS)]
    for thread in new:
        thread.join(10)
    assert not [thread for thread in new if thread.is_alive()], "the test left these running"


@pytest.fixture(autouse=True)
def no_compile_clock(monkeypatch):
    """Only the counted limits act, so that a slow machine gives the same results."""
    monkeypatch.setattr(limits, "MOST_SECONDS", inf)
    monkeypatch.setattr(limits, "MOST_PARSING_SECONDS", inf)
    monkeypatch.setattr(search, "_MOST_SECONDS", inf)


@pytest.fixture
def tmp_path(tmp_path):
    """A level down: outside a project, an import searches the folder above, and so other tests'."""
    (folder := tmp_path / "files").mkdir()
    return folder


@pytest.fixture
def kart(tmp_path):
    """A copy of a complete prefab in Unity 6's layout, with scaled and turned wheels."""
    path = tmp_path / KART.name
    path.write_bytes(KART.read_bytes())
    return path


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)
