from math import sqrt

import pytest

from physics.components.car_controller import DriveType
from physics.parts.chassis import Shape
from physics.parts.wheel import SuspensionSpring
from physics.tyres.curves import CurveType, FrictionCurve
from workbench.unity import read_cars

QUARTER_RIGHT = (0, sqrt(0.5), 0, sqrt(0.5))


def noted(car, words):
    return any(words in note for note in car.notes)


def test_every_wheel_field_is_read(prefab):
    sideways = dict(zip(["extremumSlip", "extremumValue"], [0.15, 1.3], strict=True))
    sideways |= {"asymptoteSlip": 0.45, "asymptoteValue": 0.9, "stiffnessFactor": 2}
    prefab.car(collider={"m_Center": (0, 0.05, 0), "m_SidewaysFriction": sideways})

    wheel = prefab.read().vehicle.wheels[0]

    assert (wheel.name, wheel.mass, wheel.radius, wheel.wheel_damping_rate) == ("FL", 15, 0.3, 0.5)
    assert (wheel.suspension_distance, wheel.force_app_point_distance) == (0.2, 0.1)
    assert (wheel.center, wheel.transform.position) == ((0, 0.05, 0), (-0.8, 0.4, 1.2))
    assert wheel.suspension_spring == SuspensionSpring(30000, 3000, 0.4)
    assert wheel.forward_friction == FrictionCurve(CurveType.WHEEL_COLLIDER, 0.3, 1.1, 0.7, 0.6, 1)
    assert wheel.sideways_friction == FrictionCurve(
        CurveType.WHEEL_COLLIDER, 0.15, 1.3, 0.45, 0.9, 2
    )


@pytest.mark.parametrize(
    ("text", "number"),
    [(".335000008", 0.335), ("-.5", -0.5), ("1e-7", 1e-7), ("0.000000029802322", 2.9802322e-8)],
)
def test_floats_read_as_their_shortest_spelling(prefab, text, number):
    prefab.car(collider={"m_ForceAppPointDistance": text})
    assert prefab.read().value("wheels.all.force_app_point_distance") == number


@pytest.mark.parametrize(
    "keys", [("m_Drag", "m_AngularDrag"), ("m_LinearDamping", "m_AngularDamping")]
)
def test_drag_is_read_under_either_name(prefab, keys):
    prefab.car(rigidbody={"m_Drag": None, "m_AngularDrag": None, keys[0]: 0.3, keys[1]: 2})
    body = prefab.read().vehicle.rigidbody
    assert (body.mass, body.drag, body.angular_drag) == (900, 0.3, 2)


def test_constraints_are_bits(prefab):
    prefab.car(rigidbody={"m_Constraints": 2 + 16 + 64, "m_UseGravity": 0})
    car = prefab.read()
    assert car.value("rigidbody.use_gravity") is False
    assert car.value("rigidbody.constraints") == {
        "freeze_position": {"x": True, "y": False, "z": False},
        "freeze_rotation": {"x": True, "y": False, "z": True},
    }


@pytest.mark.parametrize(
    ("implicit", "centre", "tilt"), [(1, (0, 0.7, 0), 0), (0, (0, 0.2, 0.1), 90)]
)
def test_stored_mass_properties_count_only_with_their_switch_off(prefab, implicit, centre, tilt):
    stored = {"m_CenterOfMass": (0, 0.2, 0.1), "m_ImplicitCom": implicit}
    stored |= {"m_InertiaTensor": (5, 6, 7), "m_InertiaRotation": QUARTER_RIGHT}
    prefab.add("BoxCollider", prefab.car(rigidbody={**stored, "m_ImplicitTensor": implicit}))

    car = prefab.read()

    assert tuple(car.value("rigidbody.center_of_mass").values()) == pytest.approx(centre)
    assert car.value("rigidbody.inertia_tensor_rotation.y") == tilt
    box_yaw_inertia = 900 * (1.6**2 + 3.6**2) / 12
    assert car.value("rigidbody.inertia_tensor.y") == pytest.approx(
        box_yaw_inertia if implicit else 6
    )


def test_wheels_are_ordered_by_position_not_by_name_or_file_order(prefab):
    body = prefab.body()
    for name, x, z in zip("fcbead", [1, -1, 1, -1, -1, 1], [-2, 0, 2.01, -2, 2, 0], strict=True):
        prefab.wheel(name, body, (x, 0, z))
    assert [wheel.name for wheel in prefab.read().vehicle.wheels] == list("abcdef")


