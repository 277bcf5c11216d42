"""Unity's Rigidbody, WheelCollider, Transform and casts, worked by hand."""

from math import pi, sqrt

import pytest
from pytest import approx

from tests.workbench.scripting.harness import bench, built, results

MASS, STEP = 1500.0, 0.02
TURNED_RIGHT = (0.0, sqrt(0.5), 0.0, sqrt(0.5))  # By 90°, so the nose points along x.


def stepped(body, members="", ports=None, **more):
    car = bench(f"{members} void FixedUpdate() {{ {body} }}", **more)
    car.outputs = car.step(**(ports or {}))
    return car


@pytest.mark.parametrize(
    "mode, change",
    [
        ("Force", 3 * STEP / MASS),
        ("Acceleration", 3 * STEP),
        ("Impulse", 3 / MASS),
        ("VelocityChange", 3),
    ],
)
def test_each_force_mode_gives_its_change_of_speed(mode, change):
    car = stepped(f"rb.AddForce(0, 0, 3, ForceMode.{mode}); Out(rb.velocity.z);")
    assert (car["force.z"] / MASS + car["acceleration.z"]) * STEP == approx(change)
    assert car.outputs[0] == 0  # The velocity does not show it before the step.


def test_relative_means_the_bodys_axes():
    body = "rb.AddRelativeForce(Vector3.forward);"
    body += "rb.AddRelativeTorque(2, 0, 0, ForceMode.Acceleration);"
    car = stepped(body, ports={"rotation": TURNED_RIGHT})
    assert car["force"] == approx((1, 0, 0), abs=1e-6)
    assert car["angular_acceleration"] == approx((0, 0, -2), abs=1e-6)


def test_forces_from_each_frame_add_up_until_the_step():
    car, frames = bench("void Update() { rb.AddForce(Vector3.up); }"), []
    for _ in range(5):
        car.step()
        frames.append(car["force.y"])
    assert frames == [1, 1, 1, 1, 2]


@pytest.mark.parametrize("mode, factor", [("Force", 1), ("Acceleration", MASS)])
def test_a_force_at_a_point_turns_the_body_about_its_centre_of_mass(mode, factor):
    start = "void Start() { rb.centerOfMass = new Vector3(0, 1, 0); }"
    body = f"rb.AddForceAtPosition(Vector3.forward * 10, new Vector3(7, 0, 0), ForceMode.{mode});"
    car = stepped(body, start, {"position": (5, 0, 0)})
    assert car["force"] == (0, 0, 10 * factor)
    assert car["torque"] == (-10 * factor, -20 * factor, 0)  # (2, −1, 0) × (0, 0, 10)


def test_a_points_velocity_has_the_spin_in_it():
    start = "void Start() { rb.centerOfMass = Vector3.zero; }"
    body = "var v = rb.GetPointVelocity(new Vector3(0, 0, 2)); Out(v.x, v.y, v.z);"
    car = stepped(body, start, {"velocity": (0, 0, 1), "angular_velocity": (0, 3, 0)})
    assert car.outputs[:3] == [6, 0, 1]


def test_a_written_velocity_shows_at_once_under_either_name():
    assert results("rb.linearVelocity += Vector3.right; Out(rb.velocity.x);", x=2.0) == [3]


def test_moving_the_body_keeps_its_velocity():
    body = "rb.MoveRotation(Quaternion.Euler(0, 90, 0)); transform.Translate(0, 0, 2);"
    car = stepped(body, ports={"velocity": (0, 0, 5)})
    assert car["position"] == approx((2, 0, 0), abs=1e-6)
    assert (car["rotation"], car["velocity"]) == (approx(TURNED_RIGHT), (0, 0, 5))


def test_the_centre_of_mass_reads_as_the_automatic_one_and_ignores_scale():
    lowered = built("void Start() { rb.centerOfMass += Vector3.down * 0.5f; }")
    assert lowered.settings == {"rigidbody.center_of_mass.y": 0.25}  # The box's middle is at 0.75.
    taken = built(
        'void Start() { rb.centerOfMass = transform.Find("Arm").localPosition; }', scale=3
    )
    assert [taken.settings[f"rigidbody.center_of_mass.{axis}"] for axis in "yz"] == [1, 2]


def test_a_wheels_command_stays_until_it_is_written_again():
    car = bench(
        """void Start() { fr.brakeTorque = 5; }
        void FixedUpdate() { if (rb.velocity.x > 0) fl.motorTorque = rb.velocity.x; }"""
    )
    car.step(velocity=(7, 0, 0))
    car.step(velocity=(0, 0, 0))
    assert (car["wheels.0.motor_torque"], car["wheels.1.brake_torque"]) == (7, 5)


