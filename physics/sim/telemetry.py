"""Samples by channel name."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.car.vehicle import Vehicle
from physics.core.channels import (
    BodySample,
    Channel,
    Controls,
    SystemSample,
    WheelSample,
    channels_of,
)
from physics.core.records import Records
from physics.parts.axles import corners
from physics.sim.engine import Samples

Series = NDArray[np.float64]


def _heading(s: Records) -> Any:
    x, y, z, w = s["qx"], s["qy"], s["qz"], s["qw"]
    return np.arctan2(2 * (x * z + y * w), 1 - 2 * (x * x + y * y))


def _pitch(s: Records) -> Any:
    return np.arcsin(np.clip(2 * (s["qx"] * s["qw"] - s["qy"] * s["qz"]), -1.0, 1.0))


def _roll(s: Records) -> Any:
    x, y, z, w = s["qx"], s["qy"], s["qz"], s["qw"]
    return np.arctan2(2 * (x * y + z * w), 1 - 2 * (x * x + z * z))


def _sideslip(s: Records) -> Any:
    return np.where(s["speed"] > 0.5, np.arctan2(s["side_speed"], np.abs(s["forward_speed"])), 0.0)


_DERIVED: dict[str, tuple[Channel, Callable[[Records], Series]]] = {
    "heading": (Channel("Heading, positive right of world z", "rad"), _heading),
    "pitch": (Channel("Pitch, positive nose down", "rad"), _pitch),
    "roll": (Channel("Roll, positive right side up", "rad"), _roll),
    "sideslip": (Channel("Body slip angle, positive right", "rad"), _sideslip),
}
CONTROLS = channels_of(Controls)
SYSTEM_CHANNELS = channels_of(SystemSample)
WHEEL_CHANNELS = channels_of(WheelSample)
BODY_CHANNELS = {
    "t": channels_of(BodySample)["t"],
    **CONTROLS,
    **channels_of(BodySample),
    **{name: channel for name, (channel, _) in _DERIVED.items()},
    **SYSTEM_CHANNELS,
}


def available(channels: Mapping[str, Channel], vehicle: Vehicle) -> list[str]:
    """A channel that the car lacks is absent, not zero."""
    return [n for n, c in channels.items() if not c.needs or any(map(vehicle.uses, c.needs))]


class Run(Mapping[str, Series]):
    """Each channel as a numpy array with one value a step, in SI unless its name says otherwise."""

    def __init__(self, vehicle: Vehicle, samples: Samples) -> None:
        self._vehicle = vehicle
        self._samples = samples

    @cached_property
    def _body_columns(self) -> list[str]:
        return available(BODY_CHANNELS, self._vehicle)

    @cached_property
    def _wheel_columns(self) -> dict[str, tuple[int, str]]:
        names = available(WHEEL_CHANNELS, self._vehicle)
        return {
            f"{corner.tag}_{name}": (index, name)
            for index, corner in enumerate(corners(self._vehicle.wheels))
            for name in names
        }

    def __getitem__(self, name: str) -> Series:
        body, wheels = self._samples
        if name in CONTROLS:
            return body["controls"][name]
        if name in _DERIVED:
            return _DERIVED[name][1](body)
        if name in BODY_CHANNELS and available({name: BODY_CHANNELS[name]}, self._vehicle):
            return body["systems"][name] if name in SYSTEM_CHANNELS else body[name]
        index, column = self._wheel_columns[name]
        return wheels[column][:, index]

    def __iter__(self) -> Iterator[str]:
        yield from self._body_columns
        yield from self._wheel_columns

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<Run of {len(self._samples.body)} steps and {len(self)} channels>"
