"""Rows for what the numbers mean. An edit to one changes the fields that it comes from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from physics.params import Field, InputError, Kind, Spec, checked
from physics.vehicle import Vehicle
from ui.editing import Editing
from ui.inspector.editors import NumberField
from ui.inspector.link import Link
from ui.inspector.rows import FieldRow
from workbench import derived


@dataclass(frozen=True)
class Meaning:
    spec: Spec
    decimals: int
    read: Callable[[Vehicle], list[float]]  # One value, or one for each wheel.
    write: Callable[[Vehicle, dict[int, float]], Mapping[str, object]] | None = None


RIDE_FREQUENCY = Meaning(
    Spec(
        "How fast the body bounces: 0.5 to 1.5 for a road car, up to 2 for a racing saloon, and 3 "
        "or more with high downforce. Changing it sets the spring, and keeps the damping ratio.",
        "Hz",
        (0.01, 1e3),
        (0.5, 4.0),
        "Ride Frequency",
    ),
    2,
    derived.ride_frequencies,
    derived.for_ride_frequencies,
)
DAMPING_RATIO = Meaning(
    Spec(
        "How soon a bounce dies: under 0.2 the car floats, and 1 is critical, with no overshoot. "
        "Changing it sets the damper. The arcade model has one for all its wheels.",
        "×",
        (0.0, 1e3),
        (0.1, 1.5),
        "Damping Ratio",
    ),
    2,
    derived.damping_ratios,
    derived.for_damping_ratios,
)
TRAVEL_LEFT = Meaning(
    Spec(
        "How far the resting wheel can rise. Bumps, braking and downforce all draw on it.",
        "mm",
        label="Travel Left",
    ),
    0,
    lambda vehicle: [1e3 * left for left in derived.travel_left(vehicle)],
)
WEIGHT_SPLIT = Meaning(
    Spec(
        "The front wheels' share of the weight. Changing it slides the centre of mass along the "
        "car, and so turns Automatic Center Of Mass off.",
        "% front",
        (0.0, 100.0),
        (30.0, 70.0),
        "Weight Split",
    ),
    1,
    lambda vehicle: [100 * derived.weight_split(vehicle)],
    lambda vehicle, wanted: derived.for_weight_split(vehicle, wanted[0] / 100),
)
ROLLOVER_LIMIT = Meaning(
    Spec(
        "Half the track over the height of the centre of mass. Tyres that grip harder than this "
        "tip the car over, and body roll brings that sooner. Real cars have about 1.4.",
        "g",
        label="Rollover Limit",
    ),
    2,
    lambda vehicle: [derived.rollover_limit(vehicle)],
)
AERO_BALANCE = Meaning(
    Spec(
        f"The front's share of all downforce at {derived.BALANCE_SPEED:g} m/s, less its share of "
        "the weight. Above 5, expect oversteer at speed. A car with no downforce has none.",
        "points to the front",
        label="Aero Balance",
    ),
    1,
    lambda vehicle: [100 * derived.aero_balance(vehicle)],
)


class MeaningLink(Link):
    is_stored = False

    def __init__(self, editing: Editing, meaning: Meaning) -> None:
        name = meaning.spec.label.lower().replace(" ", "_")
        super().__init__(editing, name, Field(name, Kind.NUMBER, float, 0.0, meaning.spec))
        self._meaning = meaning
        self.decimals, self.is_editable = meaning.decimals, meaning.write is not None

    def _by_index(self, vehicle: Vehicle) -> dict[int, float]:
        found = self._meaning.read(vehicle)
        return {i: found[i] for i in (self.editing.wheel_indices if len(found) > 1 else [0])}

    def values(self, vehicle: Vehicle | None = None) -> list[Any]:
        return list(self._by_index(vehicle or self.editing.document.vehicle).values())

    def set(self, value: object, *, final: bool = True) -> bool:
        return self.set_each([value] * len(self.values()), final=final)

    def set_each(self, values: list[Any], *, final: bool = True) -> bool:
        vehicle, write = self.editing.document.vehicle, self._meaning.write
        assert write
        try:
            wanted = [checked(self.field, value, "it") for value in values]
            changes = write(vehicle, dict(zip(self._by_index(vehicle), wanted, strict=True)))
        except InputError as error:
            return self.refuse(error)
        return self.editing.edit(changes, self.field.label, final=final)


class MeaningRow(FieldRow):
    """Set in italics, as no file holds it."""

    def __init__(self, editing: Editing, meaning: Meaning) -> None:
        super().__init__(MeaningLink(editing, meaning), 0)
        font = self.label.font()
        font.setItalic(True)
        self.label.setFont(font)
        if not self.link.is_editable:
            for field in self.findChildren(NumberField):
                field.setReadOnly(True)
                field.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def refresh(self) -> None:
        values = self.link.values()
        self.show_values(values, values)

    def fill_menu(self, menu: QMenu) -> None:
        self.add_clipboard_actions(menu)
