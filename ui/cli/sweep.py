"""`workbench sweep`."""

from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager

from ui.cli.common import (
    answer,
    car_of,
    checked_output,
    measurable,
    takes_car,
    takes_output,
    warn_of_compiling,
)
from ui.cli.progress import progress_bar
from ui.cli.streams import note
from workbench import InputError
from workbench.tuning.cluster import cluster_at
from workbench.tuning.ranges import caveats
from workbench.tuning.sweep import (
    MOST_CARS,
    Grid,
    chosen_metrics,
    parsed_axis,
    rows_of,
    written,
)
from workbench.tuning.workers import Pool, Workers

MOST_WORKERS = 256


def flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument(
        "--vary",
        metavar="PATH=LOW:HIGH:N",
        action="append",
        required=True,
        help=f"N even steps with both ends; repeat it for a grid of up to {MOST_CARS:,} cars",
    )
    parser.add_argument(
        "--only", metavar="NAME", action="append", default=[], help="a test or a metric"
    )
    takes_output(parser, "CSV")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", metavar="N", type=int, help="one a core unless given")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def sweep(options: Namespace) -> None:
    vehicle = measurable(car_of(options)).vehicle
    axes = tuple(parsed_axis(vehicle, text) for text in options.vary)
    grid = Grid(vehicle, axes, chosen_metrics(options.only))
    output = checked_output(options, ".csv")
    for line in caveats(vehicle, [axis.span for axis in axes]):
        note(f"warning: {line}")
    done = incomplete = 0
    try:
        with _pool(options) as pool:
            if not pool.size():
                note("The cluster has no workers yet. The sweep starts when one joins.")
            with progress_bar(f"Measuring {grid.size:,} cars") as progress:
                for row in written(output, grid, rows_of(grid, pool)):
                    done, incomplete = done + 1, incomplete + bool(row.reason)
                    progress(done / grid.size)
    except KeyboardInterrupt:
        if done:
            note(f"Stopped. {output} keeps the first {done:,} of {grid.size:,} rows.")
        raise
    gaps = f"; {incomplete:,} lack a number, and the reason column says why" if incomplete else ""
    summary = {"file": str(output), "rows": done, "incomplete": incomplete, "columns": grid.columns}
    answer(options, summary, f"Wrote {done:,} {'row' if done == 1 else 'rows'} to {output}{gaps}.")


def _pool(options: Namespace) -> AbstractContextManager[Pool]:
    if options.scheduler is not None:
        return cluster_at(options.scheduler)
    if options.workers is not None and not 1 <= options.workers <= MOST_WORKERS:
        raise InputError(f"--workers is {options.workers}; use 1 to {MOST_WORKERS}")
    warn_of_compiling()
    return Workers(options.workers)
