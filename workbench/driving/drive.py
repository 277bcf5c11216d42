"""A car that is being driven live: wall time goes in, and fixed steps and poses come out."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.core.channels import BodySample, WheelSample
from physics.core.records import Records, copied, joined
from physics.core.vectors import Quat, Vec3
from physics.sim.engine import DivergedError, Engine, Samples
from physics.sim.placing import NoGroundError
from physics.sim.scripts import MOST_FRAMES
from physics.sim.telemetry import Run
from physics.vm.program import Program
from workbench.driving.history import History
from workbench.driving.keyboard import Keyboard
from workbench.driving.pad import Pad
from workbench.driving.tape import KEYFRAME_STEPS, Clip, Cue, Excerpt, StoredStates, Tape
from workbench.tracks.surfaces import Surfaces
from workbench.tracks.track import FLAT_GROUND, Place, Track

LONGEST_CATCH_UP = 1.0  # After a longer stall the car drops the time rather than leap, s.
SAME_TIME = 1e-7  # Clocks that add up different timesteps round differently, s.
MOST_SUBSTEPS = 1_000_000  # Of all wheels in one catch-up.
OPS_A_SUBSTEP = 40  # So many of the scripts' ops take about as long.


def longest_catch_up(vehicle: Vehicle) -> float:
    """A car that costs more than real time to run slows down, so that a window still answers."""
    settings, program = as_started(vehicle).simulation, program_of(vehicle) or Program()
    substeps = max(settings.steps_below_threshold, settings.steps_above_threshold)
    frames = min(program.frame_rate * settings.fixed_timestep, MOST_FRAMES)
    ops = len(program.resume) + frames * len(program.frame) + len(program.fixed)
    steps = MOST_SUBSTEPS / (substeps * max(len(vehicle.wheels), 1) + ops / OPS_A_SUBSTEP)
    return min(steps * settings.fixed_timestep, LONGEST_CATCH_UP)


@dataclass(frozen=True)
class Moment:
    """What to draw: the pose and the wheels between the last two steps, and the last sample."""

    position: Vec3  # Of the body's origin.
    rotation: Quat
    body: BodySample
    wheels: Sequence[WheelSample]


class StoredSteps(NamedTuple):
    """Part of a run from a file."""

    samples: Samples
    controls: Records
    states: Callable[[], Records]  # After each step.


class Drive:
    def __init__(
        self,
        vehicle: Vehicle,
        track: Track = FLAT_GROUND,
        place: Place | None = None,
        surfaces: Surfaces | None = None,
    ) -> None:
        self.track, self.engine = track, Engine(vehicle)
        self.keyboard = Keyboard()
        self.pad = Pad(self.keyboard.pedals)
        self._keys_drive = True
        self.driver: Callable[[Drive], None] | None = None  # Takes each step in place of the user.
        self.history = History(len(vehicle.wheels))
        self.tape = Tape()
        self._lay(surfaces or Surfaces(track))
        self.failure = ""  # Why the car has stopped, until the next edit or reset.
        self.caveat = ""  # For a drive from a file: how it may differ from what was driven.
        self.resets = 0  # Goes up whenever the car jumps, so that a camera can jump with it.
        self.place = place or track.places[0]
        self._steps_since_reset = 0
        self.reset()

    @property
    def vehicle(self) -> Vehicle:
        return self.engine.vehicle

    @property
    def surfaces(self) -> Surfaces:
        return self.tape.surfaces

    @property
    def shown_surfaces(self) -> Surfaces:
        """Those of the moment that is shown."""
        return self.tape.cue_at(self.cursor - 1).surfaces if self.is_rewound else self.surfaces

    @property
    def is_rewound(self) -> bool:
        """Whether a past moment is shown. Time then plays the recording, until `take_over`."""
        return self.history.hidden > 0

    @property
    def cursor(self) -> int:
        """The number of steps up to the moment that is shown."""
        return self.tape.end - self.history.hidden

    @property
    def time(self) -> float:
        """Of the moment that is shown."""
        times = self.history.last(1).body["t"]
        return float(times[0] if len(times) else self.engine.state.time)

    def recorded(self) -> Samples:
        """The steps on the tape, whatever moment is shown. Good until the next step."""
        return self.history.with_hidden(self.tape.end - self.tape.first)

    def cursor_at(self, time: float) -> int:
        """For the first recorded moment at or after this time, or else the last."""
        return min(
            self.tape.first + 1 + bisect_left(self.recorded().body["t"], time - SAME_TIME),
            self.tape.end,
        )

    def seek(self, time: float) -> None:
        """Shows a recorded moment, and loses nothing."""
        self.history.hidden = self.tape.end - self.cursor_at(time)
        self._owed, self._steps_taken = self._timestep, self._steps_since_reset

    def take_over(self) -> None:
        """Drives on from the moment shown with the car as it is now, and forgets what followed."""
        if self.is_rewound:
            self._go_on_from(self.cursor)

    def _go_on_from(self, cursor: int) -> None:
        vehicle = self.vehicle
        then = self.tape.excerpt(cursor, cursor).engine_at_start()
        self.engine.change(then.vehicle)
        self.engine.states = then.states
        self.tape.cut(cursor)
        self.history.drop_hidden()
        self._go_on_as(vehicle)

    def _go_on_as(self, vehicle: Vehicle) -> None:
        """From the end of the tape, where the engine has been put."""
        end = self.tape.end
        self._steps_since_reset = self._steps_taken = end - self.tape.last_reset(end - 1)
        self.keyboard.pedals.reverse = bool(self.history.last(1).body["controls"]["reverse"][0])
        self.failure = ""
        if vehicle != self.vehicle:
            self.change(vehicle)

    def restore(self, cues: Sequence[Cue], parts: Iterable[StoredSteps]) -> None:
        """Takes these in place of its own past, and runs none of them."""
        self.forget_past()
        controls, states = [], []
        for part in parts:
            states.append(StoredStates(len(self.history), part.states))
            controls.append(part.controls)
            self.history.append(part.samples)
        self.tape.restore(cues, joined(controls), states)
        self._lay(cues[-1].surfaces)
        self._go_on_from(self.tape.end)

    def replay(self, clips: Sequence[Clip], time: float, distance: float) -> None:
        """Drives these in place of its own past. The first has a reset, at this time."""
        vehicle = self.vehicle
        self.forget_past()
        self.engine.state.time, self.engine.state.distance = time, distance
        for cue, controls in clips:
            self._lay(cue.surfaces)
            cue.act_on(self.engine)
            for edit in cue.edits:
                self.tape.note_edit(edit)
            if cue.place:
                self.tape.note_reset(cue.place)
            for part in np.split(controls, range(KEYFRAME_STEPS, len(controls), KEYFRAME_STEPS)):
                self.history.append(self.tape.run(self.engine, part, are_keys=cue.are_keys))
        self._go_on_as(vehicle)

    @property
    def _timestep(self) -> float:
        if not self.is_rewound:
            return self.engine.timestep
        return as_started(self.tape.cue_at(self.cursor).vehicle).simulation.fixed_timestep

    def change(self, vehicle: Vehicle) -> None:
        """An edit, which acts between two steps."""
        other_wheels = len(vehicle.wheels) != len(self.vehicle.wheels)
        self.engine.change(vehicle)
        if other_wheels:
            self.forget_past()
        self.tape.note_edit(vehicle)
        if other_wheels or self.failure:
            self.reset()

    def change_surfaces(self, surfaces: Surfaces) -> None:
        """An edit of the ground, which acts between two steps."""
        self._lay(surfaces)
        if self.failure:
            self.reset()

    def _lay(self, surfaces: Surfaces) -> None:
        self.tape.surfaces, self.engine.terrain = surfaces, surfaces.terrain

    def reset(self) -> None:
        """Back to its place, at rest. Keys that are down stay down."""
        try:
            self.engine.settle(self.place.spot, self.place.heading)
        except NoGroundError as error:
            self.failure = str(error)
            return
        self.tape.note_reset(self.place)
        self.keyboard.pedals.reverse = False
        self._count_reset()
        self.step()

    def put_at(self, place: Place, states: Records) -> None:
        """Goes on from a state that no step led to, and forgets the steps after its time."""
        later = len(self.history) - bisect_right(
            self.history.with_hidden(len(self.history)).body["t"], states["time"][0] + SAME_TIME
        )
        if later < self.tape.end - self.tape.first:
            self.tape.cut(self.tape.end - later)
            self.history.hidden = later
            self.history.drop_hidden()
        else:
            self.forget_past()
        self.engine.states = copied(states)
        self.tape.note_edit(self.vehicle)
        self.tape.note_reset(place, states)
        self._count_reset()

    def last_step(self) -> Excerpt | None:
        """None for a run from a file that has only one, for it holds no state from before that."""
        with suppress(ValueError):
            return self.tape.excerpt(self.tape.end - 1, self.tape.end)
        return None

    def forget_past(self) -> None:
        surfaces = self.surfaces
        self.history, self.tape = History(len(self.vehicle.wheels)), Tape()
        self._lay(surfaces)

    def _count_reset(self) -> None:
        self.history.hidden = self._steps_since_reset = self._steps_taken = 0
        self.failure, self._owed = "", 0.0
        self.resets += 1

    def advance(self, seconds: float) -> None:
        """Runs the whole steps that fit, and carries the rest over."""
        self._owed += min(seconds, LONGEST_CATCH_UP)
        while self._owed >= self._timestep and (self.is_rewound or not self.failure):
            self._owed -= self._timestep
            self.step()

    def step(self) -> None:
        if self.is_rewound:
            self.history.hidden -= 1
            return
        if self.driver and not self.failure:
            self.driver(self)
        elif not self.failure:
            controls = self.asked_for()
            self.step_with(controls, are_keys=self._keys_drive)

    def asked_for(self) -> Records:
        """The controls from the keyboard or the pad. The last one used keeps the car."""
        last = self.history.last(1).body
        speed = float(last["forward_speed"][0]) if self._steps_since_reset else 0.0
        if self.keyboard.is_touched or self.pad.is_touched:
            self._keys_drive = self.keyboard.is_touched
        return (self.keyboard if self._keys_drive else self.pad).controls(speed)

    def step_with(self, controls: Records, *, are_keys: bool = False, **driving: Any) -> None:
        try:
            self.history.append(self.tape.run(self.engine, controls, are_keys=are_keys, **driving))
            self._steps_since_reset += 1
        except DivergedError as error:
            self.failure = str(error)

    def take_steps(self) -> Samples:
        """The steps since the last call or reset. Good until the next step."""
        new, self._steps_taken = (
            self._steps_since_reset - self._steps_taken,
            self._steps_since_reset,
        )
        return self.history.last(new)

    def moment(self) -> Moment | None:
        """None only for a car that diverged in its very first step."""
        has_jumped = self._steps_since_reset <= 1
        if self.is_rewound:
            cue = self.tape.cue_at(self.cursor - 1)
            has_jumped = bool(cue.place) and cue.step == self.cursor - 1
        body, wheels = self.history.last(1 if has_jumped else 2)
        if not len(body):
            return None
        share = min(self._owed / self._timestep, 1.0)

        def between(before: Any, after: Any) -> Any:
            return before + share * (after - before)

        position = [float(between(*body[name][[0, -1]])) for name in ("px", "py", "pz")]
        was, now = np.array([body[name][[0, -1]] for name in ("qx", "qy", "qz", "qw")]).T
        turn = between(was if was @ now >= 0.0 else -was, now)  # Scripts may flip all four signs.
        shown = wheels[-1].copy()
        for name in ("jounce", "angle", "steer_deg"):
            shown[name] = between(wheels[0][name], wheels[-1][name])
        rotation = Quat(*(turn / np.linalg.norm(turn)).tolist())
        return Moment(Vec3(*position), rotation, body[-1].copy(), shown)

    def run(self, seconds: float | None = None) -> Run:
        """The telemetry of the last seconds, or of all that is kept. Good until the next step."""
        if seconds is None:
            return Run(self.vehicle, self.history.last())
        return Run(self.vehicle, self.history.since(self.time - seconds))

    def between(self, start: float, end: float) -> Run:
        """The telemetry between two times, whatever moment is shown. Good until the next step."""
        body, wheels = self.history.with_hidden(len(self.history))
        rows = slice(bisect_left(body["t"], start), bisect_right(body["t"], end + SAME_TIME))
        return Run(self.vehicle, Samples(body[rows], wheels[rows]))
