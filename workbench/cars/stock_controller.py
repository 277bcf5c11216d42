"""The Standard Assets CarController keeps the body's centre of mass in a field of its own."""

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup

CENTRE_OF_MASS_KEY = "m_CentreOfMassOffset"
SIGNATURE = ("m_FullTorqueOverAllWheels", "m_MaximumSteerAngle")


def with_stock_centre(old: Vehicle, new: Vehicle) -> Vehicle:
    """The file has one value for the two paths, so the script's follows an edit of the body's."""
    if not new.scripts or new.rigidbody.center_of_mass == old.rigidbody.center_of_mass:
        return new
    for name, script in new.scripts.by_name.items():
        if (
            isinstance(script, OwnGroup)
            and {CENTRE_OF_MASS_KEY, *SIGNATURE} <= script.by_name.keys()
        ):
            return paths.edited(
                new, {f"scripts.{name}.{CENTRE_OF_MASS_KEY}": new.rigidbody.center_of_mass}
            )
    return new
