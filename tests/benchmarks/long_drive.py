"""Memory over an hour's drive with two cars, on Linux: python -m tests.benchmarks.long_drive"""

import random
import re
from pathlib import Path

import workbench
from workbench.driving.drive import Drive
from workbench.driving.follower import Follower
from workbench.driving.keyboard import Key
from workbench.tracks.proving_ground import PROVING_GROUND

MINUTES = 60
FRAMES_A_SECOND = 10
KEYS = [{Key.ACCELERATE}, {Key.ACCELERATE, Key.LEFT}, {Key.RIGHT}, {Key.BRAKE}, set()]


def megabytes(name):
    return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def drive_a_minute(minute, sedan, drive, b, dice):
    """With a drag of each car's spring, a reset, and a rewind that is taken over."""
    b.takes_path = minute % 5 == 4
    drive.reset()
    for second in range(60):
        drive.keyboard.held = b.drive.keyboard.held = dice.choice(KEYS)
        for _ in range(FRAMES_A_SECOND):
            if dragged := {10: drive, 11: drive, 30: b.drive}.get(second):
                spring = {"wheels.all.suspension_spring.spring": dice.uniform(25e3, 45e3)}
                dragged.change(sedan.with_values(spring).vehicle)
            drive.advance(1 / FRAMES_A_SECOND)
            b.follow()
            drive.take_steps()
        b.moment_beside(drive.moment())
    drive.seek(drive.time - 0.1)
    drive.take_over()
    b.rejoin()
    assert not (drive.failure or b.drive.failure)


def main():
    sedan, dice = workbench.load("sedan"), random.Random(0)
    drive = Drive(sedan.vehicle, PROVING_GROUND)
    b, resident = Follower(Drive(sedan.vehicle, PROVING_GROUND), drive), {}
    for minute in range(1, MINUTES + 1):
        drive_a_minute(minute, sedan, drive, b, dice)
        resident[minute] = megabytes("VmRSS")
        if minute == 1 or minute % 5 == 0:
            print(f"minute {minute:2}{resident[minute]:7.1f} MB; {b.drive.tape.end:,} steps of B")
    print(f"{drive.time / 60:.0f} minutes driven; the peak was {megabytes('VmHWM'):.0f} MB")
    print(f"ratio of the end to minute 1  {resident[MINUTES] / resident[1]:.3f}")
    print(f"ratio of the end to minute 35 {resident[MINUTES] / resident[35]:.3f} (histories full)")


if __name__ == "__main__":
    main()
