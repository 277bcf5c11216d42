from math import hypot, tau

import numpy as np
import pytest

from physics.core.vectors import Vec3
from physics.world.ground import Form, Terrain, cast_ray, plane, plane_surface, shape
from tests import rigs
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.storage.loading import load
from workbench.tracks import circuit
from workbench.tracks.lap_timer import VERGE
from workbench.tracks.proving_ground import PROVING_GROUND, RUN_UP
from workbench.tracks.scenery import Barrier, Tree

NAMED = {place.name: place for place in PROVING_GROUND.places}


def flat_out(place, seconds):
    drive = Drive(load("sedan").vehicle, PROVING_GROUND, place)
    drive.keyboard.held = {Key.ACCELERATE}
    for _ in range(seconds):
        drive.advance(1.0)
    return drive


def test_everything_lies_far_behind_the_start():
    assert all(shape.center.z + shape.reach < -250.0 for shape in PROVING_GROUND.terrain.shapes[1:])


@pytest.mark.parametrize("name", ["Wet", "Gravel", "Grass", "Ice"])
def test_a_reset_returns_to_the_surface_that_a_place_is_named_for(name):
    drive = flat_out(NAMED[name], 2)
    drive.reset()
    position, spot = drive.moment().position, NAMED[name].spot
    assert hypot(position.x - spot.x, position.z - spot.z) < 0.01
    assert (
        PROVING_GROUND.terrain.surfaces[plane_surface(PROVING_GROUND.terrain.ground, position)].name
        == name
    )


def test_the_ramp_throws_the_car_and_the_wall_stops_it():
    body, wheels = flat_out(NAMED["Jump"], 9).history.last()
    assert body["py"][~wheels["grounded"].any(axis=1)].max() > 2.0
    body, _ = flat_out(NAMED["Walls"], 9).history.last()
    assert RUN_UP - 4.0 < body["pz"].max() - NAMED["Walls"].spot.z < RUN_UP


def test_each_step_is_taken_once_and_none_from_before_a_reset():
    drive = flat_out(NAMED["Straight"], 1)
    assert len(drive.take_steps().body) == len(drive.history)
    assert not len(drive.take_steps().body)
    drive.advance(0.5)
    drive.reset()
    assert drive.take_steps().body["speed"] == pytest.approx([0.0], abs=0.05)


def ground_at(x, z):
    """The height of the ground and the name of its surface."""
    hit = cast_ray(PROVING_GROUND.terrain.ground, Vec3(x, 10.0, z), Vec3(0.0, -1.0, 0.0), 20.0)
    return 10.0 - hit.distance, PROVING_GROUND.terrain.surfaces[hit.surface].name


def test_the_circuit_closes_and_is_asphalt_between_kerbs_and_grass():
    last = circuit.STRETCHES[-1]
    end, heading = last.pose(last.length)
    assert (*end, heading) == pytest.approx((*circuit.START_LINE, tau))
    for stretch in circuit.STRETCHES:
        found = [
            ground_at(*stretch.pose(0.4 * stretch.length, right)[0][::2])
            for right in (-12, -7.7, -6.9, 0, 6.9, 7.7, 12)
        ]
        edge = (pytest.approx(0.035), "Concrete") if stretch.radius else (0, "Grass")
        assert found == [(0, "Grass"), edge, *[(0, "Asphalt")] * 3, edge, (0, "Grass")]


@pytest.mark.parametrize(("x", "gradient"), [(-22, 0.1), (0, 0.2), (22, 0.3)])
def test_slopes_have_the_gradient_on_their_boards(x, gradient):
    spot = NAMED["Slopes"].spot
    heights = [ground_at(spot.x + x, spot.z + z)[0] for z in np.arange(30.0, 140.0)]
    assert (np.diff(heights).max(), np.diff(heights).min()) == pytest.approx((gradient, -gradient))


@pytest.mark.parametrize(("height", "scrapes"), [(0.15, False), (0.25, True)])
def test_a_ridge_between_the_wheels_scrapes_only_above_the_ground_clearance(height, scrapes):
    ridge = shape(Form.RIDGE, Vec3(0, 0, 15), Vec3(1.2, height, 10))
    engine = rigs.rolling(load("sedan").vehicle, 8, Terrain((plane(), ridge)))  # It has 0.22 m.
    assert rigs.drive(engine, 3)["body_contact"].any() == scrapes


def test_no_tree_or_barrier_stands_where_a_lap_still_counts():
    lap = PROVING_GROUND.lap
    props = [each for each in PROVING_GROUND.terrain.props if isinstance(each, Tree | Barrier)]
    assert min(lap.nearest(*each.position[::2])[1] for each in props) > lap.width / 2 + VERGE
