"""The commands and their flags."""

from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

from ui.cli.common import Handler, takes_car, takes_output, takes_track
from workbench import InputError
from workbench.storage.loading import locate


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # Slow to import.

        print(version("handling-workbench"))
        parser.exit()


def _lazy(name: str) -> Callable[[Any], Any]:
    """Imported when it is called, so that the quick commands load no test, doctor or tuner."""
    return lambda given: resolve_name(f"ui.cli.{name}")(given)


def _car_and_track(parser: ArgumentParser) -> None:
    takes_car(parser)
    takes_track(parser)


def _run(parser: ArgumentParser) -> None:
    _car_and_track(parser)
    parser.add_argument("--inputs", metavar="CSV", type=Path, required=True, help="t and controls")
    takes_output(parser, "CSV")
    parser.add_argument("--initial-speed", metavar="M/S", type=float, default=0.0)


def _rig(parser: ArgumentParser) -> None:
    takes_car(parser)
    takes_output(parser, "CSV", "a file, or a folder for it")
    parser.add_argument("--wheel", default="0", help="front, rear or an index; 0 unless given")


def _replay(parser: ArgumentParser) -> None:
    parser.add_argument("recording", metavar="RECORDING.json", type=Path)
    parser.add_argument("--trace", metavar="NAME", help="which of its traces")
    takes_output(parser, "CSV", "where our result goes", required=False)


def _test(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument(
        "--only", metavar="NAME", action="append", default=[], help="a test, or a metric's test"
    )


def _compare(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="CAR", help="A; --car and --set apply to B, the second")
    _test(parser)
    parser.add_argument("--car-a", metavar="NAME", help="which car A is, in a file with several")
    takes_output(parser, "HTML", "a report with plots", required=False)


def _recorder(parser: ArgumentParser) -> None:
    takes_output(parser, "CS", "a file, or a folder for it")


COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None] | None, Handler]] = {
    "presets": ("list the presets", None, _lazy("commands:presets")),
    "new": ("make a car from a spec sheet", _lazy("new:flags"), _lazy("new:new")),
    "inspect": ("show the cars in a file", _lazy("inspect:flags"), _lazy("inspect:inspect")),
    "probe": ("say who drives a car, and what is guessed", _car_and_track, _lazy("probe:probe")),
    "export": (
        "write a car as a preset, as JSON, or into its Unity file",
        _lazy("export:flags"),
        _lazy("export:export"),
    ),
    "run": ("replay driver inputs and write telemetry", _run, _lazy("commands:run")),
    "rig": ("measure the sideways friction curve with the push rig", _rig, _lazy("commands:rig")),
    "test": ("run the standard handling tests", _test, _lazy("compare:test")),
    "compare": ("compare two cars' parameters and tests", _compare, _lazy("compare:compare")),
    "tune": (
        "search for values that meet a goal or targets",
        _lazy("tune:tune_flags"),
        _lazy("tune:tune"),
    ),
    "affects": (
        "rank fields by their effect on a metric",
        _lazy("tune:affects_flags"),
        _lazy("tune:affects"),
    ),
    "doctor": (
        "say why a car misbehaves, and what cures it",
        _lazy("doctor:flags"),
        _lazy("doctor:doctor"),
    ),
    "sweep": (
        "measure a car over a grid of field values",
        _lazy("sweep:flags"),
        _lazy("sweep:sweep"),
    ),
    "convert": (
        "keep a car's handling on another model, timestep or mass",
        _lazy("convert:flags"),
        _lazy("convert:convert"),
    ),
    "recorder": (
        "write the C# that records a drive in Unity",
        _recorder,
        _lazy("commands:recorder"),
    ),
    "replay": ("replay a recording and print our errors", _replay, _lazy("commands:replay")),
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
    takes_car(parser, required=False)
    takes_track(parser)
    parser.add_argument("--compare", metavar="CAR", help="a second car, B, to drive beside it")
    parser.add_argument("--screenshot", metavar="PNG", type=Path, help="save the window and quit")
    parser.add_argument("--record", metavar="CSV", type=Path, help="save the drive on quitting")
    parser.add_argument(
        "--quit-after",
        metavar="SECONDS",
        type=float,
        help="counted from when the car can be driven",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    parser.set_defaults(handler=_lazy("window:window"))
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
