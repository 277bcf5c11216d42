"""What the library may ask of the evaluator."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import Kind, Node
from workbench.scripting.remarks import Where
from workbench.scripting.runtime.flow import Flow
from workbench.scripting.runtime.values import Cell, Object, Place, Unknown, Value
from workbench.scripting.world import Data, World

Made = TypeVar("Made")
AFTER_UPDATE = 100  # The order from which a frame's actions follow Update.


class Run(Protocol):
    """Start-up is walked once. The frame and the step are walked several times, each time from
    the state that start-up left, so the library keeps whatever changes in cells."""

    flow: Flow
    world: World
    where: Where  # Of the code that is being walked.
    type_arguments: tuple[Type, ...]  # Of the library call that is being made.
    is_starting: bool  # Then the car is at rest, and no control is touched.
    section: str  # "frame", "fixed" or "resume"; empty until the first frame.
    is_colliding: bool = False  # In a collision callback.
    reads_labels: bool = False  # The ground's layer or tag has been asked for.
    casts: dict[int, Value]  # Each place in the code that casts a ray.
    scripts: list[Value]  # Those that run, in order.

    def port(self, name: str, kind: Kind = Kind.FLOAT) -> Node:
        """One of the program's PORTS."""

    def source(self, name: str) -> Node:
        """The level of a key, an axis or an action, to which the controls are bound later."""

    def delta_time(self) -> Node:
        """Time.deltaTime."""

    def cell(self, value: Value, type_: Type = ..., name: str = "") -> Cell:
        """A new cell that can outlive a step, with its value before anything is written to it."""

    def single(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """Made when it is first asked for, as though before start-up, and the same ever after."""

    def allocate(self, make: Callable[[], Made]) -> Made:
        """For `new`. In play each place in the code has one object, so `make` gives a blank one,
        and the caller then writes all its cells."""

    def each_frame(self, key: Hashable, action: Callable[[], None], order: int = 0) -> None:
        """Has it done at the start of each frame, lower orders first. One action for each key."""

    def each_step(self, key: Hashable, action: Callable[[], None]) -> None:
        """The same before each FixedUpdate."""

    def set_member(self, owner: Value, name: str, value: Value) -> None: ...

    def type_called(self, name: str) -> Type: ...

    def options_of(self, type_: Type) -> dict[str, int]:
        """An enum's members."""

    def type_of_place(self, place: Place) -> Type: ...

    def text_of(self, file: str) -> bytes:
        """A script's source."""

    def new_object(self, name: str) -> Value:
        """An empty GameObject."""

    def unknown_called(self, name: str, why: str = ...) -> Unknown:
        """One that the user can pin by this name."""

    def call(self, function: Value, *arguments: Value) -> Value:
        """Calls a delegate. Nothing comes of a null one."""

    def send(self, script: Value, method: str, *arguments: Value) -> bool:
        """Calls a script's method by name, with as many of the arguments as it takes.

        An exception ends only that call. False if there is no such method.
        """

    def member(self, owner: Value, name: str) -> Value:
        """C#'s `owner.name`."""

    def invoke(self, owner: Value, name: str, *arguments: Value) -> Value:
        """C#'s `owner.name(arguments)`."""

    def operate(self, sign: str, left: Value, right: Value) -> Value:
        """Any of C#'s binary operators, such as "==" or "+"."""

    def condition(self, value: Value) -> Node:
        """As `if` takes it."""

    def default(self, type_: Type) -> Value: ...

    def converted(self, value: Value, type_: Type) -> Value:
        """As an assignment does it."""

    def is_instance(self, value: Value, type_: Type) -> Node: ...

    def loaded(self, data: Data, type_: Type, path: str = "") -> Value:
        """A serialized value. With a path, the car's own fields stand for its numbers."""

    def stored_number(self, data: Data | None, kind: Kind, path: str = "") -> Node:
        """The car's field at this path if it has one, or else the file's number, or else 0."""

    def stored_count(self, data: Data | None, path: str = "") -> int:
        """The same for the length of a list."""

    def scene_object(self, key: str) -> Value:
        """The object or the component with this key in the world."""

    def settled(self, number: Node) -> float | None:
        """Its value, unless that changes in play. An edit that changes it compiles afresh."""

    def unknown(self, what: str, why: str = ..., severity: Severity = ...) -> Unknown:
        """`what` and `why` make a sentence: "Mathf.PerlinNoise", "is not supported"."""

    def affects_physics(self, unknown: Unknown) -> None:
        """Reports it as though it had flowed into the Rigidbody, if this path can be taken."""

    def throw(self, what: str, why: str) -> None:
        """Ends the callback, as an exception does, and reports that. Never returns."""

    def parameter(self, path: str, kind: Kind = Kind.FLOAT) -> Node:
        """One of the car's values, as its file and the user's edits have it."""

    def setting(self, path: str, kind: Kind = Kind.FLOAT) -> Cell:
        """The same as the scripts have left it. Give it a new value with `change`."""

    def port_cell(self, name: str) -> Cell:
        """A port that scripts write, likewise."""

    def change(self, cell: Cell, value: Node) -> None:
        """Writes to physics, and remembers the line that did."""

    def script_of(self, type_: Type) -> Value:
        """One of the user's class from the file, or else one that stands in; None for others."""

    def new_script(self, type_: Type, game_object: Value) -> Value:
        """For AddComponent. None unless the class is the user's."""

    def start_coroutine(self, script: Value, routine: Value) -> Value: ...

    def stop_coroutines(self, script: Value, which: Value = None) -> None:
        """Those with this name, routine or handle, or else all."""

    def exceed(self, what: str, why: str) -> None:
        """Stops the compile at one of the limits. Never returns."""

    def spend(self, steps: int) -> None:
        """Counts work towards the evaluator's limit."""


class Iterable(Object):
    """What `foreach` and LINQ can walk."""

    def entries(self, run: Run) -> list[tuple[Node, Value]]:
        """Each item that it may hold, in order, with the condition that it does."""
        raise NotImplementedError
