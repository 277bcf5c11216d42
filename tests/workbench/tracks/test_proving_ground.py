from math import atan2, cos, hypot, pi, radians, sin, tau

import numpy as np
import pytest

from physics.core.channels import BodySample
from physics.core.records import zeroed
from physics.core.vectors import Vec3, along
from physics.world.ground import Form, Terrain, cast_ray, plane, plane_surface, shape
from tests import rigs
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.storage.library import bundled_presets
from workbench.storage.loading import load
from workbench.tracks import circuit
from workbench.tracks.lap_timer import VERGE, LapTimer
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


@pytest.mark.parametrize("z", [-0.7, 0.0, 0.4])
def test_a_slanting_ray_meets_a_bump_on_its_cosine(z):
    bump = shape(Form.RIDGE, Vec3(0, 0, 0), Vec3(2, 0.1, 20), Vec3(0, 90, 0))
    point, direction = Vec3(1, 0.05 * (1 + cos(pi * z)), z), Vec3(0, -cos(0.3), sin(0.3))
    hit = cast_ray(Terrain((plane(), bump)).ground, along(point, direction, -1.0), direction, 2.0)
    assert hit.distance == pytest.approx(1.0)
    assert hit.normal.z / hit.normal.y == pytest.approx(0.05 * pi * sin(pi * z), abs=1e-4)


@pytest.mark.parametrize(("height", "scrapes"), [(0.15, False), (0.25, True)])
def test_a_ridge_between_the_wheels_scrapes_only_above_the_ground_clearance(height, scrapes):
    ridge = shape(Form.RIDGE, Vec3(0, 0, 15), Vec3(1.2, height, 10))
    engine = rigs.rolling(load("sedan").vehicle, 8, Terrain((plane(), ridge)))  # It has 0.22 m.
    assert rigs.drive(engine, 3)["body_contact"].any() == scrapes


def along_the_line(metres, speed=20.0, shift=0.0):
    """Steps of a car that follows the middle line exactly."""
    count = len(circuit.MIDDLE_LINE)
    steps = zeroed(BodySample, len(metres))
    steps["t"] = np.arange(len(metres)) * circuit.LENGTH / count / speed
    steps["px"], steps["pz"] = circuit.MIDDLE_LINE[np.asarray(metres) % count].T
    steps["px"] += shift
    return steps


def test_lap_time_is_the_length_over_the_speed():
    timer, count = LapTimer(PROVING_GROUND.lap), len(circuit.MIDDLE_LINE)
    timer.follow(along_the_line(range(-5, count + 5)))
    assert timer.best == pytest.approx(circuit.LENGTH / 20)
    assert timer.text().splitlines()[2] == f"Best  {int(timer.best // 60)}:{timer.best % 60:05.2f}"


def test_a_cut_corner_or_turning_back_over_the_line_is_no_lap():
    count = len(circuit.MIDDLE_LINE)
    cut = along_the_line(range(-5, count + 5), shift=15.0 * (np.arange(count + 10) == 100))
    for steps in (cut, along_the_line([*range(-5, 20), *range(20, -20, -1), *range(-20, 5)])):
        timer = LapTimer(PROVING_GROUND.lap)
        timer.follow(steps)
        assert timer.last is None


def keys_of_a_careful_driver(body):
    """Looks ahead along the road, and takes bends at about half a g."""
    line, speed = circuit.MIDDLE_LINE, body["speed"]
    here = np.hypot(*(line - (body["px"], body["pz"])).T).argmin()
    road = np.roll(line, -here, axis=0)[:90]
    bends = np.abs(np.diff(np.unwrap(np.arctan2(*np.diff(road, axis=0).T)))) + 1e-9
    allowed = np.sqrt(
        4.5 / bends + 2 * 3.0 * np.maximum(np.arange(len(bends)) - 0.5 * speed, 0)
    ).min()
    x, z = road[int(7 + 0.7 * speed)] - (body["px"], body["pz"])
    nose = 2 * atan2(body["qy"], body["qw"])
    course = atan2(body["vx"], body["vz"]) if speed > 3 else nose
    error = (atan2(x, z) - course - 0.3 * body["yaw_rate"] + pi) % tau - pi
    wanted = {
        Key.RIGHT: error > radians(1.5),
        Key.LEFT: error < -radians(1.5),
        Key.ACCELERATE: speed < min(allowed, 30),
        Key.BRAKE: speed > allowed + 1.5,
    }
    return {key for key, down in wanted.items() if down}


CARS = {preset.name: load(preset.name) for preset in bundled_presets()}
CARS["full lock at any speed"] = load("sedan").with_values(
    {"car_controller.speed_sensitive_steering": False}
)


@pytest.mark.parametrize("name", CARS)
def test_every_preset_can_be_driven_round_the_circuit_with_keys(name):
    """The driver changes keys ten times a second, on what they saw a tenth of a second before."""
    drive, timer = (
        Drive(CARS[name].vehicle, PROVING_GROUND, NAMED["Circuit"]),
        LapTimer(PROVING_GROUND.lap),
    )
    while timer.last is None and drive.engine.state.time < 110:
        decided = keys_of_a_careful_driver(drive.history.last(1).body[0])
        drive.advance(0.1)
        drive.keyboard.held = decided
        timer.follow(drive.take_steps().body)
    assert timer.last, timer.text()


def test_sectors_share_the_lap_and_the_ghost_is_where_the_best_lap_was():
    timer, count = LapTimer(PROVING_GROUND.lap), len(circuit.MIDDLE_LINE)
    steps = along_the_line(range(-5, count + 5))
    steps["qw"] = 1.0
    timer.follow(steps)
    assert timer.best_sectors == pytest.approx([circuit.LENGTH / 3 / 20] * 3, abs=0.05)
    position, _ = timer.ghost_at(steps["t"][count + 5 - 1] + 5.05)
    assert position.z - circuit.START_LINE.z == pytest.approx(5.0 * 20, abs=0.1)


def test_no_tree_or_barrier_stands_where_a_lap_still_counts():
    lap = PROVING_GROUND.lap
    props = [each for each in PROVING_GROUND.terrain.props if isinstance(each, Tree | Barrier)]
    assert min(lap.nearest(*each.position[::2])[1] for each in props) > lap.width / 2 + VERGE