def test_scaled_and_turned_parents_give_metres_in_the_bodys_axes(prefab):
    world = prefab.object("World", at=(50, 3, 9), turn=QUARTER_RIGHT, scale=(2, 2, 2))
    body = prefab.body(parent=world, at=(7, 7, 7), turn=(0.6, 0, 0, 0.8))
    rig = prefab.object("Rig", body, at=(0, 0.1, 0), turn=QUARTER_RIGHT, scale=(50, 50, 50))
    small = {"m_Radius": 0.004, "m_SuspensionDistance": 0.003, "m_Center": (0.001, 0, 0)}
    prefab.wheel("Front", rig, (-0.01, 0, 0), small)
    prefab.wheel("Rear", rig, (0.01, 0, 0.002), small)

    front, rear = prefab.read().vehicle.wheels

    assert (front.radius, front.suspension_distance, front.center) == (0.4, 0.3, (0.1, 0, 0))
    assert (front.suspension_spring.spring, front.force_app_point_distance) == (30000, 0.1)
    assert (front.transform.position, front.transform.rotation) == ((0, 0.2, 1), (0, 90, 0))
    assert rear.mount == pytest.approx((0.2, 0.2, -1.1))


def test_a_mirrored_wheel_keeps_a_positive_radius_and_mirrors_its_offset(prefab):
    body = prefab.body()
    for name, side in (("Left", -1), ("Right", 1)):
        half = prefab.object("Half", body, scale=(side, 1, 1))
        prefab.wheel(name, half, (0.7, 0, 0), {"m_Center": (0, 0, 0.1)}, turn=QUARTER_RIGHT)

    left, right = prefab.read().vehicle.wheels

    assert left.radius == right.radius == 0.3
    assert (left.mount, right.mount) == (pytest.approx((-0.8, 0, 0)), pytest.approx((0.8, 0, 0)))


def test_uneven_scale_is_an_assumption_that_is_stated(prefab):
    prefab.wheels(prefab.body(), scale=(1, 2, 3))
    car = prefab.read()
    assert car.value("wheels.all.radius") == 0.6
    assert noted(car, "'FL' is scaled unevenly")


def test_a_wheel_that_is_flattened_in_y_follows_that(prefab):
    prefab.wheels(prefab.body(), scale=(1, 0.5, 1))
    car = prefab.read()
    assert (car.value("wheels.all.radius"), noted(car, "unevenly")) == (0.15, False)


def test_disabled_and_inactive_wheels_are_left_out_with_a_note(prefab):
    body = prefab.car()
    prefab.wheel("Spare", body, (0, 1, -2), {"m_Enabled": 0})
    prefab.wheel("Hidden", prefab.object("Off", body, active=0), (0, 1, 2))
    car = prefab.read()
    assert len(car.vehicle.wheels) == 4
    assert noted(car, "'Spare' is disabled") and noted(car, "'Hidden' is disabled")


def test_an_inactive_car_still_opens(prefab):
    prefab.car(active=0)
    assert noted(prefab.read(), "The car is inactive")


def test_a_trailer_is_a_car_of_its_own_even_under_the_truck(prefab):
    truck = prefab.car("Rig")
    trailer = prefab.car("Rig", {"m_Mass": 400}, parent=truck, at=(0, 0, -5))
    prefab.add("SphereCollider", trailer)
    prefab.add("HingeJoint", trailer)

    first, second = read_cars(prefab.save())

    assert [car.value("rigidbody.mass") for car in (first, second)] == [900, 400]
    assert [car.value("colliders.all.shape") for car in (first, second)] == ["box", "sphere"]
    assert first.vehicle.wheels == second.vehicle.wheels
    assert first.source.car != second.source.car
    assert noted(second, "Joints are ignored") and not noted(first, "Joints")


def test_colliders_are_scaled_as_unity_scales_each_shape(prefab):
    body = prefab.car()
    shell = prefab.object("Shell", body, at=(0, 1, 0), turn=QUARTER_RIGHT, scale=(2, 3, -4))
    prefab.add("BoxCollider", shell, m_Size=(1, -1, 1), m_Center=(0.5, 0, 0))
    prefab.add("SphereCollider", shell)
    prefab.add("CapsuleCollider", prefab.object("Tank", body, scale=(2, 3, 4)), m_Direction=2)
    prefab.add("BoxCollider", body, m_IsTrigger=1)
    prefab.add("BoxCollider", body, m_Enabled=0)

    box, sphere, capsule = prefab.read().vehicle.colliders

    assert (box.size, box.center, box.rotation) == ((2, 3, 4), (0, 1, -1), (0, 90, 0))
    assert (sphere.shape, sphere.radius) == (Shape.SPHERE, 2)
    assert (capsule.radius, capsule.height, capsule.rotation) == (1.5, 12, (90, 0, 0))


def test_a_mesh_collider_gives_a_guessed_box_that_clears_the_ground(prefab):
    prefab.add("MeshCollider", prefab.car())
    car = prefab.read()
    (box,) = car.vehicle.colliders
    assert box.size.x > 1.6 and box.size.z > 2.5
    assert box.center.y - box.size.y / 2 > 0.4 - 0.3
    assert noted(car, "mesh collider on 'Car'") and noted(car, "a box was guessed")


