"""Picks from menus, and gives a car every component."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.cars.components import addable

LEFT = Qt.MouseButton.LeftButton


def from_menu(button, *texts):
    """Clicks the button and enters each entry in turn. Gives what the first menu says of each."""
    offered = {}

    def click_through():
        menu = button.menu()
        try:
            offered.update(action.text().partition("\t")[::2] for action in menu.actions())
            for text in texts:
                action = next(a for a in menu.actions() if a.text().split("\t")[0] == text)
                menu.setActiveAction(action)
                QTest.keyClick(menu, Qt.Key.Key_Return)
                menu = action.menu()
        finally:
            button.menu().close()

    QTimer.singleShot(0, click_through)
    QTest.mouseClick(button, LEFT)
    QApplication.processEvents()  # A tool button waits for its menu, but a push button does not.
    return offered


def equip(document, model):
    document.edit({"model": model}, "Model")
    document.edit({field.name: {} for field in addable(document.vehicle)}, "Add")
