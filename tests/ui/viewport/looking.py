"""A viewport in a window, and ways to look at what it shows."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget, QLabel, QMainWindow

from physics.sim.engine import Samples
from ui.viewport import create_viewport
from ui.viewport.mouse import ORBIT_PER_PIXEL


class Window(QMainWindow):
    def __init__(self):
        super().__init__()
        self.keys = []
        self.viewport = create_viewport()
        self.dock = QDockWidget()
        self.dock.setWidget(self.viewport)
        self.addDockWidget(Qt.LeftDockWidgetArea, self.dock)
        self.resize(640, 420)

    def keyPressEvent(self, event):
        self.keys.append(event.key())


def open_window(qtbot):
    window = Window()
    qtbot.addWidget(window)
    with qtbot.waitExposed(window):
        window.show()
    return window


def pixels(image):
    image = image.convertToFormat(QImage.Format_RGBX8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rows[..., :3].astype(int)


def picture(viewport, moment):
    viewport.show_moment(moment, 0.0)
    return pixels(viewport.grab().toImage())


def paint(picture):
    red, green, blue = np.moveaxis(picture, -1, 0)
    return (blue > 3 * red) & (blue > green + 40)


def changed(before, after):
    return np.abs(before - after).max(axis=-1) > 30


def middle(mask):
    """Right and up from the picture's centre, as shares of its size."""
    rows, columns = np.nonzero(mask)
    return columns.mean() / mask.shape[1] - 0.5, 0.5 - rows.mean() / mask.shape[0]


def orbit(viewport, right, down=0.0):
    start = QPoint(20, 20)
    end = start + QPoint(*(round(np.radians(a) / ORBIT_PER_PIXEL) for a in (right, down)))
    drag(viewport, start, end, keys=Qt.AltModifier)


def drag(viewport, start, end, button=Qt.LeftButton, keys=Qt.NoModifier, meanwhile=lambda: None):
    QTest.mousePress(viewport, button, keys, start)
    spot = QPointF(end)  # QTest's own moves carry no modifier keys.
    QApplication.sendEvent(
        viewport, QMouseEvent(QEvent.MouseMove, spot, spot, Qt.NoButton, button, keys)
    )
    meanwhile()
    QTest.mouseRelease(viewport, button, keys, end)


def slide(viewport, moment, places, skid, wait=0.0, height=0.0):
    """Drags the tyres through these places along z, and then waits with none skidding."""
    steps = [moment((0.0, 0.0, z), skid=skid, grounded=1.0) for z in places] + [moment()]
    body = np.array([step.body for step in steps])
    body["t"], body["pz"][:-1], body["qw"] = 0.02 * np.arange(len(steps)), places, 1.0
    body["t"][-1] += wait
    body["py"] = height
    samples = Samples(body, np.array([step.wheels for step in steps]))
    viewport.show_steps(samples if wait else Samples(*(rows[:-1] for rows in samples)))


def text(viewport, name):
    return viewport.findChild(QLabel, name).text()


def coloured(picture, colour):
    return np.abs(picture - QColor(colour).getRgb()[:3]).max(axis=-1) < 12
