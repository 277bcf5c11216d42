import gc
import os
import subprocess
import sys
from pathlib import Path
from weakref import WeakSet

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
)

from physics.sim.engine import warm_up
from tests.places import ROOT
from tests.ui.app_process import Watched
from tests.ui.leaks import leaks
from tests.ui.user import PATIENCE, User, activated
from ui.edit_context import EditContext
from ui.theme import apply_theme
from ui.viewport import prepare_opengl
from ui.window.main_window import MainWindow
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.loading import load, locate
from workbench.tracks.proving_ground import START

# On collection, which is before pytest-qt makes the application.
prepare_opengl()
QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture(scope="session")
def compiled():
    warm_up()


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture(autouse=True)
def no_leaked_widgets_or_timers(no_leaked_threads, monkeypatch):
    before, timers, start = set(QApplication.topLevelWidgets()), WeakSet(), QTimer.start
    monkeypatch.setattr(QTimer, "start", lambda timer, *ms: timers.add(timer) or start(timer, *ms))
    yield
    if leaked := leaks(before, timers):
        gc.collect()  # Too slow to do after every test.
        leaked = leaks(before, timers)
    assert not leaked, "the test left these behind"


@pytest.fixture
def window(qtbot, themed, compiled):
    """The sedan on the straight. It is paused, so only a test's own steps move it."""
    window = MainWindow(Document(load("sedan"), locate("sedan")))
    window.live.set_paused(True)
    window.live.reset(START)
    window.resize(1280, 720)  # The least that the layout is meant for, and quicker to draw.
    window.show()
    qtbot.waitUntil(lambda: bool(window.live.drive) and activated(window), timeout=PATIENCE)
    yield window
    window.asks_before_closing = False
    window.close()
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(window, qtbot):
    user = User(window, qtbot)
    yield user
    user.watcher.stop()
    assert not user.surprises, "a dialog came that the test did not expect"
    assert not user.answers, "a dialog that the test expected never came"


@pytest.fixture
def start_app(compiled, tmp_path):
    """Starts the app as a process. One that is `watched` reports itself in a JSON file."""
    started = []

    def start(*arguments, watched=None, **variables):
        program = [Path(__file__).with_name("watched_app.py"), watched] if watched else ["-m", "ui"]
        environment = os.environ | {"PYTHONPATH": str(ROOT), **variables}
        command = [sys.executable, *map(str, [*program, *arguments])]
        started.append(subprocess.Popen(command, cwd=tmp_path, env=environment))
        return started[-1]

    yield start
    for process in started:
        process.terminate()  # Which lets it stop its compiler too.
        try:
            process.wait(30)
        finally:
            process.kill()


@pytest.fixture
def watch_app(start_app, tmp_path):
    report = tmp_path / "report.json"
    return lambda *arguments, **variables: Watched(
        start_app(*arguments, watched=report, **variables), report
    )


@pytest.fixture
def editing(themed):
    """The sedan, for a panel on its own."""
    return EditContext(Session(Document(load("sedan"))))


@pytest.fixture
def document(editing):
    return editing.document
