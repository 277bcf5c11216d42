"""What a drive's telemetry shows of the car's handling, whoever drove it."""

from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from physics.car.adapting import as_simulated
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.core.vectors import Vec3
from physics.parts.axles import selected
from physics.sim.engine import Engine, Samples
from physics.sim.telemetry import Run, Series
from workbench.analysis.manoeuvres.trial import ROLLED, SPUN, G, first
from workbench.doctor.figures import centre_of

MOVING = 3.0  # Below this, slips and slip angles say nothing, m/s.
FELT = 0.3  # What is shorter than this is not felt as handling, s.
Mask = NDArray[np.bool_]


class DriveLog:
    """Every series has one value a step. It needs at least two steps."""

    def __init__(self, vehicle: Vehicle, samples: Samples) -> None:
        self.vehicle, self.samples, self.started = vehicle, samples, as_started(vehicle)
        self._run, self.wheels = Run(vehicle, samples), samples.wheels
        self.dt = float(np.median(np.diff(samples.body["t"])))

    def __getitem__(self, channel: str) -> Series:
        return self._run[channel]

    def __len__(self) -> int:
        return len(self.samples.body)

    def steps(self, seconds: float) -> int:
        return max(round(seconds / self.dt), 1)

    def seconds(self, mask: Mask) -> float:
        return self.dt * int(mask.sum())

    def felt(self, values: Series | Mask, seconds: float = FELT) -> Series:
        """The mean of the steps around each."""
        count = self.steps(seconds)
        padded = np.pad(values.astype(float), (count // 2 + 1, (count - 1) // 2), mode="edge")
        sums = np.cumsum(padded)
        return np.asarray((sums[count:] - sums[:-count]) / count)

    def onset(self, mask: Mask, seconds: float) -> int | None:
        """The first step of the first spell of this length."""
        count, sums = self.steps(seconds), np.cumsum(np.append(0, mask))
        return first(sums[count:] - sums[:-count] == count)

    def on(self, selector: str) -> list[int]:
        return selected(self.started.wheels, selector)

    @cached_property
    def has_tyres(self) -> bool:
        """Whether tyres on two axles steer and hold it. If not, the body is pushed directly."""
        return self.vehicle.model is not Model.ARCADE and bool(self.on("front") and self.on("rear"))

    @cached_property
    def centre(self) -> Vec3:
        return centre_of(self.vehicle)

    @cached_property
    def is_over(self) -> Mask:
        """On its side, its roof or an end. In a loop or on a wall, its wheels would be down."""
        tilted = (np.abs(self["roll"]) > ROLLED) | (np.abs(self["pitch"]) > ROLLED)
        is_held = self.wheels["grounded"].all(axis=1) if self.vehicle.wheels else False
        return np.asarray(tilted & ~np.asarray(is_held))

    @cached_property
    def is_driving(self) -> Mask:
        """Moving, and not yet on its way over."""
        leans = np.maximum(np.abs(self["roll"]), np.abs(self["pitch"])) > ROLLED / 2
        is_lost = np.logical_or.accumulate(self.is_over) | (leans & self.is_over.any())
        return np.asarray((self["speed"] > MOVING) & ~is_lost)

    @cached_property
    def in_the_air(self) -> Mask:
        is_clear = self["body_contact"] == 0.0
        if self.vehicle.wheels:
            return np.asarray(is_clear & ~self.wheels["grounded"].any(axis=1))
        falling = np.diff(self["vy"], prepend=self["vy"][0]) / self.dt
        return np.asarray(is_clear & (falling < min(0.8 * self.started.simulation.gravity.y, -1.0)))

    @cached_property
    def cornering(self) -> Series:
        """Either way, in g."""
        return np.asarray(np.abs(self.felt(self["lat_accel"], 0.5)) * self.is_driving / G)

    @cached_property
    def tail(self) -> Series:
        """The rear axle's slip angle, °. The body's own is large in any tight turn."""
        rear = [self.started.wheels[index].mount.z for index in self.on("rear")]
        behind = self.centre.z - fmean(rear) if rear and self.has_tyres else 0.0
        across = self["side_speed"] - behind * self["yaw_rate"]
        angle = np.arctan2(np.abs(across), np.abs(self["forward_speed"]))
        return np.asarray(np.degrees(angle) * self.is_driving)

    @property
    def has_spun(self) -> bool:
        return bool(self.tail.max() > np.degrees(SPUN))

    @property
    def is_lost(self) -> bool:
        return self.has_spun or bool(self.is_over.any())

    def peak_angle(self, axle: str) -> float:
        """The slip angle at which these tyres grip most, °."""
        return float(np.degrees(fmean(self._peaks[index] for index in self.on(axle))))

    @cached_property
    def _peaks(self) -> list[float]:
        return [max(float(each.peak_slips.angle), 1e-6) for each in Engine(self.vehicle).rig.wheels]

    def slip_angle(self, axle: str) -> Series:
        """In degrees. Two wheels that scrub against each other in a tight turn cancel."""
        slips = np.abs(self.wheels["lat_slip"][:, self.on(axle)].mean(axis=1))
        return np.asarray(np.degrees(self.felt(slips)) * self.is_driving)

    def past_peak(self, axle: str) -> Series:
        """The slip angle as a share of the peak's. Over 1, the axle has let go."""
        return self.slip_angle(axle) / self.peak_angle(axle)

    @cached_property
    def _rolling(self) -> Series:
        """By step and wheel, the rim's speed over the car's; 1 where that says nothing."""
        radii, speed = [wheel.radius for wheel in self.started.wheels], self["forward_speed"]
        counts = (self.wheels["grounded"] > 0.0) & (np.abs(speed) > MOVING)[:, None]
        shares = self.wheels["omega"] * radii / np.where(speed == 0.0, 1.0, speed)[:, None]
        return np.where(counts & self.has_tyres, shares, 1.0)

    def _mostly(self, by_wheel: Mask, axle: str) -> Mask:
        """Chatter lasts a step at a time, and does not count."""
        return self.felt(np.asarray(by_wheel[:, self.on(axle)].any(axis=1))) > 0.7

    def locked(self, axle: str = "all") -> Mask:
        is_locked = (self._rolling < 0.3) & (self.wheels["brake_torque"] > 0.0)
        return self._mostly(is_locked, axle)

    def spinning(self, axle: str = "all") -> Mask:
        is_fast = (self._rolling > 1.3) & (self.wheels["skid"] > 0.0)
        is_spinning = is_fast & (self.wheels["motor_torque"] > 0.0)
        return self._mostly(is_spinning, axle)

    @cached_property
    def inner_load(self) -> Series:
        """The lighter side's share of the load."""
        loads = np.maximum(self.wheels["mean_load"], 0.0)
        left, right = (self.felt(loads[:, self.on(s)].sum(axis=1), 0.2) for s in ("left", "right"))
        both = left + right
        return np.where(both > 1e-6, np.minimum(left, right) / np.maximum(both, 1e-6), 0.5)

    @cached_property
    def on_the_stops(self) -> Mask:
        stops = np.array([wheel.bump_travel for wheel in as_simulated(self.started).wheels])
        is_out = (self.wheels["jounce"] >= 0.99 * stops) & (self.wheels["grounded"] > 0.0)
        return np.asarray((is_out & (stops > 0.0)).any(axis=1))
