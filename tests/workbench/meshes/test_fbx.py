"""Each rule by which Unity imports an FBX file, with a case worked out by hand."""

import numpy as np
import pytest

from tests.workbench.meshes.writing import FORMS, METRES, Material, Node, Shape, paths_in, write_fbx
from workbench.meshes.model import ImportSettings
from workbench.meshes.reading import read_model

TRIANGLE = Shape([(1, 0, 0), (0, 2, 0), (0, 0, 3)], [(0, 1, 2)])
Z_UP = {**METRES, "UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}


@pytest.fixture
def read(tmp_path):
    def read(*nodes, form="binary-7400", settings=METRES, defaults=None, **meta):
        file = write_fbx(tmp_path / "model.fbx", nodes, form, settings, defaults)
        return read_model(file, ImportSettings(**meta))

    return read


def near(rows):
    return pytest.approx(np.array(rows, float), abs=1e-6)


def points_of(model):
    return np.concatenate([piece.points for piece in model.pieces()])


def areas_of(mesh):
    a, b, c = mesh.points[mesh.triangles.T]
    return np.cross(b - a, c - a) / 2


@pytest.mark.parametrize("form", [*FORMS, "big-6100"])
def test_every_spelling_gives_the_same_model(read, form):
    square = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    shape = Shape(square, [(0, 1, 2, 3)], [0], [(0.6, 0, 0.8)] * 4, [p[:2] for p in square])
    paint = Material("Red", (1.0, 0.0, 0.25), "red.png")
    door = Node("Tür 1", shape, {"Lcl Translation": (1.0, 2.0, 3.0)}, materials=[paint])

    model = read(Node("Body", children=[door]), Node("Lamp"), form=form)

    assert paths_in(model) == ["", "Body", "Body/Tür 1", "Lamp"]
    assert points_of(model) == near([(-1, 2, 3), (-2, 2, 3), (-2, 3, 3), (-1, 3, 3)])
    mesh, (material,) = model.nodes[2].geometry.mesh, model.nodes[2].materials
    assert areas_of(mesh) == near([(0, 0, 0.5)] * 2)  # It still faces +Z.
    assert mesh.normals.reshape(-1, 3) == near([(-0.6, 0, 0.8)] * 6)
    assert mesh.uvs == near(np.abs(mesh.points[mesh.triangles][..., :2]))
    assert (material.name, material.paint.colour) == ("Red", paint.colour)
    assert material.texture == "red.png"


@pytest.mark.parametrize(
    ("settings", "meta", "scale"),
    [
        ({}, {}, 0.01),  # Centimetres, unless the file says otherwise.
        ({"UnitScaleFactor": 2.54}, {"global_scale": 2.0}, 0.0508),
        ({"UnitScaleFactor": 2.54}, {"global_scale": 2.0, "use_file_scale": False}, 2.0),
    ],
)
def test_units_scale_places_and_vertices_but_not_scales(read, settings, meta, scale):
    node = Node(
        "A", TRIANGLE, {"Lcl Translation": (1.0, 2.0, 3.0), "Lcl Scaling": (-1.0, 2.0, 3.0)}
    )

    (root,) = read(node, settings=settings, **meta).nodes

    assert root.position == near(scale * np.array([-1, 2, 3]))
    assert root.scale == (-1, 2, 3)
    assert root.geometry.mesh.points == near(scale * np.diag([-1, 2, 3]))


def test_a_place_that_is_no_number_does_not_cost_the_model(read):
    hidden = Node("Lamp", None, {"Lcl Translation": (np.nan,) * 3, "Lcl Scaling": (0.0,) * 3})

    assert points_of(read(Node("A", TRIANGLE), hidden)) == near(np.diag([-1, 2, 3]))


def test_the_definitions_hold_what_a_node_leaves_out(read):
    own = Node("B", properties={"Lcl Scaling": (3.0, 3.0, 3.0)})

    nodes = read(Node("A"), own, defaults={"Lcl Scaling": (2.0, 2.0, 2.0)}).nodes

    assert [node.scale.x for node in nodes] == [1, 2, 3]


# In the file, 90° about X takes y to z, about Y takes z to x, and about Z takes x to y.
X, Y, Z, XY = (90.0, 0.0, 0.0), (0.0, 90.0, 0.0), (0.0, 0.0, 90.0), (90.0, 90.0, 0.0)
ALL, ACTIVE = (90.0, 90.0, 90.0), {"RotationActive": 1}


@pytest.mark.parametrize(
    ("properties", "in_the_file"),
    [
        ({"Lcl Rotation": XY}, (2, -3, -1)),  # By way of (1, -3, 2).
        ({"Lcl Rotation": XY, "RotationOrder": 2, "PreRotation": Z}, (2, -3, -1)),
        *(
            ({**ACTIVE, "Lcl Rotation": ALL, "RotationOrder": order}, point)
            for order, point in enumerate(
                [(3, 2, -1), (2, 1, -3), (-2, 1, 3), (-1, 3, 2), (1, -3, 2), (3, -2, 1)]
            )
        ),
        ({**ACTIVE, "Lcl Rotation": X, "PreRotation": Y}, (2, -3, -1)),
        ({**ACTIVE, "PreRotation": XY, "RotationOrder": 2}, (2, -3, -1)),
        ({**ACTIVE, "Lcl Rotation": X, "PostRotation": Z}, (2, -3, -1)),  # By way of (2, -1, 3).
        ({"Lcl Rotation": Z, "RotationPivot": (1.0, 0.0, 0.0)}, (-1, 0, 3)),
        ({"Lcl Rotation": Z, "RotationOffset": (1.0, 0.0, 0.0)}, (-1, 1, 3)),
        ({"Lcl Rotation": Z, "ScalingOffset": (1.0, 0.0, 0.0)}, (-2, 2, 3)),
        ({"Lcl Scaling": (2.0, 2.0, 2.0), "ScalingPivot": (1.0, 1.0, 1.0)}, (1, 3, 5)),
        (
            {
                "GeometricScaling": (2.0, 1.0, 1.0),
                "GeometricRotation": Z,
                "GeometricTranslation": (10.0, 0.0, 0.0),
            },
            (8, 2, 3),
        ),
    ],
)
def test_where_a_node_puts_the_point_1_2_3(read, properties, in_the_file):
    dot = Shape([(1, 2, 3)], [(0, 0, 0)])

    (point,) = points_of(read(Node("A", dot, properties)))

    assert point * (-1, 1, 1) == near(in_the_file)


def test_the_origin_is_the_scaling_pivot_and_children_count_from_it(read):
    pivots = {"ScalingPivot": (1.0, 0.0, 0.0), "RotationPivot": (0.0, 5.0, 0.0)}
    child = Node("B", TRIANGLE, {"Lcl Translation": (4.0, 0.0, 0.0)})
    own = {**pivots, "GeometricTranslation": (0.0, 0.0, 7.0)}

    parent, child = read(Node("A", TRIANGLE, own, [child])).nodes

    assert [parent.position, child.position] == near([(-1, 0, 0), (-3, 0, 0)])
    assert parent.geometry.mesh.points[0] == near((0, 0, 7))
    # The same geometry, without its first node's pivot and geometric transform.
    assert child.geometry.mesh.points[0] == near((-1, 0, 0))


def test_shared_geometry_is_one_mesh_with_its_first_nodes_name(read):
    _, first, second = read(Node("Left", TRIANGLE), Node("Right", TRIANGLE)).nodes

    assert first.geometry is second.geometry
    assert second.geometry.name == "Left"


def test_a_file_with_z_up_is_stood_up_by_its_top_nodes(read):
    child = Node("B", TRIANGLE, {"Lcl Translation": (0.0, 0.0, 1.0)})

    model = read(Node("A", None, {"Lcl Translation": (0.0, 0.0, 4.0)}, [child]), settings=Z_UP)

    top, child = model.nodes
    assert np.array(top.rotation) == near(np.sqrt(0.5) * np.array([-1, 0, 0, 1]))
    assert [top.position, child.position] == near([(0, 4, 0), (0, 0, 1)])
    assert points_of(model) == near([(-1, 5, 0), (0, 5, -2), (0, 8, 0)])


def test_baking_puts_the_axes_into_the_vertices(read):
    node = Node("A", TRIANGLE, {"Lcl Scaling": (1.0, 2.0, 3.0)})

    (root,) = read(node, settings=Z_UP, bake_axis_conversion=True).nodes

    assert (root.rotation, root.scale) == (near((0, 0, 0, 1)), (1, 3, 2))
    assert root.geometry.mesh.points == near([(1, 0, 0), (0, 0, 2), (0, 3, 0)])
    assert (areas_of(root.geometry.mesh) > 0).all()


def test_signs_are_ignored_while_y_is_up_and_z_is_the_front(read):
    settings = {**METRES, "FrontAxisSign": -1, "CoordAxisSign": -1}

    assert points_of(read(Node("A", TRIANGLE), settings=settings)) == near(np.diag([-1, 2, 3]))


def test_an_only_top_node_becomes_the_root_unless_the_hierarchy_is_kept(read):
    node = Node("Car", TRIANGLE, {"Lcl Translation": (0.0, 1.0, 0.0)}, [Node("Seat")])

    collapsed, kept = read(node), read(node, keeps_root=True)

    assert (paths_in(collapsed), collapsed.nodes[0].position.y) == (["", "Seat"], 1)
    assert (paths_in(kept), kept.nodes[0].position.y) == (["", "Car", "Car/Seat"], 0)
    assert points_of(collapsed) == near(points_of(kept))


@pytest.mark.parametrize("first", range(4))
@pytest.mark.parametrize(
    ("outline", "area"),
    [
        ([(0, 0), (2, 1), (4, 0), (2, 3)], 4),  # A dart.
        ([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], 3),  # An L.
        ([(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)], 5),  # A U.
    ],
)
def test_a_dented_polygon_is_filled_without_overlap(read, outline, area, first):
    shape = Shape([(x, y, 0) for x, y in outline], [np.roll(range(len(outline)), first).tolist()])

    areas = areas_of(read(Node("A", shape)).nodes[0].geometry.mesh)[:, 2]

    assert (areas.sum(), np.abs(areas).sum()) == pytest.approx((area, area))


def test_submeshes_come_in_order_of_first_use_and_unused_slots_are_dropped(read):
    points = [(x, y, 0) for x in range(3) for y in range(3)]
    shape = Shape(points, [(0, 1, 2), (3, 4, 5), (6, 7, 8)], slots=[2, 0, 2])

    (root,) = read(Node("A", shape, materials=[Material(name) for name in "abc"])).nodes

    mesh = root.geometry.mesh
    assert [material.name for material in root.materials] == ["c", "a"]
    assert [mesh.triangles[each].min(axis=1).tolist() for each in mesh.submeshes] == [[0, 6], [3]]
