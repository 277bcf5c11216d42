import json
import pickle

import numpy as np
import pytest

from physics.car.scripted import as_started, program_of
from tests.workbench.scripting.games import LOCK, TORQUE, USUAL, Game, link
from ui.cli import main
from workbench.analysis.probe import suggestions_for, verdict_of

ALL_PASS = {"goes": True, "steers": True, "brakes": True}
READ = """float gas = Input.GetAxis("Vertical"), turn = Input.GetAxis("Horizontal");
    var rb = GetComponent<Rigidbody>();"""


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)


@pytest.fixture
def probe(capsys):
    def run(source, values=None):
        settings = [f"--set={path}={value}" for path, value in (values or {}).items()]
        status = main(["probe", str(getattr(source, "path", source)), *settings, "--json"])
        found = json.loads(capsys.readouterr().out)
        assert status == (0 if found["checks"] == ALL_PASS else 1)
        return found

    return run


def test_the_games_own_car_has_no_guesses(game, probe):
    start = """public float volume; void Start() { var rb = GetComponent<Rigidbody>();
        rb.mass = 1200; rb.centerOfMass = new Vector3(0, 0.25f, 0.5f); }"""
    found = probe(game.kart(members=start, volume=3))
    assert (found["driven_by"], found["checks"]) == ("scripts", ALL_PASS)
    assert found["guesses"] == found["suggestions"] == found["warnings"] == []
    (script,) = found["scripts"]
    assert (script["name"], script["file"]) == ("Kart", "Assets/Kart.cs")
    assert script["fields"] == {"torque": 400, "angle": 25, "braking": 2000}
    assert found["acting"] == {"mass": 1200, "center_of_mass": [0, 0.25, 0.5]}
    box = 900 / 12 * np.diag([0.8**2 + 3.6**2, 1.6**2 + 3.6**2, 1.6**2 + 0.8**2])
    assert found["from_colliders"]["inertia"] == pytest.approx(box)
    assert found["from_colliders"]["center_of_mass"] == pytest.approx([0, 0.7, 0])
    assert found["model"] == {"triangles": 0, "files": []}


@pytest.mark.parametrize("model", ["wheel_collider", "pacejka", "arcade"])
def test_a_preset_is_built_in(probe, model):
    found = probe("sedan", {"model": model})
    assert (found["driven_by"], found["checks"]) == ("built_in", ALL_PASS)
    assert found["guesses"] == found["scripts"] == []


def test_a_car_that_cannot_brake_fails(probe):
    assert not probe("sedan", {"car_controller.brake_torque": 0})["checks"]["brakes"]


def pushed_body(game, fixed, collider="BoxCollider"):
    game.body = game.prefab.body(rigidbody={"m_Drag": 0.5, "m_AngularDrag": 3})
    game.prefab.add(collider, game.body)
    members = f"float pace; void FixedUpdate() {{ {fixed} }}"
    game.script("Car", f"using UnityEngine; class Car : MonoBehaviour {{ {members} }}")


def on_rays(game):
    pushed_body(
        game,
        READ
        + """for (int i = 0; i < 4; i++) {
            var corner = new Vector3(i % 2 * 1.6f - 0.8f, 0.4f, i / 2 * 2.4f - 1.2f);
            var at = transform.TransformPoint(corner);
            if (!Physics.Raycast(at, -transform.up, out var hit, 0.6f)) continue;
            var v = rb.GetPointVelocity(at);
            var side = Quaternion.Euler(0, i / 2 * turn * 20, 0) * transform.right;
            rb.AddForceAtPosition(transform.up * ((0.6f - hit.distance) * 20000 - v.y * 2000)
                + transform.forward * gas * 1200 - side * Vector3.Dot(side, v) * 1500, at);
        }""",
    )


def sliding(game):
    pushed_body(
        game,
        READ
        + """rb.AddForce(transform.forward * gas * 12, ForceMode.Acceleration);
        rb.MoveRotation(rb.rotation * Quaternion.Euler(0, turn * 40 * Time.deltaTime, 0));""",
    )


def moved(game):
    pushed_body(
        game,
        READ + "transform.Translate(0, 0, gas * 0.2f); transform.Rotate(0, turn, 0);",
    )


