"""How an analogue level works something that is either on or off."""

from workbench.scripting.graph.nodes import Kind, Node, constant

# Its multiples fall evenly between 0 and 1, however few there are and whichever are skipped.
_GOLDEN = constant(0.6180339887498949, Kind.DOUBLE)


def is_on(level: Node, frame_count: Node) -> Node:
    """True in this share of the frames: never at 0, and always at 1."""
    return level > frame_count * _GOLDEN % 1
