"""Reads the cars of a prefab or a scene, each with its scripts, its meshes and its report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from physics.car.paths import edited
from physics.core.params import InputError
from workbench.cars.car import Car, UnitySource
from workbench.cars.notes import Note, NoteKind
from workbench.common.files import blaming
from workbench.common.progress import Progress, never_falling, share_of, tracked
from workbench.unity import notes
from workbench.unity.bindings import Part
from workbench.unity.body_material import read_body_material
from workbench.unity.candidates import (
    Candidates,
    has_wheels,
    known_car,
    name_of,
    no_car_error,
    refusal_of,
)
from workbench.unity.car_renderers import read_looks
from workbench.unity.document import ClassId, UnityFile
from workbench.unity.hierarchy import Body
from workbench.unity.instances import records_behind, source_guid
from workbench.unity.joints import Joints
from workbench.unity.project import read_project_settings
from workbench.unity.report import completed
from workbench.unity.scripts.attaching import ScriptPlace, with_scripts
from workbench.unity.scripts.worlds import Worlds
from workbench.unity.sources import Sources
from workbench.unity.vehicles import read_pushed_body, read_wheeled_body
from workbench.unity.wheels import working_wheels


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
    found = Candidates.of(path, sources, progress)
    if called is None:
        return [each.car for each in _cars_among(found.listed(), found, progress)]
    if not (named := found.called(called)):
        found = Candidates.of(path, sources, progress, found.scene.file)
        named = found.called(called)
    return [each.car for each in _cars_among(named or found.listed(), found, progress)]


def read_car(source: UnitySource, progress: Progress | None = None) -> ImportedCar:
    """The car as its file holds it now, with the places of its values."""
    path, report = source.file, never_falling(progress)
    sources = Sources(path.resolve().parent, report)
    found = Candidates.of(path, sources, report)
    if not any(body.rigidbody.key == source.car for body in found.all):
        found = Candidates.of(path, sources, report, found.scene.file)
    had_wheels, scene = bool(source.baseline and source.baseline.wheels), found.scene
    for body in found.all:
        if body.rigidbody.key == source.car and (has_wheels(body) or not had_wheels):
            return _cars_among([body], found, report)[0]
    if scene.problems and ":" in source.car:
        raise InputError(f"{path}: the car cannot be found, and {scene.problems[0]}")
    raise InputError(f"{path}: the car is no longer in this file; open the file again")


def imported_cars(path: Path, sources: Sources, progress: Progress) -> list[ImportedCar]:
    """Every car in a file, with the places of its values."""
    found = Candidates.of(path, sources, progress)
    pushed = [body for body in found.all if not has_wheels(body) and found.seems_a_car(body)]
    return _cars_among([*filter(has_wheels, found.all), *pushed], found, progress)


def import_again(source: UnitySource, progress: Progress | None = None) -> Car:
    return read_car(source, progress).car


def _cars_among(bodies: list[Body], among: Candidates, progress: Progress) -> list[ImportedCar]:
    scene, sources, path = among.scene, among.sources, among.scene.file.path
    checked = tracked(bodies, share_of(progress, 0.85, 0.9), every=20)
    refusals = {body.node: reason for body in checked if (reason := refusal_of(body))}
    for body in bodies:  # Its own scripts, which make its wheels, may be run.
        if body.node in refusals and not has_wheels(body) and among.seems_a_car(body):
            del refusals[body.node]
    usable = [body for body in bodies if body.node not in refusals]
    if not usable:
        raise (
            InputError(f"{path}: {next(iter(refusals.values()))}")
            if refusals
            else no_car_error(scene)
        )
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
            skipped.append(f"Not opened: {name_of(body)!r} ({error}).")
    if not found:
        raise errors[0]
    progress(1.0)
    unopened = [Note(NoteKind.IGNORED, text) for text in skipped]
    return [replace(each, car=_with_notes(each.car, unopened)) for each in found]


def _with_notes(car: Car, more: Iterable[Note]) -> Car:
    return replace(car, report=replace(car.report, notes=(*car.report.notes, *more)))


def _imported(
    body: Body, settings: Part, sources: Sources, joints: Joints, worlds: Worlds
) -> ImportedCar:
    path, file = body.rigidbody.file.path, body.scene.file
    known = known_car(body)
    read = read_wheeled_body if working_wheels(body) else read_pushed_body
    with blaming(path):
        vehicle, parts, report = known.read(settings) if known else read(body, settings)
    material = parts["physics_material"] = read_body_material(body, sources.index)
    vehicle = edited(vehicle, {"physics_material": material.values})
    inputs = _source_prefabs(body, sources) | settings.digests
    inputs |= {guid: digest for part in parts.values() for guid, digest in part.digests.items()}
    jointed = joints.mass_tied_to(body)
    origins = (parts[f"wheels.{index}"].origin for index in range(len(vehicle.wheels)))
    wheels = [each for each in origins if each and each.class_id == ClassId.WHEEL_COLLIDER]
    report = completed(report, body, vehicle, parts)
    made = with_scripts(vehicle, report, body, wheels, worlds, is_known=bool(known))
    key, inputs = body.rigidbody.key, inputs | made.digests
    source = UnitySource(path.resolve(), key, file.digest, inputs, made.vehicle, jointed)
    looks, on_looks = read_looks(body, worlds.body_scripts, vehicle)
    car = Car(name_of(body), made.vehicle, source=source, report=made.report, looks=looks)
    car = _with_notes(car, (*notes.on_joints(body, jointed), *on_looks))
    return ImportedCar(car, parts, file, made.places)


def _source_prefabs(body: Body, sources: Sources) -> dict[str, str]:
    """The digest of each prefab that the car's objects come from, by its GUID."""
    places = (node.transform for node in body.node.lineage())
    objects = [body.rigidbody, *places, *(part.component for part in body.attached)]
    records = {record for each in objects for record in records_behind(each)}
    files = {guid: sources.get(guid).file for guid in sorted(set(map(source_guid, records)))}
    return {guid: file.digest if file else "" for guid, file in files.items()}
