"""Finds the cars in a prefab or a scene, and puts each one together from its parts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from physics.params import InputError
from physics.paths import edited
from physics.vehicle import Vehicle
from physics.wheel import MOST_WHEELS
from workbench.car import Car, ImportReport, UnitySource
from workbench.files import blaming
from workbench.progress import Progress, never_falling, share_of, tracked
from workbench.unity import notes
from workbench.unity.bindings import Part
from workbench.unity.body_material import read_body_material
from workbench.unity.colliders import read_colliders
from workbench.unity.controller import find_controller, read_controller, stand_in_controller
from workbench.unity.document import REPAIR, ClassId, UnityFile
from workbench.unity.hierarchy import Attached, Body, bodies_in
from workbench.unity.project import read_project_settings
from workbench.unity.report import completed
from workbench.unity.rigidbody import read_rigidbody
from workbench.unity.scene import Scene, load_scene
from workbench.unity.sources import SCRIPT_WHEEL_FIELDS, Sources
from workbench.unity.tutorial import find_scripted_car
from workbench.unity.wheels import read_wheels


class NoCarError(InputError):
    """The file and all that it refers to could be read, and there is no car."""


@dataclass(frozen=True)
class ImportedCar:
    car: Car
    parts: Mapping[str, Part]  # By field path: "rigidbody", "wheels.0", and so on.
    file: UnityFile


def read_cars(path: Path, progress: Progress | None = None) -> list[Car]:
    """The cars in a prefab or a scene: its own, then its instances'. There is at least one."""
    report = never_falling(progress)
    return cars_of(path, Sources(path.resolve().parent, report), report)


def cars_of(path: Path, sources: Sources, progress: Progress) -> list[Car]:
    file = sources.open(path, share_of(progress, 0.0, 0.25))
    scene = load_scene(file, sources, share_of(progress, 0.25, 0.55))
    bodies = bodies_in(scene, share_of(progress, 0.55, 0.85))
    checked = tracked(bodies, share_of(progress, 0.85, 0.9), every=20)
    refusals = {body.node: reason for body in checked if (reason := _refusal(body))}
    usable = [body for body in bodies if _is_car(body) and body.node not in refusals]
    if not usable:
        raise InputError(f"{path}: {next(iter(refusals.values()))}") if refusals else _no_car(scene)
    skipped = [f"Not opened: {reason}." for reason in dict.fromkeys(refusals.values())]
    if scene.problems:
        skipped.append(
            f"Not opened: instances of {notes.counted(len(scene.problems), 'prefab')}, which may "
            f"hold more cars or parts. For one, {scene.problems[0]}."
        )
    settings = read_project_settings(path)
    cars, errors = [], []
    for body in tracked(usable, share_of(progress, 0.9, 1.0), every=1):
        try:
            cars.append(_imported(body, settings, sources).car)
        except InputError as error:  # One damaged car is no reason to refuse the others.
            errors.append(error)
            skipped.append(f"Not opened: {_name(body)!r} ({error}).")
    if not cars:
        raise errors[0]
    progress(1.0)
    reports = [replace(car.report, ignored=(*car.report.ignored, *skipped)) for car in cars]
    return [replace(car, report=each) for car, each in zip(cars, reports, strict=True)]


def read_car(path: Path, key: str) -> ImportedCar:
    """One car with the places of its values, by the key in its `UnitySource`."""
    sources = Sources(path.resolve().parent)
    scene = load_scene(sources.open(path), sources)
    for body in bodies_in(scene):
        if body.rigidbody.key == key and _is_car(body):
            if reason := _refusal(body):
                raise InputError(f"{path}: {reason}")
            return _imported(body, read_project_settings(path), sources)
    if scene.problems and ":" in key:
        raise InputError(f"{path}: the car cannot be found, and {scene.problems[0]}")
    raise InputError(f"{path}: the car is no longer in this file; open the file again")


def _name(body: Body) -> str:
    return body.node.name or body.rigidbody.file.path.stem


def _wheels_of(body: Body) -> list[Attached]:
    return [wheel for wheel in body.of_class(ClassId.WHEEL_COLLIDER) if body.is_on(wheel)]


def _is_car(body: Body) -> bool:
    return bool(_wheels_of(body) or find_scripted_car(body))


