"""`workbench test` and `workbench compare`."""

from argparse import Namespace

from ui.cli.common import answer, car_of, refuse_overwriting, warn_of_compiling
from workbench import comparison, load
from workbench.files import write_bytes
from workbench.loading import locate
from workbench.report import report_html


def test(options: Namespace) -> None:
    car, tests = car_of(options), comparison.chosen_tests(options.only)
    warn_of_compiling()
    outcomes = comparison.outcomes_of(car.vehicle, tests)
    metrics, reasons = comparison.metrics_of(outcomes), comparison.reasons_of(outcomes)
    lines = [
        f"{n:26}{comparison.shown(v):>10}  {reasons.get(n, '')}".rstrip()
        for n, v in metrics.items()
    ]
    answer(options, {"metrics": metrics, "reasons": reasons}, "\n".join(lines))


def compare(options: Namespace) -> None:
    cars, tests = (
        (load(options.first, options.car_a), car_of(options)),
        comparison.chosen_tests(options.only),
    )
    refuse_overwriting(options.output, locate(options.first), locate(options.source))
    warn_of_compiling()
    outcomes = [comparison.outcomes_of(car.vehicle, tests) for car in cars]
    if options.output:
        write_bytes(options.output, report_html(cars, outcomes).encode(errors="xmlcharrefreplace"))
    a, b = map(comparison.metrics_of, outcomes)
    parameters = comparison.differing_parameters(cars[0].vehicle, cars[1].vehicle)
    rows = [(name, a[name], b[name]) for name in a] + [tuple(row.values()) for row in parameters]
    lines = [f"{name:56}{comparison.shown(x):>18}{comparison.shown(y):>18}" for name, x, y in rows]
    found = {
        "parameters": parameters,
        "metrics": {name: {"a": a[name], "b": b[name]} for name in a},
        "reasons": dict(zip("ab", map(comparison.reasons_of, outcomes), strict=True)),
    }
    answer(options, found, "" if options.output else "\n".join([f"{'A':>74}{'B':>18}", *lines]))