def test_a_friction_curve_is_a_copy_until_it_is_assigned_back():
    changing = "var f = fl.sidewaysFriction; f.stiffness = 2;"
    assert not built(f"void Start() {{ {changing} }}").settings
    assigned = built(f"void Start() {{ {changing} fl.sidewaysFriction = f; }}")
    assert assigned.settings == {"wheels.0.sideways_friction.stiffness": 2}
    assert list(assigned.findings.overwritten) == ["wheels.0.sideways_friction.stiffness"]


def test_a_wheels_lengths_are_local():
    build = built("void Start() { fl.suspensionDistance = fl.radius; fr.radius = 1; }", scale=2)
    assert build.settings == {"wheels.0.suspension_distance": 0.5, "wheels.1.radius": 2}


def test_a_wheel_moves_with_its_object():
    lowering = "void Start() { fl.transform.localPosition += Vector3.down * 0.125f; }"
    found = built(lowering, scale=2, values={"wheels.0.transform.position.y": 1}).settings
    assert found["wheels.0.transform.position.y"] == approx(0.75, abs=1e-6)


def test_a_wheel_reports_its_spin_and_its_hit():
    body = "bool on = fl.GetGroundHit(out WheelHit h);"
    body += "Out(fl.rpm, on ? h.force : -1, h.forwardSlip, h.forwardDir.x, h.sidewaysDir.z);"
    readings = {"omega": pi, "grounded": 1, "load": 4000, "long_slip": 0.25, "normal.y": 1}
    ports = {f"wheels.0.{name}": n for name, n in (readings | {"steer_deg": 30}).items()}
    assert stepped(body, ports=ports).outputs[:5] == approx([30, 4000, 0.25, 0.5, -0.5])
    assert stepped(body).outputs[:5] == [0, -1, 0, 0, 0]


def test_asking_for_the_tag_of_a_missed_hit_ends_the_callback():
    body = 'fl.GetGroundHit(out var h); fl.motorTorque = 1; h.collider.CompareTag("Ice"); Out(2);'
    assert stepped(body).outputs[0] == 1
    assert stepped(body, ports={"wheels.0.grounded": 1}).outputs[0] == 2


@pytest.mark.parametrize(
    "cast, distance",
    [
        ("Raycast(p, Vector3.down * 9, out h, 3)", 2),
        ("Raycast(p, new Vector3(0, -1, 1), out h)", sqrt(8)),
        ("Raycast(new Ray(p, Vector3.down), out h, 3, 1 << 9)", 2),
        ("Raycast(p, Vector3.down, out h, layerMask: 4, maxDistance: 3)", 2),
        ("SphereCast(p, 0.5f, Vector3.down, out h, 3)", 1.5),
        ("Raycast(p, Vector3.down, out h, 1.9f)", 0),
        ("Raycast(p, Vector3.down, out h, 3, 0)", 0),
        ("Raycast(-p, Vector3.up, out h, 3)", 0),
    ],
)
def test_casts_find_the_ground_or_zero_their_hit(cast, distance):
    body = f"var p = Vector3.up * x; RaycastHit h; bool is_hit = Physics.{cast};"
    body += "Out(is_hit ? 1 : 0, h.distance, h.normal.y, h.point.y, h.collider == null ? 0 : 1);"
    hit = int(distance > 0)
    assert results(body, x=2.0) == approx([hit, distance, hit, 0, hit], abs=1e-6)


def test_points_are_scaled_and_directions_are_not():
    body = """var p = transform.TransformPoint(0, 0, 1);
    var d = transform.TransformDirection(0, 0, 1);
    var back = transform.InverseTransformPoint(4, 0, 0);
    Out(p.x, d.x, back.z, transform.Find("Arm").position.x, transform.eulerAngles.y);"""
    car = stepped(body, ports={"rotation": TURNED_RIGHT, "position": (1, 0, 0)}, scale=2)
    assert car.outputs[:5] == approx([3, 1, 1.5, 5, 90])


def test_a_child_that_a_script_turns_stays_turned_and_reads_from_0_to_360():
    car = bench(
        """void FixedUpdate() { var arm = transform.GetChild(4);
        arm.Rotate(0, rb.velocity.x, 0); Out(arm.localEulerAngles.y, arm.forward.x); }"""
    )
    assert car.step(2, velocity=(-15, 0, 0))[:2] == approx([330, -0.5])


def test_an_object_that_is_set_free_no_longer_follows_the_body():
    start = 'Transform arm; void Start() { arm = transform.Find("Arm"); arm.parent = null; }'
    assert stepped("Out(arm.position.z);", start, {"position": (0, 0, 50)}).outputs[0] == 2
