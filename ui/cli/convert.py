"""`workbench convert`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace

from physics.car import paths
from physics.core.params import Model
from ui.cli.common import (
    answer,
    car_of,
    checked_output,
    measurable,
    note_backups,
    table,
    takes_car,
    takes_output,
    warn_of_compiling,
)
from ui.cli.streams import note
from workbench import InputError
from workbench.analysis.comparison import shown
from workbench.preset_file import write_preset
from workbench.storage.loading import locate
from workbench.tuning.conversion import convert as conversion
from workbench.tuning.conversion.checks import HEADLINE, Reading

_VERDICTS = {True: "kept", False: "changed", None: "not compared"}


def flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument("--model", metavar="MODEL", help=", ".join(model.key for model in Model))
    parser.add_argument("--timestep", metavar="S", type=float, help="the new fixed timestep")
    parser.add_argument("--mass", metavar="KG", type=float, help="the Rigidbody's new mass")
    takes_output(parser, "TOML")


def convert(options: Namespace) -> bool:
    car = measurable(car_of(options))
    if options.model is None and options.timestep is None and options.mass is None:
        raise InputError("say what to convert to: --model, --timestep or --mass")
    output = checked_output(options, ".toml", locate(options.source))
    warn_of_compiling()
    result = conversion.convert(
        car.vehicle, model=options.model, timestep=options.timestep, mass=options.mass
    )
    note_backups(write_preset(replace(car, vehicle=result.vehicle), output))
    found = {
        "file": str(output),
        "model": result.vehicle.model.key,
        "metrics": dict.fromkeys(result.metrics, asdict(Reading(None, None, None)))
        | {result.name(name): asdict(reading) for name, reading in result.metrics.items()},
        "test_speed_mps": result.test_speed,
        "missed": [result.name(name) for name in result.missed],
        "not_compared": [result.name(name) for name in result.not_compared],
        "new_faults": result.new_faults,
        "changes": {path: paths.plain(value) for path, value in result.changes.items()},
        "notes": result.notes,
    }
    rows = []
    for name in dict.fromkeys([*HEADLINE, *result.metrics]):
        reading = result.metrics[name]
        verdict = "MISSED" if name in result.missed else _VERDICTS[reading.kept]
        rows.append((result.name(name), shown(reading.before), shown(reading.after), verdict))
    answer(options, found, f"{table(rows, '<>><', ('', 'before', 'after', ''))}\nWrote {output}")
    for line in result.notes:
        note(f"note: {line}")
    return result.succeeded