def gliding(game):
    pushed_body(
        game,
        READ
        + "pace += gas * 0.002f; transform.Translate(0, 0, pace); transform.Rotate(0, turn, 0);",
    )


def rolling(game):
    root = game.prefab.object("Car")
    ball = game.prefab.object("Ball", root, (0, 0.5, 0))
    rigidbody = game.prefab.add("Rigidbody", ball, m_Drag=1)
    game.prefab.add("SphereCollider", ball)
    source = """using UnityEngine; class Kart : MonoBehaviour { public Rigidbody ball;
        void Update() { transform.position = ball.position;
            transform.Rotate(0, Input.GetAxis("Horizontal") * 60 * Time.deltaTime, 0); }
        void FixedUpdate() { ball.AddForce(
            transform.forward * Input.GetAxis("Vertical") * 20, ForceMode.Acceleration); } }"""
    game.script("Kart", source, game.prefab.object("Model", root), ball=link(rigidbody))


@pytest.mark.parametrize("kind", [on_rays, sliding, moved, gliding, rolling])
def test_a_car_without_wheel_colliders_is_driven_by_its_scripts(game, probe, kind):
    kind(game)
    found = probe(game)
    assert (found["driven_by"], found["checks"], found["guesses"]) == ("scripts", ALL_PASS, [])


def gated(condition, members="", **fields):
    return lambda game: game.kart(f"if (!({condition})) return;" + USUAL, members, **fields)


def by_a_manager(game):
    source = "class Race : UnityEngine.MonoBehaviour { public static Race Now; public Stage stage;"
    game.asset("Race.cs", source + " void Awake() { Now = this; } }")
    game.asset("Stage.cs", "enum Stage { Menu, Loading, Racing, Over }")
    gated("Race.Now.stage == Stage.Racing")(game)


def in_neutral(game):
    game.kart(
        USUAL + "if (Input.GetKeyDown(KeyCode.E)) gear++; gas *= ratios[gear];",
        "int gear; float[] ratios = {0, 1, 0.5f};",
    )


def by_an_angle(game):
    fixed = """rl.motorTorque = Input.GetAxis("Vertical") * torque;
        fl.steerAngle = fr.steerAngle = Mathf.Min(steerAngle, maxSteer); return;"""
    game.kart("", "float steerAngle, maxSteer = 20;", fixed)


def by_buttons(game):
    game.kart(
        "gas = gasPressed ? 1 : 0; turn = (rightPressed ? 1 : 0) - (leftPressed ? 1 : 0);"
        "stop = brakePressed ? 1 : 0;",
        "bool gasPressed, brakePressed, leftPressed, rightPressed;"
        "public void Gas(bool on) { gasPressed = on; }",
    )


def by_a_joystick_after_a_gate(game):
    members = "bool canDrive; Joystick stick; void Start() { stick = Hud.stick; }"
    game.kart("gas = stick.Vertical; turn = stick.Horizontal;", members, "if (!canDrive) return;")


CURES = {
    "flag": (gated("raceStarted", "bool raceStarted;"), {"pin.Kart.raceStarted": True}),
    "serialized": (gated("!paused", "public bool paused;", paused=1), {"pin.Kart.paused": False}),
    "a package's": (gated("IsRacing", base="RacerBehaviour"), {"pin.Kart.IsRacing": True}),
    "three": (
        gated("a && b && !c", "bool a, b, c = true;"),
        {"pin.Kart.a": True, "pin.Kart.b": True, "pin.Kart.c": False},
    ),
    "manager": (by_a_manager, {"pin.Race.stage": "Racing"}),
    "no axes": (
        lambda game: game.kart(USUAL.replace("Vertical", "Gas")),
        {"pin.Input.hasEveryAxis": True},
    ),
    "neutral": (in_neutral, {"start.Kart.gear": 1}),
    "disabled": (lambda game: game.kart(m_Enabled=0), {"run.Kart": True}),
    "no torque": (lambda game: game.kart(torque=0), {"pin.Kart.torque": 900}),
    "inverted": (lambda game: game.kart(angle=-LOCK), {"input.steer": "key:D,A"}),
    "backwards": (lambda game: game.kart(torque=-TORQUE), {"input.throttle": "key:S"}),
    "degrees": (by_an_angle, {"input.steer": "member:Kart.steerAngle*20"}),
    "buttons": (
        by_buttons,
        {
            "input.throttle": "member:Kart.gasPressed",
            "input.steer": "member:Kart.leftPressed,Kart.rightPressed",
            "input.brake": "member:Kart.brakePressed",
        },
    ),
    "joystick": (
        by_a_joystick_after_a_gate,
        {
            "pin.Kart.canDrive": True,
            "input.throttle": "member:Hud.stick.Vertical",
            "input.steer": "member:Hud.stick.Horizontal",
        },
    ),
}


