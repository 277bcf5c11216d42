"""Works out, for one set of values, all that stays the same in play."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from physics.vm.operations import Op
from workbench.scripting.graph.linking import Linked
from workbench.scripting.graph.nodes import Leaf, Parameter, Port, Stored, folded

_PRODUCTS = (Op.MULTIPLY32, Op.MULTIPLY, Op.MULTIPLY_INT)


class Folded:
    """A variable is taken to keep its starting value until an update shows that it does not."""

    def __init__(self, linked: Linked, value_of: Callable[[str], float | None]) -> None:
        self.linked = linked
        self.known: list[Any] = []
        known = self.known
        for node, args in zip(linked.nodes, linked.args, strict=True):
            op = node.op
            if op is Leaf.CONSTANT:
                known.append(node.known)
            elif type(node.tag) is Parameter:
                known.append(np.float64(value_of(node.tag.path) or 0.0))
            elif type(node.tag) is Port or op is Op.CAST:
                known.append(None)
            elif isinstance(op, Leaf):
                known.append(known[args[0]])
            else:
                values = [known[each] for each in args]
                is_open = any(each is None for each in values)
                known.append(self._settled(op, args) if is_open else folded(op, values))
        self.starts = list(known)
        updates = linked.updates.items()
        self._free(v for v, each in updates if any(known[new] != known[v] for _, new in each))

    def _settled(self, op: Op, args: Sequence[int]) -> Any:
        deciding = self.deciding(op, args)
        return None if deciding is None else self.known[deciding]

    def deciding(self, op: Op | Leaf, args: Sequence[int]) -> int | None:
        """The one argument that gives the result, whatever the others are."""
        known = self.known
        if op is Op.SELECT:
            return None if known[args[0]] is None else args[1 if known[args[0]] else 2]
        if op is Op.AND or op is Op.OR or op in _PRODUCTS:
            for each in args:
                if known[each] == (1.0 if op is Op.OR else 0.0):
                    return each
        return None

    def _free(self, variables: Iterable[int]) -> None:
        linked, known, waiting = self.linked, self.known, list(variables)
        for each in waiting:
            known[each] = None
        while waiting:
            for user in linked.users[waiting.pop()]:
                if known[user] is None:
                    continue
                node, args = linked.nodes[user], linked.args[user]
                if type(node.tag) is Stored:
                    holds = False
                elif isinstance(node.op, Leaf):
                    holds = known[args[0]] is not None
                else:
                    holds = self._settled(node.op, args) is not None
                if not holds:
                    known[user] = None
                    waiting.append(user)

    @property
    def keeps_guards(self) -> bool:
        known = self.known
        return all(
            known[i] == value or (known[i] != known[i] and value != value)
            for i, value in self.linked.guards
        )

    @property
    def moving(self) -> list[str]:
        return [name for name, index in self.linked.variables.items() if self.known[index] is None]

    def causes(self, index: int) -> Sequence[int]:
        """The nodes that have a say in this one, with the values as they are."""
        linked = self.linked
        node, args = linked.nodes[index], linked.args[index]
        if type(node.tag) is Stored:
            return (*args, *(update for _, update in linked.updates.get(index, ())))
        if (deciding := self.deciding(node.op, args)) is None:
            return args
        return (args[0], deciding) if node.op is Op.SELECT else (deciding,)

    def cone(self, roots: Iterable[int]) -> list[int]:
        """These and all that has a say in them, in order."""
        found, waiting = set(), list(roots)
        while waiting:
            if (index := waiting.pop()) not in found:
                found.add(index)
                waiting += self.causes(index)
        return sorted(found)
