"""Keeps one drive, B's, level in time with another, at its own timestep."""

from bisect import bisect_left, bisect_right

from physics.car.vehicle import Vehicle
from physics.core.records import Records
from physics.core.vectors import (
    Quat,
    Vec3,
    add,
    along,
    axes_of,
    compose,
    dot,
    heading_of,
    length,
    put,
    rotate,
    sub,
    vec,
)
from physics.sim.driver import Driver
from physics.sim.engine import Engine, controls_of
from workbench.driving.drive import SAME_TIME, Drive, Moment
from workbench.driving.trail import Trail
from workbench.tracks.track import Place

POINTS_BEHIND = 6  # The driver's seat, the centre of mass, may lie behind the body's origin.
MOVING = 1.0  # A slower leader leaves no line to follow, m/s.
POSITION, VELOCITY, ROTATION = ("px", "py", "pz"), ("vx", "vy", "vz"), ("qx", "qy", "qz", "qw")


class Follower:
    """Give both drives the same keys and the same pad."""

    def __init__(self, drive: Drive, leader: Drive) -> None:
        self.drive, self.leader = drive, leader
        self.joins: list[float] = []  # The times at which it was put on the leader.
        self.takes_path = False  # Or else the same inputs. Rejoin after changing it.
        drive.forget_past()
        self.rejoin()

    def rejoin(self) -> None:
        """Takes the leader's pose, speed and time."""
        drive, leader = self.drive, self.leader
        if leader.failure:  # The leader has no pose to take.
            drive.failure = leader.failure
        else:
            self._join()
        self._start_leg()

    def swap(self) -> None:
        """The leader becomes the follower, and both go on from where they are."""
        self.drive, self.leader = self.leader, self.drive
        self._start_leg()

    def take_over(self) -> None:
        """Drives on from the moment at which the leader has just been taken over."""
        drive, now = self.drive, self.leader.time
        drive.seek(now)
        if drive.time - now > drive.engine.timestep or not drive.tape.end:  # It began later.
            self.rejoin()
        else:
            drive.take_over()
            self.joins = self.joins[: bisect_right(self.joins, now + SAME_TIME)]
            self._start_leg()

    def _start_leg(self) -> None:
        self._resets = self.drive.resets, self.leader.resets
        self.gained = 0.0  # On the same path: how much sooner it got to where it is, s.
        self._was_moving = self._is_moving
        self._trail_from = (
            min(self.drive.engine.state.time, self.leader.engine.state.time) - SAME_TIME
        )

    def _join(self) -> None:
        drive, leader, vehicle = self.drive, self.leader, self.drive.vehicle
        body, now = leader.engine.state.body, leader.engine.state.time
        _, _, axes, velocity, _ = leader.engine.seen
        speed, spot = dot(velocity, axes.forward), Vec3(*map(float, vec(body.position)))
        place = Place("On the other car", spot, heading_of(axes), speed=float(speed))
        drive.keyboard.pedals.reverse = leader.keyboard.pedals.reverse
        if vehicle == leader.vehicle and (last := leader.last_step()):
            # The leader's last step once more, so that the same car stays on it bit for bit.
            (cue, controls), engine = last.clips[0], last.engine_at_start()
            cue.act_on(engine)
            drive.engine.change(cue.vehicle)
            drive.put_at(place, engine.states)
            drive.change_surfaces(cue.surfaces)
            drive.step_with(controls, are_keys=cue.are_keys)
            if cue.surfaces != leader.surfaces:
                drive.change_surfaces(leader.surfaces)
            drive.engine.states["driver"] = leader.engine.states["driver"]  # No tape holds it.
            if cue.vehicle != vehicle:
                drive.change(vehicle)
        else:
            drive.put_at(place, _standing_in(vehicle, leader.engine))
            drive.step_with(leader.engine.states["controls"].copy())
        times = drive.history.last().body["t"]
        oldest = bisect_right(self.joins, times[0]) - 1 if len(times) else len(self.joins)
        earlier = self.joins[max(oldest, 0) : bisect_left(self.joins, now - SAME_TIME)]
        self.joins = [*earlier, float(now)]

    def follow(self) -> None:
        """Runs up to the leader's time. Call it before the keys or the pad change."""
        self.drive.history.hidden = 0
        if self._resets != (self.drive.resets, self.leader.resets):
            self.rejoin()
        if self.takes_path:
            self._follow_path()
        else:
            self._follow_inputs()
        if self.leader.is_rewound:
            self.drive.seek(self.leader.time)

    def _follow_path(self) -> None:
        """There is no line ahead of the leader, so a quicker B waits, and its clock with it."""
        leader, state = self.leader, self.drive.engine.state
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
                pedal = passing.pedal_at(length(self.drive.engine.seen.velocity))
                shift = self.drive.asked_for()["shift"]
                controls = controls_of(
                    throttle=max(pedal, 0.0), brake=max(-pedal, 0.0), shift=shift
                )
                self.drive.step_with(controls, driver=Driver(), line=trail.line)
            self._trail_from = min(trail.times[max(near - POINTS_BEHIND, 0)], leader.time)

    @property
    def _is_moving(self) -> bool:
        return bool((self.leader.history.with_hidden(1).body["forward_speed"] > MOVING).any())

    def _follow_inputs(self) -> None:
        while self._is_late:
            self.drive.step()

    @property
    def _is_late(self) -> bool:
        ours, theirs = self.drive.engine.state.time, self.leader.engine.state.time
        return not self.drive.failure and ours < theirs - SAME_TIME

    def moment_beside(self, shown: Moment) -> Moment | None:
        """B as it was at a moment of the leader's, or None if there was no B then."""
        body, wheels = self.drive.history.with_hidden(len(self.drive.history))
        if not len(body) or shown.body.t < body["t"][0] - SAME_TIME:
            return None
        waited = 0.0 if self.leader.is_rewound else max(self.gained, 0.0)
        time = time_of(shown) - waited * self._was_moving
        index = min(bisect_left(body["t"], time), len(body) - 1)
        sample = body[index].copy()
        position = Vec3(*(float(sample[name]) for name in POSITION))
        rotation = Quat(*(float(sample[name]) for name in ROTATION))
        # A step moves the body at the velocity that it ends with, so this is where it was.
        early = max(float(sample["t"]) - time, 0.0)
        velocity = Vec3(*(float(sample[name]) for name in VELOCITY))
        return Moment(along(position, velocity, -early), rotation, sample, wheels[index].copy())


