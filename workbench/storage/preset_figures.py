"""The bundled presets' headline figures, which `scripts/preset_figures.py` measures beforehand."""

import json
from functools import cache
from typing import NamedTuple

from workbench.common.files import read_text
from workbench.common.folders import BUNDLED_FOLDER

FIGURES_FILE = BUNDLED_FOLDER / "figures.json"


class PresetFigures(NamedTuple):
    zero_to_100_s: float
    top_speed_mps: float
    peak_lateral_g: float
    mass: float
    drive: str  # "FWD", "RWD" or "AWD". Empty on the arcade model, which pushes the body itself.
    model: str


@cache
def preset_figures() -> dict[str, PresetFigures]:
    """By `Preset.name`. It starts no engine and loads no car."""
    stored = json.loads(read_text(FIGURES_FILE))
    return {name: PresetFigures(**figures) for name, figures in stored.items()}
