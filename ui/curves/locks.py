"""Edits to curves that the car's scripts may set."""

from collections.abc import Mapping

from physics.car.vehicle import Vehicle
from physics.core.params import title_of
from ui.curves.kinds import Direction
from ui.edit_context import EditContext
from workbench import InputError
from workbench.scripting.overwritten import origin_of, overwrites_at
from workbench.scripting.redirecting import unless_locked


def edit_unless_locked(
    editing: EditContext, wanted: Mapping[str, object], label: str, *, final: bool = True
) -> None:
    """`wanted` holds values that should be in force."""
    try:
        changes = unless_locked(editing.document.vehicle, wanted)
    except InputError as error:
        editing.problem.emit(str(error))
    else:
        editing.edit(changes, label, final=final)


def origins_of_curves(vehicle: Vehicle, selector: str, direction: Direction) -> str:
    """Which of a curve's values scripts set, and where; empty if none."""
    names: dict[str, list[str]] = {}
    for path, overwrite in overwrites_at(vehicle, f"wheels.{selector}.{direction.value}").items():
        names.setdefault(origin_of(overwrite), []).append(title_of(path.rpartition(".")[2]))
    way = direction.name.title()
    return " ".join(
        f"{way} {', '.join(dict.fromkeys(each))}: {origin[0].lower()}{origin[1:]}."
        for origin, each in names.items()
    )
