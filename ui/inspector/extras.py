"""What each component shows besides its own fields."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from physics.car.vehicle import Vehicle
from ui.edit_context import EditContext
from ui.inspector import drawings
from ui.inspector.axles import Axles
from ui.inspector.derived_fields import DerivedRow
from ui.units import Units
from workbench.cars import calculated
from workbench.cars.calculated import AIR_COMPONENTS, DerivedField

if TYPE_CHECKING:
    from ui.inspector.graphs import Graph

ExtraWidget: TypeAlias = "Axles | Graph | DerivedRow"


class Extra(NamedTuple):
    title: str  # With any other words for the search.
    make: Callable[[EditContext], ExtraWidget]
    before: str = ""  # The field that it stands above; else it goes last.
    hosts: tuple[str, ...] = ()  # Of several components, the first that the car uses shows it.
    needs_wheels: bool = False

    def belongs(self, component: str, vehicle: Vehicle) -> bool:
        if self.needs_wheels and not vehicle.wheels:
            return False
        return next(filter(vehicle.uses, self.hosts), component) == component


def _row(derived_field: DerivedField, before: str = "") -> Extra:
    return Extra(
        " ".join((derived_field.spec.label, *derived_field.spec.words)),
        partial(DerivedRow, derived_field=derived_field),
        before,
        needs_wheels=True,
    )


def _graph(title: str, draw: Callable[[Vehicle, Units], drawings.Drawing]) -> Extra:
    def make(editing: EditContext) -> ExtraWidget:
        from ui.inspector.graphs import Graph

        return Graph(editing, title=title, draw=draw)

    return Extra(title, make)


_GEARS = _graph("Gear Speeds", drawings.gear_speeds)
_AIR_EXTRAS = [
    extra._replace(hosts=AIR_COMPONENTS)
    for extra in (
        _row(calculated.AERO_BALANCE),
        _graph("Drag and Downforce", drawings.air_forces),
    )
]
EXTRAS = {
    "rigidbody": [
        _row(derived_field, "automatic_tensor")
        for derived_field in (calculated.WEIGHT_SPLIT, calculated.ROLLOVER_LIMIT)
    ],
    "wheels": [
        _row(calculated.WHEELBASE, "mass"),
        _row(calculated.TRACK, "mass"),
        *(
            _row(derived_field, "forward_friction")
            for derived_field in (
                calculated.RIDE_FREQUENCY,
                calculated.DAMPING_RATIO,
                calculated.TRAVEL_LEFT,
            )
        ),
        Extra("Axles", Axles),
    ],
    "arcade": [_GEARS],
    "drivetrain": [
        _GEARS._replace(before="min_rpm"),
        _graph("Torque Curve", drawings.torque_curve)._replace(before="engine_inertia"),
    ],
    **dict.fromkeys(AIR_COMPONENTS, _AIR_EXTRAS),
}
