"""Opening Unity files and folders in the window, and applying edits to them."""

import re
from dataclasses import replace
from threading import Event

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QWidget

from tests.workbench.meshes.shapes import car_pieces
from tests.workbench.meshes.writing import write_obj
from ui import jobs
from ui.files import file_controller as filing
from ui.files.choosing import CarChooser
from ui.window.starting import first_car
from workbench import load
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.storage.applying import plan_apply
from workbench.storage.loading import cars_in
from workbench.unity import find_cars

MASS, DRAG = "rigidbody.mass", "rigidbody.drag"


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDropEvent):
        keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
        event = kind(QPointF(600, 200), actions, data, *keys)
        QApplication.sendEvent(user.window.windowHandle(), event)
        assert event.dropAction() == Qt.DropAction.CopyAction


def open_by_drop(user, path):
    opened = user.window.document.opened
    drop(user, path)
    user.wait_until(lambda: user.window.document.opened > opened)
    user.wait_for_files()


@pytest.fixture
def two_cars(kart):
    text = kart.read_text()
    second = re.sub(r"(&-?|fileID: -?)([1-9]\d*)", r"\g<1>77\2", text[text.index("---") :])
    scene = kart.with_name("Two.unity")
    scene.write_text(text + second.replace("m_Name: ", "m_Name: Other "))
    return scene


def test_apply_offers_to_reload_a_changed_file_and_keeps_both_edits(window, user, kart):
    apply = window.commands["apply"]
    assert not apply.isEnabled()
    open_by_drop(user, kart)
    user.enter(MASS, "333")
    kart.write_bytes(plan_apply(load(kart).with_values({DRAG: 0.75})).patch.after)
    user.will_answer("Reload and Keep Edits")
    user.will_answer("Write")
    user.choose(apply)
    user.wait_for_files()

    assert (load(kart).value(MASS), load(kart).value(DRAG)) == (333, 0.75)
    assert "backups" in window.statusBar().currentMessage()
    assert not window.document.modified
    user.press("Ctrl+Z")
    assert window.document.modified
    assert user.find(DRAG).text() == "0.75"


def test_a_large_scene_opens_behind_a_bar_while_the_car_drives(window, user, kart, monkeypatch):
    monkeypatch.setattr(jobs, "UNSEEN_SECONDS", 0)
    props = (
        f"--- !u!1 &{n}1\nGameObject:\n  m_Name: Rock\n  m_IsActive: 1\n"
        f"--- !u!4 &{n}2\nTransform:\n  m_GameObject: {{fileID: {n}1}}\n  m_Father: {{fileID: 0}}\n"
        for n in range(10**9, 10**9 + 80_000)
    )
    scene = kart.with_name("Large.unity")
    scene.write_text(kart.read_text() + "".join(props))
    user.press("P")
    drive, ticks = window.live.drive, []

    def tick():
        if (job := window.files["A"].job) and job.isVisible():
            ticks.append(drive.engine.state.time)

    timer = QTimer(window, interval=5)
    timer.timeout.connect(tick)
    timer.start()
    open_by_drop(user, scene)
    timer.stop()
    assert len(ticks) >= 3
    assert ticks[-1] > ticks[0]
    assert window.document.vehicle == load(kart).vehicle


def test_cancel_stops_the_read_and_keeps_the_open_car(window, user, kart, monkeypatch):
    clicked, ended, cars = Event(), Event(), []

    def held_up(path, progress):
        clicked.wait(120)
        try:
            cars.extend(cars_in(path, progress))
        finally:
            ended.set()

    monkeypatch.setattr(filing, "cars_in", held_up)
    drop(user, kart)
    user.wait_until(lambda: window.files["A"].job)
    user.click(window.files["A"].job.cancel_button)
    clicked.set()
    user.wait_until(ended.is_set)
    assert (cars, window.files["A"].job, window.document.car.name) == ([], None, "Sedan")


def test_a_file_with_several_cars_asks_which_unless_nobody_is_there(window, user, two_cars):
    user.will_answer("Open", "other")
    assert first_car(two_cars, None, unattended=False).name.startswith("Other")
    assert first_car(two_cars, None, unattended=True) == cars_in(two_cars)[0]
    assert first_car(two_cars.parent, None, unattended=True).source.file.name == "Kart.prefab"


def test_a_folder_lists_its_cars_and_problems_and_is_filtered(qtbot, themed, two_cars):
    folder = two_cars.parent
    (folder / "Car.prefab").write_text("version https://git-lfs.github.com/spec/v1\n")
    chooser = CarChooser(None, folder)
    rows = []

    def answer():
        for item in chooser.list.findItems("", Qt.MatchFlag.MatchContains):
            rows.append((item.text(1), item.text(2), item.isDisabled(), "LFS" in item.text(3)))
        qtbot.keyClicks(chooser.filter, "two OTHER")
        qtbot.keyClick(chooser.filter, Qt.Key.Key_Return)

    chooser.job.succeeded.connect(lambda: QTimer.singleShot(0, answer))
    car = chooser.choose(lambda progress: find_cars(folder, progress))
    usable = [(name, "4", False, False) for name in ("Kart.prefab", "Two.unity", "Two.unity")]
    assert rows == [*usable, ("Car.prefab", "", True, True)]
    assert car.name.startswith("Other")


def test_the_report_shows_and_a_guess_is_marked_until_it_is_set(window, user, kart):
    def marked():
        names = ("rigidbody", MASS, DRAG)
        return [name for name in names if window.findChild(QWidget, f"guess {name}").isVisible()]

    open_by_drop(user, kart)
    assert not window.report.visibleRegion().isEmpty()
    assert user.drive(0.5, "W")["speed"][-1] > 0.1
    report = ImportReport((Note(NoteKind.GUESSED, "<b>Mass"),), (MASS,))
    window.document.open(replace(load(kart), report=report), kart)
    window.docks["Import Report"].close()
    user.click(window.inspector.report_button)
    assert not window.report.visibleRegion().isEmpty()
    assert "Guessed\n<b>Mass" in window.report.text.toPlainText()
    assert marked() == ["rigidbody", MASS]
    user.enter(MASS, "333")
    assert marked() == []


def test_a_dropped_model_becomes_a_car_whose_hull_the_inspector_counts(window, user, tmp_path):
    def create(dialog):
        dialog.model.tasks.wait_for(None)
        dialog.create_button.click()

    user.will_do(create)
    open_by_drop(user, write_obj(tmp_path / "van.obj", car_pieces()))
    assert (window.document.car.name, window.document.modified) == ("van", True)
    assert len(window.document.car.looks().wheels) == 4
    window.document.edit({"colliders.0.corners": "0 0 0, 1 0 0, 0 1 0, 0 0 1"}, "Corners")
    window.inspected.field_asked.emit("colliders.0.corners")
    assert user.find("colliders.0.corners").text() == "4 corners"
