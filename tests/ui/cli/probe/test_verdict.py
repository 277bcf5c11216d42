import numpy as np
import pytest

from tests.prefabs import link
from tests.ui.cli.probe.karts import ALL_PASS, gated
from tests.workbench.scripting.games import USUAL

READ = """float gas = Input.GetAxis("Vertical"), turn = Input.GetAxis("Horizontal");
    var rb = GetComponent<Rigidbody>();"""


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


def test_torque_that_grows_with_the_frame_time_is_warned_of(game, probe):
    (warning,) = probe(game.kart(USUAL + "gas *= 60 * Time.deltaTime;"))["warnings"]
    assert "30 and 144 frames" in warning["why"]
