from math import exp, pi, sqrt

import numpy as np
import pytest

from physics.car.paths import edited
from physics.core.records import zeroed
from physics.parts.axles import corners, selected
from physics.parts.wheel import WheelCommand
from physics.sim.engine import controls_of
from physics.sim.telemetry import Run
from tests.rigs import G, drive, plain_car, rolling, thrown, with_wheels


@pytest.mark.parametrize("zeta", [0.2, 0.5])
def test_released_body_overshoots_like_a_damped_oscillator(zeta):
    damper = 2 * zeta * sqrt(35_000 * 375)
    car = plain_car(
        wheels={"all.suspension_spring.damper": damper},
        simulation={"fixed_timestep": 0.001, "steps_below_threshold": 1},
    )
    run = drive(thrown(car, (0, -0.02, 0)), 0.5)
    overshoot = exp(-pi * zeta / sqrt(1 - zeta**2))
    assert run["py"].max() / 0.02 == pytest.approx(overshoot, rel=0.02)  # 1 ms step error.


@pytest.mark.parametrize("count", [3, 6, 16])
def test_any_number_of_wheels_carries_the_weight_and_pulls_by_newtons_law(count):
    car = edited(with_wheels(count), {"simulation.steps_below_threshold": 1})
    engine = thrown(car, (0, 0, 0))
    loads = engine.run(3, controls_of()).wheels["load"][-1]
    assert loads.sum() == pytest.approx(375 * count * G, rel=1e-6)

    engine.set_speed(10.0)
    run = drive(engine, 1.0, throttle=1)
    mass = 375 * count + count * 20 / 2  # A rolling disc counts for half its mass again.
    assert run["long_accel"][-10:].mean() == pytest.approx(2000 / 0.5 / mass, rel=0.02)


def test_two_wheels_in_line_share_by_the_lever_rule():
    bike = plain_car(
        wheels=[{"transform.position": (0, 0.65, z)} for z in (1.0, -0.5)],
        simulation={"steps_below_threshold": 1},
    )
    run = drive(thrown(bike, (0, 0, 0)), 0.1)
    assert (run["fc_load"][-1], run["rc_load"][-1]) == pytest.approx((500 * G, 1000 * G))


def test_wheels_are_named_and_selected_by_position_not_by_order():
    wheels = with_wheels(6).wheels
    assert [corner.tag for corner in corners(wheels)] == ["rl", "rr", "ml", "mr", "fl", "fr"]
    assert selected(wheels, "front") == [4, 5]
    assert selected(wheels, "rear") == [0, 1, 2, 3]
    assert selected(wheels, "left") == [0, 2, 4]


def test_commands_bypass_the_controller_wheel_by_wheel():
    car = plain_car(car_controller={"top_speed": 1})
    commands = zeroed(WheelCommand, (1, 4))
    commands["motor_torque"][0, [0, 2]] = 300  # The left side only.
    run = Run(car, rolling(car, 10).run(25, controls_of(brake=1), commands))
    assert run["speed"][-1] > 10
    assert run["yaw_rate"][-1] > 0


def test_any_brake_torque_holds_a_stopped_wheel_against_the_motor():
    run = drive(thrown(plain_car(), (0, 0, 0)), 0.5, throttle=1, brake=1e-6)
    assert np.abs(run["pz"]).max() < 1e-6


def test_frozen_axes_and_no_gravity_are_obeyed():
    frozen = plain_car(rigidbody={"constraints": {"freeze_rotation.z": 1, "freeze_position.x": 1}})
    run = drive(thrown(frozen, (0, 0, 0), velocity=(5, 0, 0)), 0.3)
    assert not run["px"].any()
    assert np.abs(run["roll"]).max() < 1e-9
    floating = plain_car(rigidbody={"use_gravity": False})
    assert drive(thrown(floating, (0, 5, 0)), 0.2)["py"][-1] == pytest.approx(5)
