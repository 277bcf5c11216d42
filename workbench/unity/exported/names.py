"""The scripts of an exported package: what the C#, the prefab and the importer agree on.

Each is a MonoBehaviour whose serialized fields are a group's declared fields, in camel case. A
choice is an enum with our numbers, a group is a serializable class, and a list is an array.
"""

from uuid import NAMESPACE_DNS, uuid5

from physics.car.vehicle import Vehicle
from physics.core.params import declared

CAR = "WorkbenchCar"  # On the body: `model`, and `wheels`, the WorkbenchWheels in the car's order.
# On each wheel's object: `visual`, a Transform; `radius`, `suspensionDistance` and `center`, for
# the models that have no WheelCollider there; and `pacejka`, that wheel's group.
WHEEL = "WorkbenchWheel"
_IN_UNITYS_COMPONENTS = ("model", "rigidbody", "wheels", "colliders", "physics_material", "scripts")


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))


# On the body, by the name of the car's group that each holds: WorkbenchAntiRollBar, and so on.
GROUP_SCRIPTS = {
    name: "Workbench" + name.title().replace("_", "")
    for name in declared(Vehicle)
    if name not in _IN_UNITYS_COMPONENTS
}


def guid_of(asset: str) -> str:
    """The same for good, so that a second export updates the first."""
    return uuid5(NAMESPACE_DNS, f"handling-workbench/{asset}").hex


def script_guid(class_name: str) -> str:
    return guid_of(f"Scripts/{class_name}.cs")
