"""A car that runs on the scripts of an exported package. They hold all of it, on any model."""

from dataclasses import dataclass, replace
from math import isclose

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.params import InputError, Model, declared
from physics.parts.wheel import MOST_WHEELS, Wheel
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.unity import notes
from workbench.unity.bindings import Part
from workbench.unity.colliders import read_colliders, solid_colliders
from workbench.unity.controller import stand_in_controller
from workbench.unity.document import ClassId, UnityObject
from workbench.unity.exported.fields import is_script, read_field, read_group
from workbench.unity.exported.mass import read_body
from workbench.unity.exported.names import CAR, GROUP_SCRIPTS, WHEEL, camel_case
from workbench.unity.hierarchy import Attached, Body
from workbench.unity.report import notes_of
from workbench.unity.sources import is_exported_wheel
from workbench.unity.vehicles import ReadVehicle, assembled
from workbench.unity.wheels import placed_wheel, read_wheel

_OF_THE_PROJECT = ("fixed_timestep", "gravity", "bounce_threshold")
_NEW_PACKAGE = "export the car as a package again"


@dataclass(frozen=True)
class ExportedCar:
    body: Body
    script: UnityObject
    wheels: list[Attached]  # In the script's order.

    @property
    def refusal(self) -> str:
        """Why it cannot be read as a car, to follow its name."""
        if not 2 <= len(self.wheels) <= MOST_WHEELS:
            found = notes.counted(len(self.wheels), f"working {WHEEL}")
            return f"has {found} in its {CAR}; a car needs 2 to {MOST_WHEELS}"
        if not all(map(self.body.can_place, self.wheels)):
            return "has wheels whose places are inside a model; unpack it in Unity"
        return ""

    def read(self, settings: Part) -> ReadVehicle:
        model = self._model()
        scripts = self._group_scripts()
        groups = {"rigidbody": read_body(self.body.rigidbody, self.script)}
        groups |= {name: _group(name, s) for name, s in scripts.items() if self.body.is_on(s)}
        groups["simulation"] = _simulation(groups.get("simulation"), settings)
        wheel_parts = [self._wheel(wheel, model) for wheel in self.wheels]
        wheels = edited(Vehicle(), {"wheels": [part.values for part in wheel_parts]}).wheels
        if model is not Model.ARCADE and "car_controller" not in groups:
            mass = groups["rigidbody"].values["mass"]
            groups["car_controller"] = stand_in_controller(mass, wheels)
        if model is not Model.WHEEL_COLLIDER and model.key not in groups:
            groups[model.key] = Part(declared(Vehicle)[model.key].type)
            groups[model.key].guess(f"The car has no {GROUP_SCRIPTS[model.key]} that is on.", "")
        solid = solid_colliders(self.body)
        colliders, remarks = read_colliders(self.body, wheels) if solid else ([], [])
        groups = {name: _absent(name, name in scripts) for name in GROUP_SCRIPTS} | groups
        groups["model"] = Part(
            Vehicle, unwritable={"": f"each model has its own parts; {_NEW_PACKAGE}"}
        )
        vehicle, parts = assembled(groups, wheels, wheel_parts, colliders, model=model)
        text = f"The workbench's scripts: {len(wheels)} wheels on the {model.label} model."
        found = [self.script.note(NoteKind.READ, text), *notes_of(parts, NoteKind.IGNORED)]
        found += [*remarks, *self._on_the_rest(list(scripts.values())), *notes.on_balance(vehicle)]
        return vehicle, parts, ImportReport(tuple(found))

    def _model(self) -> Model:
        self.script.require("model")
        part = Part(Vehicle)
        part.read(self.script, "model", "model")
        return Model(part.values["model"])

    def _group_scripts(self) -> dict[str, Attached]:
        """Only those on the body's own object run. Of two of a kind, the first that is on."""
        everywhere = self.body.of_class(ClassId.MONO_BEHAVIOUR)
        scripts, found = [each for each in everywhere if each.node is self.body.node], {}
        for name, class_name in GROUP_SCRIPTS.items():
            fields = [camel_case(field) for field in declared(declared(Vehicle)[name].type)]
            if known := [s for s in scripts if is_script(s.component, class_name, fields)]:
                found[name] = max(known, key=self.body.is_on)
        return found

    def _wheel(self, wheel: Attached, model: Model) -> Part:
        body, script = self.body, wheel.component
        if model is Model.WHEEL_COLLIDER:
            for collider in body.of_class(ClassId.WHEEL_COLLIDER):
                if collider.node is wheel.node and body.is_on(collider):
                    return read_wheel(body, collider)
            raise InputError(
                f"wheel {wheel.node.name!r} has no enabled WheelCollider, which the car's model "
                "needs; add one in Unity"
            )
        script.require("radius")  # No default can stand in for the wheel's size.
        part = placed_wheel(body, wheel)
        part.origin = script
        part.unwritable[""] = f"the {model.label} model's wheels have no such setting"
        for name in ("radius", "suspension_distance", "center"):
            part.read(script, name, camel_case(name), scale=body.pose_of(wheel.node).scale)
        if model is Model.PACEJKA:
            read_field(part, script, "pacejka", declared(Wheel)["pacejka"], "pacejka")
        return part

    def _on_the_rest(self, scripts: list[Attached]) -> list[Note]:
        known = [self.script, *(each.component for each in (*scripts, *self.wheels))]
        others = [part for part in self.body.attached if part.component not in known]
        return list(notes.on_what_is_ignored(replace(self.body, attached=others), None))


def find_exported_car(body: Body) -> ExportedCar | None:
    scripts = {each.component.file_id: each for each in body.of_class(ClassId.MONO_BEHAVIOUR)}
    for script in body.scripts_with("model", "wheels"):
        listed = [scripts[i] for i in script.component.links("wheels") if i in scripts]
        if wheels := [each for each in listed if is_exported_wheel(each.component)]:
            return ExportedCar(body, script.component, list(filter(body.is_on, wheels)))
    return None


def _group(name: str, script: Attached) -> Part:
    field = declared(Vehicle)[name]
    part = read_group(script.component, field.type)
    if field.optional and name not in ("arcade", "pacejka"):
        part.switch = script.component.find("m_Enabled")
    return part


def _absent(name: str, is_off: bool) -> Part:
    script = GROUP_SCRIPTS[name]
    why = f"its {script} is off; enable it" if is_off else f"it has no {script}; {_NEW_PACKAGE}"
    return Part(declared(Vehicle)[name].type, unwritable={"": why})


def _simulation(own: Part | None, project: Part) -> Part:
    """The script records what the car was tuned for, but the game runs on the project's values."""
    if not own:
        return project
    own.digests = project.digests
    own.notes += [note for note in project.notes if note.kind is NoteKind.IGNORED]
    for path, value in project.values.items():
        name = path.partition(".")[0]
        if name not in _OF_THE_PROJECT:
            continue
        if path in own.values and not isclose(own.values[path], value, rel_tol=1e-5):
            text = f"The project has {path} = {value:g}, which is used here. The car was tuned for"
            own.ignore(f"{text} {own.values[path]:g}.", name)
            del own.values[path]
        own.values.setdefault(path, value)
        own.missing.pop(name, None)
        own.bindings = [binding for binding in own.bindings if path not in binding.paths]
        own.unwritable[name] = project.unwritable[name]
    return own
