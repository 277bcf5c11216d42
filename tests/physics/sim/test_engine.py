"""Copying an engine, editing its car, and divergence."""

import copy

import numpy as np
import pytest

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.sim.engine import DivergedError, Engine, controls_of
from tests.rigs import drive, plain_car, thrown


@pytest.mark.long
def test_a_copy_of_an_engine_runs_in_its_own_memory():
    engine, controls = Engine(Vehicle()), controls_of(throttle=1.0, steer=0.3)
    engine.run(20, controls)
    twin = copy.deepcopy(engine)
    expected = engine.run(50, controls).body["px"]
    engine.rig.setup[0].body.mass *= 2.0

    assert np.array_equal(twin.run(50, controls).body["px"], expected)
    engine.rig.setup[0].body.mass /= 2.0  # Engines of equal cars share a rig.


def test_a_copy_of_the_state_goes_on_bit_for_bit():
    car = plain_car(car_controller={"traction_control": 1, "steer_helper": 0.5, "slip_limit": 0.01})
    engine = thrown(car, (0, 0, 0))
    drive(engine, 0.4, throttle=1, steer=0.5)
    remembered = engine.states.copy()
    first = engine.run(20, controls_of(throttle=1, steer=-0.3))

    other = thrown(car, (5, 5, 5))
    other.states = remembered
    pieces = [other.run(1, controls_of(throttle=1, steer=-0.3)) for _ in range(20)]

    assert b"".join(piece.body.tobytes() for piece in pieces) == first.body.tobytes()
    assert b"".join(piece.wheels.tobytes() for piece in pieces) == first.wheels.tobytes()


def test_moving_the_centre_of_mass_does_not_move_the_car():
    engine = thrown(plain_car(), (0, 0, 0))
    engine.change(edited(engine.vehicle, {"rigidbody.center_of_mass.z": 0.5}))
    assert abs(drive(engine, 0.02)["pz"][0]) < 1e-3


def test_divergence_stops_the_run_and_names_a_cause():
    car = plain_car(rigidbody={"mass": 1e-3}, wheels={"all.suspension_spring.spring": 1e12})
    with pytest.raises(DivergedError, match=r"diverged.*too stiff") as raised:
        drive(thrown(car, (0, -0.1, 0)), 1.0)
    assert np.isfinite(raised.value.samples.body["speed"]).all()
