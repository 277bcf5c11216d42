"""What the window's benchmarks share: a window whose car is driven, and a clock for it."""

import os
import tempfile
from contextlib import contextmanager
from itertools import cycle, islice

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from ui.theme import apply_theme
from ui.viewport import prepare_opengl
from ui.window.main_window import MainWindow
from workbench import load
from workbench.driving.keyboard import Key
from workbench.session import driving
from workbench.session.document import Document

# A second of each, over and over, so that the tyres skid and smoke and no plot is flat.
ROUTINE = (
    *[{Key.ACCELERATE}] * 3,
    {Key.ACCELERATE, Key.LEFT},
    *[{Key.ACCELERATE, Key.RIGHT}] * 2,
    {Key.HANDBRAKE, Key.RIGHT},
    {Key.ACCELERATE, Key.RIGHT},
)


class Clock:
    """Takes the place of the frame loop's wall clock, and moves only when it is told to."""

    def __init__(self):
        self.now = driving.perf_counter()
        driving.perf_counter = lambda: self.now


def wait(seconds):
    """Unlike QTest.qWait, this sleeps as the app does, and lets other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition):
    while not condition():
        wait(0.05)


@contextmanager
def driven_window():
    """The sedan in the default layout, paused, once the doctor has seen it."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        prepare_opengl()
        apply_theme(QApplication([]))
        window = MainWindow(Document(load("sedan")))
        window.asks_before_closing = False
        window.live.set_paused(True)
        window.resize(1600, 900)
        window.show()
        wait_until(lambda: window.doctor.findings.is_current)
        try:
            yield window
        finally:
            window.close()


def drive_on(window, seconds):
    """As fast as the engine goes, with no frame."""
    for keys in islice(cycle(ROUTINE), seconds):
        window.live.hold(keys)
        window.live.drive.advance(1.0)
