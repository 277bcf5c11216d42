"""Driver inputs in CSV: a time column, and any of the controls."""

from difflib import get_close_matches
from pathlib import Path

import numpy as np

from physics.params import InputError
from physics.telemetry import CONTROLS, Run
from workbench.car import Car
from workbench.files import blaming
from workbench.simulation import simulate, step_count
from workbench.tables import read_columns


def run_inputs(car: Car, path: Path, initial_speed: float = 0.0) -> tuple[Run, list[str]]:
    """The drive, and the names of the columns that played no part in it.

    A row's values hold from its time until the next row's. Telemetry, whose first row is one step
    in, stamps each step's controls with its end: shifting by that step replays it exactly.
    """
    columns, others = read_columns(path, ["t", *CONTROLS])
    times, dt = columns.pop("t"), car.vehicle.simulation.fixed_timestep
    with blaming(path):
        for name in others:
            near = get_close_matches(name, CONTROLS.keys() - columns.keys(), n=1, cutoff=0.75)
            if near and name != "steer_deg":
                raise InputError(f"it has a column {name}; did you mean {near[0]}?")
        if not columns:
            raise InputError(f"it has no control column; use any of {', '.join(CONTROLS)}")
        if times[0] < 0 or times[-1] <= 0:
            raise InputError("t must start at 0 or later, and the last row marks the drive's end")
        steps = step_count(float(times[-1]), dt)
        starts = times - dt if np.isclose(times[0], dt) else times
        rows = np.searchsorted(starts, (np.arange(steps) + 1e-3) * dt) - 1
        controls = {name: np.where(rows < 0, 0.0, values[rows]) for name, values in columns.items()}
        run = simulate(car, steps * dt, initial_speed=initial_speed, **controls)
    return run, others
