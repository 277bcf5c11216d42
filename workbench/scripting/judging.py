"""Puts into words how a car fares whose scripts have been tried."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from workbench.scripting.checks import Trials
from workbench.scripting.compiler import Compiler
from workbench.scripting.decision import Decision, given_bindings, trials_of
from workbench.scripting.remarks import Remark
from workbench.scripting.verdict import DrivenBy, Verdict

OTHER_FRAME_RATES, FRAME_RATE_TOLERANCE = (30.0, 144.0), 0.05
_VERBS = ("go", "steer", "brake")


class Judge:
    def __init__(self, compiler: Compiler, vehicle: Vehicle, decision: Decision) -> None:
        self._compiler, self._vehicle, self._decision = compiler, vehicle, decision
        self._build, self._trials = compiler.build(vehicle, decision.bindings), Trials(vehicle)

    def on_scripts(self) -> Verdict:
        checks, files = self._trials.checks, self._build.findings.drivers
        headline = f"Driven by your {_listed([PurePosixPath(file).name for file in files])}"
        if failed := [verb for verb, passes in zip(_VERBS, checks, strict=True) if not passes]:
            headline += f", but the car does not {_listed(failed, 'or')}"
        cause = None if checks.drives else self._decision.obstacle
        verdict = self._verdict(DrivenBy.SCRIPTS, headline, cause)
        if not checks.drives:
            return verdict
        return replace(verdict, warnings=(*verdict.warnings, *self._frame_rate_warnings()))

    def on_stand_in(self, is_read: bool) -> Verdict:
        """`is_read` says that the built-in controller has the values of a stock one."""
        cause = self._build.failure or self._decision.obstacle
        cause = cause or Remark("The scripts", "do not drive")
        if is_read:
            start = "Driven by the built-in CarController, with the values of yours"
        elif self._vehicle.wheels:
            start = "A guessed controller stands in"
        else:
            start = "Nothing drives the car"
        driven_by = DrivenBy.BUILT_IN if is_read else DrivenBy.GUESS
        return replace(self._verdict(driven_by, f"{start}. {cause}", cause), where=cause.where)

    def _verdict(self, driven_by: DrivenBy, headline: str, cause: Remark | None) -> Verdict:
        """An exception is a guess too, since what the game has there was seldom read."""
        found = self._build.findings
        return Verdict(
            driven_by,
            headline,
            self._trials.checks,
            bindings=self._decision.bindings.by_control,
            guesses=tuple(filter(None, dict.fromkeys((cause, *found.faults, *found.guesses)))),
            warnings=(*found.notes, *self._unread_sources()),
        )

    def _unread_sources(self) -> Iterator[Remark]:
        found = self._build.findings
        read = {*found.sources, *(f"member:{each.name}" for each in found.members)}
        for control, binding in given_bindings(self._vehicle).items():
            if self._build.program and not read.issuperset(binding.names):
                why = "is not read by any script that moves the car"
                yield Remark(f"`{binding}`", why, pin=f"scripts.input.{control}")

    def _frame_rate_warnings(self) -> Iterator[Remark]:
        rates, delay = [], 1 / min(OTHER_FRAME_RATES) + self._vehicle.simulation.fixed_timestep
        for rate in OTHER_FRAME_RATES:
            other = edited(self._vehicle, {"scripts.frame_rate": rate})
            build = self._compiler.build(other, self._decision.bindings)
            if self._trials.differs_from(trials_of(other, build), FRAME_RATE_TOLERANCE, delay):
                rates.append(f"{rate:g}")
        if rates:
            why = f"depends on the frame rate: it drives over 5 % differently at {_listed(rates)}"
            yield Remark("The car", f"{why} frames a second", pin="scripts.frame_rate")


def _listed(names: list[str], word: str = "and") -> str:
    names = list(dict.fromkeys(names)) or ["scripts"]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if names[1:] else names[0]
