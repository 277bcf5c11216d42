"""Forces, colliders and the handles that move a car's points."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from physics.components.aerodynamics import Aerodynamics, DownforcePoint
from physics.core.vectors import Vec3
from physics.parts.chassis import Collider, Shape
from tests.ui.viewport.looking import (
    changed,
    coloured,
    drag,
    middle,
    picture,
    text,
)
from ui import theme
from ui.viewport.camera import Mode
from ui.viewport.handles import AXIS_COLOURS
from ui.viewport.scene import DOWNFORCE_COLOUR, SceneCar
from ui.viewport.x_ray import x_ray_strokes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("side", [-1.0, 1.0])
def test_a_downforce_point_shows_red_through_the_body(viewport, sedan, moment, side):
    air = Aerodynamics(simulate_downforce=True)
    viewport.set_vehicle(replace(sedan, aerodynamics=air))
    plain = picture(viewport, moment())
    air = replace(air, downforce_points=(DownforcePoint(Vec3(0.5 * side, 0.4, 1.0)),))
    viewport.set_vehicle(replace(sedan, aerodynamics=air))
    marked = picture(viewport, moment())
    ball = changed(plain, marked)
    red, green, blue = np.median(marked[ball], axis=0)
    assert red > 2 * max(green, blue)
    assert side * middle(ball)[0] > 0.02


def test_the_x_ray_shows_each_tyres_force_in_its_colour_and_direction(viewport, moment):
    viewport.set_camera(Mode.TOP)
    viewport.set_x_ray(True)
    free = picture(viewport, moment(grounded=1))
    for wheel, colour in enumerate(theme.SERIES[:4]):
        force = 6000.0 * (np.arange(4) == wheel)
        pushed = picture(viewport, moment(grounded=1, lat_force=force))
        pulled = picture(viewport, moment(grounded=1, long_force=force))
        sideways, forward = (
            middle(coloured(p, colour) & changed(free, p)) for p in (pushed, pulled)
        )
        assert sideways[0] > forward[0] + 0.02
        assert forward[1] > sideways[1] + 0.02
    viewport.set_x_ray(False)
    assert not coloured(picture(viewport, moment(grounded=1)), theme.SERIES[1]).any()


def test_the_x_rays_load_arrow_is_the_mean_over_the_step(sedan, moment):
    share = 9.81 * sedan.rigidbody.mass / 4
    car = SceneCar(sedan, moment(grounded=1, mean_load=share, load=0.8 * share))
    *_, shaft, head = x_ray_strokes(car)
    assert head.points[-1] - shaft.points[0] == pytest.approx((0, 0.6 * car.proportions.size.x, 0))


@pytest.mark.parametrize(
    ("form", "half"),
    [(Shape.BOX, (0.5, 1, 1.5)), (Shape.SPHERE, (0.4, 0.4, 0.4)), (Shape.CAPSULE, (0.4, 1.5, 0.4))],
)
def test_a_colliders_outline_has_its_size_and_place(sedan, form, half):
    centre = Vec3(1.0, 2.0, 3.0)
    solid = Collider(shape=form, center=centre, size=Vec3(1.0, 2.0, 3.0), radius=0.4, height=3.0)
    strokes = x_ray_strokes(SceneCar(replace(sedan, colliders=(solid,))))
    points = np.concatenate([s.points for s in strokes if s.colour not in theme.SERIES]) - centre
    assert points.max(axis=0) == pytest.approx(half)
    assert -points.min(axis=0) == pytest.approx(half)


def test_a_handle_follows_the_pointer_along_its_own_axis_alone(viewport, sedan):
    point, moves = Vec3(0.0, 0.4, 1.0), []
    air = Aerodynamics(downforce_points=(DownforcePoint(point),))
    viewport.set_vehicle(replace(sedan, aerodynamics=air))
    viewport.set_camera(Mode.ORBIT)
    viewport.marker_moved.connect(lambda changes, label: moves.append(changes))

    def at(offset):
        return QPointF(*viewport.lens().pixel(point + offset)).toPoint()

    drag(viewport, at(np.zeros(3)), at(np.zeros(3)) + QPoint(1, 1))
    assert not moves
    for step, colour in zip(np.eye(3), AXIS_COLOURS, strict=True):
        assert coloured(picture(viewport, None), colour).sum() > 30
        drag(viewport, at(0.7 * step), at(1.2 * step))
        moved = np.subtract(moves[-1]["aerodynamics.downforce_points.0.position"], point)
        assert moved @ step == pytest.approx(0.5, abs=0.03)  # Two pixels.
        assert np.count_nonzero(moved) == 1
    drag(viewport, QPoint(5, 100), QPoint(5, 100))
    assert not coloured(picture(viewport, None), AXIS_COLOURS[1]).any()


def test_downforce_shows_as_an_arrow_at_speed_and_is_grey_while_off(viewport, sedan, moment):
    def red(speed, is_on):
        points = (DownforcePoint(Vec3(0.0, 0.4, -1.0), 8000.0),)
        air = Aerodynamics(simulate_downforce=is_on, downforce_points=points)
        viewport.set_vehicle(replace(sedan, aerodynamics=air))
        return coloured(picture(viewport, moment(velocity=(0, 0, speed))), DOWNFORCE_COLOUR).sum()

    assert red(0.0, True) + 50 < red(20.0, True) < red(40.0, True)
    assert "2,000" in text(viewport, "air")  # A quarter of the force, at half the speed.
    assert viewport.lens().car.markers[0].label == "Downforce Point 0"
    assert red(40.0, False) == 0
    assert "off" in text(viewport, "air")
