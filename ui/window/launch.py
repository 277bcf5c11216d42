"""Starts Qt and the window, and does what the command line asked of them."""

import gc
import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from physics.car.vehicle import Vehicle
from physics.core.params import declared
from ui.window.preflight import check_display
from workbench import Car, InputError
from workbench.common import priority
from workbench.common.files import write_bytes
from workbench.common.tables import write_columns
from workbench.session.document import Document
from workbench.storage.loading import car_called, cars_in, locate
from workbench.unity.materials import is_material, read_material

DRAWING_MILLISECONDS = 400  # Long enough for the camera and the plots to have drawn.
# A thread that reads a file keeps the interpreter this long each time that the window wants it.
# Windows waits in whole milliseconds, and a thread that waits for none spins.
SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0002
STARTING_THRESHOLD = 500_000  # New objects between collections, while nearly all are there to stay.


def launch(path: Path, change: Callable[[Car], Car], options: Namespace) -> None:
    if material := path if is_material(path) else None:
        read_material(material)  # A bad file is refused before there is a window.
        path = locate("sedan")
    rival_path = locate(options.compare) if options.compare else None
    try:
        check_display()
    except InputError:
        if not path.is_dir():  # A mistake in the command is the more useful one to hear of.
            cars = cars_in(path)
            change(car_called(options.car, cars, path) if options.car else cars[0])
        raise
    gc.set_threshold(STARTING_THRESHOLD)
    from PySide6.QtCore import QBuffer, Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from ui.theme import apply_theme
    from ui.viewport import prepare_opengl
    from ui.window.collecting import Collector
    from ui.window.faults import Faults
    from ui.window.main_window import MainWindow
    from ui.window.starting import first_car, first_track, last_car, wait_for_scripts

    prepare_opengl()
    app = QApplication(["workbench"])
    apply_theme(app)
    sys.setswitchinterval(SWITCH_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Until there is a window, nothing can be lost.
    unattended = bool(options.screenshot) or options.quit_after is not None
    Faults(app, shows=not unattended).install()
    # A command that saves or changes something must do the same on every computer.
    is_plain = not any(
        (options.source, options.compare, options.changes, options.screenshot, options.record)
    )
    last = last_car() if is_plain else None
    saved, path = last or (first_car(path, options.car, unattended), path)
    if not saved:
        return
    path = saved.unity_source.file if path.is_dir() else path
    edited = change(saved)
    document = Document(saved, path)
    if edited.uncoupled:
        document.uncouple()
    if edited.vehicle != saved.vehicle:
        document.edit(
            {name: getattr(edited.vehicle, name) for name in declared(Vehicle)},
            "Command Line Changes",
        )
    rival = first_car(rival_path, None, unattended) if rival_path else None
    if not all(wait_for_scripts(car) for car in (document.car, rival) if car):
        return
    track = first_track(options.track) if options.track else None
    if options.track and not track:
        return
    window = MainWindow(document)
    if track:
        window.tracks.take(track)
    window.live.started.connect(Collector(app).start)
    if rival and rival_path:
        file = rival.unity_source.file if rival_path.is_dir() else rival_path
        window.session.b.document.open(rival, file)
        if options.uncoupled and rival.jointed_mass:
            window.session.b.document.uncouple()
    recovery = window.new_recovery()
    if not unattended:
        window.live.started.connect(window.bindings.read_layout)
        recovery.keep_soon()
        QTimer.singleShot(0, recovery.offer)
    picture, failures = QBuffer(), []

    def leave() -> None:
        if options.screenshot:
            window.viewport.models.wait()
            window.grab().save(picture, "PNG")
        window.asks_before_closing = False
        window.close()
        app.exit()

    def give_up(reason: str) -> None:
        failures.append(reason)
        leave()

    if unattended:
        wait = round(1000 * (options.quit_after or 0))
        wait = max(wait, DRAWING_MILLISECONDS) if options.screenshot else wait
        timer = QTimer(window, singleShot=True, interval=wait, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(leave)
        window.live.started.connect(timer.start)
        window.loader.failed.connect(give_up)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, leave))
    # This also lets Python handle a signal, which it does only while it runs.
    beats = QTimer(window, interval=round(1000 * priority.BEAT_SECONDS))
    beats.timeout.connect(priority.beat)
    beats.start()
    window.show()
    window.files["A"].announce(path)
    if rival:
        window.workspaces.switch_to("Compare")
    if is_plain and not (last or track):
        window.show_start_page()
    if material:
        window.surfaces.open(material)
    window.activateWindow()
    app.exec()
    recovery.finish(keep=not window.asks_before_closing)
    priority.closing.set()  # Python would wait for the thread of a job that was cancelled.

    if failures:
        raise InputError(f"the physics engine could not start: {failures[0]:.300}")
    if options.record:
        if not window.live.drive:
            raise InputError(f"{options.record}: not written, for the car had not yet started")
        write_columns(options.record, window.live.drive.run())
    if options.screenshot and picture.size():
        write_bytes(options.screenshot, bytes(picture.data().data()))
