"""A second car, B, that keeps up with a live drive on an engine and a timestep of its own."""

from bisect import bisect_left, bisect_right
from typing import Any

from physics.driver import Driver
from physics.engine import DivergedError, Engine, Samples, controls_of
from physics.records import Records
from physics.telemetry import Run
from physics.vectors import (
    Quat,
    Vec3,
    add,
    along,
    axes_of,
    compose,
    dot,
    length,
    put,
    quat,
    rotate,
    sub,
    vec,
)
from physics.vehicle import Vehicle
from workbench.drive import Drive, Moment
from workbench.history import History
from workbench.keyboard import Keyboard
from workbench.pad import Pad
from workbench.trail import Trail

SAME_TIME = 1e-7  # Clocks that add up different timesteps round differently, s.
POINTS_BEHIND = 6  # The driver's seat, the centre of mass, may lie behind the body's origin.
MOVING = 1.0  # A slower leader leaves no line to follow, m/s.
POSITION, VELOCITY, ROTATION = ("px", "py", "pz"), ("vx", "vy", "vz"), ("qx", "qy", "qz", "qw")


class Rival:
    """Give its keyboard and its pad whatever the leader's are given."""

    def __init__(self, vehicle: Vehicle, leader: Drive) -> None:
        self.leader = leader
        self.engine = Engine(vehicle, leader.engine.terrain)
        self.history = History(len(vehicle.wheels))
        self.keyboard = Keyboard()
        self.keyboard.held = leader.keyboard.held
        self.pad = Pad(self.keyboard.pedals)
        self._keys_drive = True
        self.joins: list[float] = []  # The times at which it was put on the leader.
        self.takes_path = False  # Or else the same inputs. Rejoin after changing it.
        self.rejoin()

    def change(self, vehicle: Vehicle) -> None:
        other_wheels = len(vehicle.wheels) != len(self.engine.vehicle.wheels)
        self.engine.change(vehicle)
        if other_wheels:
            self.history = History(len(vehicle.wheels))
        if other_wheels or self.failure:
            self.rejoin()

    def rejoin(self) -> None:
        """Takes the leader's pose, speed and time."""
        leader = self.leader
        self.failure, self._resets = leader.failure, leader.resets
        self.gained = 0.0  # On the same path: how much sooner B got to where it is, s.
        self._trail_from, self._was_moving = leader.engine.state.time - SAME_TIME, self._is_moving
        if self.failure:  # The leader has no pose to take.
            return
        self.keyboard.pedals.reverse = leader.keyboard.pedals.reverse
        self._forget_from(leader.engine.state.time - SAME_TIME)
        self.joins.append(float(leader.engine.state.time))
        if self.engine.vehicle == leader.vehicle:
            self.engine.states = leader.engine.states.copy()
            self.history.append(leader.history.with_hidden(1))
        else:
            _stand_in(self.engine, leader.engine)
            self._run(leader.engine.states["controls"].copy())

    def follow(self) -> None:
        """Runs up to the leader's time. Call it before the keys or the pad change."""
        if self._resets != self.leader.resets:
            self.rejoin()
        if self.takes_path:
            self._follow_path()
        else:
            self._follow_inputs()

    def _follow_path(self) -> None:
        """There is no line ahead of the leader, so a quicker B waits, and its clock with it."""
        leader, state = self.leader, self.engine.state
        if self._is_moving != self._was_moving:
            result = 0.0 if self._is_moving else self.gained
            self.rejoin()
            self.gained = result
        elif not self._is_moving:
            self._follow_inputs()
        elif self._is_late and not leader.is_rewound:
            trail = Trail(leader.history.since(self._trail_from).body)
            state.driver.nearest = near = 0
            while self._is_late:
                passing = trail.passing(vec(state.body.position), near)
                near = passing.point
                self.gained = passing.time - float(state.time)
                if passing.time > leader.time:
                    break
                pedal = passing.pedal_at(length(vec(state.body.velocity)))
                shift = self._asked_for()["shift"]
                controls = controls_of(
                    throttle=max(pedal, 0.0), brake=max(-pedal, 0.0), shift=shift
                )
                self._run(controls, driver=Driver(), line=trail.line)
            self._trail_from = min(trail.times[max(near - POINTS_BEHIND, 0)], leader.time)

    @property
    def _is_moving(self) -> bool:
        return bool((self.leader.history.with_hidden(1).body["forward_speed"] > MOVING).any())

    def _follow_inputs(self) -> None:
        while self._is_late:
            self._run(self._asked_for(), are_keys=self._keys_drive)

    def _asked_for(self) -> Records:
        if self.keyboard.is_touched or self.pad.is_touched:
            self._keys_drive = self.keyboard.is_touched
        speed = float(self.history.last(1).body["forward_speed"][0])
        return (self.keyboard if self._keys_drive else self.pad).controls(speed)

    @property
    def _is_late(self) -> bool:
        return (
            not self.failure and self.engine.state.time < self.leader.engine.state.time - SAME_TIME
        )

    def _run(self, controls: Records, **how: Any) -> None:
        try:
            self.history.append(self.engine.run(1, controls, **how))
        except DivergedError as error:
            self.failure = str(error)

    def _forget_from(self, time: float) -> None:
        self.history.hidden = len(self.history.since(time).body)
        self.history.drop_hidden()
        times = self.history.last().body["t"]
        oldest = bisect_right(self.joins, times[0]) - 1 if len(times) else len(self.joins)
        self.joins = self.joins[max(oldest, 0) : bisect_left(self.joins, time)]

    def moment_beside(self, shown: Moment) -> Moment | None:
        """B as it was at a moment of the leader's, or None if there was no B then."""
        body, wheels = self.history.last()
        if not len(body) or shown.body.t < body["t"][0] - SAME_TIME:
            return None
        waited = 0.0 if self.leader.is_rewound else max(self.gained, 0.0)
        time = _time_of(shown) - waited * self._was_moving
        index = min(bisect_left(body["t"], time), len(body) - 1)
        sample = body[index].copy()
        position = Vec3(*(float(sample[name]) for name in POSITION))
        rotation = Quat(*(float(sample[name]) for name in ROTATION))
        # A step moves the body at the velocity that it ends with, so this is where it was.
        early = max(float(sample["t"]) - time, 0.0)
        velocity = Vec3(*(float(sample[name]) for name in VELOCITY))
        return Moment(along(position, velocity, -early), rotation, sample, wheels[index].copy())

    def run(self, start: float, end: float) -> Run:
        """The telemetry between two times. Good until the next step."""
        body, wheels = self.history.last()
        rows = slice(bisect_left(body["t"], start), bisect_right(body["t"], end + SAME_TIME))
        return Run(self.engine.vehicle, Samples(body[rows], wheels[rows]))


