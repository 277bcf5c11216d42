"""What the Car Tutorial's two kinds of car share: scripts that point at the car's objects."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.parts.axles import corners
from physics.parts.wheel import MOST_WHEELS, Wheel
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.unity.bindings import Part
from workbench.unity.colliders import read_colliders
from workbench.unity.document import UnityObject
from workbench.unity.hierarchy import COLLIDERS, Body
from workbench.unity.nodes import Node
from workbench.unity.notes import counted, on_balance, on_what_is_ignored
from workbench.unity.poses import Pose
from workbench.unity.report import notes_of
from workbench.unity.rigidbody import read_rigidbody
from workbench.unity.tutorial.links import linked_node
from workbench.unity.vehicles import ReadVehicle, assembled
from workbench.unity.wheels import in_car_order

_QUIRKS = "the tutorial's scripts always have their quirks; turn them on to see what Unity does"


@dataclass
class ScriptedCar(ABC):
    """A body with a known kind of scripts, and what has been read from them."""

    model: ClassVar[Model]
    body: Body
    wheel_nodes: list[Node]
    wheels: list[Wheel] = field(default_factory=list)  # Front to rear, and left to right.
    wheel_parts: list[Part] = field(default_factory=list)
    groups: dict[str, Part] = field(default_factory=dict)  # One with no values is not on the car.
    known: list[UnityObject] = field(default_factory=list)  # The scripts that were recognised.
    notes: list[Note] = field(default_factory=list)
    guessed_fields: list[str] = field(default_factory=list)
    anchors: list[Node] = field(default_factory=list)  # Other objects whose place matters.

    @property
    def refusal(self) -> str:
        """Why it cannot be read as a car, to follow its name."""
        if not 2 <= len(self.wheel_nodes) <= MOST_WHEELS:
            found = counted(len(self.wheel_nodes), "working wheel")
            return f"has {found} in its Car Tutorial scripts; a car needs 2 to {MOST_WHEELS}"
        if not all(n.transform for w in self.wheel_nodes for n in w.lineage(self.body.node)):
            return "has wheels whose places are inside a model; unpack it in Unity"
        return ""

    def read(self, settings: Part) -> ReadVehicle:
        self._read_scripts()
        colliders, remarks = read_colliders(self.body, self.wheels)
        model = Part(Vehicle, unwritable={"": "its scripts decide the model"})
        groups = {**self.groups, "simulation": settings, "model": model}
        vehicle, parts = assembled(
            groups, self.wheels, self.wheel_parts, colliders, model=self.model
        )
        others = [part for part in self.body.attached if part.component not in self.known]
        notes = [*self.notes, *notes_of(parts, NoteKind.IGNORED), *remarks]
        notes += on_what_is_ignored(replace(self.body, attached=others), None)
        notes += on_balance(vehicle)
        return vehicle, parts, ImportReport(tuple(notes), tuple(self.guessed_fields))

    @abstractmethod
    def _read_scripts(self) -> None: ...

    def _guess(self, text: str, path: str) -> None:
        self.notes.append(Note(NoteKind.GUESSED, text, path))
        self.guessed_fields.append(path)

    def _ignore(self, text: str, origin: UnityObject, path: str = "") -> None:
        self.notes.append(origin.note(NoteKind.IGNORED, text, path))

    def _take_model(self, part: Part) -> None:
        part.values["original_quirks"] = True
        part.unwritable["original_quirks"] = _QUIRKS
        self.groups[self.model.key] = part

    def _read_rigidbody(self, script: UnityObject | None) -> None:
        part = self.groups["rigidbody"] = read_rigidbody(self.body.rigidbody, None)
        centre = linked_node(self.body, script, "centerOfMass") if script else None
        if not (centre and centre.transform):
            if script and script.link("centerOfMass"):
                self._ignore("The script's Center Of Mass object is not in the car.", script)
            return
        part.bindings = [b for b in part.bindings if "center_of_mass" not in b.paths[0]]
        self.anchors.append(centre)
        # The scripts take the local position as it is, whatever its parent and scale.
        stored = centre.transform.vector("m_LocalPosition")
        part.read_point("center_of_mass", stored, Pose(), self._why_fixed(centre))
        part.values["automatic_center_of_mass"] = False
        part.unwritable["automatic_center_of_mass"] = (
            f"the script always takes the centre of mass from {centre.name!r}"
        )
        text = f"The centre of mass, from the position of {centre.name!r}."
        self.notes.append(centre.transform.note(NoteKind.READ, text, "rigidbody.center_of_mass"))

    def _placed_wheel(self, node: Node) -> Part:
        part = Part(Wheel, {"name": node.name})
        part.unwritable = {
            "": "the tutorial's wheels have no such setting",
            "name": "rename the wheel's object in Unity",
            "center": "the tutorial's wheels have no Center; change the wheel's position",
        }
        self._read_position(part, "transform.position", node)
        return part

    def _take_wheels(self, parts: Sequence[Part]) -> None:
        """One part for each of `wheel_nodes`, which are put in the car's order too."""
        ordered = in_car_order(parts)
        self.wheels = list(ordered.values())
        self.wheel_parts = [parts[index] for index in ordered]
        self.wheel_nodes = [self.wheel_nodes[index] for index in ordered]

    def _front_nodes(self) -> set[Node]:
        places = zip(self.wheel_nodes, corners(self.wheels), strict=True)
        return {node for node, corner in places if corner.is_front}

    def _read_position(self, part: Part, name: str, node: Node) -> None:
        if node is self.body.node:
            part.values |= {f"{name}.{axis}": 0.0 for axis in "xyz"}
            part.unwritable[name] = self._why_fixed(node)
        else:
            assert node.transform and node.parent
            stored = node.transform.vector("m_LocalPosition")
            part.read_point(name, stored, self.body.pose_of(node.parent), self._why_fixed(node))

    def _why_fixed(self, node: Node) -> str:
        solids = [collider.node for collider in self.body.of_class(*COLLIDERS)]
        carried = [n for n in (*self.wheel_nodes, *self.anchors, *solids) if node in n.lineage()]
        if len(carried) > 1:
            return f"other parts of the car would move with {node.name!r}; move it in Unity"
        return ""
