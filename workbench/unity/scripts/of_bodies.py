"""Which of a file's scripts belong to a body, and whether they make a car of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from physics.core.params import InputError
from workbench.unity.document import ClassId, UnityObject
from workbench.unity.hierarchy import Attached, Body
from workbench.unity.nodes import Node, children_of, subtree
from workbench.unity.script_files import ScriptFiles
from workbench.unity.script_traits import Traits, names_a_vehicle

_MOST_BESIDE = 500  # An ancestor with more objects than this beside the car is a level's root.
_ROUNDS = 3  # An input handler changes a controller, which pushes a sphere.


class BodyScripts:
    """For all the bodies of one scene."""

    def __init__(self, bodies: Sequence[Body], files: ScriptFiles) -> None:
        self.scene, self.nodes, self.files = bodies[0].scene, bodies[0].nodes, files
        self._bodies = {body.node: body for body in bodies}
        self._found: dict[Node, list[Attached]] = {}

    def traits(self, script: Attached) -> Traits:
        with suppress(InputError):
            return self.files.traits(script.component.guid("m_Script"))
        return Traits()

    @cached_property
    def scripts(self) -> list[Attached]:
        """All in the file, with or without source."""
        found = []
        for script in self.scene.of_class(ClassId.MONO_BEHAVIOUR):
            with suppress(InputError):
                if node := self.nodes.get(script.link("m_GameObject")):
                    found.append(Attached(script, node))
        return found

    @cached_property
    def _scripts_on(self) -> dict[Node, list[Attached]]:
        found = defaultdict(list)
        for script in self.scripts:
            found[script.node].append(script)
        return found

    @cached_property
    def children(self) -> dict[Node | None, list[Node]]:
        return children_of(self.nodes)

    def below(self, top: Node) -> Iterator[Node]:
        """Itself first."""
        return subtree(top, self.children)

    @cached_property
    def _sizes(self) -> Counter[Node]:
        sizes = Counter[Node]()
        for top in self.children.get(None, ()):
            for node in reversed(list(self.below(top))):
                sizes[node] = 1 + sum(sizes[child] for child in self.children.get(node, ()))
        return sizes

    @cached_property
    def _rivals(self) -> Counter[Node]:
        """How many bodies that may be cars lie at or below each node."""
        return Counter(
            n for b in self._bodies.values() if self._rivals_it(b) for n in b.node.lineage()
        )

    def _rivals_it(self, body: Body) -> bool:
        all_traits = map(self.traits, body.of_class(ClassId.MONO_BEHAVIOUR))
        return bool(body.of_class(ClassId.WHEEL_COLLIDER)) or any(each.moves for each in all_traits)

    def has_own_wheels(self, node: Node) -> bool:
        """As a trailer has."""
        body = self._bodies.get(node)
        return body is not None and len(body.of_class(ClassId.WHEEL_COLLIDER)) > 1

    def root_of(self, body: Body) -> Node:
        """The highest ancestor that holds no other car, and not much else."""
        rivals, size = self._rivals[body.node], self._sizes[body.node] + _MOST_BESIDE

        def is_own(node: Node) -> bool:
            return self._rivals[node] == rivals and self._sizes[node] <= size

        return list(takewhile(is_own, body.node.lineage()))[-1]

    def of(self, body: Body) -> list[Attached]:
        """On, under and above the body, and those elsewhere that write to it or to these."""
        if body.node not in self._found:
            above = list(body.node.lineage(self.root_of(body).parent))[1:]
            nodes = [*reversed(above), *self.below(body.node)]
            found = {s.component: s for node in nodes for s in self._scripts_on.get(node, ())}
            for _ in range(_ROUNDS):
                new = [
                    s for s in self._writing(body, [*found.values()]) if s.component not in found
                ]
                if not new:
                    break
                found |= {script.component: script for script in new}
            self._found[body.node] = list(found.values())
        return self._found[body.node]

    def _writing(self, body: Body, own: list[Attached]) -> Iterator[Attached]:
        root, holders = self.root_of(body), [body.node, *(script.node for script in own)]
        objects = {e for node in holders for e in (node.game_object, node.transform) if e}
        classes = {name for script in own for name in self.traits(script).names}
        found = [
            script
            for target in (body.rigidbody, body.node.game_object, body.node.transform)
            for script, names in self._referring(target)
            if names & self.traits(script).pushed
        ]
        for wheel in body.of_class(ClassId.WHEEL_COLLIDER):
            found += [s for s, _ in self._referring(wheel.component) if self.traits(s).sets_wheels]
        for target in (*(script.component for script in own), *sorted(objects, key=_id)):
            for script, names in self._referring(target):
                traits = self.traits(script)
                is_told = target not in objects or (traits.reads_input and traits.fetched & classes)
                found += [script] if is_told and names & traits.changed else []
        for name in sorted(classes):
            found += self._seeking.get(name, [])
        for script in found:
            owners = (node for node in script.node.lineage() if node in self._bodies)
            if root in script.node.lineage() or not next(owners, None):  # Or else an opponent's.
                yield script

    def _referring(self, target: UnityObject | None) -> list[tuple[Attached, set[str]]]:
        return self._references.get(target.file_id, []) if target else []

    @cached_property
    def _references(self) -> dict[int, list[tuple[Attached, set[str]]]]:
        """By target: each script that may write through a reference, and the names round that."""
        found = defaultdict(list)
        for script in self.scripts:
            traits, stored = self.traits(script), script.component
            if not (
                traits.sets_wheels or any(map(stored.has_field, traits.pushed | traits.changed))
            ):
                continue
            with suppress(InputError):
                for path, scalar in stored.properties.items():
                    if path.endswith(".fileID") and f"{path[:-7]}.guid" not in stored.properties:
                        found[scalar.integer()].append((script, set(path.split("."))))
        return found

    @cached_property
    def _seeking(self) -> dict[str, list[Attached]]:
        """By class: the input handlers that look for an object of it, and then change that."""
        found = defaultdict(list)
        for script in self.scripts:
            traits = self.traits(script)
            for name, variables in traits.sought.items():
                if traits.reads_input and variables & traits.changed:
                    found[name].append(script)
        return found

    def pushing(self, body: Body) -> list[Traits]:
        """The scripts that seem to move the body itself, and not one above it."""
        if any(node in self._bodies for node in list(body.node.lineage())[1:]):
            above = [
                s for s, names in self._referring(body.rigidbody) if names & self.traits(s).pushed
            ]
            own = [s for s in body.of_class(ClassId.MONO_BEHAVIOUR) if self.traits(s).reads_input]
            return [each for each in map(self.traits, [*above, *own]) if each.moves]
        return [each for each in map(self.traits, self.of(body)) if each.moves]

    def is_steered(self, body: Body) -> bool:
        return any(self.traits(script).reads_input for script in self.of(body))

    def seems_a_car(self, body: Body) -> bool:
        """Of a body with no wheels. A crate is not moved, and a bullet is not steered."""
        if not (all_traits := self.pushing(body)):
            return False
        is_walking = any(each.is_of_walking for each in all_traits)
        return self.is_of_driving(body) or (self.is_steered(body) and not is_walking)

    def is_of_driving(self, body: Body) -> bool:
        names = (node.name for node in (body.node, self.root_of(body)))
        all_traits = self.pushing(body)
        return any(each.is_of_driving for each in all_traits) or any(map(names_a_vehicle, names))


def _id(each: UnityObject) -> int:
    return each.file_id
