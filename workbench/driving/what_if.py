"""A stretch of a drive, run again from its starting state with another car or other surfaces."""

from dataclasses import dataclass, replace
from functools import cache
from math import dist
from typing import NamedTuple

import numpy as np

from physics.car.adapting import STANDARD_GRAVITY
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.sim.engine import DivergedError, Samples, joined_samples
from physics.sim.telemetry import Run
from workbench.cars.merging import merged
from workbench.driving.drive import Drive
from workbench.driving.history import KEPT_STEPS
from workbench.driving.keyboard import REST_SPEED
from workbench.driving.tape import Clip, Cue, Excerpt
from workbench.tracks.surfaces import Surfaces


class Metrics(NamedTuple):
    time: float | None  # To cover the recorded distance, s. None for a car that never would.
    exit_speed: float  # m/s
    peak_g: float  # Forward and sideways together.
    peak_slip_angle: float  # Of the body, °.
    end_moved: float  # From where the recorded stretch ended, m.


class Outcome(NamedTuple):
    run: Run
    metrics: Metrics | None  # None after a failure.
    failure: str
    samples: Samples


@dataclass(frozen=True)
class Stretch:
    """A copy, which another thread may rerun while the drive goes on."""

    excerpt: Excerpt
    before: Samples  # The one step that left the starting state.
    driven: Samples

    @classmethod
    def of(cls, drive: Drive, start: float, end: float) -> "Stretch | None":
        """None if no step lies between these times."""
        first, last, oldest = drive.cursor_at(start), drive.cursor_at(end), drive.tape.first
        if first >= last:
            return None
        before, driven = (
            Samples(*(rows[a - oldest : b - oldest].copy() for rows in drive.recorded()))
            for a, b in ((first - 1, first), (first, last))
        )
        return cls(drive.tape.excerpt(first, last), before, driven)

    @property
    def vehicle(self) -> Vehicle:
        """The car as it was at the end."""
        return self.excerpt.clips[-1].cue.vehicle

    def part(self, start: int, end: int) -> "Stretch":
        """Between two of its own steps."""
        lead_in, clips = _split(_split(self.excerpt.clips, end)[0], start)
        excerpt = replace(self.excerpt, lead_in=self.excerpt.lead_in + lead_in, clips=clips)
        before = Samples(*(rows[start - 1 : start] for rows in self.driven))
        driven = Samples(*(rows[start:end] for rows in self.driven))
        return Stretch(excerpt, before if start else self.before, driven)

    def recorded(self) -> Outcome:
        return self._outcome(self.vehicle, [self.driven])

    def rerun(self, vehicle: Vehicle, surfaces: Surfaces | None = None) -> Outcome:
        """What has changed since the stretch ended holds throughout; its own edits still happen."""
        engine, parts = self.excerpt.engine_at_start(), list[Samples]()

        @cache
        def tuned(then: Vehicle) -> Vehicle:
            if then == self.vehicle:
                return vehicle
            return then if vehicle == self.vehicle else merged(self.vehicle, vehicle, then)

        @cache
        def laid(then: Surfaces) -> Surfaces:
            last = self.excerpt.clips[-1].cue.surfaces
            return then.with_changes(last, surfaces) if surfaces else then

        try:
            engine.change(tuned(engine.vehicle))
            owed, room = 0.0, KEPT_STEPS
            for cue, controls in self.excerpt.clips:
                old, new = (
                    as_started(car).simulation.fixed_timestep
                    for car in (cue.vehicle, tuned(cue.vehicle))
                )
                owed += len(controls) * old
                count = max(round(owed / new), 0)
                owed, room = owed - count * new, room - count
                if room < 0:
                    raise InputError("at this timestep the stretch is too long; mark a shorter one")
                cue = replace(cue, edits=tuple(map(tuned, cue.edits)), surfaces=laid(cue.surfaces))
                if count:
                    held = ((np.arange(count) + 0.5) * new / old).astype(int)
                    parts.append(Clip(cue, controls.take(held, mode="clip")).play(engine))
                else:
                    cue.act_on(engine)
        except DivergedError as error:
            return self._outcome(vehicle, [*parts, error.samples], str(error))
        except InputError as error:
            return self._outcome(vehicle, parts, str(error))
        return self._outcome(vehicle, parts)

    def _outcome(self, vehicle: Vehicle, parts: list[Samples], failure: str = "") -> Outcome:
        """Its run opens with the starting state."""
        run = Run(vehicle, samples := joined_samples([self.before, *parts]))
        return Outcome(run, None if failure else self._metrics(run), failure, samples)

    def _metrics(self, run: Run) -> Metrics:
        end, after = self.driven.body[-1], slice(min(1, len(run["t"]) - 1), None)
        return Metrics(
            time=_time_to(run, float(end["distance"])),
            exit_speed=float(run["speed"][-1]),
            peak_g=float(np.hypot(run["long_accel"], run["lat_accel"])[after].max())
            / STANDARD_GRAVITY,
            peak_slip_angle=float(np.degrees(np.abs(run["sideslip"][after]).max())),
            end_moved=dist(*zip(*((run[n][-1], end[n]) for n in ("px", "py", "pz")), strict=True)),
        )


def _split(clips: list[Clip], steps: int) -> tuple[list[Clip], list[Clip]]:
    """So many steps, and the rest."""
    head, tail = [], []
    for cue, controls in clips:
        if steps > 0:
            head.append(Clip(cue, controls[:steps]))
        if steps < len(controls):
            rest = Cue(cue.step + steps, cue.vehicle, *cue.manner) if steps > 0 else cue
            tail.append(Clip(rest, controls[max(steps, 0) :]))
        steps -= len(controls)
    return head, tail


def _time_to(run: Run, distance: float) -> float | None:
    """A car that falls short covers the rest at its exit speed, if it is still rolling."""
    times, short, speed = run["t"] - run["t"][0], distance - run["distance"][-1], run["speed"][-1]
    if short <= 0.0:
        return float(np.interp(distance, run["distance"], times))
    return float(times[-1] + short / speed) if speed > REST_SPEED else None
