from tests.scenes import Scene
from tests.workbench.unity.patching import patch_for
from workbench import load


def test_wheels_and_colliders_take_their_objects_layers_which_a_tune_need_not_name(tmp_path):
    prefab = Scene(tmp_path, "Car.prefab")
    body = prefab.body()
    prefab.wheels(body)
    prefab.label(prefab.box(parent=body), layer=9)
    spare = prefab.object("Spare", body, (0, 0.5, 9))
    prefab.add("WheelCollider", spare)
    prefab.label(spare, layer=8)

    car = load(prefab.save())

    assert [wheel.layer for wheel in car.vehicle.wheels] == [8, 0, 0, 0, 0]
    assert [collider.layer for collider in car.vehicle.colliders] == [9]
    assert not patch_for(car.with_values({"wheels.all.layer": 0, "colliders.0.layer": 0})).notes
    assert patch_for(car.with_values({"wheels.0.layer": 3})).notes
