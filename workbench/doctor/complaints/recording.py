"""The last seconds of a user's drive: what happened, why, and a fix that a replay proves."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.world.ground import Terrain
from workbench.analysis.manoeuvres import Outcome
from workbench.cars.car import Car
from workbench.common.sentences import kmh
from workbench.doctor.complaints.case import Case, Reading, finding_of, remark
from workbench.doctor.complaints.drive_log import DriveLog
from workbench.doctor.complaints.events import Event, events_in
from workbench.doctor.finding import Finding
from workbench.driving.drive import Drive
from workbench.driving.what_if import Stretch
from workbench.tracks.track import Track

SECONDS = 12.0
LEAD_IN, RUN_OUT = 2.5, 3.0  # Of a replay, before and after the event begins, s.
STIRRING, FALLING = 0.5, 15.0  # m/s


@dataclass(frozen=True, eq=False)
class Recording:
    """A copy, which another thread may examine while the drive goes on."""

    stretch: Stretch

    @classmethod
    def of(cls, drive: Drive) -> "Recording":
        """Up to the moment shown. Standing still since, a long fall or a reset does not lose it."""
        body = drive.recorded().body[: drive.cursor - drive.tape.first]
        if len(moving := np.flatnonzero((body["speed"] > STIRRING) & (body["vy"] > -FALLING))):
            last, times, oldest = int(moving[-1]), body["t"], drive.tape.first
            reset = drive.tape.last_reset(oldest + last)
            end = min(int(np.searchsorted(times, times[last] + 1.0)), len(times) - 1)
            while (later := drive.tape.last_reset(oldest + end)) > reset:
                end = later - oldest - 1
            start = max(times[reset - oldest], times[end] - SECONDS)
            stretch = Stretch.of(drive, float(start), float(times[end]))
            if stretch and times[end] - start >= 0.5 and len(stretch.driven.body) > 2:
                return cls(stretch)
        raise InputError("drive first, and ask when something has gone wrong")


@dataclass(frozen=True)
class Incident(Finding):
    """It is shown by the user's own inputs, on the user's track."""

    moment: Stretch

    @property
    def track(self) -> Track:
        return self.moment.excerpt.surfaces.track

    def shown_on(self, vehicle: Vehicle) -> Outcome:
        return Outcome({}, "", self.moment.rerun(vehicle).samples, _terrain(self.moment))

    __eq__, __hash__ = object.__eq__, object.__hash__  # A stretch holds arrays.


def _terrain(stretch: Stretch) -> Terrain:
    return stretch.excerpt.clips[-1].cue.surfaces.terrain


def what_happened(
    car: Car, recording: Recording, between_runs: Callable[[], None] = lambda: None
) -> list[Incident]:
    """In the order in which they happened. The car may have been edited since."""
    stretch = recording.stretch
    drive = DriveLog(stretch.vehicle, stretch.driven)
    with np.errstate(all="ignore"):
        events = events_in(drive, _terrain(stretch))
        found = [_incident(car, stretch, drive, event, between_runs) for event in events]
    text = (
        f"In {len(drive) * drive.dt:.0f} s at up to "
        + kmh(drive["speed"].max())
        + f" it cornered at {drive.cornering.max():.2f} g at the most, and the tail went out "
        f"{drive.tail.max():.0f}°. If it felt wrong all the same, choose what is wrong."
    )
    nothing = remark(car, "nothing", "Nothing stands out", text, None)
    return found or [Incident(**vars(nothing), moment=stretch)]


def _incident(
    car: Car, stretch: Stretch, drive: DriveLog, event: Event, between_runs: Callable[[], None]
) -> Incident:
    start = max(event.step - event.build_up - drive.steps(LEAD_IN), 0)
    moment = stretch.part(start, min(event.step + drive.steps(RUN_OUT), len(drive)))
    rerun = partial(_replayed, moment, between_runs)
    case = Case(DriveLog(stretch.vehicle, moment.driven), rerun)
    reading = event.read(case)
    if car.vehicle != case.vehicle and (cure := reading.cure):
        now = case.log_of(car.vehicle)
        if not now:
            reading = Reading(reading.text + " The car as it is now cannot replay that.")
        elif cure.figure(now) <= cure.enough:
            reading = Reading(reading.text + " With your edits since, " + cure.result(now) + ".")
        else:
            case = Case(now, rerun)
            reading = event.read(case)
            reading = reading._replace(text="Replayed with your edits since. " + reading.text)
    finding = finding_of(car, case, reading, event.name, event.title, None, between_runs)
    return Incident(**vars(finding), moment=moment)


def _replayed(
    moment: Stretch, between_runs: Callable[[], None], vehicle: Vehicle
) -> DriveLog | None:
    between_runs()
    outcome = moment.rerun(vehicle)
    is_whole = not outcome.failure and len(outcome.samples.body) > 2
    return DriveLog(vehicle, outcome.samples) if is_whole else None
