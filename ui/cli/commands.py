"""What each command does. A command returns False when a check that it makes has failed."""

from argparse import Namespace

from ui.cli.common import (
    answer,
    car_of,
    note,
    refuse_overwriting,
    require_folder_of,
    warn_of_compiling,
    with_settings,
)
from workbench import InputError, load
from workbench import replay as replays
from workbench.applying import ChangedOnDiskError
from workbench.car import UNITY_SUFFIXES
from workbench.csharp import RECORDER_NAME, recorder_source
from workbench.export import plan_export, plan_unity_export
from workbench.files import write_bytes
from workbench.input_file import run_inputs
from workbench.library import bundled_presets, user_presets
from workbench.loading import car_called, cars_among, cars_in, locate
from workbench.push_rig import measure_wheel
from workbench.receipts import keep_receipt
from workbench.summary import material_summary, summary_of, summary_text
from workbench.tables import write_columns
from workbench.unity import find_cars
from workbench.unity.materials import Layout, is_material, read_material


def window(options: Namespace) -> None:
    if options.quit_after is not None and not 0 <= options.quit_after <= 1e6:
        raise InputError(f"--quit-after is {options.quit_after:g}; use 0 to 1000000 seconds")
    for target in (options.screenshot, options.record):
        require_folder_of(target)
        refuse_overwriting(target)
    from ui.window.launch import launch  # Imports Qt.

    launch(locate(options.source), lambda car: with_settings(car, options), options)


def presets(options: Namespace) -> None:
    found = []
    for preset in bundled_presets() + user_presets():
        try:
            car = load(preset.path)
        except InputError as error:
            note(f"skipped {error}")
            continue
        found.append({"name": preset.name, "model": car.model, "description": car.description})
    lines = [f"{row['name']:18}{row['model']:16}{row['description']}" for row in found]
    answer(options, found, "\n".join(lines))


def inspect(options: Namespace) -> None:
    if is_material(path := locate(options.source)):
        values = material_summary(read_material(path))
        lines = [f"{name}: {value}" for name, value in values.items()]
        answer(options, {"cars": [], "physics_material": values}, "\n".join(lines))
        return
    if path.is_dir():
        found = find_cars(path)
        cars = cars_among(found, path)
        for problem in filter(None, (each.problem for each in found)):
            note(f"skipped {problem}")
    else:
        cars = cars_in(path)
    chosen = [car_called(options.car, cars, path)] if options.car else cars
    summaries = [summary_of(with_settings(car, options)) for car in chosen]
    answer(options, {"cars": summaries}, "\n\n".join(map(summary_text, summaries)))


def export(options: Namespace) -> None:
    car = car_of(options)
    if not (options.output or options.in_place or options.dry_run):
        raise InputError("say where to: -o FILE, --in-place or --dry-run")
    target = options.output or (car.source.file if car.source else None)
    if not target:
        raise InputError(f"{options.source} did not come from a Unity file; export it with -o FILE")
    layout = options.material_layout and Layout(options.material_layout)
    if target.suffix.lower() in UNITY_SUFFIXES and not layout:
        plan = plan_unity_export(car, target, reload=options.reload)
    else:
        plan = plan_export(car, target, layout)
    diff = plan.diff() if options.dry_run or options.json or plan.application else ""
    refused = plan.application and plan.application.is_stale and not options.dry_run
    if not refused:
        if not options.json:
            print(diff, end="", flush=True)
        for line in plan.notes:
            note(f"note: {line}")
    try:
        applied = None if options.dry_run else plan.write()
    except ChangedOnDiskError as error:
        raise InputError(f"{error}; add --reload to keep those changes and your edits") from None
    if applied and car.preset_text:
        keep_receipt(locate(options.source), applied)
    backup = str(applied.backup) if applied and applied.backup else None
    if backup:
        note(f"The file as it was is kept in {backup}")
    written = [] if options.dry_run else [str(path) for path in plan.files]
    answer(options, {"written": written, "diff": diff, "notes": plan.notes, "backup": backup}, "")


def run(options: Namespace) -> None:
    car = car_of(options)
    refuse_overwriting(options.output, options.inputs, locate(options.source))
    warn_of_compiling()
    result, ignored = run_inputs(car, options.inputs, options.initial_speed)
    if ignored:
        more = f" and {len(ignored) - 5} more" if len(ignored) > 5 else ""
        note(f"note: not controls, so ignored: {', '.join(ignored[:5])}{more}")
    write_columns(options.output, result)
    answer(options, {"steps": len(result["t"]), "channels": list(result)}, "")


def rig(options: Namespace) -> None:
    result = measure_wheel(car_of(options).vehicle, options.wheel)
    target = options.output / result.file_name if options.output.is_dir() else options.output
    refuse_overwriting(target, locate(options.source))
    result.write(target)
    peak = result.extremum
    found = {
        "file": str(target),
        "finished": result.last is not None,
        "reference_stiffness": result.reference_stiffness,
        "extremum": {"slip": peak.slip, "value": peak.grip} if peak else None,
    }
    answer(options, found, f"{result.summary()}\nWrote {target}")


def recorder(options: Namespace) -> None:
    path = options.output / RECORDER_NAME if options.output.is_dir() else options.output
    write_bytes(path, recorder_source().encode())
    answer(options, {"written": [str(path)]}, "")


def replay(options: Namespace) -> bool:
    warn_of_compiling()
    result = replays.replay(options.recording, options.trace)
    if options.output:
        refuse_overwriting(options.output, options.recording, result.file)
        write_columns(options.output, result.ours)
    lines = [f"Largest errors up to {result.compared_until:g} s:"] if result.errors else []
    for name, error in result.errors.items():
        limit = result.tolerances.get(name)
        verdict = "OUTSIDE" if name in result.exceeded else "within"
        lines.append(f"  {name:24}{error:10.3g}" + (f"  {verdict} {limit:g}" if limit else ""))
    found = {"errors": result.errors, "tolerances": result.tolerances, "outside": result.exceeded}
    answer(options, found, "\n".join(lines))
    return not result.exceeded
