"""Instances that override a value of their prefab: finding them, and writing there."""

import json

import pytest

from physics.core.params import InputError
from ui.cli import main
from workbench.storage.applying import plan_override
from workbench.unity import read_cars
from workbench.unity.overrides import overridden

MASS, SPRING = "rigidbody.mass", "m_SuspensionSpring.spring"


@pytest.fixture
def wheel(ids):
    """The first WheelCollider's id."""
    return next(file_id for name, file_id in ids.items() if name.endswith(" wheel"))


def found(car, *names):
    return [(each.scene.name, each.path, each.value) for each in overridden(car, names)]


def test_only_the_named_values_of_this_prefab_are_found(prefab, ids, scene):
    other = prefab.beside("Other.prefab")
    body = other.object("Other")
    rigidbody = other.add("Rigidbody", body)
    other.wheels(body)
    other.save()
    scene.place(prefab, [(ids["body"], "m_Mass", 900), (ids["body"], "m_Drag", 0.5)])
    scene.place(prefab)
    scene.place(other, [(rigidbody, "m_Mass", 800)])
    scene.save()
    car = prefab.read().with_values({MASS: 1234})
    assert found(car, MASS) == [("Track.unity", MASS, 900)]
    assert found(car, "wheels") == found(car) == []
    assert found(car.with_values({MASS: 900}), MASS) == []


def test_a_variant_is_blamed_for_its_own_overrides_and_a_scene_for_its(prefab, ids, scene, wheel):
    variant = prefab.beside("Variant.prefab")
    instance = variant.place(prefab, [(ids["body"], "m_Mass", 900)])
    variant.save()
    scene.place(variant, [((wheel ^ instance) & (2**63 - 1), SPRING, 20_000)])
    scene.save()
    car = prefab.read().with_values({MASS: 1234})
    in_variant, in_scene = found(car, MASS, "wheels.all.suspension_spring")
    assert in_variant == ("Variant.prefab", MASS, 900)
    assert (in_scene[0], in_scene[2]) == ("Track.unity", 20_000)


def test_every_instance_in_a_scene_is_written_in_one_go(prefab, ids, scene):
    for mass in (900, 950):
        scene.place(prefab, [(ids["body"], "m_Mass", mass)])
    before = scene.save().read_text()
    car = prefab.read().with_values({MASS: 1234, "rigidbody.drag": 0.5})
    (plan,) = plan_override(car, overridden(car, ["rigidbody"]))
    assert plan.write().backup.read_text() == before
    after = before.replace("value: 900", "value: 1234").replace("value: 950", "value: 1234")
    assert scene.path.read_text() == after
    assert not overridden(car, [MASS])


def test_a_scaled_and_reordered_instance_gets_the_prefabs_stored_number(prefab, ids, scene, wheel):
    scale = [(ids["root"], f"m_LocalScale.{axis}", 2) for axis in "xyz"]
    moved = (next(v for k, v in ids.items() if ids.get(f"{k} wheel")), "m_LocalPosition.z", -9)
    scene.place(prefab, [*scale, moved, (wheel, "m_Radius", 0.125)])
    before = scene.save().read_text()
    car = prefab.read().with_values({"wheels.all.radius": 0.75})
    (plan,) = plan_override(car, overridden(car, ["wheels.all.radius"]))
    plan.write()
    assert scene.path.read_text() == before.replace("value: 0.125", "value: 0.75")


def test_an_instance_that_has_gone_is_refused(prefab, ids, scene):
    scene.place(prefab, [(ids["body"], "m_Mass", 900)])
    scene.save()
    car = prefab.read().with_values({MASS: 1234})
    overrides = overridden(car, [MASS])
    emptied = prefab.beside(scene.path.name)
    emptied.car()
    emptied.save()
    with pytest.raises(InputError, match="nothing was written"):
        plan_override(car, overrides)


def test_a_damaged_scene_and_a_car_of_a_scene_give_none(prefab, ids, scene):
    scene.place(prefab, [(ids["body"], "m_Mass", 900)])
    assert not overridden(read_cars(scene.save())[0].with_values({MASS: 1234}), [MASS])
    scene.lines.append("<<<<<<< HEAD")
    scene.save()
    assert not overridden(prefab.read().with_values({MASS: 1234}), [MASS])


@pytest.mark.parametrize("where", ["--in-place", "--dry-run", "-o Copy.prefab"])
def test_export_warns(prefab, ids, scene, where, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    scene.place(prefab, [(ids["body"], "m_Mass", 900)])
    scene.save()
    assert (
        main(["export", str(prefab.path), "--set", f"{MASS}=1234", "--json", *where.split()]) == 0
    )
    out, err = capsys.readouterr()
    (warning,) = json.loads(out)["warnings"]
    assert warning["path"] == MASS
    assert "Track.unity" in warning["message"]
    assert f"note: {warning['message']}" in err
