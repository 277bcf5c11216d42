"""The part of a graph that can reach physics, as a list, with pins and controls put in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from physics.vm.operations import Op
from workbench.scripting.graph.bounds import Bounds, bounds_of, only_argument
from workbench.scripting.graph.graph import Graph
from workbench.scripting.graph.marks import Read
from workbench.scripting.graph.nodes import (
    FALSE,
    TRUE,
    ZERO,
    Kind,
    Leaf,
    Node,
    Port,
    Source,
    Stored,
    constant,
)


def pinned_number(given: Any, options: Mapping[str, int], kind: Kind) -> Node:
    """An enum's value may be given by name."""
    names = {name.lower(): number for name, number in options.items()}
    number = names.get(given.rpartition(".")[2].lower(), 0) if isinstance(given, str) else given
    return constant(float(number), Kind.DOUBLE).to(kind)


class Linked:
    """Each node comes after its arguments. A variable's one argument is its starting value."""

    def __init__(self, graph: Graph, pins: Mapping[str, Any], levels: Mapping[str, Node]) -> None:
        self.graph, self._pins, self._levels = graph, pins, levels
        self.nodes: list[Node] = []
        self.args: list[tuple[int, ...]] = []
        self.variables: dict[str, int] = {}
        self.updates: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # With sections.
        self.givens: dict[int, int] = {}
        self._index: dict[Node, int] = {}
        self._bounds: list[Bounds | None] = []
        self._unfollowed: list[str] = []
        self.ports = [
            {target.name: self.add(node) for target, node in each.items() if type(target) is Port}
            for each in graph.sections
        ]
        self.settings = {p: (self.add(a), self.add(b)) for p, (a, b) in graph.settings.items()}
        self.outputs = self._add_all(graph.outputs)
        self.effects = [(self.add(node), doubt) for node, doubt in graph.effects]
        self._follow_variables()
        self.reaching = len(self.nodes)  # What follows only says whether and how the rest holds.
        rays = [numbers for distance, numbers in graph.rays if distance in self._index]
        self.rays = [self._add_all(numbers) for numbers in rays]
        self.guards = [(self.add(node), value) for node, value in graph.guards]
        self.thrown = [(self.add(node), remark) for node, remark in graph.thrown]
        self.frame_rate = self.add(graph.frame_rate)
        self._follow_variables()

    @cached_property
    def users(self) -> list[list[int]]:
        """Of each node; a variable uses its updates."""
        users: list[list[int]] = [[] for _ in self.nodes]
        for index, args in enumerate(self.args):
            for arg in args:
                users[arg].append(index)
        for variable, updates in self.updates.items():
            for _, update in updates:
                users[update].append(variable)
        return users

    def _add_all(self, nodes: Iterable[Node]) -> list[int]:
        return [self.add(each) for each in nodes]

    def add(self, root: Node) -> int:
        index, waiting = self._index, [(root, self._arguments(root))]
        while root not in index:
            node, args = waiting[-1]
            if missing := [each for each in args if each not in index]:
                waiting += [(each, self._arguments(each)) for each in missing]
                continue
            waiting.pop()
            if node in index:
                continue
            if type(node.tag) is Stored:
                if node.tag.name in self.variables:
                    index[node] = self.variables[node.tag.name]
                    continue
                self.variables[node.tag.name] = len(self.nodes)
                self._unfollowed.append(node.tag.name)
            index[node] = self._append(node, tuple([index[each] for each in args]))
        return index[root]

    def _append(self, node: Node, args: tuple[int, ...]) -> int:
        """What the bounds settle keeps its arguments, so that keys and guesses are still seen."""
        given = [self._bounds[each] for each in args]
        # With nothing bound, the findings are for the game, in which any key may be pressed.
        is_open = type(node.tag) is Source and not self._levels
        bounds = None if is_open else bounds_of(node, given)
        if (only := only_argument(node.op, given)) is not None:
            node, args = Node(Leaf.MARK, (), node.kind), (args[only], args[1 - only])
        if node.op is Op.LESS and bounds and bounds[0] == bounds[1]:
            node = Node(Leaf.MARK, (), Kind.BOOL)
            args = (self.add(TRUE if bounds[0] else FALSE), *args)
        self.nodes.append(node)
        self.args.append(args)
        self._bounds.append(bounds)
        return len(self.nodes) - 1

    def _arguments(self, node: Node) -> tuple[Node, ...]:
        tag = node.tag
        if tag is None:
            return node.args
        if type(tag) is Stored:
            return self.graph.starts[tag.name][:1]
        if type(tag) is Source:
            return (self._levels.get(tag.name, ZERO),)
        if type(tag) is Read:
            if tag.name in self._pins:
                options = self.graph.options.get(tag.name, {})
                return (pinned_number(self._pins[tag.name], options, node.kind),)
            level = self._levels.get(f"member:{tag.name}")
            if level and node.serial >= self.graph.first_in_play:
                return (level.to(node.kind),)
        return node.args

    def _follow_variables(self) -> None:
        while self._unfollowed:
            name = self._unfollowed.pop()
            variable, target = self.variables[name], Stored(name)
            self.givens[variable] = self.add(self.graph.starts[name][1])
            for section, updates in enumerate(self.graph.sections):
                if target in updates:
                    self.updates[variable].append((section, self.add(updates[target])))
