"""Every preset, matched on each other model as the Compare dock does it. Takes a minute or two."""

import sys
import time

from physics.core.params import Model
from workbench import load
from workbench.analysis.contrast import LAUNCH, TOP_SPEED, figures_of, sentences, unmatched
from workbench.storage.library import bundled_presets
from workbench.tuning.conversion.convert import matched


def main() -> int:
    misses = 0
    for preset in bundled_presets():
        vehicle = load(preset.path).vehicle
        a = figures_of(vehicle)
        for model in (each for each in Model if each is not vehicle.model):
            start = time.process_time()
            other = matched(vehicle, model, lambda share, doing: None)
            seconds, b = time.process_time() - start, figures_of(other)
            errors = [
                f"{b.values[name] / a.values[name] - 1:+6.1%}" if b.values[name] else "  none"
                for name in (LAUNCH, TOP_SPEED, "braking_100_m", "peak_lateral_g")
            ]
            print(f"{preset.name:16}{model.key:15}{' '.join(errors)}{seconds:5.1f} s of CPU")
            print("   ", *sentences(a, b, was_matched=True), flush=True)
            misses += bool(unmatched(a, b))
    print(f"{misses} missed the 0–100 time or the top speed by over 10 %.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
