"""Keys and buttons, which are latched once a frame."""

from collections.abc import Callable, Mapping

from physics.vm.operations import Op
from workbench.scripting.graph.nodes import FALSE, Kind, Leaf, Node, least, most, select
from workbench.scripting.library.input.pulses import is_on
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.values import Object, Value


class Button(Object):
    type_names = ("KeyControl", "ButtonControl")

    def __init__(self, run: Run, name: str) -> None:
        self._now = run.cell(FALSE, name=f"input.{name}.held")
        self._before = run.cell(FALSE, name=f"input.{name}.was_held")

    def latch(self, run: Run, level: Node) -> None:
        before, now = self._now.value, is_on(level, run.port("frame_count", Kind.DOUBLE))
        if now.known is None and before.known is not None:
            # It will change too, and finding that out would cost a walk of all the scripts.
            before = Node(Leaf.MARK, (before,), Kind.BOOL)
        run.flow.write(self._before, before)
        run.flow.write(self._now, now)

    @property
    def is_held(self) -> Node:
        held: Node = self._now.value
        return held

    @property
    def went_down(self) -> Node:
        return self.is_held & ~self._was_held

    @property
    def went_up(self) -> Node:
        return ~self.is_held & self._was_held

    @property
    def _was_held(self) -> Node:
        held: Node = self._before.value
        return held


def button(run: Run, name: str, level: Callable[[], Node]) -> Button:
    found = run.single(("button", name), lambda: Button(run, name))
    run.each_frame(found, lambda: found.latch(run, level()))
    return found


def key(run: Run, name: str) -> Button:
    return button(run, f"key:{name}", lambda: run.source(f"key:{name}"))


def with_key(
    run: Run, code: Node, names: Mapping[int, str], read: Callable[[Button], Node]
) -> Value:
    """Reads the key that has this number in an enum."""
    if code.op is Op.SELECT and code.known is None:
        condition, *sides = code.args
        yes, no = (with_key(run, side, names, read) for side in sides)
        return run.flow.branch(condition, lambda: yes, lambda: no)
    if (settled := run.settled(code)) is None:
        return run.unknown("A key that is chosen in play", "is taken as not pressed")
    name = names.get(int(settled), "None")
    # For no key, a condition that is false and still tells of any doubt about the number.
    return code < 0 if name == "None" else read(key(run, name))


def within_one(level: Node) -> Node:
    return most(least(level, 1.0), -1.0)


def are_keys(run: Run) -> Node:
    """Whether the user drives with keys, and not with a gamepad or the test driver."""
    return run.port("are_keys") > 0.5


def strongest(levels: list[Node]) -> Node:
    found = levels[0]
    for level in levels[1:]:
        found = select(abs(level) > abs(found), level, found)
    return found
