"""`workbench tune` and `workbench affects`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace

from physics.car import paths
from physics.car.vehicle import Vehicle
from ui.cli.common import (
    answer,
    car_of,
    checked_output,
    measurable,
    note_backups,
    table,
    takes_car,
    takes_output,
    warn_of_compiling,
)
from ui.cli.progress import progress_bar
from ui.cli.streams import note
from workbench import Car, InputError
from workbench.analysis.comparison import shown
from workbench.analysis.manoeuvres.trial import HUNDRED
from workbench.analysis.measures import measure_named
from workbench.cars.differences import edits_between
from workbench.common.sentences import kmh
from workbench.preset_file import write_preset
from workbench.storage.loading import locate
from workbench.tuning import search
from workbench.tuning.effects import Nudge, effects_on
from workbench.tuning.goals import GOALS, goal_named, pursue
from workbench.tuning.ranges import caveats, parsed_range
from workbench.tuning.targets import Relation, Target, parsed_target, tolerance_of

SHOWN_EFFECTS = 20
_VERDICTS = {True: "met", False: "MISSED"}


def tune_flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument(
        "--goal",
        metavar="NAME",
        action="append",
        help=f"chooses the targets and the fields itself: {', '.join(GOALS)}",
    )
    parser.add_argument(
        "--target",
        metavar="METRIC=VALUE",
        action="append",
        default=[],
        help='repeat it for several; a limit is "METRIC>=VALUE" or "METRIC<=VALUE", in quotes',
    )
    parser.add_argument(
        "--vary",
        metavar="PATH[=LOW:HIGH]",
        action="append",
        default=[],
        help="a field that may move; repeat it for several",
    )
    takes_output(parser, "TOML", "the tuned preset", required=False)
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
    if options.goal:
        return _pursue(options)
    if not (options.target and options.vary):
        raise InputError("give --goal NAME, or both --target and --vary")
    car = measurable(car_of(options))
    targets = [parsed_target(text) for text in options.target]
    for text in options.tolerance:
        targets = _with_tolerance(targets, text)
    ranges = [parsed_range(car.vehicle, text) for text in options.vary]
    _get_ready(options)
    for line in caveats(car.vehicle, ranges):
        note(f"warning: {line}")
    with progress_bar("Searching") as progress:
        result = search.tune(
            car.vehicle,
            targets,
            ranges,
            seed=options.seed,
            workers=options.workers,
            progress=progress,
        )
    lines = [table([_row(each) for each in result.targets], "<><<<")]
    lines += [f"Missed {each.target}: {each.why}." for each in result.targets if not each.met]
    found = {"targets": [_described(each) for each in result.targets]}
    return _hand_over(options, car, result.vehicle, result.met, found, lines)


def _pursue(options: Namespace) -> bool:
    if len(options.goal) > 1:
        raise InputError("give one --goal, and then tune its result for the next")
    if options.target or options.vary or options.tolerance:
        raise InputError("--goal chooses for itself; leave out --target, --vary and --tolerance")
    goal, car = goal_named(options.goal[0]), measurable(car_of(options))
    _get_ready(options)
    with progress_bar("Searching") as progress:
        result = pursue(car, goal, workers=options.workers, progress=progress)
    brief = result.brief
    others = [
        (name, brief.before.values[name], result.after[name])
        for name in brief.shown
        if name not in brief.moving
    ]
    found = {
        "goal": options.goal[0],
        "reason": result.why,
        "test_speed_mps": brief.test_speed,
        "targets": [_described(each) for each in result.targets],
        "others": [{"metric": name, "before": a, "after": b} for name, a, b in others],
    }
    rows = [_row(each) for each in result.targets]
    rows += [(name, shown(a), "->", shown(b), "") for name, a, b in others]
    lines = [table(rows, "<><<<"), result.why or "The doctor finds no new fault."]
    if brief.test_speed < HUNDRED:
        lines.append(f"The car is slow, so {kmh(brief.test_speed)} stands for 100 km/h.")
    return _hand_over(options, car, result.vehicle, result.met, found, lines)


def _get_ready(options: Namespace) -> None:
    if options.output:
        checked_output(options, ".toml", locate(options.source))
    warn_of_compiling()


def _hand_over(
    options: Namespace,
    car: Car,
    tuned: Vehicle,
    met: bool,
    more: Mapping[str, object],
    verdicts: Sequence[str],
) -> bool:
    if output := options.output:
        note_backups(write_preset(replace(car, vehicle=tuned), output))
    changes = [(p, paths.plain(a), paths.plain(b)) for p, a, b in edits_between(car.vehicle, tuned)]
    found = {
        "met": met,
        "file": output and str(output),
        "changes": [{"path": path, "before": a, "after": b} for path, a, b in changes],
        **more,
    }
    fields = [(path, _exact(a), "->", _exact(b)) for path, a, b in changes]
    lines = [table(fields, "<><<") or "No field was changed.", "", *verdicts]
    if output:
        lines.append(f"Wrote {'' if met else 'the nearest result to '}{output}")
    answer(options, found, "\n".join(lines))
    return met


def _row(result: search.TargetResult) -> tuple[str, ...]:
    before, after = shown(result.before), shown(result.after)
    return str(result.target), before, "->", after, _VERDICTS[result.met]


def affects(options: Namespace) -> None:
    car, metric = measurable(car_of(options)), measure_named(options.metric)
    warn_of_compiling()
    with progress_bar("Trying each field") as progress:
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
    rows = [
        (each.path, shown(each.present), *_nudge(each.down), *_nudge(each.up))
        for each in (ranked if options.all else ranked[:SHOWN_EFFECTS])
    ]
    if rows:
        headings = ("Field", "Now", "Down to", "Change", "Up to", "Change")
        lines.append(table(rows, "<>>>>>", headings))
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


def _nudge(nudge: Nudge | None) -> tuple[str, str]:
    if nudge is None:
        return "", ""
    return shown(nudge.value), "no number" if nudge.change is None else f"{nudge.change:+.3g}"
