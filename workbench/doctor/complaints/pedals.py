"""Changes to what the pedals do, sized by what a drive showed."""

from collections.abc import Callable, Iterator, Sequence

from physics.car.vehicle import Vehicle
from workbench.cars.models import roles_of
from workbench.cars.roles import is_per_wheel
from workbench.doctor import edits
from workbench.doctor.complaints.case import LESS, MORE, Case
from workbench.doctor.figures import torque_for
from workbench.doctor.rule import Remedy

ANTI_LOCK = Remedy("anti_lock_brakes", "", {"anti_lock_brakes.target_slip": 0.8})


def with_grip(
    case: Case, more: Callable[[Vehicle, Sequence[float]], Iterator[Remedy]]
) -> Iterator[Remedy]:
    """For a pedal that asks nearly all that the tyres have."""
    grips = case.scaling(roles_of(case.vehicle).forward_grip, MORE) if case.before.has_tyres else ()
    return edits.together(
        more(case.vehicle, MORE), grips, "To do better takes both more torque and more grip."
    )


def less_brake(case: Case) -> Iterator[Remedy]:
    """Counted from the torque that would stop it at 1.5 g, for many brakes are far beyond that."""
    torques = case.before.wheels["brake_torque"][case.before["brake"] > 0.0].sum(axis=1)
    useful = min(torque_for(case.vehicle, 1.5) / float(torques.max(initial=1e-9)), 1.0)
    return edits.brakes(case.vehicle, [share * useful for share in (0.85, 0.7, 0.6, 0.5, 0.4, 0.3)])


def less_rear_brake(case: Case) -> Iterator[Remedy]:
    roles = roles_of(case.vehicle)
    if bias := roles.brake_bias:
        for share in (0.6, 0.7, 0.8):
            yield Remedy(bias, "", edits.at_least(case.vehicle, {bias: share}))
    elif roles.brake and is_per_wheel(roles.brake):
        yield from case.scaling(roles.brake, LESS, "rear")
