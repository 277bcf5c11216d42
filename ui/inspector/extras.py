"""What each component shows besides its own fields."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from physics.vehicle import Vehicle
from ui.editing import Editing
from ui.inspector import graphs, meanings
from ui.inspector.axles import Axles
from ui.inspector.graphs import Graph
from ui.inspector.meanings import Meaning, MeaningRow
from ui.units import Unit

ExtraWidget = Axles | Graph | MeaningRow
_AIR = ("aerodynamics", "wing", "aerodynamic_resistance")


class Extra(NamedTuple):
    title: str  # For the search.
    make: Callable[[Editing], ExtraWidget]
    before: str = ""  # The field that it stands above; else it goes last.
    hosts: tuple[str, ...] = ()  # Of several components, the first that the car uses shows it.

    def belongs(self, component: str, vehicle: Vehicle) -> bool:
        return next(filter(vehicle.uses, self.hosts), component) == component


def _row(meaning: Meaning, before: str = "") -> Extra:
    return Extra(meaning.spec.label, partial(MeaningRow, meaning=meaning), before)


def _graph(title: str, draw: Callable[[Vehicle, Unit], graphs.Drawing]) -> Extra:
    return Extra(title, partial(Graph, title=title, draw=draw))


_GEARS = _graph("Gear Speeds", graphs.gear_speeds)
_AIR_EXTRAS = [
    extra._replace(hosts=_AIR)
    for extra in (_row(meanings.AERO_BALANCE), _graph("Drag and Downforce", graphs.air_forces))
]
EXTRAS = {
    "rigidbody": [
        _row(meaning, "automatic_tensor")
        for meaning in (meanings.WEIGHT_SPLIT, meanings.ROLLOVER_LIMIT)
    ],
    "wheels": [
        *(
            _row(meaning, "forward_friction")
            for meaning in (meanings.RIDE_FREQUENCY, meanings.DAMPING_RATIO, meanings.TRAVEL_LEFT)
        ),
        Extra("Axles", Axles),
    ],
    "arcade": [_GEARS],
    "drivetrain": [
        _GEARS._replace(before="min_rpm"),
        _graph("Torque Curve", graphs.torque_curve)._replace(before="engine_inertia"),
    ],
    **dict.fromkeys(_AIR, _AIR_EXTRAS),
}
