"""The workspaces, the start page, and commands that follow the selected car."""

from threading import Event

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QTabBar

from tests.places import KART
from ui.window.starting import last_car, remember_car
from ui.window.workspaces import WORKSPACES
from workbench import load
from workbench.session.document import Document
from workbench.storage.library import user_presets

MASS = "rigidbody.mass"


def on_show(window):
    QApplication.processEvents()
    return {title for title, dock in window.docks.items() if not dock.visibleRegion().isEmpty()}


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080)])
@pytest.mark.parametrize("has_b", [False, True])
def test_each_workspace_shows_its_docks_and_fits(window, user, size, has_b):
    if has_b:
        user.press("Ctrl+B")
    window.resize(*size)
    for name, workspace in WORKSPACES.items():
        user.click(window.top_bar.buttons[f"workspace_{name.lower()}"])
        first = {tabs[0] for tabs in (workspace.right, *workspace.bottom)}
        assert on_show(window) == first
        panels = [window.docks[title].widget() for title in first]
        user.wait_until(lambda panels=panels: all(getattr(each, "panel", True) for each in panels))
        QApplication.processEvents()
        assert window.size().toTuple() == size
        if name in ("Drive", "Compare"):
            assert 3 * window.viewport.width() * window.viewport.height() >= size[0] * size[1]


def test_each_workspace_remembers_its_own_docks(window, user):
    window.docks["Telemetry"].close()
    user.press("Ctrl+2")
    assert "Telemetry" in on_show(window)
    user.press("Ctrl+1")
    assert "Telemetry" not in on_show(window)
    window.commands["reset_layout"].trigger()
    assert on_show(window) == {"Inspector", "Friction Curves", "Telemetry"}


def test_no_tab_bar_of_another_workspace_stays_on_show(window, user):
    def tabs_on_show():
        bars = [bar for bar in window.findChildren(QTabBar) if not bar.visibleRegion().isEmpty()]
        return sorted(tuple(map(bar.tabText, range(bar.count()))) for bar in bars)

    for name in [*WORKSPACES] * 2:
        window.workspaces.switch_to(name)
        groups = [tabs for tabs in (WORKSPACES[name].right, *WORKSPACES[name].bottom) if tabs[1:]]
        user.wait_until(lambda groups=groups: tabs_on_show() == sorted(groups))


def test_save_acts_on_the_selected_car_names_it_and_first_asks_for_a_name(window, user):
    window.session.b.document.open(load("rally"), None)
    user.click(window.car_bar.names["B"])
    user.enter(MASS, "999")
    assert window.commands["save"].text() == "Save Rally (B)"
    user.will_answer("OK", "My B")
    user.press("Ctrl+S")
    assert [(load(p.path).name, load(p.path).value(MASS)) for p in user_presets()] == [
        ("My B", 999)
    ]
    assert window.document.car.name == "Sedan" and window.windowTitle().startswith("My B —")


def test_a_preset_from_the_start_page_is_opened(window, user):
    window.show_start_page()
    user.click(window.start_page.cards["rally"])
    user.wait_for_files()
    assert (window.start_page, window.document.car.name) == (None, "Rally")


def test_the_start_page_leaves_the_progress_of_an_opening_file_in_sight(window, user):
    window.show_start_page()
    files, release = window.files["A"], Event()
    files.start_job("Reading…", lambda _: release.wait(), print, print)
    try:
        QApplication.processEvents()
        assert files.job.isVisible()
        assert window.start_page.geometry().bottom() < files.job.mapTo(window, QPoint()).y()
    finally:
        release.set()
    user.wait_for_files()


def test_the_workspaces_stay_where_they_are_when_the_doctor_answers(window):
    window.resize(1366, 768)
    places = set()
    for text in ("Doctor", "⚠ It pulls to one side (+1)"):
        QApplication.processEvents()
        window.doctor.badge.setText(text)
        window.top_bar.layout().activate()
        places.add(window.top_bar.buttons["workspace_drive"].x())
    assert len(places) == 1


def test_the_last_car_is_reopened_unless_it_has_gone(qapp, kart):
    assert last_car() is None
    remember_car(Document(load(kart), kart))
    assert last_car() == (load(kart), kart) and last_car()[0].vehicle == load(KART).vehicle
    kart.unlink()
    assert last_car() is None
