"""What the search offers, and the words by which users look for figures and faults."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from physics.parts.axles import AXLE_SELECTORS, selected
from ui.actions import Actions
from ui.edit_context import EditContext
from ui.search.ranking import Entry
from ui.units import Units, figure, shown_unit
from workbench import Car
from workbench.analysis.manoeuvres import TESTS
from workbench.cars.labels import label_of
from workbench.cars.searching import component_entries, field_entries
from workbench.doctor import RULES, Finding
from workbench.session.report import idle_components
from workbench.session.slot import Result
from workbench.storage.library import bundled_presets, bundled_title, user_presets

METRIC_WORDS = {
    "zero_to_100_s": "0-100 0-60 0-62 sprint launch quick slow",
    "top_speed_mps": "maximum max fast vmax",
    "braking_100_m": "100-0 60-0 stopping distance brakes",
    "understeer_deg_per_g": "oversteer balance push wide",
    "peak_lateral_g": "grip cornering skidpad",
    "roll_deg_per_g": "lean body",
    "yaw_response_s": "turn in responsive",
    "lane_change_kmh": "moose elk swerve",
    "fishhook_least_load": "flips rollover tips",
    "drop_settling_s": "bounce bouncy",
    "drag_area_m2": "cd cda air resistance",
    "handbrake_turn_deg": "drift slide",
    "drift_hold_s": "powerslide countersteer",
}
RULE_WORDS = {
    "rollover": "flipping tips over rolls",
    "oversteer": "slides sliding slippery drifts",
    "wheel_chatter": "jitter shakes vibrates",
    "damping": "bounces bouncy wobbles",
    "body_drag": "slow",
    "weak_brakes": "brakes",
}


def commands(actions: Actions) -> Iterator[Entry]:
    for key, row in actions.rows.items():
        if (action := actions[key]).isEnabled() and key != "search":
            keys = action.shortcut().toString(action.shortcut().SequenceFormat.NativeText)
            menu = action.parent().objectName().replace("&", "")  # type: ignore[union-attr]
            yield Entry("Command", f"{menu} › {row.text}", action.trigger, keys, row.words, row.tip)


def panels(titles: Iterable[str], show: Callable[[str], None]) -> Iterator[Entry]:
    return (Entry("Panel", title, partial(show, title)) for title in titles)


def presets(open_file: Callable[[Path], None]) -> Iterator[Entry]:
    for preset in bundled_presets() + user_presets():
        name, tip = bundled_title(preset) if preset.is_bundled else (preset.name, "")
        yield Entry("Preset", name, partial(open_file, preset.path), tip=tip)


def fields(editing: EditContext, show: Callable[[str], None]) -> Iterator[Entry]:
    """A wheel's field is that of the selected wheels, unless the user types others."""
    car, wheels, idle = editing.document.car, editing.wheels, idle_components(editing.slot)
    others = [n for n in AXLE_SELECTORS if n != wheels and selected(car.vehicle.wheels, n)]
    for key, label, tip, words in field_entries(car.vehicle):
        if key.partition(".")[0] in idle or not editing.in_force.has_row(key):
            continue
        entry = Entry("Field", label, partial(show, key), words=" ".join(words), tip=tip)
        if not key.startswith("wheels.all."):
            yield entry
            continue
        for name in (wheels, *others):
            path, word = key.replace("all", name, 1), name if name in others else ""
            yield entry._replace(title=label_of(path), run=partial(show, path), only_with=word)


def components(car: Car, add: Callable[[str], None]) -> Iterator[Entry]:
    for key, label, tip, words in component_entries(car.vehicle):
        yield Entry("Component", f"Add {label}", partial(add, key), words=" ".join(words), tip=tip)


def metrics(
    results: Mapping[str, Result], units: Units, show: Callable[[str], None]
) -> Iterator[Entry]:
    for name, test in TESTS.items():
        outcome = results[name].value if name in results else None
        for metric in test.metrics:
            value, unit = (
                outcome and outcome.metrics[metric.name],
                shown_unit(metric.unit, units.speed),
            )
            shown = (
                unit.after(figure(value * unit.factor, abs(value * unit.factor))) if value else ""
            )
            title, words = (
                f"{test.title} › {units.worded(metric.label)}",
                METRIC_WORDS.get(metric.name),
            )
            yield Entry("Test", title, partial(show, metric.name), shown, words or "")


def findings(found: Sequence[Finding], show: Callable[[], None]) -> Iterator[Entry]:
    """What the doctor has found in A, and then all else that it looks for."""
    names = {finding.rule for finding in found}
    for name in sorted(RULES, key=lambda name: name not in names):
        words = f"{name.replace('_', ' ')} {RULE_WORDS.get(name, '')}"
        detail = "Found in A" if name in names else "Not found in A"
        yield Entry("Doctor", RULES[name].symptom, show, detail, words)
