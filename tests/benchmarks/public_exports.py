"""Checks the writer on other people's projects. Their files are only read.

    python -m tests.benchmarks.public_exports FOLDER projects.json [NAME ...]

For each car that opens, an export with no edit must be byte-identical. With many edits, `only` must
give the very bytes that the named edit gives alone, and reading those back must show that edit and
no other. So must an edit of every field of its scripts.

Where scripts drive, a change that leaves the telemetry identical must be warned of if a script's
text assigns that member, and one that is said to do nothing must leave it identical.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

import workbench
from physics.car import paths
from physics.car.scripted import as_started, program_of
from tests.benchmarks.projects import car_of, chosen_projects, project_parser
from workbench.cars.merging import same_in_a_file
from workbench.export.formats import plan_export
from workbench.scripting.overrides import script_values
from workbench.scripting.overwrite_warnings import assignments_in, overwrite_warnings
from workbench.scripting.overwritten import findings_of
from workbench.storage.applying import plan_apply
from workbench.unity.document import UnityFile
from workbench.unity.overrides import overridden
from workbench.unity.reader import cars_of
from workbench.unity.sources import Sources

NAMED = (
    "rigidbody.mass",
    "wheels.front.suspension_spring.spring",
    "wheels.1.sideways_friction.stiffness",
)
OTHERS = ("rigidbody.angular_drag", "wheels.rear.suspension_spring.spring", "wheels.all.radius")
# Any drive feels a change to these, unless a script undoes it.
FELT = (
    *("rigidbody.drag", "rigidbody.angular_drag", "rigidbody.center_of_mass.y"),
    *("rigidbody.center_of_mass.z", "rigidbody.mass"),
    *(
        f"wheels.{axle}.{name}"
        for axle in ("front", "rear")
        for name in (
            *("mass", "radius", "wheel_damping_rate", "suspension_distance"),
            *("force_app_point_distance", "suspension_spring.spring", "suspension_spring.damper"),
            *("suspension_spring.target_position", "center.z"),
            *(
                f"{side}_friction.{part}"
                for side in ("forward", "sideways")
                for part in ("stiffness", "extremum_value")
            ),
        )
    ),
)


class _Exported(Sources):
    """The project as it would be with new bytes in one file."""

    def __init__(self, file, data):
        super().__init__(file.parent)
        self._file = UnityFile(file, data=data)

    def open(self, path, progress=None):
        return self._file if path == self._file.path else super().open(path, progress)


def exported(car, only=None):
    copy = Path("Copy").with_suffix(car.source.file.suffix)
    return plan_export(car, copy, only=only).files[copy]


def read_back(car, data):
    file, key = car.source.file, car.source.car
    (found,) = cars_of(file, _Exported(file, data), lambda _: None, called=key)
    return found


def edits(car, names):
    names = [name for name in names if car.vehicle.wheels or not name.startswith("wheels")]
    every = (path for name in names for path in paths.expanded(car.vehicle, name))
    return {path: 1.25 * car.value(path) + 0.5 for path in every}


def faults(car):
    if exported(car) != car.source.file.read_bytes():
        yield "an export with no edit differs"
    tuned = car.with_values(edits(car, NAMED + OTHERS))
    for name in NAMED if car.vehicle.wheels else NAMED[:1]:
        wanted, data = edits(car, [name]), exported(tuned, (name,))
        if data != exported(car.with_values(wanted)):
            yield f"only {name} differs from that edit alone"
        back = read_back(car, data)
        moved = paths.differences(car.vehicle, back.vehicle).keys() - back.guesses
        if moved != wanted.keys():
            yield f"only {name} is wrong in {sorted(moved ^ wanted.keys())}"
        elif not all(same_in_a_file(back.value(path), value) for path, value in wanted.items()):
            yield f"only {name} reads back as another value"


def script_faults(car, counts):
    values = script_values(car.vehicle)
    changes = {p: not v for p, v in values.items() if isinstance(v, bool)}
    changes |= {p: 0.5 * v + 0.375 for p, v in values.items() if isinstance(v, float)}
    changes |= {p: v ^ 1 for p, v in values.items() if type(v) is int}
    tuned = car.with_values(changes)
    patch = plan_apply(tuned).patch
    kept = {each.path for each in patch.left_out if "ScriptableObject" in each.reason}
    back = script_values(read_back(car, patch.after).vehicle)
    wanted = {p: values[p] if p in kept else v for p, v in script_values(tuned.vehicle).items()}
    counts["script values written"] += len(patch.written)
    if wrong := [
        path for path, value in wanted.items() if not same_in_a_file(back.get(path), value)
    ]:
        yield f"{len(wrong)} of its scripts' values read back wrong, such as {wrong[0]}"


def telemetry(car):
    steps = round(4.0 / car.value("simulation.fixed_timestep"))
    share = np.arange(steps) / steps
    controls = {"throttle": share < 0.8, "steer": 0.6 * (share > 0.4), "brake": share >= 0.8}
    run = workbench.simulate(car, 4.0, **controls)
    return b"".join(run[name].tobytes() for name in ("px", "py", "pz", "speed", "yaw_rate"))


def warning_faults(car, counts):
    if not program_of(car.vehicle):
        return
    counts["are driven by scripts"] += 1
    car, started = car.with_values({"scripts.enabled": True}), as_started(car.vehicle)
    before, always = telemetry(car), findings_of(car.vehicle).overwritten
    own = [p for p, v in script_values(car.vehicle).items() if isinstance(v, float) and p in always]
    named = tuple(f"{path}." for path, _ in assignments_in(car.vehicle.code, car.vehicle))
    assigned = {path for path in paths.leaves(car.vehicle) if f"{path}.".startswith(named)}
    for name in (*FELT[: None if started.wheels else 5], *own):
        changes = {
            path: 0.7 * car.value(path) + 0.0123 for path in paths.expanded(car.vehicle, name)
        }
        changed = car.with_values(changes)
        said = [each.message for each in overwrite_warnings(changed.vehicle, changes)]
        is_same = telemetry(changed) == before
        counts["changes tried"] += 1
        counts["changes do nothing and are warned of"] += is_same and bool(said)
        if is_same and not said:
            # A script that sets the velocity, say, leaves the mass idle without replacing it.
            counts["changes do nothing, and no script names them"] += not changes.keys() & assigned
            if changes.keys() & assigned:
                yield f"{name} does nothing, with no warning"
        elif not is_same and sum("does nothing" in each for each in said) == len(changes):
            yield f"{name} acts, against its warning"


def main():
    counts = Counter()
    for project in chosen_projects(project_parser(__doc__).parse_args()):
        root = project["root"]
        try:
            car = car_of(project)
        except workbench.InputError as error:
            counts["do not open"] += 1
            print(f"{root.name}: does not open ({error})", flush=True)
            continue
        found = [*faults(car), *script_faults(car, counts), *warning_faults(car, counts)]
        counts["fail" if found else "pass"] += 1
        changes = edits(car, NAMED + OTHERS)
        overrides = overridden(car.with_values(changes), changes)
        print(f"{root.name}: {'; '.join(found) or 'ok'} ({len(overrides)} overrides)", flush=True)
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    return int(bool(counts["fail"]) or not counts["pass"])


if __name__ == "__main__":
    sys.exit(main())
