import pytest

from physics.core.vectors import Vec3
from physics.world.ground import Form, Terrain, plane, shape
from tests.rigs import drive, plain_car, thrown

FORCES = {  # For 2 × 1.5 × 4.5 m: forward drag, the same fully damaged, side drag, downforce.
    0.9: (0, 0, 0, 0),
    10: (54.67, 82.00, 347.29, 15.63),
    30: (491.99, 737.99, 3125.59, 140.63),
    80: (3498.60, 5247.90, 22226.40, 1000),
    100: (5466.56, 8199.84, 34728.75, 1000),
}


def flown(velocity, **components):
    """One step in free air, so that the air's force is the only one."""
    car = plain_car(
        rigidbody={"use_gravity": False}, car_controller={"top_speed": 200}, **components
    )
    return drive(thrown(car, (0, 9, 0), velocity=velocity), 0.02)


@pytest.mark.parametrize("speed", FORCES)
def test_forces_on_the_body_and_in_the_telemetry(speed):
    point = {"position": (0, 0.5, 0), "max_force": 1000}
    new = flown(
        (0, 0, speed), aerodynamics={"simulate_downforce": True, "downforce_points": [point]}
    )
    wrecked = flown((0, 0, -speed), aerodynamics={"damage": 1})
    sideways = flown((speed, 0, 0), aerodynamics={"damage": 1})
    felt = (-new["long_accel"], wrecked["long_accel"], -sideways["lat_accel"], -new["vert_accel"])
    shown = (new["long_drag"], -wrecked["long_drag"], sideways["lat_drag"], new["downforce"])
    assert [1500 * series[0] for series in felt] == pytest.approx(FORCES[speed], abs=0.006)
    assert [series[0] for series in shown] == pytest.approx(FORCES[speed], abs=0.006)


def test_any_number_of_points_each_press_where_they_are():
    points = [{"position": (0, 0.5, 1), "max_force": 100}] * 40
    run = flown((0, 0, 80), aerodynamics={"simulate_downforce": True, "downforce_points": points})
    pitch_inertia = 1500 * ((1 + 4.4**2) / 12 + 0.25**2)
    assert run["wx"][0] == pytest.approx(0.02 * 4000 / pitch_inertia)


def test_switches_turn_each_force_off():
    run = flown((9, 0, 50), aerodynamics={"simulate_drag": False, "downforce_points": [{}]})
    assert run["long_accel"][0] == run["lat_accel"][0] == run["vert_accel"][0] == 0


@pytest.mark.parametrize(("speed", "damage"), [(2, 0), (16.5, 0.5), (40, 1)])
def test_hitting_a_wall_leaves_damage_until_the_car_is_reset(speed, damage):
    wall = Terrain((plane(), shape(Form.BLOCK, Vec3(0, 9, 2.7), Vec3(20, 8, 1))))
    car = plain_car(rigidbody={"use_gravity": False}, aerodynamics={})
    engine = thrown(car, (0, 9, 0), velocity=(0, 0, speed), terrain=wall)
    assert drive(engine, 0.06)["damage"][-1] == pytest.approx(damage, abs=0.005)
    engine.place(Vec3(0, 9, -50), (0, 0, 0, 1))
    assert drive(engine, 0.02)["damage"][0] == 0


def test_wing_and_resistance_follow_their_formulas():
    run = flown((3, 0, 4), wing={"lift_coefficient": -0.3, "position": (0, 0.5, 0)})
    assert 1500 * run["vert_accel"][0] == pytest.approx(-0.3 * 25)
    run = flown((3, -2, 4), aerodynamic_resistance={})
    forces = [1500 * run[f"{axis}_accel"][0] for axis in ("lat", "vert", "long")]
    assert forces == pytest.approx([-2 * 3 * 9, 2 * 4 * 4, -2 * 0.5 * 16])
