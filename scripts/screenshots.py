"""Redraws the manual's pictures from the real window: .venv/bin/python scripts/screenshots.py

It needs a display of at least 1600×900; on a server, put `xvfb-run -s "-screen 0 1920x1080x24"`
before it. A folder may be given in place of docs/images.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from ui.theme import apply_theme
from ui.tune.panel import TunePanel
from ui.viewport import prepare_opengl
from ui.window.main_window import MainWindow
from workbench.document import Document
from workbench.keyboard import Key
from workbench.loading import load, locate

STEPS_PER_FRAME = 2


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        QApplication.processEvents()
        time.sleep(0.02)  # Qt's own wait would keep the interpreter from the worker threads.


@contextmanager
def opened(preset: str, place: str = "Straight", dock: str = "Telemetry") -> Iterator[MainWindow]:
    window = MainWindow(Document(load(preset), locate(preset)))
    window.asks_before_closing = False
    window.menus.actions["Mute"].setChecked(True)
    window.show()
    window.presets.reload()  # As the app does once it is shown, which spaces the rows.
    wait_until(lambda: window.live.drive)
    window.live.stop()  # The pictures are the same however fast the machine is.
    window.menus.actions[place].trigger()
    window.docks[dock].raise_()
    QTest.qWait(100)
    yield window
    window.close()


def drive(window: MainWindow, seconds: float, *keys: Key) -> None:
    car = window.live.drive
    assert car
    window.live.hold(set(keys))
    frame = STEPS_PER_FRAME * car.engine.timestep
    for _ in range(round(seconds / frame)):
        car.advance(frame)
        steps = car.take_steps()
        window.viewport.show_steps(steps)
        window.live.laps.follow(steps.body)
        window.viewport.show_moment(car.moment(), frame)


def whole_window(save: Callable[[QWidget], None]) -> None:
    with opened("drift") as window:
        drive(window, 3.0, Key.ACCELERATE)
        for key in (Key.LEFT, Key.RIGHT) * 2:
            drive(window, 0.3, key)
            drive(window, 0.9)
        drive(window, 1.2, Key.ACCELERATE)
        drive(window, 0.6, Key.RIGHT, Key.HANDBRAKE)
        drive(window, 1.1, Key.RIGHT, Key.ACCELERATE)
        save(window)


def curves(save: Callable[[QWidget], None]) -> None:
    with opened("sedan", dock="Friction Curves") as window:
        window.editing.edit({"wheels.rear.sideways_friction.extremum_value": 0.9}, "Grip")
        drive(window, 6.0, Key.ACCELERATE)
        drive(window, 2.0, Key.ACCELERATE, Key.RIGHT)
        save(window.curves)


def circuit(save: Callable[[QWidget], None]) -> None:
    with opened("winged-gt", "Circuit") as window:
        drive(window, 5.8, Key.ACCELERATE)
        drive(window, 1.3, Key.BRAKE)
        save(window.viewport)


def doctor(save: Callable[[QWidget], None]) -> None:
    with opened("unity-default", dock="Doctor") as window:
        window.editing.edit({"wheels.all.suspension_spring.damper": 800}, "Damper")
        wait_until(lambda: window.doctor.findings.is_current)
        save(window.doctor)


def tune(save: Callable[[QWidget], None]) -> None:
    with opened("sedan", dock="Tune") as window:
        panel = window.tune.panel
        assert isinstance(panel, TunePanel)
        wait_until(panel.tuner.run_button.isEnabled)
        panel.tuner.run()
        wait_until(lambda: panel.tuner.tuning)
        save(window.tune)


PICTURES = {
    "window": whole_window,
    "curves": curves,
    "circuit": circuit,
    "doctor": doctor,
    "tune": tune,
}


def main(folder: Path) -> None:
    prepare_opengl()
    apply_theme(app := QApplication([]))
    for name, stage in PICTURES.items():

        def save(widget: QWidget, name: str = name) -> None:
            window = widget.window()
            assert isinstance(window, MainWindow)
            window.live.redraw()
            wait_until(lambda: window.doctor.findings.is_current)
            QTest.qWait(200)
            if not widget.grab().save(str(folder / f"{name}.png")):
                sys.exit(f"Cannot write into {folder}.")

        with tempfile.TemporaryDirectory() as home:  # None of the user's presets or layout.
            os.environ["WORKBENCH_HOME"] = home
            stage(save)
    app.quit()


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images")
