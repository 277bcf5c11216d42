"""`workbench tune` and `workbench affects`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from physics import paths
from ui.cli.common import (
    answer,
    car_of,
    refuse_overwriting,
    require_folder_of,
    takes_car,
    warn_of_compiling,
)
from workbench import Car, InputError
from workbench.comparison import shown
from workbench.differences import with_wheels_grouped
from workbench.loading import locate
from workbench.measures import measure_named
from workbench.preset_file import write_preset
from workbench.progress import Progress
from workbench.tuning import search
from workbench.tuning.effects import Nudge, effects_on
from workbench.tuning.ranges import parsed_range
from workbench.tuning.targets import Relation, Target, parsed_target, tolerance_of

SHOWN_EFFECTS = 20


def tune_flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument(
        "--target",
        metavar="METRIC=VALUE",
        action="append",
        required=True,
        help="repeat it for several; a limit is 'METRIC>=VALUE' or 'METRIC<=VALUE', in quotes",
    )
    parser.add_argument(
        "--vary",
        metavar="PATH[=LOW:HIGH]",
        action="append",
        required=True,
        help="a field that may move; repeat it for several",
    )
    parser.add_argument("-o", "--output", metavar="TOML", type=Path, help="the tuned preset")
    parser.add_argument(
        "--tolerance",
        metavar="[METRIC=]AMOUNT",
        action="append",
        default=[],
        help="such as 3%% for every target, or braking_100_m=0.5; 1%% unless given",
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="0 unless given")
    _takes_workers(parser)


def affects_flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument("metric", metavar="METRIC", help="such as understeer_deg_per_g")
    parser.add_argument("--all", action="store_true", help=f"print more than {SHOWN_EFFECTS}")
    _takes_workers(parser)


def tune(options: Namespace) -> bool:
    car, output = car_of(options), options.output
    targets = [parsed_target(text) for text in options.target]
    for text in options.tolerance:
        targets = _with_tolerance(targets, text)
    ranges = [parsed_range(car.vehicle, text) for text in options.vary]
    if output and output.suffix.lower() != ".toml":
        raise InputError(f"{output}: the result is a preset; name a .toml file, and export that")
    require_folder_of(output)
    refuse_overwriting(output, locate(options.source), is_preset=True)
    warn_of_compiling()
    with _progress("Searching") as progress:
        result = search.tune(
            car.vehicle,
            targets,
            ranges,
            seed=options.seed,
            workers=options.workers,
            progress=progress,
        )
    if output:
        write_preset(replace(car, vehicle=result.vehicle), output)
    changes = _changes(car, result)
    found = {
        "met": result.met,
        "file": output and str(output),
        "changes": [{"path": path, "before": a, "after": b} for path, a, b in changes],
        "targets": [_described(each) for each in result.targets],
    }
    lines = [f"{path:52}{_exact(a):>10} -> {_exact(b)}" for path, a, b in changes]
    lines = [*(lines or ["No field was changed."]), ""]
    for each in result.targets:
        values = f"{shown(each.before):>10} -> {shown(each.after):10}"
        lines.append(f"{each.target!s:52}{values}{'met' if each.met else 'MISSED'}")
    lines += [f"Missed {each.target}: {each.why}." for each in result.targets if not each.met]
    if output:
        lines.append(f"Wrote {'' if result.met else 'the nearest result to '}{output}")
    answer(options, found, "\n".join(lines))
    return result.met


def affects(options: Namespace) -> None:
    car, metric = car_of(options), measure_named(options.metric)
    warn_of_compiling()
    with _progress("Trying each field") as progress:
        effects = effects_on(car.vehicle, metric.name, workers=options.workers, progress=progress)
    ranked = effects.ranked
    found = {
        "value": effects.value,
        "fields": [
            {
                "path": each.path,
                "value": each.present,
                "down": each.down and each.down._asdict(),
                "up": each.up and each.up._asdict(),
            }
            for each in ranked
        ],
    }
    lines = [
        f"{metric.name} is {shown(effects.value)}. "
        f"Of {effects.fields_tried} fields, {len(ranked)} changed it.",
    ]
    if ranked:
        heads = "".join(f"{head:>11}" for head in ("Down to", "Change", "Up to", "Change"))
        lines.append(f"{'Field':48}{'Now':>9}{heads}")
    for each in ranked if options.all else ranked[:SHOWN_EFFECTS]:
        row = f"{each.path:48}{shown(each.present):>9}{_nudge(each.down)}{_nudge(each.up)}"
        lines.append(row.rstrip())
    if len(ranked) > SHOWN_EFFECTS and not options.all:
        lines.append(f"--all prints the other {len(ranked) - SHOWN_EFFECTS}.")
    answer(options, found, "\n".join(lines))


def _takes_workers(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", metavar="N", type=int, help="one a core unless given")


def _with_tolerance(targets: Sequence[Target], text: str) -> list[Target]:
    name, _, amount = (part.strip() for part in text.rpartition("="))
    is_share = amount.endswith("%")
    try:
        number = float(amount.removesuffix("%"))
    except ValueError:
        number = 0.0
    if not (number > 0.0 and (name or is_share)):
        raise InputError(f"--tolerance {text:.100}: write 3%, METRIC=3% or METRIC=AMOUNT, above 0")
    chosen = [t for t in targets if t.relation is Relation.EQUAL and name in ("", t.name)]
    if name and not chosen:
        raise InputError(f"--tolerance {text:.100}: there is no --target {name:.60}=VALUE")
    return [
        replace(t, tolerance=tolerance_of(t.name, t.value, number / 100) if is_share else number)
        if t in chosen
        else t
        for t in targets
    ]


def _changes(car: Car, result: search.Tuning) -> list[tuple[str, object, object]]:
    """With all that a change brought along, such as the rest of a new component."""
    before = paths.resolved(car.vehicle)
    pairs = paths.differences(before, paths.resolved(result.vehicle))
    kept = paths.differences(car.vehicle, result.vehicle)  # Not an inertia that only followed.
    grouped = with_wheels_grouped(before, result.vehicle, {p: pairs[p] for p in pairs if p in kept})
    return [(path, paths.plain(a), paths.plain(b)) for path, a, b in grouped]


def _exact(value: object) -> str:
    return f"{value:.7g}" if isinstance(value, float) else shown(value)


def _described(result: search.TargetResult) -> dict[str, object]:
    target = result.target
    return {
        "metric": target.name,
        "relation": target.relation.value,
        "wanted": target.value,
        "tolerance": target.allowed if target.relation is Relation.EQUAL else 0.0,
        "before": result.before,
        "after": result.after,
        "met": result.met,
        "bounds": [{"path": b.path, "side": b.side, "value": b.value} for b in result.bounds],
        "reason": result.why,
    }


def _nudge(nudge: Nudge | None) -> str:
    if nudge is None:
        return " " * 22
    change = "no number" if nudge.change is None else f"{nudge.change:+.3g}"
    return f"{shown(nudge.value):>11}{change:>11}"


@contextmanager
def _progress(text: str) -> Iterator[Progress | None]:
    """A line that rewrites itself, which would only clutter a log."""
    if not sys.stderr.isatty():
        yield None
        return
    last = ""

    def report(done: float) -> None:
        nonlocal last
        if (line := f"{text}: {done:4.0%}") != last:
            print(last := line, end="\r", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        print(" " * len(last), end="\r", file=sys.stderr, flush=True)
