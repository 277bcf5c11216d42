"""`workbench doctor`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from textwrap import fill
from typing import Any

from ui.cli.common import answer, car_of, measurable, set_flags, table, takes_car, warn_of_compiling
from ui.cli.streams import note
from workbench.cars.intent import Intent, intent_called
from workbench.doctor import RULES, Finding, Severity, examine, intent_of
from workbench.doctor.complaints import COMPLAINTS, explain, in_order_for
from workbench.doctor.timesteps import RATES, check_timesteps, timestep_rows


def flags(parser: ArgumentParser) -> None:
    takes_car(parser)
    parser.add_argument(
        "--intent",
        choices=[intent.key for intent in Intent],
        help="what the car is meant to be; the preset's unless given",
    )
    parser.add_argument(
        "--complaint",
        choices=list(COMPLAINTS),
        metavar="NAME",
        help="what is wrong, to have its cause explained: " + ", ".join(COMPLAINTS),
    )
    parser.add_argument(
        "--timesteps", action="store_true", help="also run the tests at 30, 50, 100 and 200 Hz"
    )


def doctor(options: Namespace) -> bool:
    car = measurable(car_of(options))
    if options.intent:
        car = replace(car, intent=intent_called(options.intent))
    for name in car.muted:
        note(f"note: {name} is muted" + ("" if name in RULES else ", but no rule has that name"))
    warn_of_compiling()
    findings = examine(car)
    first, causes, rest = list[Finding](), list[Finding](), findings
    if options.complaint:
        first, rest = in_order_for(options.complaint, findings)
        causes = explain(car, options.complaint)
    value: dict[str, Any] = {"findings": [_plain(finding) for finding in first + rest]}
    if options.complaint:
        value["explanations"] = [_said(cause) for cause in causes]
    paragraphs = [*map(_text, first), *(_text(c, c.symptom) for c in causes), *map(_text, rest)]
    paragraphs = paragraphs or [f"No fault was found in this {intent_of(car).key} car."]
    if options.timesteps:
        results = check_timesteps(car.vehicle)
        value["timesteps"] = [
            {
                "hz": each.rate,
                "metrics": each.measured.values,
                "chatter_up_to_mps": each.chatters_up_to,
                "substeps": each.substeps,
            }
            for each in results
        ]
        rows = [
            (title, *(cell.text for cell in cells))
            for title, cells in timestep_rows(car.vehicle, results)
        ]
        headings = ["", *(f"{rate} Hz" for rate in RATES)]
        paragraphs.append(table(rows, "<" + ">" * len(RATES), headings))
    answer(options, value, "\n\n".join(paragraphs))
    return all(finding.severity is not Severity.ERROR for finding in findings)


def _plain(finding: Finding) -> dict[str, Any]:
    return {"rule": finding.rule, "severity": finding.severity.key, **_said(finding)}


def _said(finding: Finding) -> dict[str, Any]:
    return {"message": finding.message, "field": finding.field, "fix": finding.fix}


def _text(finding: Finding, heading: str = "") -> str:
    lines = [
        heading or f"{finding.severity.key}: {finding.symptom} [{finding.rule}]",
        fill(finding.explanation, 96, initial_indent="  ", subsequent_indent="  "),
        f"  field: {finding.field}" if finding.field else "",
    ]
    if finding.fix:
        lines.append(f"  fix: {set_flags(finding.fix)}")
    return "\n".join(filter(None, lines))
