"""Scripts that are run from source against the built-in code that does the same."""

import numpy as np
import pytest

from physics.sim.engine import Engine, controls_of
from physics.sim.telemetry import Run
from tests.prefabs import link
from tests.workbench.export.package.unpacking import unpacked
from tests.workbench.scripting.games import Game
from workbench import load
from workbench.analysis.probe import verdict_of
from workbench.export.formats import plan_export

# Ours. It does what the Standard Assets controller is documented to do, step for step.
STANDARD = """using UnityEngine;
public class Standard : MonoBehaviour {
    public WheelCollider[] wheels;
    public float torque, braking, angle, topSpeed, downforce, helper, control, slipLimit;
    Rigidbody body; float held, lastHeading;
    void Start() { body = GetComponent<Rigidbody>(); }
    void FixedUpdate() {
        float gas = Mathf.Max(Input.GetAxis("Vertical"), 0), stop = Input.GetAxis("Jump");
        bool grounded = true;
        for (int i = 0; i < 4; i++) {
            wheels[i].steerAngle = i < 2 ? Input.GetAxis("Horizontal") * angle : 0;
            wheels[i].brakeTorque = stop * braking;
            wheels[i].motorTorque = gas * (torque - held) / 4;
        }
        foreach (var wheel in wheels) {
            grounded &= wheel.GetGroundHit(out WheelHit hit);
            if (hit.forwardSlip >= slipLimit && held <= torque) held += 10 * control;
            else held = Mathf.Max(held - 10 * control, 0);
        }
        if (grounded) {
            float turned = transform.eulerAngles.y - lastHeading;
            if (Mathf.Abs(turned) < 10)
                body.velocity = Quaternion.AngleAxis(turned * helper, Vector3.up) * body.velocity;
            lastHeading = transform.eulerAngles.y;
        }
        body.velocity = Vector3.ClampMagnitude(body.velocity, topSpeed);
        body.AddForce(-transform.up * downforce * body.velocity.magnitude);
    }
}"""
STOCK = {  # Each field of the script, with the built-in controller's and its value.
    "torque": ("motor_torque", 9000),
    "braking": ("brake_torque", 900),
    "angle": ("maximum_steer_angle", 25),
    "topSpeed": ("top_speed", 12),
    "downforce": ("downforce", 100),
    "helper": ("steer_helper", 0.644),
    "control": ("traction_control", 1),
    "slipLimit": ("slip_limit", 0.3),
}
PRESETS = {"wheel_collider": "sedan", "arcade": "tutorial-coupe", "pacejka": "hatchback"}


def driven(car, are_keys, steer):
    """Away, through a bend to the right, and then on the brakes."""
    engine = Engine(car.vehicle)
    engine.settle()
    t = np.arange(round(9 / engine.timestep)) * engine.timestep
    controls = controls_of(throttle=t < 8, steer=steer * ((t >= 6) & (t < 6.5)), brake=t >= 8)
    return Run(car.vehicle, engine.run(len(t), controls, are_keys=are_keys))


def assert_agree(ours, theirs, share):
    """By the poses, since the speed of a scripted car includes what its scripts move it by."""
    for name in ("heading", "pz", "px"):
        largest = np.abs(theirs[name]).max()
        assert largest > 0.02
        assert np.abs(ours[name] - theirs[name]).max() <= share * largest, name


def test_a_script_like_the_stock_controller_drives_as_the_built_in_one(tmp_path):
    game = Game(tmp_path)
    game.body = game.prefab.body()
    game.prefab.add("BoxCollider", game.body)
    wheels = f"[{', '.join(map(link, game.prefab.wheels(game.body)))}]"
    game.script("Standard", STANDARD, wheels=wheels, **{n: v for n, (_, v) in STOCK.items()})
    # Chatter at a single substep would swell the rounding of a script's floats.
    substeps = {f"simulation.steps_{side}_threshold": 40 for side in ("above", "below")}
    scripted = game.car(**substeps)
    values = {f"car_controller.{name}": value for name, value in STOCK.values()}
    plain = {"drive_type": "four_wheel_drive", "brake_bias": 0.5, "speed_sensitive_steering": False}
    built_in = scripted.with_values({"car_controller": plain} | values)
    assert [verdict_of(car).driven_by for car in (scripted, built_in)] == ["scripts", "built_in"]
    ours, theirs = (driven(car, False, 0.5) for car in (scripted, built_in))
    assert theirs["speed"].max() > 11.9  # The cap was reached,
    assert theirs["rl_motor_torque"][:300].min() < 2200  # and traction control was at work.
    assert_agree(ours, theirs, 1e-3)


def as_package(preset, folder):
    return load(unpacked(preset, folder)).with_values({"scripts.enabled": True})


def as_one_script(preset, folder):
    game = Game(folder)
    game.body = game.prefab.body()
    game.prefab.wheels(game.body)
    files = plan_export(preset, folder / "MyCar.cs").files
    source, tune = (files[folder / f"MyCar.{kind}"].decode() for kind in ("cs", "json"))
    tune_file = f"{{fileID: 4900000, guid: {game.asset('MyCar.json', tune)}, type: 3}}"
    game.script("MyCar", source, tuneFile=tune_file)
    return game.car(**{"simulation.fixed_timestep": preset.value("simulation.fixed_timestep")})


@pytest.mark.parametrize(
    "model, route", [*((model, as_package) for model in PRESETS), ("wheel_collider", as_one_script)]
)
def test_our_exported_scripts_drive_as_the_preset_does(tmp_path, model, route):
    preset = load(PRESETS[model])
    assert preset.model == model
    scripted = route(preset, tmp_path)
    verdict = verdict_of(scripted)
    assert verdict.driven_by == "scripts", verdict.headline
    assert_agree(driven(scripted, True, 1.0), driven(preset, True, 1.0), 1e-3)
