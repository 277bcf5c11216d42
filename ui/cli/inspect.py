"""`workbench inspect`: the cars in a file, a physic material, or a tyre's curves."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import indent
from typing import Any

from ui.cli.common import answer, table, takes_car, with_settings
from ui.cli.streams import note
from workbench.analysis.summary import material_summary, summary_of
from workbench.common.files import blaming
from workbench.common.tables import read_table
from workbench.storage.loading import car_called, cars_among, cars_in, locate
from workbench.storage.remembered import forget
from workbench.tyres.layout import gives_grip, guess_layout, holds_forces, is_sideways
from workbench.tyres.measured import from_tyre_file, points_of
from workbench.unity import find_cars
from workbench.unity.materials import is_material, read_material

_TYRE_SUFFIXES = (".tir", ".csv", ".tsv", ".txt")
_DIRECTIONS = {True: "sideways", False: "forward", None: None}


def flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument(
        "--forget", action="store_true", help="drop what was entered for it in the window"
    )


def inspect(options: Namespace) -> None:
    if is_material(path := locate(options.source)):
        values = material_summary(read_material(path))
        lines = [f"{name}: {value}" for name, value in values.items()]
        answer(options, {"cars": [], "physics_material": values}, "\n".join(lines))
        return
    if path.suffix.lower() in _TYRE_SUFFIXES:
        _inspect_tyre_file(options, path)
        return
    if path.is_dir():
        found = find_cars(path)
        cars = cars_among(found, path)
        for problem in filter(None, (each.problem for each in found)):
            note(f"skipped {problem}")
    else:
        cars = cars_in(path, called=options.car)
    chosen = [car_called(options.car, cars, path)] if options.car else cars
    if options.forget:
        chosen = [forget(car) for car in chosen]
    summaries = [summary_of(with_settings(car, options)) for car in chosen]
    answer(options, {"cars": summaries}, "\n\n".join(map(_car_text, summaries)))


def _car_text(summary: dict[str, Any]) -> str:
    rows = [
        (
            wheel["corner"],
            *(f"{value:.3f}" for value in wheel["position"]),
            *(f"{wheel[name]:.3f}" for name in ("radius", "suspension_distance")),
            *(f"{wheel[name]:g}" for name in ("spring", "damper")),
        )
        for wheel in summary["wheels"]
    ]
    headings = ("wheel", "x, m", "y, m", "z, m", "radius", "travel", "spring", "damper")
    lines = [f"in {summary['file']}"] if summary["file"] else []
    lines += [table(rows, "<>>>>>>>", headings), *(f"note: {text}" for text in summary["notes"])]
    title = f"{summary['name']}: {summary['model']}, {summary['mass']:g} kg\n"
    return title + indent("\n".join(lines), "  ")


def _inspect_tyre_file(options: Namespace, path: Path) -> None:
    found = _tyre_file(path) if path.suffix.lower() == ".tir" else _tyre_table(path)
    lines = [f"{key.replace('_', ' ')}: {v}" for key, v in found.items() if isinstance(v, str)]
    for curve in found["curves"]:
        peak = "unknown without the load" if (p := curve["peak_grip"]) is None else f"{p:.3f}"
        lines.append(f"{curve['direction'] or 'forward or sideways'}: peak grip {peak}")
    answer(options, found, "\n".join(lines))


def _tyre_file(path: Path) -> dict[str, Any]:
    curves = [
        {"direction": _DIRECTIONS[curve.unit.sideways], "peak_grip": float(curve.grips.max())}
        for curve in from_tyre_file(path)
    ]
    return {"curves": curves}


def _tyre_table(path: Path) -> dict[str, Any]:
    data = read_table(path)
    layout = guess_layout(data)
    with blaming(path):
        grips = points_of(data, layout)[1]
    load = layout.load if isinstance(layout.load, str) else None
    is_known = gives_grip(data, layout) and not holds_forces(grips)
    columns = {"slip_column": layout.slip, "force_column": layout.grip, "load_column": load}
    curve = {
        "direction": _DIRECTIONS[is_sideways(data, layout.slip, layout.grip)],
        "peak_grip": float(grips.max()) if is_known else None,
    }
    unit = layout.unit.label if layout.unit else None
    return {"curves": [curve | columns], **columns, "slip_unit": unit}
