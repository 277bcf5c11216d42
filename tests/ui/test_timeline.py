import pytest
from PySide6.QtCore import QPoint

from tests.places import STORED
from ui.theme import RERUN
from workbench.storage.loading import locate
from workbench.storage.run_file import writing


def test_scrub_mark_drag_a_spring_and_drive_on(window, user, tmp_path):
    drive, track, panel = window.live.drive, window.timeline.track, window.marking.panel
    shown, taken = [], []
    window.live.shown.connect(lambda moment, _: moment and shown.append(moment.body.t))
    window.live.rewound.connect(taken.append)
    user.drive(4, "W")
    corner = user.drive(3, "W", "D")

    def at(time, y):
        return QPoint(round(track.x_of(time)), y)

    user.click(track, at(5.0, 5))
    assert shown[-1] == drive.run(1.0)["t"][-1] == pytest.approx(5.0, abs=0.05)
    assert drive.moment().body.speed == corner["speed"][corner["t"] == drive.time]

    user.drag(track, at(4.0, 26), (at(6.0, 0).x() - at(4.0, 0).x(), 0))
    user.drag(track, at(6.0, 26), (at(6.5, 0).x() - at(6.0, 0).x(), 0))
    assert window.marking.span == pytest.approx((4.0, 6.5), abs=0.05)
    user.wait_until(lambda: panel.outcomes and panel.outcomes[1].run["t"][-1] > 6.45)
    assert panel.isVisible()
    assert panel.outcomes[1].metrics.end_moved == 0
    assert len(user.pixels_of(window.viewport, RERUN))

    window.editing.edit({"wheels.all.suspension_spring.spring": 90_000}, "Spring", final=False)
    user.wait_until(lambda: panel.outcomes[1].metrics.end_moved > 0)
    window.document.cancel()
    user.wait_until(lambda: panel.outcomes[1].metrics.end_moved == 0)

    user.will_answer("Save", tmp_path / "corner.hwrun")
    user.choose(window.commands["save_run"])
    user.wait_for_files()
    driven = drive.recorded().body["px"].tolist()

    user.press("]", "O")
    assert window.marking.span == pytest.approx((4.0, 5.0), abs=0.07)
    user.press("[", "W")
    assert taken == [pytest.approx(4.0, abs=0.07)]
    assert not (window.live.paused or drive.is_rewound or window.marking.span)

    user.will_answer("Open", tmp_path / "corner.hwrun")
    user.choose(window.commands["open_run"])
    user.wait_for_files()
    assert window.live.drive.recorded().body["px"].tolist() == driven
    assert (window.live.paused, window.live.drive.cursor) == (True, 1)


def test_arcade_and_pacejka_part_and_a_dragged_spring_moves_the_marked_stretch(window, user):
    window.files["A"].open(locate("tutorial-coupe"))
    window.files["B"].open(locate("supercar"))
    user.wait_until(lambda: window.session.b.car and window.session.a.car.model == "arcade")
    assert window.session.b.car.model == "pacejka"
    user.drive(3, "W")
    user.drive(2, "W", "D")
    engines = window.live.drive.engine, window.session.b.drive.engine
    ours, theirs = (each.state.body.position for each in engines)
    assert abs(ours.x - theirs.x) + abs(ours.z - theirs.z) > 1.0

    track, panel = window.timeline.track, window.marking.panel
    start, end = round(track.x_of(2.5)), round(track.x_of(4.5))
    user.click(track, QPoint(start, 5))
    user.drag(track, QPoint(start, 26), (end - start, 0))
    user.wait_until(lambda: panel.outcomes)
    assert panel.outcomes[1].metrics.end_moved == 0

    slider = user.find("arcade.suspension_spring_front slider")
    user.drag(slider, slider.rect().center(), (25, 0))
    user.wait_until(lambda: panel.outcomes[1].metrics.end_moved > 0)


def test_skid_marks_rewind_with_the_timeline(window, user):
    def marks():
        window.live.redraw()
        return len(window.viewport.panes["A"].scene.marks.mesh.vertices)

    user.drive(3, "W")
    user.drive(0.5, "Space")
    time, early = window.live.drive.time, marks()
    user.drive(1, "Space")
    late = marks()
    assert 0 < early < late
    for moment, expected in ((time, early), (time + 9.0, late), (time, early)):
        window.live.scrub(moment)
        assert marks() == expected
    window.live.take_over()
    assert marks() == early


def test_opened_run_has_its_skid_marks_and_an_old_one_says_that_it_is_replayed(
    window, user, tmp_path
):
    def open_run(path):
        user.will_answer("Open", path)
        user.choose(window.commands["open_run"])
        user.wait_for_files()
        return window.statusBar().currentMessage()

    user.drive(3, "W")
    user.drive(1, "Space")
    marks = window.viewport.panes["A"].scene.marks.mesh.vertices.tolist()
    user.will_answer("Save", tmp_path / "skid.hwrun")
    user.choose(window.commands["save_run"])
    user.wait_for_files()
    assert "were driven again" in open_run(STORED / "drive.hwrun")
    assert open_run(tmp_path / "skid.hwrun") == "Opened skid.hwrun"
    window.live.scrub(9.0)
    assert marks and window.viewport.panes["A"].scene.marks.mesh.vertices.tolist() == marks


def test_user_is_told_how_much_of_a_long_drive_was_saved(window, user, tmp_path, monkeypatch):
    told = []
    monkeypatch.setattr(writing, "MOST_BLOCKS", 1)
    monkeypatch.setattr(
        "ui.files.run_controller.ask", lambda _, title, text, *__: told.append(text)
    )
    user.drive(7, "W")
    user.will_answer("Save", tmp_path / "long.hwrun")
    user.choose(window.commands["save_run"])
    user.wait_for_files()
    assert told == ["The drive is too long for one file. long.hwrun holds its last 2.0 s."]
