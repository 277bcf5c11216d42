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
from unittest.mock import patch

from PIL import Image, ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from ui.theme import apply_theme
from ui.tune.panel import TunePanel
from ui.viewport import prepare_opengl
from ui.window.main_window import MainWindow
from workbench.driving.keyboard import Key
from workbench.session import driving as session_driving
from workbench.session.document import Document
from workbench.storage.loading import load, locate

STEPS_PER_FRAME = 2
TOUR_SIZE, TOUR_SHOWN, TOUR_STEP = (1366, 768), (1024, 576), 0.1


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        QApplication.processEvents()
        time.sleep(0.02)  # Qt's own wait would keep the interpreter from the worker threads.


@contextmanager
def opened(preset: str, place: str = "Straight", dock: str = "Telemetry") -> Iterator[MainWindow]:
    window = MainWindow(Document(load(preset), locate(preset)))
    window.asks_before_closing = False
    window.live.set_muted(True)
    window.resize(1600, 900)
    window.show()
    window.presets.reload()  # As the app does once it is shown, which spaces the rows.
    wait_until(lambda: window.live.drive)
    window.live.stop()  # The pictures are the same however fast the machine is.
    window.commands[f"go_to_{place.lower()}"].trigger()
    window.workspaces.show_dock(dock)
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
        window.viewport.show_steps(window.live.driving.take_steps())
        window.viewport.show_moment(car.moment(), frame)


def tour(folder: Path) -> None:
    """The README's animation: the car laps, its rear curve is dragged down, and it slides."""
    frames: list[Image.Image] = []
    with opened("sedan", "Circuit") as window:
        window.resize(*TOUR_SIZE)
        driving, plot = window.session.driving, window.curves.sideways
        wait_until(lambda: window.doctor.findings.is_current)

        def film(seconds: float, meanwhile: Callable[[float], object] = lambda _: None) -> None:
            for index in range(count := round(seconds / TOUR_STEP)):
                meanwhile((index + 1) / count)
                clock.return_value += TOUR_STEP
                window.live.redraw()
                QApplication.processEvents()
                frames.append(ImageQt.fromqpixmap(window.grab()).convert("RGB"))

        def skip(seconds: float) -> None:
            for _ in range(round(seconds / 0.5)):
                clock.return_value += 0.5
                window.live.redraw()

        with patch.object(session_driving, "perf_counter", return_value=driving.clock) as clock:
            window.live.set_paused(False)
            window.commands["auto_drive"].trigger()
            skip(9.0)
            film(2.0)
            view, start = plot.plot.viewport(), plot.handle_position("rear", "extremum")
            drop = QPoint(0, round(0.2 * plot.plot.height()))
            QTest.mouseMove(view, start)
            QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
            film(1.0, lambda share: QTest.mouseMove(view, start + drop * share, 15))
            QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=start + drop)
            film(2.5)
            window.commands["undo"].trigger()
            window.live.reset()
            window.commands["pacejka_as_b"].trigger()
            wait_until(lambda: not window.comparer.match)
            if not driving.is_auto:
                window.commands["auto_drive"].trigger()
            skip(10.0)
            verdict = window.differences.verdict.sentences
            wait_until(lambda: not verdict.text().endswith("…"))
            film(3.0)
    first, *rest = (frame.resize(TOUR_SHOWN, Image.Resampling.LANCZOS) for frame in frames)
    milliseconds = round(1000 * TOUR_STEP)
    first.save(
        folder / "tour.webp", save_all=True, append_images=rest, duration=milliseconds, quality=60
    )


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
        window.doctor.ask("slow")
        wait_until(lambda: window.doctor.findings.is_current and window.doctor.answer.is_current)
        save(window.doctor)


def tune(save: Callable[[QWidget], None]) -> None:
    with opened("sedan", dock="Tune") as window:
        panel = window.tune.fill()
        assert isinstance(panel, TunePanel)
        wait_until(lambda: panel.goals.can_measure)
        panel.goals.choose("more-planted")
        wait_until(lambda: panel.goals.pursuit)
        save(window.tune)


PICTURES = {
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
    with tempfile.TemporaryDirectory() as os.environ["WORKBENCH_HOME"]:
        tour(folder)
    app.quit()


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images")