@pytest.mark.parametrize("name", CURES)
def test_the_first_suggestion_makes_the_scripts_drive(game, probe, name):
    make, cure = CURES[name]
    make(game)
    found = probe(game)
    assert (found["driven_by"], found["checks"]) == ("guess", ALL_PASS)
    assert found["guesses"]
    first = found["suggestions"][0]
    assert first["set"] == {f"scripts.{path}": value for path, value in cure.items()}

    cured = probe(game, first["set"])
    assert (cured["driven_by"], cured["checks"], cured["suggestions"]) == ("scripts", ALL_PASS, [])


def test_the_text_gives_the_verdict_and_the_flag_that_cures(game, capsys):
    gated("raceStarted", "bool raceStarted;")(game)
    assert main(["probe", str(game.path)]) == 0
    text = capsys.readouterr().out
    assert text.startswith("Car: A guessed controller stands in.")
    assert "Treat `raceStarted` as true\n    --set scripts.pin.Kart.raceStarted=true" in text


def test_a_search_can_be_cancelled(game):
    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        suggestions_for(game.kart(torque=0).car(), cancel)


def test_broken_syntax_is_named_with_its_line(game, probe):
    found = probe(game.kart("gas = ;"))
    assert (found["driven_by"], found["suggestions"]) == ("guess", [])
    assert (found["guesses"][0]["file"], found["guesses"][0]["line"]) == ("Assets/Kart.cs", 8)


def test_an_unknown_value_is_a_guess_until_it_is_pinned(game, probe):
    game.kart(USUAL + "gas *= 1 + Garage.bonus;")
    (guess,) = probe(game)["guesses"]
    assert "Garage.bonus" in guess["what"]
    assert "Kart.cs:8" in guess["why"]
    assert probe(game, {guess["path"]: 0.5})["guesses"] == []


def test_tuning_never_changes_who_drives(game, probe):
    found = probe(game.kart(), {"scripts.Kart.torque": 0})
    assert (found["driven_by"], found["checks"]["goes"]) == ("scripts", False)


def test_the_users_own_value_can_open_a_gate(game, probe):
    gated("canDrive", "public bool canDrive;", canDrive=0)(game)
    assert probe(game, {"scripts.Kart.canDrive": True})["driven_by"] == "scripts"
    forced = probe(game, {"scripts.enabled": True})
    assert (forced["driven_by"], forced["checks"]["goes"]) == ("scripts", False)


@pytest.mark.parametrize(
    ("values", "driver"),
    [
        ({"car_controller.motor_torque": 1234}, "built_in"),
        ({"model": "arcade"}, "built_in"),
        ({"scripts.enabled": False}, "guess"),
    ],
)
def test_the_driving_can_be_handed_over(game, probe, values, driver):
    found = probe(game.kart(), values)
    assert (found["driven_by"], found["suggestions"]) == (driver, [])


def test_what_start_sets_holds_under_the_stand_in_unless_it_is_out_of_range(game):
    start = """void Start() { var rb = GetComponent<Rigidbody>(); rb.mass = 1100;
        rb.centerOfMass = new Vector3(0, 1e9f, 0); }"""
    car = game.kart("", start).car()
    assert verdict_of(car).driven_by == "guess"
    assert as_started(car.vehicle).rigidbody.mass == 1100


def test_torque_that_grows_with_the_frame_time_is_warned_of(game, probe):
    (warning,) = probe(game.kart(USUAL + "gas *= 60 * Time.deltaTime;"))["warnings"]
    assert "30 and 144 frames" in warning["why"]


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
