"""Where the app keeps its own files and the user's, and the lock for changing a user's file."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

import presets
from physics.core.params import InputError

BUNDLED_FOLDER = Path(presets.__file__).parent
LOCK_SECONDS = 10


def user_folder() -> Path:
    """Where the user's presets and settings live. WORKBENCH_HOME moves it."""
    home = os.environ.get("WORKBENCH_HOME")
    return Path(home) if home else platformdirs.user_data_path("handling-workbench", False)


def cache_folder() -> Path:
    """For what can be worked out again."""
    if os.environ.get("WORKBENCH_HOME"):
        return user_folder() / "cache"
    return platformdirs.user_cache_path("handling-workbench", False)


def presets_folder() -> Path:
    return user_folder() / "presets"


@contextmanager
def write_lock() -> Iterator[None]:
    """Keeps other windows and commands from writing between checking a file and replacing it."""
    from filelock import FileLock, Timeout  # Slow to import, and most commands only read.

    with ExitStack() as stack:
        # A user's folder that cannot be written is no reason not to save elsewhere.
        with suppress(OSError, NotImplementedError):
            try:
                stack.enter_context(FileLock(user_folder() / "write.lock", LOCK_SECONDS))
            except Timeout:
                raise InputError("another window is still saving; try again") from None
        yield
