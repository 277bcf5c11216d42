"""`workbench probe`: whether this is the game's car, and what would make it so."""

from argparse import Namespace
from textwrap import indent
from typing import Any

from ui.cli.common import answer, car_of, set_flags, table, track_of, warn_of_compiling
from ui.cli.streams import note
from workbench.analysis.probe import probe_summary, suggestions_for, verdict_of
from workbench.tracks.starts import ground_at_start


def probe(options: Namespace) -> bool:
    car, track = car_of(options), track_of(options)
    warn_of_compiling()
    verdict = verdict_of(car)
    found = probe_summary(car, verdict, suggestions_for(car))
    if track:
        ground = ground_at_start(track, car)
        found["ground"] = ground and {"point": list(ground.point), "normal": list(ground.normal)}
    if options.json:
        for warning in verdict.warnings:
            note(f"warning: {warning}")
    answer(options, found, _text(found))
    return all(verdict.checks)


def _text(found: dict[str, Any]) -> str:
    checks = [(name, "yes" if passes else "NO") for name, passes in found["checks"].items()]
    centre = _numbers(found["acting"]["center_of_mass"])
    started = [("mass", f"{found['acting']['mass']:g} kg"), ("centre of mass", f"{centre} m")]
    if "ground" in found:
        below = found["ground"] and f"at {_numbers(found['ground']['point'])} m"
        started.append(("ground", below or "none under the car"))
    scripts = [(each["file"], ", ".join(each["fields"])) for each in found["scripts"]]
    sections = {
        "Checks": table(checks, "<<"),
        "Guesses": _remarks(found["guesses"]) or "none",
        "Warnings": _remarks(found["warnings"]),
        "Suggestions, each proven by a run": "\n".join(map(_suggestion, found["suggestions"])),
        "Controls": table(list(found["bindings"].items()), "<<"),
        "Scripts, and their fields that reach physics": table(scripts, "<<"),
        "Once started": table(started, "<<"),
    }
    parts = (f"{title}\n{indent(text, '  ')}" for title, text in sections.items() if text)
    return "\n\n".join((f"{found['name']}: {found['verdict']}.", *parts))


def _numbers(values: list[float]) -> str:
    return ", ".join(f"{round(value, 3) + 0.0:g}" for value in values)


def _remarks(remarks: list[dict[str, Any]]) -> str:
    return "\n".join(
        f"{each['what']}{':' * each['why'][:1].isupper()} {each['why']}." for each in remarks
    )


def _suggestion(suggestion: dict[str, Any]) -> str:
    return f"{suggestion['label']}\n  {set_flags(suggestion['set'])}"
