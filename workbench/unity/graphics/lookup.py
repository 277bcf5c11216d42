"""From a reference in a prefab or a scene to a mesh or a paint."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from os.path import commonpath
from pathlib import Path, PureWindowsPath

from physics.core.params import InputError
from workbench.common.files import digest_of
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.model import Geometry, ModelMaterial
from workbench.meshes.neighbours import file_beside
from workbench.meshes.primitives import built_in_meshes
from workbench.unity.assets import GuidIndex
from workbench.unity.document import ClassId, UnityFile, UnityObject
from workbench.unity.graphics.models import ImportedModel, missing
from workbench.unity.graphics.paints import paint_of
from workbench.unity.graphics.stored_meshes import check_stored_mesh, stored_mesh
from workbench.unity.instances import stored

BUILT_IN_MESHES = "0000000000000000e000000000000000"
_TEXT_SUFFIXES = (".asset", ".mesh", ".mat", ".prefab")
_IMAGES = (".png", ".jpg", ".jpeg", ".tga", ".psd", ".tif", ".tiff", ".bmp")
Objects = Mapping[int, UnityObject]  # Of the scene that holds a reference.


class Graphics:
    """Of one project. It reads each file once."""

    def __init__(self, index: GuidIndex) -> None:
        self._index = index
        self._models: dict[str, ImportedModel] = {}
        self._files: dict[str, UnityFile | str] = {}  # Or why it cannot be read.
        self._geometries: dict[UnityObject | int, Geometry] = {}
        self._paints: dict[tuple[str, int] | UnityObject, Paint] = {}

    def model(self, guid: str, path: Path) -> ImportedModel:
        if guid not in self._models:
            self._models[guid] = ImportedModel(path, guid)
        return self._models[guid]

    def _asset(self, guid: str, kind: str) -> UnityFile | ImportedModel:
        if not (path := self._index.path_of(guid)):
            raise InputError(missing(kind, guid))
        if path.suffix.lower() not in _TEXT_SUFFIXES:
            if (model := self.model(guid, path)).problem:
                raise InputError(model.problem)
            return model
        if guid not in self._files:
            try:
                self._files[guid] = UnityFile(path)
            except InputError as error:
                self._files[guid] = str(error).replace(str(path), path.name)
        if isinstance(found := self._files[guid], str):
            raise InputError(found)
        return found

    def digest_of(self, guid: str) -> str:
        """Of the asset that holds a mesh; empty if it cannot be read."""
        with suppress(InputError):
            asset = self._asset(guid, "mesh")
            return asset.digest if isinstance(asset, UnityFile) else asset.prefab.digest
        return ""

    def geometry_of(self, component: UnityObject, objects: Objects) -> Geometry | None:
        """Its `m_Mesh`, or None if that is not set. An InputError has the remedy."""
        file_id, guid = component.link("m_Mesh"), component.guid("m_Mesh")
        if not file_id:
            return None
        if guid == BUILT_IN_MESHES and (mesh := built_in_meshes().get(file_id)):
            return self._geometries.setdefault(file_id, Geometry(Path(), "", lambda: mesh))
        asset = self._asset(guid, "mesh") if guid else None
        if isinstance(asset, ImportedModel):
            if file_id in asset.meshes:
                return asset.meshes[file_id]
            name = asset.file.path.name
        else:
            found = (asset.objects if asset else objects).get(file_id)
            if found and found.class_id == ClassId.MESH:
                return self._stored(stored(found))
            name = (asset or component.file).path.name
        raise InputError(f"{name} no longer has the mesh that is named; choose one again in Unity")

    def _stored(self, source: UnityObject) -> Geometry:
        if source not in self._geometries:
            check_stored_mesh(source)
            self._geometries[source] = Geometry(source.file.path, "", partial(stored_mesh, source))
        return self._geometries[source]

    def paints_of(self, renderer: UnityObject, objects: Objects) -> tuple[Paint, ...]:
        """Grey for a material that cannot be read."""
        paints: list[Paint] = []
        while renderer.find(f"{(row := f'm_Materials.Array.data[{len(paints)}]')}.fileID"):
            file_id, guid = renderer.link(row), renderer.guid(row)
            local = None if guid else objects.get(file_id)
            paints.append(self._paint(stored(local)) if local else self.paint_at(guid, file_id))
        return tuple(paints)

    def paint_at(self, guid: str, file_id: int = 0) -> Paint:
        """Without an id, the file's first material."""
        if (guid, file_id) not in self._paints:
            self._paints[guid, file_id] = Paint()  # Also for one that is remapped to itself.
            with suppress(InputError):
                asset = self._asset(guid, "material") if guid.strip("0ef") else None
                if isinstance(asset, UnityFile):
                    named = [asset.objects.get(file_id)] if file_id else asset.objects.values()
                    if found := next(
                        (e for e in named if e and e.class_id == ClassId.MATERIAL), None
                    ):
                        self._paints[guid, file_id] = self._paint(found)
                elif asset and file_id in asset.materials:
                    self._paints[guid, file_id] = self._own_paint(asset, asset.materials[file_id])
        return self._paints[guid, file_id]

    def _paint(self, material: UnityObject) -> Paint:
        if material not in self._paints:
            self._paints[material] = Paint()
            with suppress(InputError):
                self._paints[material] = paint_of(material, self.texture_at)
        return self._paints[material]

    def texture_at(self, guid: str) -> Path | None:
        path = self._index.path_of(guid) if guid.strip("0ef") else None
        return path if path and path.suffix.lower() in _IMAGES else None

    def _own_paint(self, model: ImportedModel, material: ModelMaterial) -> Paint:
        path, image = model.file.path, PureWindowsPath(material.texture)
        if guid := model.meta.remapped.get(material.name):
            return self.paint_at(guid)
        if model.meta.searches_materials:
            names = (image.stem, material.name, f"{path.stem}-{material.name}")
            for name in filter(None, names):
                if guid := self._nearest(path, f"{name}.mat"):
                    return self.paint_at(guid)
        texture = file_beside(path, material.texture)
        if image.name and not texture:
            texture = self.texture_at(self._nearest(path, image.name))
        return material.painted(texture)

    def _nearest(self, model: Path, name: str) -> str:
        """The GUID of the file with that name that is closest to the model."""
        found = self._index.named(name)
        return max(found, key=lambda guid: len(commonpath([model, found[guid]])), default="")

    def model_pieces(self, path: Path) -> Iterator[Piece]:
        """With the import settings and the materials of the project that it lies in, if any."""
        model = ImportedModel(path.resolve(), digest_of(bytes(path)))
        if model.problem:
            raise InputError(model.problem)
        return model.file.pieces(partial(self._own_paint, model))
