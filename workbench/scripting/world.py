"""The part of a Unity scene that a car's scripts can see, as plain data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from physics.core.vectors import IDENTITY, ZERO, Quat, Vec3
from workbench.scripting.csharp.directives import symbols_for
from workbench.scripting.remarks import Remark


@dataclass(frozen=True)
class Reference:
    """The key of an object or a component; empty for None. A key that the world lacks stands for
    something that was not read, such as a sound or an object inside a model."""

    key: str = ""
    file_id: int = 0  # Within an asset of several objects, such as an .inputactions file.


# As the file has it, with every number as its text.
Data: TypeAlias = Mapping[str, "Data"] | Sequence["Data"] | str | Reference


def references_in(data: Data) -> Iterator[str]:
    if isinstance(data, Reference):
        yield data.key
    elif not isinstance(data, str):
        for member in data.values() if isinstance(data, Mapping) else data:
            yield from references_in(member)


@dataclass(frozen=True)
class SceneObject:
    """A GameObject with its transform."""

    name: str
    parent: str = ""
    children: tuple[str, ...] = ()
    components: tuple[str, ...] = ()  # The Transform first.
    position: Vec3 = ZERO  # These three are local.
    rotation: Quat = IDENTITY
    scale: Vec3 = Vec3(1.0, 1.0, 1.0)
    is_active: bool = True
    tag: str = "Untagged"
    layer: int = 0
    is_partial: bool = False  # It has children or components that were not read, as a model does.
    is_placed: bool = True  # False inside a model, where its pose is in no text file.


@dataclass(frozen=True)
class Component:
    """Also an asset, such as a ScriptableObject, which has no owner."""

    type: str  # Unity's class. "MonoBehaviour" for a script, and for a package's unknown one.
    owner: str = ""
    script: str = ""  # The .cs file, from the project's folder.
    data: Mapping[str, Data] = field(default_factory=dict)
    is_enabled: bool = True
    order: int = 0  # From the Script Execution Order settings.
    text: str = ""  # Of an "InputActionAsset" or a "TextAsset".
    refusal: Remark | None = None  # Why an "InputActionAsset" has no text.
    path: str = ""  # Where the car has its fields, such as "scripts.Wheel.2"; or else empty.


@dataclass(frozen=True, eq=False)
class World:
    """Objects are in hierarchy order."""

    objects: Mapping[str, SceneObject]
    components: Mapping[str, Component]
    body: str  # The car's Rigidbody.
    wheels: tuple[str, ...] = ()  # The WheelCollider of each of the car's wheels.
    scripts: tuple[str, ...] = ()  # They run from the start. Others join when these need them.
    # From InputManager.asset, if there is one; or why it was refused.
    axes: Sequence[Mapping[str, Data]] | Remark | None = None
    actions: str = ""  # The project-wide InputActionAsset.
    layers: tuple[str, ...] = ()  # Their names, from TagManager.asset.
    tags: tuple[str, ...] = ()  # The project's own, from there too.
    has_labels: bool = False  # Whether the ground has layers and tags, as a scene's has.
    scene: str = ""  # Its name, if the car was opened from one.
    unity_version: str = ""  # Such as "2022.3.28f1".
    input_handling: int = 0  # 0 for the Input Manager, 1 for the Input System, 2 for both.

    @property
    def symbols(self) -> frozenset[str]:
        """Those that #if finds defined."""
        return symbols_for(self.unity_version, self.input_handling)
