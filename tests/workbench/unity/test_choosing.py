"""Writing only some of the edits, and values that Unity would refuse."""

from dataclasses import replace

import pytest

import workbench
from physics.car import paths
from physics.core.params import InputError
from workbench.storage.applying import plan_apply

SPRINGS = "wheels.all.suspension_spring.spring"
HAS_CENTRE = {"m_ImplicitCom": 1, "m_CenterOfMass": (0, 0, 0)}


def changed_by(car, *only):
    plan_apply(car, only=only).write()
    return set(paths.differences(car.source.baseline, workbench.load(car.source.file).vehicle))


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        ((), set()),
        (("rigidbody",), {"rigidbody.mass"}),
        (("wheels.front",), {f"wheels.{i}.suspension_spring.spring" for i in (0, 1)}),
        (("wheels.3", "rigidbody.mass"), {"wheels.3.suspension_spring.spring", "rigidbody.mass"}),
        (("colliders.all.size.y",), {"colliders.0.size.y"}),
        (("rigidbody.drag",), set()),
    ],
)
def test_only_what_is_named_is_written(kart, only, expected):
    edits = {SPRINGS: 41_000, "rigidbody.mass": 777, "colliders.0.size": (1.25, 0.75, 2.25)}
    assert changed_by(workbench.load(kart).with_values(edits), *only) == expected


def test_one_axis_of_a_point_is_written_alone(prefab, ids):
    edits = {"wheels.0.transform.position.x": -0.9, "wheels.0.transform.position.y": 0.125}
    car = prefab.read().with_values(edits)
    assert changed_by(car, "wheels.0.transform.position.y") == {"wheels.0.transform.position.y"}


def test_the_rest_stays_an_edit_for_a_later_apply(kart):
    car = workbench.load(kart).with_values({SPRINGS: 41_000, "rigidbody.mass": 777})
    applied = plan_apply(car, only=("wheels",)).write()
    later = plan_apply(replace(car, source=applied.known_to(car.source)))
    assert [change.path for change in later.patch.written] == ["rigidbody.mass"]
    later.write()
    assert workbench.load(kart).vehicle == car.vehicle


@pytest.mark.parametrize("name", ["center_of_mass.y", "automatic_center_of_mass"])
def test_a_centre_of_mass_goes_with_its_switch(prefab, name):
    prefab.car(rigidbody=HAS_CENTRE)
    car = prefab.read().with_values({"rigidbody.center_of_mass.y": 0.25, "rigidbody.mass": 777})
    assert "rigidbody.mass" not in changed_by(car, f"rigidbody.{name}")
    written = workbench.load(prefab.path)
    assert not written.value("rigidbody.automatic_center_of_mass")
    centre = "rigidbody.center_of_mass"
    assert written.value(centre) == pytest.approx(car.value(centre))


def test_a_value_of_a_curve_that_cannot_be_written_is_not_written_alone(kart):
    curve = {"curve": "legacy", "extremum_value": 20_000}
    car = workbench.load(kart).with_values({"wheels.all.forward_friction": curve})
    assert not changed_by(car, "wheels.all.forward_friction.extremum_value")


def test_what_was_not_named_gets_no_note(kart):
    car = workbench.load(kart).with_values({"simulation.fixed_timestep": 0.01, "model": "arcade"})
    assert plan_apply(car).patch.notes
    assert not plan_apply(car, only=("rigidbody.mass",)).patch.notes


@pytest.mark.parametrize("path", ["", "rigidbody.mas", "wheels.9", "wheels.middle", "wheels."])
def test_an_unknown_path_is_refused(kart, path):
    with pytest.raises(InputError):
        plan_apply(workbench.load(kart), only=(path,))


def test_a_damping_rate_of_0_is_raised_with_a_note(kart):
    plan = plan_apply(workbench.load(kart).with_values({"wheels.0.wheel_damping_rate": 0}))
    plan.write()
    assert "Wheel Damping Rate above 0" in plan.patch.notes[0]
    assert 0 < workbench.load(kart).value("wheels.0.wheel_damping_rate") < 1e-3


def test_a_damping_rate_of_0_in_the_file_is_no_edit(prefab):
    prefab.car(collider={"m_WheelDampingRate": 0})
    assert not plan_apply(prefab.read()).patch.diff
