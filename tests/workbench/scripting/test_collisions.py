"""The collision callbacks of a car without wheels, on a box that is dropped on the ground."""

from math import sqrt

import numpy as np
import pytest

from physics.car.scripted import program_of
from physics.sim.engine import Engine, controls_of
from tests.workbench.scripting.games import Game
from tests.workbench.scripting.sleds import MASS, sled
from workbench.analysis.probe import verdict_of

COUNTING = """int enters, stays, exits; float speed, height, up, push;
void OnCollisionEnter(Collision c) { enters++; speed = c.relativeVelocity.y; }
void OnCollisionExit(Collision c) { exits += 1 + c.contactCount; }
void OnCollisionStay(Collision c) {
    stays++; height = c.contacts[0].point.y; up = c.GetContact(0).normal.y; push = c.impulse.y; }"""
READING_ALL = "enters > exits || stays + speed + height + up + push < -1e9f"


def variables(engine, vehicle):
    names = (each.name.rpartition(".")[2] for each in program_of(vehicle).variables)
    return dict(zip(names, engine.states["variables"][0], strict=False))


def test_a_jump_sends_exit_and_enter_and_a_rest_sends_stay_with_the_weight(tmp_path):
    vehicle = sled(tmp_path, COUNTING, READING_ALL).vehicle
    engine = Engine(vehicle)
    engine.settle()
    before = variables(engine, vehicle)
    assert (before["enters"], before["exits"]) == (1, 0)
    assert (before["height"], before["up"]) == pytest.approx((0.0, 1.0), abs=2e-3)
    assert before["push"] == pytest.approx(MASS * 9.81 * 0.02, rel=1e-3)

    engine.run(10, controls_of())
    assert variables(engine, vehicle)["stays"] == before["stays"] + 10

    engine.states["body"]["position"]["y"] += 1.0
    engine.run(100, controls_of())
    after = variables(engine, vehicle)
    assert (after["enters"], after["exits"]) == (2, 1)
    assert after["speed"] == pytest.approx(sqrt(2 * 9.81), abs=2 * 9.81 * 0.02)


@pytest.mark.parametrize(
    "members, grounded",
    [
        (
            "bool on; void OnCollisionStay() { on = true; } void OnCollisionExit() { on = false; }",
            "on",
        ),
        (
            """Dictionary<Collider, float> on = new Dictionary<Collider, float>();
            void OnCollisionStay(Collision c) { on[c.collider] = c.contacts[0].normal.y; }
            void OnCollisionExit(Collision c) { on.Remove(c.collider); }""",
            "on.Count > 0",
        ),
    ],
)
def test_a_car_that_asks_whether_it_touches_drives_on_the_ground_alone(tmp_path, members, grounded):
    car = sled(tmp_path, members, grounded)
    verdict = verdict_of(car)
    assert verdict.checks.drives
    assert not [each for each in verdict.warnings if "never fires" in each.why]
    engine = Engine(car.vehicle)
    engine.settle()
    engine.states["body"]["position"]["y"] += 5.0
    speeds = engine.run(25, controls_of(throttle=1.0)).body["vz"]
    assert (np.diff(speeds[1:]) <= 0.0).all()


def test_a_car_on_wheels_is_told_that_its_callback_never_fires(tmp_path):
    members = "bool hit; void OnCollisionEnter() { hit = true; }"
    car = Game(tmp_path).kart(members=members, fixed="if (hit) gas = 0;").car()
    assert [each.what for each in verdict_of(car).warnings] == ["`OnCollisionEnter`"]
