"""Values that only mean something together are written together or not at all."""

import pytest

from tests.prefabs import CURVE
from tests.workbench.unity.patching import patch_for

OLD_CURVE = {"extremumSlip": 1, "extremumValue": 20000, "asymptoteSlip": 2}
OLD_CURVE |= {"asymptoteValue": 10000, "stiffnessFactor": 1}
UNITY_4 = {"m_ForwardFriction": OLD_CURVE, "m_SidewaysFriction": OLD_CURVE}
UNITY_4 |= {"m_WheelDampingRate": None, "m_ForceAppPointDistance": None}


def added_lines(patch):
    return [line[1:].strip() for line in patch.diff.splitlines() if line.startswith("+ ")]


@pytest.mark.parametrize(
    ("collider", "curve"),
    [({}, "legacy"), ({}, "corrected"), ({}, "four_piece"), (UNITY_4, "wheel_collider")],
)
def test_a_curves_numbers_are_not_written_without_its_type(prefab, collider, curve):
    prefab.car(collider=collider)
    side = {"curve": curve, "stiffness": 760, "extremum_slip": 0.25}
    patch = patch_for(prefab.read().with_values({"wheels.0.sideways_friction": side}))
    assert patch.after == patch.before
    assert any("stiffness = 760" in line and "curve" in line for line in patch.notes)


def test_the_other_direction_and_the_other_wheels_are_still_written(prefab):
    prefab.car(collider={"m_ForwardFriction": CURVE})
    changes = {
        "wheels.0.sideways_friction": {"curve": "legacy", "stiffness": 760},
        "wheels.0.forward_friction.stiffness": 2,
        "wheels.1.sideways_friction.stiffness": 3,
    }
    patch = patch_for(prefab.read().with_values(changes))
    assert added_lines(patch) == ["m_Stiffness: 2", "m_Stiffness: 3"]


@pytest.mark.parametrize("change", [{"shape": "capsule"}, {"rotation.y": 90}])
def test_a_colliders_size_is_not_written_without_its_shape_or_rotation(prefab, change):
    prefab.add("BoxCollider", prefab.car())
    patch = patch_for(prefab.read().with_values({"colliders.0": {**change, "size.x": 3}}))
    assert patch.after == patch.before


def test_springs_that_suit_another_model_are_not_written(prefab):
    prefab.car()
    changes = {"model": "pacejka", "wheels.all.suspension_spring.damper": 1, "rigidbody.mass": 5}
    patch = patch_for(prefab.read().with_values(changes))
    assert added_lines(patch) == ["m_Mass: 5"]
    assert any("changes to wheels: the tune is for the Pacejka model" in n for n in patch.notes)


@pytest.mark.parametrize("spelling", ["0x44bb8000", "0X44BB8000", "0x44bb8000(1500)"])
def test_a_hexadecimal_float_is_read_and_replaced_whole(prefab, spelling):
    prefab.car(rigidbody={"m_Mass": spelling})
    car = prefab.read()
    assert car.value("rigidbody.mass") == (1 + 0x3B8000 / 2**23) * 2 ** (0x89 - 127) == 1500
    assert patch_for(car).diff == ""
    assert added_lines(patch_for(car.with_values({"rigidbody.mass": 7}))) == ["m_Mass: 7"]
