"""Format 1 holds only the inputs, so its drive has to be run again.

It is always on the proving ground. Its `start` gives the clocks, `time` in s and `distance` in m.
Each clip's `controls` have a number a step for each driver input; one that is left out is 0.
"""

from typing import Any

import numpy as np

from physics.core.params import InputError
from physics.core.records import Records
from physics.sim.engine import DivergedError, controls_of
from physics.sim.telemetry import CONTROLS
from workbench.common.files import blaming
from workbench.common.trees import field, number
from workbench.driving.drive import Drive
from workbench.driving.tape import Clip
from workbench.storage.run_file.outline import Outline
from workbench.tracks.proving_ground import PROVING_GROUND

CAVEAT = (
    "This older file holds only the inputs, so they were driven again. "
    "The car may take another line than it did."
)


def driven_again(tree: dict[str, Any], outline: Outline) -> Drive:
    start, clips = field(tree, "start", dict), list[Clip]()
    if not outline.cues[0].place:
        raise InputError("the first clip needs a reset")
    for index, (cue, clip) in enumerate(zip(outline.cues, tree["clips"], strict=True)):
        with blaming(f"clips.{index}"):
            clips.append(Clip(cue, _controls_of(clip)))
    drive = Drive(outline.car.vehicle, PROVING_GROUND)
    try:
        drive.replay(clips, number(start, "time"), number(start, "distance"))
    except DivergedError as error:
        raise InputError(str(error)) from None
    drive.caveat = CAVEAT
    return drive


def _controls_of(clip: dict[str, Any]) -> Records:
    steps = clip["steps"]
    controls = controls_of(throttle=np.zeros(steps))
    for name, values in field(clip, "controls", dict).items():
        if name not in CONTROLS or not (limits := CONTROLS[name].limits):
            raise InputError(f"{name!r:.40} is not a control; they are {', '.join(CONTROLS)}")
        low, high = limits
        fits = type(values) is list and len(values) == steps
        if not (
            fits and all(type(each) in (int, float) and low <= each <= high for each in values)
        ):
            raise InputError(f"{name} must be {steps} numbers from {low:g} to {high:g}")
        controls[name] = values
    return controls
