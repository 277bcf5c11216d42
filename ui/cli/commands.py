"""The small commands. A command returns False when a check that it makes has failed."""

from argparse import Namespace

from ui.cli.common import (
    answer,
    car_of,
    checked_output,
    note_backups,
    table,
    track_of,
    warn_of_compiling,
)
from ui.cli.streams import note
from workbench import InputError, load
from workbench.common.outputs import write_output
from workbench.common.tables import write_columns
from workbench.export.csharp import RECORDER_NAME, recorder_source
from workbench.storage import replay as replays
from workbench.storage.input_file import run_inputs
from workbench.storage.library import bundled_presets, user_presets
from workbench.tracks.track import FLAT_GROUND
from workbench.tyres.push_rig import measure_wheel


def presets(options: Namespace) -> None:
    found = []
    for preset in bundled_presets() + user_presets():
        try:
            car = load(preset.path)
        except InputError as error:
            note(f"skipped {error}")
            continue
        found.append({"name": preset.name, "model": car.model, "description": car.description})
    answer(options, found, table([list(row.values()) for row in found], "<<<"))


def run(options: Namespace) -> None:
    car = car_of(options)
    output = checked_output(options, ".csv", options.inputs)
    track = track_of(options) or FLAT_GROUND
    warn_of_compiling()
    result, ignored = run_inputs(car, options.inputs, options.initial_speed, track)
    if track.scene and len(falling := result["t"][result["py"] < track.scene.bottom]):
        note(f"note: the car had fallen off the scene by {falling[0]:.1f} s")
    if ignored:
        more = f" and {len(ignored) - 5} more" if len(ignored) > 5 else ""
        note(f"note: not controls, so ignored: {', '.join(ignored[:5])}{more}")
    write_columns(output, result)
    answer(options, {"steps": len(result["t"]), "channels": list(result)}, "")


def rig(options: Namespace) -> None:
    car = car_of(options)
    checked_output(options, ".csv", in_folder="rig.csv")
    result = measure_wheel(car.vehicle, options.wheel)
    target = checked_output(options, ".csv", in_folder=result.file_name)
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
    path = checked_output(options, ".cs", in_folder=RECORDER_NAME)
    note_backups(write_output(path, recorder_source().encode()))
    answer(options, {"written": [str(path)]}, "")


def replay(options: Namespace) -> bool:
    if options.output:
        checked_output(options, ".csv")
    warn_of_compiling()
    result = replays.replay(options.recording, options.trace)
    if options.output:
        write_columns(checked_output(options, ".csv", result.file), result.ours)
    rows = []
    for name, error in result.errors.items():
        limit = result.tolerances.get(name)
        verdict = "OUTSIDE" if name in result.exceeded else "within"
        rows.append((name, f"{error:.3g}", f"{verdict} {limit:g}" if limit else ""))
    text = f"Largest errors up to {result.compared_until:g} s:\n{table(rows, '<><')}"
    found = {"errors": result.errors, "tolerances": result.tolerances, "outside": result.exceeded}
    answer(options, found, text if rows else "")
    return not result.exceeded
