"""A car that is being driven live: wall time goes in, and fixed steps and poses come out."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from physics.channels import BodySample, WheelSample
from physics.engine import DivergedError, Engine, Samples
from physics.ground import FLAT, Terrain
from physics.telemetry import Run
from physics.vectors import Quat, Vec3
from physics.vehicle import Vehicle
from workbench.history import History
from workbench.keyboard import Keyboard
from workbench.pad import Pad
from workbench.proving_ground import START, Place
from workbench.tape import KEYFRAME_STEPS, Clip, Tape

LONGEST_CATCH_UP = 1.0  # After a longer stall the car drops the time rather than leap, s.
MOST_SUBSTEPS = 1_000_000  # Of all wheels in one catch-up.


def longest_catch_up(vehicle: Vehicle) -> float:
    """A car that costs more than real time to run slows down, so that a window still answers."""
    settings = vehicle.simulation
    substeps = max(settings.steps_below_threshold, settings.steps_above_threshold)
    steps = MOST_SUBSTEPS / (substeps * len(vehicle.wheels))
    return min(steps * settings.fixed_timestep, LONGEST_CATCH_UP)


@dataclass(frozen=True)
class Moment:
    """What to draw: the pose and the wheels between the last two steps, and the last sample."""

    position: Vec3  # Of the body's origin.
    rotation: Quat
    body: BodySample
    wheels: Sequence[WheelSample]


class Drive:
    def __init__(self, vehicle: Vehicle, terrain: Terrain = FLAT, place: Place = START) -> None:
        self.engine = Engine(vehicle, terrain)
        self.keyboard = Keyboard()
        self.pad = Pad(self.keyboard.pedals)
        self._keys_drive = True
        self.history = History(len(vehicle.wheels))
        self.tape = Tape()
        self.failure = ""  # Why the car has stopped, until the next edit or reset.
        self.resets = 0  # Goes up whenever the car jumps, so that a camera can jump with it.
        self.place = place
        self._steps_since_reset = 0
        self.reset()

    @property
    def vehicle(self) -> Vehicle:
        return self.engine.vehicle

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
            self.tape.first + 1 + bisect_left(self.recorded().body["t"], time), self.tape.end
        )

    def seek(self, time: float) -> None:
        """Shows a recorded moment, and loses nothing."""
        self.history.hidden = self.tape.end - self.cursor_at(time)
        self._owed, self._steps_taken = self._timestep, self._steps_since_reset

    def take_over(self) -> None:
        """Drives on from the moment shown with the car as it is now, and forgets what followed."""
        if not self.is_rewound:
            return
        cursor, vehicle = self.cursor, self.vehicle
        then = self.tape.excerpt(self.engine.terrain, cursor, cursor).engine_at_start()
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

    def load(self, clips: Sequence[Clip], time: float, distance: float) -> None:
        """Drives these in place of its own past. The first has a reset, at this time."""
        vehicle = self.vehicle
        self.history, self.tape, self.failure = History(len(vehicle.wheels)), Tape(), ""
        self.engine.state.time, self.engine.state.distance = time, distance
        for cue, controls in clips:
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
        car = self.tape.cue_at(self.cursor).vehicle if self.is_rewound else self.vehicle
        return car.simulation.fixed_timestep

    def change(self, vehicle: Vehicle) -> None:
        """An edit, which acts between two steps."""
        other_wheels = len(vehicle.wheels) != len(self.vehicle.wheels)
        self.engine.change(vehicle)
        if other_wheels:
            self.history, self.tape = History(len(vehicle.wheels)), Tape()
        self.tape.note_edit(vehicle)
        if other_wheels or self.failure:
            self.reset()

    def reset(self) -> None:
        """Back to its place, at rest. Keys that are down stay down."""
        self.engine.settle(self.place.spot, self.place.heading)
        self.tape.note_reset(self.place)
        self.history.hidden = 0
        self.keyboard.pedals.reverse = False
        self.failure, self._owed, self._steps_since_reset = "", 0.0, 0
        self._steps_taken = 0
        self.resets += 1
        self.step()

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
        if self.failure:
            return
        last = self.history.last(1).body
        speed = float(last["forward_speed"][0]) if self._steps_since_reset else 0.0
        if self.keyboard.is_touched or self.pad.is_touched:  # The last one used keeps the car.
            self._keys_drive = self.keyboard.is_touched
        controls = (self.keyboard if self._keys_drive else self.pad).controls(speed)
        try:
            self.history.append(self.tape.run(self.engine, controls, are_keys=self._keys_drive))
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
        turn = np.array([between(*body[name][[0, -1]]) for name in ("qx", "qy", "qz", "qw")])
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