@pytest.mark.parametrize(("speed_type", "top_speed"), [(0, 90 * 0.44704), (1, 25)])
def test_the_standard_controller_is_known_by_its_fields(prefab, speed_type, top_speed):
    prefab.controller(prefab.car(scale=(2, 2, 2)), m_SpeedType=speed_type)

    car = prefab.read()

    controller = car.vehicle.car_controller
    assert (controller.drive_type, controller.motor_torque) == (DriveType.REAR_WHEEL_DRIVE, 1200)
    assert controller.top_speed == pytest.approx(top_speed)
    assert car.value("rigidbody.center_of_mass") == {"x": 0, "y": 0.25, "z": -0.1}  # Not scaled.
    assert noted(car, "always locks the rear wheels") and not noted(car, "No known controller")


@pytest.mark.parametrize("backwards", [False, True])
def test_a_controller_that_steers_the_rear_is_pointed_out(prefab, backwards):
    body = prefab.body()
    listed = [f"{{fileID: {wheel}}}" for wheel in prefab.wheels(body)]
    prefab.controller(body, m_WheelColliders=listed[::-1] if backwards else listed)
    assert noted(prefab.read(), "steers the first two wheels") is backwards


@pytest.mark.parametrize(("mass", "radius"), [(40, 0.1), (900, 0.3), (30000, 0.9)])
def test_an_unknown_script_gives_a_road_cars_acceleration_at_any_size(prefab, mass, radius):
    body = prefab.car("Car", {"m_Mass": mass}, {"m_Radius": radius, "m_WheelDampingRate": 0.01})
    prefab.add("MonoBehaviour", body, power=9000)
    car = prefab.read()
    assert 3 < car.value("car_controller.motor_torque") / radius / mass < 5
    assert 6 < 4 * car.value("car_controller.brake_torque") / radius / mass < 9.81
    assert noted(car, "No known controller") and noted(car, "Unknown scripts")


def test_a_centre_of_mass_beyond_the_wheels_loads_with_a_note(prefab):
    prefab.controller(prefab.car(), m_CentreOfMassOffset=(0, 0, 2))
    car = prefab.read()
    assert car.value("rigidbody.center_of_mass.z") == 2
    assert noted(car, "'RL' has a negative sprung mass (-144 kg)")  # 450 kg × −0.8 m / 2.5 m.


@pytest.mark.parametrize(
    ("stored", "name"),
    [
        (r'"EVO\u2162"', "EVOⅢ"),
        (r'"\uD83D\uDE97 one"', "🚗 one"),
        ("Žiguli 🚗", "Žiguli 🚗"),
        ("'it''s\n    long'", "it's long"),
        ("007", "007"),
        ("", "Car"),
    ],
)
def test_names_stay_text(prefab, stored, name):
    prefab.car(stored)
    assert prefab.read().name == name


def test_a_wrapped_reference_is_followed(prefab):
    prefab.car()
    plain = prefab.read()
    prefab.lines = [line.replace("{fileID: ", "{fileID:\n      ") for line in prefab.lines]
    assert prefab.read() == plain


def test_a_missing_field_takes_its_default_with_a_note(prefab):
    prefab.car(collider={"m_SidewaysFriction": {"m_Stiffness": 2}})
    car = prefab.read()
    assert car.vehicle.wheels[0].sideways_friction == FrictionCurve(
        CurveType.WHEEL_COLLIDER, 0.2, 1, 0.5, 0.75, 2
    )
    assert noted(car, "no m_SidewaysFriction.m_ExtremumSlip")


def test_instances_in_and_beside_a_car_are_owned_up_to(prefab):
    prefab.add("BoxCollider", prefab.instance(prefab.car()))
    prefab.instance()
    prefab.wheel("Only", prefab.body("Unicycle"), (0, 0, 0))
    car = prefab.read()
    assert noted(car, "car's instances are left out") and noted(car, "A collider is left out")
    assert noted(car, "may hold more cars") and noted(car, "Not opened: 'Unicycle'")


def settings(prefab, name, class_id, fields):
    asset = type(prefab)(prefab.path.parents[1] / "ProjectSettings" / f"{name}.asset")
    asset.document(class_id, name, fields)
    return asset.save()


@pytest.mark.parametrize(
    "timestep",
    [".00999999978", {"m_Count": 500, "m_Rate": {"m_Denominator": 2, "m_Numerator": 100000}}],
)
def test_project_settings_above_the_file_are_used(prefab, timestep):
    settings(prefab, "TimeManager", 5, {"Fixed Timestep": timestep})
    physics = {"m_Gravity": (0, -20, 0), "m_SolverIterationCount": 9, "m_BounceThreshold": 1}
    settings(prefab, "DynamicsManager", 55, {**physics, "m_DefaultMaxAngularSpeed": 50})
    prefab.car()

    found = prefab.read().vehicle.simulation

    assert (found.fixed_timestep, found.gravity, found.solver_iterations) == (0.01, (0, -20, 0), 9)
    assert (found.bounce_threshold, found.max_angular_velocity) == (1, 50)


def test_binary_project_settings_give_defaults_and_a_note(prefab):
    settings(prefab, "TimeManager", 5, {}).write_bytes(bytes(64))
    prefab.car()
    car = prefab.read()
    assert car.value("simulation.fixed_timestep") == 0.02
    assert noted(car, "TimeManager.asset (this is a binary file")
