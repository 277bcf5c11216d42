from math import hypot

import pytest

from physics.ground import plane_surface
from workbench.drive import Drive
from workbench.keyboard import Key
from workbench.loading import load
from workbench.proving_ground import PLACES, PROVING_GROUND, RUN_UP

NAMED = {place.name: place for place in PLACES}


def flat_out(place, seconds):
    drive = Drive(load("sedan").vehicle, PROVING_GROUND, place)
    drive.keyboard.held = {Key.ACCELERATE}
    for _ in range(seconds):
        drive.advance(1.0)
    return drive


def test_everything_lies_far_behind_the_start():
    assert all(shape.center.z + shape.reach < -250.0 for shape in PROVING_GROUND.shapes[1:])


@pytest.mark.parametrize("name", ["Wet", "Gravel", "Grass", "Ice"])
def test_a_reset_returns_to_the_surface_that_a_place_is_named_for(name):
    drive = flat_out(NAMED[name], 2)
    drive.reset()
    position, spot = drive.moment().position, NAMED[name].spot
    assert hypot(position.x - spot.x, position.z - spot.z) < 0.01
    assert PROVING_GROUND.surfaces[plane_surface(PROVING_GROUND.shapes, position)].name == name


def test_the_ramp_throws_the_car_and_the_wall_stops_it():
    body, wheels = flat_out(NAMED["Ramp"], 9).history.last()
    assert body["py"][~wheels["grounded"].any(axis=1)].max() > 2.0
    body, _ = flat_out(NAMED["Walls"], 9).history.last()
    assert RUN_UP - 4.0 < body["pz"].max() - NAMED["Walls"].spot.z < RUN_UP


def test_each_step_is_taken_once_and_none_from_before_a_reset():
    drive = flat_out(NAMED["Start"], 1)
    assert len(drive.take_steps().body) == len(drive.history)
    assert not len(drive.take_steps().body)
    drive.advance(0.5)
    drive.reset()
    assert drive.take_steps().body["speed"] == pytest.approx([0.0], abs=0.05)
