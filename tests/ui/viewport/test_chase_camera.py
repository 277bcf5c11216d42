from math import degrees, remainder

import numpy as np
import pytest

from physics.core.vectors import Vec3, heading_of
from physics.world.ground import FLAT, Terrain, height_above, plane
from ui.viewport.camera import Camera
from ui.viewport.scene import SceneCar

FRAME = 1 / 30
TIMES = np.arange(0.0, 4.0, FRAME)


def views(vehicle, moments, ground=FLAT, frame=FRAME):
    camera, seen = Camera(), []
    for each in moments:
        car = SceneCar(vehicle, each)
        camera.follow(car, frame)
        seen.append(camera.view(car, ground))
    return seen


def bearing(view):
    return degrees(heading_of(view.axes))


@pytest.mark.parametrize("tumble", [(0, 300, 0), (0, 0, 300), (300, 0, 0)])
def test_stays_level_and_on_course_while_the_car_tumbles(sedan, moment, tumble):
    path = [moment((0, 0, 20 * t), np.multiply(tumble, t), (0, 0, 20)) for t in TIMES]
    for view in views(sedan, path):
        assert view.axes.right.y == pytest.approx(0.0, abs=1e-9)
        assert abs(bearing(view)) < 10


def test_stays_behind_a_reversing_car(sedan, moment):
    path = [moment((0, 0, -8 * t), velocity=(0.1, 0, -8), reverse=1) for t in TIMES]
    assert abs(bearing(views(sedan, path)[-1])) < 1


@pytest.mark.parametrize("frame", [1 / 15, 1 / 120])
def test_trails_enough_to_show_the_side_in_a_bend_at_any_frame_rate(sedan, moment, frame):
    headings = 0.5 * np.arange(0.0, 4.0, frame)
    path = [
        moment(turn=(0, degrees(h), 0), velocity=(15 * np.sin(h), 0, 15 * np.cos(h)))
        for h in headings
    ]
    lag = remainder(degrees(headings[-1]) - bearing(views(sedan, path, frame=frame)[-1]), 360)
    assert 10 < lag < 25


def test_keeps_above_a_slope_that_rises_behind_the_car(sedan, moment):
    slope = plane(Vec3(0.0, 1.0, 0.7))
    (view,) = views(sedan, [moment(turn=(35, 0, 0))], Terrain((slope,)))
    assert height_above(slope, Vec3(*view.eye)) > 0
