"""The docks, and the size of a first window."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from ui.window.main_window import MainWindow
from workbench.session.document import Document
from workbench.storage.loading import load


def click_title(user, dock, button):
    user.click(dock.findChild(QAbstractButton, f"qt_dockwidget_{button}button"))
    QApplication.processEvents()


def test_docks_float_and_return_are_remembered_and_can_be_reset(window, user):
    def scene():
        QApplication.processEvents()
        return window.viewport.grab().toImage()

    window.docks["Surfaces"].hide()  # Or it would keep the inspector's room.
    user.drive(0.5, "W")
    window.viewport.snap_camera()  # Or it would still be gliding.
    window.live.redraw()
    before, inspector = scene(), window.docks["Inspector"]
    click_title(user, inspector, "float")
    assert inspector.isFloating()
    user.wait_until(lambda: scene().width() > before.width())
    wide = scene()
    sky, car = (wide.pixelColor(wide.width() // 2, y) for y in (2, wide.height() * 2 // 3))
    assert sky.blue() > 200 > sky.red()
    assert car != sky
    click_title(user, inspector, "float")
    assert not inspector.isFloating()
    user.wait_until(lambda: scene().size() == before.size())
    assert scene() == before

    click_title(user, window.docks["Friction Curves"], "close")
    click_title(user, window.docks["Telemetry"], "float")
    window.addDockWidget(Qt.LeftDockWidgetArea, inspector)
    window.close()

    again = MainWindow(Document(load("sedan")))

    def layout():
        docks = again.docks
        side = again.dockWidgetArea(docks["Inspector"])
        return docks["Friction Curves"].isVisible(), docks["Telemetry"].isFloating(), side

    try:
        again.show()
        assert layout() == (False, True, Qt.LeftDockWidgetArea)
        again.commands["reset_layout"].trigger()
        assert layout() == (True, False, Qt.RightDockWidgetArea)
    finally:
        again.close()
        again.deleteLater()


@pytest.mark.parametrize(("height", "is_maximised"), [(728, True), (1400, False)])
def test_a_first_window_leaves_room_for_its_title_bar(
    themed, compiled, monkeypatch, height, is_maximised
):
    screen = SimpleNamespace(availableSize=lambda: QSize(2560, height))
    monkeypatch.setattr(MainWindow, "screen", lambda _: screen)
    window = MainWindow(Document(load("sedan")))
    try:
        assert window.isMaximized() is is_maximised
    finally:
        window.close()
        window.deleteLater()
