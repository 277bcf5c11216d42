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
from workbench.unity import notes
from workbench.unity.bindings import Part
from workbench.unity.colliders import read_colliders
from workbench.unity.controller import find_controller, read_controller, stand_in_controller
from workbench.unity.document import REPAIR, ClassId, UnityFile
from workbench.unity.hierarchy import Attached, Body, bodies_in, instances_in
from workbench.unity.progress import Progress, share_of
from workbench.unity.project import read_project_settings
from workbench.unity.rigidbody import read_rigidbody
from workbench.unity.tutorial import find_scripted_car
from workbench.unity.wheels import is_from_unity_4, read_wheels

_UNPACK = "open the prefab that holds the car, or use Prefab > Unpack Completely on a copy"
_SCRIPT_WHEEL_FIELDS = ("suspensionSpringFront", "suspensionTravel")


@dataclass(frozen=True)
class ImportedCar:
    car: Car
    parts: Mapping[str, Part]  # By field path: "rigidbody", "wheels.0", and so on.


def read_cars(path: Path, progress: Progress | None = None) -> list[Car]:
    """The cars in a prefab or a scene, in the file's order. There is at least one."""
    report = share_of(progress, 0.0, 1.0)
    report(0.0)
    file = UnityFile(path)
    report(0.5)
    bodies = bodies_in(file)
    report(1.0)
    refusals = {body.node: reason for body in bodies if (reason := _refusal(body))}
    usable = [body for body in bodies if _is_car(body) and body.node not in refusals]
    if not usable:
        raise InputError(f"{path}: {next(iter(refusals.values()), None) or _why_no_car(file)}")
    skipped = [f"Not opened: {reason}." for reason in refusals.values()]
    inside = sum(len(body.of_class(ClassId.PREFAB_INSTANCE)) for body in usable)
    if outside := len(instances_in(file)) - inside:
        instances = notes.counted(outside, "prefab instance")
        skipped.append(f"Not opened: {instances} elsewhere in the file, which may hold more cars.")
    settings = read_project_settings(path)
    cars = [_imported(body, settings).car for body in usable]
    reports = [replace(car.report, ignored=(*car.report.ignored, *skipped)) for car in cars]
    return [replace(car, report=each) for car, each in zip(cars, reports, strict=True)]


def read_car(file: UnityFile, key: str) -> ImportedCar:
    """One car with the places of its values, by the key in its `UnitySource`."""
    for body in bodies_in(file):
        if _key(body) == key and _is_car(body):
            if reason := _refusal(body):
                raise InputError(f"{file.path}: {reason}")
            return _imported(body, read_project_settings(file.path))
    raise InputError(f"{file.path}: the car is no longer in this file; open the file again")


def _key(body: Body) -> str:
    """The Rigidbody's file id, which outlasts renaming and reordering."""
    return str(body.rigidbody.file_id)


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
        if not any(script.has_field(name) for script in scripts for name in _SCRIPT_WHEEL_FIELDS):
            return ""
        cause = "gets its wheels from a script, which cannot be read yet; it needs WheelColliders"
    elif not all(body.can_place(wheel) for wheel in wheels):
        cause = f"is built on a prefab instance, which cannot be read yet; {_UNPACK}"
    elif any(is_from_unity_4(wheel.component) for wheel in wheels):
        cause = (
            "has Unity 4 WheelColliders, whose numbers belong to an older tyre model that cannot "
            "be read yet; set it up and save it in Unity 5 or later"
        )
    elif not 2 <= len(wheels) <= MOST_WHEELS:
        found = notes.counted(len(wheels), "enabled WheelCollider")
        cause = f"has {found}; a car needs 2 to {MOST_WHEELS}"
    else:
        return ""
    return f"{_name(body)!r} {cause}"


def _why_no_car(file: UnityFile) -> str:
    if instances_in(file):
        return f"no car is stored here, and prefab instances cannot be read yet; {_UNPACK}"
    if file.of_class(ClassId.WHEEL_COLLIDER):
        return "no car: its WheelColliders have no Rigidbody above them; open the whole car"
    return "no car: it holds no WheelCollider; open a prefab or scene with a Rigidbody and wheels"


def _imported(body: Body, settings: Part) -> ImportedCar:
    path = body.rigidbody.file.path
    source = UnitySource(path.resolve(), _key(body))
    if scripted := find_scripted_car(body):
        with blaming(path):
            vehicle, parts, report = scripted.read(settings)
        report = replace(report, ignored=(*_damage(body, parts), *report.ignored))
        return ImportedCar(Car(_name(body), vehicle, source=source, report=report), parts)
    script = find_controller(body)
    rigidbody = read_rigidbody(body.rigidbody, script)
    with blaming(path):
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
        *_damage(body, parts),
        *(note for part in parts.values() for note in part.notes),
        *remarks,
        *notes.on_what_is_ignored(body, script),
        *(notes.on_wheel_order(script, [w.file_id for w in read], vehicle) if script else ()),
        *notes.on_balance(vehicle),
    ]
    car = Car(
        _name(body),
        vehicle,
        source=source,
        report=ImportReport(ignored=tuple(dict.fromkeys(remarks))),
    )
    return ImportedCar(car, parts)


def _damage(body: Body, parts: Mapping[str, Part]) -> list[str]:
    """Notes on what should be in the file and is not."""
    file = body.rigidbody.file
    found = [
        f"The file has no {key}, so {group}.{path} has its default value."
        for group, part in parts.items()
        for path, key in part.missing.items()
    ]
    nodes = {body.node, *(n for part in body.attached for n in part.node.lineage(body.node))}
    for node in sorted(nodes, key=lambda node: node.name):
        if node.game_object and node.transform:
            listed = node.game_object.links("m_Component") + node.transform.links("m_Children")
            if any(file_id and file_id not in file.objects for file_id in listed):
                found.append(f"{node.name!r} lists a component or child that is not in the file.")
    if found and not file.text.endswith("\n"):
        raise file.error_at(len(file.text), f"the file is cut short; {REPAIR}")
    return found
