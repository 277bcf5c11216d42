import numpy as np
import pytest

from physics.sim.engine import Engine, controls_of
from tests.workbench.scripting.games import AXES, BRAKING, LOCK, TORQUE, USUAL
from tests.workbench.scripting.input_styles import (
    POLLED,
    STYLES,
    by_name,
)
from workbench import simulate
from workbench.analysis.probe import verdict_of

FRONT, REAR = 0, 2


@pytest.mark.parametrize("style", STYLES)
def test_each_style_of_input_takes_our_controls(game, style):
    style(game)
    car = game.car()
    verdict = verdict_of(car)
    assert (verdict.driven_by, *verdict.checks) == ("scripts", True, True, True)
    assert verdict.headline == "Driven by your Kart.cs"
    assert (verdict.guesses, verdict.warnings) == ((), ())

    run = simulate(car, 4.0, throttle=0.5, steer=-0.25, brake=0.75)
    told = [run[name].mean() for name in ("rl_motor_torque", "fl_steer_deg", "fl_brake_torque")]
    assert told == pytest.approx([0.5 * TORQUE, -0.25 * LOCK, 0.75 * BRAKING], rel=0.1)  # Pulses.
    run = simulate(car, 1.0, throttle=np.arange(50) < 25, brake=np.arange(50) < 25)
    assert (run["rl_motor_torque"][-1], run["fl_brake_torque"][-1]) == (0, 0)


def with_keys(car, *stages):
    """A frame in each step. Gives the wheels' samples."""
    engine = Engine(car.with_values({"scripts.frame_rate": 50}).vehicle)
    engine.settle()
    runs = [engine.run(steps, controls_of(**held), are_keys=True).wheels for steps, held in stages]
    return np.concatenate(runs)


@pytest.mark.parametrize(
    ("snap", "reversed_"),
    [(1, [-0.1, -0.2, -0.3]), (0, [0.22, 0.12, 0.0])],
    ids=["snap", "no snap"],
)
def test_an_axis_rises_falls_and_turns_round_as_its_settings_say(game, snap, reversed_):
    keys = {"negativeButton": "a", "positiveButton": "d", "sensitivity": 5, "gravity": 2}
    game.axes(Horizontal={**keys, "dead": 0.03, "snap": snap}, Vertical={"positiveButton": "w"})
    wheels = with_keys(game.kart().car(), (4, {"steer": 1}), (2, {}), (3, {"steer": -1}))
    # 5 a second up and 2 a second down, in frames of 0.02 s. The last, 0.02, is in the dead zone.
    expected = [0.1, 0.2, 0.3, 0.4, 0.36, 0.32, *reversed_]
    assert wheels["steer_deg"][:, FRONT] / LOCK == pytest.approx(expected, abs=1e-5)


def test_a_raw_axis_is_not_smoothed(game):
    car = game.kart(USUAL.replace("GetAxis", "GetAxisRaw")).car()
    assert with_keys(car, (1, {"steer": 1}), (1, {}))["steer_deg"][:, FRONT].tolist() == [LOCK, 0]


def test_a_press_and_a_release_each_last_one_frame(game):
    game.kart(AXES + 'stop = Input.GetKeyDown("space") ? 1 : Input.GetKeyUp("space") ? 0.5f : 0;')
    wheels = with_keys(game.car(), (3, {"handbrake": 1}), (3, {}))
    assert (wheels["brake_torque"][:, FRONT] / BRAKING).tolist() == [1, 0, 0, 0.5, 0, 0]


def test_two_keys_of_a_composite_give_a_unit_vector(game):
    by_name(game)
    wheels = with_keys(game.car(), (2, {"steer": 1}), (2, {"steer": 1, "throttle": 1}))
    assert wheels["steer_deg"][1::2, FRONT] / LOCK == pytest.approx([1, 0.5**0.5])


def test_our_back_key_is_the_games_also_while_the_car_rolls_forward(game):
    car = game.kart(USUAL.replace("GetAxis", "GetAxisRaw")).car()
    stages = [{"brake": 1}, {"throttle": 1, "reverse": 1}, {"brake": 1, "reverse": 1}]
    wheels = with_keys(car, *((1, held) for held in stages))
    assert wheels["motor_torque"][:, REAR].tolist() == [-TORQUE, -TORQUE, TORQUE]
    assert not wheels["brake_torque"].any()


def test_space_on_the_rear_wheels_is_the_handbrake_and_the_brake_works_against_the_motion(game):
    car = game.kart(USUAL.replace("stop", "pull")).car()
    assert verdict_of(car).bindings == {
        "throttle": "key:W",
        "reverse": "key:S",
        "handbrake": "key:Space",
        "steer": "key:A,D",
    }
    for speed in (4.0, -4.0):
        run = simulate(car, 3.0, brake=1.0, initial_speed=speed)
        assert run["rl_motor_torque"][5] == -np.sign(speed) * TORQUE
        assert run["rl_motor_torque"][-1] == 0
        assert abs(run["forward_speed"][-1]) < 0.5
    assert simulate(car, 0.2, handbrake=1.0)["rl_brake_torque"][-1] == BRAKING


def test_a_reverse_button_is_held_while_the_throttle_drives(game):
    game.axes(Gas={"type": 2}, Steer={"type": 2}, Reverse={"type": 2})
    game.kart(
        'gas = Input.GetAxis("Gas") * (Input.GetButton("Reverse") ? -1 : 1);'
        'turn = Input.GetAxis("Steer");'
    )
    run = simulate(game.car(), 0.2, throttle=0.5, reverse=1.0)
    assert run["rl_motor_torque"][-1] == -0.5 * TORQUE


def test_the_gear_lever_works_the_gear_keys(game):
    shifting = "if (Input.GetKeyDown(KeyCode.E)) gear++; if (Input.GetKeyDown(KeyCode.Q)) gear--;"
    car = game.kart(USUAL + shifting + "gas *= gear;", "int gear = 1;").car()
    lever = np.repeat([1, 0, 1, 0, -1], 5)
    run = simulate(car, 0.5, throttle=1.0, shift=lever)
    assert (run["rl_motor_torque"][4::5] / TORQUE).tolist() == [2, 2, 3, 3, 2]


def test_an_axis_that_is_not_defined_ends_the_callback_and_is_named(game):
    verdict = verdict_of(game.kart(USUAL.replace("Vertical", "Gas")).car())
    assert verdict.driven_by == "guess"
    assert 'Kart.cs:8: The input axis "Gas" is not in the Input Manager' in verdict.headline


def test_a_button_that_is_to_be_held_performs_after_that_time(game):
    members = """void Awake() {
        var b = new InputAction("B", binding: "<Keyboard>/space",
            interactions: "hold(duration=0.09)");
        b.performed += _ => stop = 1; b.Enable(); }"""
    wheels = with_keys(game.kart(AXES, members).car(), (6, {"handbrake": 1}))
    assert (wheels["brake_torque"][:, FRONT] / BRAKING).tolist() == [0, 0, 0, 0, 1, 1]


def test_an_action_that_is_not_enabled_gives_nothing(game):
    members = """public InputActionAsset asset; InputAction m, b;
        void Start() { m = asset["Move"]; b = asset["Stop"]; m.Enable(); }"""
    run = simulate(game.kart(POLLED, members, asset=game.actions()).car(), 0.2, handbrake=1.0)
    assert not run["fl_brake_torque"].any()
