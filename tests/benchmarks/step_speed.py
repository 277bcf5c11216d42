"""Times a recorded step beside Bullet's: python -m tests.benchmarks.step_speed"""

import statistics
import time
from functools import partial

import workbench
from physics.core.vectors import Vec3
from physics.sim.driver import Driver
from physics.sim.engine import Engine, controls_of
from physics.world.ground import FLAT
from tests.benchmarks.bullet_car import BulletCar
from workbench.tracks.driving_line import driving_line
from workbench.tracks.proving_ground import LAP, PROVING_GROUND

SPEED = 15.0  # m/s
SECONDS = 300.0
ROUNDS = 25
OTHER_MODELS = ("arcade", "pacejka")


def ours(car, seconds=SECONDS):
    """The whole public call: packing the car, settling it, and recording every channel."""
    return workbench.simulate(car, seconds, throttle=0.12, steer=0.15, initial_speed=SPEED)


def bullets(car):
    return BulletCar(car.vehicle, SPEED, steer_deg=2.2, drive_force=20.0)


def microseconds(work, steps):
    start = time.process_time()
    work()
    return (time.process_time() - start) / steps * 1e6


def lap_microseconds(car, terrain, steps=3000):
    """A driver follows the circuit's line, whether or not the circuit is there."""
    engine, line = Engine(car.vehicle, terrain), driving_line(LAP, 0.6, 40.0)
    engine.settle(Vec3(line["x"][0], 0.0, line["z"][0]))
    engine.set_speed(SPEED)
    driver = Driver(keeps_lines_speed=True)
    return microseconds(lambda: engine.run(steps, controls_of(), driver=driver, line=line), steps)


def main():
    sedan = workbench.load("sedan")
    cars = {"sedan": sedan} | {
        f"sedan as {model}": sedan.with_values({"model": model}) for model in OTHER_MODELS
    }
    runs = {name: ours(car) for name, car in cars.items()}
    steps = len(runs["sedan"]["t"])
    ends = {name: (run["speed"][-1], run["yaw_rate"][-1]) for name, run in runs.items()}
    costs = {name: [] for name in ("Bullet", *cars)}
    for _ in range(ROUNDS):  # Interleaved, so that a busy machine slows all alike.
        peer = bullets(sedan)
        costs["Bullet"].append(microseconds(partial(peer.run, steps), steps))
        for name, car in cars.items():
            costs[name].append(microseconds(partial(ours, car), steps))
    ends["Bullet"] = peer.speed, peer.yaw_rate
    print(f"{steps} steps a round, median of {ROUNDS} rounds, CPU time")
    for name, mine in costs.items():
        ratios = [theirs / cost for theirs, cost in zip(costs["Bullet"], mine, strict=True)]
        print(
            f"{name:18}{statistics.median(mine):6.2f} µs a step; ratio "
            f"{statistics.median(ratios):4.1f} (from {min(ratios):.1f} to {max(ratios):.1f}); "
            f"ends at {ends[name][0]:.1f} m/s and {ends[name][1]:.2f} rad/s"
        )
    grounds = (PROVING_GROUND.terrain, FLAT)
    laps = [[lap_microseconds(sedan, each) for each in grounds] for _ in range(4 * ROUNDS)]
    ratio = statistics.median(circuit / plain for circuit, plain in laps)
    print(f"A step on the circuit costs {ratio:.2f} of one on the plain")


if __name__ == "__main__":
    main()
