import pytest

from tests.prefabs import CORNERS, Prefab


@pytest.fixture
def prefab(tmp_path):
    return Prefab(tmp_path / "Assets" / "Car.prefab")


@pytest.fixture
def scene(prefab):
    return prefab.beside("Track.unity")


@pytest.fixture
def ids(prefab):
    """Saves a car in `prefab`, and gives the ids of its objects."""
    root = prefab.object("Car")
    found = {"root": root, "body": prefab.add("Rigidbody", root)}
    for name, at in CORNERS.items():
        found[name] = prefab.object(name, root, at)
        found[f"{name} wheel"] = prefab.add("WheelCollider", found[name])
    found["box"] = prefab.add("BoxCollider", root)
    prefab.save()
    return found
