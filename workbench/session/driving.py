"""Keeps both cars' drives in step with the clock, with each other and with their documents."""

from dataclasses import replace
from math import hypot
from time import perf_counter

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.sim.engine import Samples
from workbench.driving.auto_driver import AutoDriver
from workbench.driving.drive import Drive, longest_catch_up
from workbench.driving.follower import Follower
from workbench.driving.keyboard import Key
from workbench.driving.lap_practice import Practise, practise
from workbench.driving.pad import PadState
from workbench.session.course import Course
from workbench.session.slot import CarSlot
from workbench.session.surfaces import SurfacesDocument
from workbench.tracks.line_timer import LineTimer
from workbench.tracks.starts import place_of
from workbench.tracks.track import LapLine, Place, Track

APART = 25.0  # Lapping cars that are further apart than this are put together again, m.
FALL_SECONDS = 4.0  # For so long after it, a fall is spoken of.
REJOIN_POINTS = 45  # How near the start line that happens, in points of the middle line.


class Driving:
    """A keeps the time, and B follows it."""

    def __init__(self, a: CarSlot, b: CarSlot, track: Track) -> None:
        self._a, self._b = a, b
        self.surfaces = SurfacesDocument(track)
        self.surfaces.subscribe(self._follow_surfaces)
        self.course = Course(track)
        self.place = self._start = self._start_of_a()
        self._fall: tuple[Drive, int, float] | None = None  # With its resets and time just after.
        self.follower: Follower | None = None
        self.paused = self.takes_path = self.is_auto = False
        self.pace = 1.0  # The car's seconds in one of the clock's.
        self.slow_pace = 0.25  # The last one chosen below 1.
        self.held: set[Key] = set()
        self._pad = PadState()
        self._opened = [0, 0]
        # A window gets scripts ready in the background. Without one, a drive compiles them.
        self.waits_for_scripts = False
        self.practise: Practise = practise  # A window does this in the background too.
        self._standing_in: set[Drive] = set()  # For cars whose scripts are not ready yet.
        self._resets = {"A": 0, "B": 0}  # As each lap timer last saw them.
        self.clock = perf_counter()  # When the cars last caught up.

    @property
    def track(self) -> Track:
        return self.course.track

    @property
    def lap(self) -> LapLine | None:
        return self.course.lap

    @property
    def has_just_fallen(self) -> bool:
        if not self._fall:
            return False
        drive, resets, time = self._fall
        return (
            drive is self._a.drive and resets == drive.resets and drive.time - time < FALL_SECONDS
        )

    @property
    def drives(self) -> list[Drive]:
        return [slot.drive for slot in (self._a, self._b) if slot.drive]

    @property
    def is_waiting(self) -> bool:
        """Time stands still until A's scripts are first ready."""
        return self._a.drive in self._standing_in

    def start(self) -> None:
        """Call it once the engine is ready."""
        self.surfaces.use_own()
        was_at_start, self._start = self.place == self._start, self._start_of_a()
        self.place = self._start if was_at_start else self.place
        self._lead_with(self._new_drive(self._a))

    def set_track(self, track: Track) -> None:
        """Both cars start afresh there."""
        was_driving = bool(self._a.drive)
        self._leave_for(track)
        if was_driving:
            self.start()

    def _leave_for(self, track: Track) -> None:
        self._a.drive = self._b.drive = self.follower = None
        self.course, self.is_auto = Course(track), False
        self.place = self._start = self._start_of_a()
        self.surfaces.use_track(track)

    def _start_of_a(self) -> Place:
        return self.course.start_for(self._a.document.car)

    def set_start(self) -> None:
        """Where A stands at the moment shown."""
        self.course.mark(start=self._here("My Start"))
        self._return_to(self._start_of_a())

    def set_lap_line(self) -> None:
        self._mark_line(self._here("Lap Line"))

    def forget_marks(self) -> None:
        self.course.mark(start=None)
        self._mark_line(None)
        self._return_to(self._start_of_a())

    def _return_to(self, start: Place) -> None:
        self.place = self._start = start
        for drive in self.drives:
            drive.place = start

    def _mark_line(self, line: Place | None) -> None:
        self.set_auto(False)
        self.course.mark(lap_line=line)
        for slot in (self._a, self._b):
            slot.laps = self.course.new_laps() if slot.drive else None

    def _here(self, name: str) -> Place:
        drive = self._a.drive
        if drive and (moment := drive.moment()):
            pose = moment.position, moment.rotation
            if place := place_of(name, self.track.terrain, drive.vehicle, *pose):
                return place
        raise InputError("there is no ground under the car")

    def show_recording(self, drive: Drive) -> None:
        """A drive of A takes the place of the present one, at its first moment."""
        if drive.track is not self.track:
            self._leave_for(drive.track)
        self.surfaces.borrow(drive.surfaces)
        drive.place, self.is_auto = self.place, False
        self._lead_with(drive)
        self.seek(0.0)

    def follow_documents(self) -> None:
        a, b = self._a, self._b
        if not a.drive:
            return
        if self._opened[0] != a.document.opened or (self.is_waiting and self._ready(a)):
            self.start()
        elif self._opened[1] != b.document.opened or (
            b.drive in self._standing_in and self._ready(b)
        ):
            self._start_b()
        for slot in (a, b):
            if slot.drive and (vehicle := self._ready(slot)) and slot.drive.vehicle != vehicle:
                self.catch_up()
                slot.drive.change(vehicle)
        self._follow()

    def _ready(self, slot: CarSlot) -> Vehicle | None:
        vehicle = slot.document.vehicle
        return slot.scripts.for_drive(vehicle) if self.waits_for_scripts else vehicle

    def swap(self) -> None:
        """Call it as the documents swap. A car that has diverged cannot keep the time."""
        a, b = self._a, self._b
        if self.follower and not any(drive.failure for drive in self.drives):
            a.drive, b.drive = b.drive, a.drive
            self._opened = [a.document.opened, b.document.opened]
            self.follower.swap()
            a.laps, b.laps = b.laps, a.laps
            self._resets = {"A": self._resets["B"], "B": self._resets["A"]}

    def catch_up(self) -> None:
        """Runs the steps that the wall clock says are due."""
        before, self.clock = self.clock, perf_counter()
        if self.drives and not (self.paused or self.is_waiting):
            longest = min(longest_catch_up(drive.vehicle) for drive in self.drives)
            self.advance(min(self.pace * (self.clock - before), longest))
        else:
            self._follow()

    def advance(self, seconds: float) -> None:
        if self._a.drive:
            self._a.drive.advance(seconds)
            self._catch_fall(self._a.drive)
            self._follow()

    def step(self) -> None:
        if self._a.drive:
            self._a.drive.step()
            self._catch_fall(self._a.drive)
            self._follow()

    def set_paused(self, paused: bool) -> None:
        self.catch_up()
        self.paused = paused

    def set_pace(self, pace: float) -> None:
        self.catch_up()
        self.pace, self.slow_pace = pace, pace if pace < 1.0 else self.slow_pace

    def hold(self, keys: set[Key]) -> None:
        """A key acts from this moment, however slowly frames come."""
        self.catch_up()
        if keys - self.held:
            self.set_auto(False)
        self.held = keys
        for drive in self.drives:
            drive.keyboard.held = keys

    def move_pad(self, state: PadState) -> None:
        if any(state):
            self.set_auto(False)
        self._pad = state
        for drive in self.drives:
            drive.pad.move(state)

    def set_auto(self, is_on: bool) -> None:
        """Gives each car to a driver who laps the circuit, or back to the user."""
        if is_on == self.is_auto or not (lap := self.lap):
            return
        self.take_over()
        self.is_auto = is_on
        self._seat_drivers()
        if is_on:
            self.place = lap.grid
            for drive in self.drives:
                drive.place = self.place
            if self._a.drive and not AutoDriver(lap).can_start(self._a.drive):
                self._a.drive.reset()
        self.rejoin(self.takes_path)

    def _seat_drivers(self) -> None:
        lap = self.lap
        for drive in self.drives:
            drive.keyboard.pedals.reverse &= not self.is_auto
            if not (lap and self.is_auto):
                drive.driver = None
            elif not drive.driver:
                drive.driver = AutoDriver(lap, self.practise).step

    def reset(self, place: Place | None = None) -> None:
        """Later resets, and other cars, start from that place too."""
        if place and place != self.place:
            self.set_auto(False)
        self.place = place or self.place
        for drive in self.drives:
            drive.place = self.place
        if self._a.drive:
            self._a.drive.reset()
            self._follow()

    def seek(self, time: float) -> None:
        if self._a.drive:
            self._a.drive.seek(time)
            self._follow()

    def take_over(self) -> bool:
        """Whether a past moment was shown, from which both cars now drive on."""
        if not (self._a.drive and self._a.drive.is_rewound):
            return False
        self._a.drive.take_over()
        if self.follower:
            self.follower.take_over()
        for slot in (self._a, self._b):
            if slot.laps:
                slot.laps.restart()
        return True

    def rejoin(self, takes_path: bool) -> None:
        """Puts B on A, to follow its path from there or else to get the same inputs."""
        self.takes_path = takes_path
        if self.follower:
            self.follower.takes_path = takes_path and not self.is_auto
            self.follower.rejoin()
            self._follow()

    def take_steps(self, letter: str = "A") -> Samples:
        """A car's steps since the last call, which also go to its lap timer."""
        slot = self._a if letter == "A" else self._b
        assert slot.drive
        steps = slot.drive.take_steps()
        if slot.laps:
            if self._resets[letter] != slot.drive.resets:
                self._resets[letter] = slot.drive.resets
                slot.laps.restart()
            slot.laps.follow(steps.body)
        if slot is self._a and isinstance(slot.laps, LineTimer) and slot.laps.driven:
            if not self.is_auto:  # A driver who followed their own laps would drift.
                self.course.lap = slot.laps.driven
            slot.laps.driven = None
        return steps

    def _has_fallen(self, drive: Drive) -> bool:
        scene = self.track.scene
        return bool(scene and drive.engine.state.body.position.y < scene.bottom)

    def _catch_fall(self, drive: Drive) -> None:
        if not drive.is_rewound and self._has_fallen(drive):
            drive.reset()
            self._fall = drive, drive.resets, drive.time

    def _follow_surfaces(self) -> None:
        if stale := [drive for drive in self.drives if drive.surfaces != self.surfaces.now]:
            self.catch_up()
            for drive in stale:
                drive.change_surfaces(self.surfaces.now)
            self._follow()

    def _follow(self) -> None:
        if self.follower:
            self.follower.follow()
            is_lost = self._has_fallen(self.follower.drive) and not self.follower.leader.is_rewound
            if is_lost or (self.is_auto and self._is_b_due_back(self.follower)):
                self.follower.rejoin()

    def _is_b_due_back(self, follower: Follower) -> bool:
        """Just before A's start line, and never before B has had a whole lap of its own."""
        lap, laps = self.lap, self._b.laps
        is_timed = laps and laps.crossings > 1 and self._resets["B"] == follower.drive.resets
        if not (lap and is_timed) or follower.leader.is_rewound:
            return False
        a, b = (drive.engine.state.body.position for drive in self.drives)
        to_go = len(lap.middle) - lap.nearest(a.x, a.z)[0]
        return 3 < to_go < REJOIN_POINTS and hypot(a.x - b.x, a.z - b.z) > APART

    def _new_drive(self, slot: CarSlot) -> Drive:
        ready = self._ready(slot)
        vehicle = ready or replace(slot.document.vehicle, code=None)
        drive = Drive(vehicle, self.track, self.place, self.surfaces.now)
        self._standing_in &= set(self.drives)
        if not ready:
            self._standing_in.add(drive)
        drive.keyboard.held = self.held
        drive.pad.move(self._pad)
        return drive

    def _lead_with(self, drive: Drive) -> None:
        self._a.drive, self._opened[0] = drive, self._a.document.opened
        self._a.laps = self.course.new_laps()
        self._start_b()
        self.clock = perf_counter()

    def _start_b(self) -> None:
        a, b = self._a, self._b
        self._opened[1], self.follower = b.document.opened, None
        b.drive = self._new_drive(b) if b.car else None
        b.laps = self.course.new_laps() if b.car else None
        self._seat_drivers()
        if a.drive and b.drive:
            self.follower = Follower(b.drive, a.drive)
            self.follower.takes_path = self.takes_path and not self.is_auto
