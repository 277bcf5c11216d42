"""Finds the cars in a prefab or a scene, and puts each one together from its parts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.parts.wheel import MOST_WHEELS
from workbench.cars.car import Car, UnitySource
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.common.files import blaming
from workbench.common.progress import Progress, never_falling, share_of, tracked
from workbench.unity import notes
from workbench.unity.bindings import Part
from workbench.unity.body_material import read_body_material
from workbench.unity.car_renderers import read_looks
from workbench.unity.colliders import read_colliders
from workbench.unity.controller import find_controller, read_controller, stand_in_controller
from workbench.unity.document import REPAIR, ClassId, UnityFile
from workbench.unity.exported.car import ExportedCar, find_exported_car
from workbench.unity.hierarchy import Attached, Body, bodies_in
from workbench.unity.instances import records_behind, source_guid
from workbench.unity.joints import Joints
from workbench.unity.project import read_project_settings
from workbench.unity.pushed_body import read_pushed_body
from workbench.unity.report import completed, notes_of
from workbench.unity.rigidbody import read_rigidbody
from workbench.unity.scene import Scene, load_scene
from workbench.unity.scripts.attaching import ScriptPlace, with_scripts
from workbench.unity.scripts.of_bodies import BodyScripts
from workbench.unity.scripts.worlds import Worlds
from workbench.unity.sources import SCRIPT_WHEEL_FIELDS, Sources
from workbench.unity.tutorial import find_scripted_car
from workbench.unity.tutorial.scripted import ScriptedCar
from workbench.unity.wheels import read_wheels, with_wheels_activated


class NoCarError(InputError):
    """The file and all that it refers to could be read, and there is no car."""


class UnseenCarError(InputError):
    """There is no car in what could be read."""


@dataclass(frozen=True)
class ImportedCar:
    car: Car
    parts: Mapping[str, Part]  # By field path: "rigidbody", "wheels.0", and so on.
    file: UnityFile
    script_places: Mapping[str, ScriptPlace]


def read_cars(path: Path, progress: Progress | None = None, called: str | None = None) -> list[Car]:
    """The cars in a prefab or a scene: its own, then its instances'. There is at least one.

    If some have the name or the key in `called`, only they are read.
    """
    report = never_falling(progress)
    return cars_of(path, Sources(path.resolve().parent, report), report, called)


def cars_of(
    path: Path, sources: Sources, progress: Progress, called: str | None = None
) -> list[Car]:
    found = _Bodies.of(path, sources, progress)
    if called is None:
        return [each.car for each in _cars_among(found.listed(), found, progress)]
    if not (named := found.called(called)):
        found = _Bodies.of(path, sources, progress, found.scene.file)
        named = found.called(called)
    return [each.car for each in _cars_among(named or found.listed(), found, progress)]


def read_car(source: UnitySource, progress: Progress | None = None) -> ImportedCar:
    """The car as its file holds it now, with the places of its values."""
    path, report = source.file, never_falling(progress)
    sources = Sources(path.resolve().parent, report)
    found = _Bodies.of(path, sources, report)
    if not any(body.rigidbody.key == source.car for body in found.all):
        found = _Bodies.of(path, sources, report, found.scene.file)
    had_wheels, scene = bool(source.baseline and source.baseline.wheels), found.scene
    for body in found.all:
        if body.rigidbody.key == source.car and (_has_wheels(body) or not had_wheels):
            return _cars_among([body], found, report)[0]
    if scene.problems and ":" in source.car:
        raise InputError(f"{path}: the car cannot be found, and {scene.problems[0]}")
    raise InputError(f"{path}: the car is no longer in this file; open the file again")


def imported_cars(path: Path, sources: Sources, progress: Progress) -> list[ImportedCar]:
    """Every car in a file, with the places of its values."""
    found = _Bodies.of(path, sources, progress)
    pushed = [body for body in found.all if not _has_wheels(body) and found.seems_a_car(body)]
    return _cars_among([*filter(_has_wheels, found.all), *pushed], found, progress)


def import_again(source: UnitySource, progress: Progress | None = None) -> Car:
    return read_car(source, progress).car


@dataclass(frozen=True)
class _Bodies:
    scene: Scene
    sources: Sources
    all: list[Body]

    @classmethod
    def of(
        cls, path: Path, sources: Sources, progress: Progress, again: UnityFile | None = None
    ) -> "_Bodies":
        """A file that is read `again` gives every Rigidbody, with or without signs of a car."""
        file = again or sources.open(path, share_of(progress, 0.0, 0.25))
        scene = load_scene(file, sources, share_of(progress, 0.25, 0.55), every_body=bool(again))
        bodies = bodies_in(scene, share_of(progress, 0.55, 0.85))
        return cls(scene, sources, [_as_started(body, sources) for body in bodies])

    @cached_property
    def body_scripts(self) -> BodyScripts:
        return BodyScripts(self.all, self.sources.scripts)

    def seems_a_car(self, body: Body) -> bool:
        return self.body_scripts.seems_a_car(body)

    def listed(self) -> list[Body]:
        """Beside a car that is surely one, a body without wheels must be the player's to count."""
        wheeled = [body for body in self.all if _has_wheels(body)]
        wheeled = [body for body in wheeled if not body.activated] or wheeled
        others = [body for body in self.all if not _has_wheels(body)]
        pushed = [body for body in others if self.seems_a_car(body)]
        steered = [body for body in pushed if self.body_scripts.is_steered(body)]
        sure = [body for body in steered if self.body_scripts.is_of_driving(body)]
        chosen = sure if wheeled else sure or steered or pushed
        nodes = {body.node for body in chosen}
        return [*wheeled, *chosen, *(b for b in others if _refusal(b) and b.node not in nodes)]

    def called(self, name: str) -> list[Body]:
        """Any Rigidbody will do, but the likeliest come first."""
        named = [body for body in self.all if name in (body.rigidbody.key, _name(body))]
        wheeled = [body for body in named if _has_wheels(body)]
        return wheeled or [body for body in named if self.seems_a_car(body)] or named


