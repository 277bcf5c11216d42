"""From a folded graph to a Build."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import UP, Vec3, about, rotate, sub
from physics.parts.chassis import CONSTRAINT_BITS
from physics.vm.checking import check_figures
from physics.vm.program import BODY_SETTINGS, WHEEL_SETTINGS, Ray
from workbench.scripting.attempts import Compiled, failure_of
from workbench.scripting.build import Build
from workbench.scripting.field_literals import rounded
from workbench.scripting.findings import doubts_among, findings_of
from workbench.scripting.graph.emitting import emitted
from workbench.scripting.graph.folding import Folded
from workbench.scripting.graph.marks import Severity
from workbench.scripting.library.scene.rigidbody import FROZEN_POSITION, INERTIA
from workbench.scripting.library.scene.start_pose import START_HEIGHT
from workbench.scripting.parameters import Parameters
from workbench.scripting.remarks import Remark, ScriptError

FEWEST_RAYS = 3  # Fewer only look for the ground, and do not hold the car up.


def built(compiled: Compiled, folded: Folded, values: Parameters, wheels: int) -> Build:
    failure = failure_of(compiled, folded)
    settings = dict(_settings(folded, values, bool(failure)))
    find = partial(findings_of, folded, compiled.classes, compiled.disabled, wheels > 0)
    if failure:
        return Build(None, failure, settings, find)
    linked, (position, heading) = folded.linked, compiled.graph.start
    outputs = {linked.nodes[index].tag.name: index for index in linked.outputs}
    outputs |= {
        p: i for p, (i, _) in linked.settings.items() if _is_the_machines(folded, values, p)
    }
    try:
        program = emitted(folded, outputs)
    except ScriptError as error:
        return Build(None, error.remark, settings, find)
    origin = position._replace(y=values(START_HEIGHT) or 0.0)
    program = replace(
        program,
        frame_rate=float(folded.starts[linked.frame_rate]),
        start_position=position,
        start_heading=heading,
        rays=() if wheels else _rays(folded, origin, heading),
    )
    try:
        check_figures(program)
    except InputError as error:
        return Build(None, Remark("The scripts", f"cannot be run: {error}"), settings, find)
    return Build(program, None, settings, find)


def _is_the_machines(folded: Folded, values: Parameters, path: str) -> bool:
    """A setting that changes in play, or one that would keep a stand-in controller from driving."""
    if path not in BODY_SETTINGS and path.split(".", 2)[-1] not in WHEEL_SETTINGS:
        return False
    value = folded.known[folded.linked.settings[path][0]]
    if value is not None and path == "rigidbody.constraints":
        return bool((int(value) ^ int(values(path) or 0)) & FROZEN_POSITION)
    return value is None or (path == "rigidbody.is_kinematic" and bool(value))


def _settings(folded: Folded, values: Parameters, has_failed: bool) -> Iterator[tuple[str, Any]]:
    # The automatic inertia follows the centre of mass, so one that is set is set whole.
    is_inertia_set = any(
        folded.starts[in_play] != np.float32(values(path) or 0.0)
        for path, (in_play, _) in folded.linked.settings.items()
        if path.startswith(INERTIA)
    )
    for path, (in_play, after_start) in folded.linked.settings.items():
        index = after_start if folded.known[in_play] is None else in_play
        value, stored = folded.starts[index], values(path)
        if value is None or stored is None or not np.isfinite(value):
            continue
        # A wheel's place from something unknown would be 0, and the file's is the better guess.
        is_a_place = ".transform.position." in path and not value
        if has_failed or is_a_place:
            doubts = doubts_among(folded, folded.cone([index]), effects=False)
            if any(is_a_place or each.severity is Severity.FAILURE for each in doubts):
                continue
        if path == "rigidbody.constraints":
            for name, bit in CONSTRAINT_BITS.items():
                if bit > FROZEN_POSITION and (int(value) ^ int(stored)) & bit:
                    yield f"{path}.{name}", bool(int(value) & bit)
        elif path != "rigidbody.is_kinematic" and (
            value != np.float32(stored) or (is_inertia_set and path.startswith(INERTIA))
        ):
            yield path, rounded(value)


def _rays(folded: Folded, origin: Vec3, heading: float) -> tuple[Ray, ...]:
    back, found = about(UP, -heading), dict[tuple[float, float], Ray]()
    for indices in folded.linked.rays:
        numbers = [float(folded.starts[index] or 0.0) for index in indices]
        start, direction = rotate(back, sub(Vec3(*numbers[:3]), origin)), Vec3(*numbers[3:6])
        if direction.y < -0.7 and 0.0 < numbers[6] < 100.0:
            place = round(start.x, 2), round(start.z, 2)
            found.setdefault(place, Ray(start, rotate(back, direction), numbers[6]))
    return tuple(found.values()) if len(found) >= FEWEST_RAYS else ()
