"""Driver inputs in CSV: a time column, and any of the controls."""

import re
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from physics.core.params import InputError
from physics.sim.telemetry import BODY_CHANNELS, CONTROLS, Run
from workbench.cars.car import Car
from workbench.common.files import blaming
from workbench.common.tables import read_columns
from workbench.common.tables.headings import name_and_unit, words_of
from workbench.driving.simulation import drive_on, step_count
from workbench.tracks.track import FLAT_GROUND, Track

_NAMES = {
    "throttle": "throttle|gas|accelerator",
    "brake": "(foot ?)?brak(es?|ing)",
    "handbrake": "(hand|parking|e) ?brake",
    "steer": "steer(ing)?",
    "reverse": "reverse",
    "shift": "(gear ?)?shift",
}
_ALIASES = {
    control: rf"((driver|input) ?)?({names})( ?(pedal|input|axis|cmd|command))?( ?pos(ition)?)?"
    for control, names in _NAMES.items()
}
# One wheel's channel, or something else about a brake than its pedal.
_READINGS = re.compile(r"^[fmr]\d*[lcr]\d*_|temp|wear|light|bias|balance")
_FULL_TRAVEL = {"": 1.0, "ratio": 1.0, "bool": 1.0, "boolean": 1.0, "on/off": 1.0, "%": 100.0}
_RANGE = re.compile(
    r"(?:(?P<signed>±|\+/?-)|(?:(?P<low>0|[-−–]\d{1,9})(?:\.0)? ?(?:[-–/,;:…]|\.{2,3}|to|or) ?)"
    r"(?:0 ?[/,] ?)?\+?)(?P<high>[1-9]\d{0,8})(?:\.0)? ?%?"
)


def run_inputs(
    car: Car, path: Path, initial_speed: float = 0.0, track: Track = FLAT_GROUND
) -> tuple[Run, list[str]]:
    """The drive, and the names of the columns that played no part in it.

    A row's values hold from its time until the next row's. Telemetry, whose first row is one step
    in, stamps each step's controls with its end: shifting by that step replays it exactly.
    """
    columns, others = read_columns(path, ["t", *CONTROLS], _ALIASES)
    times, dt = columns.pop("t"), car.vehicle.simulation.fixed_timestep
    with blaming(path):
        for heading in others:
            if control := _resembled(heading, CONTROLS.keys() - columns.keys()):
                raise InputError(
                    f"it has a column {heading:.40}; did you mean {control}? "
                    f"Call it that, with values from {_limits(control)}, or remove it"
                )
        if not columns:
            raise InputError(f"it has no control column; use any of {', '.join(CONTROLS)}")
        for name in columns:
            columns[name] /= _full_travel(name, columns.units[name])
        if times[0] < 0 or times[-1] <= 0:
            raise InputError("t must start at 0 or later, and the last row marks the drive's end")
        steps = step_count(float(times[-1]), dt)
        starts = times - dt if np.isclose(times[0], dt) else times
        rows = np.searchsorted(starts, (np.arange(steps) + 1e-3) * dt) - 1
        controls = {name: np.where(rows < 0, 0.0, values[rows]) for name, values in columns.items()}
        run = drive_on(track, car, steps * dt, controls, initial_speed)
    return run, others


def _resembled(heading: str, missing: set[str]) -> str | None:
    """The control that a column seems meant for. Passing it over would give another drive."""
    name = words_of(heading).replace(" ", "_")
    if name in BODY_CHANNELS or _READINGS.search(name):
        return None
    stem = name_and_unit(heading)[0]
    named = (c for c in sorted(missing) if re.search(rf"\b({_NAMES[c]})(\b|angle|press)", stem))
    return next(named, None) or next(iter(get_close_matches(stem, missing, 1, 0.75)), None)


def _limits(control: str) -> str:
    return "-1 to 1" if _is_signed(control) else "0 to 1"


def _is_signed(control: str) -> bool:
    return (CONTROLS[control].limits or (0.0, 1.0))[0] < 0


def _full_travel(control: str, unit: str) -> float:
    """What stands for 1 in this unit. A range must rest at 0, as the control does."""
    if unit in _FULL_TRAVEL:
        return _FULL_TRAVEL[unit]
    if found := _RANGE.fullmatch(unit):
        high = float(found["high"])
        depth = high if found["signed"] else float(found["low"].lstrip("-−–"))
        if depth == (high if _is_signed(control) else 0.0):
            return high
    raise InputError(f"{control} is in {unit!r:.40}; give it from {_limits(control)}, or in %")
