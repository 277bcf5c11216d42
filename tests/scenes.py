"""Generated scenes."""

from pathlib import Path

from tests.prefabs import Prefab, link
from tests.workbench.meshes.writing import write_fbx
from workbench.unity.track.loading import load_track

CUBE, CYLINDER, PLANE = (
    f"{{fileID: {n}, guid: 0000000000000000e000000000000000, type: 0}}"
    for n in (10202, 10206, 10209)
)
QUARTER_TURN = (0, 0.5**0.5, 0, 0.5**0.5)  # To the right.


class Scene(Prefab):
    def __init__(self, folder, name="Track.unity"):
        super().__init__(folder / "Assets" / name)

    def part(self, class_id, kind, on, **fields):
        return self.document(class_id, kind, {"m_GameObject": link(-on), **fields})

    def box(self, name="Box", size=(1, 1, 1), collider=None, **placement):
        made = self.object(name, **placement)
        self.add("BoxCollider", made, m_Size=size, m_Center=(0, 0, 0), **(collider or {}))
        return made

    def floor(self, side=400, height=0, **collider):
        return self.box("Floor", (side, 1, side), collider, at=(0, height - 0.5, 0))

    def drawn(self, on, mesh=CUBE):
        self.part(33, "MeshFilter", on, m_Mesh=mesh)
        return self.part(23, "MeshRenderer", on, m_Enabled=1)

    def label(self, on, layer=0, tag="Untagged"):
        after = self.lines.index(f"--- !u!1 &{-on}") + 2
        self.lines[after:after] = [f"  m_Layer: {layer}", f"  m_TagString: {tag}"]

    def terrain(self, data, **placement):
        guid, made = self.asset("Land.asset", ""), self.object("Land", **placement)
        self.path.with_name("Land.asset").write_bytes(data)
        for class_id, kind in ((154, "TerrainCollider"), (218, "Terrain")):
            self.part(class_id, kind, made, m_TerrainData=asset_link(guid, 15600000))

    def model(self, name, nodes, copies=1):
        """Instances of an FBX file that has Generate Colliders on."""
        self.asset(name, "", "ModelImporter:\n  meshes:\n    addColliders: 1\n")
        write_fbx((model := self.beside(name)).path, nodes)
        for _ in range(copies):
            self.place(model)

    def settings(self, name, class_id, fields):
        file = Prefab(Path(self.path.parents[1], "ProjectSettings", f"{name}.asset"))
        file.document(class_id, name, fields)
        file.save()

    def track(self):
        return load_track(self.save())


def asset_link(guid, file_id=13400000):
    return f"{{fileID: {file_id}, guid: {guid}, type: 2}}"
