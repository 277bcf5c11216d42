"""The doctor on a user's own drive."""

import numpy as np
import pytest

from physics.core.vectors import ZERO
from physics.sim.engine import controls_of
from tests.drives import lean
from tests.scenes import Scene
from tests.scripted_cars import KART, RAYCAST, scripted_car
from workbench import InputError, load
from workbench.doctor.complaints import Recording, what_happened
from workbench.driving.drive import Drive
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tracks.track import Place

GO, RIGHT, LEFT = {"throttle": 1}, {"steer": 1}, {"steer": -1}
TIPPY = {"wheels.all.sideways_friction.stiffness": 2.2}
SWERVE = (9, GO), (1, RIGHT), (2, LEFT)


def driven(car, place, *legs):
    start = next(each for each in PROVING_GROUND.places if each.name == place)
    drive = Drive(car.vehicle, PROVING_GROUND, start)
    for seconds, controls in legs:
        for _ in range(round(seconds / drive.engine.timestep)):
            drive.step_with(controls_of(**controls), are_keys=True)
    return drive


def examined(car, place, *legs):
    found = what_happened(car, Recording.of(driven(car, place, *legs)))
    return {each.rule: each for each in found}


def test_a_roll_is_replayed_bit_for_bit_and_the_fixed_car_stays_up():
    car = load("sedan").with_values(TIPPY)
    drive = driven(car, "Straight", *SWERVE, (20, {}))  # The user takes a while to ask,
    drive.reset()  # and has put the car back.
    (roll,) = what_happened(car, Recording.of(drive))
    assert roll.rule == "roll"
    shown, body = roll.shown_on(car.vehicle).samples.body, drive.recorded().body
    same = body[np.searchsorted(body["t"], shown["t"][0]) :][: len(shown)]
    assert np.array_equal(shown["px"], same["px"]) and lean(shown) > 0.5
    fixed = roll.shown_on(car.with_values(roll.fix).vehicle).samples.body
    assert np.array_equal(fixed["controls"]["steer"], shown["controls"]["steer"])
    assert lean(fixed) < 0.2


def test_once_it_is_fixed_the_same_recording_says_so():
    car = load("sedan").with_values(TIPPY)
    recording = Recording.of(driven(car, "Straight", *SWERVE))
    (again,) = what_happened(car.with_values(what_happened(car, recording)[0].fix), recording)
    assert "With your edits since, it stays upright" in again.explanation and not again.fix


@pytest.mark.parametrize(
    ("values", "place", "legs", "event", "cause"),
    [
        ({}, "Walls", [(10, GO)], "hit", "struck something"),
        ({}, "Jump", [(12, GO)], "jump", "The cause is the track"),
        ({}, "Bumps", [(4, GO), (8, {})], "bounce", "the cause is the track"),
        ({}, "Straight", [(9, GO), (3, RIGHT)], "wide", "The cause is the speed"),
        ({"surface_grip.dynamic_friction": 1}, "Ice", [(12, GO), (3, RIGHT)], "", "on Ice"),
        ({}, "Straight", [(5, GO), (2, {"steer": 0.05}), (3, {})], "nothing", "In 10 s"),
    ],
)
def test_the_track_and_the_driving_get_no_fix(values, place, legs, event, cause):
    found = examined(load("sedan").with_values(values), place, *legs)
    incident = found[event] if event else next(iter(found.values()))
    assert cause in incident.explanation and not incident.fix


@pytest.mark.parametrize(
    ("preset", "values", "place", "legs", "event", "field"),
    [
        (
            "sedan",
            {"wheels.front.sideways_friction.stiffness": 0.4},
            "Straight",
            [(5, GO), (3, RIGHT)],
            "wide",
            "front.sideways",
        ),
        ("sedan", {"wheels.0.radius": 0.27}, "Straight", [(8, GO)], "pull", "wheels.0.radius"),
        (
            "sedan",
            {"wheels.all.suspension_spring.damper": 300},
            "Bumps",
            [(4, GO), (8, {})],
            "bottoming",
            "damper",
        ),
        (
            "unity-default",
            {"car_controller.brake_torque": 2e4},
            "Straight",
            [(8, GO), (4, {"brake": 1})],
            "lock",
            "brake_torque",
        ),
        (
            "muscle-car",
            {},
            "Straight",
            [(4, GO), (1, RIGHT | {"handbrake": 1}), (2, {})],
            "slide",
            "handbrake",
        ),
    ],
)
def test_the_cars_own_fault_gets_a_fix(preset, values, place, legs, event, field):
    fix = examined(load(preset).with_values(values), place, *legs)[event].fix
    assert fix and all(field in path for path in fix)


@pytest.mark.parametrize(
    ("source", "values", "legs", "field"),
    [
        (KART, {"centreHeight": 0.7, "grip": 3}, SWERVE, "centreHeight"),
        (RAYCAST, {"grip": 1}, [(5, GO), (3, GO | RIGHT)], "grip"),
    ],
    ids=["wheels", "rays"],
)
def test_a_scripted_car_is_fixed_in_its_scripts_field(tmp_path, source, values, legs, field):
    car = scripted_car(tmp_path, source)
    car = car.with_values({f"scripts.Car.{name}": value for name, value in values.items()})
    (incident,) = examined(car, "Straight", *legs).values()
    assert incident.field == f"scripts.Car.{field}" and incident.field in incident.fix


@pytest.mark.parametrize(("has_wall", "cause"), [(True, "struck"), (False, "off the edge")])
def test_a_scenes_wall_and_its_edge_are_named(tmp_path, has_wall, cause):
    scene, car = Scene(tmp_path), load("sedan")
    scene.floor(side=80)
    if has_wall:
        scene.box(size=(80, 4, 1), at=(0, 2, 30))
    drive = Drive(car.vehicle, scene.track(), Place("Middle", ZERO))
    for step in range(1200):  # Long after it happened.
        drive.step_with(controls_of(throttle=step < 320))
    incident = what_happened(car, Recording.of(drive))[0]
    assert cause in incident.explanation and not incident.fix
    assert incident.shown_on(car.vehicle).terrain.is_scene


def test_a_car_that_has_not_moved_is_refused():
    with pytest.raises(InputError, match="drive first"):
        Recording.of(driven(load("sedan"), "Straight", (1, {})))
