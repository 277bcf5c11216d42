"""The window as a process: its flags, and its first start."""

import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from ui import theme


def test_screenshot_saves_the_whole_window_and_quits(start_app, tmp_path):
    assert start_app("--screenshot", "window.png").wait(120) == 0

    image = QImage(tmp_path / "window.png")
    grid = [(x, y) for x in range(0, image.width(), 10) for y in range(0, image.height(), 10)]
    colours = [image.pixelColor(*point) for point in grid]
    assert colours.count(QColor(theme.WINDOW)) > 0.05 * len(grid)  # Panels.
    assert sum(c.blue() > 200 and c.red() < 180 for c in colours) > 0.02 * len(grid)  # Sky.


def test_record_holds_each_step_until_quit_after_and_nothing_prompts(start_app, tmp_path):
    edit = "simulation.fixed_timestep=0.01"
    assert start_app("--set", edit, "--record", "drive.csv", "--quit-after", 0.5).wait(120) == 0

    run = np.genfromtxt(tmp_path / "drive.csv", delimiter=",", names=True)
    assert len(run) >= 50
    assert np.diff(run["t"]) == pytest.approx(0.01)
    assert run["speed"].max() < 0.05


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc for the app's children")
def test_a_cold_cache_compiles_in_a_subprocess_behind_a_note(watch_app, tmp_path):
    cache = tmp_path / "cache"
    app = watch_app("sedan", NUMBA_CACHE_DIR=str(cache))
    threads = Path(f"/proc/{app.process.pid}/task")

    def compilers():
        return [pid for file in threads.glob("*/children") for pid in file.read_text().split()]

    first = app.until(lambda state: "Compiling" in state["banner"] and compilers())
    compiler = compilers()
    later = app.until(lambda state: state["turn"] > first["turn"] + 10)
    assert later["progress"]
    assert "Compiling" in later["banner"]
    assert compilers() == compiler
    assert b"physics.core.compiler" in Path(f"/proc/{compiler[0]}/cmdline").read_bytes()

    ready = app.until(lambda state: state["time"] and not state["progress"], seconds=900)
    assert ready["banner"] == ""
    assert list(cache.rglob("*.code"))
