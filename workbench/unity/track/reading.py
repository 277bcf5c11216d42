"""Reads a scene's files. What cannot be read is left out, with a note."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from physics.core.params import InputError
from workbench.cars.notes import Note, NoteKind
from workbench.common.files import blaming
from workbench.common.garbage import without_collections
from workbench.common.progress import Progress, share_of, tracked
from workbench.meshes.looks import Piece
from workbench.meshes.primitives import built_in_meshes
from workbench.unity.document import ClassId, UnityObject
from workbench.unity.nodes import Node
from workbench.unity.notes import counted
from workbench.unity.poses import Pose
from workbench.unity.renderers import Renderers
from workbench.unity.scene import whole_scene
from workbench.unity.sources import Sources
from workbench.unity.track.colliders import FARTHEST, KINDS, Colliders, TooLargeError
from workbench.unity.track.contents import Contents, Hint, Land
from workbench.unity.track.layout import Layout
from workbench.unity.track.surfaces import SceneSurfaces
from workbench.unity.track.terrains import Terrains

TRIGGER_OPACITY = 0.3
MOST_HINTS = 16
MOST_NAMED = 3  # Causes of one kind.


@without_collections()
def read_contents(path: Path, progress: Progress) -> Contents:
    sources = Sources(path.parent, progress)
    file = sources.open(path, share_of(progress, 0.0, 0.05))
    scene = whole_scene(file, sources, share_of(progress, 0.05, 0.3))
    layout, notes = Layout(scene, share_of(progress, 0.3, 0.4)), list[str]()
    surfaces, terrains = SceneSurfaces(scene, notes), Terrains(sources)
    renderers = Renderers(scene, layout.nodes)
    colliders = Colliders(surfaces, renderers, terrains)
    drawn: dict[Node, Piece | Land] = {}

    def draw(component: UnityObject, node: Node, pose: Pose) -> None:
        if not (np.abs(placement := pose.matrix) <= FARTHEST).all():
            return
        if component.class_id != ClassId.TERRAIN:
            if shown := renderers.shown_on(node, placement):
                piece = shown.piece()
                drawn[node] = _as_trigger(piece) if colliders.only_triggers.get(node) else piece
        elif component.flag("m_Enabled", True) and (
            land := terrains.land_of(component, node.name, pose)
        ):
            drawn[node] = land

    visible = [*renderers.on.values(), *scene.of_class(ClassId.TERRAIN)]
    with blaming(path), np.errstate(all="ignore"):  # What is not finite is refused by name.
        solid = _each(layout, scene.of_class(*KINDS), colliders.add, share_of(progress, 0.4, 0.7))
        unseen = _each(layout, visible, draw, share_of(progress, 0.7, 1.0))
    notes += _on("Left out, with any colliders", [*scene.unopened.values(), *scene.models.values()])
    notes += _on("Not solid", solid) + _on("Not drawn", [e for e in unseen if e not in solid])
    off = [layout.switched_off(each) for each in scene.of_class(*KINDS)]
    loose = [body.node for body in layout.loose if layout.is_active(body.node)]
    notes += _on_objects([node for node in off if node], "collider", "on inactive objects")
    notes += _on_objects(loose, "object", "with a Rigidbody")
    if terrains.trees:
        notes.append(f"Left out: {counted(terrains.trees, 'tree')} on the terrain.")
    return Contents(
        tuple(surfaces.found),
        tuple(colliders.meshes),
        tuple(colliders.capsules),
        tuple(colliders.height_fields),
        tuple(sorted(colliders.counts.items())),
        tuple(each for each in drawn.values() if isinstance(each, Piece)),
        tuple(each for each in drawn.values() if isinstance(each, Land)),
        tuple(looks for node, looks in colliders.looks if node not in drawn),
        tuple(layout.parked()),
        tuple(_readable(islice(layout.cars(), MOST_HINTS))),
        tuple(_readable(layout.spawns())),
        tuple(Note(NoteKind.IGNORED, text).text for text in notes),  # That takes out folders.
    )


def _as_trigger(piece: Piece) -> Piece:
    """A plain cube, such as a checkpoint that a script would hide, must not look like a wall."""
    if piece.mesh not in built_in_meshes().values() or any(each.texture for each in piece.paints):
        return piece
    paints = (replace(each, opacity=min(each.opacity, TRIGGER_OPACITY)) for each in piece.paints)
    return replace(piece, paints=tuple(paints))


def _each(
    layout: Layout,
    components: list[UnityObject],
    add: Callable[[UnityObject, Node, Pose], None],
    progress: Progress,
) -> dict[str, None]:
    """Adds those that stand still, and gives the causes of failure."""
    causes: dict[str, None] = {}
    for component in tracked(components, progress, every=5):
        try:
            if (node := layout.node_of(component)) and (pose := layout.fixed_pose(node)):
                add(component, node, pose)
        except TooLargeError:
            raise
        except InputError as error:
            causes[str(error)] = None
    return causes


def _readable(hints: Iterable[Hint]) -> Iterator[Hint]:
    with suppress(InputError):
        yield from (hint for hint in hints if all(abs(axis) <= FARTHEST for axis in hint.point))


def _on(what: str, reasons: Iterable[str]) -> list[str]:
    causes = list(dict.fromkeys(reasons))
    if others := causes[MOST_NAMED:]:
        causes[MOST_NAMED:] = [f"more, for {counted(len(others), 'other reason')}"]
    return [f"{what}: {cause}." for cause in causes]


def _on_objects(nodes: list[Node], noun: str, which: str) -> list[str]:
    names = (f"{node.name!r:.40}" for node, _ in Counter(nodes).most_common(MOST_NAMED))
    text = f"Left out: {counted(len(nodes), noun)} {which}, such as {', '.join(names)}."
    return [text] if nodes else []