def _as_started(body: Body, sources: Sources) -> Body:
    """Wheels that no script drives are left over from an earlier design, and stay inactive."""
    started, scripts = with_wheels_activated(body), body.of_class(ClassId.MONO_BEHAVIOUR)
    traits = (sources.scripts.traits(script.component.guid("m_Script")) for script in scripts)
    return started if started.activated and any(t.sets_wheels for t in traits) else body


def _cars_among(bodies: list[Body], among: _Bodies, progress: Progress) -> list[ImportedCar]:
    scene, sources, path = among.scene, among.sources, among.scene.file.path
    checked = tracked(bodies, share_of(progress, 0.85, 0.9), every=20)
    refusals = {body.node: reason for body in checked if (reason := _refusal(body))}
    for body in bodies:  # Its own scripts, which make its wheels, may be run.
        if body.node in refusals and not _has_wheels(body) and among.seems_a_car(body):
            del refusals[body.node]
    usable = [body for body in bodies if body.node not in refusals]
    if not usable:
        raise InputError(f"{path}: {next(iter(refusals.values()))}") if refusals else _no_car(scene)
    skipped = [f"Not opened: {reason}." for reason in dict.fromkeys(refusals.values())]
    if scene.problems:
        skipped.append(
            f"Not opened: instances of {notes.counted(len(scene.problems), 'prefab')}, which may "
            f"hold more cars or parts. For one, {scene.problems[0]}."
        )
    settings, joints = read_project_settings(path), Joints(bodies[0].nodes, scene)
    found, errors, worlds = [], [], Worlds(among.body_scripts)
    for body in tracked(usable, share_of(progress, 0.9, 1.0), every=1):
        try:
            found.append(_imported(body, settings, sources, joints, worlds))
        except InputError as error:  # One damaged car is no reason to refuse the others.
            errors.append(error)
            skipped.append(f"Not opened: {_name(body)!r} ({error}).")
    if not found:
        raise errors[0]
    progress(1.0)
    unopened = [Note(NoteKind.IGNORED, text) for text in skipped]
    return [replace(each, car=_with_notes(each.car, unopened)) for each in found]


def _with_notes(car: Car, more: Iterable[Note]) -> Car:
    return replace(car, report=replace(car.report, notes=(*car.report.notes, *more)))


def _name(body: Body) -> str:
    return body.node.name or body.rigidbody.file.path.stem


