"""Which bodies joints tie together, such as a truck and its trailer."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from math import isfinite

from physics.core.params import InputError
from workbench.unity.document import JOINTS, ClassId, UnityObject
from workbench.unity.hierarchy import Body
from workbench.unity.nodes import Node
from workbench.unity.scene import Scene


class Joints:
    """A joint may be on either of its two bodies."""

    def __init__(self, nodes: Mapping[int, Node], scene: Scene) -> None:
        self._nodes = nodes
        self._tied: defaultdict[UnityObject, list[UnityObject]] = defaultdict(list)
        bodies = {body.link("m_GameObject"): body for body in scene.of_class(ClassId.RIGIDBODY)}
        for joint in scene.of_class(*JOINTS):
            with suppress(InputError):  # A damaged joint is no reason to refuse a car.
                own = bodies.get(joint.link("m_GameObject"))
                other = scene.objects.get(joint.link("m_ConnectedBody"))
                if own and other and other.class_id == ClassId.RIGIDBODY and not other.stripped:
                    self._tied[own].append(other)
                    self._tied[other].append(own)

    def mass_tied_to(self, body: Body) -> float:
        """Of every body that moves with this one, through any number of joints, in kg."""
        masses, waiting = {body.rigidbody: 0.0}, list(self._tied[body.rigidbody])
        while waiting:
            if (other := waiting.pop()) not in masses:
                masses[other] = self._moving_mass(other, body)
                waiting += self._tied[other] if masses[other] else ()
        return sum(masses.values())

    def _moving_mass(self, other: UnityObject, body: Body) -> float:
        """What is inactive together with the car counts, as the car is read as if activated."""
        node, shared = self._nodes.get(other.link("m_GameObject")), set(body.node.lineage())
        with suppress(InputError):
            is_active = node and all(each.is_active or each in shared for each in node.lineage())
            mass = other.require("m_Mass").number()
            if is_active and isfinite(mass) and not other.flag("m_IsKinematic", False):
                return max(mass, 0.0)
        return 0.0
