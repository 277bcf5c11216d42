"""The Car Tutorial's two cars, whose wheels are scripts: Car.js and AlternatePhysicsModel."""

from workbench.unity.hierarchy import Body
from workbench.unity.tutorial.arcade import find_arcade
from workbench.unity.tutorial.pacejka import find_pacejka
from workbench.unity.tutorial.scripted import ScriptedCar
from workbench.unity.wheels import working_wheels


def find_scripted_car(body: Body) -> ScriptedCar | None:
    """Working WheelColliders come first: a script beside them only borrows the field names."""
    if working_wheels(body):
        return None
    return find_arcade(body) or find_pacejka(body)
