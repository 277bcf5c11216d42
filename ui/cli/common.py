"""What the commands share: the CAR argument, and where answers and notes go."""

import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from physics import engine, paths
from physics.params import Kind
from workbench import Car, InputError, load
from workbench.arithmetic import evaluate
from workbench.files import blaming

_CAR = "a bundled preset's name, a preset file, or a Unity prefab or scene"
_NOT_RESULTS = (".prefab", ".unity", ".meta", ".asset", ".cs", ".physicmaterial", ".hwrun")
Handler = Callable[[Namespace], bool | None]


def takes_car(parser: ArgumentParser, default: str | None = None) -> None:
    count = "?" if default else None
    parser.add_argument("source", metavar="CAR", nargs=count, default=default, help=_CAR)
    parser.add_argument("--car", metavar="NAME", help="which car, in a file with several")
    parser.add_argument(
        "--set",
        metavar="PATH=VALUE",
        action="append",
        default=[],
        dest="changes",
        help="change a field, such as wheels.rear.sideways_friction.stiffness=0.9",
    )


def note(text: str) -> None:
    print(text, file=sys.stderr)


def answer(options: Namespace, value: object, text: str) -> None:
    if options.json:
        print(json.dumps(value, indent=2, allow_nan=False))
    elif text:
        print(text.removesuffix("\n"))


def with_settings(car: Car, options: Namespace) -> Car:
    changes: dict[str, str] = {}
    for setting in options.changes:
        path, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set {setting}: write PATH=VALUE")
        changes.pop(path.strip(), None)  # The last one given is the last one applied.
        changes[path.strip()] = _with_decimal_point(path.strip(), value.strip())
    return car.with_values(changes)


def _with_decimal_point(path: str, value: str) -> str:
    """Only for a single number: in a vector or a list, commas part the entries."""
    if re.fullmatch(r"[-+]?\d*,\d+", value) and paths.field_at(path).kind is Kind.NUMBER:
        with blaming(path):
            return repr(evaluate(value, 0.0))
    return value


def car_of(options: Namespace) -> Car:
    return with_settings(load(options.source, options.car), options)


def warn_of_compiling() -> None:
    if not engine.is_compiled():
        note("Compiling the physics engine. This happens once.")
        engine.warm_up()


def refuse_overwriting(output: Path | None, *inputs: Path, is_preset: bool = False) -> None:
    """A slip after -o must not put a table or a picture in the place of somebody's car."""
    if output and any(output.resolve() == path.resolve() for path in inputs):
        raise InputError(f"{output}: the command reads this file; write to another one")
    suffix = output.suffix.lower() if output else ""
    if suffix in _NOT_RESULTS or (suffix == ".toml" and not is_preset):
        raise InputError(
            f"{output}: this command's result is not a {suffix} file; choose another name"
        )


def require_folder_of(output: Path | None) -> None:
    """For a command that would otherwise find it out only after long work."""
    if output and not output.absolute().parent.is_dir():
        raise InputError(f"{output}: cannot write it: there is no such folder")
