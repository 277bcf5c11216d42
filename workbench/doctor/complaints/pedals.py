"""More or less of what the pedals do, through whichever field sets that on this car."""

from collections.abc import Callable, Iterator, Sequence

from physics.car.scripted import program_of
from workbench.analysis.efforts import Effort
from workbench.cars.models import roles_of
from workbench.cars.roles import is_per_wheel
from workbench.doctor import edits
from workbench.doctor.complaints.case import LESS, MORE, Case, together
from workbench.doctor.figures import torque_for
from workbench.doctor.rule import Remedy

ANTI_LOCK = Remedy("anti_lock_brakes", "", {"anti_lock_brakes.target_slip": 0.8})


def engine(case: Case, factors: Sequence[float]) -> Iterator[Remedy]:
    car = case.vehicle
    yield from edits.of_scripts(car, Effort.TORQUE, factors, "")
    yield from case.scaling(roles_of(car).motor_torque, factors)
    if car.uses("drivetrain") and not program_of(car):
        torques = case.scaling("drivetrain.max_torque", factors)
        powers = case.scaling("drivetrain.max_power", factors)
        yield from together(torques, powers, "")


def brakes(case: Case, factors: Sequence[float]) -> Iterator[Remedy]:
    yield from edits.of_scripts(case.vehicle, Effort.BRAKE, factors, "")
    yield from case.scaling(roles_of(case.vehicle).brake, factors)


def with_grip(
    case: Case, more: Callable[[Case, Sequence[float]], Iterator[Remedy]]
) -> Iterator[Remedy]:
    """For a pedal that asks nearly all that the tyres have."""
    grips = case.scaling(roles_of(case.vehicle).forward_grip, MORE) if case.before.has_tyres else ()
    return together(more(case, MORE), grips, "To do better takes both more torque and more grip.")


def less_brake(case: Case) -> Iterator[Remedy]:
    """Counted from the torque that would stop it at 1.5 g, for many brakes are far beyond that."""
    torques = case.before.wheels["brake_torque"][case.before["brake"] > 0.0].sum(axis=1)
    useful = min(torque_for(case.vehicle, 1.5) / float(torques.max(initial=1e-9)), 1.0)
    return brakes(case, [share * useful for share in (0.85, 0.7, 0.6, 0.5, 0.4, 0.3)])


def less_rear_brake(case: Case) -> Iterator[Remedy]:
    roles = roles_of(case.vehicle)
    if bias := roles.brake_bias:
        for share in (0.6, 0.7, 0.8):
            yield Remedy(bias, "", edits.at_least(case.vehicle, {bias: share}))
    elif roles.brake and is_per_wheel(roles.brake):
        yield from case.scaling(roles.brake, LESS, "rear")
