import gc
import weakref

from PySide6.QtCore import Qt

from ui.window import collecting


class Ring:
    def __init__(self):
        self.itself = self


def test_what_outlives_a_slow_collection_is_freed_once_the_user_is_away(qapp, qtbot, monkeypatch):
    monkeypatch.setattr(collecting, "SLOW_SECONDS", -1.0)
    collector, ring = collecting.Collector(qapp), Ring()
    kept = weakref.ref(ring)
    collector.away.setInterval(0)
    try:
        for phase in ("start", "stop"):
            collector.follow_collection(phase, {"generation": 2})
        del ring
        gc.collect()
        assert kept()
        qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
        qtbot.waitUntil(lambda: not kept())
    finally:
        gc.unfreeze()
        collector.deleteLater()
