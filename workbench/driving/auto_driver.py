"""A driver who laps a live car, so that the user's hands are free to tune it."""

from math import cos, sin

from physics.car.vehicle import Vehicle
from physics.core.records import Records
from physics.core.vectors import Vec3, length
from physics.sim.engine import controls_of
from physics.world.ground import Terrain
from workbench.driving.drive import Drive
from workbench.driving.lap_practice import AHEAD, EFFORTS, MARGIN, Practise, Practised, practise
from workbench.tracks.driving_line import LEAD_IN, driven_line, driving_line
from workbench.tracks.starts import footing
from workbench.tracks.track import LapLine, Place

HEADROOM = 1.0  # Above the body on a lap that was driven, m.
RUN_OFF = 9.0  # Further than this beyond the road's edge, the car is lost, m.
LOST_SECONDS, STUCK_SECONDS = 1.5, 4.0  # Long enough to see what went wrong.
STUCK_SPEED = 0.3  # m/s
BEHIND = 8  # The points of the line that one step needs behind the car.
SHIFT_UP, SHIFT_DOWN, SHIFT_SECONDS = 0.92, 0.45, 1.0  # The first two are of the highest rpm.


class AutoDriver:
    """Finds its pace anew at the start line and after a spin.

    In between it drives an edited car as it drove the old one, so lost grip shows as a slide.
    """

    def __init__(self, lap: LapLine, practise: Practise = practise) -> None:
        self._lap, self._practise = lap, practise
        self._line: Records | None = None
        self._practised = Practised()
        self._driver = self._practised.driver
        self._practising: tuple[Vehicle, Terrain] | None = None
        self._point = self._resets = 0
        self._in_trouble = self._since_shift = 0.0  # s
        self._spins = 0  # Of this very car. Each slows the driver down.
        self._vehicle: Vehicle | None = None

    def can_start(self, drive: Drive) -> bool:
        """Whether the car is on the circuit and faces the right way."""
        return not drive.failure and not self._is_lost(drive, *self._nearest(drive))

    def step(self, drive: Drive) -> None:
        (point, gap), state, dt = self._nearest(drive), drive.engine.state, drive.engine.timestep
        if self._line is None or point < self._point - len(self._lap.middle) // 2:
            self._start_practice(drive)
        self._line = self._planned()
        self._point, is_lost = point, self._is_lost(drive, point, gap)
        self._resets = drive.resets
        is_stuck = length(drive.engine.seen.velocity) < STUCK_SPEED
        self._in_trouble = self._in_trouble + dt if is_lost or is_stuck else 0.0
        if self._in_trouble > (LOST_SECONDS if is_lost else STUCK_SECONDS):
            self._put_back(drive)
        elif is_lost:
            drive.step_with(controls_of(brake=1.0))
        else:
            state.driver.nearest = 0
            ahead = self._line[LEAD_IN + point - BEHIND : LEAD_IN + point + AHEAD]
            drive.step_with(controls_of(shift=self._shift(drive)), driver=self._driver, line=ahead)

    def _start_practice(self, drive: Drive) -> None:
        if drive.vehicle != self._vehicle:
            self._vehicle, self._spins = drive.vehicle, 0
        self._practising = drive.vehicle, drive.engine.terrain

    def _planned(self) -> Records:
        """Until a practice has ended, it drives by the one before."""
        if self._practising and (found := self._practise(*self._practising, self._lap)):
            self._practising, self._practised, self._driver = None, found, found.driver
        elif self._line is not None:
            return self._line
        care = 0.9**self._spins
        if self._lap.speeds is not None:
            return driven_line(self._lap, MARGIN * care)
        effort = max(self._practised.effort * care, EFFORTS[0])
        return driving_line(self._lap, effort, self._practised.speed_cap)

    def _nearest(self, drive: Drive) -> tuple[int, float]:
        position = drive.engine.state.body.position
        is_under_way = self._line is not None and self._resets == drive.resets
        after = self._point if is_under_way and self._lap.speeds is not None else None
        return self._lap.nearest(position.x, position.z, after)

    def _is_lost(self, drive: Drive, point: int, gap: float) -> bool:
        axes, heading = drive.engine.seen.axes, self._lap.heading(point)
        facing = axes.forward.x * sin(heading) + axes.forward.z * cos(heading)
        return bool(gap > self._lap.width / 2 + RUN_OFF or facing < 0.0 or axes.up.y < 0.3)

    def _put_back(self, drive: Drive) -> None:
        self._line, self._in_trouble, self._spins = None, 0.0, self._spins + 1
        home, (x, z) = drive.place, self._lap.middle[self._point].tolist()
        spot = Vec3(x, 0.0, z)
        if self._lap.heights is not None:
            spot = spot._replace(y=float(self._lap.heights[self._point]) + HEADROOM)
            spot = ground.point if (ground := footing(drive.engine.terrain, spot)) else spot
        drive.place = Place("Back on the circuit", spot, self._lap.heading(self._point))
        drive.reset()
        drive.place = home

    def _shift(self, drive: Drive) -> float:
        """The gear lever, for a manual gearbox."""
        gearbox, systems = drive.vehicle.drivetrain, drive.engine.state.systems
        self._since_shift += drive.engine.timestep
        if not gearbox or gearbox.automatic or self._since_shift < SHIFT_SECONDS:
            return 0.0
        revs = systems.rpm / gearbox.max_rpm
        up = systems.gear < 1 or (revs > SHIFT_UP and systems.gear < len(gearbox.gear_ratios))
        down = systems.gear > 1 and revs < SHIFT_DOWN
        if up or down:
            self._since_shift = 0.0
        return float(up) - float(down)
