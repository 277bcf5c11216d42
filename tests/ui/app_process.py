"""The app as a process of its own, worked through the X server."""

import json
import subprocess
import time
from contextlib import suppress

import pytest

from tests.ui.user import PATIENCE


class Watched:
    def __init__(self, process, report):
        self.process, self._report = process, report

    def until(self, condition, seconds=PATIENCE / 1000):
        """The first report that meets the condition."""
        deadline, state = time.monotonic() + seconds, None
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(FileNotFoundError):
                if condition(state := json.loads(self._report.read_text())):
                    return state
            time.sleep(0.02)
        pytest.fail(f"the app (exit status {self.process.poll()}) got no further than {state}")

    def settled(self):
        """A report made after the event loop has turned again."""
        turn = self.until(bool)["turn"]
        return self.until(lambda state: state["turn"] > turn + 1)


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=120)


def focus(app, title):
    """Does a window manager's job, once the window with this title is in front."""
    front = app.until(lambda state: title in state["front"]["title"])["front"]
    xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", front["id"])
    app.until(lambda state: state["front"]["active"])


def point_at(app, name):
    app.until(lambda state: name in state["places"])
    xdotool("mousemove", *app.settled()["places"][name])


def click(app, name):
    point_at(app, name)
    xdotool("click", 1)
