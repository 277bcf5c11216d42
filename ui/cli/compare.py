"""`workbench test` and `workbench compare`."""

from argparse import Namespace

from ui.cli.common import (
    answer,
    car_of,
    checked_output,
    measurable,
    table,
    warn_of_compiling,
    with_coupling,
)
from workbench import load
from workbench.analysis import comparison
from workbench.analysis.report import report_html
from workbench.common.outputs import write_output


def test(options: Namespace) -> None:
    car, tests = measurable(car_of(options)), comparison.chosen_tests(options.only)
    warn_of_compiling()
    outcomes = comparison.outcomes_of(car.vehicle, tests)
    metrics, reasons = comparison.metrics_of(outcomes), comparison.reasons_of(outcomes)
    rows = [(name, comparison.shown(v), reasons.get(name, "")) for name, v in metrics.items()]
    answer(options, {"metrics": metrics, "reasons": reasons}, table(rows, "<><"))


def compare(options: Namespace) -> None:
    first = with_coupling(load(options.first, options.car_a), options)
    cars = measurable(first), measurable(car_of(options))
    tests = comparison.chosen_tests(options.only)
    if options.output:
        checked_output(options, ".html")
    warn_of_compiling()
    outcomes = [comparison.outcomes_of(car.vehicle, tests) for car in cars]
    if options.output:
        write_output(options.output, report_html(cars, outcomes).encode(errors="xmlcharrefreplace"))
    a, b = map(comparison.metrics_of, outcomes)
    parameters = comparison.differing_parameters(cars[0].vehicle, cars[1].vehicle)
    rows = [(name, a[name], b[name]) for name in a] + [tuple(row.values()) for row in parameters]
    cells = [(name, comparison.shown(x), comparison.shown(y)) for name, x, y in rows]
    found = {
        "parameters": parameters,
        "metrics": {name: {"a": a[name], "b": b[name]} for name in a},
        "reasons": dict(zip("ab", map(comparison.reasons_of, outcomes), strict=True)),
    }
    answer(options, found, "" if options.output else table(cells, "<>>", ("", "A", "B")))
