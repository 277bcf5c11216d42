"""The evaluator as the library sees it."""

from collections.abc import Callable, Hashable
from math import cos, sin

from physics.vm.program import BODY_PORTS
from workbench.scripting.csharp.classes import Class, Field
from workbench.scripting.csharp.syntax import Syntax, Type
from workbench.scripting.evaluator import (
    conversions,
    coroutines,
    creation,  # noqa: F401  Three of these only register what they handle.
    generations,
    loading,
    loops,  # noqa: F401
    members,
    names,
    operators,
    places,
    reflection,  # noqa: F401
)
from workbench.scripting.evaluator.calls import best_of, call_method
from workbench.scripting.evaluator.core import Budget, Core, Given
from workbench.scripting.evaluator.library_calls import library_conversion
from workbench.scripting.evaluator.objects import (
    Activation,
    Arguments,
    FieldCell,
    Instance,
    Ref,
    Routine,
    Script,
    UserStruct,
)
from workbench.scripting.evaluator.places import held
from workbench.scripting.evaluator.scene import Scene
from workbench.scripting.graph.marks import Written
from workbench.scripting.graph.nodes import (
    ZERO,
    Kind,
    Node,
    Parameter,
    Port,
    Source,
    constant,
    leaf,
    marked,
    select,
)
from workbench.scripting.library.scene.start_pose import START_GROUND, START_HEIGHT, body_place
from workbench.scripting.library.scene.timing import target_frame_rate
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime.values import (
    KIND_NAMES,
    NULL,
    Cell,
    Place,
    Struct,
    Value,
    mapped,
)
from workbench.scripting.world import Data

FRAME_RATE = 60.0


