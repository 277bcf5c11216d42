"""The car's own prefab or scene as it is now, with the user's edits: in place, or as a copy."""

from pathlib import Path

from physics.core.params import InputError
from workbench.cars.car import Car
from workbench.common.files import is_same_file
from workbench.export.plan import Export, Options
from workbench.storage.applying import plan_apply
from workbench.unity.changes import conflict_text


def plan(car: Car, path: Path, options: Options) -> Export:
    source = car.unity_source
    if path.suffix.lower() != source.file.suffix.lower():
        raise InputError(f"{path}: the car came from {source.file.name}; use the same extension")
    apply_plan = plan_apply(car, options.progress, options.reload, options.overwrite, options.only)
    patch, notes = apply_plan.patch, apply_plan.patch.notes
    if apply_plan.is_stale:
        notes += (f"{source.file.name} has changed since it was read; those changes are kept.",)
    notes += tuple(f"{conflict_text(each)}; {each.reason}." for each in apply_plan.conflicts)
    if car.preset_text and not source.baseline and patch.diff:
        notes += (
            "This preset does not record which values are your edits, so every difference "
            "from the file counts as one, even if it was made in Unity.",
        )
    in_place = is_same_file(path, source.file)
    return Export({path: patch.after}, notes, patch.diff, apply_plan if in_place else None)