def _refusal(body: Body) -> str:
    """Why a body that looks like a car cannot be read as one."""
    if scripted := find_scripted_car(body):
        return scripted.refusal and f"{_name(body)!r} {scripted.refusal}"
    wheels = _wheels_of(body)
    if not body.of_class(ClassId.WHEEL_COLLIDER):
        scripts = [script.component for script in body.of_class(ClassId.MONO_BEHAVIOUR)]
        if not any(script.has_field(name) for script in scripts for name in SCRIPT_WHEEL_FIELDS):
            return ""
        cause = "gets its wheels from a script, which cannot be read yet; it needs WheelColliders"
    elif unplaced := [wheel for wheel in wheels if not body.can_place(wheel)]:
        lineage = [*unplaced[0].node.lineage(body.node), body.node]
        cause = _why_unplaced(body.scene, next(n.instance for n in lineage if not n.transform))
    elif not 2 <= len(wheels) <= MOST_WHEELS:
        found = notes.counted(len(wheels), "enabled WheelCollider")
        cause = f"has {found}; a car needs 2 to {MOST_WHEELS}"
    else:
        return ""
    return f"{_name(body)!r} {cause}"


def _why_unplaced(scene: Scene, instance: int) -> str:
    if instance in scene.unopened:
        return f"is built on a prefab instance, but {scene.unopened[instance]}"
    if instance in scene.models:
        return (
            "has wheels inside a model, whose positions are in no text file; in Unity, move them "
            "under the model's root, or use Prefab > Unpack Completely"
        )
    return f"has wheels on an object that its source prefab no longer has; {REPAIR}"


def _no_car(scene: Scene) -> InputError:
    path = scene.file.path
    if scene.problems:
        others = f" (and {len(scene.problems) - 1} more)" if scene.problems[1:] else ""
        return InputError(f"{path}: a car may be in an instance, but {scene.problems[0]}{others}")
    if scene.of_class(ClassId.WHEEL_COLLIDER):
        cause = "its WheelColliders have no Rigidbody above them; open the whole car"
    else:
        cause = "it holds no WheelCollider; open a prefab or scene with a Rigidbody and wheels"
    return NoCarError(f"{path}: no car: {cause}")


def _imported(body: Body, settings: Part, sources: Sources) -> ImportedCar:
    path = body.rigidbody.file.path
    source = UnitySource(path.resolve(), body.rigidbody.key)
    if scripted := find_scripted_car(body):
        with blaming(path):
            vehicle, parts, report = scripted.read(settings)
    else:
        vehicle, parts, report = _on_wheel_colliders(body, settings)
    material = parts["physics_material"] = read_body_material(body, sources.index)
    vehicle = edited(vehicle, {"physics_material": material.values})
    car = Car(_name(body), vehicle, source=source, report=completed(report, body, vehicle, parts))
    return ImportedCar(car, parts, body.scene.file)


def _on_wheel_colliders(
    body: Body, settings: Part
) -> tuple[Vehicle, dict[str, Part], ImportReport]:
    script = find_controller(body)
    rigidbody = read_rigidbody(body.rigidbody, script)
    with blaming(body.scene.file.path):
        read = read_wheels(body, _wheels_of(body))
        wheels = [wheel.wheel for wheel in read]
        mass = rigidbody.values["mass"]
        controller = read_controller(script) if script else stand_in_controller(mass, wheels)
        colliders, remarks = read_colliders(body, wheels)
        groups = {"rigidbody": rigidbody, "car_controller": controller, "simulation": settings}
        lists = {"wheels": wheels, "colliders": [part.values for part in colliders]}
        values = {name: part.values for name, part in groups.items()}
        vehicle = edited(Vehicle(), {**lists, **values})
    parts = {
        **groups,
        **{f"wheels.{i}": wheel.part for i, wheel in enumerate(read)},
        **{f"colliders.{i}": part for i, part in enumerate(colliders)},
    }
    remarks = [
        *(note for part in parts.values() for note in part.notes),
        *remarks,
        *notes.on_what_is_ignored(body, script),
        *(notes.on_wheel_order(script, [w.file_id for w in read], vehicle) if script else ()),
        *notes.on_balance(vehicle),
    ]
    found = [f"{notes.counted(len(wheels), 'WheelCollider')}, with their places on the body."]
    if script:
        found.append("The Standard Assets CarController.")
    return vehicle, parts, ImportReport(read=tuple(found), ignored=tuple(remarks))
