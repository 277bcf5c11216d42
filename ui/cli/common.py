"""What the commands share: the CAR argument, and where answers and notes go."""

import json
import re
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from physics.car import paths
from physics.core.params import Kind
from physics.sim import engine
from ui.cli.progress import progress_bar
from ui.cli.streams import note, say
from workbench import Car, InputError, load
from workbench.cars.notes import NoteKind
from workbench.common.arithmetic import evaluate
from workbench.common.files import blaming
from workbench.common.outputs import NotOursError, check_output
from workbench.scripting.overwrite_warnings import overwrite_warnings
from workbench.tracks.track import Track
from workbench.unity.track.loading import load_track

_CAR = "a bundled preset's name, a preset file, or a Unity prefab or scene"
Handler = Callable[[Namespace], bool | None]


def takes_car(parser: ArgumentParser, required: bool = True) -> None:
    count = None if required else "?"
    parser.add_argument("source", metavar="CAR", nargs=count, help=_CAR)
    parser.add_argument("--car", metavar="NAME", help="which car, in a file with several")
    parser.add_argument(
        "--set",
        metavar="PATH=VALUE",
        action="append",
        default=[],
        dest="changes",
        help="change a field, such as wheels.rear.sideways_friction.stiffness=0.9",
    )
    parser.add_argument(
        "--uncoupled", action="store_true", help="measure it without what joints tie to it"
    )


def takes_track(parser: ArgumentParser) -> None:
    parser.add_argument("--track", metavar="SCENE", type=Path, help="a Unity scene to drive on")


def takes_output(
    parser: ArgumentParser, kind: str, text: str | None = None, required: bool = True
) -> None:
    parser.add_argument("-o", "--output", metavar=kind, type=Path, required=required, help=text)
    parser.add_argument(
        "--force", action="store_true", help="replace a file that the workbench did not write"
    )


def answer(options: Namespace, value: object, text: str) -> None:
    if options.json:
        say(json.dumps(value, indent=2, allow_nan=False))
    elif text:
        say(text.removesuffix("\n"))


def table(rows: Sequence[Sequence[str]], align: str, headings: Sequence[str] = ()) -> str:
    """`align` has < or > for each column. A cell that looks like a number stays as it is."""
    sides = ["left" if side == "<" else "right" for side in align]
    from tabulate import tabulate  # The window has no use for it.

    return tabulate(rows, headings, "plain", disable_numparse=True, colalign=sides) if rows else ""


def set_flags(values: Mapping[str, object]) -> str:
    """To paste into a shell. Windows's cmd knows only double quotes."""
    flags = []
    for path, value in values.items():
        setting = f"{path}={str(value).lower() if isinstance(value, bool) else value}"
        quoted = shlex.quote(setting)
        flags.append(f'"{setting}"' if sys.platform == "win32" and quoted != setting else quoted)
    return " ".join(f"--set {each}" for each in flags)


def with_settings(car: Car, options: Namespace, warns: bool = True) -> Car:
    changes: dict[str, str] = {}
    for setting in options.changes:
        path, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set {setting}: write PATH=VALUE")
        changes.pop(path.strip(), None)  # The last one given is the last one applied.
        changes[path.strip()] = _with_decimal_point(car, path.strip(), value.strip())
    car = with_coupling(car, options).with_values(changes).marked_as_edited(changes)
    for each in overwrite_warnings(car.vehicle, map(car.path_in_force, changes)) if warns else ():
        note(f"warning: {each.message}")
    return car


def with_coupling(car: Car, options: Namespace) -> Car:
    return replace(car, uncoupled=True) if options.uncoupled and car.jointed_mass else car


def _with_decimal_point(car: Car, path: str, value: str) -> str:
    """Only for a single number: in a vector or a list, commas part the entries."""
    if (
        re.fullmatch(r"[-+]?\d*,\d+", value)
        and paths.field_at(car.vehicle, car.path_in_force(path)).kind is Kind.NUMBER
    ):
        with blaming(path):
            return repr(evaluate(value, 0.0))
    return value


def car_of(options: Namespace, warns: bool = True) -> Car:
    car = with_settings(load(options.source, options.car), options, warns)
    remembered = [each.text for each in car.report.notes if each.kind is NoteKind.REMEMBERED]
    for text in (*remembered, *car.driving_notes, *car.model_notes):
        note(f"note: {text}")
    return car


def track_of(options: Namespace) -> Track | None:
    if options.track is None:
        return None
    with progress_bar(f"Reading {options.track.name}") as progress:
        track = load_track(options.track, progress)
    for text in track.scene.notes if track.scene else ():
        note(f"note: {text}")
    return track


def measurable(car: Car) -> Car:
    if car.why_not_measured:
        raise InputError(f"{car.why_not_measured}; add --uncoupled to measure it alone")
    return car


def warn_of_compiling() -> None:
    if not engine.is_compiled():
        note("Compiling the physics engine. This happens once.")
        engine.warm_up()


def checked_output(options: Namespace, suffix: str, *inputs: Path, in_folder: str = "") -> Path:
    """`in_folder` is the file's name, for a command that takes a folder after -o."""
    path: Path = options.output
    if in_folder and path.is_dir():
        path /= in_folder
    with suggesting_force():
        check_output(path, suffix, force=options.force, inputs=inputs)
    return path


@contextmanager
def suggesting_force() -> Iterator[None]:
    try:
        yield
    except NotOursError as error:
        raise InputError(f"{error}; choose another name, or add --force") from None


def note_backups(*backups: Path | None) -> None:
    for backup in filter(None, backups):
        note(f"A backup is kept in {backup}")
