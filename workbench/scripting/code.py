"""A car's scripts as its vehicle carries them.

Much of the app imports this, and the compiler is slow to import, so that is left until it is used.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.vm.program import Program
from workbench.common.progress import Progress
from workbench.common.recent import Recent
from workbench.scripting.build import Build, with_settings
from workbench.scripting.checks import Checks, Trials
from workbench.scripting.csharp.project import SourceFiles
from workbench.scripting.field_paths import check_names, path_in_force
from workbench.scripting.known import without_built_in_parts
from workbench.scripting.overrides import script_values
from workbench.scripting.remarks import Remark
from workbench.scripting.verdict import DrivenBy, Suggestion, Verdict
from workbench.scripting.world import World

if TYPE_CHECKING:
    from workbench.scripting.compiler import Compiler
    from workbench.scripting.decision import Decision

_OVERRIDES = tuple(f"scripts.{g}." for g in ("pin", "start", "input", "run", "frame_rate"))
_TORQUE_COMPONENTS = {
    "drivetrain": "Drivetrain",
    "traction_control": "Traction Control",
    "anti_lock_brakes": "Anti-Lock Brakes",
}


@dataclass(frozen=True)
class Scripts:
    """Nothing is compiled until it is asked for."""

    digest: str  # Of all the rest.
    world: World = field(compare=False, repr=False)
    files: SourceFiles = field(compare=False, repr=False)
    imported: Vehicle = field(compare=False, repr=False)  # As its file has it, without code.
    is_known: bool = False  # We carry these scripts out ourselves, unless the user says otherwise.

    def __reduce__(self) -> tuple[object, ...]:
        """With what has been decided, so that the tuner's workers do not decide it again."""
        given = (self.digest, self.world, self.files, self.imported, self.is_known)
        return _unpickled, given, {"_decisions": self._decisions}

    @cached_property
    def compiler(self) -> "Compiler":
        from workbench.scripting.compiler import Compiler

        return Compiler(self.world, self.files)

    @cached_property
    def _decisions(self) -> Recent["Decision"]:
        return Recent(256)  # The doctor's trials must not push out the car's own.

    @cached_property
    def _recent(self) -> Recent[Any]:
        return Recent(64)

    @cached_property
    def _has_stock_controller(self) -> bool:
        """Then the import has read its values into the built-in one."""
        objects, components = self.world.objects, self.world.components
        owner = objects.get(components[self.world.body].owner)
        own = (components[key] for key in (owner.components if owner else ()) if key in components)
        return any("m_FullTorqueOverAllWheels" in each.data for each in own)

    def build(self, vehicle: Vehicle) -> Build:
        """What the scripts set and guess, whoever drives. It needs no machine."""
        made: Build = self._recent.get(
            ("build", vehicle), lambda: self.compiler.build(self._as_run(vehicle))
        )
        return made

    def is_slow_to_build(self, vehicle: Vehicle) -> bool:
        is_built, vehicle = self._recent.kept(("build", vehicle)), self._as_run(vehicle)
        if self._needs_deciding(vehicle):
            return True
        return not is_built and self.compiler.is_slow_to_build(vehicle)

    def _needs_deciding(self, vehicle: Vehicle) -> bool:
        """Scripts that do not drive are tried out again with each new value."""
        if self.why_built_in(vehicle):
            return False
        found = (self._decisions.kept(tuple(each.items())) for each in self._grounds(vehicle))
        return next((each is None for each in found if not each or each.checks.drives), False)

    def _as_run(self, vehicle: Vehicle) -> Vehicle:
        is_from_source = self.is_known and _forced(vehicle)
        return without_built_in_parts(vehicle, self.world) if is_from_source else vehicle

    def path_in_force(self, vehicle: Vehicle, path: str) -> str:
        return path_in_force(
            self.world, self.files, vehicle, path, lambda: self.build(vehicle).findings
        )

    def check(self, vehicle: Vehicle) -> None:
        """A control's source or an enum's name that is miswritten is an InputError."""
        from workbench.scripting.decision import given_bindings

        given_bindings(vehicle)
        check_names(self.world, self.files, vehicle)

    def started(self, vehicle: Vehicle) -> Vehicle:
        if self.is_known and not _forced(vehicle):  # The import has read what they set.
            return replace(vehicle, code=None)
        vehicle = self._as_run(vehicle)
        made: Vehicle = self._recent.get(
            ("started", vehicle), lambda: with_settings(vehicle, self.build(vehicle).settings)
        )
        return made

    def program(self, vehicle: Vehicle) -> Program | None:
        vehicle = self._as_run(vehicle)
        made: Program | None = self._recent.get(("program", vehicle), lambda: self._linked(vehicle))
        return made

    def scene_program(self, vehicle: Vehicle) -> Program | None:
        vehicle = self._as_run(vehicle)
        usual = self.program(vehicle)
        found = usual and self.compiler.scene_program(vehicle, self.decision(vehicle).bindings)
        if not (usual and found):
            return None
        return replace(
            found, steering_lock=usual.steering_lock, driven=usual.driven, rays=usual.rays
        )

    def verdict(self, vehicle: Vehicle) -> Verdict:
        """Drives the car for some seconds, so the window asks for it in the background."""
        vehicle = self._as_run(vehicle)
        made: Verdict = self._recent.get(("verdict", vehicle), lambda: self._judged(vehicle))
        return made

    def suggestions(self, vehicle: Vehicle, progress: Progress | None = None) -> list[Suggestion]:
        """Best first. It may take many seconds; `progress` cancels it by raising."""
        from workbench.scripting.search import Search

        if self.why_built_in(vehicle) or all(self.decision(vehicle).checks):
            return []

        def prove(values: Mapping[str, object]) -> Checks | None:
            changed = edited(vehicle, {path: str(value) for path, value in values.items()})
            checks = Trials(changed).checks if self.program(changed) else Checks()
            return checks if checks.drives else None

        if not self.program(vehicle) and (checks := prove({"scripts.enabled": True})):
            label = "Let the scripts drive, as they can with the values that you have changed"
            return [Suggestion(label, {"scripts.enabled": True}, checks)]
        ground = replace(self.imported, scripts=vehicle.scripts, code=self)
        return Search(self.compiler, ground, progress).suggestions(prove)

    def why_built_in(self, vehicle: Vehicle) -> str:
        """Why the scripts are not even tried; empty if they are. It compiles nothing."""
        forced = _forced(vehicle)
        if self.is_known and not forced:
            return "which does what your scripts do"
        if self.is_known or not vehicle.wheels:
            return ""
        if vehicle.model is not Model.WHEEL_COLLIDER:
            return f"because your scripts do not run on the {vehicle.model.key} model"
        if forced:
            return ""
        switched_off = "because your scripts are switched off" if forced is False else ""
        return self._why_handed_over(vehicle) or switched_off

    def _why_handed_over(self, vehicle: Vehicle) -> str:
        # Alone it says nothing: the guess of a new import follows the mass.
        if _forced(vehicle) is False and vehicle.car_controller != self.imported.car_controller:
            return "because Car Controller values were entered in place of your scripts"
        for name, label in _TORQUE_COMPONENTS.items():
            if getattr(vehicle, name) and not getattr(self.imported, name):
                return f"because {label} sets the wheels' torques in place of your scripts"
        return ""

    def decision(self, vehicle: Vehicle) -> "Decision":
        """Made on the imported values, so that tuning never changes who drives.

        Only if the scripts do not drive with those are the user's own values tried.
        """
        failed = []
        for values in self._grounds(vehicle):
            found = self._decisions.get(tuple(values.items()), partial(self._decided, values))
            if found.checks.drives:
                return found
            failed.append(found)
        return max(failed, key=lambda each: each.can_run)

    def _grounds(self, vehicle: Vehicle) -> Iterator[dict[str, Any]]:
        was, now = script_values(self.imported), script_values(vehicle)
        changed = {path: now[path] for path in sorted(now) if now[path] != was.get(path)}
        changed.pop("scripts.enabled", None)
        overrides = {p: v for p, v in changed.items() if f"{p}.".startswith(_OVERRIDES)}
        yield overrides
        switches = {p: v for p, v in changed.items() if not isinstance(v, float) or not was.get(p)}
        yield overrides | switches
        yield changed

    def _decided(self, values: dict[str, Any]) -> "Decision":
        from workbench.scripting.decision import decide

        return decide(self.compiler, edited(replace(self.imported, code=self), values)).decision

    def _linked(self, vehicle: Vehicle) -> Program | None:
        from workbench.scripting.decision import trials_of

        if self.why_built_in(vehicle):
            return None
        decision = self.decision(vehicle)
        has_to = _forced(vehicle) or not vehicle.wheels
        if not (decision.checks.drives or (decision.can_run and has_to)):
            return None
        build = self.compiler.build(vehicle, decision.bindings)
        if build.program is None:
            return None
        lock, driven = decision.steering_lock, decision.driven
        if vehicle.scripts != self.imported.scripts:  # Such as the steer angle, or the drive.
            trials = trials_of(vehicle, build)
            lock, driven = trials.steering_lock or lock, trials.driven if trials.goes else driven
        if len(driven) != len(vehicle.wheels):
            driven = (True,) * len(vehicle.wheels)
        lock = lock or build.program.steering_lock
        return replace(build.program, steering_lock=lock, driven=driven)

    def _judged(self, vehicle: Vehicle) -> Verdict:
        from workbench.scripting.judging import Judge

        if why := self.why_built_in(vehicle):
            return self._built_in(vehicle, why, Trials(vehicle))
        judge = Judge(self.compiler, vehicle, self.decision(vehicle))
        if self.program(vehicle):
            return judge.on_scripts()
        return judge.on_stand_in(is_read=self._has_stock_controller)

    def _built_in(self, vehicle: Vehicle, why: str, trials: Trials) -> Verdict:
        is_own_model = vehicle.model is Model.WHEEL_COLLIDER
        is_read = self.is_known or self._has_stock_controller
        is_guess = is_own_model and not (is_read or self._why_handed_over(vehicle))
        name = "a guessed controller" if is_guess else "the built-in controller"
        if not is_own_model:
            name = "the built-in model"
        guesses = () if self.is_known else (Remark("The scripts", f"do not drive the car, {why}"),)
        driven_by = DrivenBy.GUESS if is_guess else DrivenBy.BUILT_IN
        return Verdict(driven_by, f"Driven by {name}, {why}", trials.checks, guesses=guesses)


def _unpickled(*given: Any) -> Scripts:
    """A worker is sent the same scripts with every car, and compiles them only once."""
    return _first_alike(Scripts(*given))


@lru_cache(maxsize=4)
def _first_alike(code: Scripts) -> Scripts:
    return code


def _forced(vehicle: Vehicle) -> bool | None:
    forced: bool | None = script_values(vehicle).get("scripts.enabled")
    return forced
