"""From a car's scripts and its values to a program."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from threading import Lock, RLock
from time import thread_time

import numpy as np

from physics.car.vehicle import Vehicle
from physics.vm.program import Program
from workbench.common.garbage import without_collections
from workbench.common.priority import waiting, window_first
from workbench.scripting import library
from workbench.scripting.assembling import built
from workbench.scripting.attempts import Compiled, Levels, attempt, exceptions_in, failure_of
from workbench.scripting.build import Build
from workbench.scripting.csharp.classes import Class
from workbench.scripting.csharp.project import Project, SourceFiles
from workbench.scripting.deep_stack import on_deep_stack
from workbench.scripting.evaluator.calls import TOO_LONG
from workbench.scripting.evaluator.core import Budget, Given
from workbench.scripting.graph.folding import Folded
from workbench.scripting.graph.nodes import ZERO, Parameter
from workbench.scripting.library.scene.start_pose import START_GROUND
from workbench.scripting.limits import MOST_STEPS
from workbench.scripting.managers import own_scripts, share_of_inputs_used, starters
from workbench.scripting.overrides import Overrides, overrides_of
from workbench.scripting.parameters import Parameters
from workbench.scripting.world import World

MOST_ATTEMPTS = 6  # Each may bring in more scripts, or an exception that the last one found.
STEPS_FOR_OTHERS = 50_000
_KEPT = 8
SLOW_WALK_SECONDS = 0.4
_PYTHON_DEPTH = 20_000  # Calls 32 deep of syntax 200 deep, at several frames each.


@cache
def _prepare() -> None:
    library.register_all()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_DEPTH))


class Compiler:
    """Keeps what it has compiled, so that an edit to a number is quick. Threads may share it."""

    def __init__(self, world: World, files: SourceFiles) -> None:
        self.world, self.files = world, files
        self._project = Project(files, world.symbols)
        self._kept: list[tuple[object, Compiled]] = []
        self._stand_ins: dict[str, Class] = {}
        # A walk may take seconds, and an edit that needs none must not wait for one.
        self._walking, self._folding = RLock(), Lock()
        self._slowest_walk = 0.0  # s

    def build(self, vehicle: Vehicle, levels: Levels | None = None) -> Build:
        """With the vehicle's values and overrides. It never raises, and needs no machine."""
        _prepare()
        overrides, values = overrides_of(vehicle), Parameters(vehicle, self.world)
        with np.errstate(all="ignore"):
            compiled, folded = self._fitting(overrides, levels, values)
            with window_first(self._folding):
                return built(compiled, folded, values, len(vehicle.wheels))

    def is_slow_to_build(self, vehicle: Vehicle) -> bool:
        """Whether its values take a branch that no walk has followed, in code that is long."""
        if self._slowest_walk < SLOW_WALK_SECONDS:
            return False
        with np.errstate(all="ignore"):
            found, _ = self._among_kept(
                overrides_of(vehicle), None, Parameters(vehicle, self.world)
            )
        return found is None

    def scene_program(self, vehicle: Vehicle, levels: Levels | None) -> Program | None:
        """With the car at its file's own height, and on ground that has layers and tags.

        If what those lead to cannot be run, it goes without them. None if neither would matter.
        """
        _prepare()
        overrides, values = overrides_of(vehicle), Parameters(vehicle, self.world)
        with np.errstate(all="ignore"):
            compiled, folded = self._fitting(overrides, levels, values)
            compilers = [self._with_labels] if compiled.reads_labels else []
            if any(node.tag == Parameter(START_GROUND) for node in folded.linked.nodes):
                compilers.append(self)
            values = Parameters(vehicle, self.world, is_scene=True)
            for each in compilers:
                compiled, folded = each._fitting(overrides, levels, values)
                with window_first(each._folding):
                    program = built(compiled, folded, values, len(vehicle.wheels)).program
                if program:
                    return program
        return None

    @cached_property
    def _with_labels(self) -> "Compiler":
        """It walks the code anew, so that no trace of a tag's branch is in the usual program."""
        return Compiler(replace(self.world, has_labels=True), self.files)

    def _fitting(
        self, overrides: Overrides, levels: Levels | None, values: Parameters
    ) -> tuple[Compiled, Folded]:
        """The same whatever was asked for before: pins only ever add to the unpinned compile."""
        key = overrides.starts, overrides.runs
        if overrides.pins and not any(k == key and not each.given.pins for k, each in self._kept):
            self._fitting(replace(overrides, pins=()), None, values)
        seen = {each for _, each in self._kept}
        found, joined = self._among_kept(overrides, levels, values)
        if found:
            return found
        with waiting(), self._walking:
            if any(each not in seen for _, each in self._kept):  # Another thread has walked.
                return self._fitting(overrides, levels, values)
            with without_collections():
                compiled, folded = self._compile(overrides, levels, values, joined)
            with self._folding:
                self._kept = [(key, compiled), *self._kept[: _KEPT - 1]]
        return compiled, folded

    def _among_kept(
        self, overrides: Overrides, levels: Levels | None, values: Parameters
    ) -> tuple[tuple[Compiled, Folded] | None, tuple[str, ...] | None]:
        """One that fits, and the other scripts that the last one tried had running."""
        key, pins, joined = (overrides.starts, overrides.runs), dict(overrides.pins), None
        with window_first(self._folding):
            for their_key, compiled in (kept := self._kept):
                if their_key != key or compiled.given.pins not in ({}, pins):
                    continue
                joined = compiled.given.joined
                folded = compiled.folded(overrides, levels, values)
                is_new = exceptions_in(folded) - compiled.given.throwing or compiled.wanted(folded)
                may_be_mended = compiled.graph.failure and compiled.given.pins != pins
                if folded.keeps_guards and not (is_new or may_be_mended):
                    self._kept = [(key, compiled), *(row for row in kept if row[1] is not compiled)]
                    return (compiled, folded), joined
        return None, joined

    @on_deep_stack
    def _compile(
        self,
        overrides: Overrides,
        levels: Levels | None,
        values: Parameters,
        joined: tuple[str, ...] | None,
    ) -> tuple[Compiled, Folded]:
        """`joined` is None until it has been found which other scripts the car needs."""
        sources = levels(ZERO) if levels else {}
        bound = frozenset(n.removeprefix("member:") for n in sources if n.startswith("member:"))
        pins, starts, runs = map(dict, (overrides.pins, overrides.starts, overrides.runs))
        world = replace(self.world, scripts=own_scripts(self.world, self.files))
        given = Given(world, self._project, values, pins, starts, runs, bound, joined or ())
        given, budget = replace(given, stand_ins=self._stand_ins), Budget()

        def fold(compiled: Compiled) -> Folded:
            return compiled.folded(overrides, levels, values)

        start = thread_time()
        best = _with_all_it_needs(given, budget, fold)
        self._slowest_walk = max(self._slowest_walk, thread_time() - start)
        if (failure := failure_of(*best)) and failure.why == TOO_LONG:
            budget.reserve = 0
            best = _with_all_it_needs(replace(given, is_thorough=True), budget, fold)
        if joined is None and not failure:
            others = starters(best[0], self.files)
            if others and (used := share_of_inputs_used(best[0], values)) < 0.5:
                given = replace(given, joined=(*others, *best[0].given.joined))
                started = _with_all_it_needs(given, budget, fold)
                if not failure_of(*started) and share_of_inputs_used(started[0], values) > used:
                    return started
        return best


def _with_all_it_needs(
    given: Given, budget: Budget, fold: Callable[[Compiled], Folded]
) -> tuple[Compiled, Folded]:
    best = None
    for _ in range(MOST_ATTEMPTS):
        compiled, folded = attempt(given, budget, fold)
        if best and failure_of(compiled, folded) and not failure_of(*best):
            break  # The car is better off without the scripts that last joined.
        best, earlier = (compiled, folded), given
        used = MOST_STEPS - budget.steps  # A manager may set up a whole game; we need it less.
        budget.reserve = max(budget.steps - used - STEPS_FOR_OTHERS, 0)
        if wanted := compiled.wanted(folded):
            given = replace(given, joined=tuple(dict.fromkeys((*given.joined, *wanted))))
        elif thrown := exceptions_in(folded) - given.throwing:
            given = replace(given, throwing=given.throwing | thrown)
        if given is earlier:
            break
    assert best
    compiled, folded = best
    throwing = compiled.given.throwing | exceptions_in(folded)
    compiled.given = replace(compiled.given, throwing=throwing)
    compiled.idle -= set(compiled.wanted(folded))
    return best
