"""`workbench export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from physics.car.paths import differences
from ui.cli.common import (
    answer,
    car_of,
    note_backups,
    suggesting_force,
    takes_car,
    takes_output,
    warn_of_compiling,
)
from ui.cli.streams import note, say
from workbench import Car, InputError
from workbench.cars.car import UNITY_SUFFIXES
from workbench.export.formats import plan_export
from workbench.export.plan import Export, Written
from workbench.export.runnable import NotRunnableError, nearest_for_unity, why_not_runnable
from workbench.scripting.overrides import overrides_of
from workbench.scripting.overwrite_warnings import Unused, overwrite_warnings
from workbench.storage.applying import ApplyPlan, ChangedOnDiskError, plan_apply
from workbench.storage.loading import car_called, cars_in, locate
from workbench.storage.receipts import keep_receipt
from workbench.unity.changes import conflict_text
from workbench.unity.materials import Layout
from workbench.unity.overrides import Override, overridden

_NEAREST = "add --nearest to export the nearest car that Unity can run"


def flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    takes_output(parser, "FILE", "its extension decides", required=False)
    parser.add_argument(
        "--in-place", action="store_true", help="patch the file that the car came from"
    )
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")
    parser.add_argument(
        "--only",
        metavar="PATH",
        action="append",
        help="write only the changes at or below this path; may be repeated",
    )
    parser.add_argument(
        "--onto", metavar="FILE", type=Path, help="scale the tune to this prefab's or scene's car"
    )
    parser.add_argument("--onto-car", metavar="NAME", help="which car, if that file has several")
    parser.add_argument(
        "--nearest", action="store_true", help="if Unity cannot run the car, fit one that it can"
    )
    parser.add_argument(
        "--extras", action="store_true", help="a .cs script with only what a prefab cannot hold"
    )
    changed = parser.add_mutually_exclusive_group()
    changed.add_argument(
        "--reload", action="store_true", help="if the Unity file has changed, put the edits on top"
    )
    changed.add_argument(
        "--overwrite", action="store_true", help="write every value, even one changed in Unity"
    )
    parser.add_argument(
        "--material-layout",
        choices=[layout.value for layout in Layout],
        help="for a new .physicMaterial; the car's project decides unless given",
    )


def export(options: Namespace) -> None:
    if options.output and options.in_place:
        raise InputError("give either -o or --in-place")
    if options.onto_car and not options.onto:
        raise InputError("--onto-car names a car in the file after --onto; give that too")
    if options.extras and (options.material_layout or not options.output):
        raise InputError("--extras writes a script; give it -o NAME.cs and no --material-layout")
    car = car_of(options, warns=False)
    if not (options.output or options.in_place or options.dry_run):
        raise InputError("say where to: -o FILE, --in-place or --dry-run")
    if options.only and options.output and options.output.suffix.lower() not in UNITY_SUFFIXES:
        raise InputError("--only chooses what goes into a prefab or scene; other files hold it all")
    car, notes = _to_export(car, options)
    target = options.output or (car.source.file if car.source else None)
    if not target:
        raise InputError(f"{options.source} did not come from a Unity file; export it with -o FILE")
    plan = _plan(car, target, options)
    notes += plan.notes
    if target.suffix.lower() in UNITY_SUFFIXES:
        notes += [
            f"{name} is pinned for the workbench alone, and is not written."
            for name, _ in overrides_of(car.vehicle).pins
        ]
    if (why := why_not_runnable(car)) and target.suffix.lower() in UNITY_SUFFIXES:
        baseline = car.unity_source.baseline
        if baseline and not why_not_runnable(Car(car.name, baseline)):  # Else it is Unity 4's.
            notes.append(f"{why}; {_NEAREST}.")
    unused: list[Override | Unused] = [
        *_overrides(car, plan, options),
        *_overwritten(car, plan, options),
    ]
    diff = plan.diff() if options.dry_run or options.json or plan.apply_plan else ""
    backups, applied = ([], None) if options.dry_run else _write(plan, options)
    if not options.json:
        say(diff, end="")
    for line in notes:
        note(f"note: {line}")
    for each in unused:
        note(f"{'note' if isinstance(each, Override) else 'warning'}: {each.message}")
    if applied and car.preset_text:
        keep_receipt(locate(options.source), applied)
    note_backups(*backups)
    written = [] if options.dry_run else [str(path) for path in plan.files]
    backup = str(backups[0]) if backups else None
    warnings = [{"path": each.path, "message": each.message} for each in unused]
    result = {"written": written, "diff": diff, "notes": notes, "backup": backup}
    answer(options, {**result, "warnings": warnings}, "")


def _to_export(car: Car, options: Namespace) -> tuple[Car, list[str]]:
    notes = []
    if options.nearest and why_not_runnable(car):
        warn_of_compiling()
        if nearest := nearest_for_unity(car):
            car, notes = nearest.car, [nearest.text]
    if options.onto:
        from workbench.export.onto import tune_onto  # It brings the engine and the tuner.

        target = _car_in(options.onto, options.onto_car)
        warn_of_compiling()
        transfer = tune_onto(car, target)
        car, notes = transfer.car, [*notes, *transfer.notes]
    return car, notes


def _car_in(file: Path, name: str | None) -> Car:
    if file.suffix.lower() not in UNITY_SUFFIXES:
        raise InputError(f"{file}: --onto takes a Unity prefab or scene")
    cars = cars_in(file, called=name)
    try:
        return car_called(name, cars, file)
    except InputError as error:
        raise InputError(str(error).replace("with --car ", "with --onto-car ")) from None


def _plan(car: Car, target: Path, options: Namespace) -> Export:
    material = options.material_layout and f"material_{options.material_layout}"
    key, only = "extras" if options.extras else material, options.only and tuple(options.only)
    try:
        return plan_export(
            car, target, key, reload=options.reload, overwrite=options.overwrite, only=only
        )
    except NotRunnableError as error:
        raise InputError(f"{error}; or {_NEAREST}") from None


def _overrides(car: Car, plan: Export, options: Namespace) -> list[Override]:
    """A copy is warned of too, as it is made to take the prefab's place."""
    if not plan.unity_diff:
        return []
    written = _applying(car, plan, options).patch.written
    return overridden(car, [change.path for change in written])


def _overwritten(car: Car, plan: Export, options: Namespace) -> list[Unused]:
    """Also what the file cannot hold, which the user might go on to set in Unity."""
    if not (car.source and car.source.baseline and car.vehicle.code):
        return []
    if plan.unity_diff is None:
        pairs = differences(car.source.baseline, car.vehicle)
        return overwrite_warnings(car.vehicle, (p for p, pair in pairs.items() if None not in pair))
    patch = _applying(car, plan, options).patch
    changes = (each for each in (*patch.written, *patch.left_out) if each.new is not None)
    return overwrite_warnings(car.vehicle, (each.path for each in changes))


def _applying(car: Car, plan: Export, options: Namespace) -> ApplyPlan:
    only = options.only and tuple(options.only)
    return plan.apply_plan or plan_apply(car, overwrite=options.overwrite, only=only)


def _write(plan: Export, options: Namespace) -> Written:
    try:
        with suggesting_force():
            return plan.write(force=options.force)
    except ChangedOnDiskError as error:
        conflicts = [*map(conflict_text, plan.apply_plan.conflicts)] if plan.apply_plan else []
        listed = f" ({'; '.join(conflicts[:3])}{'; and more' * bool(conflicts[3:])})"
        raise InputError(
            f"{error}{listed if conflicts else ''}; add --reload to keep those changes and your "
            "edits, or --overwrite to write all of this car's values"
        ) from None