def _time_of(moment: Moment) -> float:
    """A moment's pose lies a little before its sample, along the car's velocity."""
    body = moment.body
    velocity = Vec3(body.vx, body.vy, body.vz)
    to_go = dot(sub(Vec3(body.px, body.py, body.pz), moment.position), velocity)
    return float(body.t - to_go / max(dot(velocity, velocity), 0.01))


def _resting_pose(vehicle: Vehicle) -> tuple[Vec3, Quat]:
    engine = Engine(vehicle)
    engine.settle()
    return vec(engine.state.body.position), quat(engine.state.body.rotation)


def _stand_in(engine: Engine, leader: Engine) -> None:
    """Puts a car where the leader is, at its own ride height, and one step back in time."""
    (ours, our_tilt), (theirs, tilt) = _resting_pose(engine.vehicle), _resting_pose(leader.vehicle)
    source = leader.state.body
    turn = compose(quat(source.rotation), Quat(-tilt.x, -tilt.y, -tilt.z, tilt.w))
    position = add(vec(source.position), rotate(turn, sub(ours, theirs)))
    velocity, rotation = vec(source.velocity), compose(turn, our_tilt)
    engine.place(along(position, velocity, -engine.timestep), rotation)
    engine.set_speed(dot(velocity, axes_of(rotation).forward))
    put(engine.state.body.velocity, velocity)
    put(engine.state.body.angular_velocity, vec(source.angular_velocity))
    engine.state.time = leader.state.time - engine.timestep
    engine.state.distance = leader.state.distance
