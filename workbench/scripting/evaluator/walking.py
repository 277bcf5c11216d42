"""Unity's order of callbacks: start-up once, and then a frame and a step until all is found."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import PurePosixPath

from physics.core.vectors import UP, about
from physics.vm.program import FACING
from workbench.scripting.csharp.classes import Method
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.evaluator.core import NO_SOURCE, Budget, Given, Trace
from workbench.scripting.evaluator.coroutines import resume_all
from workbench.scripting.evaluator.evaluator import Evaluator
from workbench.scripting.evaluator.facing import facing_object, facing_of
from workbench.scripting.evaluator.injection import inject
from workbench.scripting.evaluator.instances import is_behaviour
from workbench.scripting.evaluator.objects import Script
from workbench.scripting.evaluator.variables import Variables
from workbench.scripting.graph.graph import SECTIONS, Graph
from workbench.scripting.graph.linking import pinned_number
from workbench.scripting.graph.nodes import ZERO, Kind, Node, Port, Stored, constant, leaf
from workbench.scripting.library.scene.collisions import CALLBACKS, send_collisions
from workbench.scripting.library.scene.constant_force import add_constant_forces
from workbench.scripting.library.scene.objects import body_object
from workbench.scripting.library.scene.rigidbody import limit_speed
from workbench.scripting.library.scene.start_pose import body_place
from workbench.scripting.library.scene.transforms import port_vector
from workbench.scripting.library.scene.wheels import send_commands
from workbench.scripting.remarks import LimitError, Remark
from workbench.scripting.runtime.context import AFTER_UPDATE
from workbench.scripting.runtime.flow import Changes
from workbench.scripting.runtime.geometry import Quaternion
from workbench.scripting.runtime.values import Unknown

MOST_WALKS, _WALKS_BEFORE_SPREADING = 40, 3
_PACKAGES = ("MonoBehaviour", "PlayerInput")  # How a file names a package's components.
# What packages call between OnEnable and the first frame, for an object that is the player's.
_SPAWN_CALLBACKS = (
    *("Initialize", "OnNetworkSpawn", "Spawned", "OnStartClient"),
    *("OnStartAuthority", "OnStartLocalPlayer"),
)


class Walker:
    def __init__(self, given: Given, budget: Budget) -> None:
        self.run = Evaluator(given, budget)
        self.variables = Variables(self.run)
        self.after_start: dict[str, Node] = {}
        self._start_trace, self._first_in_play = Trace(), 0
        self._walks = count()
        self._frame_changes: Changes = {}  # Of the last walk.

    def start(self) -> None:
        run = self.run
        self._gather()
        for script in run.scripts:
            run.send(script, "OnAfterDeserialize")
            run.as_callback(script, lambda: inject(run, script))  # noqa: B023
        for script in run.scripts:  # Which may grow.
            assert script.lifecycle
            script.lifecycle.follow(run)
        for script in run.scripts:
            if script.type_names[0] not in ("MonoBehaviour", "ScriptableObject"):
                for name in _SPAWN_CALLBACKS:
                    self._if_on(script, lambda: run.send(script, name))  # noqa: B023
        self._start_scripts()
        self._give_starting_values()
        self.after_start = {path: cell.value for path, cell in run.settings.items()}
        self._start_trace = run.trace

    def warm_up(self) -> None:
        """Scripts often finish setting up in their first frame or step, so those count too."""
        run = self.run
        with run.flow.trial() as changes:
            for section in SECTIONS[1:]:
                self._section(section)
        for cell, value in changes.items():
            self.variables.given[cell], cell.value = cell.value, value
        run.is_starting, self._first_in_play = False, constant(0).serial
        for name, cell in run.port_cells.items():
            cell.value = run.port(name)
        ports = set(run.port_cells.values())
        for cell in (each for each in changes if each not in ports):
            self.variables.slot(cell)  # Most change in play too, and this saves a walk.

    def _gather(self) -> None:
        run, world = self.run, self.run.given.world
        own = {PurePosixPath(world.components[key].script).stem for key in world.scripts}
        for name, is_on in run.given.runs.items():
            if is_on and name not in own:
                run.wanted[getattr(run.script_of(run.type_called(name)), "key", "")] = None
        for cls in filter(None, map(run.given.stand_ins.get, run.given.joined)):
            run.scene.stand_in(cls)
        # A manager wakes before the cars that it serves.
        found = [run.scene_object(key) for key in (*run.given.joined, *world.scripts)]
        for each in found:
            if isinstance(each, Unknown):
                raise LimitError(each.doubt.remark)
        scripts = [each for each in found if isinstance(each, Script)]
        for script in sorted(dict.fromkeys(scripts), key=lambda each: each.component.order):
            run.scene.run_too(script)
            _doubt_base(run, script)
        owners = [*body_object(run).family(run), *(each.game_object(run) for each in scripts)]
        for key in (key for owner in owners for key in getattr(owner, "component_keys", ())):
            component = world.components.get(key)
            if component and component.type in _PACKAGES and not component.script:
                run.scene_object(key)  # The library may carry it out.

    def _start_scripts(self) -> None:
        for script in self.run.scripts:
            assert script.lifecycle
            script.lifecycle.start(self.run)

    def _give_starting_values(self) -> None:
        run = self.run
        for name, value in run.given.starts.items():
            class_name, _, member = name.partition(".")
            for script in run.scripts:
                if script.cls.name == class_name:
                    run.as_callback(script, lambda: self._give(script, member, value))  # noqa: B023

    def _give(self, owner: object, path: str, value: object) -> None:
        run = self.run
        *above, name = path.split(".")
        for each in above:
            owner = run.member(owner, each)
        old = run.member(owner, name)
        if isinstance(old, Node):
            type_ = run.members.get(getattr(old.tag, "name", ""), Type("var"))
            run.set_member(owner, name, pinned_number(value, run.options_of(type_), old.kind))

    def _if_on(self, script: Script, action: Callable[[], object]) -> None:
        assert script.lifecycle
        self.run.flow.branch(script.lifecycle.is_on.value, action)

    def _send(self, *names: str) -> None:
        run = self.run
        for script in run.scripts:
            for name in names:
                self._if_on(script, lambda: run.send(script, name) and None)  # noqa: B023

    def _declared(self, names: Sequence[str]) -> list[Method]:
        classes = (c for each in self.run.scripts for c in self.run.project.lineage(each.cls))
        return [m for cls in classes for name in names for m in cls.methods.get(name, ())]

    def _frame_actions(self, is_due: Callable[[int], bool]) -> None:
        for order, action in sorted(self.run.frame_actions.values(), key=lambda pair: pair[0]):
            if is_due(order):
                self.run.as_callback(None, action)

    def _section(self, section: str) -> None:
        run = self.run
        run.begin_walk(section)
        if section == "resume":
            if not run.world.wheels and self._declared(CALLBACKS):
                send_collisions(run)
            resume_all(run, after_physics=True)
        elif section == "frame":
            self._frame_actions(lambda order: order < AFTER_UPDATE)
            self._start_scripts()
            self._send("Update")
            self._frame_actions(lambda order: order >= AFTER_UPDATE)
            resume_all(run, after_physics=False)
            self._send("LateUpdate")
        else:
            for action in list(run.step_actions.values()):
                run.as_callback(None, action)
            self._start_scripts()
            self._send("FixedUpdate", "FixedUpdateNetwork")
            add_constant_forces(run)
            limit_speed(run)
            send_commands(run)

    def graph(self) -> Graph:
        """Walks a frame and a step until they change nothing that was taken to be fixed."""
        run, variables = self.run, self.variables
        while True:
            if (walk := next(self._walks)) > MOST_WALKS:
                raise LimitError(Remark("The scripts", "keep changing what they hold", run.where))
            variables.has_grown = run.is_stale = False
            run.trace, sections = Trace(), []
            for section in SECTIONS:
                variables.enter()
                with run.flow.trial() as changes:
                    self._section(section)
                if section == "frame":
                    self._frame_changes = dict(changes)
                if walk >= _WALKS_BEFORE_SPREADING:
                    variables.take_in_rows(changes)
                sections.append(self._updates(changes))
                if walk >= _WALKS_BEFORE_SPREADING:
                    variables.spread(sections[-1])
            if not (variables.has_grown or run.is_stale):
                variables.bound_counts(sections)
            if not (variables.has_grown or run.is_stale):
                return self._finished(sections)

    def _updates(self, changes: Changes) -> dict[Port | Stored, Node]:
        cells = set(self.run.port_cells.values())
        ports = {Port(cell.name): changes.pop(cell) for cell in list(changes) if cell in cells}
        stored = {Stored(name): node for name, node in self.variables.updates(changes).items()}
        return dict((*ports.items(), *stored.items()))

    def _finished(self, sections: list[dict[Port | Stored, Node]]) -> Graph:
        run, traces = self.run, (self._start_trace, self.run.trace)
        starts = {name: (n.start, n.given) for name, n in self.variables.numbers.items()}
        facing, outputs = port_vector(run, "rotation", "xyzw"), []
        position, heading = body_place(run.given.world)
        if pointer := facing_object(run, Graph(sections, starts)):
            if pointer.rotation in self._frame_changes:  # Its rate of turn then goes by frames.
                with run.flow.trial():
                    for cell, value in self._frame_changes.items():
                        run.flow.write(cell, value)
                    turned = facing_of(run, pointer, heading)[0].values
                sections[SECTIONS.index("frame")] |= zip(map(Stored, FACING), turned, strict=True)
            facing, heading = facing_of(run, pointer, heading)
            at_start = Quaternion.of(about(UP, heading)).values
            for name, number, first in zip(FACING, facing.values, at_start, strict=True):
                starts[name], sections[-1][Stored(name)] = (first, ZERO), number
                outputs.append(leaf(Stored(name), Kind.FLOAT))
        return Graph(
            sections,
            starts,
            self._settings(),
            outputs,
            [(each, each.known) for t in traces for each in dict.fromkeys(t.guards)],  # type: ignore[misc]
            [each for t in traces for each in t.effects],
            [each for t in traces for each in t.thrown],
            [
                (
                    site.distance,
                    (*site.at_start[0].values, *site.at_start[1].values, site.at_start[2]),
                )
                for site in run.casts.values()
                if site.distance and site.at_start
            ],
            run.frame_rate(),
            port_vector(run, "velocity").dot(facing.axes()[2]),
            self._first_in_play,
            (position, heading),
            {name: found for name, t in list(run.members.items()) if (found := run.options_of(t))},
        )

    def _settings(self) -> dict[str, tuple[Node, Node]]:
        run, found = self.run, {}
        for path, cell in run.settings.items():
            stored = run.parameter(path, cell.value.kind)
            found[path] = cell.value, self.after_start.get(path, stored)
        return found

    def after_failure(self, failure: Remark) -> Graph:
        guards = [(each, each.known or 0.0) for each in self._start_trace.guards]
        settings = {path: (node, node) for path, node in self.after_start.items()}
        return Graph(settings=settings, guards=guards, failure=failure)


def _doubt_base(run: Evaluator, script: Script) -> None:
    """The bases of the usual packages move nothing, but any other may."""
    base, run.where = run.project.outside_base(script.cls), script.cls.where
    if base and not is_behaviour(run, script.cls) and run.is_about_a_car():
        run.affects_physics(run.unknown(f"The base class `{base}`", NO_SOURCE))
