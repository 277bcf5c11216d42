"""The Rigidbody, in each layout that Unity has given it."""

from physics.parts.chassis import Rigidbody
from workbench.cars.stock_controller import CENTRE_OF_MASS_KEY
from workbench.unity.bindings import IN_CSHARP, Part
from workbench.unity.document import UnityObject

_CENTRE = ("automatic_center_of_mass", "center_of_mass")
INERTIA = ("automatic_tensor", "inertia_tensor", "inertia_tensor_rotation")


def read_rigidbody(source: UnityObject, controller: UnityObject | None) -> Part:
    part = Part(Rigidbody)
    source.require("m_Mass")  # No default can stand in for it.
    if controller and controller.has_field(CENTRE_OF_MASS_KEY):
        part.read_declared(source, skip=_CENTRE)
        part.read(controller, "center_of_mass", CENTRE_OF_MASS_KEY)
        part.values["automatic_center_of_mass"] = False
        part.unwritable["automatic_center_of_mass"] = (
            f"the CarController always sets the centre of mass from {CENTRE_OF_MASS_KEY}, "
            "so the automatic one is written there as a number"
        )
    else:
        part.read_declared(source)
    for name in (*_CENTRE, *INERTIA):
        if part.missing.pop(name, None):
            part.unwritable[name] = (
                f"a Rigidbody saved before Unity 2022.2 does not store it; {IN_CSHARP}"
            )
    if source.flag("m_IsKinematic", False):
        part.ignore("The Rigidbody is kinematic in the file; here it moves freely.")
    return part
