"""What the window shows, and what it has stored."""

from PySide6.QtWidgets import QLabel

from workbench import load
from workbench.storage.library import user_presets


def own_presets():
    return {
        car.name: car.value("rigidbody.mass")
        for car in (load(each.path) for each in user_presets())
    }


def hint(window):
    return window.viewport.findChild(QLabel, "hint").text()
