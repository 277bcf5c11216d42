"""A drive as a start state plus inputs, edits and resets, from which any part can be run again."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from physics.channels import Controls
from physics.engine import Engine, Samples
from physics.ground import Terrain
from physics.records import Records, layout
from physics.vehicle import Vehicle
from workbench.history import KEPT_STEPS
from workbench.proving_ground import Place

KEYFRAME_STEPS = 250
MOST_CUES = 10_000  # A drag makes one a step, and each holds a car.
_ROW = layout(Controls).itemsize
_STEP = attrgetter("step")


@dataclass(frozen=True)
class Cue:
    """What happened just before a step, and how the car is driven from there on."""

    step: int
    vehicle: Vehicle
    are_keys: bool
    edits: tuple[Vehicle, ...] = ()  # In order, for a change of model leaves its mark.
    place: Place | None = None  # Where the car was reset to, after the edits.

    def act_on(self, engine: Engine) -> None:
        for vehicle in self.edits:
            engine.change(vehicle)
        if self.place:
            engine.settle(self.place.spot, self.place.heading)


class Clip(NamedTuple):
    """Steps with nothing between them, which the engine runs in one call."""

    cue: Cue
    controls: Records

    def play(self, engine: Engine) -> Samples:
        self.cue.act_on(engine)
        return engine.run(len(self.controls), self.controls, are_keys=self.cue.are_keys)


class Keyframe(NamedTuple):
    step: int
    states: Records  # Before that step, and after its cue.


@dataclass(frozen=True)
class Excerpt:
    """Part of a tape. It shares nothing that changes, so another thread may run it."""

    terrain: Terrain
    vehicle: Vehicle
    states: Records
    lead_in: list[Clip]  # From the keyframe to the start.
    clips: list[Clip]

    def engine_at_start(self) -> Engine:
        engine = Engine(self.vehicle, self.terrain)
        engine.states = self.states.copy()
        for clip in self.lead_in:
            clip.play(engine)
        return engine


class Tape:
    """Steps are numbered from the start of the drive, and keep their numbers as old ones go."""

    def __init__(self, kept: int = KEPT_STEPS, most_cues: int = MOST_CUES) -> None:
        self._kept, self._most_cues = kept, most_cues
        self.first = self.end = 0
        self._controls = bytearray()
        self._cues: list[Cue] = []
        self._keyframes: list[Keyframe] = []
        self._edits: list[Vehicle] = []
        self._place: Place | None = None

    def note_edit(self, vehicle: Vehicle) -> None:
        """A drag between two steps leaves its first and last cars, however long it is."""
        if len(self._edits) > 1 and _makeup(self._edits[-1]) == _makeup(self._edits[-2]):
            self._edits.pop()
        self._edits.append(vehicle)

    def note_reset(self, place: Place) -> None:
        self._edits, self._place = self._edits[-1:], place

    def run(self, engine: Engine, controls: Records, *, are_keys: bool) -> Samples:
        """Runs a step for each of the controls, and records them unless the car diverges."""
        is_due = not self._keyframes or self.end - self._keyframes[-1].step >= KEYFRAME_STEPS
        keyframes = [Keyframe(self.end, engine.states.copy())] if is_due else []
        samples = engine.run(len(controls), controls, are_keys=are_keys)
        self._keyframes += keyframes
        if self._edits or self._place or not self._cues or are_keys != self._cues[-1].are_keys:
            edits = tuple(self._edits)
            self._cues.append(Cue(self.end, engine.vehicle, are_keys, edits, self._place))
            self._edits, self._place = [], None
        self._controls += controls.tobytes()
        self.end += len(controls)
        while len(self._keyframes) > 1 and (
            self.end - self.first > self._kept or len(self._cues) > self._most_cues
        ):
            self._forget_oldest()
        return samples

    def cut(self, end: int) -> None:
        """Forgets this step and all that came after it."""
        del self._controls[(end - self.first) * _ROW :]
        del self._cues[bisect_left(self._cues, end, key=_STEP) :]
        del self._keyframes[bisect_left(self._keyframes, end, key=_STEP) :]
        self.end, self._edits, self._place = end, [], None

    def cue_at(self, step: int) -> Cue:
        """The one in force."""
        return self._cues[self._cue_index(step)]

    def last_reset(self, step: int) -> int:
        """The latest step, up to this one, that followed a reset; or else the oldest one kept."""
        earlier = reversed(self._cues[: self._cue_index(step) + 1])
        return max(next((cue.step for cue in earlier if cue.place), 0), self.first)

    def excerpt(self, terrain: Terrain, start: int, end: int) -> Excerpt:
        """From the state that the step before `start` left."""
        index = max(bisect_left(self._keyframes, start, key=_STEP) - 1, 0)
        step, states = self._keyframes[index]
        lead_in, clips = self.clips(step, start), self.clips(start, end)
        if opening := lead_in or clips:  # The keyframe has its own cue behind it.
            cue, controls = opening[0]
            opening[0] = Clip(replace(cue, edits=(), place=None), controls)
        return Excerpt(terrain, self.cue_at(step).vehicle, states, lead_in, clips)

    def clips(self, start: int, end: int) -> list[Clip]:
        if start >= end:
            return []
        cues = self._cues[self._cue_index(start) : self._cue_index(end - 1) + 1]
        if cues[0].step < start:
            cues[0] = Cue(start, cues[0].vehicle, cues[0].are_keys)
        rows = self._controls[(start - self.first) * _ROW : (end - self.first) * _ROW]
        controls = np.frombuffer(rows, layout(Controls))
        parts = np.split(controls, [cue.step - start for cue in cues[1:]])
        return [Clip(cue, part) for cue, part in zip(cues, parts, strict=True)]

    def _cue_index(self, step: int) -> int:
        return bisect_right(self._cues, step, key=_STEP) - 1

    def _forget_oldest(self) -> None:
        del self._keyframes[0]
        first = self._keyframes[0].step
        del self._controls[: (first - self.first) * _ROW]
        del self._cues[: self._cue_index(first)]
        self.first = first


def _makeup(vehicle: Vehicle) -> object:
    """An edit that leaves this alone leaves the engine's state alone."""
    return vehicle.model, bool(vehicle.drivetrain)
