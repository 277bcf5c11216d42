"""The layer and the tag of the ground that was hit. Our own is untagged, on the default layer."""

from physics.world.ground import UNTAGGED, number_of_tag
from workbench.scripting.graph.nodes import TRUE, Kind, Node, constant
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import either
from workbench.scripting.runtime.values import Cell, Struct, Value

MOST_TAGS = 40  # Of a project's own, that a script can read as text. CompareTag knows them all.
_USUAL_TAGS = (UNTAGGED, "Respawn", "Finish", "Player")


class Labels(Struct):
    layer: Node
    tag: Node  # Its `number_of_tag`.


NO_LABELS = Labels(constant(0), constant(0))


def labels_of(run: Run, layer: Node, tag: Node) -> Labels:
    return Labels(layer.to(Kind.INT), tag.to(Kind.INT)) if run.world.has_labels else NO_LABELS


def labels_in(run: Run, cell: Cell) -> Labels:
    run.reads_labels = True
    labels: Labels = cell.value
    return labels


def has_tag(labels: Labels, tag: str) -> Node:
    return labels.tag.equals(number_of_tag(tag))


def tag_text(run: Run, labels: Labels) -> Value:
    """Empty for a tag that the car's project does not list."""
    options, is_other = [], TRUE
    for tag in dict.fromkeys((*_USUAL_TAGS, *run.world.tags[:MOST_TAGS])):
        options.append((has_tag(labels, tag), tag))
        is_other &= ~options[-1][0]
    return either([*options, (is_other, "")])
