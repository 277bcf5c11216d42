import pytest

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import InputError, Kind

CAR = Vehicle()


def test_a_selector_changes_its_wheels_and_nothing_else():
    changed = paths.edited(CAR, {"wheels.rear.sideways_friction.stiffness": "0.8"})
    assert paths.differences(CAR, changed) == {
        f"wheels.{index}.sideways_friction.stiffness": (1.0, 0.8) for index in (2, 3)
    }


def test_setting_one_axis_of_the_centre_of_mass_keeps_the_automatic_others():
    car = paths.edited(CAR, {"colliders.0.center.z": 0.4, "rigidbody.center_of_mass.y": 0.3})
    assert not car.rigidbody.automatic_center_of_mass
    assert car.rigidbody.center_of_mass == pytest.approx((0, 0.3, 0.4))
    assert car.rigidbody.automatic_tensor


def test_turning_the_automatic_tensor_off_leaves_the_car_as_it_was():
    car = paths.edited(CAR, {"rigidbody.automatic_tensor": False})
    assert car.rigidbody.inertia_tensor == paths.resolved(CAR).rigidbody.inertia_tensor


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("rigidbody.mass", -1, "rigidbody.mass is -1 kg; use 1e-07 to"),
        ("rigidbody.mass", "nan", "rigidbody.mass is nan"),
        ("rigidbody.mass", True, "use a number"),
        ("rigidbody.mas", 1, "nearest are rigidbody.mass"),
        ("wheels.front.spring", 1, "wheels.front.suspension_spring.spring"),
        ("wheels.9.radius", 1, "the car has 4 wheels"),
        ("wheels", [{}], "give 2 to 16"),
        ("rigidbody", 3, "is a group"),
        ("rigidbody.center_of_mass", "1, 2", "x, y and z"),
        ("simulation.steps_above_threshold", 1.5, "whole number"),
        ("physics_material.friction_combine", "max", "average, minimum, multiply, maximum"),
    ],
)
def test_bad_edit_names_the_field_and_the_cause(path, value, complaint):
    with pytest.raises(InputError, match=complaint):
        paths.edited(CAR, {path: value})


@pytest.mark.parametrize("pattern", paths.patterns())
def test_declaration_is_whole(pattern):
    field = paths.patterns()[pattern]
    assert field.spec.tip.endswith(".")
    if field.kind in (Kind.NUMBER, Kind.INTEGER):
        low, high = field.spec.limits
        assert all(low <= value <= high for value in (field.default, *(field.spec.slider or ())))
