"""What either car has done, up to the moment that the timeline shows."""

from bisect import bisect_right

from physics.engine import Samples
from workbench.drive import Drive
from workbench.rival import SAME_TIME, Rival


def samples_shown(drive: Drive | Rival) -> Samples:
    """A view, good until the next step. A rewind hides the later steps of A, but not of B."""
    body, wheels = drive.history.last()
    end = len(body)
    if isinstance(drive, Rival) and drive.leader.is_rewound:
        end = bisect_right(body["t"], drive.leader.time + SAME_TIME)
    return Samples(body[:end], wheels[:end])
