"""Which of a file's renderers show a car.

Scripts do not move or switch renderers here, so rules stand in for what they usually do.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.parts.chassis import Shape
from workbench.cars.notes import Note, NoteKind
from workbench.unity.colliders import WHEEL_NAME
from workbench.unity.hierarchy import Body
from workbench.unity.imported_looks import ImportedLooks
from workbench.unity.nodes import Node
from workbench.unity.poses import Pose
from workbench.unity.renderers import Shown
from workbench.unity.scripts.of_bodies import BodyScripts

MOST_PIECES = 2000
_NUMBERED_MODEL = re.compile(r"(\D*(?:car|kart|model|vehicle|skin)[\W_]*)\d+\)?", re.IGNORECASE)
# Only another camera sees these.
_NOT_SEEN = re.compile(r"mini.?map|map.?(?:icon|marker|point)|icon(?![a-z])", re.IGNORECASE)


def read_looks(
    body: Body, body_scripts: BodyScripts, vehicle: Vehicle
) -> tuple[ImportedLooks | None, list[Note]]:
    """Finds the meshes and reads the materials. The triangles are read when they are drawn."""
    search, frame = _Search(body, body_scripts), body.node.pose
    is_ball = not vehicle.wheels and all(c.shape is Shape.SPHERE for c in vehicle.colliders)
    shown, beside = list[Shown](), list[Shown]()
    for top in search.round_ball() if is_ball else ():
        if shown := search.shown(search.active(top, but=body.node), top.pose):
            break
    if not (is_on_ball := bool(shown)):
        shown = search.shown(search.active(body.node), frame)
        for top in () if shown else search.choices():
            if shown := search.shown(search.active(top), frame):
                break
        # A script moves these to the wheels.
        others = search.active(body_scripts.root_of(body), but=body.node)
        beside = search.shown(filter(_is_of_a_wheel, others), frame)
    start = "Not all of the car can be drawn, so our own body may stand in"
    start = start if shown else "Our own body stands in for the car's"
    notes = [Note(NoteKind.IGNORED, f"{start}: {each}.") for each in list(search.problems)[:3]]
    root = body.scene.sources.scripts.root
    looks = ImportedLooks(shown, beside, vehicle, root, is_on_ball, bool(search.problems))
    return looks if shown else None, notes


def _is_of_a_wheel(node: Node) -> bool:
    return any(WHEEL_NAME.search(each.name) for each in (node, node.parent) if each)


class _Search:
    def __init__(self, body: Body, body_scripts: BodyScripts) -> None:
        self._body, self._body_scripts = body, body_scripts
        self.problems: dict[str, None] = {}

    def round_ball(self) -> Iterator[Node]:
        """Where the car that follows a ball may be, the likeliest first."""
        body, body_scripts = self._body, self._body_scripts
        scripts = [each for each in body_scripts.of(body) if each.node is not body.node]
        yield from (each.node for each in scripts if body_scripts.traits(each).moves)
        for script in body_scripts.of(body):
            with suppress(InputError):
                for path, scalar in script.component.properties.items():
                    if re.search("car|kart|model|mesh|body", path, re.IGNORECASE) and path.endswith(
                        ".fileID"
                    ):
                        node = body.nodes.get(scalar.integer())
                        yield from [node] if node and node is not body.node else []

    def choices(self) -> Iterator[Node]:
        """Of which a script would show one, where none is active."""
        return (node for node in self._body_scripts.below(self._body.node) if not node.is_active)

    def active(self, top: Node, but: Node | None = None) -> Iterator[Node]:
        waiting = [] if top is but else [top]
        while waiting:
            yield (node := waiting.pop())
            for child in reversed(self._one_of_each(self._body_scripts.children.get(node, []))):
                with suppress(InputError):
                    is_on = child.is_active or child in self._body.activated
                    if is_on and child is not but and not _NOT_SEEN.search(child.name):
                        waiting += [child] * (not self._body_scripts.has_own_wheels(child))

    def _one_of_each(self, siblings: list[Node]) -> list[Node]:
        """Of whole cars such as Model 1 and Model 2, a script leaves only one active."""
        found: dict[Node | str, Node] = {}
        for node in siblings:
            with suppress(InputError):
                numbered = _NUMBERED_MODEL.fullmatch(node.name) if node.is_active else None
                is_whole = numbered and any(map(_is_of_a_wheel, self._body_scripts.below(node)))
                found.setdefault(numbered[1] if numbered and is_whole else node, node)
        return list(found.values())

    def shown(self, nodes: Iterable[Node], frame: Pose) -> list[Shown]:
        scene, renderers, found = self._body.scene, self._body.renderers, list[Shown]()
        into = np.eye(4)
        into[:3, :3], into[:3, 3] = frame.rotation.T, -frame.rotation.T @ frame.position
        for node in nodes:
            try:
                if problem := scene.models.get(node.instance):
                    raise InputError(problem)
                if node in renderers.on and len(found) < MOST_PIECES:
                    shown = renderers.shown_on(node, into @ node.pose.matrix)
                    found += [shown] if shown else []
            except InputError as error:
                self.problems[str(error)] = None
        return found