def _wheels_of(body: Body) -> list[Attached]:
    return [wheel for wheel in body.of_class(ClassId.WHEEL_COLLIDER) if body.is_on(wheel)]


def _scripted(body: Body) -> ExportedCar | ScriptedCar | None:
    """Ours come first, since they share field names with the Car Tutorial's."""
    return find_exported_car(body) or find_scripted_car(body)


def _has_wheels(body: Body) -> bool:
    return bool(_wheels_of(body) or _scripted(body))


def _refusal(body: Body) -> str:
    """Why a body that looks like a car cannot be read as one."""
    if scripted := _scripted(body):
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
        return f"has wheels inside a model that cannot be read: {scene.models[instance]}"
    return f"has wheels on an object that its source prefab or model no longer has; {REPAIR}"


def _no_car(scene: Scene) -> InputError:
    path = scene.file.path
    if scene.problems:
        others = f" (and {len(scene.problems) - 1} more)" if scene.problems[1:] else ""
        return UnseenCarError(
            f"{path}: a car may be in an instance, but {scene.problems[0]}{others}"
        )
    if scene.of_class(ClassId.WHEEL_COLLIDER):
        cause = "its WheelColliders have no Rigidbody above them; open the whole car"
    else:
        cause = (
            "it holds no WheelCollider, and no Rigidbody that a script seems to drive; name a "
            "Rigidbody with --car, or open the car's own prefab or scene"
        )
    return NoCarError(f"{path}: no car: {cause}")


def _imported(
    body: Body, settings: Part, sources: Sources, joints: Joints, worlds: Worlds
) -> ImportedCar:
    path, file = body.rigidbody.file.path, body.scene.file
    if scripted := _scripted(body):
        with blaming(path):
            vehicle, parts, report = scripted.read(settings)
    elif _wheels_of(body):
        vehicle, parts, report = _on_wheel_colliders(body, settings)
    else:
        with blaming(path):
            vehicle, parts, report = read_pushed_body(body, settings)
    material = parts["physics_material"] = read_body_material(body, sources.index)
    vehicle = edited(vehicle, {"physics_material": material.values})
    inputs = _source_prefabs(body, sources) | settings.digests
    inputs |= {guid: digest for part in parts.values() for guid, digest in part.digests.items()}
    jointed = joints.mass_tied_to(body)
    origins = (parts[f"wheels.{index}"].origin for index in range(len(vehicle.wheels)))
    wheels = [each for each in origins if each and each.class_id == ClassId.WHEEL_COLLIDER]
    report = completed(report, body, vehicle, parts)
    made = with_scripts(vehicle, report, body, wheels, worlds, is_known=bool(scripted))
    key, inputs = body.rigidbody.key, inputs | made.digests
    source = UnitySource(path.resolve(), key, file.digest, inputs, made.vehicle, jointed)
    looks, on_looks = read_looks(body, worlds.body_scripts, vehicle)
    car = Car(_name(body), made.vehicle, source=source, report=made.report, looks=looks)
    car = _with_notes(car, (*notes.on_joints(body, jointed), *on_looks))
    return ImportedCar(car, parts, file, made.places)


def _source_prefabs(body: Body, sources: Sources) -> dict[str, str]:
    """The digest of each prefab that the car's objects come from, by its GUID."""
    places = (node.transform for node in body.node.lineage())
    objects = [body.rigidbody, *places, *(part.component for part in body.attached)]
    records = {record for each in objects for record in records_behind(each)}
    files = {guid: sources.get(guid).file for guid in sorted(set(map(source_guid, records)))}
    return {guid: file.digest if file else "" for guid, file in files.items()}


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
    count = f"{notes.counted(len(wheels), 'WheelCollider')}, with their places on the body."
    found = [Note(NoteKind.READ, count, "wheels"), *notes_of(parts, NoteKind.IGNORED), *remarks]
    found += notes.on_what_is_ignored(body, script)
    if script:
        text = "The Standard Assets CarController."
        found.append(script.note(NoteKind.READ, text, "car_controller"))
        found += notes.on_wheel_order(script, [wheel.file_id for wheel in read], vehicle)
    found += list(notes.on_orientation(vehicle)) or notes.on_balance(vehicle)
    return vehicle, parts, ImportReport(tuple(found))
