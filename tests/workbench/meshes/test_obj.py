import numpy as np
import pytest

from tests.workbench.meshes.writing import paths_in
from workbench import InputError
from workbench.meshes.model import ImportSettings
from workbench.meshes.reading import read_model

POINTS = "v 1 0 0\nv 0 2 0\nv 0 0 3\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **meta):
        (file := tmp_path / "model.obj").write_bytes(text.encode())
        return read_model(file, ImportSettings(**meta))

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"{POINTS}f 1 2 3",
        f"v 9 9 9\n{POINTS}f -3 -2 -1\nv 8 8 8",
        f"{POINTS}vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 # a face",
        f"{POINTS}vn 0 0 1\nf 1//1 2//1 3//1",
        f"{POINTS}vt 0\nf 1/1/ 2/1/ 3/1/",
        f"{POINTS}vn -1.#IND00 -nan(ind) 0\nvt what\nf 1/1/1 2/1/1 3/1/1",
        "\ufeffv 1,0 0 0\r\n\tv  0 2e0 0 1 1 1\r\nv 0 0 \\\r\n3\r\nf 1 2 3\r\n",
        f"{POINTS}f 1 \\\n2 3\n".replace("\n", "\r"),
    ],
)
def test_a_face_is_mirrored_scaled_and_still_faces_out(read, text):
    _, node = read(text, global_scale=2.0).nodes

    mesh = node.geometry.mesh
    assert mesh.points[mesh.triangles].tolist() == [[[0, 0, 6], [0, 4, 0], [-2, 0, 0]]]


def test_groups_are_children_of_a_root_that_never_collapses(read):
    face = "f 1 2 3\n"

    model = read(f"{POINTS}o Thing\n{face}g left door\n{face}g roof\n{face}g left door\n{face}")

    assert paths_in(model) == ["", "default", "left_door", "roof"]
    assert [len(piece.mesh.triangles) for piece in model.pieces()] == [1, 2, 1]
    assert all((piece.placement == np.eye(4)).all() for piece in model.pieces())


@pytest.mark.parametrize("named", ["my paints.mtl", "other.mtl paints.mtl", "C:\\me\\paints.mtl"])
def test_materials_make_submeshes_and_come_from_the_library(read, tmp_path, named):
    library = "newmtl red\nKd 1 0 0\nmap_Kd -s 1 1 1 red paint.png\nnewmtl glass\nKd 0.5\nd 0.25\n"
    (tmp_path / ("my paints.mtl" if "my" in named else "paints.MTL")).write_text(library)
    faces = "".join(f"usemtl {name}\nf 1 2 3\n" for name in ("glass", "red", "glass"))

    _, node = read(f"mtllib {named}\n{POINTS}{faces}").nodes

    glass, red = node.materials
    assert node.geometry.mesh.ends == (2, 3)
    assert (glass.paint.colour, glass.paint.opacity) == ((0.5, 0.5, 0.5), 0.25)
    assert (red.paint.colour, red.texture) == ((1, 0, 0), "red paint.png")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (POINTS, "no faces"),
        (f"{POINTS}f 1 2 4", "lacks"),
        (f"{POINTS}f 0 1 2", "lacks"),
        (f"{POINTS}f 1 2 -4", "lacks"),
        (f"{POINTS}f 1 2 {10**30}", "lacks|indices"),
        (f"{POINTS}f 1 2 x", "indices"),
        (f"v 1 2\n{POINTS}f 1 2 3", "numbers"),
        (f"v nan 0 0\n{POINTS}f 1 2 3", "finite"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        list(read(text).pieces())
