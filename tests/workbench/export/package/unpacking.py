"""Exports a package, and imports it as Unity does."""

import tarfile
from io import BytesIO

from workbench.export.formats import plan_export


def package_of(car, folder):
    path = folder / "car.unitypackage"
    return plan_export(car, path).files[path]


def members_of(package):
    with tarfile.open(fileobj=BytesIO(package), mode="r:gz") as tar:
        return {m.name: tar.extractfile(m).read() for m in tar if m.isfile()}


def unpacked(car, project):
    """As Unity imports it. Gives the prefab."""
    members = members_of(package_of(car, project))
    for guid in {name.partition("/")[0] for name in members}:
        path = project / members[f"{guid}/pathname"].decode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_name(f"{path.name}.meta").write_bytes(members[f"{guid}/asset.meta"])
        if f"{guid}/asset" in members:
            path.write_bytes(members[f"{guid}/asset"])
    (prefab,) = project.rglob("*.prefab")
    return prefab
