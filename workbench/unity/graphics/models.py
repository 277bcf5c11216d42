"""A model file as the prefab that Unity makes of it."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from physics.core.params import InputError
from workbench.common.files import digest_of
from workbench.common.garbage import without_collections
from workbench.meshes.model import Geometry, ModelFile, ModelMaterial, ModelNode
from workbench.meshes.reading import read_model
from workbench.unity.document import ClassId, UnityFile
from workbench.unity.graphics.model_ids import Ids, numbered, type_name
from workbench.unity.graphics.model_meta import ModelMeta, read_meta


class ImportedModel:
    """Of one that cannot be read, there is only the root, and `problem` has the remedy."""

    @without_collections()
    def __init__(self, path: Path, guid: str, is_there: bool = True) -> None:
        self.guid, self.meta, self.problem = guid, ModelMeta(), ""
        self.file = ModelFile(path, (ModelNode(""),))
        try:
            if not is_there:
                raise InputError(missing("model", guid))
            self.meta = read_meta(path)
            if self.meta.data and not os.path.lexists(path):
                raise InputError(f"{path}: only its .meta file is there; restore the model")
            self.file = read_model(path, self.meta.settings)
        except InputError as error:
            self.problem = str(error).replace(str(path), path.name)
        nodes, ids = self.file.nodes, Ids(self.meta)
        shapes = dict.fromkeys(node.geometry for node in nodes if node.geometry)
        self.meshes: dict[int, Geometry] = {ids.of_asset(ClassId.MESH, e.name): e for e in shapes}
        by_name = {each.name: each for node in nodes for each in node.materials}
        self.materials: dict[int, ModelMaterial] = {
            ids.of_asset(ClassId.MATERIAL, name): each for name, each in by_name.items()
        }

    @cached_property
    @without_collections()
    def prefab(self) -> UnityFile:
        text = "".join(_Writer(self).objects())
        file = UnityFile(self.file.path, data=f"%YAML 1.1\n{text}".encode())
        file.digest = digest_of(self.file.digest.encode() + self.meta.data)  # Of what was read.
        return file


def missing(kind: str, guid: str) -> str:
    return (
        f"the {kind} with GUID {guid:.32} is missing; restore it with its .meta file, or copy it "
        "from its package into Assets"
    )


def lost_model(scene: Path, guid: str, named: set[int]) -> ImportedModel | None:
    """A model whose .meta file is missing still shows by the ids that an instance names."""
    for by_path in (True, False):
        model = ImportedModel(scene, guid, is_there=False)
        model.meta = ModelMeta(ids_go_by_path=by_path)
        if named & model.prefab.objects.keys():
            return model
    return None


class _Writer:
    def __init__(self, model: ImportedModel) -> None:
        self._model, self._nodes = model, model.file.nodes
        self._mesh_ids = {geometry: i for i, geometry in model.meshes.items()}
        self._material_ids = {each.name: i for i, each in model.materials.items()}
        self._children = defaultdict(list)
        for index, node in enumerate(self._nodes):
            self._children[node.parent].append(index)
        self._names = numbered(node.name for node in self._nodes)
        if model.meta.ids_go_by_path:  # Then only siblings need names of their own.
            for children in self._children.values():
                for index, name in zip(
                    children, numbered(self._nodes[i].name for i in children), strict=True
                ):
                    self._names[index] = name
        ids, paths, self._ids = Ids(model.meta), list[str](), []
        for node, name in zip(self._nodes, self._names, strict=True):
            paths.append(f"{paths[node.parent]}/{name}" if paths else "")
            path = paths[-1][1:] or paths[-1]
            self._ids.append(
                {each: ids.of_object(each, name, path) for each in self._classes(node)}
            )

    def _classes(self, node: ModelNode) -> list[ClassId]:
        found = [ClassId.GAME_OBJECT, ClassId.TRANSFORM]
        if node.geometry and node.is_skinned:
            found.append(ClassId.SKINNED_MESH_RENDERER)
        elif node.geometry:
            found += [ClassId.MESH_FILTER, ClassId.MESH_RENDERER]
            found += [ClassId.MESH_COLLIDER] * self._model.meta.adds_colliders
        return found

    def objects(self) -> Iterator[str]:
        for index, ids in enumerate(self._ids):
            for class_id, file_id in ids.items():
                lines = "".join(f"  {k}: {v}\n" for k, v in self._fields(index, class_id).items())
                yield f"--- !u!{class_id:d} &{file_id}\n{type_name(class_id)}:\n{lines}"

    def _fields(self, index: int, class_id: ClassId) -> dict[str, object]:
        node, ids, meta = self._nodes[index], self._ids[index], self._model.meta
        if class_id is ClassId.GAME_OBJECT:
            root = "" if self._model.problem else self._model.file.path.stem
            parts = ", ".join(f"{{component: {_link(i)}}}" for i in list(ids.values())[1:])
            name = json.dumps(self._names[index] if index else root, ensure_ascii=False)
            return {"m_Component": f"[{parts}]", "m_Layer": 0, "m_Name": name, "m_IsActive": 1}
        fields: dict[str, object] = {"m_GameObject": _link(ids[ClassId.GAME_OBJECT])}
        if class_id is ClassId.TRANSFORM:
            children = self._children[index]
            if meta.sorts_by_name:
                children = sorted(children, key=lambda child: self._names[child].lower())
            links = ", ".join(_link(self._ids[child][class_id]) for child in children)
            return fields | {
                "m_LocalRotation": _vector(node.rotation),
                "m_LocalPosition": _vector(node.position),
                "m_LocalScale": _vector(node.scale),
                "m_Children": f"[{links}]",
                "m_Father": _link(self._ids[node.parent][class_id] if index else 0),
            }
        assert node.geometry
        if class_id is not ClassId.MESH_RENDERER:
            fields["m_Mesh"] = self._asset(self._mesh_ids[node.geometry])
        if class_id is ClassId.MESH_COLLIDER:
            fields |= {"m_Material": _link(0), "m_IsTrigger": 0, "m_Enabled": 1, "m_Convex": 0}
        elif class_id is not ClassId.MESH_FILTER:
            listed = ", ".join(
                self._asset(self._material_ids[each.name]) for each in node.materials
            )
            is_shown = node.is_visible or meta.shows_hidden
            fields |= {"m_Enabled": int(is_shown), "m_Materials": f"[{listed}]"}
        return fields

    def _asset(self, file_id: int) -> str:
        return f"{{fileID: {file_id}, guid: {self._model.guid}, type: 3}}"


def _link(file_id: int) -> str:
    return f"{{fileID: {file_id}}}"


def _vector(numbers: tuple[float, ...]) -> str:
    return (
        "{" + ", ".join(f"{axis}: {n:.9g}" for axis, n in zip("xyzw", numbers, strict=False)) + "}"
    )