class Evaluator(Core):
    def __init__(self, given: Given, budget: Budget) -> None:
        super().__init__(given, budget)
        self.scene = Scene(self)
        self.settings: dict[str, Cell] = {}
        self.port_cells: dict[str, Cell] = {}
        self._leaves: dict[tuple[object, Kind], Node] = {}

    # The car.

    def _leaf(self, tag: Port | Parameter | Source, kind: Kind, known: float | None = None) -> Node:
        if (tag, kind) not in self._leaves:
            self._leaves[tag, kind] = leaf(tag, kind, known)
        return self._leaves[tag, kind]

    def parameter(self, path: str, kind: Kind = Kind.FLOAT) -> Node:
        known = self.given.value_of(path) or 0.0
        return self._leaf(Parameter(path), Kind.DOUBLE, known).to(kind)

    def setting(self, path: str, kind: Kind = Kind.FLOAT) -> Cell:
        if path not in self.settings:
            self.settings[path] = Cell(self.parameter(path, kind), name=path)
        return self.settings[path]

    def port(self, name: str, kind: Kind = Kind.FLOAT) -> Node:
        if not self.is_starting:
            return self._leaf(Port(name), kind)
        if name not in BODY_PORTS[:7]:
            return constant(0, kind)
        position, heading = body_place(self.given.world)
        pose = (position.x, self.parameter(START_HEIGHT) + self.parameter(START_GROUND), position.z)
        value = (*pose, 0.0, sin(heading / 2), 0.0, cos(heading / 2))[BODY_PORTS.index(name)]
        return value if isinstance(value, Node) else constant(value, kind)

    def port_cell(self, name: str) -> Cell:
        if name not in self.port_cells:
            self.port_cells[name] = Cell(self.port(name), name=name)
        return self.port_cells[name]

    def change(self, cell: Cell, value: Node) -> None:
        if value is not cell.value:
            self.flow.write(cell, marked(value, Written(cell.name, self.where)))

    def source(self, name: str) -> Node:
        return ZERO if self.is_starting else self._leaf(Source(name), Kind.FLOAT)

    def frame_rate(self) -> Node:
        given, target = self.parameter("scripts.frame_rate"), target_frame_rate(self)
        # No screen shows more than this, so a higher target only means "as fast as can be".
        return select(
            given > 0.0, given, select((target > 0) & (target <= 360), target, FRAME_RATE)
        )

    def delta_time(self) -> Node:
        if self.section == "frame":
            return 1.0 / self.frame_rate()
        step: Node = self.setting("simulation.fixed_timestep").value
        return step

    # The scene.

    def scene_object(self, key: str) -> Value:
        return self.scene.get(key)

    def new_object(self, name: str) -> Value:
        return self.scene.new_object(name)

    def script_of(self, type_: Type) -> Value:
        return self.scene.script_of(type_)

    def new_script(self, type_: Type, game_object: Value) -> Value:
        return self.scene.new_script(type_, game_object)

    def stand_in(self, cls: Class) -> Script:
        return self.scene.stand_in(cls)

    def key_of_class(self, cls: Class) -> str:
        return self.scene.key_of_class(cls)

    def loaded(self, data: Data, type_: Type, path: str = "") -> Value:
        return loading.loaded(self, data, type_, path)

    def stored_field(self, instance: Instance, declared: Field, cell: FieldCell) -> Value:
        return loading.stored_field(self, instance, declared, cell)

    def stored_number(self, data: Data | None, kind: Kind, path: str = "") -> Node:
        return loading.stored_number(self, data, kind, path)

    def stored_count(self, data: Data | None, path: str = "") -> int:
        return loading.stored_count(self, data, path)

    def hand_over(self, old: Value, key: Hashable, make: Callable[[], Value]) -> None:
        generations.hand_over(self, old, key, make)

    # Calls.

    def send(self, script: Value, method: str, *arguments: Value) -> bool:
        if not isinstance(script, Instance):
            return False
        lineage = self.project.lineage(script.cls)
        methods = [m for each in lineage for m in each.methods.get(method, ()) if m.body]
        for count in range(len(arguments), -1, -1):
            given = Arguments(arguments[:count])
            if found := best_of(self, methods, given, script.generics):
                break
        else:
            return False

        def callback() -> None:
            result = call_method(self, found, script, given, script.generics)
            if isinstance(result, Routine):
                self.start_coroutine(script, result)

        self.as_callback(script, callback)
        return True

    def as_callback(self, script: Value, action: Value) -> None:
        outer = self.running, self.activation, self.catching
        if isinstance(script, Script):
            self.running, self.activation = script, Activation(script.cls, script, script.generics)
        self.catching = []
        try:
            self.caught(action)
        except ScriptError as error:
            self.unsupported(error)
        finally:
            self.running, self.activation, self.catching = outer

    def call(self, function: Value, *arguments: Value) -> Value:
        return members.call_function(self, function, Arguments(arguments))

    def member(self, owner: Value, name: str) -> Value:
        return self.as_value(members.member_place(self, held(owner), name).get())

    def set_member(self, owner: Value, name: str, value: Value) -> None:
        members.member_place(self, held(owner), name).set(value)

    def invoke(self, owner: Value, name: str, *arguments: Value) -> Value:
        return members.invoke(
            self, held(owner), name, Arguments(arguments, (), self.type_arguments)
        )

    def arguments_of(self, listed: Syntax) -> Arguments:
        return names.arguments_of(self, listed)

    def paused(self, routine: Routine) -> Value:
        """An async method starts by itself."""
        if "async" in routine.method.modifiers and self.running:
            return coroutines.start(self, self.running, routine)
        return self.iterated(routine) if routine.method.returns.name == "IEnumerable" else routine

    def iterated(self, routine: Routine) -> Value:
        return coroutines.iterated(self, routine)

    def start_coroutine(self, script: Value, routine: Value) -> Value:
        def start(each: Value) -> Value:
            return coroutines.start(self, script, each) if isinstance(each, Routine) else each

        return self.flow.each(routine, start)

    def stop_coroutines(self, script: Value, which: Value = None) -> None:
        coroutines.stop(self, script, which)

    # Values.

    def operate(self, sign: str, left: Value, right: Value) -> Value:
        return operators.operate(self, sign, left, right)

    def condition(self, value: Value) -> Node:
        return conversions.condition(self, value)

    def default(self, type_: Type) -> Value:
        return conversions.default(self, type_)

    def converted(self, value: Value, type_: Type) -> Value:
        return conversions.converted(self, value, type_)

    def is_instance(self, value: Value, type_: Type) -> Node:
        return conversions.is_instance(self, value, type_)

    def conversion(self, value: Value, type_: Type) -> Value:
        target = self.class_of(type_)
        source = value.cls if isinstance(value, Instance | UserStruct) else None
        for owner in filter(None, (source, target) if source is not target else ()):
            methods = (m for m in owner.methods.get("operator", ()) if m.returns.name == type_.name)
            if method := best_of(self, methods, Arguments((value,)), {}):
                return call_method(self, method, None, Arguments((value,)), {})
        kind = self.kind_of(type_)
        if kind is None or not isinstance(value, Struct):
            return None if target else library_conversion(self, value, type_.name)
        found = library_conversion(self, value, "int")
        return found and found.to(kind)

    def like(self, example: Value, value: Value) -> Value:
        if isinstance(example, Node):
            return self.converted(value, Type(KIND_NAMES[example.kind]))
        if isinstance(example, UserStruct):
            return self.converted(value, self.type_of(example.cls))
        is_unitys = isinstance(example, Struct) and example.type_names[0] in Struct.known
        return self.converted(value, Type(example.type_names[0])) if is_unitys else value

    def blank_like(self, example: Value) -> Value:
        if not isinstance(example, Node | Struct):
            return NULL
        return mapped(example, lambda number, _: constant(0, number.kind))

    def type_called(self, name: str) -> Type:
        is_unitys = name in (*KIND_NAMES, *Struct.known, "Transform", "Collider", "Rigidbody")
        cls = None if is_unitys else self.project.find(Type(name), None)
        return self.type_of(cls) if cls else Type(name)

    def type_of_place(self, place: Place) -> Type:
        return places.type_of_place(place.place if isinstance(place, Ref) else place)
