"""The commands and their flags."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

from ui.cli import commands
from ui.cli.common import Handler, takes_car
from workbench import InputError
from workbench.loading import locate
from workbench.unity.materials import Layout


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def _later(name: str) -> Callable[[Any], Any]:
    """Imported when it is called, so that the quick commands load no test, doctor or tuner."""
    return lambda given: resolve_name(f"ui.cli.{name}")(given)


def _export(parser: ArgumentParser) -> None:
    takes_car(parser)
    target = parser.add_mutually_exclusive_group()
    target.add_argument("-o", "--output", metavar="FILE", type=Path, help="its extension decides")
    target.add_argument(
        "--in-place", action="store_true", help="patch the file that the car came from"
    )
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")
    parser.add_argument(
        "--reload", action="store_true", help="if the Unity file has changed, put the edits on top"
    )
    parser.add_argument(
        "--material-layout",
        choices=[layout.value for layout in Layout],
        help="for a new .physicMaterial; the car's project decides unless given",
    )


def _run(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument("--inputs", metavar="CSV", type=Path, required=True, help="t and controls")
    parser.add_argument("-o", "--output", metavar="CSV", type=Path, required=True)
    parser.add_argument("--initial-speed", metavar="M/S", type=float, default=0.0)


def _rig(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument(
        "-o", "--output", metavar="CSV", type=Path, required=True, help="a file, or a folder for it"
    )
    parser.add_argument("--wheel", default="0", help="front, rear or an index; 0 unless given")


def _replay(parser: ArgumentParser) -> None:
    parser.add_argument("recording", metavar="RECORDING.json", type=Path)
    parser.add_argument("--trace", metavar="NAME", help="which of its traces")
    parser.add_argument("-o", "--output", metavar="CSV", type=Path, help="where our result goes")


def _test(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument(
        "--only", metavar="NAME", action="append", default=[], help="a test, or a metric's test"
    )


def _compare(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="CAR", help="A; --car and --set apply to B, the second")
    _test(parser)
    parser.add_argument("--car-a", metavar="NAME", help="which car A is, in a file with several")
    parser.add_argument("-o", "--output", metavar="HTML", type=Path, help="a report with plots")


def _recorder(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="CS", type=Path, required=True)


COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None] | None, Handler]] = {
    "presets": ("list the presets", None, commands.presets),
    "inspect": ("show the cars in a file", takes_car, commands.inspect),
    "export": (
        "write a car as a preset, as JSON, or into its Unity file",
        _export,
        commands.export,
    ),
    "run": ("replay driver inputs and write telemetry", _run, commands.run),
    "rig": ("measure the sideways friction curve with the push rig", _rig, commands.rig),
    "test": ("run the standard handling tests", _test, _later("comparing:test")),
    "compare": ("compare two cars' parameters and tests", _compare, _later("comparing:compare")),
    "tune": (
        "search for values that meet targets",
        _later("tuning:tune_flags"),
        _later("tuning:tune"),
    ),
    "affects": (
        "rank fields by their effect on a metric",
        _later("tuning:affects_flags"),
        _later("tuning:affects"),
    ),
    "doctor": (
        "say why a car misbehaves, and what cures it",
        _later("doctoring:flags"),
        _later("doctoring:doctor"),
    ),
    "sweep": (
        "measure a car over a grid of field values",
        _later("sweeping:flags"),
        _later("sweeping:sweep"),
    ),
    "convert": (
        "keep a car's handling on another model, timestep or mass",
        _later("converting:flags"),
        _later("converting:convert"),
    ),
    "recorder": ("write the C# that records a drive in Unity", _recorder, commands.recorder),
    "replay": ("replay a recording and print our errors", _replay, commands.replay),
}


def _window_parser() -> ArgumentParser:
    listed = "\n".join(f"  {name:9}{summary}" for name, (summary, _, _) in COMMANDS.items())
    parser = _Parser(
        prog="workbench",
        description="Opens the window, ready to drive.",
        epilog=f"commands, each with its own --help:\n{listed}",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    takes_car(parser, default="sedan")
    parser.add_argument("--compare", metavar="CAR", help="a second car, B, to drive beside it")
    parser.add_argument("--screenshot", metavar="PNG", type=Path, help="save the window and quit")
    parser.add_argument("--record", metavar="CSV", type=Path, help="save the drive on quitting")
    parser.add_argument(
        "--quit-after",
        metavar="SECONDS",
        type=float,
        help="counted from when the car can be driven",
    )
    parser.add_argument("--version", action="version", version=version("handling-workbench"))
    parser.set_defaults(handler=commands.window)
    return parser


def _is_car(word: str) -> bool:
    try:
        return bool(locate(word))
    except InputError:
        return False


def parse(arguments: Sequence[str]) -> Namespace:
    if not arguments or arguments[0] not in COMMANDS:
        near = get_close_matches(arguments[0], COMMANDS, 1, 0.8) if arguments else []
        if near and not _is_car(arguments[0]):
            raise InputError(
                f"there is no command or car called {arguments[0]}; did you mean {near[0]}?"
            )
        return _window_parser().parse_args(arguments)
    summary, add_flags, handler = COMMANDS[arguments[0]]
    parser = _Parser(prog=f"workbench {arguments[0]}", description=summary, allow_abbrev=False)
    if add_flags:
        add_flags(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON value and nothing else")
    parser.set_defaults(handler=handler)
    return parser.parse_args(arguments[1:])
