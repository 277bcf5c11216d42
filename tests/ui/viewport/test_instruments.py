"""What is written and drawn over the scene."""

from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from physics.components.drivetrain import Drivetrain
from tests.ui.viewport.looking import (
    changed,
    coloured,
    middle,
    picture,
    pixels,
    text,
)
from ui import theme
from ui.units import SPEED_UNITS
from ui.viewport.dashboard import BRAKE_COLOUR, THROTTLE_COLOUR, Dashboard
from workbench.storage.loading import load

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_the_readout_gives_speed_in_either_unit_and_marks_reverse(viewport, moment):
    viewport.show_moment(moment(velocity=(0, 0, 20)), 0.0)
    assert (text(viewport, "speed"), text(viewport, "gear")) == ("72", "")
    viewport.set_speed_unit(SPEED_UNITS[1])
    viewport.show_moment(moment(velocity=(0, 0, -5), reverse=1), 0.0)
    assert [text(viewport, name) for name in ("gear", "speed", "unit")] == ["R", "11", "mph"]


def test_a_message_covers_the_scene_until_it_is_cleared(viewport):
    clear = picture(viewport, None)
    viewport.set_message("Compiling…")
    assert changed(clear, picture(viewport, None)).sum() > 1000
    viewport.set_message("")
    assert not changed(clear, picture(viewport, None)).any()


def test_gear_and_rpm_show_only_on_a_car_that_has_them(viewport, sedan, moment):
    now = moment()
    now.body.systems.gear, now.body.systems.rpm = 3.0, 4321.0
    for drivetrain, shown in ((Drivetrain(), ["3", "4320 rpm"]), (None, ["", ""])):
        viewport.set_vehicle(replace(sedan, drivetrain=drivetrain))
        viewport.show_moment(now, 0.0)
        assert [text(viewport, name) for name in ("gear", "rpm")] == shown
        assert viewport.findChild(QLabel, "rpm").isVisible() == bool(drivetrain)


def test_the_instruments_show_the_pedals_and_the_acceleration(viewport, moment):
    def shown(colour, right_g=0.0, forward_g=0.0, **controls):
        now = moment(**controls)
        now.body.lat_accel, now.body.long_accel = 9.81 * right_g, 9.81 * forward_g
        viewport.show_moment(now, 0.0)
        return coloured(pixels(viewport.findChild(Dashboard).grab().toImage()), colour)

    full = shown(THROTTLE_COLOUR, throttle=1).sum()
    assert shown(THROTTLE_COLOUR, throttle=0.5).sum() == pytest.approx(full / 2, rel=0.05)
    assert shown(BRAKE_COLOUR, throttle=1).sum() == 0 < shown(BRAKE_COLOUR, brake=1).sum() == full
    rest, loaded = middle(shown(theme.WARNING)), middle(shown(theme.WARNING, 1.0, -1.0))
    assert loaded[0] > rest[0] + 0.05
    assert loaded[1] < rest[1] - 0.2


def test_nothing_overlaps_in_a_small_view(viewport):
    viewport.setFixedSize(500, 280)
    viewport.set_vehicle(load("winged-gt").vehicle)
    viewport.set_x_ray(True)
    viewport.set_lap_text("Lap 1:02.34\nBest 1:01.00")
    viewport.set_message("Slow motion, 1/4 speed")
    QApplication.processEvents()
    boxes = [viewport.findChild(QLabel, name) for name in ("hint", "lap", "legend", "banner")]
    boxes.append(viewport.findChild(Dashboard))
    assert all(box.isVisible() and viewport.rect().contains(box.geometry()) for box in boxes)
    assert not any(a.geometry().intersects(b.geometry()) for a, b in combinations(boxes, 2))
    viewport.set_lap_text("")
    assert boxes[1].isHidden()
