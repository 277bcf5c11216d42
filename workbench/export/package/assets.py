"""The assets of a car's package, and what a package cannot carry."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from physics.car.vehicle import Vehicle
from physics.core.params import InputError, Model, declared
from physics.parts.chassis import Shape, Simulation
from physics.parts.convex import Hull, hull_of
from workbench.cars.car import Car
from workbench.common.file_names import is_device
from workbench.export.csharp import package_scripts
from workbench.export.package import looks
from workbench.export.package.hull_mesh import MESH_ID, mesh_text
from workbench.export.package.prefab import prefab_text
from workbench.export.package.serializing import Link, text_of
from workbench.export.plan import Export, Options
from workbench.export.runnable import require_runnable, without_own_scripts
from workbench.unity import materials
from workbench.unity.archive import Asset, packed
from workbench.unity.exported.names import GROUP_SCRIPTS, guid_of
from workbench.unity.writer import LEAST_DAMPING_RATE

FOLDER = PurePosixPath("Assets/Handling Workbench")
_PHYSIC_MATERIAL_ID = 13400000
_LONGEST_NAME = 60


class _NoIcon(NamedTuple):
    instanceID: int = 0


_SCRIPT_IMPORTER = {
    "serializedVersion": 2,
    "defaultReferences": [],
    "executionOrder": 0,
    "icon": _NoIcon(),
}
_IMPORTERS: dict[str, tuple[str, dict[str, Any]]] = {
    "": ("DefaultImporter", {}),
    ".cs": ("MonoImporter", _SCRIPT_IMPORTER),
    ".prefab": ("PrefabImporter", {}),
    ".shader": ("ShaderImporter", {"defaultTextures": [], "nonModifiableTextures": []}),
    ".asset": ("NativeFormatImporter", {"mainObjectFileID": MESH_ID}),
    ".mat": ("NativeFormatImporter", {"mainObjectFileID": looks.MATERIAL_ID}),
    materials.SUFFIX: ("NativeFormatImporter", {"mainObjectFileID": _PHYSIC_MATERIAL_ID}),
}


def plan(car: Car, path: Path, options: Options) -> Export:
    _check_can_run(car)
    car, notes = without_own_scripts(car)
    vehicle, name = car.vehicle, _asset_name(car.name)
    prefab, material = f"Cars/{name}.prefab", f"Cars/{name}{materials.SUFFIX}"
    layout = options.layout or materials.Layout.OLD  # Unity 6 upgrades it.
    hulls = _hulls(vehicle)
    meshes = {index: f"Cars/{name} Hull {index}.asset" for index in hulls}
    links = {index: Link(MESH_ID, _guid(mesh), 2) for index, mesh in meshes.items()}
    texts = {
        prefab: prefab_text(name, vehicle, Link(_PHYSIC_MATERIAL_ID, _guid(material), 2), links),
        **{mesh: mesh_text(PurePosixPath(mesh).stem, hulls[i]) for i, mesh in meshes.items()},
        material: materials.material_text(name, vehicle.physics_material, layout),
        **looks.material_files(),
        **{f"Scripts/{script}.cs": source for script, source in package_scripts().items()},
    }
    folders = dict.fromkeys(["", *(each.partition("/")[0] for each in texts)])
    assets = [_asset(each, text) for each, text in {**folders, **texts}.items()]
    return Export({path: packed(assets)}, (*notes, *_notes(car)))


def _hulls(vehicle: Vehicle) -> dict[int, Hull]:
    convex = {i: each for i, each in enumerate(vehicle.colliders) if each.shape is Shape.CONVEX}
    hulls = {index: hull_of(each.corners) for index, each in convex.items()}
    return {index: hull for index, hull in hulls.items() if len(hull.faces)}


def _asset_name(name: str) -> str:
    """A file's name on any system. One that had to change gets a mark, so that it stays unique."""
    safe = " ".join(re.sub(r"[^\w().,+&'-]", " ", name).split())[:_LONGEST_NAME].strip(". ")
    if safe == name and safe and not is_device(safe):
        return name
    return f"{safe.replace('.', ' ') or 'Car'} {guid_of(ascii(name))[:6]}"


def _guid(path: str) -> str:
    """Most disks take two cars' names for one if only their case differs."""
    return guid_of(path.lower() if path.startswith("Cars/") else path)


def _asset(path: str, text: str | None) -> Asset:
    importer, settings = _IMPORTERS[PurePosixPath(path).suffix]
    rest = dict.fromkeys(("userData", "assetBundleName", "assetBundleVariant"), "")
    meta = f"fileFormatVersion: 2\nguid: {_guid(path)}\n"
    meta += "folderAsset: yes\n" if text is None else ""
    meta += text_of({importer: {"externalObjects": {}, **settings, **rest}})
    return Asset(str(FOLDER / path), _guid(path), meta, text)


def _check_can_run(car: Car) -> None:
    if not car.vehicle.wheels:
        raise InputError("a package needs WheelColliders: export its values as .json")
    require_runnable(car)


def _notes(car: Car) -> Iterator[str]:
    vehicle, settings, usual = car.vehicle, car.vehicle.simulation, Simulation()
    project = {
        "fixed_timestep": f"Time > Fixed Timestep to {settings.fixed_timestep:g}",
        "gravity": "Physics > Gravity to ({:g}, {:g}, {:g})".format(*settings.gravity),
        "bounce_threshold": f"Physics > Bounce Threshold to {settings.bounce_threshold:g}",
    }
    if unusual := [
        text for n, text in project.items() if getattr(settings, n) != getattr(usual, n)
    ]:
        yield f"A package cannot hold Project Settings. Set {' and '.join(unusual)}."
    else:
        yield (
            "A package cannot hold Project Settings. The car is tuned for Unity's default "
            f"timestep ({usual.fixed_timestep:g} s) and gravity."
        )
    undamped = any(wheel.wheel_damping_rate < LEAST_DAMPING_RATE for wheel in vehicle.wheels)
    if undamped and vehicle.model is Model.WHEEL_COLLIDER:
        yield f"Wheel Damping Rate is raised to {LEAST_DAMPING_RATE:g}: Unity needs more than 0."
    fitted = (f for n, f in declared(Vehicle).items() if n in GROUP_SCRIPTS and f.optional)
    if idle := [f.label for f in fitted if getattr(vehicle, f.name) and not vehicle.uses(f.name)]:
        yield f"Left out, as the {vehicle.model.label} model has no use for it: {', '.join(idle)}."
    if link := car.model_file:
        position, scale, turn = (
            "({:g}, {:g}, {:g})".format(*each)
            for each in (link.position, link.scale, link.rotation)
        )
        yield (
            f"The package shows the car's colliders, not {link.file.name}. To add that, give the "
            f"car a child with Position {position} and Scale {scale}, and that a child with "
            f"Rotation {turn}, which holds the model."
        )
    if car.jointed_mass:
        yield f"The {car.jointed_mass:,g} kg that joints tie to the car is left out."
