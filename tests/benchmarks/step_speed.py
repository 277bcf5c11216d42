"""Times a recorded step beside Bullet's: python -m tests.benchmarks.step_speed"""

import statistics
import time

import workbench
from tests.benchmarks.bullet_car import BulletCar

SPEED = 15.0  # m/s
SECONDS = 300.0
ROUNDS = 15


def ours(car, seconds=SECONDS):
    """The whole public call: packing the car, settling it, and recording every channel."""
    return workbench.simulate(car, seconds, throttle=0.12, steer=0.15, initial_speed=SPEED)


def bullets(car):
    return BulletCar(car.vehicle, SPEED, steer_deg=2.2, drive_force=20.0)


def microseconds(work, steps):
    start = time.process_time()
    work()
    return (time.process_time() - start) / steps * 1e6


def main():
    car = workbench.load("sedan")
    steps = len(ours(car)["t"])
    rounds = []
    for _ in range(ROUNDS):  # Interleaved, so that a busy machine slows both alike.
        peer = bullets(car)
        theirs = microseconds(lambda peer=peer: peer.run(steps), steps)
        rounds.append((microseconds(lambda: ours(car), steps), theirs))
    ratios = [theirs / mine for mine, theirs in rounds]
    run = ours(car)
    print(f"{steps} steps a round, median of {ROUNDS} rounds, CPU time")
    for name, column, speed, yaw_rate in (
        ("sedan", 0, run["speed"][-1], run["yaw_rate"][-1]),
        ("Bullet", 1, peer.speed, peer.yaw_rate),
    ):
        cost = statistics.median(each[column] for each in rounds)
        print(f"{name:8}{cost:6.2f} µs a step; ends at {speed:.1f} m/s and {yaw_rate:.2f} rad/s")
    print(f"ratio   {statistics.median(ratios):6.1f} (from {min(ratios):.1f} to {max(ratios):.1f})")


if __name__ == "__main__":
    main()
