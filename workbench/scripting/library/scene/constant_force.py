"""A ConstantForce on the car's Rigidbody."""

from workbench.scripting.library.scene.objects import SceneComponent, body_object
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.geometry import ORIGIN, Vector3
from workbench.scripting.runtime.registry import getter, method, setter
from workbench.scripting.runtime.values import Value

_MEMBERS = {
    "force": "Force",
    "relativeForce": "RelativeForce",
    "torque": "Torque",
    "relativeTorque": "RelativeTorque",
}


class ConstantForce(SceneComponent):
    def __init__(self, run: Run, key: str) -> None:
        super().__init__(run, key)
        self.cells = {
            name: run.cell(self.stored_vector(run, f"m_{title}"), name=f"{key} {name}")
            for name, title in _MEMBERS.items()
        }


@method("ConstantForce.attach")
def attach(run: Run, key: str) -> ConstantForce:
    return ConstantForce(run, key)


def _register(name: str) -> None:
    @getter(f"ConstantForce.{name}")
    def get(this: ConstantForce) -> Value:
        return this.cells[name].value

    @setter(f"ConstantForce.{name}")
    def put(run: Run, this: ConstantForce, value: Vector3) -> None:
        run.flow.write(this.cells[name], value)


for _name in _MEMBERS:
    _register(_name)


def add_constant_forces(run: Run) -> None:
    body = run.scene_object(run.world.body)
    for key in body_object(run).component_keys:
        if key in run.world.components and run.world.components[key].type == "ConstantForce":
            each: ConstantForce = run.scene_object(key)
            for name, title in _MEMBERS.items():
                amount = merged(each.enabled.value, each.cells[name].value, ORIGIN)
                run.invoke(body, f"Add{title}", amount)
