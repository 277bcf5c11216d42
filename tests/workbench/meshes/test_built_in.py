import numpy as np
import pytest

from workbench.meshes.primitives import built_in_meshes


@pytest.mark.parametrize(
    "file_id, size, volume",
    [
        (10202, (1, 1, 1), 1.0),
        (10206, (1, 2, 1), np.pi / 2),
        (10207, (1, 1, 1), np.pi / 6),
        (10208, (1, 2, 1), np.pi / 6 + np.pi / 4),
    ],
)
def test_a_built_in_solid_has_its_size_and_faces_out(file_id, size, volume):
    mesh = built_in_meshes()[file_id]
    assert np.ptp(mesh.points, axis=0) == pytest.approx(size)
    # 24 sides hold 1.1 % less than their circle, and the rings take 1 % more.
    assert np.linalg.det(mesh.points[mesh.triangles]).sum() / 6 == pytest.approx(volume, rel=0.025)


@pytest.mark.parametrize("file_id, area", [(10209, (0, 100, 0)), (10210, (0, 0, -1))])
def test_the_plane_faces_up_and_the_quad_back(file_id, area):
    a, b, c = (mesh := built_in_meshes()[file_id]).points[mesh.triangles.T]
    assert np.cross(b - a, c - a).sum(axis=0) / 2 == pytest.approx(area)
