"""`workbench convert`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path

from physics import paths
from physics.params import Model
from ui.cli.common import (
    answer,
    car_of,
    note,
    refuse_overwriting,
    require_folder_of,
    takes_car,
    warn_of_compiling,
)
from workbench import InputError
from workbench.comparison import shown
from workbench.loading import locate
from workbench.preset_file import write_preset
from workbench.tuning import converting
from workbench.tuning.keeping import HEADLINE

_VERDICTS = {True: "kept", False: "changed", None: ""}


def flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument("--model", metavar="MODEL", help=", ".join(model.key for model in Model))
    parser.add_argument("--timestep", metavar="S", type=float, help="the new fixed timestep")
    parser.add_argument("--mass", metavar="KG", type=float, help="the Rigidbody's new mass")
    parser.add_argument("-o", "--output", metavar="TOML", type=Path, required=True)


def convert(options: Namespace) -> bool:
    car, output = car_of(options), options.output
    if options.model is None and options.timestep is None and options.mass is None:
        raise InputError("say what to convert to: --model, --timestep or --mass")
    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: convert writes a .toml preset; export that to other formats")
    require_folder_of(output)
    refuse_overwriting(output, locate(options.source), is_preset=True)
    warn_of_compiling()
    result = converting.convert(
        car.vehicle, model=options.model, timestep=options.timestep, mass=options.mass
    )
    write_preset(replace(car, vehicle=result.vehicle), output)
    found = {
        "file": str(output),
        "model": result.vehicle.model.key,
        "metrics": {name: asdict(reading) for name, reading in result.metrics.items()},
        "missed": result.missed,
        "new_faults": result.new_faults,
        "changes": {path: paths.plain(value) for path, value in result.changes.items()},
        "notes": result.notes,
    }
    lines = [f"{'before':>36}{'after':>10}"]
    for name in dict.fromkeys([*HEADLINE, *result.metrics]):
        reading = result.metrics[name]
        verdict = "MISSED" if name in result.missed else _VERDICTS[reading.kept]
        line = f"{name:26}{shown(reading.before):>10}{shown(reading.after):>10}  {verdict}"
        lines.append(line.rstrip())
    answer(options, found, "\n".join([*lines, f"Wrote {output}"]))
    for line in result.notes:
        note(f"note: {line}")
    return result.succeeded
