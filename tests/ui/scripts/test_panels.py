"""The viewport and the curve editor, on cars that their own scripts drive."""

from math import radians

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

from physics.core.vectors import axes_of, heading_of
from physics.sim.engine import controls_of
from tests.scripted_cars import KART, PLAIN, RAYCAST, SPHERE, scripted_car
from ui.curves.kinds import Point
from ui.export.routes import Route, outlook_of
from ui.files.choosing import CarChooser
from ui.sound.tone import tone_of
from ui.tune.starters import first_metric, tuner_targets
from ui.viewport.scene import SceneCar
from ui.viewport.tyre_contacts import sliding_steps
from workbench.driving.drive import Drive
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.unity import FileOfCars


def _driven(folder, source, steps, **controls):
    drive = Drive(scripted_car(folder, source).vehicle, PROVING_GROUND)
    for _ in range(steps):
        drive.step_with(controls_of(**controls))
    return drive, SceneCar(drive.vehicle, drive.moment())


@pytest.mark.parametrize("source", [RAYCAST, PLAIN, SPHERE], ids=["raycast", "plain", "sphere"])
def test_a_car_without_wheels_is_drawn_on_four_that_stand_and_steer(source, tmp_path, compiled):
    drive, car = _driven(tmp_path, source, 100, throttle=0.5, steer=1.0)
    poses = [pose.in_body for pose in car.wheel_poses(drive.engine.terrain)]
    radius = car.stand_ins.wheels[0].radius
    assert [(car.in_world @ pose)[1, 3] for pose in poses] == pytest.approx([radius] * 4, abs=0.01)
    angles = [np.arctan2(-pose[2, 0], pose[0, 0]) for pose in poses]
    assert angles[0] == angles[1] > radians(15) and angles[2:] == pytest.approx([0, 0])


def test_the_wheels_of_a_raycast_car_stand_under_its_rays(tmp_path, compiled):
    _, car = _driven(tmp_path, RAYCAST, 1)
    places = [(wheel.hub.x, wheel.hub.z) for wheel in car.stand_ins.wheels]
    assert np.allclose(places, [(x, z) for z in (1.2, -1.2) for x in (-0.75, 0.75)], atol=1e-3)


def test_a_ball_wears_an_upright_car_that_skids_as_it_turns(tmp_path, compiled):
    drive, car = _driven(tmp_path, SPHERE, 50, throttle=1.0, steer=1.0)
    assert car.in_world[1, 1] == pytest.approx(1.0)
    assert heading_of(axes_of(car.moment.rotation)) == pytest.approx(radians(90), abs=0.1)
    *_, last = sliding_steps(drive.history.last(), car.stand_ins, drive.engine.terrain)
    assert len(last.contacts) == 2 and tone_of(drive.vehicle, car.moment).skid > 0.5


def test_what_a_script_sets_is_shown_in_force_and_locked(window, user, tmp_path):
    window.document.open(scripted_car(tmp_path, KART), None)
    plot, before = window.curves.sideways, window.document.vehicle
    user.wait_until(lambda: ("front", "extremum") in plot.handles)
    peak, tail = (plot.handles["front", point] for point in ("extremum", "asymptote"))
    assert plot.shown_for(peak).handles["extremum"] == pytest.approx((0.15, 0.9))
    assert peak.origin.startswith("Set by Car.cs:") and not tail.origin
    assert "Stiffness: set by Car.cs:" in window.curves.reports.text()

    problems = []
    window.curves._editing.problem.connect(problems.append)
    window.curves.shapes.actions()[0].trigger()
    assert window.document.vehicle == before and "is locked" in problems[-1]

    plot.choose(tail)
    plot.place(Point(0.6, 0.45))
    assert window.document.car.value("wheels.front.sideways_friction.asymptote_value") == (
        pytest.approx(0.45 / 0.9)
    )

    window.commands["x_ray"].trigger()
    (marker,) = window.viewport.panes["A"].car.markers
    assert marker.position == pytest.approx((0, 0.2, 0)) and "from Centre Height" in marker.lock
    QWidget.grab(window)


def test_a_car_without_wheel_colliders_is_not_named_for_them_and_can_give_its_tune(
    window, tmp_path
):
    car = scripted_car(tmp_path, RAYCAST)
    chooser = CarChooser(window, tmp_path)
    chooser.show_files([FileOfCars(tmp_path / "Car.prefab", (car,))])
    line = chooser.list.topLevelItem(0)
    assert (line.text(2), line.text(3)) == ("", "Scripts alone")
    assert not outlook_of(car, Route.ONTO, None, window.editing.units, print).problem


@pytest.mark.parametrize("source", [KART, RAYCAST], ids=["colliders", "raycast"])
def test_the_tuner_starts_a_scripted_car_with_no_target_that_needs_part_lock(source, tmp_path):
    vehicle = scripted_car(tmp_path, source).vehicle
    assert "understeer_deg_per_g" not in (*tuner_targets(vehicle), first_metric(vehicle))
