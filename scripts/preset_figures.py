"""Runs the tests on every bundled preset, and rewrites presets/figures.json."""

import json

from workbench import load
from workbench.analysis.measures import measure
from workbench.building.spec_sheet import DRIVES
from workbench.storage.library import Preset, bundled_presets
from workbench.storage.preset_figures import FIGURES_FILE, PresetFigures

METRICS = ("zero_to_100_s", "top_speed_mps", "peak_lateral_g")


def measured(preset: Preset) -> PresetFigures:
    vehicle = load(preset.path).vehicle
    found = measure(vehicle, METRICS)
    if found.reasons:
        raise SystemExit(f"{preset.name} has no figure for {found.reasons}")
    launch, top_speed, grip = (round(found.values[name] or 0.0, 2) for name in METRICS)
    drive = next(key for key, each in DRIVES.items() if each is vehicle.car_controller.drive_type)
    drive = drive.upper() if vehicle.uses("car_controller") else ""
    return PresetFigures(launch, top_speed, grip, vehicle.rigidbody.mass, drive, vehicle.model.key)


if __name__ == "__main__":
    figures = {preset.name: measured(preset)._asdict() for preset in bundled_presets()}
    FIGURES_FILE.write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8", newline="\n")
