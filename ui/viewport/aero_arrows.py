"""The air's forces on a car, as arrows in the body's axes and as a caption."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from physics.car.adapting import STANDARD_GRAVITY
from physics.components.aerodynamics import STILL_AIR_SPEED
from ui.viewport.scene import DOWNFORCE_COLOUR, OFF_COLOUR, SceneCar
from ui.viewport.strokes import Stroke, arrow
from ui.viewport.transforms import Array
from ui.widgets import legend

DRAG_COLOUR = "#5FE0E8"
WEIGHT_LENGTH = 1.6  # An arrow for the car's whole weight, in widths of the car.
_RIGHT, _UP, _AHEAD = np.eye(3)


class AirForce(NamedTuple):
    point: Array
    force: Array
    is_drag: bool


def air_forces(car: SceneCar) -> Iterator[AirForce]:
    """Drag acts at the centre of mass, and is drawn above that, clear of the body."""
    if not car.moment or (body := car.moment.body).speed < STILL_AIR_SPEED:
        return
    vehicle, systems = car.vehicle, body.systems
    roof = np.array(car.center_of_mass._replace(y=car.proportions.roof + car.marker_radius))
    if air := vehicle.aerodynamics:
        if air.simulate_drag:
            yield AirForce(roof, -systems.long_drag * _AHEAD - systems.lat_drag * _RIGHT, True)
        share = min(body.speed / air.max_downforce_speed, 1.0) ** 2
        for point in air.downforce_points if air.simulate_downforce else ():
            yield AirForce(np.array(point.position), -share * point.max_force * _UP, False)
    if vehicle.wing:
        yield AirForce(np.array(vehicle.wing.position), systems.wing_lift * _UP, False)
    if resistance := vehicle.aerodynamic_resistance:
        velocity = np.array([body.vx, body.vy, body.vz]) @ car.in_world[:3, :3]
        yield AirForce(roof, -2.0 * np.abs(velocity) * velocity * resistance.coefficients, True)


def aero_strokes(car: SceneCar) -> Iterator[Stroke]:
    """A length goes with the root of its force, and so with speed: a small force still shows."""
    width, weight = car.proportions.size.x, car.simulated.rigidbody.mass * STANDARD_GRAVITY
    for point, force, is_drag in air_forces(car):
        if size := float(np.linalg.norm(force)):
            reach = force / size * WEIGHT_LENGTH * width * sqrt(min(size / weight, 2.0))
            presses = not is_drag and force[1] < 0.0  # It comes from above, and ends on its point.
            start = point - reach + car.marker_radius * _UP if presses else point
            yield from arrow(start, reach, DRAG_COLOUR if is_drag else DOWNFORCE_COLOUR, width / 9)


def aero_caption(car: SceneCar) -> str:
    """Rich text, which is empty for a car that the air leaves alone."""
    vehicle, air, forces = car.vehicle, car.vehicle.aerodynamics, list(air_forces(car))
    drag = np.linalg.norm(sum(each.force for each in forces if each.is_drag))
    down = -sum(each.force[1] for each in forces if not each.is_drag)
    entries = []
    if vehicle.wing or (air and air.simulate_downforce):
        name = "Lift" if down < 0.0 else "Downforce"
        entries.append((f"{name} {_newtons(down)}", DOWNFORCE_COLOUR))
    elif air and air.downforce_points:
        entries.append(("Downforce off", OFF_COLOUR))
    if vehicle.aerodynamic_resistance or (air and air.simulate_drag):
        entries.append((f"Drag {_newtons(float(drag))}", DRAG_COLOUR))
    elif air:
        entries.append(("Drag off", OFF_COLOUR))
    return "<br>".join(legend([entry]) for entry in entries)


def _newtons(force: float) -> str:
    """To two figures, as more would flicker."""
    return f"{float(f'{abs(force):.2g}'):,.{0 if abs(force) >= 10.0 or not force else 1}f} N"
