"""The one physic material that stands for those on a car's colliders."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from physics.car.paths import plain
from physics.core.params import InputError
from physics.world.materials import PhysicsMaterial
from workbench.unity.assets import GuidIndex
from workbench.unity.bindings import Part
from workbench.unity.colliders import solid_colliders, volume_in
from workbench.unity.document import ClassId, UnityFile
from workbench.unity.hierarchy import Body
from workbench.unity.materials import SUFFIX, read_material
from workbench.unity.project import settings_folder


def read_body_material(body: Body, index: GuidIndex) -> Part:
    remedy = f"it is an asset of its own; export a {SUFFIX} and put that on the colliders"
    part = Part(PhysicsMaterial, unwritable={"": remedy})
    default = _default_guid(body.scene.file.path)
    volumes: defaultdict[str, list[float]] = defaultdict(list)
    for solid in solid_colliders(body):
        volumes[solid.component.asset("m_Material") or default].append(volume_in(body, solid))
    guid = max(volumes, key=lambda g: (sum(volumes[g]), len(volumes[g])), default=default)
    path = index.path_of(guid) if guid else None
    if len(volumes) > 1:
        part.guess(
            f"The colliders have {len(volumes)} different physic materials. The whole body gets "
            f"the one with the most volume{f', {path.name}' if path else ''}.",
            "",
        )
    if not guid:
        return part
    part.digests[guid] = ""
    try:
        if not path:
            raise InputError(f"no .meta file in the project has the GUID {guid:.32}")
        read = read_material(path)
        part.values, part.digests[guid] = plain(read.material), read.file.digest
        part.unwritable[""] = f"it is an asset of its own; export the material over {path.name}"
    except InputError as error:  # No reason to refuse a car that can be read.
        part.guess(f"Unity's default stands in for the colliders' physic material ({error}).", "")
    return part


def _default_guid(file: Path) -> str:
    with suppress(InputError):  # Reading the project's settings reports it.
        if folder := settings_folder(file):
            settings = UnityFile(folder / "DynamicsManager.asset")
            for manager in settings.of_class(ClassId.PHYSICS_MANAGER):
                return manager.asset("m_DefaultMaterial")
    return ""
