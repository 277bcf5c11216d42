"""`python -m ui`, which also keeps writing where its widgets are. It only looks, and never acts.

Usage: watched_app.py REPORT.json [the app's own arguments]
"""

import json
import runpy
import sys
from itertools import count
from pathlib import Path

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QTabBar

from ui.window.main_window import MainWindow


def places(window):
    def on_screen(widget, point):
        return widget.mapToGlobal(point).toTuple()

    widgets = {"viewport": window.viewport, **window.curves.picker.buttons}
    if mass := window.findChild(QLineEdit, "rigidbody.mass"):
        widgets["rigidbody.mass"] = mass
    found = {n: on_screen(w, w.rect().center()) for n, w in widgets.items() if w.isVisible()}
    for bar in filter(QTabBar.isVisible, window.findChildren(QTabBar)):
        for tab in range(bar.count()):
            found[bar.tabText(tab)] = on_screen(bar, bar.tabRect(tab).center())
    plot = window.curves.sideways
    for handle in plot.handles:
        found[" ".join(handle)] = on_screen(plot.plot.viewport(), plot.handle_position(*handle))
    low = plot.plot.getViewBox().mapViewToScene(QPointF(0.4, 0.2))
    found["low grip"] = on_screen(plot.plot.viewport(), plot.plot.mapFromScene(low))
    return found


def report(window, target, turn):
    drive, active = window.live.drive, QApplication.activeWindow()
    dialog = QApplication.activeModalWidget()
    front = dialog or window
    state = {
        "turn": turn,
        "title": window.windowTitle(),
        "mass": window.document.vehicle.rigidbody.mass,
        "front": {"title": front.windowTitle(), "id": front.winId(), "active": front is active},
        "banner": window.viewport.findChild(QLabel, "banner").text(),
        "progress": window.progress.isVisible(),
        "time": drive and drive.engine.state.time,
        "resets": drive and drive.resets,
        "places": places(window),
    }
    draft = target.with_suffix(".draft")
    draft.write_text(json.dumps(state))
    draft.replace(target)


def main():
    target, turns, build = Path(sys.argv.pop(1)), count(), MainWindow.__init__

    def build_and_watch(window, *arguments):
        build(window, *arguments)
        timer = QTimer(window, interval=50)
        timer.timeout.connect(lambda: report(window, target, next(turns)))
        timer.start()

    MainWindow.__init__ = build_and_watch
    runpy.run_module("ui", run_name="__main__")


if __name__ == "__main__":
    main()
