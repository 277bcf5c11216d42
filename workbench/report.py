"""The comparison as one HTML file that needs nothing else: no script, font or picture."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import numpy as np

from physics.telemetry import BODY_CHANNELS, Run, Series
from workbench.car import Car
from workbench.comparison import differing_parameters, metrics_of, reasons_of, shown, typical_range
from workbench.manoeuvres import METRICS, TESTS, Outcome

COLOURS = ("#0072B2", "#D55E00")  # Apart for colour-blind eyes, on white.
WIDTH, HEIGHT, MARGIN, MOST_POINTS = 440, 220, 44, 600
PLOTS = {  # For each test, the channels along and up.
    "acceleration": ("t", "speed"),
    "braking": ("distance", "speed"),
    "constant_radius": ("t", "lat_accel"),
    "step_steer": ("t", "yaw_rate"),
    "lane_change": ("pz", "px"),
    "ride": ("t", "vert_accel"),
    "handbrake_turn": ("t", "sideslip"),
    "lap": ("distance", "speed"),
}
_STYLE = """
body { font: 14px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 940px; color: #222; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; padding: 3px 10px; border-bottom: 1px solid #ddd; }
td { overflow-wrap: break-word; max-width: 26em; }
figure { display: inline-block; margin: 8px; width: 440px; }
svg text { font-size: 11px; fill: #555; }
"""


def report_html(cars: Sequence[Car], outcomes: Sequence[Mapping[str, Outcome]]) -> str:
    title = escape(" against ".join(car.name for car in cars))
    key = "".join(
        f'<p><b style="color:{colour}">{letter}</b> {escape(car.name)}, '
        f"{car.vehicle.model.label}</p>"
        for letter, colour, car in zip("AB", COLOURS, cars, strict=True)
    )
    differences = [
        (row["path"], row["a"], row["b"])
        for row in differing_parameters(cars[0].vehicle, cars[1].vehicle)
    ]
    figures = "".join(
        _figure(
            name, [Run(c.vehicle, o[name].samples) for c, o in zip(cars, outcomes, strict=True)]
        )
        for name in PLOTS
        if name in outcomes[0]
    )
    headings = ("Test", "Metric", "A", "B", "B − A", "Unit", "Road car")
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f"<style>{_STYLE}</style></head>\n<body><h1>{title}</h1>{key}\n"
        f"<h2>Tests</h2>{_table(headings, _metric_rows(outcomes))}\n<h2>Plots</h2>{figures}\n"
        "<h2>Parameters that differ</h2>"
        + (_table(("Field", "A", "B"), differences) if differences else "<p>None.</p>")
        + "\n</body></html>\n"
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


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object], tag: str) -> str:
        texts = ("—" if cell is None else escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>\n"

    return f"<table>{line(headings, 'th')}{''.join(line(row, 'td') for row in rows)}</table>"


def _figure(test: str, runs: Sequence[Run]) -> str:
    curves = [[run[channel] for channel in PLOTS[test]] for run in runs]
    if not any(len(x) for x, _ in curves):
        return ""
    xs, ys = (np.concatenate(axis) for axis in zip(*curves, strict=True))
    right, bottom = WIDTH - 6, HEIGHT - 20
    parts = [f'<path d="M{MARGIN} 6V{bottom}H{right}" fill="none" stroke="#999"/>']
    for (x, y), colour in zip(curves, COLOURS, strict=True):
        stride = len(x) // MOST_POINTS + 1
        across, up = _scaled(x[::stride], xs, MARGIN, right), _scaled(y[::stride], ys, bottom, 6)
        points = " ".join(f"{px:.1f},{py:.1f}" for px, py in zip(across, up, strict=True))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}"/>')
    for x_at, y_at, anchor, value in (
        (MARGIN, HEIGHT - 6, "start", xs.min()),
        (right, HEIGHT - 6, "end", xs.max()),
        (MARGIN - 4, bottom, "end", ys.min()),
        (MARGIN - 4, 14, "end", ys.max()),
    ):
        parts.append(
            f'<text x="{x_at}" y="{y_at}" text-anchor="{anchor}">{round(value, 2) + 0.0:.4g}</text>'
        )
    channels = (BODY_CHANNELS[name] for name in PLOTS[test])
    along, up_label = (f"{each.label.split(',')[0].lower()} ({each.unit})" for each in channels)
    return (
        f"<figure><figcaption><b>{TESTS[test].title}</b>: {up_label} against {along}</figcaption>"
        f'<svg width="{WIDTH}" height="{HEIGHT}" role="img">{"".join(parts)}</svg></figure>\n'
    )


def _scaled(values: Series, among: Series, start: float, end: float) -> Series:
    return np.asarray(start + (end - start) * (values - among.min()) / max(np.ptp(among), 1e-9))
