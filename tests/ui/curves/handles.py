"""Works the rear curve's handles."""

from PySide6.QtWidgets import QApplication


def rear(document):
    return document.vehicle.wheels[2].sideways_friction


def select(user, point):
    QApplication.processEvents()
    plot = user.window.sideways
    user.click(plot.plot.viewport(), plot.handle_position("rear", point))


def enter(user, name, text):
    user.enter(user.window.handle_bar.fields[name], text)
