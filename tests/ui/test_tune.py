"""The Tune dock. Ride frequency is the metric, as it is quick and follows √(k/m)."""

import threading
import time
from math import sqrt

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ui.tune import effects_page, fields, targets, tuner_page
from workbench import load

RIDE, MASS = "front_ride_frequency_hz", "rigidbody.mass"
SPRING = "wheels.front.suspension_spring.spring"


@pytest.fixture
def panel(window, user):
    user.show_dock("Tune")
    user.wait_until(lambda: window.tune.panel)
    panel = window.tune.panel
    user.click(panel.tabs[panel.tuner])
    user.wait_until(panel.tuner.run_button.isEnabled)
    return panel


def pick(user, picker, words):
    user.click(picker)
    QTest.keyClicks(picker.popup.search, words)
    QTest.keyClicks(picker.popup.search, "\r")
    assert not picker.popup.isVisible()


def enter(user, box, text):
    user.click(box)
    user.type(str(text))
    user.press("Return")


def run(user, page):
    user.wait_until(page.run_button.isEnabled)
    user.click(page.run_button)
    user.wait_until(lambda: not page.job)


@pytest.fixture
def tuner(panel, user):
    """Set up for a front ride that is a fifth quicker, by the front springs."""
    page = panel.tuner
    page.targets.remove(*page.targets.rows)
    page.fields.remove(*page.fields.rows)
    pick(user, page.targets.adder, "front ride")
    pick(user, page.fields.adder, "front spring.spring")
    user.wait_until(lambda: page.targets.rows[RIDE].wanted.value)
    enter(user, page.targets.rows[RIDE].wanted, "*=1,2")
    return page


def test_the_first_contents_run_at_once_and_follow_the_car(window, user, panel):
    page = panel.tuner
    run(user, page)
    assert page.tuning.met and window.session.b.car.vehicle != window.document.vehicle
    user.click(page.discard_button)
    assert window.session.b.car is None
    window.document.open(load("supercar"), None)
    user.wait_until(lambda: "wheels.front.pacejka.grip" in page.fields.rows)


def test_the_first_contents_take_oversteer_away(window, user, panel):
    loose = load("sedan").with_values({"wheels.rear.sideways_friction.stiffness": 0.65})
    window.document.open(loose, None)
    page, name = panel.tuner, "understeer_deg_per_g"
    user.wait_until(lambda: (page.current.measured.values.get(name) or 0.0) < 0.0)
    assert page.targets.rows[name].wanted.value > 0.0


def test_goals_come_first_and_a_click_gives_a_b_to_accept(window, user):
    user.show_dock("Tune")
    user.wait_until(lambda: window.tune.panel and window.tune.panel.goals.can_measure)
    page, start = window.tune.panel.goals, window.document.car
    tables = page.tips, page.metrics, page.fields
    assert [each.isVisible() for each in tables] == [True, False, False]
    user.click(page.goals["softer-ride"])
    user.wait_until(lambda: page.pursuit)
    assert [each.isVisible() for each in tables] == [False, True, True]
    b, first = window.session.b.car, page.metrics.topLevelItem(0)
    assert window.document.car == start and b.vehicle != start.vehicle
    assert float(first.text(2)) <= 0.9 * float(first.text(1))
    assert "Suspension Spring" in page.fields.topLevelItem(0).text(0)
    user.click(page.accept_button)
    assert (window.document.vehicle, len(window.document.undo_steps)) == (b.vehicle, 1)
    assert window.session.b.car is None and not page.fields.topLevelItemCount()


def test_the_result_is_b_until_it_is_accepted_as_one_edit(window, user, tuner):
    start = window.document.car
    run(user, tuner)
    spring = window.session.b.car.value(SPRING)
    assert spring == pytest.approx(1.2**2 * start.value(SPRING), rel=0.03)
    assert window.document.car == start
    assert float(tuner.fields.rows[SPRING].item.text(fields.EXTRA)) == spring
    item = tuner.targets.rows[RIDE].item
    before, after = (float(item.text(n).split()[0]) for n in (targets.NOW, targets.RESULT))
    assert after / before == pytest.approx(1.2, rel=0.02)
    user.click(tuner.accept_button)
    assert (window.document.car.value(SPRING), window.session.b.car) == (spring, None)
    user.press("Ctrl+Z")
    assert window.document.car == start


def test_a_miss_names_the_bound_and_bad_bounds_are_refused(user, tuner):
    enter(user, tuner.fields.rows[SPRING].high, 10)
    run(user, tuner)
    assert "must be below" in tuner.message.text()
    enter(user, tuner.fields.rows[SPRING].high, 40000)
    run(user, tuner)
    bound = "upper bound of Front wheels › Suspension Spring › Spring (40000 N/m) is in the way"
    assert bound in tuner.message.text()


@pytest.fixture
def edited_b(window):
    window.session.pin()
    window.session.b.document.edit({MASS: 999}, "Mass")
    return window.session.b.car


@pytest.mark.parametrize("button", ["accept_button", "discard_button"])
def test_an_edited_b_comes_back_with_its_history(window, user, tuner, edited_b, button):
    for _ in range(2):
        run(user, tuner)
    assert window.session.b.car != edited_b
    user.click(getattr(tuner, button))
    b = window.session.b.document
    assert (b.car, b.modified, len(b.undo_steps)) == (edited_b, True, 1)


def test_an_edited_b_outlives_clearing_the_result_and_closing(window, user, panel, tuner, edited_b):
    run(user, tuner)
    user.choose(window.commands["clear_b"])
    user.click(panel.bring_back)
    assert window.session.b.car == edited_b and not panel.bring_back.isVisible()
    run(user, tuner)
    user.will_answer("Cancel")
    assert not window.close()
    assert edited_b.name in user.messages[-1] and window.session.b.car == edited_b


