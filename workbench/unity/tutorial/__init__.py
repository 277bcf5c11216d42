"""The Car Tutorial's two cars, whose wheels are scripts: Car.js and AlternatePhysicsModel."""

from workbench.unity.document import ClassId
from workbench.unity.hierarchy import Body
from workbench.unity.tutorial.arcade import find_arcade
from workbench.unity.tutorial.pacejka import find_pacejka
from workbench.unity.tutorial.scripted import ScriptedCar


def find_scripted_car(body: Body) -> ScriptedCar | None:
    """Working WheelColliders come first: a script beside them only borrows the field names."""
    if any(map(body.is_on, body.of_class(ClassId.WHEEL_COLLIDER))):
        return None
    return find_arcade(body) or find_pacejka(body)
