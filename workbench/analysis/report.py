"""The comparison as one HTML file that needs nothing else: no script, font or picture."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from physics.sim.telemetry import BODY_CHANNELS, Run, Series
from workbench.analysis.comparison import (
    differing_parameters,
    metrics_of,
    reasons_of,
    shown,
    typical_range,
)
from workbench.analysis.manoeuvres import METRICS, TESTS, Outcome
from workbench.cars.car import Car
from workbench.common.templates import template

LEFT, RIGHT, TOP, BOTTOM = 44, 434, 6, 200  # The edges of a plot's area, px.
MOST_POINTS = 600
PLOTS = {  # For each test, the channels along and up.
    "acceleration": ("t", "speed"),
    "braking": ("distance", "speed"),
    "constant_radius": ("t", "lat_accel"),
    "step_steer": ("t", "yaw_rate"),
    "lane_change": ("pz", "px"),
    "ride": ("t", "vert_accel"),
    "handbrake_turn": ("t", "sideslip"),
    "drift": ("t", "sideslip"),
    "lap": ("distance", "speed"),
}


def report_html(cars: Sequence[Car], outcomes: Sequence[Mapping[str, Outcome]]) -> str:
    plots = [
        _plot(name, [Run(c.vehicle, o[name].samples) for c, o in zip(cars, outcomes, strict=True)])
        for name in PLOTS
        if name in outcomes[0]
    ]
    differences = differing_parameters(cars[0].vehicle, cars[1].vehicle)
    return template(Path(__file__).with_suffix(".html")).render(
        {"left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
        cars=cars,
        metrics=_metric_rows(outcomes),
        plots=filter(None, plots),
        differences=[(row["path"], row["a"], row["b"]) for row in differences],
    )


def _metric_rows(outcomes: Sequence[Mapping[str, Outcome]]) -> Iterable[tuple[str, ...]]:
    metrics, reasons = [metrics_of(o) for o in outcomes], [reasons_of(o) for o in outcomes]
    for test in outcomes[0]:
        for name in outcomes[0][test].metrics:
            a, b = (each[name] for each in metrics)
            cells = [
                why.get(name) or shown(value) for why, value in zip(reasons, (a, b), strict=True)
            ]
            change, metric = shown(None if a is None or b is None else b - a), METRICS[name]
            yield TESTS[test].title, metric.label, *cells, change, metric.unit, typical_range(name)


def _plot(test: str, runs: Sequence[Run]) -> dict[str, object] | None:
    curves = [[run[channel] for channel in PLOTS[test]] for run in runs]
    if not any(len(x) for x, _ in curves):
        return None
    xs, ys = (np.concatenate(axis) for axis in zip(*curves, strict=True))
    lines = []
    for x, y in curves:
        stride = len(x) // MOST_POINTS + 1
        px, py = _scaled(x[::stride], xs, LEFT, RIGHT), _scaled(y[::stride], ys, BOTTOM, TOP)
        lines.append(" ".join(f"{a:.1f},{b:.1f}" for a, b in zip(px, py, strict=True)))
    ends = [f"{round(end, 2) + 0.0:.4g}" for end in (xs.min(), xs.max(), ys.min(), ys.max())]
    channels = (BODY_CHANNELS[name] for name in PLOTS[test])
    along, up = (f"{each.label.split(',')[0].lower()} ({each.unit})" for each in channels)
    return {"title": TESTS[test].title, "along": along, "up": up, "lines": lines, "ends": ends}


def _scaled(values: Series, among: Series, start: float, end: float) -> Series:
    return np.asarray(start + (end - start) * (values - among.min()) / max(np.ptp(among), 1e-9))
