"""From a model's file to its tree of objects."""

from pathlib import Path

from physics.core.params import InputError
from workbench.common.files import blaming, decoded, digest_of, read_bytes
from workbench.common.lfs import refuse_pointer
from workbench.meshes.fbx.ascii import ascii_records
from workbench.meshes.fbx.binary import SIGNATURE, binary_records
from workbench.meshes.fbx.objects import fbx_nodes
from workbench.meshes.model import MODEL_SUFFIXES, MOST_BYTES, ImportSettings, ModelFile, ModelNode
from workbench.meshes.obj import obj_nodes

MOST_PATH_TEXT = 20_000_000


def read_model(path: Path, settings: ImportSettings) -> ModelFile:
    """An InputError names the remedy. A damaged mesh raises its own when it is first needed."""
    with blaming(path):
        if path.suffix.lower() not in MODEL_SUFFIXES:
            raise InputError("only FBX and OBJ models are read; export it as FBX, and use that")
        data = read_bytes(path, MOST_BYTES)
        refuse_pointer(data)
        if not data:
            raise InputError("the file is empty; restore it, or export it again")
        if path.suffix.lower() == ".obj":
            nodes = obj_nodes(path, decoded(data), settings)
        else:
            is_binary = data.startswith(SIGNATURE)
            records = binary_records(data) if is_binary else ascii_records(decoded(data))
            nodes = fbx_nodes(path, records, settings)
        _check_names(nodes)
        return ModelFile(path, tuple(nodes), digest_of(data))


def _check_names(nodes: list[ModelNode]) -> None:
    """An object's id is worked out from its path, which repeats the names of all above it."""
    lengths: list[int] = []
    for node in nodes:
        lengths.append(len(node.name) + (lengths[node.parent] + 1 if lengths else 0))
    if sum(lengths) > MOST_PATH_TEXT:
        raise InputError(f"the paths of its objects have over {MOST_PATH_TEXT:,} characters")