def time_of(moment: Moment) -> float:
    """A moment's pose lies a little before its sample, along the car's velocity."""
    body = moment.body
    velocity = Vec3(body.vx, body.vy, body.vz)
    to_go = dot(sub(Vec3(body.px, body.py, body.pz), moment.position), velocity)
    return float(body.t - to_go / max(dot(velocity, velocity), 0.01))


def _resting_pose(vehicle: Vehicle) -> tuple[Vec3, Quat]:
    engine = Engine(vehicle)
    engine.settle()
    return vec(engine.state.body.position), engine.seen.rotation


def _standing_in(vehicle: Vehicle, leader: Engine) -> Records:
    """The state of a car where the leader is, at its own ride height and one step back in time."""
    engine = Engine(vehicle, leader.terrain)
    (ours, our_tilt), (theirs, tilt) = _resting_pose(engine.vehicle), _resting_pose(leader.vehicle)
    source, seen = leader.state.body, leader.seen
    turn = compose(seen.rotation, Quat(-tilt.x, -tilt.y, -tilt.z, tilt.w))
    position = add(vec(source.position), rotate(turn, sub(ours, theirs)))
    velocity, rotation = seen.velocity, compose(turn, our_tilt)
    engine.place(along(position, velocity, -engine.timestep), rotation)
    engine.set_speed(dot(velocity, axes_of(rotation).forward))
    put(engine.state.body.velocity, velocity)
    if engine.program and leader.program and vehicle.code == leader.vehicle.code:
        engine.take_scripts_from(leader)  # Or they would be back at their countdown, in first gear.
        put(engine.state.body.velocity, vec(source.velocity))
        put(engine.state.body.angular_velocity, vec(source.angular_velocity))
    elif not engine.rig.setup[0].scripts.has_facing:  # A ball keeps its roll.
        put(engine.state.body.angular_velocity, seen.angular_velocity)
    engine.state.time = leader.state.time - engine.timestep
    engine.state.distance = leader.state.distance
    return engine.states
