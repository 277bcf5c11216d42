"""What follows from the decision on who drives."""

import pickle

from physics.car.scripted import as_started, program_of
from tests.workbench.scripting.games import LOCK, TORQUE
from workbench.analysis.probe import verdict_of


def test_what_start_sets_holds_under_the_stand_in_unless_it_is_out_of_range(game):
    start = """void Start() { var rb = GetComponent<Rigidbody>(); rb.mass = 1100;
        rb.centerOfMass = new Vector3(0, 1e9f, 0); }"""
    car = game.kart("", start).car()
    assert verdict_of(car).driven_by == "guess"
    assert as_started(car.vehicle).rigidbody.mass == 1100


def test_the_lock_and_the_driven_wheels_follow_an_edit(game):
    car = game.kart().car()
    assert program_of(car.vehicle).driven == (False, False, True, True)
    assert program_of(car.vehicle).steering_lock == LOCK
    assert program_of(car.with_values({"scripts.Kart.angle": 12}).vehicle).steering_lock == 12


def test_a_worker_is_sent_the_decision(game, monkeypatch):
    car = game.kart().car()
    program_of(car.vehicle)
    sent = pickle.loads(pickle.dumps(car.with_values({"scripts.Kart.torque": 2 * TORQUE}).vehicle))
    monkeypatch.delattr("workbench.scripting.decision.decide")
    assert program_of(sent)
