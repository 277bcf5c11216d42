"""`workbench new`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from ui.cli.common import answer, checked_output, note_backups, table, takes_output
from ui.cli.streams import note
from workbench import Car, InputError
from workbench.building.build import build_car, compromises
from workbench.building.feels import Feel
from workbench.building.from_model import car_from, fitted, posed_model
from workbench.building.orientation import UPS
from workbench.building.spec_sheet import DRIVES, UNITS, SpecSheet, spec_sheet
from workbench.preset_file import write_preset
from workbench.preset_file.model_table import model_table


def flags(parser: ArgumentParser) -> None:
    parser.epilog = "Figures that are left out follow the others and the feel."
    takes_output(parser, "TOML")
    parser.add_argument(
        "--from-model",
        metavar="FILE",
        type=Path,
        help="an FBX or OBJ with its wheels and body",
    )
    parser.add_argument(
        "--turn", metavar="DEG", type=float, help="turns the model; 180 if it comes out backwards"
    )
    parser.add_argument(
        "--up", metavar="AXIS", choices=UPS, type=str.lower, help="the model's up, such as z"
    )
    parser.add_argument("--scale", metavar="FACTOR", type=float, help="from the model's own size")
    parser.add_argument("--mass", metavar="KG", type=float, help="the Rigidbody's mass")
    parser.add_argument("--power", metavar="KW", type=float, help="the engine's peak power")
    parser.add_argument("--drive", choices=DRIVES, type=str.lower, help="the driven wheels")
    parser.add_argument("--wheelbase", metavar="M", type=float, help="from front to rear wheels")
    parser.add_argument("--track-width", metavar="M", type=float, help="from left to right wheels")
    parser.add_argument("--top-speed", metavar="KMH", type=float, help="on a flat road")
    feels = [feel.key for feel in Feel]
    parser.add_argument(
        "--feel", choices=feels, type=str.lower, default="road", help="road unless given"
    )
    parser.add_argument("--name", default="", help="the file's name unless given")


def _made(options: Namespace) -> tuple[Car, SpecSheet, list[str]]:
    given: dict[str, Any] = {
        name: value / factor
        for name, (_, factor) in UNITS.items()
        if (value := getattr(options, name)) is not None
    }
    feel, given["drive"] = Feel[options.feel.upper()], DRIVES.get(options.drive)
    if options.from_model:
        posed = posed_model(options.from_model, options.turn or 0.0, options.up)
        fit = fitted(posed, feel, scale=options.scale, **given)
        return car_from(fit), fit.sheet, fit.notes
    if (options.turn, options.up, options.scale) != (None, None, None):
        raise InputError("--turn, --up and --scale are for a model; add --from-model FILE")
    sheet = spec_sheet(feel, **given)
    return build_car(sheet), sheet, compromises(sheet)


def new(options: Namespace) -> None:
    output = checked_output(options, ".toml")
    car, sheet, notes = _made(options)
    car = replace(car, name=options.name.strip() or output.stem)
    note_backups(write_preset(car, output))
    found = {
        "file": str(output),
        "name": car.name,
        "model": car.model,
        "feel": sheet.feel.key,
        "mass": sheet.mass,
        "power_w": sheet.power,
        "drive": sheet.drive_key,
        "wheelbase": sheet.wheelbase,
        "track_width": sheet.track_width,
        "top_speed_mps": sheet.top_speed,
        "wheels": len(car.vehicle.wheels),
        "model_file": car.model_file and model_table(car.model_file, output),
        "notes": notes,
    }
    rows = [("feel", sheet.feel.key), ("drive", sheet.drive_key)] + [
        (name.replace("_", " "), f"{getattr(sheet, name) * factor:g} {unit}")
        for name, (unit, factor) in UNITS.items()
    ]
    if link := car.model_file:
        rows += [("wheels", str(found["wheels"])), ("scale", f"{link.scale.z:g}")]
    answer(options, found, f"{table(rows, '<<')}\nWrote {output}")
    for line in notes:
        note(f"note: {line}")
