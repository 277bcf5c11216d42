"""A drive as a start state plus inputs, edits and resets, from which any part can be run again."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from physics.car.scripted import on_ground, program_of
from physics.car.vehicle import Vehicle
from physics.core.channels import Controls
from physics.core.records import Records, copied, joined, layout
from physics.sim.engine import Engine, Samples
from physics.sim.script_state import can_skip
from physics.sim.state import resized, state_layout
from workbench.driving.history import KEPT_STEPS
from workbench.tracks.surfaces import Surfaces
from workbench.tracks.track import Place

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
    surfaces: Surfaces
    edits: tuple[Vehicle, ...] = ()  # In order, for a change of model leaves its mark.
    place: Place | None = None  # Where the car was reset to, after the edits.
    # The exact state of a car that was put on another one. A file keeps only its place.
    states: Records | None = field(default=None, compare=False)

    @property
    def manner(self) -> tuple[bool, Surfaces]:
        """What holds until the next cue, beside the car."""
        return self.are_keys, self.surfaces

    def act_on(self, engine: Engine) -> None:
        engine.terrain = self.surfaces.terrain
        for vehicle in self.edits:
            engine.change(vehicle)
        if self.states is not None:
            engine.states = copied(self.states)
        elif self.place:
            engine.settle(self.place.spot, self.place.heading)
            if self.place.speed:
                engine.set_speed(self.place.speed)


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


class StoredStates(NamedTuple):
    """Stands for a keyframe in a run from a file, which this engine may drive differently."""

    step: int
    unpack: Callable[[], Records]  # The state after that step, and after each of the next ones.


class Section(NamedTuple):
    """The steps from one keyframe to the next. Another thread may use it."""

    start: int
    clips: list[Clip]
    states: Callable[[], Records]  # After each step.


@dataclass(frozen=True)
class Excerpt:
    """Part of a tape. It shares nothing that changes, so another thread may run it."""

    surfaces: Surfaces
    vehicle: Vehicle
    states: Records
    lead_in: list[Clip]  # From the keyframe to the start.
    clips: list[Clip]

    def engine_at_start(self) -> Engine:
        engine = Engine(self.vehicle, self.surfaces.terrain)
        engine.states = resized(self.states)
        for clip in self.lead_in:
            clip.play(engine)
        return engine

    def states_after_each_step(self) -> Records:
        """With room for only the variables that are in use."""
        engine, parts, most = self.engine_at_start(), list[Records](), 0
        for cue, controls in self.clips:
            cue.act_on(engine)
            count = engine.variable_count
            parts.append(np.empty(len(controls), state_layout(count)))
            most, rows = max(most, count), parts[-1].view(np.uint8).reshape(len(controls), -1)
            now = engine.states.view(np.uint8)[: rows.shape[1]]
            for step in range(len(controls)):
                engine.run(1, controls[step : step + 1], are_keys=cue.are_keys)
                rows[step] = now
        return joined([resized(part, most) for part in parts] if most else parts)


class Tape:
    """Steps are numbered from the start of the drive, and keep their numbers as old ones go."""

    def __init__(self, kept: int = KEPT_STEPS, most_cues: int = MOST_CUES) -> None:
        self._kept, self._most_cues = kept, most_cues
        self.first = self.end = 0
        self.surfaces = Surfaces()  # What the engine is on. Keep it so.
        self._controls = bytearray()
        self._cues: list[Cue] = []
        self._keyframes: list[Keyframe | StoredStates] = []
        self._edits: list[Vehicle] = []
        self._reset: tuple[Place, Records | None] | None = None

    def note_edit(self, vehicle: Vehicle) -> None:
        """A drag between two steps leaves its first and last cars, however long it is."""
        if len(self._edits) > 1 and _leaves_no_mark(
            self._edits[-2], self._edits[-1], vehicle, self.surfaces.terrain.is_scene
        ):
            self._edits.pop()
        self._edits.append(vehicle)

    def note_reset(self, place: Place, states: Records | None = None) -> None:
        self._edits, self._reset = self._edits[-1:], (place, states)

    def run(self, engine: Engine, controls: Records, *, are_keys: bool, **driving: Any) -> Samples:
        """Runs a step for each of the controls, and records them unless the car diverges.

        With a `driver` and a `line`, what that driver did with the controls is recorded.
        """
        last = self._keyframes[-1] if self._keyframes else None
        is_due = not isinstance(last, Keyframe) or self.end - last.step >= KEYFRAME_STEPS
        keyframes = (
            [Keyframe(self.end, resized(engine.states, engine.variable_count))] if is_due else []
        )
        samples = engine.run(len(controls), controls, are_keys=are_keys, **driving)
        controls = samples.body["controls"] if driving else controls
        self._keyframes += keyframes
        manner = are_keys, self.surfaces
        if self._edits or self._reset or not self._cues or manner != self._cues[-1].manner:
            edits = tuple(self._edits)
            self._cues.append(Cue(self.end, engine.vehicle, *manner, edits, *self._reset or ()))
            self._edits, self._reset = [], None
        self._controls += controls.tobytes()
        self.end += len(controls)
        while len(self._keyframes) > 1 and (
            self.end - self.first > self._kept or len(self._cues) > self._most_cues
        ):
            self._forget_oldest()
        return samples

    def restore(
        self, cues: Sequence[Cue], controls: Records, states: Sequence[StoredStates]
    ) -> None:
        """Fills an empty tape with steps that are not run."""
        self._cues, self._keyframes = list(cues), list(states)
        self._controls, self.end = bytearray(controls.tobytes()), len(controls)

    def cut(self, end: int) -> None:
        """Forgets this step and all that came after it."""
        del self._controls[(end - self.first) * _ROW :]
        del self._cues[bisect_left(self._cues, end, key=_STEP) :]
        del self._keyframes[bisect_left(self._keyframes, end, key=_STEP) :]
        self.end, self._edits, self._reset = end, [], None

    def cue_at(self, step: int) -> Cue:
        """The one in force."""
        return self._cues[self._cue_index(step)]

    def last_reset(self, step: int) -> int:
        """The latest step, up to this one, that followed a reset; or else the oldest one kept."""
        earlier = reversed(self._cues[: self._cue_index(step) + 1])
        return max(next((cue.step for cue in earlier if cue.place), 0), self.first)

    def excerpt(self, start: int, end: int) -> Excerpt:
        """From the state that the step before `start` left."""
        keyframe = self._keyframes[max(bisect_left(self._keyframes, start, key=_STEP) - 1, 0)]
        if isinstance(keyframe, Keyframe):
            return self._excerpt_from(keyframe, start, end)
        if start <= keyframe.step:
            raise ValueError("a file holds no state from before its first step")
        states = copied(keyframe.unpack()[start - 1 - keyframe.step :][:1])
        cue = self.cue_at(start - 1)
        return Excerpt(cue.surfaces, cue.vehicle, states, [], self.clips(start, end))

    def sections(self) -> list[Section]:
        """The whole tape."""
        sections, edges = [], pairwise([*map(_STEP, self._keyframes), self.end])
        for keyframe, (start, end) in zip(self._keyframes, edges, strict=True):
            if isinstance(keyframe, Keyframe):
                states = self._excerpt_from(keyframe, start, end).states_after_each_step
            else:
                states = partial(_first_states, keyframe, end - start)
            sections.append(Section(start, self.clips(start, end), states))
        return sections

    def _excerpt_from(self, keyframe: Keyframe, start: int, end: int) -> Excerpt:
        step, states = keyframe
        lead_in, clips = self.clips(step, start), self.clips(start, end)
        if opening := lead_in or clips:  # The keyframe has its own cue behind it.
            cue, controls = opening[0]
            opening[0] = Clip(replace(cue, edits=(), place=None, states=None), controls)
        cue = self.cue_at(step)
        return Excerpt(cue.surfaces, cue.vehicle, states, lead_in, clips)

    def clips(self, start: int, end: int) -> list[Clip]:
        if start >= end:
            return []
        cues = self._cues[self._cue_index(start) : self._cue_index(end - 1) + 1]
        if cues[0].step < start:
            cues[0] = Cue(start, cues[0].vehicle, *cues[0].manner)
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


def _first_states(stored: StoredStates, count: int) -> Records:
    """Taking over may have cut the others off."""
    return stored.unpack()[:count]


def _leaves_no_mark(before: Vehicle, between: Vehicle, after: Vehicle, is_scene: bool) -> bool:
    """Whether the engine's state would be the same without the edit in between."""
    programs = (program_of(on_ground(each, is_scene)) for each in (before, between, after))
    return _makeup(before) == _makeup(between) and can_skip(*programs)


def _makeup(vehicle: Vehicle) -> object:
    """A change of this restarts the built-in components."""
    return vehicle.model, bool(vehicle.drivetrain)
