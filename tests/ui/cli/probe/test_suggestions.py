"""Scripts that do not drive as they are, and the overrides that make them."""

import pytest

from tests.ui.cli.probe.karts import ALL_PASS, gated
from tests.workbench.scripting.games import LOCK, TORQUE, USUAL
from ui.cli import main
from workbench.analysis.probe import suggestions_for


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
