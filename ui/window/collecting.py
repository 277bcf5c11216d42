"""Keeps the garbage collector, which stops every thread, from holding up a frame.

Whatever outlives a slow collection, such as a scene or compiled scripts, is passed over by later
ones. It is looked at again once the user has gone to another program.
"""

import gc
from time import monotonic
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

RUNNING_THRESHOLD = 2000  # New objects between collections: few enough to go unnoticed in a frame.
SLOW_SECONDS = 0.05
AWAY_MILLISECONDS = 5000
_OLDEST = 2


class Collector(QObject):
    def __init__(self, app: QGuiApplication) -> None:
        super().__init__(app)
        self._began, self._has_frozen = 0.0, False
        self.away = QTimer(self, singleShot=True, interval=AWAY_MILLISECONDS)
        self.away.timeout.connect(self._collect_all)
        app.applicationStateChanged.connect(self._follow_state)

    def start(self) -> None:
        """All that the start made is there to stay."""
        gc.freeze()
        gc.set_threshold(RUNNING_THRESHOLD)
        gc.callbacks.append(self.follow_collection)

    def follow_collection(self, phase: str, info: dict[str, Any]) -> None:
        if phase == "start":
            self._began = monotonic()
        elif info["generation"] == _OLDEST and monotonic() - self._began > SLOW_SECONDS:
            gc.freeze()
            self._has_frozen = True

    def _follow_state(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self.away.stop()
        elif self._has_frozen:
            self.away.start()

    def _collect_all(self) -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._has_frozen = False
