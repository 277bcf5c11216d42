"""How hard a car with no wheels is skidding, for its marks, its smoke and its sound."""

from typing import Any

import numpy as np

SLIDE_BEGINS, SLIDE_FULL = 0.2, 0.5  # Side speed over speed.
SLOWEST = 5.0  # A slower car's side speed counts as a share of this, m/s.
FALLING = -5.0  # m/s²


def body_skid(body: Any) -> Any:
    """From 0 to 1, for one of the body's samples or for many."""
    slide = np.abs(body["side_speed"]) / np.maximum(body["speed"], SLOWEST)
    skid = np.clip((slide - SLIDE_BEGINS) / (SLIDE_FULL - SLIDE_BEGINS), 0.0, 1.0)
    return skid * (body["vert_accel"] > FALLING)
