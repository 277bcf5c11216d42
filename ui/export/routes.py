"""The four ways for a tune to leave the workbench, and what each would carry."""

from enum import Enum
from typing import NamedTuple

from ui.export.overwritten import overwritten_in
from ui.export.places import proposed_file
from ui.export.rows import left_out_lines, needs_extras, title_of, written_rows
from ui.units import Units
from ui.widgets import sentence
from workbench import Car, InputError
from workbench.cars.differences import with_wheels_grouped
from workbench.common.progress import Progress
from workbench.export.formats import FORMATS, Format, plan_export
from workbench.session.saved_scripts import check_saved_scripts
from workbench.storage.applying import plan_apply

BY_KEY = {kind.key: kind for kind in FORMATS}
NO_SOURCE = "This car was not opened from a Unity prefab or scene, so it has none to write into."
REVIEWED = "You review each change before it is written"
_CARRIES = {
    "package": (
        "A prefab with the Rigidbody, colliders, wheels and a visible body",
        "Its physic material, and the scripts that drive it, with their values in the inspector",
    ),
    "csharp": ("A script that drives the car in place of your controller, and its values",),
    "extras": (
        "A small script for what a prefab cannot hold: substeps, the centre of mass, anti-roll "
        "bars and aero. It works beside your own controller",
    ),
    "preset": ("The whole car, to open here again or to share",),
    "json": ("Every value, in a form that Unity's JsonUtility reads",),
}
_MATERIAL = ("The friction and bounciness of the car's body",)
_UNSAID = {
    "preset": ("Unity does not read presets.",),
    "json": ("No script: your own code must apply the values.",),
}


class Route(Enum):
    """Its title, its hint and its button."""

    MINE = "Into my prefab", "Write the edits into the file that the car came from.", "Review…"
    ONTO = "Onto another prefab", "Make another car handle like this one.", "Choose Prefab…"
    PACKAGE = "Into Unity as a new car", "A package with a prefab that drives.", "Save Package…"
    FILE = "To a file", "A script, a physic material, a preset or JSON.", "Save File…"


class Outlook(NamedTuple):
    carried: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    problem: str = ""  # Why the route cannot work.
    offers_extras: bool = False


def best_route(car: Car) -> Route:
    """The car's own file, unless that is gone or its car is on another model."""
    if car.source and car.source.file.is_file():
        stored = car.source.baseline
        if not stored or stored.model is car.vehicle.model:
            return Route.MINE
    return Route.PACKAGE if car.vehicle.wheels else Route.FILE


def file_formats(car: Car) -> list[Format]:
    """The package has a route of its own."""
    kinds = [k for k in FORMATS if k.key != "package" and (car.source or not k.needs_source)]
    return sorted(kinds, key=lambda kind: kind.needs_source)


def outlook_of(
    car: Car, route: Route, kind: Format | None, units: Units, progress: Progress
) -> Outlook:
    """Plans the export, so that it tells of this very car. Nothing is written."""
    try:
        if route is Route.ONTO:
            return _onto(car)
        if not kind or kind.needs_source:
            return _into_source(car, units, progress)
        plan = plan_export(car, proposed_file(car, kind), kind.key, progress=progress)
    except InputError as error:
        return Outlook(problem=sentence(str(error)))
    if kind.key.startswith("material"):
        return Outlook(_MATERIAL, (*plan.notes, "The tyres, and the rest of the car."))
    return Outlook(_CARRIES.get(kind.key, (kind.label,)), plan.notes + _UNSAID.get(kind.key, ()))


def _into_source(car: Car, units: Units, progress: Progress) -> Outlook:
    if not car.source:
        return Outlook(problem=NO_SOURCE)
    check_saved_scripts(car)
    plan = plan_apply(car, progress)
    carried = tuple(row.text for row in written_rows(plan, units))
    nothing = (f"Nothing: no value in {car.source.file.name} would change.",)
    messages = {path: (each.message, None) for path, each in overwritten_in(car, plan).items()}
    grouped = with_wheels_grouped(car.vehicle, car.vehicle, messages)
    warnings = (f"{title_of(path)}: {message}" for path, message, _ in grouped)
    left_out = (*warnings, *left_out_lines(plan, units))
    return Outlook(carried or nothing, left_out, offers_extras=needs_extras(plan))


def _onto(car: Car) -> Outlook:
    if not car.vehicle.wheels:
        if not car.vehicle.scripts:
            return Outlook(problem="This car has neither WheelColliders nor scripts.")
        return Outlook(
            ("The fields of the scripts that both cars have, and the drag", REVIEWED),
            ("The other car keeps its mass and colliders. It must share a script.",),
        )
    return Outlook(
        (
            "Suspension, tyre friction and the other handling values, scaled to the other car's "
            "mass and wheels",
            REVIEWED,
        ),
        (
            "The other car keeps its mass, its wheels' places and radii, and its colliders.",
            "Values that its file has no place for. The review lists them.",
        ),
    )
