"""What is known so far of an open car's scripts. Working it out is slow, so it comes in stages."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from physics.car.overrides import is_override, overrides_in
from physics.car.scripted import as_started, on_ground, program_of
from physics.car.vehicle import Vehicle
from physics.core.params import Choice, InputError
from workbench.cars.car import Car
from workbench.common.progress import Progress
from workbench.scripting.code import Scripts
from workbench.scripting.overrides import overrides_of, script_values
from workbench.scripting.overwritten import findings_of
from workbench.scripting.remarks import Remark
from workbench.scripting.verdict import Suggestion, Verdict


def own_scripts(vehicle: Vehicle) -> Scripts | None:
    """Scripts that have to be compiled, which those that we carry out ourselves do not."""
    code = vehicle.code
    if not isinstance(code, Scripts):
        return None
    return code if not code.is_known or overrides_in(vehicle.scripts).get("enabled") else None


def needs_compiling(vehicle: Vehicle, changes: Mapping[str, object]) -> bool:
    """An override or a script's switch may make another program, where a number does not."""
    return isinstance(vehicle.code, Scripts) and any(
        is_override(path) or (path.startswith("scripts.") and isinstance(value, bool | Choice))
        for path, value in changes.items()
    )


def is_slow_to_show(vehicle: Vehicle) -> bool:
    """Even a number may open a branch that was left out, or get the scripts to drive."""
    code = own_scripts(vehicle)
    return code is not None and code.is_slow_to_build(vehicle)


def is_slow_to_take(car: Car, changes: Mapping[str, object]) -> bool:
    try:
        return bool(own_scripts(car.vehicle)) and is_slow_to_show(car.with_values(changes).vehicle)
    except InputError:  # The edit itself will tell of it.
        return False


def differs_in_program(present: Vehicle, other: Vehicle) -> bool:
    """Whether going to the other version of a car may need compiling."""
    if not own_scripts(other):
        return False
    changes = dict(script_values(present).items() ^ script_values(other).items())
    return other.code != present.code or needs_compiling(other, changes) or is_slow_to_show(other)


def compile_scripts(vehicle: Vehicle) -> None:
    """Lets panels show the car without delay. It needs no engine."""
    if own_scripts(vehicle):
        findings_of(vehicle)
        as_started(vehicle)


def scripts_drive(vehicle: Vehicle, is_scene: bool) -> bool:
    """After this, a drive takes the car without delay."""
    as_started(vehicle)
    return program_of(on_ground(vehicle, is_scene)) is not None


def suggestions_for(vehicle: Vehicle, progress: Progress) -> list[Suggestion]:
    """With a compiler of its own, or each trial would hold up the panels that use the car's."""
    if not (code := own_scripts(vehicle)) or code.why_built_in(vehicle):
        return []
    if all(code.decision(vehicle).checks):
        return []
    apart = replace(code)
    return apart.suggestions(replace(vehicle, code=apart), progress)


def grounds_of(vehicle: Vehicle) -> object:
    """What the suggestions depend on. Tuning changes none of it."""
    code = own_scripts(vehicle)
    return code and (code, overrides_of(vehicle), code.why_built_in(vehicle))


@dataclass(eq=False)
class ScriptState:
    opened: int = 0  # The document's count, for the car that this is about.
    tried: Vehicle | None = None  # The latest version that has been through the compiler.
    ready: Vehicle | None = None  # The latest version that a drive can take without delay.
    drives: bool | None = None  # Whether the scripts drive that.
    verdict: Verdict | None = None
    judged: Vehicle | None = None  # The version that the verdict is on.
    suggestions: tuple[Suggestion, ...] = ()
    searched: object = None  # The grounds of the suggestions.
    is_reloading: bool = False
    broken: Remark | None = None  # Why the latest saved source is not the one that runs.

    def for_drive(self, vehicle: Vehicle) -> Vehicle | None:
        """The newest version that is ready, if any is yet."""
        return self.ready if own_scripts(vehicle) else vehicle

    def verdict_on(self, vehicle: Vehicle) -> Verdict | None:
        """An earlier version's holds while the car is only being tuned."""
        is_current = self.judged and grounds_of(self.judged) == grounds_of(vehicle)
        return self.verdict if is_current else None

    def suggestions_on(self, vehicle: Vehicle) -> tuple[Suggestion, ...] | None:
        """None until the search has ended."""
        return self.suggestions if self.searched == grounds_of(vehicle) else None

    def give_up(self, vehicle: Vehicle, verdict: Verdict) -> None:
        self.tried, self.ready, self.drives = vehicle, replace(vehicle, code=None), False
        self.judged, self.verdict = vehicle, verdict
        self.searched, self.suggestions = grounds_of(vehicle), ()
