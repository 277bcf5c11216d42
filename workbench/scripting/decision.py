"""Whether a car's scripts can drive it, found by compiling them and trying them out."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from physics.car.scripted import FixedCode
from physics.car.vehicle import Vehicle
from workbench.scripting.attempts import Levels
from workbench.scripting.bindings import Binding, Bindings, binding_of
from workbench.scripting.build import Build, Findings, with_settings
from workbench.scripting.checks import Checks, Trials
from workbench.scripting.compiler import Compiler
from workbench.scripting.default_bindings import BindingFinder
from workbench.scripting.overrides import overrides_of
from workbench.scripting.remarks import Remark


@dataclass(frozen=True)
class Decision:
    can_run: bool = False  # They compile, and write to physics.
    checks: Checks = field(default_factory=Checks)
    bindings: Bindings = field(default_factory=Bindings)
    obstacle: Remark | None = None  # Why they do not drive.
    steering_lock: float | None = None
    driven: tuple[bool, ...] = ()


def trials_of(vehicle: Vehicle, build: Build) -> Trials:
    return Trials(replace(with_settings(vehicle, build.settings), code=FixedCode(build.program)))


def given_bindings(vehicle: Vehicle) -> dict[str, Binding]:
    return {name: binding_of(name, text) for name, text in overrides_of(vehicle).inputs}


class Attempt(NamedTuple):
    decision: Decision
    findings: Findings
    trials: Trials | None = None


def decide(compiler: Compiler, vehicle: Vehicle, earlier: Attempt | None = None) -> Attempt:
    """With the vehicle's values and overrides. A source that is miswritten is an InputError.

    An earlier attempt on much the same car spares the trials that would come out the same.
    """
    given: dict[str, Any] = given_bindings(vehicle)
    built = cache(lambda levels: compiler.build(vehicle, levels))
    before = earlier.decision.bindings if earlier else Bindings()
    build = built(replace(before, **given) if given or earlier else None)
    if build.program is None:
        return Attempt(Decision(obstacle=build.failure), build.findings)
    if not build.findings.drivers:
        idle = Remark("The scripts", "set no torque or force, and do not move the car")
        return Attempt(Decision(obstacle=next(iter(build.findings.faults), idle)), build.findings)

    @cache
    def tried(levels: Levels) -> Trials:
        return trials_of(vehicle, built(levels))

    is_familiar = bool(earlier and {*build.findings.sources} <= {*earlier.findings.sources})
    bindings = BindingFinder(build.findings, given, tried).best(is_familiar)
    bound, trials = built(bindings), tried(bindings)
    checks = trials.checks
    if bound.program is None:
        return Attempt(Decision(obstacle=bound.failure), bound.findings)
    obstacle = None if checks.drives else _obstacle(bound, bindings, checks)
    decision = Decision(True, checks, bindings, obstacle, trials.steering_lock, trials.driven)
    return Attempt(decision, bound.findings, trials)


def _obstacle(build: Build, bindings: Bindings, checks: Checks) -> Remark:
    if build.findings.faults:
        return build.findings.faults[0]
    control, failing = ("steer", "turn as it is steered") if checks.goes else ("throttle", "go")
    why = f"run, but the car does not {failing}"
    if getattr(bindings, control):  # Then a flag or a gear is a likelier cause than the source.
        return Remark("The scripts", why)
    why += f": they read no key, axis or action for the {control.replace('steer', 'steering')}"
    return Remark("The scripts", why, pin=f"scripts.input.{control}")
