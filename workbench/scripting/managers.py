"""Which of a scene's other scripts run beside the car's own.

Most only hold a race together, and often keep the car still until a menu lets it go. So one runs
if it drives the car, if the car reads it, or if the car ignores its controls without it.
"""

import re

from workbench.scripting.attempts import Compiled
from workbench.scripting.csharp.project import SourceFiles
from workbench.scripting.findings import live_nodes
from workbench.scripting.graph.folding import Folded
from workbench.scripting.graph.linking import Linked
from workbench.scripting.graph.nodes import Kind, Port, Source, leaf
from workbench.scripting.parameters import Parameters
from workbench.scripting.world import World

MOST_STARTERS = 8
_DRIVES = re.compile(
    rb"GetAxis|ReadValue|CallbackContext|InputValue|KeyCode\.(?:W|UpArrow)\b|\.(?:w|upArrow)Key"
    rb"|[jJ]oystick|Add\w{0,20}(?:Force|Torque)|motorTorque|steerAngle|Friction|centerOfMass"
)


def own_scripts(world: World, files: SourceFiles) -> tuple[str, ...]:
    """Those on, under or above the body, and those elsewhere that drive it."""

    def lineage(key: str) -> list[str]:
        found = []
        while key in world.objects:
            found.append(key)
            key = world.objects[key].parent
        return found

    body = lineage(world.components[world.body].owner)

    def is_own(key: str) -> bool:
        component = world.components[key]
        is_near = component.owner in body or body[0] in lineage(component.owner)
        return is_near or bool(_DRIVES.search(files.texts.get(component.script, b"")))

    return tuple(filter(is_own, world.scripts))


def starters(compiled: Compiled, files: SourceFiles) -> list[str]:
    """The scripts that name one of the car's, and so may be what starts its race."""
    given = compiled.given
    running = {*given.world.scripts, *given.joined}
    own = {cls.where.file for cls in compiled.classes}
    names = "|".join(re.escape(cls.name) for cls in compiled.classes) or "$^"
    naming = re.compile(rf"\b(?:{names})\b".encode())
    found = [
        key
        for key, each in given.world.components.items()
        if each.owner and each.is_enabled and key not in running and each.script not in own
        if naming.search(files.texts.get(each.script, b""))
    ]
    return found[:MOST_STARTERS]


def share_of_inputs_used(compiled: Compiled, values: Parameters) -> float:
    """Of the inputs that the scripts read on the way to physics, those that nothing shuts out."""
    linked = Linked(compiled.graph, {}, {})
    names = {node.tag.name for node in linked.nodes if isinstance(node.tag, Source)}
    linked = Linked(compiled.graph, {}, dict.fromkeys(names, leaf(Port("throttle"), Kind.FLOAT)))
    tags = (linked.nodes[index].tag for index in live_nodes(Folded(linked, values)))
    return len({tag.name for tag in tags if isinstance(tag, Source)}) / max(len(names), 1)
