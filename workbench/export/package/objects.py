"""A prefab's GameObjects, with the layout that Unity 2022.3 saves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from physics.core.vectors import IDENTITY, ZERO, Quat, Vec3, axes_of, euler_of
from workbench.export.package.serializing import Link, document
from workbench.unity.bindings import UNSCALED
from workbench.unity.document import ClassId
from workbench.unity.exported.names import guid_of, script_guid
from workbench.unity.floats import computed

_SCRIPT_ID = 11500000


@dataclass
class GameObject:
    """File ids follow from `role`, so that a scene's overrides outlast a second export."""

    role: str
    name: str
    position: Vec3 = ZERO
    rotation: Quat = IDENTITY
    scale: Vec3 = UNSCALED
    children: list["GameObject"] = field(default_factory=list)
    _components: dict[Link, str] = field(default_factory=dict)

    @property
    def transform(self) -> Link:
        return self._link("Transform")

    def add(self, class_id: int, type_name: str, fields: Mapping[str, Any], role: str = "") -> Link:
        link, owned = self._link(role or type_name), {"m_GameObject": self._link(""), **fields}
        self._components[link] = document(class_id, link.file_id, type_name, owned)
        return link

    def add_script(self, class_name: str, fields: Mapping[str, Any]) -> Link:
        common = {
            "m_Enabled": 1,
            "m_EditorHideFlags": 0,
            "m_Script": Link(_SCRIPT_ID, script_guid(class_name), 3),
            "m_Name": "",
            "m_EditorClassIdentifier": "",
        }
        return self.add(ClassId.MONO_BEHAVIOUR, "MonoBehaviour", {**common, **fields}, class_name)

    def documents(self, parent: Link | None = None) -> Iterator[str]:
        own = {
            "serializedVersion": 6,
            "m_Component": [{"component": link} for link in (self.transform, *self._components)],
            "m_Layer": 0,
            "m_Name": self.name,
            "m_TagString": "Untagged",
            "m_Icon": Link(),
            "m_NavMeshLayer": 0,
            "m_StaticEditorFlags": 0,
            "m_IsActive": 1,
        }
        place = {
            "m_GameObject": self._link(""),
            "serializedVersion": 2,
            "m_LocalRotation": Quat(*map(computed, self.rotation)),
            "m_LocalPosition": Vec3(*map(computed, self.position)),
            "m_LocalScale": self.scale,
            "m_ConstrainProportionsScale": 0,
            "m_Children": [child.transform for child in self.children],
            "m_Father": parent or Link(),
            "m_LocalEulerAnglesHint": Vec3(*map(computed, euler_of(axes_of(self.rotation)))),
        }
        yield document(ClassId.GAME_OBJECT, self._link("").file_id, "GameObject", own)
        yield document(ClassId.TRANSFORM, self.transform.file_id, "Transform", place)
        yield from self._components.values()
        for child in self.children:
            yield from child.documents(self.transform)

    def _link(self, component: str) -> Link:
        return Link(int(guid_of(f"{self.role}/{component}"), 16) % 2**63)
