"""All that a car's scripts do, for any values that keep its guards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from physics.core.vectors import ZERO, Vec3
from workbench.scripting.graph.marks import Doubt
from workbench.scripting.graph.nodes import ZERO as NOTHING
from workbench.scripting.graph.nodes import Node, Port, Stored
from workbench.scripting.remarks import Remark

SECTIONS = ("resume", "frame", "fixed")
Updates = Mapping[Port | Stored, Node]  # What a section leaves in each.


@dataclass(frozen=True, eq=False)
class Graph:
    sections: Sequence[Updates] = ({}, {}, {})
    starts: Mapping[str, tuple[Node, Node]] = field(default_factory=dict)  # And as Start left it.
    # What scripts have made of the car's values, in play and as Start left them.
    settings: Mapping[str, tuple[Node, Node]] = field(default_factory=dict)
    outputs: Sequence[Node] = ()  # The variables that the machine reads, beside the settings.
    guards: Sequence[tuple[Node, float]] = ()
    effects: Sequence[tuple[Node, Doubt]] = ()
    thrown: Sequence[tuple[Node, Remark]] = ()
    # For each cast its distance in play, and its origin, direction and reach at the start.
    rays: Sequence[tuple[Node, Sequence[Node]]] = ()
    frame_rate: Node = NOTHING
    forward_speed: Node = NOTHING
    first_in_play: int = 0  # Nodes with a lower serial number are start-up's.
    start: tuple[Vec3, float] = (ZERO, 0.0)  # The body's position and heading.
    options: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # Of enum members.
    failure: Remark | None = None  # Then there are only settings.
