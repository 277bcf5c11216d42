"""How many public projects' cars are driven by their own scripts, and at what cost.

python -m tests.benchmarks.public_scripts FOLDER projects.json [NAME ...]
"""

import traceback
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np

from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.sim.engine import DivergedError, Engine, controls_of, warm_up
from tests.benchmarks.projects import car_of, chosen_projects, project_parser
from workbench import InputError
from workbench.analysis.comparison import chosen_tests, outcomes_of
from workbench.analysis.probe import suggestions_for, verdict_of
from workbench.scripting.checks import Trials
from workbench.scripting.verdict import DrivenBy

WHEELED = ("wheel_collider", "raycast")
UNAIDED, SUGGESTED = "unaided", "suggested"


@dataclass
class Row:
    name: str
    kind: str
    opens: bool = False
    driven_by: str = "-"
    route: str = "-"  # By which its scripts drive.
    checks: str = "---"
    remark: str = ""
    figures: dict = field(
        default_factory=dict
    )  # Each with what was wanted, found, and if it is met.
    ops: int = 0
    compile_s: float = 0.0
    decide_s: float = 0.0
    search_s: float = 0.0
    test_s: float = 0.0
    step_ratio: float = 0.0

    def __str__(self):
        costs = f"{self.ops:5} {self.compile_s:7.2f} {self.decide_s:6.2f} {self.search_s:6.1f}"
        figures = [
            f"{name} met" if is_met else f"{name} MISSED: {found}, not {wanted}"
            for name, (wanted, found, is_met) in self.figures.items()
        ]
        return (
            f"{self.name[:34]:34} {self.kind:14} {'yes' if self.opens else 'NO':5} "
            f"{self.driven_by:9} {self.route:9} {self.checks:6} {costs} {self.step_ratio:5.2f}  "
            + "; ".join(filter(None, (self.remark, *figures)))
        )


HEADINGS = (
    f"{'project':34} {'kind':14} opens driven_by route     checks   ops compile decide search  step"
)


def timed(action):
    start = process_time()
    return action(), process_time() - start


def measured_figures(vehicle):
    trials, engine = Trials(vehicle), Engine(vehicle)
    engine.settle()
    found = {"center_of_mass": [round(each, 3) for each in engine.acting.center_of_mass]}
    if vehicle.wheels:
        places = np.array([wheel.transform.position.z for wheel in vehicle.wheels])
        driven, is_front = np.array(trials.driven), places > places.mean()
        ends = driven[is_front].any(), driven[~is_front].any()
        found["drive"] = {(True, True): "AWD", (True, False): "FWD", (False, True): "RWD"}.get(ends)
        torques = np.abs(trials.launch.samples.wheels["motor_torque"]).sum(axis=1)
        found["motor_torque"] = round(float(torques.max(initial=0.0)), 1)
        angles = trials.from_rest(4.0, steer=1.0).most("steer_deg")
        found["steer_lock"] = round(float(angles.max()), 2)
    return found


def is_met(wanted, found):
    if isinstance(wanted, str) or found is None:
        return wanted == found
    return bool(np.allclose(found, wanted, rtol=0.02, atol=0.002))


def step_seconds(vehicle):
    engine, best = Engine(vehicle), np.inf
    steer = 0.3 * np.sin(np.arange(1000) * 0.02)
    for _ in range(5):
        engine.settle()
        controls = controls_of(throttle=0.5, steer=steer)
        best = min(best, timed(lambda controls=controls: engine.run(1000, controls))[1])
    return best


def measure_costs(row, vehicle, with_tests):
    program = program_of(vehicle)
    row.ops = len(program.resume + program.frame + program.fixed)
    try:
        built_in = as_started(vehicle) if vehicle.wheels else Vehicle()
        row.step_ratio = step_seconds(vehicle) / step_seconds(built_in)
    except DivergedError:
        row.remark += " It diverges on a longer drive."
    if with_tests:
        row.test_s = timed(lambda: outcomes_of(vehicle, chosen_tests([])))[1]


def fill(row, project, options):
    car = car_of(project)
    row.opens = True
    if code := car.vehicle.code:
        row.compile_s = timed(lambda: code.build(car.vehicle))[1]
        row.decide_s = timed(lambda: program_of(car.vehicle))[1]
    verdict = verdict_of(car)
    row.driven_by = verdict.driven_by.value
    if verdict.driven_by is DrivenBy.SCRIPTS and verdict.checks.drives:
        row.route = UNAIDED
    else:
        row.remark = verdict.headline.removeprefix("A guessed controller stands in. ")
        found, row.search_s = timed(lambda: [] if options.no_search else suggestions_for(car))
        if not found:
            return
        car = car.with_values({path: str(value) for path, value in found[0].values.items()})
        verdict = verdict_of(car)
        if verdict.driven_by is DrivenBy.SCRIPTS and verdict.checks.drives:
            row.route, row.remark = SUGGESTED, found[0].label
    row.checks = "".join(n[0] if passes else "-" for n, passes in verdict.checks._asdict().items())
    found = measured_figures(car.vehicle)
    for name, wanted in project.get("script_sets", {}).items():
        row.figures[name] = wanted, found.get(name), is_met(wanted, found.get(name))
    measure_costs(row, car.vehicle, not options.no_tests)


def row_of(project, options):
    row = Row(project["repository"], project["kind"])
    try:
        fill(row, project, options)
    except InputError as error:
        row.remark = str(error).rpartition(Path(project["file"] or "").name + ": ")[2]
    except Exception as error:  # A fault of ours, which should not hide the other rows.
        traceback.print_exc()
        row = replace(row, remark=f"CRASHED: {error!r}")
    return row


def print_totals(rows):
    for title, is_wheeled in (("WheelCollider and raycast cars", True), ("Other cars", False)):
        routes = [row.route for row in rows if (row.kind in WHEELED) == is_wheeled]
        unaided, suggested = routes.count(UNAIDED), routes.count(SUGGESTED)
        print(
            f"{title}: of {len(routes)}, {unaided} are driven by their scripts unaided, "
            f"and {unaided + suggested} with the first suggestion"
        )
    figures = [is_met for row in rows for _, _, is_met in row.figures.values()]
    print(f"Open: {sum(row.opens for row in rows)} of {len(rows)}")
    print(f"script_sets figures of the cars that drive: {sum(figures)} of {len(figures)} are met")
    if driving := [row for row in rows if row.step_ratio]:
        print(f"Median ops: {median(row.ops for row in driving):g}")
        print(f"Median step: {median(r.step_ratio for r in driving):.2f} times the built-in one")
        compiling, deciding, testing = (
            median(getattr(row, name) for row in driving)
            for name in ("compile_s", "decide_s", "test_s")
        )
        print(f"Median compile: {compiling:.3f} s, and {deciding:.3f} s more to bind and check")
        if testing:
            print(
                f"Median warm test: {testing:.2f} s; the compile is {compiling / testing:.0%} of it"
            )


def main():
    parser = project_parser(__doc__)
    parser.add_argument("--no-search", action="store_true", help="look for no suggestions")
    parser.add_argument("--no-tests", action="store_true", help="do not time the handling tests")
    options = parser.parse_intermixed_args()
    warm_up()
    print(HEADINGS)
    rows = []
    for project in chosen_projects(options):
        rows.append(row_of(project, options))
        print(rows[-1], flush=True)
    print_totals(rows)


if __name__ == "__main__":
    main()
