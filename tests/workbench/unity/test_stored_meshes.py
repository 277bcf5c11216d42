"""Meshes in YAML, and a model's .meta file, whole and damaged."""

from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest

from physics.core.params import InputError
from physics.parts.mass import spread_of, volume_of
from tests.prefabs import link
from tests.workbench.unity.graphics import (
    BY_PATH,
    FACES,
    POINTS,
    PROBUILDER,
    UVS,
    material,
    mesh_fields,
)
from workbench.unity.document import UnityFile
from workbench.unity.graphics.model_meta import read_meta
from workbench.unity.graphics.paints import paint_of
from workbench.unity.graphics.stored_meshes import probuilder_mesh, stored_mesh


@pytest.mark.parametrize("index_kind", ["<u2", "<u4"])
def test_a_mesh_object_is_read_as_it_is_stored(prefab, index_kind):
    file_id = prefab.document(43, "Mesh", mesh_fields(index_kind))
    mesh = stored_mesh(UnityFile(prefab.save()).objects[file_id])
    assert (mesh.points[mesh.triangles] == POINTS[FACES]).all()
    assert (mesh.ends, mesh.uvs.tolist()) == ((3, 4), UVS[FACES].tolist())


@pytest.mark.parametrize("place", ["here", "asset", "probuilder"])
def test_a_stored_mesh_is_a_collider_of_the_points_that_it_uses(prefab, place):
    body, mesh = prefab.car(), link(0)
    if place == "probuilder":
        prefab.add("MonoBehaviour", body, **PROBUILDER)
    else:
        holder = prefab if place == "here" else prefab.beside("Hull.asset")
        file_id = holder.document(43, "Mesh", mesh_fields())
        mesh = link(file_id) if place == "here" else holder.reference(file_id)
        holder.save()
    prefab.add("MeshCollider", body, m_Convex=1, m_Mesh=mesh)
    (collider,) = prefab.read().vehicle.colliders
    assert volume_of(collider) == pytest.approx(3 * 2 * 1 / 6)
    assert spread_of([collider]).centre == pytest.approx(POINTS[:4].mean(axis=0))


def test_a_compressed_mesh_is_a_guess_with_the_remedy(prefab):
    mesh = prefab.document(43, "Mesh", mesh_fields() | {"m_MeshCompression": 2})
    prefab.add("MeshCollider", prefab.car(), m_Convex=1, m_Mesh=link(mesh))
    assert any("turn Mesh Compression off" in note for note in prefab.read().report.guessed)


def mutated(text, random):
    words = ["-1", "0", "99999999999", "1e39", "NaN", "", "[]", "{}", "x", "4294967295", "\n"]
    for _ in range(random.randint(1, 3)):
        at = random.choice([i for i, letter in enumerate(text) if letter.isdigit() and i > 45])
        text = text[:at] + random.choice(words) + text[at + random.choice((1, 1, 1, 30)) :]
    return text


@pytest.mark.parametrize("kind", ["mesh", "probuilder", "material", "meta"])
def test_a_damaged_one_is_read_or_refused(prefab, kind):
    prefab.document(43, "Mesh", mesh_fields() if kind == "mesh" else PROBUILDER)
    table = "  internalIDToNameTable:\n  - first:\n      1: 100000\n    second: Part\n"
    texts = {"material": material("93" * 16, [("_BaseMap", "12" * 16)]), "meta": BY_PATH + table}
    whole, random, read = texts.get(kind) or prefab.save().read_text(), Random(kind), 0
    prefab.path.parent.mkdir(exist_ok=True)
    for _ in range(150):
        data = mutated(whole, random).encode()
        with suppress(InputError):
            if kind == "meta":
                Path(f"{prefab.path}.meta").write_bytes(data)
                read_meta(prefab.path)
            for each in (
                UnityFile(prefab.path, data=data).objects.values() if kind != "meta" else ()
            ):
                if kind == "material":
                    assert np.isfinite(paint_of(each, lambda guid: None).colour).all()
                else:
                    mesh = (stored_mesh if kind == "mesh" else probuilder_mesh)(each)
                    assert np.isfinite(mesh.points[mesh.triangles]).all()
            read += 1
    assert 0 < read < 150