def test_accept_keeps_later_edits_and_is_not_for_another_car(window, user, tuner):
    run(user, tuner)
    spring = window.session.b.car.value(SPRING)
    window.session.swap()
    user.wait_until(lambda: "no longer A" in tuner.message.text())
    assert not tuner.accept_button.isEnabled()
    window.session.swap()
    window.editing.edit({MASS: 1500}, "Mass")
    window.session.b.document.edit({"rigidbody.drag": 0.1}, "Drag")
    user.wait_until(tuner.accept_button.isEnabled)
    user.click(tuner.accept_button)
    values = [window.document.car.value(path) for path in (SPRING, MASS, "rigidbody.drag")]
    assert values == [spring, 1500, 0.1]


@pytest.mark.parametrize("way", ["cancel", "another car", "close"])
def test_the_work_stops(window, user, panel, monkeypatch, way):
    stopped, page = threading.Event(), panel.tuner

    def endless(*_, progress):
        try:
            for _ in range(12_000):
                progress(0.5)
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr(tuner_page, "tune", endless)
    user.click(page.run_button)
    assert page.job.isVisible() and not stopped.is_set()
    if way == "cancel":
        user.click(page.job.cancel_button)
    elif way == "close":
        window.close()
    else:
        window.document.open(load("van"), None)
    assert stopped.wait(30)
    assert (page.job, window.session.b.car) == (None, None)


def test_effects_are_signed_and_a_click_sends_the_field_on(user, panel):
    page = panel.effects
    user.click(panel.tabs[page])
    pick(user, page.picker, "front ride")
    user.wait_until(lambda: not page.job)
    items = [page.table.topLevelItem(i) for i in range(page.table.topLevelItemCount())]
    listed = {item.data(effects_page.NAME, effects_page.VALUE): item for item in items}
    bars = {path: item.data(effects_page.BAR, effects_page.VALUE) for path, item in listed.items()}
    assert bars[SPRING] > 0 > bars[MASS] and "rigidbody.drag" not in bars
    assert list(map(abs, bars.values())) == sorted(map(abs, bars.values()), reverse=True)
    for place, other in ((effects_page.NAME, panel.tuner), (effects_page.SWEEP, panel.sweep)):
        user.click(panel.tabs[page])
        cell = page.table.visualRect(page.table.indexFromItem(listed[MASS], place))
        user.click(page.table.viewport(), cell.center())
        assert other.isVisible() and MASS in other.fields.rows
    assert RIDE in panel.tuner.targets.rows and panel.sweep.grid.metrics == (RIDE,)


@pytest.mark.parametrize("count", [1, 2])
def test_a_sweep_draws_the_spring_law_and_a_click_loads_that_car(window, user, panel, count):
    page, start = panel.sweep, window.document.car
    user.click(panel.tabs[page])
    page.fields.remove(*page.fields.rows)
    page.refresh()
    pick(user, page.picker, "front ride")
    for words, path, low, high in [
        ("front spring.spring", SPRING, 20000, 80000),
        ("rigidbody mass", MASS, 1000, 2000),
    ][:count]:
        pick(user, page.fields.adder, words)
        enter(user, page.fields.rows[path].high, high)
        enter(user, page.fields.rows[path].low, low)
    run(user, page)
    plot = page.plot
    if count == 1:
        drawn = plot.curve.getData()[1]
        assert drawn[-1] / drawn[0] == pytest.approx(2.0)
        assert plot.present_line.value() == start.value(SPRING)
    else:
        drawn = plot.image.image
        assert (drawn[-1, 0], drawn[0, -1]) / drawn[0, 0] == pytest.approx((2.0, sqrt(0.5)))
        assert plot.colour_bar.levels() == (drawn.min(), drawn.max())
    QApplication.processEvents()
    spot = QPointF(26500, 1790 if count == 2 else drawn[5])
    at = plot.view.mapFromScene(plot.view.getViewBox().mapViewToScene(spot))
    user.click(plot.view.viewport(), at)
    assert "Spring: 26000 N/m" in page.message.text()
    loaded = {SPRING: 26000, MASS: 1800 if count == 2 else start.value(MASS)}
    assert window.document.car == start.with_values(loaded)
    assert len(window.document.undo_steps) == 1
    user.wait_until(lambda: plot.present_line.value() == 26000)


def test_convert_shows_each_metric_and_accept_makes_a_the_converted_car(window, user, panel):
    page = panel.convert
    user.click(panel.tabs[page])
    enter(user, page.mass, 1400)
    run(user, page)
    assert "already has" in page.message.text()
    enter(user, page.mass, "*=2")
    start = window.document.car
    run(user, page)
    b = window.session.b.car
    assert (b.model, b.value(MASS)) == (start.model, 2800)
    assert b.value(SPRING) == pytest.approx(2 * start.value(SPRING), rel=0.01)
    first = page.table.topLevelItem(0)
    assert float(first.text(2)) == pytest.approx(float(first.text(1)), rel=0.05)
    assert page.table.topLevelItemCount() == len(page.conversion.metrics)
    user.click(page.accept_button)
    assert (window.document.vehicle, len(window.document.undo_steps)) == (b.vehicle, 1)


def test_a_refusal_names_a_metric_as_the_window_does(window, user, panel):
    window.editing.edit({"car_controller.top_speed": 5}, "Top Speed")
    user.click(panel.tabs[page := panel.effects])
    pick(user, page.picker, "mean deceleration")
    user.wait_until(lambda: not page.job)
    assert page.message.text().startswith("There is no “") and "_" not in page.message.text()
